"""The kinds of job. Each gives our call and the peers', which are prepared only when their turn comes."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import gaintree
from benchmarks import peers
from benchmarks.peers import lightgbm, sklearn, xgboost, xgboost_hist, ydf
from benchmarks.tables import as_codes
from benchmarks.timing import Call, output_of
from gaintree.table.read import read_table

UNPRUNED = {"algorithm": "cart", "prune": "none", "min_split": 2, "min_leaf": 1, "surrogates": 0}
DEPTH_8 = UNPRUNED | {"max_depth": 8}
EXAMPLES = Path(__file__).parent.parent / "examples"
COMMAND = Path(sys.executable).with_name("gaintree")
_SCRIPT = """
import sys, pandas
from sklearn.tree import DecisionTreeClassifier, export_text
table = pandas.read_csv(sys.argv[1])
x = table.iloc[:, int(sys.argv[2]):-1]
x = x.assign(**{name: x[name].factorize()[0] for name in x.select_dtypes(exclude="number")})
print(export_text(DecisionTreeClassifier(max_depth=8).fit(x, table.iloc[:, -1]), feature_names=list(x)))
"""
_COPY = """
import sys, polars
kind = sys.argv[1].rpartition(".")[2]
getattr(getattr(polars, f"scan_{kind}")(sys.argv[1]), f"sink_{kind}")(sys.argv[2])
"""


class Contest(NamedTuple):
    ours: Call
    peers: dict[str, Callable[[], Call]]
    table_bytes: int = 0
    """Given for a fit, whose memory is measured."""
    sitting_out: Sequence[str] = ()
    """The peers that could do the job, but are too far behind to wait for."""


def _rivals(tools, frame, *arguments):
    return {peers.NAMES[tool]: partial(tool, frame, *arguments) for tool in tools}


def _others(able, tools):
    return [peers.NAMES[tool] for tool in able if tool not in tools]


def _task(frame):
    return "regression" if frame["y"].dtype.kind == "f" else "classification"


def grow(table, depth, tools=None, entropy=False, weighted=False) -> Contest:
    """Unpruned CART. The boosters grow a tree for each class, so they compete only up to two classes."""
    frame = table()
    is_one_tree = _task(frame) == "regression" or frame["y"].nunique() == 2
    able = [sklearn, ydf, *([xgboost, xgboost_hist, lightgbm] if is_one_tree else [])]
    tools = tools or able
    weights = np.random.default_rng(0).uniform(0.5, 2, len(frame)) if weighted else None
    options = UNPRUNED | {"max_depth": depth, "task": _task(frame), "criterion": "gain" if entropy else None}
    ours = frame if weights is None else frame.assign(weight=weights)
    fit = partial(gaintree.fit, ours, target="y", weight="weight" if weighted else None, **options)
    return Contest(fit, _rivals(tools, frame, depth, entropy, weights), 8 * ours.size, _others(able, tools))


def pruned(table, algorithm, tools, able=()) -> Contest:
    frame = table()
    fit = partial(gaintree.fit, frame, algorithm=algorithm, task=_task(frame))
    return Contest(fit, _rivals(tools, frame), 8 * frame.size, _others(able, tools))


def _both_fitted(table, depth):
    """Our tree, and a function that fits scikit-learn's."""
    frame = table()
    tree = gaintree.fit(frame, max_depth=depth, task=_task(frame), **UNPRUNED)
    return frame, tree, lambda: sklearn(frame, depth)()


def predict(table, depth, method="predict", n_rows=None) -> Contest:
    """Both start from the same frame, so scikit-learn's time includes turning any text into its codes."""
    frame, tree, fitted = _both_fitted(table, depth)
    rows = frame.drop(columns="y")[:n_rows]
    kinds = as_codes(frame, "category").select_dtypes("category").dtypes

    def theirs():
        answer = getattr(fitted(), method)
        if kinds.empty:
            return partial(answer, rows)
        return lambda: answer(
            rows.assign(**{name: rows[name].astype(kind).cat.codes for name, kind in kinds.items()})
        )

    return Contest(partial(getattr(tree, method), rows), {"scikit-learn": theirs})


def estimator(table, method, n_rows=None) -> Contest:
    frame = table()
    x, y = np.ascontiguousarray(frame.drop(columns="y")), frame["y"].to_numpy()
    settings = {name: value for name, value in UNPRUNED.items() if name != "algorithm"}

    def call(model):
        return partial(model.fit, x, y) if method == "fit" else partial(model.fit(x, y).predict, x[:n_rows])

    ours = call(gaintree.CARTClassifier(max_depth=8, **settings))
    return Contest(ours, {"scikit-learn": lambda: call(peers.sklearn_tree(frame, 8))})


def evaluate(table) -> Contest:
    from sklearn.model_selection import cross_validate

    frame = table()
    theirs = partial(
        cross_validate, peers.sklearn_tree(frame, 8), as_codes(frame), frame["y"], cv=10, n_jobs=-1
    )
    return Contest(
        partial(gaintree.evaluate, frame, max_depth=8, **UNPRUNED), {"scikit-learn": lambda: theirs}
    )


def rules(table) -> Contest:
    from sklearn.tree import export_text

    _, tree, fitted = _both_fitted(table, None)
    theirs = {"scikit-learn": lambda: partial(export_text, fitted(), max_depth=999)}
    return Contest(lambda: tree.rules().text("en"), theirs)


def save_and_load(table) -> Contest:
    frame, tree, _ = _both_fitted(table, None)
    path = Path(peers.SCRATCH.name) / "model.json"

    def ours():
        tree.save(path)
        gaintree.load(path)

    def theirs():
        booster = peers.xgboost_tree(frame, tree.n_leaves)
        assert booster.get_dump()[0].count("leaf=") > 0.95 * tree.n_leaves
        return lambda: (booster.save_model(path), type(booster)(model_file=path))

    return Contest(ours, {"XGBoost's JSON": theirs})


def read(table) -> Contest:
    import polars

    path = peers.as_file(table())
    return Contest(partial(read_table, path), {"`polars.read_csv`": lambda: partial(polars.read_csv, path)})


def predict_file(table, extension) -> Contest:
    """Whole processes. Polars only copies the file."""
    frame, tree, _ = _both_fitted(table, 8)
    path = peers.as_file(frame.drop(columns="y"), f"table.{extension}")
    model, output = path.with_name("model.json"), path.with_stem("scored")
    tree.save(model)
    copy = partial(output_of, sys.executable, "-c", _COPY, path, output)
    ours = partial(output_of, COMMAND, "predict", model, path, "-o", output)
    return Contest(ours, {"a copy by Polars": lambda: copy})


def command(table) -> Contest:
    """Whole processes, from a CSV file to a printed tree."""
    if table is None:
        path, skipped, arguments = EXAMPLES / "tennis.csv", 1, ["solve"]
    else:
        path, skipped = peers.as_file(table()), 0
        options = (f"--{name.replace('_', '-')}={value}" for name, value in UNPRUNED.items())
        arguments = ["fit", "--max-depth=8", *options]
    script = partial(output_of, sys.executable, "-c", _SCRIPT, path, skipped)
    return Contest(partial(output_of, COMMAND, *arguments, path), {"pandas and scikit-learn": lambda: script})
