"""Other tools, each growing one tree. A function prepares what its tool needs and returns the call to time.

The preparation, such as turning text into codes, is not timed, although ours is.
"""

import os
import re
import shutil
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.tables import as_codes
from benchmarks.timing import OwnClock, output_of
from gaintree.runtime.threads import thread_count

THREADS = thread_count(None)
SCRATCH = tempfile.TemporaryDirectory()
_WEKA = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
_FULL_DEPTH = 200
_R_TIMES: dict[tuple[str, int], list[OwnClock]] = {}


class NotInstalled(Exception):
    pass


def is_regression(frame):
    return frame["y"].dtype.kind == "f"


def sklearn_tree(frame, depth=None, entropy=False):
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    if is_regression(frame):
        return DecisionTreeRegressor(max_depth=depth, random_state=0)
    return DecisionTreeClassifier(max_depth=depth, criterion="entropy" if entropy else "gini", random_state=0)


def sklearn(frame, depth=None, entropy=False, weights=None):
    tree, attributes = sklearn_tree(frame, depth, entropy), as_codes(frame)
    return lambda: tree.fit(attributes, frame["y"], sample_weight=weights)


def forest(frame):
    """Not a rival tree, but what an analyst would otherwise wait for."""
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    kind, attributes = (
        RandomForestRegressor if is_regression(frame) else RandomForestClassifier,
        as_codes(frame),
    )
    return lambda: kind(100, n_jobs=THREADS, random_state=0).fit(attributes, frame["y"])


def lightgbm(frame, depth=None, entropy=False, weights=None):
    import lightgbm

    attributes = as_codes(frame, "category")
    settings = {
        "objective": "regression" if is_regression(frame) else "binary",
        "max_depth": depth or -1,
        "num_leaves": min(2 ** (depth or 17), len(frame)),
        "min_data_in_leaf": 1,
        "num_threads": THREADS,
        "verbose": -1,
    }
    return lambda: lightgbm.train(settings, lightgbm.Dataset(attributes, frame["y"], weight=weights), 1)


def xgboost(frame, depth=None, entropy=False, weights=None):
    import xgboost

    attributes = as_codes(frame)
    settings = {"tree_method": "exact", "max_depth": depth or _FULL_DEPTH, "lambda": 0, "nthread": THREADS}
    return lambda: xgboost.train(settings, xgboost.DMatrix(attributes, frame["y"], weight=weights), 1)


def xgboost_hist(frame, depth=None, entropy=False, weights=None):
    import xgboost

    attributes = as_codes(frame, "category")
    settings = {"tree_method": "hist", "max_depth": depth or _FULL_DEPTH, "lambda": 0, "nthread": THREADS}
    rows = partial(xgboost.QuantileDMatrix, attributes, frame["y"], weight=weights, enable_categorical=True)
    return lambda: xgboost.train(settings, rows(), 1)


def xgboost_tree(frame, n_leaves):
    """A fitted tree of so many leaves."""
    import xgboost

    settings = {"max_depth": 0, "max_leaves": n_leaves, "grow_policy": "lossguide", "lambda": 0}
    settings |= {"max_bin": 32, "nthread": 1}  # Only the tree's size matters, and this grows it soonest.
    return xgboost.train(settings, xgboost.DMatrix(as_codes(frame), frame["y"]), 1)


def ydf(frame, depth=None, entropy=False, weights=None):
    import ydf

    ydf.verbose(0)
    table = frame if weights is None else frame.assign(weight=weights)
    learner = ydf.CartLearner(
        label="y",
        task=ydf.Task.REGRESSION if is_regression(frame) else ydf.Task.CLASSIFICATION,
        weights=None if weights is None else "weight",
        max_depth=depth + 1 if depth else -1,  # YDF counts the root.
        min_examples=1,
        validation_ratio=0.0,
        num_threads=THREADS,
    )
    return lambda: learner.train(table)


def as_file(frame: pd.DataFrame, name: str = "table.csv") -> Path:
    import polars

    path = Path(SCRATCH.name) / name
    table = polars.from_pandas(frame)
    (table.write_parquet if path.suffix == ".parquet" else table.write_csv)(path)
    return path


def run_in_r(frame, package, code):
    """A call that gives the output of some R, which finds the frame in `d` and its attributes in `x`.

    Set C50_RSCRIPT or RPART_RSCRIPT where the package belongs to another installation of R.
    """
    rscript = os.environ.get(f"{package.upper()}_RSCRIPT") or shutil.which("Rscript")
    if not rscript or not output_of(rscript, "-e", f"cat(system.file(package='{package}'))"):
        raise NotInstalled(package)
    kinds = ["numeric" if pd.api.types.is_numeric_dtype(kind) else "factor" for kind in frame.dtypes]
    kinds[-1] = "numeric" if is_regression(frame) else "factor"
    script = Path(SCRATCH.name) / "script.R"
    script.write_text(f"""
        library({package})
        d <- read.csv('{as_file(frame)}', na.strings='', colClasses=c({", ".join(map(repr, kinds))}))
        x <- d[names(d) != 'y']
        {code}""")
    return lambda: output_of(rscript, script)


def _in_r(frame, package, seconds):
    """Two jobs that give R the same work share its runs, as they are slow."""
    run = run_in_r(frame, package, f"cat({seconds})")
    earlier = _R_TIMES.setdefault((package, pd.util.hash_pandas_object(frame).sum()), [])

    def times():
        yield from earlier
        while True:
            earlier.append(OwnClock(run()))
            yield earlier[-1]

    return partial(next, times())


def c50(frame):
    """By the time in C5.0's own report, which leaves out R's writing of the table."""
    return _in_r(frame, "C50", "gsub('.*Time: | secs.*', '', C5.0(x, d$y)$output)")


def rpart(frame):
    """With gaintree's defaults for CART: ten folds and five surrogates, grown to cp 0.0001."""
    return _in_r(frame, "rpart", "system.time(rpart(y ~ ., d, cp=1e-4, minsplit=5, minbucket=2))[[3]]")


def j48(frame):
    import arff

    if not _WEKA.exists():
        raise NotInstalled("weka")
    frame, path = frame.assign(y=frame["y"].astype(str)), Path(SCRATCH.name) / "table.arff"
    attributes = [
        (name, "NUMERIC" if pd.api.types.is_numeric_dtype(cells) else list(cells.dropna().unique()))
        for name, cells in frame.items()
    ]
    with path.open("w") as file:
        arff.dump({"relation": "table", "attributes": attributes, "data": frame.to_numpy().tolist()}, file)

    def run():
        report = output_of(
            "java", "-Xmx12g", "-cp", _WEKA, "weka.classifiers.trees.J48", "-t", path, "-no-cv"
        )
        return OwnClock(re.search(r"build model: ([\d.]+)", report)[1])

    return run


NAMES = {
    sklearn: "scikit-learn",
    forest: "scikit-learn's forest",
    lightgbm: "LightGBM",
    xgboost: "XGBoost",
    xgboost_hist: "XGBoost hist",
    ydf: "YDF",
    c50: "C5.0",
    rpart: "rpart",
    j48: "J48",
}
