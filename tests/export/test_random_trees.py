import pytest

from engines import assert_agrees
from gaintree.tree import Tree
from random_models import probe_rows, random_model


@pytest.mark.parametrize("seed", range(18))
def test_every_kind_of_tree_agrees_on_and_beside_its_thresholds(engine, seed):
    model = random_model(seed)
    assert_agrees(engine, Tree(model), probe_rows(model, 120, seed))
