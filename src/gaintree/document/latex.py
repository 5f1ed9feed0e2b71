"""A document as one LaTeX file, for xelatex. The tree is drawn by the package forest, so it can be edited."""

import re
from collections.abc import Iterable, Iterator

from gaintree.document.blocks import (
    Block,
    Bullets,
    Code,
    Document,
    Equation,
    Inline,
    Line,
    Math,
    Paragraph,
    Result,
    Section,
    Strong,
    Table,
    TreeFigure,
)
from gaintree.document.plain import line_text
from gaintree.document.tex_math import COMMANDS, tex, tex_equation
from gaintree.files import printable
from gaintree.model.model import Model
from gaintree.model.wording import word_condition

_ESCAPES = str.maketrans(
    {sign: rf"\ensuremath{{{command}}}" for sign, command in COMMANDS.items()}
    | {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {
        "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
        ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}", "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}", "-": "-{}", "→": r"\ensuremath{\to}",
    }
)  # fmt: skip
_CHINESE = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")
_ROWS_TO_A_PAGE = 42
_PREAMBLE = r"""\usepackage[margin=2.2cm]{geometry}
\usepackage{amsmath, adjustbox, booktabs, forest, parskip}
\setcounter{secnumdepth}{0}
\tracinglostchars=3 % Stop, and say so, if the font lacks a character.
\sloppy
\newcommand{\fit}[1]{\par\noindent\hspace*{1.5em}%
  \adjustbox{max width=\dimexpr\linewidth-1.5em, max totalheight=0.9\textheight}{#1}\par}
\newcommand{\step}[1]{\fit{$\displaystyle #1$}}
"""


def render(document: Document) -> str:
    title = rf"\begin{{center}}\LARGE\bfseries {_escape(document.title)}\end{{center}}"
    body = "\n\n".join([title, *_blocks(document.blocks, document.lang, 0)])
    scheme = "chinese" if document.lang == "zh" else "plain"
    fonts = rf"\usepackage[scheme={scheme}]{{ctex}}" if _CHINESE.search(body) else r"\usepackage{fontspec}"
    return (
        f"% !TeX program = xelatex\n\\documentclass[a4paper]{{article}}\n{fonts}\n{_PREAMBLE}\n"
        f"\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"
    )


def _blocks(blocks: Iterable[Block], lang: str, level: int) -> Iterator[str]:
    for block in blocks:
        match block:
            case Section(title, inner):
                yield f"\\{'sub' * (level + 1)}section{{{_line(title)}}}"
                yield from _blocks(inner, lang, 1)
            case Paragraph(content):
                yield _line(content)
            case Bullets(items, numbered):
                kind = "enumerate" if numbered else "itemize"
                lines = "".join(f"\\item {_line(item)}\n" for item in items)
                yield f"\\begin{{{kind}}}\\setlength{{\\itemsep}}{{-0.3em}}\n{lines}\\end{{{kind}}}"
            case Equation():
                yield rf"\step{{{tex_equation(block, _math_text)}}}"
            case Table():
                yield from _tables(block)
            case TreeFigure(model, _, lit):
                yield _forest(model, lang, lit)


def _escape(text: str) -> str:
    return re.sub(r"-\{\}(?!-)", "-", printable(text).translate(_ESCAPES))


def _math_text(text: str) -> str:
    return rf"\text{{{_escape(text)}}}"


def _line(line: Line) -> str:
    return "".join(map(_inline, line))


def _inline(inline: Inline) -> str:
    match inline:
        case Math(formula):
            return rf"\({tex(formula, _math_text)}\)"
        case Strong(text):
            return rf"\textbf{{{_escape(text)}}}"
        case Code(text):
            return rf"\mbox{{\texttt{{{_escape(text)}}}}}"
        case Result(content):
            return _line(content)
        case _:
            return _escape(inline)


def _tables(table: Table) -> Iterator[str]:
    header = " & ".join(map(_line, table.header))
    for start in range(0, len(table.body), _ROWS_TO_A_PAGE):
        lines = "".join(
            " & ".join(_line((Strong(line_text(cell)),) if line.best else cell) for cell in line.cells)
            + " \\\\\n"
            for line in table.body[start : start + _ROWS_TO_A_PAGE]
        )
        yield (
            f"\\fit{{\\begin{{tabular}}{{{table.align}}}\n\\toprule\n{header} \\\\\n\\midrule\n"
            f"{lines}\\bottomrule\n\\end{{tabular}}}}"
        )
