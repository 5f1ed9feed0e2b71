"""The bundled font: how wide a text is in it, and the part of it that a file needs."""

import base64
import io
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

FONT_NAME = "Gaintree Sans"
FONT_PATH = Path(__file__).parent / "font" / "GaintreeSans-Regular.ttf"
FONT_STACK = f"'{FONT_NAME}','Noto Sans','Noto Sans CJK SC','PingFang SC','Microsoft YaHei',Arial,sans-serif"


def _opened() -> Any:
    from fontTools.ttLib import TTFont

    font = TTFont(FONT_PATH, lazy=True, recalcTimestamp=False, recalcBBoxes=False)
    # Working out the glyphs' names takes longer than all the rest, and the file has no place for them.
    font.setGlyphOrder([".notdef", *(f"g{glyph}" for glyph in range(1, font["maxp"].numGlyphs))])
    return font


@cache
def _advances() -> dict[str, float]:
    with _opened() as font:
        metrics, em = font["hmtx"].metrics, font["head"].unitsPerEm
        return {chr(code): metrics[glyph][0] / em for code, glyph in font.getBestCmap().items()}


def lacking(text: str) -> set[str]:
    """The visible characters of a text that the bundled font does not have."""
    others = set(text).difference(_advances())
    return {character for character in others if not _is_invisible(character)}


def text_width(text: str, size: float) -> float:
    advances = _advances()
    return size * sum(advances[one] if one in advances else _room_for(one) for one in text)


def font_face(text: str) -> str:
    """A CSS rule that carries the glyphs of this text, so that the reader needs no font installed."""
    from fontTools.subset import Options, Subsetter

    # Names 0 and 13 are the copyright and the licence, which must travel with the font.
    subsetter = Subsetter(Options(name_IDs=[0, 1, 2, 4, 6, 13], notdef_outline=True))
    subsetter.populate(text=text + " ")
    packed = io.BytesIO()
    with _opened() as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(packed)
    data = base64.b64encode(packed.getvalue()).decode()
    return f"@font-face{{font-family:'{FONT_NAME}';src:url(data:font/woff;base64,{data})}}"


def _is_invisible(character: str) -> bool:
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    return character.isspace() or is_variation_selector or unicodedata.category(character) in ("Cc", "Cf")


def _room_for(character: str) -> float:
    """Ems to leave for a character that some other font will draw: too many rather than too few."""
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0.0
    return 1.35 if category == "So" else 1.0
