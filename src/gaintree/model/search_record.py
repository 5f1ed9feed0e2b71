"""What cross-validation found while a compact tree was being searched for. A model keeps it as data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scores:
    """On rows that were held out. What does not apply to the target is None."""

    score: float
    """Accuracy, or R² in regression."""
    standard_error: float
    auc: float | None = None
    """The mean over the classes, each against the rest."""
    brier: float | None = None
    """Summed over the classes, but of one class only where there are two."""
    cost: float | None = None
    """For a row, if costs were given."""
    rmse: float | None = None
    auc_error: float | None = None
    """The standard error of `auc`, where that is the tree's own score."""


@dataclass(frozen=True)
class SizeScores:
    n_leaves: int
    scores: Scores


@dataclass(frozen=True)
class LaterScores:
    """On folds that run forward by a date that the tree tests. Random folds would let it see every day."""

    column: str
    held_out: Scores
    baseline: Scores


@dataclass(frozen=True)
class SearchRecord:
    n_rows: int
    """How many rows were searched: fewer than the table's, if it was sampled."""
    n_folds: int
    budget: int
    chosen: int
    """The number of leaves that was searched for. The tree has fewer if no more would pay their way."""
    held_out: Scores
    """Of the whole method: each fold is scored at the size that the other folds chose."""
    guide: Scores | None
    """Of the many trees that guided the search, which nobody could read. A tree that was grown on from a
    given top is scored as a whole, with no guide, and no size but the baseline's."""
    sizes: tuple[SizeScores, ...]
    """From one leaf to twice the budget. The best of these flatters, as the best of many tries does."""
    later: LaterScores | None = None

    @property
    def baseline(self) -> Scores:
        """Of giving every row the same answer."""
        return self.sizes[0].scores
