"""The results as the tables and the plot of docs/performance.md."""

from itertools import groupby

from benchmarks.quality.protocol import Result
from benchmarks.quality.suites import SUITES
from benchmarks.report import DOCS, markdown_table, rewrite_sections, row

_COLOURS = {
    "compact": "#0072b2", "our C4.5": "#56b4e9", "our CART": "#009e73", "C5.0": "#e69f00", "rpart": "#d55e00",
    "scikit-learn, tuned": "#cc79a7", "STreeD": "#777777", "ConTree": "#000000",
}  # fmt: skip


def cell(result: Result | None) -> str:
    if result is None:
        return "–"
    scores = result.scores
    parts = [] if result.suite.metric == "Accuracy" else [f"{result.score:.3f}"]
    parts += [f"{scores['Accuracy']:.1%}"] if "Accuracy" in scores else []
    remark = f" ({result.n_cut_short} cut short)" if result.n_cut_short else ""
    return ", ".join([*parts, f"{result.n_leaves:.1f}"]) + remark


def _table(results: list[Result], is_held_back: bool) -> str:
    suites = [suite for suite in SUITES if suite.is_held_back == is_held_back]
    found = {(r.learner.label, r.suite.name): r for r in results if r.suite in suites}
    header = ["Tree", "Business: AUC, accuracy, leaves", "Regression: R², leaves", "UCI: accuracy, leaves"]
    labels = dict.fromkeys(label for label, _ in found)
    return markdown_table(
        header,
        (row([label, *(cell(found.get((label, suite.name))) for suite in suites)]) for label in labels),
    )


def write(results: list[Result]) -> None:
    rewrite_sections({"quality": _table(results, False), "held back": _table(results, True)})
    _plot(results)


def _plot(results: list[Result]) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import NullFormatter

    figure, handles = Figure((10, 6), layout="constrained"), {}
    for axes, suite in zip(figure.subplots(2, 3).flat, SUITES, strict=True):
        own = [result for result in results if result.suite == suite]
        for name, points in groupby(own, lambda result: result.learner.name):
            sizes, scores = zip(*sorted((point.n_leaves, point.score) for point in points), strict=True)
            style = {"marker": "o" if name == "compact" else "s", "color": _COLOURS[name], "markersize": 5}
            (handles[name],) = axes.plot(sizes, scores, **style)
        axes.set(title=suite.name, xscale="log", xlabel="Leaves", ylabel=suite.metric)
        low, high = axes.get_xlim()
        ticks = [size for size in (2, 4, 8, 16, 32, 64, 128) if low <= size <= high]
        axes.set_xticks(ticks, list(map(str, ticks)))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.spines[["top", "right"]].set_visible(False)
    placing = {"loc": "outside lower center", "ncols": len(handles), "columnspacing": 1}
    figure.legend(handles.values(), handles, frameon=False, **placing)
    figure.savefig(DOCS / "images" / "quality.png", dpi=100)
