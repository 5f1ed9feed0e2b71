"""C4.5's weighted descent as SQL: a row with a gap takes every branch, and the answers are summed.

Each inner node gives one CASE for the rows that end just below it. That is multiplied by the share
of the row that reaches the node. Nodes are gathered into connected pieces, and those into larger
ones, so that a piece's share is written once, and a piece that the row misses costs one test.
The text grows about in step with the tree, and its nesting is fixed.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from gaintree.export.forks import Check, Forks, Move
from gaintree.export.scores import Amounts, ancestors, merits, weighted_probabilities
from gaintree.export.sql_dialects import call, chain, indent
from gaintree.export.sql_guards import Guards
from gaintree.model.model import TIE

_LONGEST_REPEATED_CELL = 150
"""A longer reading of a cell, which lists many categories, is named once rather than repeated."""


class Descent:
    def __init__(self, forks: Forks, guards: Guards) -> None:
        self._forks, self._guards, self._sql = forks, guards, guards.sql
        inner = np.flatnonzero(forks.model.nodes.n_children).tolist()
        self._gap_of = {node: forks.gap(node) for node in inner}
        self._readings = {gap: guards.null_if_gap(gap) for gap in dict.fromkeys(self._gap_of.values())}
        self._cells = self._readings
        self._written: dict[tuple[Check, Check], str] = {}

    def total(self, amounts: Amounts) -> str:
        """The sum, over the nodes where a row ends, of its share there times the amount."""
        return self._with_cells(lambda: self._sum(amounts))

    def best_class(self) -> str:
        return self._with_cells(self._best_class)

    def _with_cells(self, write: Callable[[], str]) -> str:
        if max(map(len, self._readings.values())) <= _LONGEST_REPEATED_CELL:
            return write()

        def use(names: list[str]) -> str:
            self._cells = dict(zip(self._readings, names, strict=True))
            return write()

        return self._sql.let("_cells", list(self._readings.values()), use)

    def _best_class(self) -> str:
        model, sql = self._forks.model, self._sql
        labels = sql.labels(model.schema.target)
        weights, tie = merits(model), sql.double(TIE)
        if len(labels) == 1:
            return labels[0]
        if len(labels) == 2:
            (lead,) = weighted_probabilities(model, weights[1:] - weights[:1])
            return f"CASE WHEN\n{indent(self._sum(lead))}\n<= {tie} THEN {labels[0]} ELSE {labels[1]} END"

        def first_to_reach(scores: Sequence[str], bests: Sequence[str]) -> str:
            cases = map(f"  WHEN {{}} >= {{}} - {tie} THEN {{}}\n".format, scores, bests, labels[:-1])
            return f"CASE\n{''.join(cases)}  ELSE {labels[-1]}\nEND"

        def choose(scores: list[str]) -> str:
            if sql.dialect.naming is None:
                # The best of the later classes serves as well as the best of all, in half the text.
                later = [call(sql.dialect.greatest, scores[at:]) for at in range(1, len(scores))]
                return first_to_reach(scores, later)
            best = call(sql.dialect.greatest, scores)
            return sql.let("_best", [best], lambda names: first_to_reach(scores, names * len(scores)))

        return sql.let("_scores", list(map(self._sum, weighted_probabilities(model, weights))), choose)

    def _sum(self, amounts: Amounts) -> str:
        nodes = sorted(ancestors(self._forks.parents, amounts) | (amounts.keys() & self._gap_of.keys()))
        levels = self._sql.dialect.sum_nesting
        growth = max(2, math.ceil(len(nodes) ** (1 / levels)))
        terms = self._terms(nodes, amounts, growth ** (levels - 1), growth) if nodes else []
        return chain("\n+ ", terms) or self._sql.double(0.0)

    def _terms(self, nodes: list[int], amounts: Amounts, size: int, growth: int) -> list[str]:
        """Terms that sum to what these connected nodes give a row that reaches the first of them whole."""
        top = nodes[0]
        if len(nodes) == 1:
            return self._ending_at(top, amounts)
        terms = []
        for piece in self._pieces(nodes, size):
            inner = self._terms(piece, amounts, size // growth, growth)
            if inner:
                terms += inner if piece[0] == top else [self._scaled(top, piece[0], inner)]
        return terms

    def _pieces(self, nodes: list[int], size: int) -> list[list[int]]:
        """Cut off each part as soon as it has `size` nodes, from the bottom up. Parents come first."""
        parents = self._forks.parents
        sizes = dict.fromkeys(nodes, 1)
        for node in nodes[:0:-1]:
            if sizes[node] < size:
                sizes[parents[node]] += sizes[node]
        pieces: list[list[int]] = []
        piece_of: dict[int, list[int]] = {}
        for node in nodes:
            if node == nodes[0] or sizes[node] >= size:
                pieces.append(piece_of.setdefault(node, [node]))
            else:
                piece_of.setdefault(node, piece_of[parents[node]]).append(node)
        return pieces

    def _ending_at(self, node: int, amounts: Amounts) -> list[str]:
        """What a node gives the rows that stop there, or end in a leaf of its own."""
        forks, double = self._forks, self._sql.double
        cases, spread = [], 0.0
        for guard, move, end in forks.ways(node):
            assert isinstance(guard, Check)
            if move is Move.SPREAD:
                amount = spread
            elif move is Move.STOP or forks.is_leaf(end):
                amount = amounts.get(end, 0.0)
                spread += forks.share(end) * amount if move is Move.DESCEND else 0.0
            else:
                continue
            if amount:
                cases.append(f"WHEN {self._check(node, guard)} THEN {double(amount)}")
        return [f"CASE {' '.join(cases)} ELSE 0 END"] if cases else []

    def _scaled(self, top: int, node: int, terms: list[str]) -> str:
        """The terms, times the share of a row at `top` that reaches `node`."""
        forks = self._forks
        needs: dict[object, tuple[int, Check]] = {}
        shares: dict[Check, float] = {}
        while node != top:
            parent, check = forks.parents[node], forks.check(node)
            if check.operator not in ("known", "missing"):
                gap = self._gap_of[parent]
                shares[gap] = shares.get(gap, 1.0) * forks.share(node)
            # Of the bounds on one side of a number, only the tightest is kept.
            key = check._replace(threshold=0.0)
            if key not in needs or (check.threshold < needs[key][1].threshold) == ("<" in check.operator):
                needs[key] = parent, check
            node = parent
        # A gap makes its comparison NULL, which does not shut the row out.
        reaches = chain(" AND ", [self._check(*need) for need in reversed(needs.values())])
        factors = [
            f"CASE WHEN {self._cells[gap]} IS NULL THEN {self._sql.double(share)} ELSE 1 END"
            for gap, share in reversed(shares.items())
        ]
        product = "(\n" + indent(chain("\n+ ", terms)) + "\n)"
        if factors:
            product += " * " + chain(" * ", factors)
        return f"CASE WHEN NOT ({reaches}) THEN 0 ELSE {product} END"

    def _check(self, node: int, check: Check) -> str:
        gap = self._gap_of[node]
        if (gap, check) not in self._written:
            cell = self._cells[gap]
            nullness = "IS NULL" if check == gap else "IS NOT NULL" if check.operator == "known" else None
            self._written[gap, check] = f"{cell} {nullness}" if nullness else self._guards.check(check, cell)
        return self._written[gap, check]
