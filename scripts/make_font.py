"""Make the bundled font from Debian's fonts-noto-core and fonts-noto-cjk: python scripts/make_font.py

The font has no kerning and no ligatures, so a line's width is the sum of its characters' in every viewer.
"""

from fontTools.fontBuilder import FontBuilder
from fontTools.misc.transform import Identity, Transform
from fontTools.otlLib.builder import buildMathTable
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

from gaintree.pictures.fonts import FONT_NAME, FONT_PATH

LATIN = "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf"
MATHS = "/usr/share/fonts/truetype/noto/NotoSansMath-Regular.ttf"
SYMBOLS = "/usr/share/fonts/truetype/noto/NotoSansSymbols2-Regular.ttf"
CHINESE = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
SIMPLIFIED = 2
COPYRIGHT = "Copyright 2015-2018 Google LLC. Copyright 2014-2021 Adobe (http://www.adobe.com/)."

ALPHABETS = [(0x20, 0x7E), (0xA0, 0x24F), (0x370, 0x4FF), (0x1E00, 0x1EFF)]
SMALL_LETTERS = [(0x1D43, 0x1D6A), (0x2C7C, 0x2C7C)]
MARKS = [(0x2B0, 0x328), (0x2010, 0x2027), (0x2030, 0x2044), (0x2070, 0x20BF), (0x2100, 0x215F)]
SIGNS = [(0x2190, 0x2199), (0x21D2, 0x21D4), (0x2200, 0x222E), (0x2248, 0x2248), (0x2260, 0x2265)]
MORE_SIGNS = [(0x2282, 0x2287), (0x22EE, 0x22EF), (0x25B2, 0x25C0), (0x2713, 0x2713), (0x2A7D, 0x2A7E)]
ITALICS = [(0x1D434, 0x1D467), (0x1D6FC, 0x1D714)]

AXIS = 300
STRETCHED = "()[]|√∑"
STRETCHES = (1.3, 1.7, 2.1, 2.5, 3.0, 3.6)
MATH_CONSTANTS = {
    "ScriptPercentScaleDown": 72, "ScriptScriptPercentScaleDown": 58, "DisplayOperatorMinHeight": 1150,
    "AxisHeight": AXIS, "AccentBaseHeight": 540, "SubscriptShiftDown": 200, "SubscriptTopMax": 400,
    "SuperscriptShiftUp": 400, "SuperscriptShiftUpCramped": 340, "SuperscriptBottomMin": 130,
    "SuperscriptBaselineDropMax": 330, "SubSuperscriptGapMin": 160, "SpaceAfterScript": 40,
    "UpperLimitGapMin": 120, "LowerLimitGapMin": 120, "LowerLimitBaselineDropMin": 600,
    "FractionNumeratorShiftUp": 480, "FractionNumeratorDisplayStyleShiftUp": 560,
    "FractionDenominatorShiftDown": 400, "FractionDenominatorDisplayStyleShiftDown": 660,
    "FractionNumeratorGapMin": 110, "FractionNumDisplayStyleGapMin": 170, "FractionRuleThickness": 60,
    "FractionDenominatorGapMin": 110, "FractionDenomDisplayStyleGapMin": 170, "RadicalVerticalGap": 90,
    "RadicalDisplayStyleVerticalGap": 160, "RadicalRuleThickness": 60, "RadicalExtraAscender": 60,
}  # fmt: skip


def spans(*lists):
    return {code for ranges in lists for first, last in ranges for code in range(first, last + 1)}


def two_byte_characters(encoding, first, last):
    pairs = (code.to_bytes(2) for code in range(first, last + 1) if code & 0xFF >= 0x40)
    return {ord(character) for pair in pairs for character in pair.decode(encoding, "ignore")}


def copy_glyph(source, name, transform=Identity):
    """The outline as a TrueType glyph, and its advance."""
    glyphs = source.getGlyphSet()
    outline = DecomposingRecordingPen(glyphs)
    glyphs[name].draw(outline)
    pen = TTGlyphPen(None)
    outline.replay(TransformPen(Cu2QuPen(pen, 1.5, reverse_direction="CFF " in source), transform))
    return pen.glyph(dropImpliedOnCurves=True), round(glyphs[name].width * transform.xx)


def main():
    sources = [TTFont(LATIN), TTFont(MATHS), TTFont(CHINESE, fontNumber=SIMPLIFIED), TTFont(SYMBOLS)]
    maps = [source.getBestCmap() for source in sources]
    wanted = spans(ALPHABETS, SMALL_LETTERS, MARKS, SIGNS, MORE_SIGNS, ITALICS)
    wanted |= two_byte_characters("gb2312", 0xA1A1, 0xF7FE) | two_byte_characters("big5", 0xA140, 0xC67E)
    wanted = {code for code in wanted if code >= 0x20}

    glyphs = {".notdef": copy_glyph(sources[0], ".notdef")}
    names, variants = {}, {}
    for code in sorted(wanted):
        owners = [(source, cmap[code]) for source, cmap in zip(sources, maps, strict=True) if code in cmap]
        if not owners:
            continue
        name = names[code] = f"u{code:04X}"
        glyphs[name] = copy_glyph(*owners[0])
        if chr(code) in STRETCHED:
            variants[name] = [name, *(f"{name}.{size}" for size in range(len(STRETCHES)))]
            for variant, tall in zip(variants[name][1:], STRETCHES, strict=True):
                wide = tall if chr(code) == "∑" else 1 + (tall - 1) / 5
                glyphs[variant] = copy_glyph(*owners[0], Transform(wide, 0, 0, tall, 0, AXIS * (1 - tall)))

    builder = FontBuilder(1000)
    builder.updateHead(created=3786912000, modified=3786912000)
    builder.font.recalcTimestamp = False
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(names)
    builder.setupGlyf({name: glyph for name, (glyph, _) in glyphs.items()})
    builder.setupHorizontalMetrics({name: (width, glyph.xMin) for name, (glyph, width) in glyphs.items()})
    builder.setupHorizontalHeader(ascent=960, descent=-260)
    builder.setupNameTable(
        {
            "copyright": COPYRIGHT,
            "familyName": FONT_NAME,
            "styleName": "Regular",
            "uniqueFontIdentifier": FONT_NAME,
            "fullName": FONT_NAME,
            "psName": FONT_PATH.stem,
            "version": "Version 1.0",
            "licenseDescription": "SIL Open Font License, Version 1.1",
        },
        mac=False,
    )
    builder.setupOS2(
        version=4, fsType=0, fsSelection=0xC0, sTypoAscender=960, sTypoDescender=-260, sTypoLineGap=0,
        usWinAscent=1070, usWinDescent=300, sCapHeight=714, sxHeight=536,
    )  # fmt: skip
    builder.setupPost(keepGlyphNames=False, underlinePosition=-100, underlineThickness=60)
    heights = {name: glyph.yMax - glyph.yMin for name, (glyph, _) in glyphs.items()}
    buildMathTable(
        builder.font,
        constants=MATH_CONSTANTS,
        # Browsers throw away a table that says nothing of any glyph.
        italicsCorrections={names[code]: 40 for code in spans(ITALICS) if code in names},
        vertGlyphVariants={
            name: [(size, heights[size]) for size in sizes] for name, sizes in variants.items()
        },
    )
    builder.save(FONT_PATH)


if __name__ == "__main__":
    main()
