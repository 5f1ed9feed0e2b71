"""A fitted tree as a page that folds, zooms and searches.

The page holds a still picture, and each node's card as data. Its script lays out the cards that are unfolded.
"""

import json
from typing import Any, Unpack

from gaintree.document.html_shell import button, page, word
from gaintree.language import word_count
from gaintree.model.model import Model
from gaintree.model.wording import word_condition
from gaintree.pictures.cards import card, describe, edge_label
from gaintree.pictures.fonts import text_width
from gaintree.pictures.scene import Box, Scene, TreeOptions
from gaintree.pictures.svg import picture, safe
from gaintree.pictures.tree import draw_scene, thickness

MAX_NODES = 5000
_FIRST_SHOWN = 40
_LEGEND_WIDTH = 340


def model_page(model: Model, *, title: str | None = None, **options: Unpack[TreeOptions]) -> str:
    """`max_depth` says how much is unfolded at first, and `max_nodes` how much the page holds."""
    most = options.get("max_nodes") or MAX_NODES
    first = Scene(
        model, options | {"max_nodes": most if options.get("max_depth") else min(most, _FIRST_SHOWN)}
    )
    whole = Scene(model, options | {"max_nodes": most, "max_depth": None})
    lang, title = whole.lang, title or whole.title
    unfolded = {box.node for box in first.boxes if box.children}
    data = {
        "direction": whole.direction,
        "boxes": [_box_data(whole, box, box.node in unfolded) for box in whole.boxes],
    }
    # With no < in it, nothing in the data can end its element. The shell still finds its characters.
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    legend = whole.key.legend(max(_LEGEND_WIDTH, text_width(title, 20)))
    body = (
        f"<header><div><h1>{safe(title)}</h1><p>{_summary(whole)}</p></div>\n"
        f"{picture(legend, title, 2)}</header>\n"
        f"{_toolbar(lang)}\n"
        f'<main class="stage">{draw_scene(first)}</main>\n'
        f'<footer hidden><output id="path">{word("keys", lang)}</output></footer>\n'
        f'<script type="application/json" id="tree">{packed}</script>'
    )
    return page(title, lang, body, ["model"], "model")


def _box_data(scene: Scene, box: Box, is_unfolded: bool) -> dict[str, Any]:
    body, caption, condition = card(scene, box), edge_label(box, "middle"), box.edge
    if box.parent >= 0:
        condition = f"{scene.boxes[box.parent].title} {box.edge}"
    if box.node and box.parent >= 0 and len((asked := scene.model.condition(box.node)).categories) == 1:
        condition = word_condition(scene.model.schema, asked, scene.lang)
    return {
        "parent": box.parent,
        "number": box.number,
        "card": [body.markup, round(body.width, 1), round(body.height, 1)],
        "label": [caption.markup, round(caption.width, 1), round(caption.height, 1)],
        "thickness": round(thickness(scene, box), 1),
        "title": safe(box.title),
        "condition": safe(condition),
        "description": safe(describe(scene, box)),
        "open": is_unfolded,
        "lit": box.is_lit,
    }


def _summary(scene: Scene) -> str:
    model, lang = scene.model, scene.lang
    summary = word("summary", lang).format(
        model.settings.algorithm.upper(),
        word("on" if model.settings.textbook else "off", lang),
        word_count(model.n_leaves, "leaf", lang),
        model.depth,
        word_count(model.nodes.weight[0], "row", lang),
    )
    n_held = sum(box.node is not None for box in scene.boxes)
    if n_held == model.n_nodes:
        return summary
    return f"{summary}<br>{word('partial', lang).format(n_held, model.n_nodes)}"


def _toolbar(lang: str) -> str:
    search, found, none = (word(key, lang) for key in ("search", "matches", "no match"))
    parts = [
        f'<input type="search" id="search" placeholder="{search}" aria-label="{search}">',
        f'<output id="matches" data-words="{found}" data-none="{none}"></output>',
        '<span class="gap"></span>',
        *(button(name, lang) for name in ("fold", "unfold", "turn")),
        button("zoom out", lang, "−"),
        button("zoom in", lang, "+"),
        button("fit", lang),
    ]
    return f'<nav class="toolbar" aria-label="{word("controls", lang)}" hidden>{"".join(parts)}</nav>'
