"""Three ways to clean a graph before training on it."""

import numpy as np

from lectures_lib.attacks.detection import attribute_similarity
from lectures_lib.graphs.graph import Graph, edge_matrix
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.checks import check_count, check_share
from lectures_lib.numerics.low_rank import largest_entries
from lectures_lib.numerics.public import public
from lectures_lib.numerics.svd import weightiest_eigenpairs
from lectures_lib.spectral.robust import robust_spectral_clustering

NEGLIGIBLE = 1e-6  # times the largest weight: below this an entry is the eigensolver's error


@public
def drop_corrupted(
    graph: GraphLike, *, n_clusters: int | None = None, share: float = 0.05, seed: int = 0
) -> Graph:
    r"""The good part $A^g$ of the robust decomposition $A = A^g + A^c$, run as published.

    Parameters
    ----------
    n_clusters
        The dimension of the embedding that judges the edges. By default 16, or a tenth of the
        nodes if that is less, and at least 2.
    share
        The largest share of the edges to drop.

    Returns
    -------
    Graph
        The undirected graph without the marked edges.

    References
    ----------
    Bojchevski, Matkovic and Günnemann (2017), "Robust Spectral Clustering for Noisy Data".

    Examples
    --------
    >>> ll.drop_corrupted(nx.barbell_graph(10, 0)).n_edges
    90
    """
    graph = as_graph(graph, undirected=True)
    check_share("share", share)
    k = min(16, max(graph.n_nodes // 10, 2), graph.n_nodes) if n_clusters is None else n_clusters
    budget = int(share * graph.n_edges)
    result = robust_spectral_clustering(graph, k, budget=budget, guarded=False, seed=seed)
    return graph.replace(adjacency=result.good)


@public
def drop_dissimilar(graph: GraphLike, *, threshold: float = 0.01) -> Graph:
    r"""Drop each edge whose ends share almost no attributes. This can isolate a node.

    With $S_i$ for the attributes that are not 0 at node $i$, such as a paper's words, an edge goes
    if its Jaccard similarity $\lvert S_i \cap S_j \rvert / \lvert S_i \cup S_j \rvert$ is below
    the threshold. An edge stays if either end has no attributes to compare.

    Parameters
    ----------
    threshold
        The least similarity that an edge needs to stay.

    Returns
    -------
    Graph
        The undirected graph without those edges.

    References
    ----------
    Wu and others (2019), "Adversarial Examples for Graph Data".

    Examples
    --------
    >>> path = ll.as_graph(nx.path_graph(3)).replace(attributes=[[1, 0], [1, 0], [0, 1]])
    >>> ll.drop_dissimilar(path).edges.tolist()
    [[0, 1]]
    """
    graph = as_graph(graph, undirected=True)
    check_share("threshold", threshold)
    A, edges = graph.adjacency, graph.edges
    dropped = edges[attribute_similarity(graph, edges) < threshold]
    return graph.replace(adjacency=A - A * edge_matrix(dropped, graph.n_nodes))


@public
def low_rank_graph(
    graph: GraphLike, *, rank: int | None = None, n_neighbors: int = 15, seed: int = 0
) -> Graph:
    r"""Rebuild the graph from the best low-rank approximation of $A$.

    $A_r = \sum_p \mu_p v_p v_p^\top$ sums over the ``rank`` eigenvalues $\mu_p$ of $A$ that
    are largest in size. It is dense and has negative entries, so each node keeps only its
    ``n_neighbors`` largest positive entries off the diagonal, as weighted edges. Few entries
    need computing if the graph has hubs. On a chain or a grid the time grows with $n^2$.

    Parameters
    ----------
    rank
        By default 50, or the number of nodes if that is less.
    n_neighbors
        The number of entries that each node keeps.

    Returns
    -------
    Graph
        An undirected, weighted graph on the same nodes.

    References
    ----------
    Entezari and others (2020), "All You Need Is Low (Rank)".

    Examples
    --------
    A clique's missing edge comes back:

    >>> damaged = ll.apply_flips(nx.complete_graph(6), [(0, 1)])
    >>> damaged.n_edges, ll.low_rank_graph(damaged, rank=1).n_edges
    (14, 15)
    """
    graph = as_graph(graph, undirected=True)
    n = graph.n_nodes
    rank = min(50, n) if rank is None else rank
    check_count("rank", rank, most=n, why="the number of nodes")
    check_count("n_neighbors", n_neighbors)
    mu, V = weightiest_eigenpairs(graph.adjacency, rank, np.abs, seed)
    floor = NEGLIGIBLE * graph.adjacency.max()
    return graph.replace(adjacency=largest_entries(mu, V, min(n_neighbors, n), floor))
