"""How much one flip would raise the proxy loss: the literal formula, and a fast route to it."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lectures_lib.attacks.flips import flip_signs
from lectures_lib.attacks.general.eigenvalues import eigenvalue_shifts
from lectures_lib.graphs.graph import Graph
from lectures_lib.graphs.nodes import as_pairs
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Matrix, Pairs, Vector
from lectures_lib.numerics.checks import check_count, check_option
from lectures_lib.numerics.eigensolver import one_blas_thread
from lectures_lib.numerics.nearest_rows import row_products
from lectures_lib.numerics.progress import progress
from lectures_lib.numerics.public import public
from lectures_lib.numerics.scaling import normalized
from lectures_lib.spectral.laplacians import safe_degrees
from lectures_lib.walks.factorization import dimensions
from lectures_lib.walks.losses import proxy_loss
from lectures_lib.walks.spectrum import walk_spectrum

PROBES = 4096
BLOCK = 64  # probes at a time
CHUNK = 1024  # pairs at a time, since each has a shift for every eigenvalue


@public
def flip_scores(
    graph: GraphLike,
    pairs: ArrayLike | None = None,
    *,
    n_components: int | None = None,
    window: int = 5,
    method: str = "fast",
    n_probes: int = PROBES,
    seed: int = 0,
) -> Vector:
    r"""How much flipping each pair, on its own, would raise the proxy for DeepWalk's loss.

    The score is the change in $\mathcal{L}_\text{proxy}^2 = \sum_{p > K} f(\rho_p)$, where
    $f(\rho) = (\sum_{r=1}^T \rho^r)^2$ and the $K$ largest terms are left out.

    Parameters
    ----------
    pairs
        By default the ``edges`` of the undirected graph, in that order: the highest scores then
        mark the edges whose loss hurts most. A self-loop is never flipped, and scores 0.
    n_components, window
        DeepWalk's $K$ and $T$. By default $K$ is 32, or half the nodes if that is smaller.
    method
        ``"literal"`` shifts every eigenvalue and sums again, after a dense decomposition.
        ``"fast"`` is the first-order term of that, $\Delta w \, (2 F_{ij} - G_{ii} - G_{jj})$,
        where $F = \sum_{p > K} f'(\rho_p) u_p u_p^\top$ and $G$ has $\rho_p f'(\rho_p)$.
    n_probes
        On graphs with more nodes than this, the fast route estimates $F$ and $G$ from this many
        random vectors. Time grows with the edges times this number.

    Returns
    -------
    ndarray
        A score for each pair.

    References
    ----------
    Bojchevski and Günnemann, *Adversarial attacks on node embeddings via graph poisoning*,
    ICML 2019.

    Examples
    --------
    >>> barbell = ll.as_graph(nx.barbell_graph(5, 0))
    >>> barbell.edges[ll.flip_scores(barbell, n_components=1).argmax()].tolist()
    [4, 5]
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=pairs is not None)
    pairs = graph.edges if pairs is None else as_pairs(pairs, graph)
    check_option("method", method, ("fast", "literal"))
    check_count("n_probes", n_probes)
    K = dimensions(n_components, graph, nodes_each=2)  # with K = n, no flip changes the loss
    with one_blas_thread():
        if method == "literal":
            scores = literal_scores(graph, pairs, K, window)
        else:
            scores = fast_scores(graph, pairs, K, window, n_probes, seed)
    return np.where(pairs[:, 0] == pairs[:, 1], 0.0, scores)


def literal_scores(graph: Graph, pairs: Pairs, K: int, T: int) -> Vector:
    """Shift all n eigenvalues for each flip, and add up the loss again."""
    spectrum = walk_spectrum(graph, window=T)
    after = np.zeros(len(pairs))
    for start in progress(range(0, len(pairs), CHUNK), "Scoring flips"):
        rows = slice(start, start + CHUNK)
        shifts = eigenvalue_shifts(spectrum, pairs[rows], flip_signs(graph, pairs[rows]))
        after[rows] = proxy_loss(spectrum.values + shifts, K, window=T)
    return after**2 - proxy_loss(spectrum.values, K, window=T) ** 2


def fast_scores(graph: Graph, pairs: Pairs, K: int, T: int, n_probes: int, seed: int) -> Vector:
    """Δw (2 F_ij − G_ii − G_jj), from K eigenvectors and products with the sparse Â."""
    d = safe_degrees(graph.adjacency)
    A_hat = normalized(graph.adjacency, d).astype(np.float32)
    top = walk_spectrum(graph, K, window=T, seed=seed).vectors * np.sqrt(d)[:, None]
    top = top.astype(np.float32)
    probes = _probes(graph.n_nodes, n_probes, seed)
    i, j = pairs.T
    F, G = np.zeros(len(pairs)), np.zeros(graph.n_nodes)
    for start in progress(range(0, probes.shape[0], BLOCK), "Scoring flips"):
        X = probes[start : start + BLOCK]
        tail = X.T.toarray(order="C") - top @ (X @ top).T  # drop the K terms that DeepWalk keeps
        # f = g², so f′ = 2 g g′, where g(ρ) = ρ + … + ρ^T.
        g, slope = _window_sum_and_slope(A_hat, tail, T)
        F += row_products(np.hstack([g, slope]), np.hstack([slope, g]), i, j)
        G += 2 * np.vecdot(A_hat @ g, slope)
    return flip_signs(graph, pairs) * (2 * F / np.sqrt(d[i] * d[j]) - G[i] / d[i] - G[j] / d[j])


def _probes(n_nodes: int, n_probes: int, seed: int) -> sparse.csr_array:
    """Rows X with E[XᵀX] = I. Each node gets a sign in one row; with a row each, XᵀX = I."""
    rng = np.random.default_rng(seed)
    nodes = np.arange(n_nodes)
    rows = nodes if n_nodes <= n_probes else rng.permutation(nodes) % n_probes
    return sparse.csr_array((rng.choice(np.array([-1, 1], np.float32), n_nodes), (rows, nodes)))


def _window_sum_and_slope(A_hat: sparse.csr_array, X: Matrix, T: int) -> tuple[Matrix, Matrix]:
    """g(Â) X and g′(Â) X, which share the powers Â^r X."""
    g, slope = np.zeros_like(X), np.zeros_like(X)
    for r in range(1, T + 1):
        slope += r * X
        X = A_hat @ X
        g += X
    return g, slope
