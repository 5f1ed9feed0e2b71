"""Files that cannot be opened, cut into rows, or written."""

WORDS = {
    "the text": "所给文本",
    "the file": "所给文件",
    "standard input": "标准输入",
    "reading": "正在读取 {source}",
    "absent": "找不到文件 {name}。请检查文件名和所在文件夹。",
    "remote": "找不到文件 {name}。请先把它下载到本机。",
    "unreadable": "无法读取 {source}：{cause}。请检查该文件，或重新复制一份。",
    "archive": "{source} 是含 {n} 个文件的压缩包。请先解压，再指定其中一个。",
    "bad archive": "无法解压 {source}：{cause}。请自行解压。",
    "no table": "{source} 不是表格。请提供 CSV、TSV、Excel、Parquet、ARFF 或 JSON Lines 文件。",
    "unknown encoding": "{source} 不是常见编码的文本。请用 `--encoding` 指定编码。",
    "wrong encoding": (
        "{source} 并非全部是 {encoding} 编码。请用 `--encoding` 指定正确的编码，如 gbk、cp950 或 cp1252。"
    ),
    "large and aligned": "{source} 太大，无法按空格对齐来分列。请另存为 CSV。",
    "open quote": (
        "{source} 第 {row} 行有未闭合的引号，或有超过 {most:,} 个字符的单元格。"
        '请补全引号；单元格内的 " 要写成 ""。'
    ),
    "empty": "{source} 是空的。请提供含一行列名和若干行数据的表格。",
    "no names": "{source} 第 {row} 行没有列名。请用 `--header` 指定另一行。",
    "bare return": (
        "{source} 第 {row} 行的单元格内有回车符（CR），会把该行断成两行。请删除它，或给该单元格加上引号。"
    ),
    "short row": (
        "{source} 第 {row} 行应有 {width} 个单元格，实有 {n} 个，从 {column} 列起缺少。请补齐，缺失值写作 ?。"
    ),
    "long row": (
        "{source} 第 {row} 行第 {position} 列有 {cell}，但该列没有列名；最后一列是 {last}。"
        "请给含分隔符的单元格加上引号，或补上列名，或指定 `--header`、`--delimiter`。"
    ),
    "damaged": "无法把 {source} 作为 {format}读取：{cause}。请重新保存，或另存为 CSV。",
    "workbook": "工作簿",
    "uneven columns": "各列长度不一",
    "no sheet": "{source} 中没有名为 {name} 的工作表。请从 {choices} 中选择。",
    "late key": (
        "{source} 到第 {row} 行才首次出现键 {key}，此时已不能新增一列。请在第一行加上该键，值写作 null。"
    ),
    "no object": '{source} 第 {row} 行不是 JSON 对象。每行应写成 {{"列名": 值}}。',
    "not json": "{source} 第 {row} 行不是有效的 JSON：{cause}。每行应恰有一个对象。",
    "too deep": "内容过长或嵌套过深",
    "unwritable format": "表格不能写成 {suffix} 格式。请使用 {endings}。",
    "other columns": "{source} 的列与第一部分不同。请单独对它预测。",
    "long line": (
        "{source} 中有一行超过 {most:,} 个字符，而单元格的上限是 {cell:,} 个字符。"
        "请检查它是否为每行一个样本的表格。"
    ),
    "stray cell": (
        "{source} 的工作表 {sheet} 延伸到第 {rows:,} 行、第 {columns:,} 列，却几乎全空，"
        "而空单元格的上限是 {most:,} 个。请删除远离表格的零散单元格。"
    ),
    "too many keys": (
        "{source} 的 {rows:,} 行中共有 {columns:,} 个不同的键，且多数很少出现，而空缺单元格的上限是 "
        "{most:,} 个。请让各行使用相同的键，把变化的内容放在值里。"
    ),
    "too sparse": (
        "{source} 有 {rows:,} 行稀疏数据、{columns:,} 个属性，而省略的值最多只能有 {most:,} 个。"
        "请减少属性或样本。"
    ),
    "forked": (
        'Polars 启动之后再 fork 出的进程无法使用它。请用 multiprocessing.get_context("spawn") 启动工作进程。'
    ),
    "width": (
        "{source} 第 {row} 行有 {n} 个值，而声明的属性有 {width} 个。"
        "每个属性须有一个值，缺失值写作 ?；含空格或逗号的值要加引号。"
    ),
    "undeclared": (
        "{source} 第 {row} 行中 {column} 的值是“{cell}”，而声明的取值只有 {values}。请改正，或补充声明。"
    ),
    "off pattern": (
        "{source} 第 {row} 行中 {column} 的值是“{cell}”，与声明的日期格式 {pattern} 不符。请改正其中之一。"
    ),
    "arff declaration": (
        "{source} 第 {row} 行不符合 ARFF 格式。"
        "应写 @attribute、属性名，再写 numeric、string、date 或 {{a, b}}；数据之前须有 @data。"
    ),
    "arff relational": (
        "{source} 第 {row} 行声明了关系型属性，决策树无法据此划分。请把数据展开，使每个属性只有一个值。"
    ),
    "arff quote": "{source} 第 {row} 行有未闭合的引号。请补全；值内部的引号要写成 \\'。",
    "arff sparse": (
        "{source} 第 {row} 行不是有效的稀疏行。应成对写出位置（0 到 {last}）和值，如 {{0 a, 3 b}}。"
    ),
    "c45 width": (
        "{source} 第 {row} 行有 {n} 个值，而同名的 .names 文件声明了 {width} 个。"
        "每个属性须有一个值，缺失值写作 ?。"
    ),
    "stray cells": (
        "{source} 的各工作表共延伸到 {n:,} 个单元格，却几乎全空，而空单元格的上限为 {most:,}。"
        "请删去远离表格的零散单元格。"
    ),
    "maybe sideways": (
        "{source} 的列比行多，可能是横排的表格。若每列是一个样本，请给出 `--transpose`；"
        "否则请给出 `--header 1`，没有表头则给出 `--header 0`。"
    ),
    "short sideways": "{source} 中 {name} 一行只有 {n} 个值，应有 {width} 个。请补全，缺失值写作 ?。",
    "not turnable": "`--transpose` 只适用于文本和工作簿。请先把这张表转置再传入。",
    "two tables": (
        "{source} 从第 {first} 行和第 {second} 行起各有一段数据，中间夹着文字。若是同一张表，请删去这些文字；"
        "否则请分别存为文件，作为训练集或 `--validation` 给出。"
    ),
}
