"""What the grower's kernels share, in groups. `docs/architecture.md` has a glossary.

A node is a *stretch* of `rows` (with `weights` and `targets` beside it), and the same stretch of each list.
A row's *place* is its position in that stretch. Splitting a node rearranges its stretch into its children's.

A column with many values is *listed*: it has a list of entries, kept in order of value, each packing
(rank of the value, place, class). A column with few is *binned*: its codes are summed into a histogram at
each node. Either way a column comes down to a table of `sums`, and one piece of code scores that.

A *sum* is a vector of `width` numbers: the weight of each class present at the node or, in regression, the
weight, the weighted deviation from the node's mean and, if the criterion needs it, the weighted square.
"""

from gaintree.learning.trace.steps import Standing
from gaintree.model.arrays import Reason
from gaintree.model.records import TreeState
from gaintree.runtime.kernel import Floats, Int32s, Ints, Shorts, State

# A job is a node that waits to be grown. Its rows are a stretch, and a SHARE of its parent's gap rows.
JOB_NODE, DEPTH, START, COUNT, GAP_START, GAP_COUNT, SHARE, PLACE, FLOOR, PLAIN, MOST_COMPLEXITY = range(11)
"""PLACE is where the two are to be merged, and FLOOR where the rows of the older jobs end."""
LOWEST, HIGHEST = 11, 12
"""In a monotone tree, the bounds on the level of the node and of all below it."""
JOB = 13

# What the search found in a column. Amounts are totals over the node's weight, not averages.
STANDING, GAIN, KEY, SPLIT_INFO, PENALTY, BOOK_SCORE, METHOD, MERIT = range(8)
"""KEY says which candidate won. Of a surrogate, GAIN is the agreement and METHOD whether it is reversed."""
HANDICAP = 8
"""The share of its merit that a monotone column forfeits."""
FOUND = 9
BY_VALUE, BY_PREFIX, BY_MASK = range(3)
"""How the KEY of a two-way split on categories names its first side."""

COMPARED, ONE_VALUE, TOO_SMALL, GAINS_NOTHING, BELOW_MEAN, TOO_WIDE = map(int, Standing)
PURE, ALIKE, MAX_DEPTH, MIN_SPLIT, MIN_LEAF, NO_GAIN, MANY_VALUED, COLLAPSED, PRUNED, TOO_COMPLEX = range(
    Reason.PURE, Reason.COMPLEXITY + 1
)
MAX_LEAVES = int(Reason.MAX_LEAVES)

EPSILON = 1e-6
"""Release 8 takes weights, gains and ratios that are this close as equal."""
LOG_TABLE = 1 << 16
CODE_LIMIT = 1 << 16
NO_FLOOR = -1e300
"""A gain that every candidate beats."""
LOG = 5
"""A recorded candidate: gain, key and, for a number, the threshold and the values below and above it."""
UNPLACED = 2
"""In a two-way split, the branch of a row that lacks the attribute."""


class ClassTally(TreeState):
    """The classes of some rows."""

    class_weights: Floats
    """By class, and all zero between uses."""
    present: Ints
    totals: Floats
    """The classes that have weight, and their weights: together, one sum."""
    width: int
    weight: float


class CriterionFields(State):
    """The criterion's row of the table in `gaintree.criteria`."""

    impurity: int
    bound: int
    is_regression: bool
    is_total: bool
    least_wins: bool
    by_ratio: bool
    above_mean_only: bool
    ranks_categories: bool
    penalises_cuts: bool
    """Whether a threshold pays, in bits, for the number of thresholds that it was picked from."""
    logs: Floats
    """x log x for small whole x."""


class GrowthRules(State):
    """The other settings."""

    release8: bool
    category_kind: int
    max_depth: int
    max_leaves: int
    min_split: float
    min_leaf: float
    min_gain: float
    max_surrogates: int
    spares_surrogates: bool
    """Whether to seek surrogates only where some row of the table could need them."""
    alpha: float
    """A node whose risk is no more is not worth splitting. Negative to grow everything."""


class OrderRules(State):
    """What `monotone` asks. A node's *level* is its rate of the event, or its mean."""

    is_monotone: bool
    event: int
    directions: Ints
    """For each column: 1 if the level may only rise with it, -1 if only fall, and otherwise 0."""
    direction: int
    """That of the column in hand."""


class CodedColumns(State):
    """The columns, which never change: the listed ones, then the binned ones."""

    n_columns: int
    n_lists: int
    n_binned: int
    order: Ints
    """The columns, in the order that wins ties."""
    is_nominal: Ints
    n_values: Ints
    has_gaps: Ints
    many_valued: Ints
    may_be_surrogate: Ints
    first_bin: Ints
    """Where each column begins in the arrays that have an item for each code."""
    bin_values: Floats
    codes: Shorts
    column_codes: Shorts
    first_code: Ints
    """The binned columns' codes twice over: row after row, and column after column from these places."""
    label_bits: int
    rank_shift: int
    """An entry of a list is `rank << rank_shift | place << label_bits | class`."""
    most_values: int
    most_children: int


class RowArrays(State):
    """The arrays of which nodes are stretches. Each list is `capacity` long."""

    capacity: int
    rows: Ints
    """Each is `position in the table << label_bits | class`."""
    weights: Floats
    targets: Floats
    lists: Ints


class JobStack(State):
    """The nodes that wait, and what tells the kernel to return to Python."""

    jobs: Floats
    n_jobs: int
    job_room: int
    node_room: int
    split_room: int
    count_room: int
    route_room: int
    has_idle_thread: Int32s
    """One flag, which all the threads see."""
    finished_weight: float
    nodes_opened: int
    rows_opened: int
    """What has been done so far, for the progress and the limits."""


class NodeInHand(State):
    """The node that is being split. Threads that work on one node share its arrays."""

    job: Floats
    node: int
    start: int
    count: int
    plain: bool
    """Whether all its weights are 1, in which case `weights` is not read."""
    slot_of: Ints
    """For each class, its position in a sum."""
    mean: float
    deviations: Floats
    """By place: the row's weight times its deviation from the mean."""
    slack: float
    """How far a weight may fall short of a minimum by rounding."""
    tolerance: float
    relative_tolerance: float
    """Gains that differ by less than `tolerance`, plus this much of themselves, are tied."""
    least_gain: float
    """What a candidate must beat to count as a split at all."""


class ColumnResults(State):
    """What the search found in each column of the node in hand."""

    found: Floats
    mean_gain: float
    merit_tolerance: float
    n_buckets: Ints
    bucket_codes: Ints
    bucket_branches: Ints
    """A bucket is a value that is present at the node. Of a category, the branch that it would take."""


class ChosenSplit(State):
    """The split of the node in hand, and where it sends each row."""

    column: int
    n_branches: int
    branch_of_code: Int32s
    branches: Int32s
    """By place. Rows with a gap take `n_branches`, and those of a negligible branch the number after."""
    group_sizes: Ints
    group_starts: Ints
    group_weights: Floats
    """A group is the rows with one number in `branches`."""
    new_places: Int32s
    side_bits: Ints
    """Each row's place in its group: as a number or, with only two groups, as a bit (see `plan_moves`)."""
    signed_weights: Floats
    """For surrogates: each row's weight, negative in branch 1 and zero if it is unplaced.
    It is the same memory as `deviations`, which are spent by then."""


class ColumnSums(State):
    """The column in hand, summed by bucket or by block. Row 0 is zero, so that rows can be accumulated."""

    bins: Floats
    seen_codes: Ints
    """The histograms, and a bit for each code. Both are all zero between uses."""
    sums: Floats
    sum_weights: Floats
    block_ends: Ints
    block_size: int
    absolute_deviations: Floats
    """For each block of a list in regression, its summed absolute deviation."""
    known_sum: Floats
    known_shares: Floats
    known_weight: float
    known_purity: float
    """Of the rows that have a value in the column. The shares are the sum over the weight."""


class KeptBins(State):
    """One thread's histograms of jobs that wait (see `kept_bins`). A steered grower has no shelves."""

    n_shelves: int
    shelf_size: int
    shelves: Floats
    shelf_owners: Ints
    """The node whose histograms each holds."""


class CandidateSearch(State):
    """The search among the candidate splits of the column in hand."""

    least_side: float
    first_cut: int
    last_cut: int
    """The least weight on each side, and the positions in a list between which that holds."""
    left_sum: Floats
    right_sum: Floats
    gain_to_beat: float
    """A gain that another column has reached, if lesser ones need not be known."""
    best: float
    best_key: int
    best_weight: float
    skip_below: float
    """A candidate whose gain is at most this need not be scored."""
    settled: bool
    """Whether the winner is sure to be that of a search which skipped nothing."""
    any_allowed: bool
    recording: bool
    log: Floats
    n_log: int


class SubsetSearch(State):
    """Scratch for dividing categories in two: by ranking them, or by `try_in_gray_order`."""

    bucket_keys: Floats
    ranking: Ints
    first_sides: Ints
    second_sides: Ints
    side_purities: Floats
    gains_apart: Floats
    run_sums: Floats
    run_squares: Floats


class ThreadShare(State):
    """The columns that this thread works on, and its scratch for moving rows."""

    first_list: int
    last_list: int
    first_binned: int
    last_binned: int
    int_buffer: Ints
    float_buffer: Floats
    group_cursors: Ints
    entry_strip: Ints


class Grower(
    ClassTally,
    CriterionFields,
    GrowthRules,
    OrderRules,
    CodedColumns,
    RowArrays,
    JobStack,
    NodeInHand,
    ColumnResults,
    ChosenSplit,
    ColumnSums,
    KeptBins,
    CandidateSearch,
    SubsetSearch,
    ThreadShare,
):
    """All the groups, as the one struct that the kernel takes."""

    step: int
    """What the next call is to do. Only `grow/stepper.py` sets it."""
    compiled: bool
