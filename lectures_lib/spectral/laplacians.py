"""The three graph Laplacians."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lectures_lib.graphs.graph import Graph
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Vector
from lectures_lib.numerics.checks import check_option
from lectures_lib.numerics.public import public
from lectures_lib.numerics.scaling import normalized

KINDS = ("unnormalized", "symmetric", "random_walk")


@public
def laplacian(graph: GraphLike, *, kind: str = "unnormalized") -> sparse.csr_array:
    r"""The Laplacian $L = D - A$, or one of its two normalized forms.

    These are $L_\text{sym} = D^{-1/2} L D^{-1/2}$ and $L_\text{rw} = D^{-1} L$.

    Returns
    -------
    csr_array
        The matrix, with a row and a column for each node.

    Examples
    --------
    >>> ll.laplacian(nx.path_graph(3)).toarray()
    array([[ 1., -1.,  0.],
           [-1.,  2., -1.],
           [ 0., -1.,  1.]])
    """
    graph = as_graph(graph, undirected=True)
    check_option("kind", kind, KINDS)
    L = sparse.diags_array(graph.degrees, format="csr") - graph.adjacency
    if kind == "symmetric":
        return normalized(L, safe_degrees(graph.adjacency))
    if kind == "random_walk":
        return sparse.diags_array(1 / safe_degrees(graph.adjacency), format="csr") @ L
    return L


def safe_degrees(A: sparse.csr_array) -> Vector:
    """The diagonal of D wherever it is inverted: an isolated node counts as degree 1."""
    degrees = A @ np.ones(A.shape[1])
    return np.where(degrees > 0, degrees, 1.0)


def node_masses(graph: Graph, kind: str) -> Vector:
    """What each node adds to the size of its cluster: 1 for L, its degree for the other two."""
    check_option("kind", kind, KINDS)
    return np.ones(graph.n_nodes) if kind == "unnormalized" else safe_degrees(graph.adjacency)


def as_signal(values: ArrayLike, n_nodes: int, name: str) -> Vector:
    """A finite number for each node."""
    f = np.asarray(values, dtype=float)
    if f.shape != (n_nodes,) or not np.isfinite(f).all():
        raise ValueError(f"{name} needs one finite number for each of the {n_nodes} nodes.")
    return f
