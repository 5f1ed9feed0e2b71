"""The language of the output, and counts put into its words."""

import re

from gaintree.errors import GaintreeError
from gaintree.model.amounts import word_weight
from gaintree.table.schema import Schema

LANGUAGES = ("en", "zh")
_CHINESE = re.compile("[\u3400-\u9fff]")


def choose_language(schema: Schema | None, lang: str | None = None) -> str:
    """The language asked for; or else Chinese if most names in the header are written in it."""
    if lang is not None:
        if lang not in LANGUAGES:
            raise GaintreeError(f"lang cannot be {lang!r}. Choose from {', '.join(LANGUAGES)}.")
        return lang
    names = [column.name for column in (*schema.columns, schema.target)] if schema else []
    return "zh" if 2 * sum(bool(_CHINESE.search(name)) for name in names) > len(names) else "en"


def word_count(amount: float, noun: str, lang: str = "en") -> str:
    """1 row, 3 rows, 3 个样本."""
    one, many, chinese = _NOUNS[noun]
    number = word_weight(amount)
    return f"{number} {chinese if lang == 'zh' else one if number == '1' else many}"


_NOUNS = {
    "row": ("row", "rows", "个样本"),
    "leaf": ("leaf", "leaves", "个叶结点"),
    "branch": ("branch", "branches", "个分支"),
    "attribute": ("attribute", "attributes", "个属性"),
}
