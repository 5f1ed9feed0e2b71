"""What every page has: its words, its controls, and its font, styles and script, all inside the one file."""

from collections.abc import Sequence
from pathlib import Path

from gaintree.document.html_math import IMPLIED_CHARACTERS
from gaintree.pictures.fonts import FONT_STACK, font_face
from gaintree.pictures.svg import safe, text_of

_ASSETS = Path(__file__).parent / "html_assets"
_WORDS = {
    "controls": ("Controls", "操作"),
    "contents": ("Contents", "目录"),
    "previous": ("Previous node", "上一个结点"),
    "next": ("Next node", "下一个结点"),
    "start": ("Step through", "逐步演示"),
    "step": ("Node {0} of {1}", "结点 {0} / {1}"),
    "practice": ("Practice", "练习"),
    "print": ("Print", "打印"),
    "reveal": ("Show the answer", "显示答案"),
    "reveal all": ("Show all answers here", "显示本节全部答案"),
    "tree": ("Tree", "决策树"),
    "table": ("Table", "数据表"),
    "hint": (
        "Choose a node or a branch to light its rows. The keys ← and → step.",
        "点选结点或分支，即可点亮对应的样本。按 ← 和 → 键逐个结点演示。",
    ),
    "lit": ("{0} · {1} of these {2} rows", "{0} · 所列 {2} 行中的 {1} 行"),
    "search": ("Search tests, values, classes or #number", "搜索属性、取值、类别或 #编号"),
    "matches": ("{0} of {1}", "第 {0} 个，共 {1} 个"),
    "no match": ("No match", "无匹配"),
    "zoom in": ("Zoom in", "放大"),
    "zoom out": ("Zoom out", "缩小"),
    "fit": ("Fit", "适应窗口"),
    "unfold": ("Unfold a level", "展开一层"),
    "fold": ("Fold a level", "收起一层"),
    "turn": ("Turn", "转向"),
    "keys": (
        "Choose a node to see its path, and + or − to fold it. Keys: arrows move, Enter folds, / searches.",
        "点选结点查看其路径，点 + 或 − 展开或收起。方向键移动，回车键展开或收起，/ 键搜索。",
    ),
    "summary": ("{} · textbook {} · {} · depth {} · {}", "{} · 教材模式：{} · {} · 深度 {} · {}"),
    "on": ("on", "开"),
    "off": ("off", "关"),
    "partial": (
        "This page holds {:,} of the {:,} nodes. To see below one, give its number as --root.",
        "本页含 {:,} 个结点（共 {:,} 个）。要查看某结点以下的部分，请用 --root 给出其编号。",
    ),
}


def word(key: str, lang: str) -> str:
    return safe(_WORDS[key][lang == "zh"])


def button(name: str, lang: str, sign: str = "", attributes: str = "") -> str:
    """One that shows a sign has its words as its label."""
    words = word(name, lang)
    named = f' aria-label="{words}" title="{words}"' if sign else ""
    return f'<button type="button" id="{name.replace(" ", "-")}"{named}{attributes}>{sign or words}</button>'


def language_tag(lang: str) -> str:
    return "zh-Hans" if lang == "zh" else "en"


def styles(body: str, lang: str, sheets: Sequence[str]) -> str:
    own_words = "".join(texts[lang == "zh"] for texts in _WORDS.values()) + "0123456789?+−›•."
    font = font_face(text_of(body) + own_words + IMPLIED_CHARACTERS * ("<math" in body))
    rules = "".join(_asset(f"{sheet}.css") for sheet in sheets)
    return f"<style>{font}\n.gaintree{{--font:{FONT_STACK}}}\n{rules}</style>"


def page(title: str, lang: str, body: str, sheets: Sequence[str], script: str) -> str:
    return (
        f'<!DOCTYPE html>\n<html lang="{language_tag(lang)}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{safe(title)}</title>\n<link rel="icon" href="data:,">\n'
        f"{styles(body, lang, ('document', 'controls', *sheets))}\n</head>\n"
        f'<body class="gaintree">\n{body}\n<script>\n{_asset(f"{script}.js")}</script>\n</body>\n</html>\n'
    )


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text("utf-8")
