"""How well a compact tree does on rows that it has not seen."""

WORDS = {
    "title": "On rows it has not seen",
    "of classes": "It gets *{score}* right (95% interval {low} to {high}), against {baseline} for always "
    'answering "{label}".',
    "of ranks": "Its AUC is *{auc}* ({low} to {high}), where 0.5 is chance and 1 a perfect ranking.",
    "of ranks alone": "Its AUC is *{auc}*, where 0.5 is chance and 1 a perfect ranking.",
    "ranks only": "So use it to rank rows by their leaves' rates, or give `--costs`: its answers alone gain "
    "little.",
    "of costs": 'Its answers cost *{cost}* a row, against {baseline} for always answering "{label}".',
    "of numbers": "Its R² is *{r2}* (95% interval {low} to {high}), where 1 is perfect. It typically misses "
    "by {rmse} (RMSE), against {baseline} for always answering the mean.",
    "later": "The tree tests {name}, so that holds only for the days in the table. On later days its "
    "{measure} is *{score}*, against {baseline} for a single leaf. `--time` fits a tree for later days.",
    "accuracy inline": "accuracy",
    "r2 inline": "R²",
    "cost inline": "cost a row",
    "method": "From {folds}-fold cross-validation on {rows}.",
    "sample": "a sample of {rows}",
    "guide is": "The guide blends many trees and cannot be read: any lead it has is the price of a tree "
    "that can.",
    "model": "Model",
    "accuracy": "Accuracy",
    "auc": "AUC",
    "cost": "Cost a row",
    "r2": "R²",
    "rmse": "RMSE",
    "baseline": "{leaves} (baseline)",
    "this tree": "{leaves} (this tree)",
    "other": "{leaves}",
    "past": "{leaves} (past the budget)",
    "guide": "the guide",
}
