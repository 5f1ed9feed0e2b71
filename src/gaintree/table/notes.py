"""What the reader assumed, in English and Chinese, each with the option that changes it."""

from collections.abc import Iterable
from dataclasses import dataclass

from gaintree.table.words import shown

_SHOWN_ITEMS = 6

# A kind's sentence in English and Chinese, then how each item of its list is put in each.
_WORDS: dict[str, tuple[str, str, str, str]] = {
    "encoding": ("Text read as {} (--encoding).", "文本按 {} 编码读取（--encoding）。", "{}", "{}"),
    "sheet": ("Read the sheet {} (--sheet).", "读取工作表 {}（--sheet）。", "{}, one of {}", "{}，共 {} 张"),
    "title": (
        "Names taken from row {}; the rows above are skipped (--header).",
        "列名取自第 {} 行，其上各行已跳过（--header）。",
        "{}", "{}",
    ),
    "no_header": (
        "Row {} looks like data, so the columns are numbered (--header).",
        "第 {} 行像是数据，故各列按序号命名（--header）。",
        "{}", "{}",
    ),
    "repeated_header": (
        "Skipped the header repeated in {}.", "已跳过{}重复的表头。", "row {}", "第 {} 行",
    ),
    "footer": ("Skipped under the table: {}.", "已跳过表尾：{}。", "row {} ({})", "第 {} 行（{}）"),
    "classification": (
        "Target: {} (--target, --task).", "目标列：{}（--target、--task）。",
        "{}, with {} classes", "{}，共 {} 类",
    ),
    "one_class": (
        "Target: {} (--target, --task).", "目标列：{}（--target、--task）。",
        "{}, with one class", "{}，只有一类",
    ),
    "regression": (
        "Target: {} (--target, --task).", "目标列：{}（--target、--task）。",
        "{}, a number, so this is regression", "{}，为数值，按回归处理",
    ),
    "identifier": (
        "Left out as an identifier: {} (--keep).", "视为编号而未使用：{}（--keep）。", "{}", "{}",
    ),
    "near_identifier": (
        "Kept, though nearly every value differs: {} (--ignore).",
        "取值几乎各不相同，但仍保留：{}（--ignore）。",
        "{}", "{}",
    ),
    "empty": ("Left out as empty: {}.", "整列为空而未使用：{}。", "{}", "{}"),
    "category": ("Categories: {} (--numeric).", "离散属性：{}（--numeric）。", "{}", "{}"),
    "number": ("Numbers: {} (--categorical).", "连续属性：{}（--categorical）。", "{}", "{}"),
    "date": ("Dates: {} (--categorical).", "日期属性：{}（--categorical）。", "{}", "{}"),
    "time": ("Times: {} (--categorical).", "时间属性：{}（--categorical）。", "{}", "{}"),
    "utc": ("Times with a zone are shown in UTC: {}.", "带时区的时间按 UTC 显示：{}。", "{}", "{}"),
    "spelled": (
        "Read {} (--categorical).", "{}（--categorical）。", "{1} in {0} as {2}", "{0} 中的 {1} 读作 {2}",
    ),
    "grouped": ("Read {} (--decimal).", "{}（--decimal）。", "{1} in {0} as {2}", "{0} 中的 {1} 读作 {2}"),
    "date_order": (
        "Read {} (--date-order).", "{}（--date-order）。", "{1} in {0} as {2}", "{0} 中的 {1} 读作 {2}",
    ),
    "codes": (
        "Numbers kept as words: {} (--numeric).", "数字按文字处理：{}（--numeric）。",
        "{}, which holds {}", "{}，其中有 {}",
    ),
    "rounded": (
        "Whole numbers above 2^53 are rounded, and some become equal, in {} (--categorical).",
        "{} 中大于 2^53 的整数经舍入后有的变得相等（--categorical）。",
        "{}", "{}",
    ),
    "missing": ("Counted as missing: {} (--missing).", "视为缺失值：{}（--missing）。", '"{}"', "“{}”"),
    "blank": (
        "Empty cells count as missing in {} (--missing).", "{} 中的空单元格视为缺失值（--missing）。",
        "{}", "{}",
    ),
    "not_missing": (
        "Counted as a category, not as missing: {} (--missing).", "视为一种取值而非缺失值：{}（--missing）。",
        "{1} in {0}", "{0} 中的 {1}",
    ),
    "merged": (
        "Merged {} (--keep-case).", "已合并 {}（--keep-case）。",
        "{1} with {2} in {0}", "{0} 中的 {1} 与 {2}",
    ),
    "not_merged": (
        "Kept apart as codes: {}.", "视为不同的代码：{}。", "{1} and {2} in {0}", "{0} 中的 {1} 与 {2}",
    ),
    "no_target": ("Rows left out for having {}.", "{}，未使用。", "no {1}: {0}", "有 {0} 行缺少 {1}"),
    "no_weight": (
        "Rows left out for a weight of 0: {} (--weight).", "有 {} 行权重为 0，未使用（--weight）。",
        "{}", "{}",
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Note:
    kind: str
    items: tuple[tuple[str, ...], ...]
    """What the note is about: for each column, marker or row, the words that fill its phrase."""

    def text(self, lang: str = "en") -> str:
        is_chinese = lang == "zh"
        sentence, phrase = _WORDS[self.kind][is_chinese::2]
        phrases = [phrase.format(*map(shown, item)) for item in self.items[:_SHOWN_ITEMS]]
        joined = ("、" if is_chinese else ", ").join(phrases)
        if (n_more := len(self.items) - len(phrases)) > 0:
            joined += f" 等 {len(self.items):,} 项" if is_chinese else f" and {n_more:,} more"
        return sentence.format(joined)

    def __str__(self) -> str:
        return self.text()


def note(kind: str, *words: object) -> Note:
    """A note about one thing."""
    return Note(kind, (tuple(map(str, words)),))


def gathered(notes: Iterable[Note]) -> tuple[Note, ...]:
    """One note of each kind, in the order in which they are best read."""
    items: dict[str, dict[tuple[str, ...], None]] = {}
    for each in notes:
        items.setdefault(each.kind, {}).update(dict.fromkeys(each.items))
    return tuple(Note(kind, tuple(items[kind])) for kind in _WORDS if kind in items)
