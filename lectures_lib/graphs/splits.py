"""Edges held out of training, with as many non-edges, for link prediction."""

from typing import NamedTuple

import numpy as np

from lectures_lib.graphs.graph import Graph, edge_matrix
from lectures_lib.numerics.arrays import Mask, Pairs
from lectures_lib.numerics.checks import check_count
from lectures_lib.numerics.seeds import as_seed


class HeldOut(NamedTuple):
    """Pairs to score.

    Attributes
    ----------
    edges
        Pairs that are edges of the full graph, two nodes a row.
    non_edges
        Pairs that are not.

    Examples
    --------
    >>> held_out = ll.split_edges(ll.load_dataset("karate")).test
    >>> held_out.pairs.shape, held_out.is_edge.astype(int).tolist()
    ((8, 2), [1, 1, 1, 1, 0, 0, 0, 0])
    """

    edges: Pairs
    non_edges: Pairs

    @property
    def pairs(self) -> Pairs:
        """The edges, then the non-edges."""
        return np.concatenate([self.edges, self.non_edges])

    @property
    def is_edge(self) -> Mask:
        """The truth about each of ``pairs``."""
        return np.repeat([True, False], [len(self.edges), len(self.non_edges)])


class EdgeSplit(NamedTuple):
    """A graph with some of its edges held out.

    Attributes
    ----------
    train
        The graph to train on.
    validation
        The pairs to make choices by.
    test
        The pairs to report on.

    Examples
    --------
    >>> train, validation, test = ll.split_edges(ll.load_dataset("karate"))
    >>> train.n_edges, len(validation.edges), len(test.edges)
    (66, 8, 4)
    """

    train: Graph
    validation: HeldOut
    test: HeldOut


def hold_out_edges(graph: Graph, validation: float, test: float, seed: int) -> EdgeSplit:
    """Hold out shares of the linked pairs, and as many unlinked ones, without a leak."""
    rng = np.random.default_rng(seed)
    links = rng.permutation(graph.undirected().without_self_loops().edges)
    n_validation, n_test = (
        max(round(share * len(links)), int(share > 0)) for share in (validation, test)
    )
    held = _spare_links(links, n_validation + n_test, graph.n_nodes, rng)
    non_edges = draw_non_edges(graph, len(held), seed=as_seed(rng))
    A = graph.adjacency
    train = graph.replace(adjacency=A - A * edge_matrix(held, graph.n_nodes))
    edges = rng.permuted(held, axis=1)
    edges = np.where(has_edges(graph, edges)[:, None], edges, edges[:, ::-1])
    return EdgeSplit(
        train,
        HeldOut(edges[:n_validation], non_edges[:n_validation]),
        HeldOut(edges[n_validation:], non_edges[n_validation:]),
    )


def draw_non_edges(graph: Graph, count: int, *, seed: int) -> Pairs:
    """Distinct unlinked pairs, drawn uniformly."""
    graph = graph.undirected().without_self_loops()
    n = graph.n_nodes
    n_free = n * (n - 1) // 2 - graph.n_edges
    check_count("The number of non-edges", count, least=0, most=n_free, why="the unlinked pairs")
    rng = np.random.default_rng(seed)
    # Number the pairs i < j row by row, draw ranks among the free ones, and step over the edges.
    row_start = np.concatenate([[0], np.cumsum(np.arange(n - 1, 0, -1))])
    i, j = graph.edges.T
    free_before_edge = row_start[i] + (j - i - 1) - np.arange(len(i))
    ranks = rng.choice(n_free, count, replace=False)
    numbers = ranks + np.searchsorted(free_before_edge, ranks, side="right")
    rows = np.searchsorted(row_start, numbers, side="right") - 1
    return rng.permuted(np.column_stack([rows, numbers - row_start[rows] + rows + 1]), axis=1)


def has_edges(graph: Graph, pairs: Pairs) -> Mask:
    """Whether each ordered pair is an edge."""
    if len(pairs) == 0:
        return np.zeros(0, dtype=bool)
    return graph.adjacency[pairs[:, 0], pairs[:, 1]] > 0


def _spare_links(links: Pairs, count: int, n_nodes: int, rng: np.random.Generator) -> Pairs:
    """Draw links at random, from outside a random set that touches every node."""
    order = edge_matrix(links, n_nodes, np.arange(1, len(links) + 1))
    last_link = order.max(axis=1).toarray().astype(np.int64)  # of each node; 0 if it has none
    kept = np.zeros(len(links), dtype=bool)
    kept[last_link[last_link > 0] - 1] = True
    if count > np.count_nonzero(~kept):
        raise ValueError(
            f"Cannot hold out {count} of {len(links)} edges: this split needs {kept.sum()} to "
            "leave every node a neighbour. Hold out a smaller share, or use a denser graph."
        )
    return rng.permutation(links[~kept])[:count]
