"""The working of some rows, of one split of them, and of the choice among an attribute's splits."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import structs

from gaintree.criteria import Impurity, impurity_behind, scoring_of
from gaintree.document.blocks import Block, Equation, Figure, Line, Math, Paragraph, Table, TableRow
from gaintree.document.formula import Formula
from gaintree.learning.trace.steps import ColumnStep, NodeStep
from gaintree.model.splits import Condition, Split, SplitKind
from gaintree.model.tallies import SplitScore, Tally
from gaintree.reports.solution.chain_rule import chain_rule
from gaintree.reports.solution.early_rounding import upset
from gaintree.reports.solution.notation import given
from gaintree.reports.solution.writer import Writer
from gaintree.settings import Criterion
from gaintree.text.catalogue import say
from gaintree.text.numbers import is_same, word_whole

_MOST_ROWS_LIT = 200


def split_of(score: SplitScore) -> Split:
    assert score.split is not None
    return score.split


def node_rows(
    writer: Writer, step: NodeStep, impurities: Sequence[Impurity], opening: Line = ()
) -> Iterator[Block]:
    """Which rows a node has, with their weights and counts, and its impurity."""
    words, rows = writer.words, writer.name.rows(step.node + 1)
    fields: dict = {"d": Math(rows), "size": writer.size(step.tally.weight)}
    counted = writer.table.counts
    is_weighted = bool((step.weights != (1 if counted is None else counted[step.rows])).any())
    if writer.shows_every_row and len(step.rows) < writer.table.n_rows and (step.weights == 1).all():
        first = words("holds these", rows=writer.row_names(step.rows.tolist()), **fields)
    else:
        first = words("holds", **fields)
    counts = () if writer.schema.is_regression else words("counts", counts=writer.counts(step.tally))
    sentences = [first, counts, _weights(writer, step) if is_weighted else ()]
    if not writer.table.n_rows and is_same(step.tally.weight, 1):
        shares = words.listed(map(writer.weight, step.tally.counts), writer.most_lines)
        sentences = [words("probabilities", d=Math(rows), shares=shares)]
    if impurities:
        sentences.append(words(f"its {' and '.join(impurity.of_rows for impurity in impurities)}"))
    yield Paragraph(words.sentences(opening, *sentences))
    for impurity in impurities:
        shown, is_general = writer.shown_rows(step.rows), not (step.node or writer.is_brief)
        yield from impurity_working(writer, step, impurity, rows, step.tally, shown, is_general)


def split_working(
    writer: Writer,
    step: NodeStep,
    score: SplitScore,
    wanted: Sequence[str],
    *,
    is_named: bool = False,
    penalty: float = 0.0,
) -> Iterator[Block]:
    """The counts of each branch, each branch's impurity, and then each wanted quantity, perhaps by name."""
    split, number, has_gaps = split_of(score), step.node + 1, bool(score.missing_weight)
    test, known = writer.test_formula(split), writer.name.rows(number, has_gaps)
    shown = shown_branches(writer, score)
    if stand_ins := writer.stand_ins(*(condition for condition, _ in shown)):
        yield Paragraph(stand_ins)
    if has_gaps:
        name = writer.schema.columns[split.column].name
        yield writer.say("gaps", name=name, known=Math(known), size=writer.size(score.known.weight))
    for quantity in wanted:
        is_first = quantity == wanted[0]
        if is_named and (is_first or not writer.is_brief):
            is_bracketed = quantity == "conditional_entropy" and writer.name.brackets_tests
            mark = writer.words("brackets") if is_bracketed and split.kind != SplitKind.MULTIWAY else ()
            yield Paragraph(writer.words.sentences(mark, writer.words(f"named {quantity}")))
        if (impurity := impurity_behind(quantity)) and quantity == impurity.of_split:
            if is_first:
                worked = writer.name(impurity.of_rows, writer.name.branch(number, has_gaps))
                table = _branch_table(writer, step, score, shown)
                yield table if impurity.for_numbers else structs.replace(table, worked=(Math(worked),))
            for at, (condition, branch) in enumerate(shown):
                if branch.weight:
                    within = given(known, writer.condition_formula(condition))
                    rows = writer.shown_rows(step.rows, condition)
                    for equation in impurity_working(writer, step, impurity, within, branch, rows):
                        yield structs.replace(equation, table_line=at if is_first else None)
            if is_first:
                yield from writer.left_out(len(shown), sum(bool(branch.weight) for branch in score.branches))
                yield from [writer.equations.known_share(score)] * has_gaps
            if has_gaps:
                rows = writer.shown_rows(step.rows, Condition(split.column, "known"))
                yield from impurity_working(writer, step, impurity, known, score.known, rows)
        yield writer.equations.of_split(quantity, score, number, test, penalty)
        if quantity == "joint_entropy":
            yield from chain_rule(writer, score, test)


def shown_branches(writer: Writer, score: SplitScore) -> list[tuple[Condition, Tally]]:
    """Every branch, or the heaviest if there are too many."""
    branches = list(zip(split_of(score).conditions(), score.branches, strict=True))
    if len(branches) <= writer.most_lines:
        return branches
    heaviest = np.argsort([-branch.weight for branch in score.branches], kind="stable")[: writer.most_lines]
    return [branches[at] for at in sorted(heaviest) if branches[at][1].weight]


def candidate_working(
    writer: Writer, step: NodeStep, column: ColumnStep, criterion: Criterion
) -> Iterator[Block]:
    """Each threshold or subset that was tried, with its score, and the best of them."""
    if len(column.candidates) < 2 or column.best is None:
        return
    words, best = writer.words, column.candidates[column.best]
    kind = {SplitKind.EQUALS: "values", SplitKind.SUBSET: "subsets"}.get(split_of(best).kind, "thresholds")
    kind = "thresholds" if writer.schema.columns[column.column].is_ordered else kind
    scoring = scoring_of(criterion)
    wanted = scoring.candidate_quantities(bool(best.missing_weight))
    shown = shown_candidates(column, writer.most_lines)
    opening = words(f"candidate {kind}", n=word_whole(len(column.candidates)))
    is_fewer = (
        kind != "values" and writer.shows_every_row and len(column.candidates) < _n_splits(writer, step, best)
    )
    if is_fewer:
        writer.remark("hint fewer candidates")
    remark = words("approximate") if column.approximate else words(f"fewer {kind}") if is_fewer else ()
    yield Paragraph(words.sentences(opening, remark))
    yield _candidate_table(writer, step, column, shown, wanted)
    yield from writer.left_out(len(shown), len(column.candidates))
    # The curve is drawn through the unrounded scores.
    if len(column.thresholds) > 2 and not (writer.rounds_steps or writer.is_brief):
        yield _curve(writer, step, column, scoring.impurity, wanted[-1])
    tied = words.named(writer.test(split_of(column.candidates[at])) for at in column.tied[:8])
    yield writer.answer(
        upset(writer, (best, 0.0), [(column.candidates[at], 0.0) for at in shown], wanted[-1])
        or words("best candidate", test=writer.test(split_of(best)), best=words(f"best {wanted[-1]}")),
        words("tied candidates", tests=tied + "…" * (len(column.tied) > 8)) if column.tied else (),
    )


def _n_splits(writer: Writer, step: NodeStep, like: SplitScore) -> int:
    """How many thresholds or subsets a reader would count for this attribute."""
    split = split_of(like)
    known = list(writer.shown_rows(step.rows, Condition(split.column, "known")))
    n_values = len(np.unique(writer.table.columns[split.column][known]))
    is_subset = split.kind == SplitKind.SUBSET and not writer.schema.columns[split.column].is_ordered
    return 2 ** (n_values - 1) - 1 if is_subset else n_values - 1


def split_figure(writer: Writer, score: SplitScore, quantity: str, chosen: bool = False) -> Figure:
    caption = (
        f"{writer.words.text(quantity)} = {writer.numbers.text(writer.equations.value(score, quantity))}"
    )

    def draw() -> str:
        from gaintree.pictures.charts import split_picture

        lang, digits = writer.lang, writer.numbers.digits
        return split_picture(
            writer.schema,
            score,
            caption=caption,
            chosen=chosen,
            lang=lang,
            digits=digits,
            max_branches=writer.most_lines,
        )

    return Figure(draw, writer.words.text("split figure", test=writer.test(split_of(score))), is_extra=True)


def _weights(writer: Writer, step: NodeStep) -> Line:
    if not writer.shows_every_row:
        return ()
    by_weight: dict[str, list[int]] = {}
    for position, weight in sorted(
        zip(step.rows.tolist(), step.weights.tolist(), strict=True), key=lambda p: -p[1]
    ):
        by_weight.setdefault(writer.weight(weight), []).append(position)
    groups = (
        writer.words.text("rows of weight", rows=writer.row_names(sorted(rows)), weight=weight)
        for weight, rows in by_weight.items()
    )
    return writer.words("weights", groups=say("common.semicolon", writer.lang).join(groups))


def impurity_working(
    writer: Writer,
    step: NodeStep,
    impurity: Impurity,
    rows: Formula,
    tally: Tally,
    shown: Sequence[int],
    general: bool = False,
) -> Sequence[Equation]:
    if not impurity.for_numbers:
        return [writer.equations.of_rows(impurity.of_rows, rows, tally, general=general)]
    assert writer.table.target is not None
    positions = list(shown) if writer.shows_every_row else []
    weights = step.weights[np.searchsorted(step.rows, positions)]
    targets = list(zip(writer.table.target[positions].tolist(), weights.tolist(), strict=True))
    return writer.equations.of_targets(impurity.of_rows, rows, tally, targets)


def _branch_table(
    writer: Writer, step: NodeStep, score: SplitScore, shown: list[tuple[Condition, Tally]]
) -> Table:
    split, names_rows = split_of(score), writer.shows_every_row
    if score.missing_weight:
        counts = (
            max(all - known, 0.0) for all, known in zip(score.node.counts, score.known.counts, strict=True)
        )
        gaps = Tally(score.missing_weight, tuple(counts))
        shown = [*shown, (Condition(split.column, "missing"), gaps)]
    body = []
    for condition, branch in shown:
        rows = writer.shown_rows(step.rows, condition)
        cells = [(writer.condition(condition),), *writer.tally_cells(branch)]
        body.append(TableRow((*cells, *[(writer.row_names(rows),)] * names_rows), rows=rows))
    header = (writer.words("branch"), *writer.tally_header(), *[writer.words("rows")] * names_rows)
    return Table(header, tuple(body), "l" + "r" * len(writer.tally_header()) + "l" * names_rows)


def shown_candidates(column: ColumnStep, most: int) -> list[int]:
    """The best, and others: evenly spaced among thresholds, or else the next best."""
    n_all, best = len(column.candidates), column.best or 0
    if n_all <= most:
        return list(range(n_all))
    if len(column.thresholds):
        others = np.linspace(0, n_all - 1, most - 1).round().astype(int)
    else:
        others = np.argsort(-column.improvements, kind="stable")[:most]
    return sorted(list(dict.fromkeys([best, *others.tolist()]))[:most])


def what_a_branch_has(writer: Writer) -> str:
    """The heading for `branch_summary`."""
    if writer.schema.is_regression or not writer.has_class_columns:
        return writer.words.text("mean" if writer.schema.is_regression else "total")
    return " : ".join(map(str, writer.schema.target.categories))


def branch_summary(writer: Writer, branch: Tally) -> str:
    if writer.schema.is_regression:
        return writer.numbers.text(writer.equations.value(branch, "mean"))
    return " : ".join(map(writer.weight, branch.counts if writer.has_class_columns else (branch.weight,)))


def _candidate_table(
    writer: Writer, step: NodeStep, column: ColumnStep, shown: list[int], wanted: Sequence[str]
) -> Table:
    words = writer.words

    scores = {at: writer.equations.value(column.candidates[at], wanted[-1]) for at in shown}
    numbers = writer.equations.numbers.apart(scores[column.best or 0], scores.values())
    # Each candidate lists the rows that it lights, which would grow as the square of a long table.
    lights_rows = writer.head.n_rows <= _MOST_ROWS_LIT
    body = []
    for at in shown:
        score = column.candidates[at]
        values = ((numbers.text(writer.equations.value(score, q)),) for q in wanted)
        sides = ((branch_summary(writer, branch),) for branch in score.branches)
        cells = ((writer.test(split_of(score)),), *sides, *values)
        lit = writer.shown_rows(step.rows, split_of(score).conditions()[0]) if lights_rows else ()
        body.append(TableRow(cells, at == column.best, lit))
    what = what_a_branch_has(writer)
    header = (words("test"), words("if true", what=what), words("if false", what=what), *map(words, wanted))
    return Table(header, tuple(body), "l" + "r" * (len(header) - 1))


def _curve(writer: Writer, step: NodeStep, column: ColumnStep, impurity: Impurity, quantity: str) -> Figure:
    attribute, title = writer.schema.columns[column.column], writer.words.text(quantity)

    def draw() -> str:
        from gaintree.pictures.charts import threshold_curve

        tally, drops = step.tally, column.improvements
        scores = drops * (tally.weight if impurity.is_total else 1.0)
        scores = scores / np.log2(writer.name.base) if impurity.in_bits else scores
        if quantity == impurity.of_split:
            scores = writer.equations.exact(tally, impurity.of_rows) - scores
        best, digits = column.best or 0, writer.numbers.digits
        return threshold_curve(attribute, column.thresholds, scores, best=best, title=title, digits=digits)

    return Figure(draw, writer.words.text("curve figure", quantity=title, name=attribute.name))
