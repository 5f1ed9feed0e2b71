"""How well a compact tree does on rows that it has not seen."""

WORDS = {
    "title": "在未见样本上的效果",
    "of classes": "精度为 *{score}*（95% 置信区间 {low} 至 {high}），而总是预测“{label}”为 {baseline}。",
    "of ranks": "AUC 为 *{auc}*（{low} 至 {high}），0.5 相当于随机猜测，1 表示排序完全正确。",
    "of ranks alone": "AUC 为 *{auc}*，0.5 相当于随机猜测，1 表示排序完全正确。",
    "ranks only": "可见只看预测类别收益不大：宜按叶结点的比率给样本排序，或给出 `--costs`。",
    "of costs": "平均代价为 *{cost}*，而总是预测“{label}”为 {baseline}。",
    "of numbers": "R² 为 *{r2}*（95% 置信区间 {low} 至 {high}），1 表示完全准确。均方根误差为 {rmse}，"
    "而总是预测均值为 {baseline}。",
    "later": "这棵树按 {name} 划分，以上结果只适用于表中已有的日期。在更晚的日期上，其{measure}为 *{score}*，"
    "而单个叶结点为 {baseline}。要预测将来，请用 `--time`。",
    "accuracy inline": "精度",
    "r2 inline": "决定系数",
    "cost inline": "平均代价",
    "method": "以上是 {folds} 折交叉验证的结果（{rows}）。",
    "sample": "抽取的 {rows}",
    "guide is": "引导模型是许多棵树的集成，无法供人阅读；它若领先，差距就是换取可读性的代价。",
    "model": "模型",
    "accuracy": "精度",
    "auc": "AUC",
    "cost": "平均代价",
    "r2": "R²",
    "rmse": "均方根误差",
    "baseline": "{leaves}（基线）",
    "this tree": "{leaves}（这棵树）",
    "other": "{leaves}",
    "past": "{leaves}（超出上限）",
    "guide": "引导模型",
}
