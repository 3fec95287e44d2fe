"""The transplant attack's bookkeeping: the flips so far, and the rules that they must keep."""

import numpy as np

from lectures_lib.attacks.flips import (
    apply_flips,
    flip_signs,
    is_among,
    neighbour_counts,
    pick_flips,
)
from lectures_lib.graphs.graph import Graph
from lectures_lib.numerics.arrays import Mask, Matrix, Nodes, Pairs, Vector
from lectures_lib.spectral.laplacians import safe_degrees


class Plan:
    """Flips within a budget. A node that has moved, or hosts a fragment, is then ``fixed``."""

    def __init__(self, graph: Graph, budget: int, allowed: Mask, keep_connected: bool) -> None:
        self.graph, self.budget, self.allowed = graph, budget, allowed
        self.keep_connected = keep_connected
        self.flips: Pairs = np.zeros((0, 2), dtype=np.int64)
        self.fixed = np.zeros(graph.n_nodes, dtype=bool)
        self._moved = self.fixed.copy()
        self._neighbours = neighbour_counts(graph)
        self._component = graph.components()

    def attacked(self) -> Graph:
        """The graph after the flips so far."""
        return apply_flips(self.graph, self.flips)

    def cut_around(self, fragment: Nodes) -> Pairs | None:
        """The edges that hold a fragment, or None if it may not move or costs too much."""
        if self.fixed[fragment].any() or not self.allowed[fragment].any():
            return None
        rows, adjacent = self.graph.adjacency[fragment].nonzero()
        leaving = ~np.isin(adjacent, fragment) & ~self._moved[adjacent]
        cut = np.column_stack([fragment[rows], adjacent])[leaving]
        affordable = len(self.flips) + len(cut) < self.budget
        return cut if affordable and self.allowed[cut].all() else None

    def may_host(self, fragment: Nodes) -> Mask:
        """The nodes that a fragment may be hung on."""
        hosts = self.allowed & ~self.fixed
        hosts[fragment] = hosts[self.graph.adjacency[fragment].indices] = False
        if self.keep_connected:
            hosts &= self._component == self._component[fragment[0]]
        return hosts

    def transplant(self, fragment: Nodes, cut: Pairs, host: int) -> None:
        """Make the cut and hang the fragment on the host, unless that would strand a node."""
        hook = fragment[np.argmax(self.allowed[fragment] * (1 + self._neighbours[fragment]))]
        flips = np.vstack([self.flips, np.sort(cut), np.sort([hook, host])])
        neighbours = self._neighbours - np.bincount(cut.ravel(), minlength=self.graph.n_nodes)
        neighbours[[hook, host]] += 1
        if neighbours[cut].all() and not (self.keep_connected and self._splits(flips)):
            self.flips, self._neighbours = flips, neighbours
            self._moved[fragment] = self.fixed[fragment] = self.fixed[host] = True

    def completed(self, candidates: Pairs, R: Matrix, worth: Vector) -> Pairs:
        """Spend what is left on single flips that join unlike nodes of low degree, or part like."""
        unused = candidates[~is_among(self.graph, candidates, self.flips)]
        attacked, left = self.attacked(), self.budget - len(self.flips)
        if left == 0:
            return self.flips
        exposure = worth * ~self.fixed / safe_degrees(attacked.adjacency)
        likeness = np.vecdot(R[unused[:, 0]], R[unused[:, 1]])
        scores = -flip_signs(attacked, unused) * likeness * exposure[unused].sum(axis=1)
        rest = pick_flips(attacked, unused, scores, left, keep_connected=self.keep_connected)
        return np.vstack([self.flips, rest])

    def _splits(self, flips: Pairs) -> bool:
        return bool(apply_flips(self.graph, flips).components().max() > self._component.max())
