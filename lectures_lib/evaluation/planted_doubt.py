"""Nodes made doubtful on purpose, so that a measure of doubt can be tested against the truth."""

import numpy as np
from scipy import sparse

from lectures_lib.evaluation.held_out import random_nodes
from lectures_lib.graphs.graph import Graph, edge_matrix
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Mask, Nodes
from lectures_lib.numerics.checks import check_option
from lectures_lib.numerics.public import public

SOURCES = ("conflict", "mixed", "outlier")


@public
def plant_uncertainty(
    graph: GraphLike, source: str, *, share: float = 0.05, seed: int = 0
) -> tuple[Graph, Mask]:
    r"""Make some nodes doubtful in a known way.

    Every node keeps its degree, so degree cannot give it away.

    Parameters
    ----------
    graph
        A graph, read as undirected and unweighted.
    source
        ``"conflict"``: a node takes the attributes of a node of another class. A node without a
        label is passed over.
        ``"mixed"``: the planted nodes swap the far ends of their edges at random.
        ``"outlier"``: its attribute values are moved to random columns.
    share
        The share of the nodes to change.

    Returns
    -------
    graph, planted
        The changed graph, and for each node whether it was chosen.

    Examples
    --------
    >>> graph = ll.planted_partition([50, 50], 0.2, 0.01, n_words=40)
    >>> changed, planted = ll.plant_uncertainty(graph, "mixed")
    >>> int(planted.sum()), bool((changed.degrees == graph.degrees).all())
    (5, True)
    """
    graph = as_graph(graph, undirected=True).unweighted()
    check_option("source", source, SOURCES)
    rng = np.random.default_rng(seed)
    planted = random_nodes(graph.n_nodes, share, rng)
    if source == "mixed":
        return _rewired(graph, planted, rng), planted
    if graph.attributes is None:
        raise ValueError(f"{source!r} changes attributes, and this graph has none; try 'mixed'.")
    X = sparse.csr_array(graph.attributes, copy=True)
    if source == "conflict":
        donors = _donors(graph, planted, rng)
        return graph.replace(attributes=X[donors]), donors != np.arange(graph.n_nodes)
    for node in np.flatnonzero(planted):
        start, end = X.indptr[node : node + 2]
        X.indices[start:end] = rng.choice(X.shape[1], end - start, replace=False)
    X.has_canonical_format = X.has_sorted_indices = False
    return graph.replace(attributes=X), planted


def _donors(graph: Graph, planted: Mask, rng: np.random.Generator) -> Nodes:
    """Each node itself, or for a planted node with a label a random node of another class."""
    if graph.labels is None or len(classes := np.unique(graph.labels[graph.labels >= 0])) < 2:
        raise ValueError("'conflict' needs labels with at least two classes; try 'outlier'.")
    donors = np.arange(graph.n_nodes)
    for label in classes:
        takers = planted & (graph.labels == label)
        others = np.flatnonzero((graph.labels != label) & (graph.labels >= 0))
        donors[takers] = rng.choice(others, takers.sum())
    return donors


def _rewired(graph: Graph, planted: Mask, rng: np.random.Generator) -> Graph:
    """Shuffle the far ends of the planted nodes' edges among those edges."""
    edges = graph.edges
    edges = np.where(planted[edges[:, :1]], edges, edges[:, ::-1])
    movable = np.flatnonzero(planted[edges[:, 0]] & ~planted[edges[:, 1]])
    present = set(map(tuple, edges[movable].tolist()))
    for a, b in rng.choice(movable, (5 * len(movable), 2)):
        (i, j), (k, l) = edges[[a, b]].tolist()
        if (i, l) not in present and (k, j) not in present:
            present ^= {(i, j), (k, l), (i, l), (k, j)}
            edges[[a, b], 1] = l, j
    return graph.replace(adjacency=edge_matrix(edges, graph.n_nodes))
