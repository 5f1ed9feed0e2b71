"""Ordered categories, and answers that move only one way."""

WORDS = {
    "of rate": "其他属性不变时，{event} 的比例{ways}（`--monotone`）。",
    "of mean": "其他属性不变时，{target} 的预测值{ways}（`--monotone`）。",
    "up": "随 {column} 增大而不下降",
    "down": "随 {column} 增大而不上升",
    "ordered": "有序属性：{column}，顺序为 {values}（`--ordered`）。",
    "broken": "顺序已被打破：在本数据集上，这棵树对 {column} 不单调，见{branches}。给定的划分均已保留。"
    "要恢复单调性，请在大纲中修改或删去这些划分。",
    "branch": "{nodes}，位于 {rule} 处",
    "node": "结点 {number}（{level}）",
    "against": "与",
    # Mistakes
    "not typed": "{option} 之后应是属性名、= 和 {example}，而不是 {text}。",
    "not a list": "`--ordered` 需要从低到高列出 {column} 的各个不同取值，而不是 {value}。",
    "left out": "{column} 的顺序中缺少 {values}。请从低到高列出全部取值。",
    "of dates": "{column} 是日期，本来就有顺序。请不要把它列入 `--ordered`。",
    "direction": "`--monotone` 中 {column} 的方向应是 up 或 down，而不是 {value}。",
    "no order": "{column} 是无序的离散属性，谈不上单调。请用 `--ordered` 给出顺序。",
    "multiway": "多路划分不按顺序划分 {column}。请使用 CART 或紧凑树。",
    "no event": "{target} 不是二分类。请用 `--event` 指定比例应当单调的类别。",
    "not with": "使用 {option} 时无法保证 `--monotone`。请去掉其中之一。",
    "on a cluster": "`--ordered` 不能与 `--cluster` 同时使用。请把该列保存为有序的类别。",
    "no working": "教材的解题步骤中没有 `--monotone`。请改用 fit，或去掉该选项。",
    "given": "在本数据集上，给定的树在 {rule} 处不单调。请修改或删去该处的划分，或去掉 `--monotone`。",
}
