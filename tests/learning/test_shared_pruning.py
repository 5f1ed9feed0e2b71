"""Pessimistic pruning in pieces gives the tree of one pruner alone, to the last bit."""

from dataclasses import replace

import numpy as np
import pytest
from support.oracle_cases import assert_identical, random_table, take_path

from gaintree.learning.grow.shard import Shard
from gaintree.learning.learner import learn
from gaintree.learning.pipeline import Pipeline
from gaintree.learning.prune import crew, pieces
from gaintree.settings import resolve
from gaintree.table.table import Table


class DistantTable(Table):
    """Keeps its cells to itself, as a cluster does."""

    most_cells = 300

    def at_column(self, column, function, rows, *arguments):
        return self.whole.at_column(column, function, rows, *arguments)

    def at_rows(self, rows, columns, function, *arguments):
        return self.whole.at_rows(rows, columns, function, *arguments)


def unwritten(shape, dtype):
    """Memory that spoils whatever reads it before it is written."""
    return np.full(shape, np.nan if dtype == np.float64 else 2**30, dtype)


@pytest.mark.parametrize("policy", ["always", "never"])
@pytest.mark.parametrize("is_distant", [False, True])
def test_pieces_are_grafted_as_if_they_had_been_done_in_turn(monkeypatch, policy, is_distant):
    take_path(monkeypatch, "as it comes", policy)
    monkeypatch.setattr(crew, "_WORK_BETWEEN_OFFERS", 20)
    monkeypatch.setattr(crew, "_ROWS_WORTH_GIVING", 1)
    monkeypatch.setattr(pieces, "passing_array", unwritten)
    grafted, graft = [], crew.graft
    monkeypatch.setattr(crew, "graft", lambda s, done: grafted.append(graft(s, done)))
    n_seeds, n_rows = (60, 600) if policy == "always" else (5, 200)
    # How often a thread is free to take a piece depends on the machine's load, so more tables may be needed.
    for seed in range(5 * n_seeds):
        if seed >= n_seeds and len(grafted) > 5 * n_seeds:
            break
        random = np.random.default_rng(seed)
        table = seen = random_table(random, n_rows, 3, kinds="cnnfn", gaps=random.choice([0, 0.005, 0.1]))
        costs = {("v0", "v1"): 3} if seed % 3 == 0 else None
        settings = resolve(table.schema, algorithm="c4.5", costs=costs, min_leaf=1 + seed % 2)
        if is_distant:
            seen = DistantTable(**vars(replace(table, columns=())))
            vars(seen)["whole"] = table
        shared = Pipeline(Shard(table, settings, 1), seen, None, None, 3).model()
        assert_identical(shared, learn(table, settings, n_jobs=1))
    assert len(grafted) > 5 * n_seeds
