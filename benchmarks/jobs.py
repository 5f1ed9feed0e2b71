"""The jobs: a kind of contest, its table, the peers that run, and the ratio to reach."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from benchmarks.contests import (
    Contest,
    command,
    estimator,
    evaluate,
    grow,
    predict,
    predict_file,
    pruned,
    read,
    rules,
    save_and_load,
)
from benchmarks.peers import c50, forest, j48, lightgbm, rpart, sklearn, xgboost, xgboost_hist, ydf
from benchmarks.tables import as_codes, categories, flights, keel, leaves, many_flights, numbers


class Job(NamedTuple):
    name: str
    contest: Callable[[], Contest]
    target: float
    least_runs: int


def _job(name, contest, *arguments, target=4, least_runs=1, **options):
    # Files and processes vary too much from run to run for one or two to tell.
    least_runs = max(least_runs, 5 * (contest in (read, predict_file)), 3 * (contest is command))
    return Job(name, partial(contest, *arguments, **options), target, least_runs)


def _compact(name, table):
    return _job(f"Compact, {name}", pruned, table, "compact", [forest], target=1)


def _c45_with_gaps(share):
    name = f"Pruned C4.5, 100,000 × 20 numbers, {share:.0%} gaps"
    return _job(name, pruned, partial(MEDIUM, gaps=share), "c4.5", *C45, target=8)


MAIN = partial(numbers, 500_000, 20)
MEDIUM = partial(numbers, 100_000, 20)
SMALL = partial(numbers, 1000, 5)
WORDS = partial(categories, 500_000, 20)
MANY_WORDS = partial(categories, 500_000, 10, 2, (1000,))
BOOSTERS = [lightgbm, xgboost, xgboost_hist]
FOR_FULL_DEPTH = [sklearn, ydf, xgboost, xgboost_hist]
C45 = [c50], [c50, j48]
NEAR_POLARS = 1 / 1.3
JOBS = [
    _job("500,000 × 20 numbers, depth 8", grow, MAIN, 8, BOOSTERS, target=6.5, least_runs=10),
    _job("500,000 × 20 numbers, full depth", grow, MAIN, None, [xgboost], target=12, least_runs=2),
    _job("500,000 × 20 numbers, entropy, depth 8", grow, MAIN, 8, [lightgbm], entropy=True),
    _job("500,000 × 20 numbers, weights, depth 8", grow, MAIN, 8, [lightgbm], weighted=True, least_runs=5),
    _job("500,000 × 20 float32, depth 8", grow, partial(MAIN, dtype="float32"), 8, [lightgbm]),
    _job("500,000 × 20 small integers, depth 8", grow, partial(MAIN, dtype="int64"), 8, BOOSTERS),
    _job("500,000 × 20 numbers, 10% gaps, depth 8", grow, partial(MAIN, gaps=0.1), 8, [lightgbm]),
    _job("500,000 × 20 numbers, regression, depth 8", grow, partial(MAIN, 0), 8, [lightgbm], least_runs=5),
    _job("100,000 × 20 numbers, regression, full depth", grow, partial(MEDIUM, 0), None, [ydf, xgboost]),
    _job("100,000 × 20 numbers, 26 classes, depth 8", grow, partial(MEDIUM, 26), 8, [sklearn]),
    _job(
        "100,000 × 20 numbers, 5 classes, entropy, full depth",
        grow,
        partial(MEDIUM, 5),
        None,
        [ydf],
        entropy=True,
    ),
    _job(
        "5,000,000 × 20 numbers, depth 8", grow, partial(numbers, 5_000_000, 20), 8, [lightgbm], least_runs=3
    ),
    _job("1,000,000 × 5 numbers, depth 8", grow, partial(numbers, 1_000_000, 5), 8, [lightgbm]),
    _job("5,000 × 2,000 numbers, depth 8", grow, partial(numbers, 5000, 2000), 8, [xgboost]),
    _job("10,000 × 20 numbers, full depth", grow, partial(numbers, 10_000, 20), None, FOR_FULL_DEPTH),
    _job("1,000 × 5 numbers, full depth", grow, SMALL, None, target=3),
    _job("500,000 × 20 categories, 3 classes, depth 8", grow, WORDS, 8, [sklearn], target=10),
    _job("500,000 × 10 text, 1,000 categories, depth 8", grow, MANY_WORDS, 8, BOOSTERS),
    _job(
        "500,000 × 10 categoricals, 1,000 categories, depth 8",
        grow,
        lambda: as_codes(MANY_WORDS(), "category").assign(y=MANY_WORDS()["y"]),
        8,
        BOOSTERS,
    ),
    _job(
        "100,000 × 10 categories, 10 classes, full depth",
        grow,
        partial(categories, 100_000, 10, 10),
        None,
        [sklearn],
    ),
    _job("Flights, 327,346 × 15, depth 8", grow, flights, 8, BOOSTERS),
    _job("Flights, full depth", grow, flights, None, [xgboost]),
    _job("Letter, 20,000 × 16, 26 classes, full depth", grow, partial(keel, "letter"), None),
    _job("Magic, 19,020 × 10, full depth", grow, partial(keel, "magic"), None, FOR_FULL_DEPTH),
    _job("Spambase, 4,597 × 57, depth 8", grow, partial(keel, "spambase"), 8, target=3),
    _job("Splice, 3,190 × 60 categories, full depth", grow, partial(keel, "splice"), None, target=3),
    _job("Pruned C4.5, 100,000 × 20 numbers", pruned, MEDIUM, "c4.5", *C45, target=8),
    _job("Pruned C4.5, 500,000 × 20 categories", pruned, WORDS, "c4.5", *C45, target=8),
    _c45_with_gaps(0.1),
    _c45_with_gaps(0.5),
    _job("Pruned C4.5, flights", pruned, flights, "c4.5", *C45, target=8),
    _job("ID3, 500,000 × 20 categories", pruned, WORDS, "id3", *C45),
    _job("Cross-validated CART, 100,000 × 20 numbers", pruned, MEDIUM, "cart", [rpart]),
    _job("Cross-validated CART, flights", pruned, flights, "cart", [rpart]),
    _compact("1,000 × 20 numbers", partial(numbers, 1000, 20)),
    _compact("5,000 × 20 numbers, regression", partial(numbers, 5000, 20, 0)),
    _compact("30,000 × 10 numbers", partial(numbers, 30_000, 10)),
    _compact("2,000 × 250 numbers", partial(numbers, 2000, 250)),
    _compact("Phoneme, 5,404 × 5", partial(keel, "phoneme")),
    _compact("Marketing, 6,876 × 13, 9 classes", partial(keel, "marketing")),
    _compact("Penbased, 10,992 × 16, 10 classes", partial(keel, "penbased")),
    _compact("Spambase, 4,597 × 57", partial(keel, "spambase")),
    _compact("Optdigits, 5,620 × 64, 10 classes", partial(keel, "optdigits")),
    _compact("Flavia, 1,907 × 58, 32 classes", leaves),
    _job("Compact, flights", pruned, flights, "compact", [rpart], [forest]),
    _job("Predict 500,000 rows, depth 8", predict, MAIN, 8, target=3),
    _job("Predict 500,000 rows, full depth", predict, MAIN, None, target=3),
    _job("Probabilities of the flights, depth 8", predict, flights, 8, "predict_proba", target=3),
    _job("Predict one row of a frame", predict, MEDIUM, 8, n_rows=1, target=1),
    _job("Estimator: fit 100,000 × 20, depth 8", estimator, MEDIUM, "fit"),
    _job("Estimator: predict 100,000 rows", estimator, MEDIUM, "predict", target=3),
    _job("Estimator: predict one row of an array", estimator, MEDIUM, "predict", 1, target=1),
    _job("Evaluate by 10 folds, 100,000 × 20", evaluate, MEDIUM),
    _job("Rules of a full tree, 100,000 × 20", rules, MEDIUM, target=3),
    _job("Save and load a full tree, 100,000 × 20", save_and_load, MEDIUM, target=3),
    _job("Read a CSV file of 500,000 × 20", read, MAIN, target=NEAR_POLARS),
    _job("Read a CSV file of 1,964,076 flights", read, many_flights, target=NEAR_POLARS),
    _job(
        "Command: predict 1,964,076 flights, CSV to CSV",
        predict_file,
        many_flights,
        "csv",
        target=NEAR_POLARS,
    ),
    _job(
        "Command: predict 1,964,076 flights, Parquet to Parquet",
        predict_file,
        many_flights,
        "parquet",
        target=NEAR_POLARS,
    ),
    _job("Command: solve the tennis table", command, None, target=3),
    _job("Command: fit a file of 1,000 × 20", command, partial(numbers, 1000, 20), target=3),
    _job("Command: fit a file of the flights", command, flights),
    _job("Command: fit a file of 500,000 × 20", command, MAIN),
]
