"""As much of a tree, and of its segments, as stays legible on the two pages of a briefing."""

import math
from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from gaintree.describe.rates import spread_of
from gaintree.document import paper
from gaintree.document.blocks import Paragraph, Table
from gaintree.document.plain import line_text
from gaintree.learning.prune.budget import best_within
from gaintree.model.arrays import Model
from gaintree.model.cut import cut
from gaintree.model.event import event_of
from gaintree.pictures.fonts import text_width
from gaintree.pictures.scene import Scene, TreeOptions
from gaintree.pictures.svg import Shape, element, picture, size_of
from gaintree.pictures.tree_svg import draw_scene
from gaintree.text.catalogue import say

TABLE_ROOM = 560
"""In points, as are the next two."""
_FIRST_PAGE, GAINS_HEIGHT = 640, 185
"""The page less its title, heading and caption; and the curve with its own."""
_TEXT_LINE, _TEXT_WIDTH = 13.5, paper.WIDTH * paper.TABLE_SIZE / paper.TEXT_SIZE
_MOST_BOXES, _MOST_TRIES, _DIRECTIONS = 40, 20, ("down", "right")
_SMALLEST_SCALE = 0.46
"""Points for a pixel. The names in the boxes are then 6.5 points high."""
_LONGEST_LABEL = 44
_LINE, _ROW_PADDING, _RAGGED = 12.0, 5.0, 0.88
_SIZES = (32, 24, 20, 16, 14, 12, 10, 9, 8, 7, 6, 5, 4, 3, 2)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def smaller_trees(model: Model) -> Iterator[Model]:
    """Ever smaller tops of the tree, each keeping the tests that tell most. Nodes keep their numbers."""
    losses, smaller = _losses(model), model
    if model.n_leaves <= _SIZES[0]:
        yield model
    for size in _SIZES:
        if size < smaller.n_leaves:
            smaller = best_within(model, size, losses)
            if smaller.n_nodes == 1:
                break
            yield smaller
    # The root alone may have more branches than there is room for.
    yield cut(model, model.children(0))


def tops_in(model: Model, smaller: Model) -> np.ndarray:
    """For each node of the model, the one that stands for it once the tree is cut to `smaller`."""
    tops, is_kept = np.arange(model.n_nodes), np.isin(model.nodes.number, smaller.nodes.number)
    for start, end in zip(model.levels[1:], model.levels[2:], strict=False):
        tops[start:end] = np.where(is_kept[start:end], tops[start:end], tops[model.parents[start:end]])
    return tops


def table_height(table: Table) -> float:
    """On paper, roughly, in points."""
    widths = paper.column_widths(table)[0]
    return sum(
        _ROW_PADDING
        + _LINE * max(_n_lines(line_text(cell), width) for cell, width in zip(cells, widths, strict=True))
        for cells in (table.header, *(line.cells for line in table.body))
    )


def picture_room(above: Iterable[Paragraph]) -> float:
    """What the first page has left for pictures."""
    return _FIRST_PAGE - sum(
        _TEXT_LINE * (0.5 + _n_lines(line_text(each.content), _TEXT_WIDTH)) for each in above
    )


def picture_height(svg: str) -> float:
    width, height = size_of(svg)
    return paper.picture_width(svg) * height / width


def tree_picture(model: Model, room: float, lang: str) -> tuple[str, bool]:
    """The most of the tree that can be read in its room, and whether that is all of it."""
    svg, is_whole = _most_legible(model, room, lang)
    return _within(svg, room, say("picture.tree", lang, target=model.schema.target.name)), is_whole


def _most_legible(model: Model, room: float, lang: str) -> tuple[str, bool]:
    losses, tests = _losses(model), np.flatnonzero(model.nodes.n_children)
    style: TreeOptions = {"lang": lang}
    if model.schema.is_regression and (spread := spread_of(model)):
        style["digits"] = min(max(2 - math.floor(math.log10(spread)), 0), 10)

    def drawn(opened: list[int], direction: str, most: int | None = None) -> str:
        most = most or 1 + int(model.n_branches[opened].sum())
        scene = Scene(model, {**style, "unfolded": opened, "max_nodes": most, "direction": direction})
        for box in scene.boxes:
            box.score = ""
            box.edge, box.title = (shortened(text, _LONGEST_LABEL) for text in (box.edge, box.title))
        return draw_scene(scene)

    def fits(svg: str) -> bool:
        return min(picture_height(svg), room) >= _SMALLEST_SCALE * size_of(svg)[1]

    def unfolded(direction: str) -> tuple[float, str]:
        """Open the nodes with most left to explain, passing over any too large. Gives what they save."""
        opened: list[int] = []
        waiting, saved, best = [0], 0.0, ""
        for _ in range(_MOST_TRIES):
            if not waiting:
                break
            waiting.remove(node := max(waiting, key=losses.__getitem__))
            if model.n_branches[node] <= _MOST_BOXES and fits(svg := drawn([*opened, node], direction)):
                opened, best = [*opened, node], svg
                saved += losses[node] - losses[model.children(node)].sum()
                waiting += [child for child in model.children(node) if not model.is_leaf(child)]
        return saved, best

    if model.n_branches.sum() < _MOST_BOXES:
        for direction in _DIRECTIONS:
            if fits(svg := drawn(tests.tolist(), direction)):
                return svg, True
    if tops := [top for top in map(unfolded, _DIRECTIONS) if top[1]]:
        return max(tops, key=lambda top: top[0])[1], False
    # A root with many branches shows only the largest.
    for most, direction in product((16, 10, 6, 4), _DIRECTIONS):
        if fits(svg := drawn([0], direction, min(most, int(model.n_branches[0])))):
            break
    return svg, False


def _within(svg: str, room: float, description: str) -> str:
    """Shrunk, if it must be, to be no higher than this on paper."""
    (width, height), factor, shrunk = size_of(svg), 1.0, svg
    while picture_height(shrunk) > room and factor > _SMALLEST_SCALE:
        factor -= 0.02
        scaled = element("g", svg, transform=f"scale({factor:.2f})")
        shrunk = picture(Shape(scaled, width * factor, height * factor), description, margin=0)
    return shrunk


def _n_lines(text: str, width: float) -> int:
    wanted = text_width(text, paper.TABLE_SIZE)
    return 1 if wanted <= width else math.ceil(wanted / (width * _RAGGED))


def _losses(model: Model) -> np.ndarray:
    """Squared errors, so that a test counts for moving the rate even if it changes no answer."""
    weights = model.nodes.weight
    if model.schema.is_regression:
        return model.nodes.risk
    if event := event_of(model):
        return weights * event.rates * (1 - event.rates)
    owner = np.repeat(np.arange(model.n_nodes), model.nodes.n_counts)
    return weights - np.bincount(owner, model.counts.weight**2, model.n_nodes) / np.where(weights, weights, 1)
