"""What the search's kernels share.

Every cell is a small *code*: the bin of a number, or a category. A column's last code is its gap. So a test
is a column and a side (0 or 1) for each code, whether it stands for a threshold, a subset or "is missing".

Every row has `width` *amounts*: its weight, and then its weight times its target or times its probability
of each class but the first. The first class has what is left. A row of the table and a *new row*, which the
guide labels with probabilities, are therefore summed alike.

A leaf's loss is linear in those amounts. Its *prices* are the loss for a unit of each.

The rows of a node are a stretch of `rows`. Its two children are neighbours, so one number names both.
"""

from typing import Annotated, Any

from gaintree.runtime.kernel import Floats, Int32s, Ints, State

Bytes = Annotated[Any, "uint8"]

MOST_CODES = 256
NO_CHILD = 0
ROOT, OPENING, N_RESERVED = range(3)
FORBIDDEN = 1e30
"""The loss of a leaf that breaks a constraint."""
NOTHING = 1e-7
"""A gain no larger than this is rounding. Losses are scaled so that a row's is about 1."""


class CodedRows(State):
    n_columns: int
    n_codes: Ints
    is_nominal: Ints
    n_real: int
    """The table's own rows come first, and then the new ones."""
    n_rows: int
    width: int
    codes: Bytes
    amounts: Floats
    n_taught: int
    taught: Int32s
    """The rows of the table that this search learns from."""
    truths: Floats
    """The amounts of the table's rows, for a weight of 1."""
    n_labelled: int
    """The first so many rows are each wholly of one class, so their work need not grow with the classes.

    It is 0 where that saves nothing, as with two classes, and in boosting, whose amounts are residuals.
    """
    labels: Ints
    weights: Floats


class Objective(State):
    is_regression: bool
    mistake: float
    """What a mistake weighs beside log loss."""
    has_costs: bool
    costs: Floats
    """Of each answer (across) for each class (down). Without them, every mistake costs 1."""
    prior: Floats
    """What is added to a leaf's classes, so that none has probability 0."""
    width: int
    shares: Floats
    """Scratch: a number for each class."""
    prices: Floats
    """For each node."""


class Constraints(State):
    max_depth: int
    min_leaf: float
    """In weight of the table's own rows."""
    fewest_real: int
    """The table's own rows that a leaf needs, whatever they weigh."""
    small_weight: float
    outlier_loss: float
    """A side under `small_weight` must save more than this, which is the most that one row could."""
    least_weight: float
    """The least on either side of a test, new rows included."""
    category_charge: float
    """What a test pays for each category that it is free to place, as each is a chance to fit noise."""


class OrderRules(State):
    """What `monotone` asks, and the scratch of `order.py`."""

    is_monotone: bool
    directions: Ints
    """For each column: 1 if the level may only rise with it, -1 if only fall, and otherwise 0."""
    usual_level: float
    smoothing: float
    outcomes: Floats
    """For each of the table's rows, its weight times its target, or times whether it is the event."""
    real_sums: Floats
    """For each leaf, the weight and the summed outcomes of the table's rows."""
    code_sums: Floats
    """Like `real_sums`, for each code of the column in hand."""
    rivalled: int
    """The node in whose place the rival stands."""
    n_facing: int
    facing: Ints
    facing_across: Ints
    facing_signs: Ints
    """For each facing leaf: the monotone column, and 1 if its level is to be the higher, or else -1."""
    unseen: Ints
    is_barred: Ints
    """For each cut of the ranking."""


class SearchNodes(State):
    rows: Int32s
    spare_rows: Int32s
    child: Ints
    parent: Ints
    column: Ints
    sides: Bytes
    charge: Floats
    start: Ints
    count: Ints
    depth: Ints
    sums: Floats
    loss: Floats
    gain: Floats
    """Of a leaf: what its best test would save or, while leaves are being removed, what it saves itself."""
    polished_at: Floats
    """The loss of a subtree when its test was last found the best. Until that changes, the test stays so."""
    free: Ints
    """The first of each pair of nodes that is not in use."""
    n_free: int
    # Nodes that are set aside: for a rival subtree, and to keep a test or a sum for a moment.
    rival: int
    kept: int
    part: int
    # Lists of nodes, one for each loop that may be running, innermost first.
    listed: Ints
    visiting: Ints
    spare_sums: Floats


class SplitScratch(State):
    tried: Ints
    """The columns in some order, of which a node may try only the first few."""
    n_searched: int
    """So many of them may be tested by the tree in hand."""
    n_present: int
    present: Ints
    """The slots, from 2 on, of the classes that the node in hand has."""
    offsets: Ints
    """Where the bins of the row in hand are."""
    first_bin: Ints
    bins: Floats
    stride: int
    """The room that each bin takes."""
    real_weights: Floats
    """For each code of the column in hand, under `min_leaf`."""
    keys: Floats
    ranking: Ints
    running: Floats
    cut: int
    differences: Floats
    """For each row: its weight, and its loss down side 0 less its loss down side 1."""


class SparseCells(State):
    """The searched cells of a table that is mostly zeros, or any other one code in each column."""

    is_sparse: bool
    usual_code: Ints
    """For each column, the code that `entries` leave out."""
    entries: Int32s
    """Row after row, the bin of every other cell."""
    first_entry: Ints


class Blending(State):
    """What `new_rows.py` works with."""

    random: int
    code_lengths: Int32s
    """For each column, how far apart two neighbouring codes are."""
    n_candidates: int
    """Of so many rows drawn at random, the nearest counts as similar."""
    similar: Int32s
    ways: Int32s
    """For each new row: the real row that it moves towards, and how far."""
    share_below: Floats
    """For each code of the column in hand."""
    at_place: Ints
    """For each place in that column's order: how many new rows are there, and then which code they get."""


class Ensemble(State):
    """The trees that are being added to the guide."""

    is_guiding: bool
    is_boosting: bool
    n_trees: int
    n_drawn: int
    """The rows for each tree."""
    n_tried: int
    """The columns for each node."""
    guide_depth: int
    rate: float
    ridge: float
    scores: Floats
    """For every row, what the trees add up to."""
    base_scores: Floats
    levels: Floats
    """What the trend adds to `base_scores`, for each code of each column."""
    importances: Floats
    """For each column, the squared gains of its splits in the forest. Squares let no heap of noise win."""
    noise: float
    """The variance that the last tree was left to explain."""


class LeafRecords(State):
    """The leaves of a tree as the table's own rows fill them, and the leaf of each row that is held out."""

    leaf_sums: Floats
    leaf_prices: Floats
    n_held: int
    held: Ints
    leaf_of_held: Ints


class Search(
    CodedRows,
    Objective,
    Constraints,
    OrderRules,
    SearchNodes,
    SplitScratch,
    SparseCells,
    Blending,
    Ensemble,
    LeafRecords,
):
    task: int
    top: int
    """The root, or the node at which to look ahead."""
    size: int
    """The number of leaves that the task aims for."""
    n_passes: int
    """The most that one polish makes."""
    n_rivals: int
    """How many columns' best splits challenge each subtree."""
    n_halved: int
    """How many columns, the first of `tried`, may give the opening."""
    has_opening: bool
