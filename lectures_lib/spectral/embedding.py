"""Spectral embedding: the eigenvectors of a Laplacian's smallest eigenvalues."""

from typing import NamedTuple

import numpy as np

from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Matrix, Vector
from lectures_lib.numerics.checks import check_count, check_memory, check_option
from lectures_lib.numerics.eigensolver import fixed_signs
from lectures_lib.numerics.low_eigenpairs import smallest_eigenpairs
from lectures_lib.numerics.public import public
from lectures_lib.numerics.scaling import normalized
from lectures_lib.spectral.laplacians import KINDS, node_masses


class Spectrum(NamedTuple):
    r"""A Laplacian's eigenvalues $\lambda_1 \le \dots \le \lambda_k$, and their eigenvectors.

    Attributes
    ----------
    values
        The eigenvalues.
    vectors
        The matrix $H$: a column for each eigenvalue and a row for each node.

    Examples
    --------
    >>> values, vectors = ll.spectral_embedding(nx.complete_graph(4), 2, kind="unnormalized")
    >>> values.round(2), vectors[:, 0]
    (array([0., 4.]), array([0.5, 0.5, 0.5, 0.5]))
    """

    values: Vector
    vectors: Matrix


@public
def spectral_embedding(
    graph: GraphLike, n_components: int, *, kind: str = "random_walk", seed: int = 0
) -> Spectrum:
    r"""The smallest eigenvalues of a Laplacian, zeros and repeats included, and their vectors.

    For ``"random_walk"`` the vectors $H$ minimise $\operatorname{tr}(H^\top L H)$ subject to
    $H^\top D H = I$. For ``"unnormalized"`` the constraint is $H^\top H = I$, and
    ``"symmetric"`` has that constraint with $L_\text{sym}$ in place of $L$.

    The vectors for the eigenvalue 0 are the components' indicators, largest component first. On a
    graph of many components, embed ``graph.largest_component()`` to see inside it.

    Returns
    -------
    Spectrum
        The eigenvalues in ascending order, and their vectors as columns.

    References
    ----------
    Belkin and Niyogi, *Laplacian eigenmaps for dimensionality reduction and data representation*,
    Neural Computation 15, 2003.

    Examples
    --------
    >>> values, H = ll.spectral_embedding(nx.path_graph(4), 2)
    >>> values.round(3)
    array([0. , 0.5])
    >>> H.round(2)
    array([[ 0.41,  0.58],
           [ 0.41,  0.29],
           [ 0.41, -0.29],
           [ 0.41, -0.58]])
    """
    graph = as_graph(graph, undirected=True)
    check_option("kind", kind, KINDS)
    check_count("n_components", n_components, most=graph.n_nodes, why="the number of nodes")
    check_memory(32.0 * graph.n_nodes * n_components, "This embedding", "Ask for fewer components.")
    # L = D − A and L_sym = I − D^(-1/2) A D^(-1/2) are both a diagonal less a sparse matrix.
    masses = node_masses(graph, kind)  # ones for L, and otherwise the degrees
    diagonal, M = graph.degrees / masses, normalized(graph.adjacency, masses)
    root = np.sqrt(masses)
    values, vectors = smallest_eigenpairs(diagonal, M, n_components, root, seed=seed)
    # L_rw is not symmetric, but its eigenvectors are D^(-1/2) times those of L_sym.
    scale = root[:, None] if kind == "random_walk" else 1.0
    return Spectrum(values, fixed_signs(vectors / scale))


@public
def algebraic_connectivity(graph: GraphLike, *, kind: str = "unnormalized", seed: int = 0) -> float:
    r"""The second smallest eigenvalue $\lambda_2$ of a Laplacian: 0 if the graph is in pieces.

    For $L$ it is the least value of $f^\top L f / f^\top f$ over signals that sum to zero.

    Returns
    -------
    float
        $\lambda_2$.

    References
    ----------
    Fiedler, *Algebraic connectivity of graphs*, Czechoslovak Mathematical Journal 23, 1973.

    Examples
    --------
    >>> round(ll.algebraic_connectivity(nx.complete_graph(5)), 6)
    5.0
    """
    graph = as_graph(graph, undirected=True)
    check_count("The number of nodes", graph.n_nodes, least=2)
    return float(spectral_embedding(graph, 2, kind=kind, seed=seed).values[1])
