"""The pairs on which link prediction is judged: hidden edges, or those of hidden nodes."""

from typing import NamedTuple

import numpy as np

from lectures_lib.graphs.graph import Graph
from lectures_lib.graphs.splits import EdgeSplit, HeldOut, draw_non_edges, has_edges, hold_out_edges
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Mask, Nodes, Pairs
from lectures_lib.numerics.checks import check_share
from lectures_lib.numerics.public import public


@public
def split_edges(
    graph: GraphLike, *, validation: float = 0.1, test: float = 0.05, seed: int = 0
) -> EdgeSplit:
    r"""Hold out shares of the linked pairs, and as many unlinked ones.

    Nothing leaks: a held-out pair $(i, j)$ has $A_{ij} = A_{ji} = 0$ in the training graph, and
    no pair appears twice in any order. Every node that had a neighbour keeps one. Self-loops stay
    in training. Where two nodes point at each other, one of the two directions is held out and
    the other is dropped.

    Parameters
    ----------
    validation, test
        The shares of the linked pairs to hold out for making choices, and for reporting.

    Returns
    -------
    EdgeSplit
        The graph to train on, and the two sets of pairs.

    Examples
    --------
    >>> ll.split_edges(ll.load_dataset("karate"), validation=0, test=0.5).train.n_edges
    39
    """
    graph = as_graph(graph, by_node=True)
    check_share("validation", validation)
    check_share("test", test)
    return hold_out_edges(graph, validation, test, seed)


@public
def sample_non_edges(graph: GraphLike, count: int, *, seed: int = 0) -> Pairs:
    r"""Draw distinct pairs $i \ne j$ uniformly from those with $A_{ij} = A_{ji} = 0$.

    Parameters
    ----------
    count
        The number of pairs.

    Returns
    -------
    array
        Two nodes a row.

    Examples
    --------
    >>> np.sort(ll.sample_non_edges(nx.path_graph(3), 1)).tolist()
    [[0, 2]]
    """
    return draw_non_edges(as_graph(graph, by_node=True), count, seed=seed)


class NodeSplit(NamedTuple):
    """A graph to train on, the nodes hidden from it, and pairs that touch those nodes.

    Attributes
    ----------
    train
        The graph without the hidden nodes.
    hidden, test
        Those nodes and the pairs to score, by their numbers in the full graph.

    Examples
    --------
    >>> train, hidden, test = ll.hide_nodes(ll.load_dataset("karate"))
    >>> train.n_nodes, len(hidden)
    (31, 3)
    """

    train: Graph
    hidden: Nodes
    test: HeldOut


@public
def hide_nodes(graph: GraphLike, share: float = 0.1, *, seed: int = 0) -> NodeSplit:
    r"""Hide a share of the nodes, to see whether a model can place nodes that it never met.

    The test edges are all $(i, j)$, $i \ne j$, with a hidden end. As many non-edges are drawn
    uniformly from the pairs with a hidden end (fewer, if most such pairs are edges), so that being
    hidden tells a model nothing.

    Parameters
    ----------
    share
        The share of the nodes to hide.

    Returns
    -------
    NodeSplit
        The rest of the graph, with its weights; the hidden nodes; and the test pairs.

    Examples
    --------
    >>> split = ll.hide_nodes(ll.load_dataset("karate"), 0.25)
    >>> bool(np.isin(split.test.pairs, split.hidden).any(axis=1).all())
    True
    """
    graph = as_graph(graph, by_node=True)
    rng = np.random.default_rng(seed)
    is_hidden = random_nodes(graph.n_nodes, share, rng)
    hidden, seen = np.flatnonzero(is_hidden), np.flatnonzero(~is_hidden)
    edges = graph.without_self_loops().edges
    edges = edges[is_hidden[edges].any(axis=1)]
    non_edges = _non_edges_at(graph, is_hidden, len(edges), rng)
    if not graph.directed:
        edges = rng.permuted(edges, axis=1)
    return NodeSplit(graph.subgraph(seen), hidden, HeldOut(edges, non_edges))


def random_nodes(n_nodes: int, share: float, rng: np.random.Generator) -> Mask:
    """Mark a share of the nodes: at least one if the share is above 0, and never all."""
    check_share("share", share)
    count = max(round(share * n_nodes), int(share > 0))
    if count == n_nodes:
        raise ValueError(f"share={share} takes all {n_nodes} nodes; leave at least one out.")
    return rng.permutation(n_nodes) < count


def _non_edges_at(graph: Graph, marked: Mask, count: int, rng: np.random.Generator) -> Pairs:
    """Up to ``count`` distinct non-edges, uniformly from those with a marked end."""
    nodes, n = np.flatnonzero(marked), graph.n_nodes
    # Of the cells (marked node, any node), the diagonal and the edges are useless, and so is
    # one of the two cells of a marked pair: this many draws leave enough unless the graph is dense.
    n_cells = len(nodes) * n
    cells = rng.choice(n_cells, min(n_cells, 4 * count + 2 * len(nodes)), replace=False)
    pairs = np.column_stack([nodes[cells // n], cells % n])
    repeated = marked[pairs[:, 1]] & (pairs[:, 0] >= pairs[:, 1])
    return rng.permuted(pairs[~repeated & ~has_edges(graph.undirected(), pairs)][:count], axis=1)
