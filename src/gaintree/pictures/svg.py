"""SVG elements as text. Every string that reaches a picture is escaped here."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape, unescape

from gaintree.pictures.colours import INK, PAPER
from gaintree.pictures.fonts import FONT_STACK, text_width
from gaintree.text.escapes import printable

Attribute = str | float | None
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
# A line may break after a space or a joining mark, or between Chinese characters but not before a stop.
# A hyphen joins only if a letter follows it, so that dates and negative numbers stay whole.
_WORDS = re.compile(
    r"[\u2e80-\u9fff][，。、：；）？！,]* *|(?:[^ \u2e80-\u9fff/_-]|-(?![^\W\d]))+[/_-]* *|.", re.DOTALL
)
_LEADING = 1.3


@dataclass(frozen=True)
class Shape:
    """Some elements, and the room that they take to the right of and below the origin."""

    markup: str = ""
    width: float = 0.0
    height: float = 0.0

    def at(self, x: float, y: float, /, **attributes: Attribute) -> str:
        return element("g", self.markup, transform=f"translate({x:.1f} {y:.1f})", **attributes)


def safe(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", printable(text)))


def element(tag: str, inner: str = "", /, **attributes: Attribute) -> str:
    """Underscores in the names of attributes become hyphens, and a last one is dropped: class_."""
    written = "".join(map(_attribute, attributes, attributes.values()))
    return f"<{tag}{written}>{inner}</{tag}>" if inner else f"<{tag}{written}/>"


def rectangle(x: float, y: float, width: float, height: float, fill: str, **attributes: Attribute) -> str:
    return element("rect", x=x or None, y=y or None, width=width, height=height, fill=fill, **attributes)


def stroke(path: str, colour: str, width: float = 1.0, **attributes: Attribute) -> str:
    return element("path", d=path, fill="none", stroke=colour, stroke_width=width, **attributes)


@lru_cache(maxsize=1024)
def label(
    text: str,
    size: float,
    colour: str = INK,
    *,
    wrap: float = 220.0,
    bold: bool = False,
    anchor: str = "start",
) -> Shape:
    """Text on as many lines as it needs. It is never shortened: a very long one gets longer lines too."""
    text = printable(text)
    lines = break_lines(text, size, max(wrap, (4 * size * text_width(text, size)) ** 0.5))
    width = max(text_width(line.rstrip(" "), size) for line in lines)
    x = width * {"start": 0.0, "middle": 0.5, "end": 1.0}[anchor]
    spans = (element("tspan", safe(line), x=x, y=size * (1 + _LEADING * at)) for at, line in enumerate(lines))
    markup = element(
        "text",
        "".join(spans) if len(lines) > 1 else safe(text),
        x=x or None,
        y=size,
        font_size=size,
        fill=colour,
        text_anchor=None if anchor == "start" else anchor,
        # The font has one weight. An outline makes it bold in every viewer, and no wider.
        stroke=colour if bold else None,
        stroke_width=size / 32 if bold else None,
    )
    return Shape(markup, width, size * _LEADING * len(lines))


def break_lines(text: str, size: float, width: float) -> list[str]:
    """Lines that join up to give the text again. A space at a break opens no line, and may hang over."""
    if text_width(text, size) <= width:
        return [text]
    lines, used = [""], 0.0
    for word in _WORDS.findall(text):
        for piece in [word] if text_width(word.rstrip(" "), size) <= width else word:
            if lines[-1] and piece.strip(" ") and used + text_width(piece.rstrip(" "), size) > width:
                lines.append("")
                used = 0.0
            lines[-1] += piece
            used += text_width(piece, size)
    return lines


def beside(shapes: Sequence[Shape], gap: float) -> Shape:
    """In a row, with their tops level."""
    return flow(shapes, float("inf"), gap)


def flow(shapes: Sequence[Shape], width: float, gap: float, line_gap: float = 1.0) -> Shape:
    """From left to right, and on to the next line when `width` is reached."""
    parts, x, y, right, bottom = [], 0.0, 0.0, 0.0, 0.0
    for shape in shapes:
        if x and x + shape.width > width:
            x, y = 0.0, bottom + line_gap
        parts.append(shape.at(x, y) if x or y else shape.markup)
        right, bottom = max(right, x + shape.width), max(bottom, y + shape.height)
        x += shape.width + gap
    return Shape("".join(parts), right, bottom)


def stack(shapes: Iterable[Shape], gap: float) -> Shape:
    """One under another, leaving out the empty ones."""
    return flow([shape for shape in shapes if shape.height], -1.0, 1.0, gap)


def grouped(shape: Shape, name: str) -> Shape:
    """Named, so that a page's styles can hide it."""
    return Shape(element("g", shape.markup, class_=name), shape.width, shape.height)


def picture(shape: Shape, description: str, margin: float = 12.0) -> str:
    """A whole picture, on white so that it can be read on a dark page."""
    width, height = (int(length + 2 * margin + 1) for length in (shape.width, shape.height))
    return element(
        "svg",
        rectangle(0, 0, width, height, PAPER, class_="paper") + shape.at(margin, margin),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        font_family=FONT_STACK,
        text_rendering="geometricPrecision",
        stroke_linejoin="round",
        role="img",
        aria_label=description,
    )


def size_of(svg: str) -> tuple[int, int]:
    """The width and height, in pixels, of a picture of ours."""
    width, height = re.findall(r'viewBox="0 0 (\d+) (\d+)"', svg[: svg.index(">")])[0]
    return int(width), int(height)


def text_of(markup: str) -> str:
    """The text of some markup of ours, in which every < opens a tag."""
    return unescape(re.sub("<[^>]*>", "", markup))


@lru_cache(maxsize=4096)
def _attribute(name: str, value: Attribute) -> str:
    if value is None:
        return ""
    text = safe(value) if isinstance(value, str) else f"{value:z.2f}".rstrip("0").removesuffix(".")
    return f' {name.rstrip("_").replace("_", "-")}="{text}"'
