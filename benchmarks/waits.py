"""What a user waits for that no peer does. Each check yields rows of (what, time)."""

from functools import partial
from pathlib import Path

import gaintree
from benchmarks import peers
from benchmarks.contests import COMMAND, EXAMPLES, UNPRUNED
from benchmarks.tables import flights, keel
from benchmarks.timing import best_time, duration, output_of
from gaintree.api.output_formats import EXPORTS, OF_A_REPORT, PICTURES
from gaintree.pictures import svg

_FOLDER = Path(peers.SCRATCH.name)


def _afresh(call, *arguments, **options):
    """The pieces of a picture are remembered, and a user does not draw the same one twice."""
    svg.label.cache_clear()
    svg._attribute.cache_clear()
    return call(*arguments, **options)


def _each_format(what, formats, save):
    for name, format in formats.by_name.items():
        path = _FOLDER / f"output{format.extensions[0]}"
        yield f"{what}, as {name}", duration(best_time(partial(_afresh, save, path)))


def exports_and_pictures():
    large, small = (gaintree.fit(flights(), max_depth=depth, **UNPRUNED) for depth in (10, 5))
    yield from _each_format(f"Export {large.n_leaves:,} leaves", EXPORTS, large.save)
    yield from _each_format(f"Draw {small.n_leaves:,} leaves", PICTURES, small.save)


def documents():
    def save(path):
        gaintree.solve(EXAMPLES / "tennis.csv").save(path)

    yield from _each_format("Solve the tennis table", OF_A_REPORT, save)


def reports():
    frame = keel("phoneme")
    for what, call in {
        "`fit`": partial(gaintree.fit, frame),
        "`fit` with a report, as html": partial(gaintree.fit, frame, report=_FOLDER / "report.html"),
        "the summary": gaintree.fit(frame).summary,
        "`evaluate`, printed": lambda: str(gaintree.evaluate(frame)),
    }.items():
        yield f"Phoneme, 5,404 × 5, with no options: {what}", duration(best_time(partial(_afresh, call)))


def reasons():
    model, path = _FOLDER / "model.json", peers.as_file(flights())
    gaintree.fit(flights(), max_depth=8, **UNPRUNED).save(model)
    for flags in ([], ["--why"]):
        run = partial(output_of, COMMAND, "predict", model, path, *flags, "-o", _FOLDER / "scored.csv")
        yield (
            f"Command: `{' '.join(['predict', *flags])}` on a file of the flights",
            duration(best_time(run, 3)),
        )


CHECKS = [exports_and_pictures, documents, reports, reasons]
