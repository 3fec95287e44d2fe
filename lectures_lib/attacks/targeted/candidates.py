"""The flips that are open to an attacker who is after one node."""

from itertools import islice

import numpy as np

from lectures_lib.attacks.flips import neighbour_counts, take_in_order
from lectures_lib.graphs.graph import Graph
from lectures_lib.numerics.arrays import Mask, Nodes, Pairs, Vector
from lectures_lib.spectral.laplacians import safe_degrees

GO_BETWEENS = 4  # nodes through which a target that may not be touched is attacked at each step
HUB_DEGREE = 200


def flips_at(graph: Graph, node: int, may_touch: Mask, closed: Pairs) -> Pairs:
    """Each flip (node, j) with an allowed j that is not closed and that isolates no node."""
    A, counts = graph.adjacency, neighbour_counts(graph)
    is_open = may_touch.copy()
    is_open[node] = False
    is_open[closed[(closed == node).any(axis=1)]] = False
    neighbours = A.indices[A.indptr[node] : A.indptr[node + 1]]
    is_open[neighbours[np.minimum(counts[neighbours], counts[node]) <= 1]] = False
    far = np.flatnonzero(is_open)
    return np.column_stack([np.full_like(far, node), far])


def flips_near(graph: Graph, target: int, may_touch: Mask, closed: Pairs) -> Pairs:
    """The open flips at the target or, if it is not allowed, at the nearest nodes that are."""
    if may_touch[target]:
        return flips_at(graph, target, may_touch, closed)
    groups = (
        flips_at(graph, node, may_touch, closed) for node in nearest(graph, target, may_touch)
    )
    return np.concatenate([closed[:0], *islice(filter(len, groups), GO_BETWEENS)])


def lowest(graph: Graph, target: int, candidates: Pairs, scores: Vector) -> Pairs:
    """The flip with the lowest score. One flip hardly moves a hub, so there it is the lowest few.

    Their number is about a hundredth of the degree, which bounds the steps of an attack, and is
    odd, for the sake of a rule that adds and removes in turn.
    """
    count = 1 + 2 * (int(neighbour_counts(graph)[target]) // HUB_DEGREE)
    ranked = candidates[np.argsort(scores, kind="stable")]
    return take_in_order(graph, ranked[ranked[:, 0] == ranked[0, 0]][:count], count)


def nearest(graph: Graph, target: int, among: Mask) -> Nodes:
    """The nodes by how much of a short walk from the target a new edge of theirs would divert."""
    A = graph.adjacency
    d = safe_degrees(A)
    p, visits = np.eye(1, graph.n_nodes, target)[0], np.zeros(graph.n_nodes)
    for steps_left in range(4, 0, -1):  # a walker that is diverted early stays away for longer
        p = A @ (p / d)
        visits += steps_left * p
    order = np.argsort(-visits / (d + 1), kind="stable")
    return order[among[order]]
