"""The grower's memory: its settings as fields, and its scratch arrays."""

from functools import cache
from typing import Any

import numpy as np

from gaintree.criteria import scoring_of
from gaintree.learning.grow.stepper import Stepper
from gaintree.learning.kernels.category_splits import MOST_FOR_ALL_SUBSETS
from gaintree.learning.kernels.grower_state import FOUND, JOB, LOG_TABLE, Grower
from gaintree.learning.kernels.histogram import LONGEST_BLOCK
from gaintree.learning.kernels.partition import STRIP
from gaintree.learning.kernels.subset_bounds import RUN
from gaintree.model.records import EQUALS, MULTIWAY, SUBSET, no_records, tree_fields
from gaintree.settings import Settings

_NO_LIMIT = 2**62
_MOST_SHELVES, _CELLS_ON_SHELVES = 12, 1 << 20
_CATEGORY_KINDS = {"multiway": MULTIWAY, "subset": SUBSET, "one_vs_rest": EQUALS}


@cache
def _logs() -> np.ndarray:
    counts = np.arange(LOG_TABLE, dtype=np.float64)
    return counts * np.log2(np.maximum(counts, 1.0))


def blank_grower(settings: Settings, n_classes: int, compiled: bool = False) -> Stepper:
    """A grower that knows the settings and has no table yet."""
    scoring = scoring_of(settings.criterion)
    impurity = scoring.impurity
    return Stepper(
        **tree_fields(no_records(), settings, n_classes),
        compiled=compiled,
        impurity=int(impurity.formula),
        bound=int(impurity.bound),
        is_regression=impurity.for_numbers,
        is_total=impurity.is_total,
        least_wins=scoring.least_wins,
        by_ratio=scoring.by_ratio,
        above_mean_only=scoring.above_mean_only,
        ranks_categories=impurity.ranks_categories and n_classes <= 2,
        penalises_cuts=settings.is_release8 and impurity.in_bits,
        logs=_logs() if impurity.in_bits else None,
        release8=settings.is_release8,
        category_kind=_CATEGORY_KINDS[settings.splits],
        max_depth=_NO_LIMIT if settings.max_depth is None else settings.max_depth,
        max_leaves=settings.max_leaves or _NO_LIMIT,
        max_surrogates=min(settings.surrogates, 100_000),
        min_gain=float(settings.min_gain),
        alpha=-1.0,
    )


def node_scratch(s: Grower) -> dict[str, Any]:
    """What describes the node in hand. Threads that work on one node share it."""
    n_codes, n_labels = int(s.n_values.sum()) + s.n_columns, max(s.n_classes, 3)
    return {
        **_blocks(
            np.float64, job=JOB, totals=n_labels, group_weights=s.most_children + 2, found=s.n_columns * FOUND
        ),
        **_blocks(np.int64, present=n_labels, slot_of=n_labels, n_buckets=s.n_columns),
        **_blocks(np.int64, group_sizes=s.most_children + 2, group_starts=s.most_children + 2),
        **_blocks(np.int64, bucket_codes=n_codes, bucket_branches=n_codes, side_bits=s.n_rows // 32 + 1),
        **_blocks(np.int32, branches=s.n_rows, new_places=s.n_rows, branch_of_code=s.most_values + 1),
        **no_records()._asdict(),
        "class_weights": np.zeros(n_labels),
        **dict.fromkeys(("deviations", "signed_weights"), np.empty(s.n_rows)),
        "jobs": np.empty((0, JOB)),
    }


def column_scratch(s: Grower) -> dict[str, Any]:
    """What one thread needs to search a column."""
    width, n_sums = max(s.n_classes, 3), max(s.most_values, s.n_rows // LONGEST_BLOCK + LONGEST_BLOCK) + 2
    n_sides = 2 * (MOST_FOR_ALL_SUBSETS + 1)
    return {
        **_blocks(np.float64, known_sum=width, known_shares=width, left_sum=width, right_sum=width),
        **_blocks(
            np.float64,
            sum_weights=n_sums,
            absolute_deviations=n_sums,
            bucket_keys=n_sums,
            sums=n_sums * width,
        ),
        **_blocks(
            np.int64, block_ends=n_sums, ranking=n_sums, group_cursors=s.most_children + 2, entry_strip=STRIP
        ),
        **_blocks(np.int64, first_sides=n_sides, second_sides=n_sides),
        **_blocks(
            np.float64,
            side_purities=n_sides,
            gains_apart=n_sides,
            run_sums=(width + 1) * RUN,
            run_squares=RUN,
        ),
        "bins": np.zeros(len(s.bin_values) * width),
        "seen_codes": np.zeros(s.most_values // 32 + 1, np.int64),
        "int_buffer": np.empty(s.n_rows + 1, np.int64),
        "float_buffer": np.empty(s.n_rows),
    }


def shelves(s: Grower) -> dict[str, Any]:
    """Where a thread that grows subtrees keeps histograms."""
    size = len(s.bin_values) * s.n_classes
    count = min(_MOST_SHELVES, _CELLS_ON_SHELVES // size) if 0 < size < s.n_rows * s.n_binned else 0
    arrays = {"shelves": np.empty(count * size), "shelf_owners": np.full(count, -1)}
    return {"n_shelves": count, "shelf_size": size, **arrays}


def _blocks(dtype: type, **sizes: int) -> dict[str, np.ndarray]:
    # The padding keeps one thread's small arrays off the cache lines of another's.
    return {name: np.empty(size + 16, dtype)[8:-8] for name, size in sizes.items()}


def make_room(s: Grower, n_nodes: int) -> None:
    """See that about this many more nodes, and at least one more split of any kind, can be recorded."""
    s.node_room = s.make_room("nodes", n_nodes + s.most_children)
    s.job_room = s.make_room("jobs", 64 + s.most_children)
    s.split_room = s.make_room("splits", n_nodes + 1 + s.max_surrogates)
    s.count_room = s.make_room("counts", 2 * n_nodes + s.n_classes)
    s.route_room = s.make_room("routes", n_nodes + (1 + s.max_surrogates) * s.most_values)
