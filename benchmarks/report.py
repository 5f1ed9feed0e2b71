"""The results as the tables and the plot of docs/performance.md."""

import json
import re
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

from benchmarks.measuring import Result
from benchmarks.timing import duration

DOCS = Path(__file__).parent.parent / "docs"
_PACKAGES = [
    "numba",
    "numpy",
    "pandas",
    "polars",
    "scikit-learn",
    "lightgbm",
    "xgboost-cpu",
    "ydf",
    "distributed",
]
BUILD = DOCS.parent / "build"
_HEADERS = {
    "jobs": ["Job", "gaintree", "Peers, fastest first", "Ratio", "Target", "Memory", "Runs", "Left out"],
    "limits": ["Measurement", "Result", "Target"],
    "cluster": ["Measurement", "Result", "Target"],
    "waits": ["Job", "Time"],
}
_MET, _MISSED = "#0072b2", "#e69f00"


def row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _times(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 1 else 1}f}×"


def job_row(result: Result) -> str:
    peers = sorted(result.peers.items(), key=lambda peer: peer[1])
    ratio = "–" if result.ratio is None else _times(result.ratio)
    return row(
        [
            result.name,
            duration(result.seconds),
            ", ".join(f"{name} {duration(seconds)}" for name, seconds in peers),
            f"**{ratio}**" if (result.ratio or 0) >= result.target else f"{ratio}, missed",
            f"{result.target:.2g}×",
            "" if result.memory is None else f"{result.memory:.1f}",
            str(result.n_runs),
            ", ".join(result.left_out),
        ]
    )


def lines(section: str, rows: Iterable[Sequence]) -> list[str]:
    return [job_row(Result(*cells)) if section == "jobs" else row(cells) for cells in rows]


def markdown_table(header: list[str], rows: Iterable[str]) -> str:
    return "\n".join([row(header), row(["---"] * len(header)), *rows])


class Record:
    """The rows of a run, by section and job. They are saved as they come, so a broken run can resume."""

    def __init__(self, name: str, resumes: bool) -> None:
        self.path = BUILD / f"{name}.json"
        self.sections = json.loads(self.path.read_text()) if resumes and self.path.exists() else {}

    def has(self, section: str, name: str) -> bool:
        return name in self.sections.get(section, {})

    def write(self, section: str, name: str, rows: list[Sequence]) -> None:
        self.sections.setdefault(section, {})[name] = rows
        BUILD.mkdir(exist_ok=True)
        self.path.write_text(json.dumps(self.sections))
        table = markdown_table(_HEADERS[section], lines(section, self._rows(section)))
        versions = ", ".join(f"{package} {version(package)}" for package in _PACKAGES)
        rewrite_sections({section: table, "versions": f"Versions: {versions}."})

    def plot(self) -> None:
        results = (Result(*cells) for cells in self._rows("jobs"))
        _plot([result for result in results if result.ratio])

    def _rows(self, section: str) -> list[Sequence]:
        return [cells for rows in self.sections[section].values() for cells in rows]


def rewrite_sections(sections: dict[str, str]) -> None:
    page = DOCS / "performance.md"
    text = page.read_text()
    for name, content in sections.items():
        text = re.sub(rf"(?s)(<!-- {name} -->\n).*?(<!-- end -->)", rf"\g<1>\n{content}\n\n\g<2>", text)
    page.write_text(text)


def _plot(results: list[Result]) -> None:
    from matplotlib.figure import Figure

    results = sorted(results, key=lambda result: result.ratio)
    figure = Figure((9, 0.22 * len(results) + 1), layout="constrained")
    axes = figure.subplots()
    names, ratios = [result.name for result in results], [result.ratio for result in results]
    colours = [_MET if result.ratio >= result.target else _MISSED for result in results]
    bars = axes.barh(names, [ratio - 1 for ratio in ratios], left=1, color=colours)
    axes.bar_label(bars, list(map(_times, ratios)), padding=3, fontsize=8, bbox={"color": "white", "pad": 0})
    axes.axvline(4, color="grey", linestyle="--", linewidth=1, zorder=0)
    axes.set(xscale="log", xlabel="Times as fast as the fastest peer (orange: below its target)")
    axes.set(xlim=(min(0.9, 0.6 * ratios[0]), 1.6 * ratios[-1]), ylim=(-1, len(results)))
    axes.set_xticks([1, 4, 10, 30], ["1×", "4×", "10×", "30×"])
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images" / "speed.png", dpi=110)
