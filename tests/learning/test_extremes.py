"""Awkward values, awkward arrays, and tables at the stated limits."""

import math
import sys
from dataclasses import replace

import numpy as np
import pytest
from support import oracle_pruning
from support.oracle_cases import assert_identical, assert_same_tree, random_table, table_of, take_path

from gaintree import progress
from gaintree.learning.kernels import grower
from gaintree.learning.learner import learn, learn_with_steps
from gaintree.learning.prune import crew
from gaintree.model.validate import check_model
from gaintree.predict.answers import predict, probabilities
from gaintree.settings import resolve
from gaintree.table.schema import MISSING

LARGEST = sys.float_info.max
UNPRUNED = {
    "textbook": {"algorithm": "cart", "textbook": True},
    "id3": {"algorithm": "id3"},
    "c4.5": {"algorithm": "c4.5", "prune": "none"},
    "cart": {"algorithm": "cart", "prune": "none"},
}
DEFAULTS = [
    {"algorithm": name, "textbook": textbook} for name in ("id3", "c4.5", "cart") for textbook in (0, 1)
]
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
NEIGHBOURS = [
    (1.0, math.nextafter(1, 2)),
    (math.nextafter(1, 0), 1.0),
    (math.nextafter(-1, -2), -1.0),
    (0.0, 5e-324),
    (-5e-324, -0.0),
    (-5e-324, 5e-324),
    (1e308, LARGEST),
    (-LARGEST, LARGEST),
    (-LARGEST, -1e308),
    (math.nextafter(LARGEST, 0), LARGEST),
    (2.0**53 - 1, 2.0**53),
    (0.1 + 0.2, 0.30000000000000010),
    (1.0, math.inf),
    (LARGEST, math.inf),
    (-math.inf, 1.0),
    (-math.inf, -1e308),
    (-math.inf, math.inf),
]


@pytest.fixture(autouse=True)
def compiled(monkeypatch):
    monkeypatch.setenv("GAINTREE_COMPILE", "always")


def classes(codes):
    return np.array(codes, np.int32)


def fitted(table, **options):
    model = learn(table, resolve(table.schema, **options))
    check_model(model)
    return model


@pytest.mark.parametrize(("low", "high"), NEIGHBOURS)
@pytest.mark.parametrize("path", ["binned", "listed"])
@pytest.mark.parametrize("policy", ["always", "never"])
def test_any_two_numbers_can_be_told_apart(monkeypatch, policy, path, low, high):
    take_path(monkeypatch, path, policy)
    table = table_of([np.tile([high, low], 70)], classes([0, 1] * 70))
    for name, options in UNPRUNED.items():
        model = fitted(table, **options)
        if name == "cart" and math.inf in (-low, high):
            assert model.n_leaves == 1
            continue
        assert np.isfinite(model.splits.threshold).all()
        assert predict(model, table).tolist() == table.target.tolist()
        assert predict(model, table.take(np.arange(2))).tolist() == [0, 1]


@pytest.mark.parametrize("path", ["binned", "listed"])
@pytest.mark.parametrize("name", UNPRUNED)
def test_values_that_differ_only_in_their_last_bits(monkeypatch, name, path):
    take_path(monkeypatch, path)
    random = np.random.default_rng(0)
    steps = random.integers(150, size=400)
    cells = (np.array([1.0, -1e300, 3e-200])[steps % 3].view(np.int64) + steps // 3).view(np.float64)
    ranks = np.unique(cells, return_inverse=True)[1]
    table = table_of([cells], classes(ranks // 7 % 3))
    model, by_rank = (
        fitted(table, **UNPRUNED[name]),
        fitted(replace(table, columns=(ranks,)), **UNPRUNED[name]),
    )
    assert model.n_leaves > 5
    assert model.counts.weight.tolist() == by_rank.counts.weight.tolist()
    assert predict(model, table).tolist() == predict(by_rank, replace(table, columns=(ranks,))).tolist()


@pytest.mark.parametrize("path", ["binned", "listed"])
def test_the_two_zeros_are_one_value_and_every_nan_is_a_gap(monkeypatch, path):
    take_path(monkeypatch, path)
    target = classes([0, 1] * 10)
    assert fitted(table_of([np.tile([0.0, -0.0], 10)], target), textbook=True).n_leaves == 1
    cells = np.tile([1.0, 2.0], 10)
    cells[:4] = np.nan
    plain = fitted(table_of([cells.copy()], target), textbook=True)
    cells[:4].view(np.uint64)[:] = 0xFFF8 << 48, 2**64 - 1, 2**63 - 1, (0x7FF8 << 48) + 1
    assert_identical(fitted(table_of([cells], target), textbook=True), plain)


def test_cart_takes_infinities_for_gaps():
    table = random_table(np.random.default_rng(1), 80, 2, kinds="ccf", gaps=0)
    for at, cells in enumerate(table.columns):
        cells[at::7], cells[at + 3 :: 11] = np.inf, -np.inf
    settings = resolve(table.schema, **UNPRUNED["cart"])
    assert_same_tree(learn(table, settings), oracle_pruning.learn(table, settings)[0])


def read_only(cells):
    return np.frombuffer(cells.tobytes(), cells.dtype)


def unaligned(cells):
    return np.frombuffer(b" " + cells.tobytes(), cells.dtype, offset=1)


LAYOUTS = {
    "read-only": read_only,
    "unaligned": unaligned,
    "strided": lambda cells: np.stack([cells] * 3, 1)[:, 1],
    "reversed": lambda cells: cells[::-1].copy()[::-1],
    "field of a record": lambda cells: np.rec.fromarrays([cells, np.zeros(len(cells), np.int8)])["f0"],
    "float32": lambda cells: cells.astype(np.float32) if cells.dtype.kind == "f" else cells,
    "int64": lambda cells: cells.astype(np.int64) if cells.dtype.kind == "f" else cells,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("n_classes", "algorithm"), [(3, "c4.5"), (0, "cart")])
@pytest.mark.parametrize("policy", ["always", "never"])
def test_the_layout_of_the_arrays_changes_nothing(monkeypatch, policy, n_classes, algorithm, layout):
    monkeypatch.setenv("GAINTREE_COMPILE", policy)
    table = random_table(np.random.default_rng(2), 130, n_classes, kinds="cfn", gaps=0, weights="counts")
    table.columns[0][:] *= 4096
    table.columns[2][::5] = MISSING
    laid = replace(table, columns=tuple(map(LAYOUTS[layout], table.columns)))
    if layout not in ("float32", "int64"):
        laid = replace(laid, target=LAYOUTS[layout](table.target), weights=LAYOUTS[layout](table.weights))
    arrays = [*table.columns, table.target, table.weights]
    before = [array.copy() for array in arrays]
    settings = resolve(table.schema, algorithm=algorithm, max_depth=3)
    model = learn(table, settings, folds=2)
    assert model.n_leaves > 1
    assert_identical(learn(laid, settings, folds=2), model)
    np.testing.assert_array_equal(predict(model, laid), predict(model, table))
    np.testing.assert_array_equal(arrays, before)


BARE = {
    "one row": ([np.array([1.0]), classes([0])], [0]),
    "one class": ([np.arange(12.0)], [0] * 12),
    "only gaps": ([np.full(12, np.nan), classes([MISSING] * 12)], [0, 0, 1] * 4),
    "one value": ([np.broadcast_to(3.0, 12), classes([0] * 12)], [0, 0, 1] * 4),
    "one known cell": ([np.array([1.0] + [np.nan] * 11)], [0, 0, 1] * 4),
    "no attribute": ([], [0, 0, 1] * 4),
}


@pytest.mark.parametrize("name", BARE)
@pytest.mark.parametrize("policy", ["always", "never"])
def test_a_table_with_nothing_to_split_gives_one_leaf(monkeypatch, policy, name):
    monkeypatch.setenv("GAINTREE_COMPILE", policy)
    columns, codes = BARE[name]
    table = table_of(columns, classes(codes))
    for options in DEFAULTS:
        model = fitted(table, **options)
        assert probabilities(model, table)[0] == pytest.approx(np.bincount(codes) / len(codes))
        assert model.n_nodes == learn_with_steps(table, model.settings, n_recorded=3).model.n_nodes == 1
    table = table_of(columns, np.array(codes) + 0.1)
    for textbook in (False, True):
        model = fitted(table, textbook=textbook)
        assert model.n_nodes == 1
        assert predict(model, table) == pytest.approx(np.mean(codes) + 0.1)


@pytest.mark.parametrize(("scale", "offset"), [(2.0**-400, 0), (2.0**400, 0), (1, 2.0**40)])
@pytest.mark.parametrize("textbook", [False, True])
def test_the_unit_and_origin_of_the_target_change_no_test(textbook, scale, offset):
    table = random_table(np.random.default_rng(3), 400, 0, kinds="cfnc", gaps=0.05, weights="none")
    model = fitted(table, textbook=textbook, max_depth=5)
    moved = fitted(replace(table, target=table.target * scale + offset), textbook=textbook, max_depth=5)
    assert model.n_leaves > 1
    assert moved.splits.threshold.tolist() == model.splits.threshold.tolist()
    assert moved.routes.branch.tolist() == model.routes.branch.tolist()


@pytest.mark.parametrize("scale", [2.0**-60, 2.0**60])
@pytest.mark.parametrize("options", [option for option in DEFAULTS if option["textbook"]])
def test_with_no_size_limits_the_unit_of_the_weights_changes_no_test(options, scale):
    table = random_table(np.random.default_rng(4), 300, 3, kinds="cfnc", gaps=0.05, weights="counts")
    model = fitted(table, **options, max_depth=4)
    scaled = fitted(replace(table, weights=table.weights * scale), **options, max_depth=4)
    assert scaled.splits.threshold.tolist() == model.splits.threshold.tolist()
    assert scaled.nodes.value.tolist() == model.nodes.value.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_rounding_in_large_weights_makes_no_surrogate(seed):
    random = np.random.default_rng(seed)
    table = random_table(random, 2000, 2, kinds="cnnf", gaps=0)
    table = replace(table, weights=random.uniform(1e4, 1e6, 2000))
    model = fitted(table, **UNPRUNED["cart"], max_depth=5)
    assert model.splits.adjusted.min() > 1e-9


def test_a_tree_ten_thousand_deep():
    table = table_of([np.arange(10_001.0)], classes(np.arange(10_001) % 2))
    model = fitted(table, algorithm="cart", min_split=2, min_leaf=1, cp=0.0)
    assert model.depth == 10_000
    rows = np.arange(0, 10_001, 51)
    assert predict(model, table.take(rows)).tolist() == (rows % 2).tolist()


@pytest.mark.parametrize("algorithm", ["c4.5", "cart"])
def test_ten_thousand_columns(algorithm):
    cells = np.random.default_rng(5).normal(size=(60, 10_000))
    model = fitted(table_of(list(cells.T), classes(cells[:, 9876] > 0)), algorithm=algorithm)
    assert (model.n_leaves, model.split(0).column) == (2, 9876)


@pytest.mark.parametrize(
    ("options", "n_classes", "n_leaves"),
    [
        ({"algorithm": "id3"}, 3, 100_000),
        ({"algorithm": "c4.5"}, 2, 100_000),
        (UNPRUNED["cart"], 2, 2),
        (UNPRUNED["cart"], 3, 3),
    ],
)
def test_a_hundred_thousand_categories(options, n_classes, n_leaves):
    codes = classes(np.arange(400_000) % 100_000)
    table = table_of([codes], codes % n_classes)
    model = fitted(table, **options)
    assert model.n_leaves == n_leaves
    np.testing.assert_array_equal(predict(model, table), table.target)


@pytest.mark.parametrize("name", ["id3", "c4.5", "cart"])
def test_a_thousand_classes(name):
    random = np.random.default_rng(6)
    target = classes(random.permutation(8000) % 1000)
    table = table_of([target // 40 + random.random(8000) / 2, classes(target % 40)], target)
    model = fitted(table, **UNPRUNED[name])
    np.testing.assert_array_equal(predict(model, table), target)


def test_kernels_that_pause_after_every_node_give_the_same_tree(monkeypatch):
    monkeypatch.setenv("GAINTREE_COMPILE", "never")
    table = random_table(np.random.default_rng(0), 80, 3, kinds="cnfc", gaps=0.1)
    settings, ends = resolve(table.schema), []
    expected = learn(table, settings)
    for module in (grower, crew):
        monkeypatch.setattr(module, "_WORK_BETWEEN_PAUSES", 0)
    with progress.listening(lambda activity, done: ends.append(activity)):
        paused = learn(table, settings)
    assert ends.count("Pruning") > expected.n_nodes > 1
    for ours, theirs in zip(paused.nodes, expected.nodes, strict=True):
        np.testing.assert_array_equal(ours, theirs)
