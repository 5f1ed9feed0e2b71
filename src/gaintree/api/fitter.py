"""The public `fit`: from data and options to a `Tree`, and to any reports of it."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from gaintree.api.output_formats import OF_A_REPORT
from gaintree.api.public_calls import notice_table, public
from gaintree.api.tree import Tree, files_of
from gaintree.errors import GaintreeError
from gaintree.options.groups import FitOptions
from gaintree.runtime.files import PathLike, refuse_overwriting, require_writable
from gaintree.table.schema import choose_language
from gaintree.text.catalogue import Option

if TYPE_CHECKING:
    from gaintree.api.briefing_file import Briefing


@public(FitOptions)
def fit(
    data: Any,
    *,
    report: PathLike | Sequence[PathLike] | None = None,
    lang: str | None = None,
    **options: Unpack[FitOptions],
) -> Tree:
    """Learn a tree to use: by default the compact tree, the best small one that a search can find.

    `data` is a path ("-" for standard input), a pandas, Polars or Arrow frame, or a dict of columns.

    The options that matter most are `target` (default: the last column), `max_leaves`, `min_leaf`, `ignore`,
    `costs` and `algorithm` ("compact", "id3", "c4.5" or "cart"); docs/commands.md has them all, and None
    means the default. Under 100 rows, or with an option of a classic algorithm, the default is C4.5 for
    classes and CART for numbers. `simplify` turns the tree into a short ordered list of rules. `cluster` is a
    Dask client, a scheduler's address or "local".

    `report` names a .pdf, .html, .md or .docx file, or several, for a short report in plain words and in
    `lang`: the tree, its segments, its held-out score, its stability and what was assumed.

    Bad input raises `GaintreeError`. What was assumed of the table is in `Tree.notes` and `Tree.summary()`.
    """
    paths = [report] if isinstance(report, str | os.PathLike) else list(report or ())
    tree, write_reports = fit_for_reports(data, paths, lang, options)
    write_reports()
    return tree


@public()
def fit_for_reports(
    data: Any, paths: Sequence[PathLike], lang: str | None, options: Any
) -> tuple[Tree, Callable[[], None]]:
    """The tree, and a function that writes its reports, so that the command can save the model first."""
    simplify = options.get("simplify")
    if paths and (simplify or options.get("cluster") is not None):
        raise GaintreeError("briefing.not with", option=Option("simplify" if simplify else "cluster"))
    for path in paths:
        OF_A_REPORT.of_file(path).require_extra()
        refuse_overwriting(path, files_of(_sources_of(data, options)))
        require_writable(os.fspath(path))
    tree, brief = fit_with_briefing(data, lang, options, keeps_folds=bool(paths))

    def write_reports() -> None:
        if paths:
            briefing = brief()
            for path in paths:
                briefing.save(path)

    return tree, write_reports


def fit_with_briefing(
    data: Any, lang: str | None, options: Any, *, keeps_folds: bool
) -> tuple[Tree, Callable[[], "Briefing"]]:
    """The tree, and a function that makes its report. That needs the trees of the folds to be kept."""
    from gaintree.learning.default_algorithm import prepare_fit
    from gaintree.learning.expected_kernels import compiling_for
    from gaintree.learning.problem import Request
    from gaintree.reports.fit.advice import gap_notes
    from gaintree.reports.fit.restatements import restatement_notes

    simplify, cluster = options.pop("simplify", None), options.pop("cluster", None)
    choose_language(None, lang)
    fold_trees: list[Any] = []
    if options.get("monotone") and (simplify or cluster is not None):
        raise GaintreeError("order.not with", option=Option("simplify" if simplify else "cluster"))
    if cluster is not None:
        if options.get("ordered"):
            raise GaintreeError("order.on a cluster")
        if options.get("tree") is not None:
            raise GaintreeError("given.not with", option=Option("cluster"))
        if simplify:
            raise GaintreeError("output.rules on a cluster")
        from gaintree.cluster.training import fit_on_cluster

        notice_table(data)  # Only the workers will read it.
        model, table = fit_on_cluster(data, cluster, Request(options))
    else:
        with compiling_for(data, options):
            problem = prepare_fit(data, **options)
            table, model = problem.table, problem.learn(fold_trees if keeps_folds else None)
        if problem.given is not None:
            from gaintree.learning.given.changes import require_order

            require_order(model, options.get("monotone") or ())
        if model.settings.given == "top" and not simplify:
            from gaintree.reports.fit.briefing_evidence import with_scores

            model = with_scores(problem, model, fold_trees)
    rule_list = None
    if simplify:
        from gaintree.rules import simplifier

        rule_list = simplifier.simplify(model, table, n_jobs=problem.n_jobs)
    advice = *restatement_notes(table, model), *gap_notes(table, model.settings, model.profiles)
    tree = Tree(model, (*table.notes, *advice), rule_list, _sources_of(data, options))

    def brief() -> "Briefing":
        from gaintree.api.briefing_file import Briefing
        from gaintree.reports.fit.briefing_evidence import evidence_for

        chosen = choose_language(model.schema, lang)
        return Briefing(model, evidence_for(problem, model, fold_trees, chosen), tree.notes, chosen)

    return tree, brief


def _sources_of(data: Any, options: Any) -> tuple[Any, ...]:
    return data, options.get("validation"), options.get("tree")
