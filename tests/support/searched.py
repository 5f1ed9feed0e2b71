"""For tests of the compact tree: tables of noise to hide a signal in, and what a tree tests."""

import numpy as np
import pandas as pd


def splits_of(tree):
    model = tree.model
    return [model.split(node) for node in range(model.n_nodes) if not model.is_leaf(node)]


def columns_tested(tree):
    return {tree.model.schema.columns[split.column].name for split in splits_of(tree)}


def noise(n_rows, n_columns, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame({f"x{at}": random.normal(size=n_rows) for at in range(n_columns)}), random
