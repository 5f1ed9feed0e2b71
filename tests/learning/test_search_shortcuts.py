"""The search's ways to save time, which must not change its tree."""

import numpy as np
import pandas as pd
import pytest

import gaintree
from gaintree.learning.search import searcher, sparse_cells
from tests.support.searched import splits_of


def counts_table(seed, n_classes):
    """Mostly zeros, with gaps, text, a copy of a column, and uneven weights. 0 classes is regression."""
    random = np.random.default_rng(seed)
    cells = random.poisson(3, (600, 14)) * (random.random((600, 14)) < np.linspace(0.1, 0.6, 14))
    signal = cells @ random.normal(size=14) + random.normal(size=600)
    frame = pd.DataFrame(cells).add_prefix("x").mask(random.random(cells.shape) < 0.03)
    y = pd.qcut(signal, n_classes, labels=False).astype(str) if n_classes else signal
    return frame.assign(
        copy=frame["x13"], text=np.where(cells[:, 9] > 2, "a", "b"), w=random.random(600), y=y
    )


def fitted(frame, **options):
    return gaintree.fit(
        frame, target="y", weight="w", max_leaves=16, prune="none", algorithm="compact", **options
    )


@pytest.mark.parametrize(("seed", "n_classes"), list(enumerate([0, 2, 3, 11])))
def test_threads_that_share_the_last_search_find_the_tree_that_one_does(monkeypatch, seed, n_classes):
    frame, divided, n_workspaces = counts_table(seed, n_classes), searcher.divided, []
    alone = splits_of(fitted(frame, n_jobs=1))
    monkeypatch.setattr(
        searcher, "divided", lambda s, count, least: n_workspaces.append(count) or divided(s, count, least)
    )
    for n_jobs in (2, 3, 8):
        assert splits_of(fitted(frame, n_jobs=n_jobs)) == alone
    assert max(n_workspaces) > 2


@pytest.mark.parametrize(("seed", "n_classes"), list(enumerate([0, 2, 3, 11])))
def test_skipping_the_usual_codes_finds_the_tree_that_adding_every_cell_does(monkeypatch, seed, n_classes):
    frame, trees = counts_table(seed, n_classes), []
    for fewest in (0, np.inf):
        monkeypatch.setattr(sparse_cells, "FEWEST_SKIPPED", fewest)
        trees.append(fitted(frame))
    assert trees[0].n_leaves > 8
    assert splits_of(trees[0]) == splits_of(trees[1])
    assert trees[0].scores.held_out.score == pytest.approx(trees[1].scores.held_out.score)
