"""Spectral clustering: embed the nodes, then group the rows."""

import warnings
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from lectures_lib.graphs.graph import Graph
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Labels, Mask, Matrix
from lectures_lib.numerics.checks import check_count, check_option, check_positive
from lectures_lib.numerics.grouping import in_large_components
from lectures_lib.numerics.low_eigenpairs import largest_below
from lectures_lib.numerics.public import public
from lectures_lib.numerics.scaling import normalized, unit_rows
from lectures_lib.spectral.cuts import in_order_of_appearance
from lectures_lib.spectral.embedding import spectral_embedding
from lectures_lib.spectral.laplacians import KINDS, safe_degrees

CRUMB = 0.1  # a component is a crumb below this share of an average cluster's size

# Finding the pools takes longer than a small k-means. It must wait until scikit-learn is loaded.
_thread_pools = cache(ThreadpoolController)


@public
def spectral_clustering(
    graph: GraphLike, n_clusters: int, *, kind: str = "random_walk", seed: int = 0
) -> Labels:
    r"""Cluster the nodes by k-means on the first $k$ eigenvectors of a Laplacian.

    This relaxes the ratio cut (``"unnormalized"``) or the normalized cut (the other two kinds).
    With more components than clusters, many groupings cut nothing. Then components under a tenth
    of the average cluster's size join the largest cluster, and the rest of the graph is clustered.

    Returns
    -------
    ndarray
        A cluster for each node. None is empty, and they are numbered by their first nodes.

    Examples
    --------
    >>> ll.spectral_clustering(nx.ring_of_cliques(3, 4), 3)
    array([0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2])
    """
    graph = as_graph(graph, undirected=True)
    core, kept = without_crumbs(graph, n_clusters)
    H = spectral_embedding(core, n_clusters, kind=kind, seed=seed).vectors
    return with_crumbs(cluster_rows(H, n_clusters, kind=kind, seed=seed), kept)


@public
def regularized_clustering(
    graph: GraphLike, n_clusters: int, *, tau: float | None = None, seed: int = 0
) -> Labels:
    r"""Spectral clustering that is not distracted by small groups dangling from the graph.

    It groups the top eigenvectors of $(D + \tau I)^{-1/2} A (D + \tau I)^{-1/2}$. It suits social
    and citation networks; on nearest-neighbour graphs use ``spectral_clustering``.

    Parameters
    ----------
    tau
        $\tau$, which is added to every degree. By default it is the mean degree.

    Returns
    -------
    ndarray
        A cluster for each node. None is empty, and they are numbered by their first nodes.

    References
    ----------
    Qin and Rohe (2013), "Regularized Spectral Clustering under the Degree-Corrected Stochastic
    Blockmodel".

    Examples
    --------
    >>> ll.regularized_clustering(nx.barbell_graph(4, 0), 2)
    array([0, 0, 0, 0, 1, 1, 1, 1])
    """
    core, kept = without_crumbs(as_graph(graph, undirected=True), n_clusters)
    degrees = safe_degrees(core.adjacency)
    tau = degrees.mean() if tau is None else tau
    check_positive("tau", tau)
    M, ceiling = normalized(core.adjacency, degrees + tau), (degrees / (degrees + tau)).max()
    _, H = largest_below(M, n_clusters, ceiling, seed=seed)
    H[np.linalg.norm(H, axis=1) < 1e-8] = 0  # such a row's direction is only the solver's error
    return with_crumbs(cluster_rows(H, n_clusters, seed=seed), kept)


@public
def cluster_rows(
    vectors: ArrayLike, n_clusters: int, *, kind: str = "random_walk", seed: int = 0
) -> Labels:
    r"""Round an embedding to $k$ non-empty clusters, by the best of ten runs of k-means.

    Unless ``kind`` is ``"unnormalized"``, each row $h_i$ is first scaled to length 1, so that a
    few far-out rows do not take the clusters for themselves.

    Parameters
    ----------
    vectors
        An array with a row for each node.

    Returns
    -------
    ndarray
        A cluster for each node. None is empty, and they are numbered by their first nodes.

    Examples
    --------
    >>> ll.cluster_rows([[1, 0], [0, 1], [9, 1], [0, 3]], 2)
    array([0, 1, 0, 1])
    """
    from sklearn.utils import check_array

    check_option("kind", kind, KINDS)
    points = check_array(vectors, dtype=np.float64, input_name="vectors")
    check_count("n_clusters", n_clusters, most=len(points), why="the number of rows")
    if kind != "unnormalized":
        points = unit_rows(points / (abs(points).max() or 1))  # huge weights give tiny rows
    return k_means(points, n_clusters, seed)


def k_means(points: Matrix, k: int, seed: int, n_runs: int = 10, most: int | None = None) -> Labels:
    """The best of some runs of k-means. The centres are fitted to at most ``most`` rows."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    model = KMeans(k, n_init=n_runs, random_state=seed)
    # One thread keeps the order of sums, and so the breaking of ties, the same everywhere.
    with (
        _thread_pools().limit(limits=1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        if most is None or len(points) <= most:
            labels = model.fit_predict(points)
        else:
            labels = model.fit(np.random.default_rng(seed).choice(points, most)).predict(points)
    return with_none_empty(labels, k)


def with_none_empty(labels: Labels, k: int) -> Labels:
    """Give each empty cluster a node of the largest one, and number them by their first nodes."""
    labels = labels.copy()
    for empty in np.flatnonzero(np.bincount(labels, minlength=k) == 0):
        labels[np.flatnonzero(labels == np.bincount(labels).argmax())[-1]] = empty
    return in_order_of_appearance(labels)


def without_crumbs(graph: Graph, n_clusters: int, *, always: bool = False) -> tuple[Graph, Mask]:
    """The part of a graph that is worth clustering, and which nodes are in it.

    Crumbs stay if every component can have a cluster, since that is the least cut. With ``always``
    they go even then, and so do isolated nodes however small the graph is.
    """
    check_count("n_clusters", n_clusters, most=graph.n_nodes, why="the number of nodes")
    component = graph.components()
    least = max(CRUMB * graph.n_nodes / n_clusters, 2 if always else 0)
    kept = in_large_components(component, least)
    if (component.max() < n_clusters and not always) or kept.all() or kept.sum() < n_clusters:
        return graph, np.ones_like(kept)
    return graph.subgraph(np.flatnonzero(kept)), kept


def with_crumbs(labels: Labels, kept: Mask) -> Labels:
    """Labels for all nodes: those that were set aside join the largest cluster."""
    everyone = np.full(len(kept), np.bincount(labels).argmax())
    everyone[kept] = labels
    return in_order_of_appearance(everyone)
