"""DeepWalk without the walks: the PPMI matrix, and its truncated SVD."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy import sparse

from lectures_lib.graphs.graph import Graph
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Matrix, Nodes
from lectures_lib.numerics.checks import check_count, check_memory, check_option, check_positive
from lectures_lib.numerics.progress import progress
from lectures_lib.numerics.public import public
from lectures_lib.numerics.svd import symmetric_svd
from lectures_lib.spectral.laplacians import safe_degrees
from lectures_lib.walks.pruned import pruned_eigenpairs

DEFAULT_COMPONENTS = 32
EXACT_SIZE = 5_000  # nodes, up to which the default is the exact form
BYTES_PER_ENTRY = 24  # a value and its index, in its block and again in the whole
BLOCK = 64  # columns of M built at a time, so that they stay in the processor's cache
LOCAL = 0.01  # the share of the nodes within a walk's reach, below which sparse products win
ONE = 1 + 1e-12  # an entry that is 1 but for rounding must not become a tiny, arbitrary logarithm


@public
def deepwalk_svd(
    graph: GraphLike,
    n_components: int | None = None,
    *,
    window: int = 5,
    negatives: float = 1,
    method: str = "auto",
    seed: int = 0,
) -> Matrix:
    r"""DeepWalk as a factorisation: $Z = \tilde U_K \Sigma_K^{1/2}$.

    Here $\tilde U \Sigma \tilde V^\top$ is the SVD of the ``ppmi_matrix``. A node that the first
    $K$ singular vectors do not reach, such as one in a small component, gets a row of zeros.

    Parameters
    ----------
    n_components
        The number of dimensions $K$. By default 32, or the number of nodes if that is smaller.
    method
        ``"exact"`` takes time in proportion to nodes times edges. ``"pruned"`` takes near-linear
        time: it drops a walk once its chance falls below 1/1024 for each edge that it could take
        next, and gives the SVD a fixed amount of work. ``"auto"`` is exact up to 5,000 nodes.

    Returns
    -------
    ndarray
        $Z$, with a row for each node.

    References
    ----------
    Qiu, Dong, Ma, Li, Wang and Tang, *Network embedding as matrix factorization*, WSDM 2018.

    Examples
    --------
    >>> ll.deepwalk_svd(ll.load_dataset("karate"), 2)[[0, 33]].round(2)
    array([[0.66, 0.02],
           [0.01, 0.74]])
    """
    graph = as_graph(graph, undirected=True)
    K = dimensions(n_components, graph)
    Z, _ = deepwalk_factors(graph, K, window=window, negatives=negatives, method=method, seed=seed)
    return Z


def deepwalk_factors(
    graph: Graph,
    K: int,
    *,
    window: int = 5,
    negatives: float = 1,
    method: str = "auto",
    seed: int = 0,
) -> tuple[Matrix, Matrix]:
    """Z = U Σ^½, and the map V Σ^(−½) that takes each row of M̃ to its row of Z."""
    check_count("window", window)
    check_positive("negatives", negatives)
    check_option("method", method, ("auto", "exact", "pruned"))
    if method == "exact" or (method == "auto" and graph.n_nodes <= EXACT_SIZE):
        M_tilde = ppmi_matrix(graph, window=window, negatives=negatives)
        values, U = symmetric_svd(M_tilde, K, seed=seed)
    else:
        values, U = pruned_eigenpairs(graph, K, window, negatives, seed)
    # M̃ is symmetric, so σ is the size of an eigenvalue and V is U times its sign.
    Z = U * np.sqrt(abs(values))
    return Z, Z / np.where(values == 0, np.inf, values)


@public
def ppmi_matrix(graph: GraphLike, *, window: int = 5, negatives: float = 1) -> sparse.csr_array:
    r"""The shifted positive pointwise mutual information of nodes that a random walk pairs.

    $$\tilde M = \log \max(M, 1), \qquad
    M = \frac{\operatorname{vol}(V)}{T b} \sum_{r=1}^T P^r D^{-1}.$$

    Here $T$ is the ``window`` and $b$ is ``negatives``; a larger $b$ leaves fewer entries. The
    time grows with nodes times edges, unless each walk can reach only a few nodes.

    Returns
    -------
    csr_array
        $\tilde M$, which is symmetric.

    References
    ----------
    Levy and Goldberg, *Neural word embedding as implicit matrix factorization*, NeurIPS 2014.

    Examples
    --------
    >>> np.exp(ll.ppmi_matrix(nx.path_graph(3), window=1).toarray())
    array([[1., 2., 1.],
           [2., 1., 2.],
           [1., 2., 1.]])
    """
    graph = as_graph(graph, undirected=True)
    check_count("window", window)
    check_positive("negatives", negatives)
    n, scale = graph.n_nodes, graph.degrees.sum() / (window * negatives)
    columns_of_S = window_columns(graph, window)
    sample = scale * columns_of_S(np.random.default_rng(0).permutation(n)[:BLOCK])
    local = np.mean(sample > 0) < LOCAL
    check_memory(
        BYTES_PER_ENTRY * n**2 * float(2 * np.mean(sample > 0) if local else np.mean(sample > 1)),
        f"The PPMI matrix of {n:,} nodes",
        'Use deepwalk_svd(graph, method="pruned"), which never builds it, or a smaller window.',
    )
    if local:
        return _sparse_ppmi(graph, window, scale)
    # M is dense, so we hold a few columns at a time. It is symmetric, so they serve as rows.
    rows = [_ppmi_block(columns_of_S(nodes), scale).T.tocsr() for nodes in node_blocks(n)]
    return sparse.vstack(rows, format="csr")


def dimensions(
    n_components: int | None, graph: Graph, *, nodes_each: int = 1, least: int = 1
) -> int:
    """K as requested, which must fit. By default one for ``nodes_each`` nodes, and at most 32."""
    if n_components is None:
        return min(max(graph.n_nodes // nodes_each, least), DEFAULT_COMPONENTS, graph.n_nodes)
    check_count("n_components", n_components, most=graph.n_nodes, why="the number of nodes")
    return n_components


def window_columns(graph: Graph, T: int) -> Callable[[Nodes], Matrix]:
    """A function that gives chosen columns of S = (P + P² + … + P^T) D⁻¹."""
    d = safe_degrees(graph.adjacency)
    P = sparse.diags_array(1 / d) @ graph.adjacency

    def columns_of_S(nodes: Nodes) -> Matrix:
        columns = np.zeros((len(d), len(nodes)))
        for _ in range(T):  # Horner's rule: P + P² + P³ = P (I + P (I + P))
            columns[nodes, np.arange(len(nodes))] += 1 / d[nodes]
            columns = P @ columns
        return columns

    return columns_of_S


def node_blocks(n: int) -> Iterable[Nodes]:
    """The nodes a few at a time, with a progress bar."""
    return progress(np.split(np.arange(n), range(BLOCK, n, BLOCK)), "Walk probabilities")


def _sparse_ppmi(graph: Graph, T: int, scale: float) -> sparse.csr_array:
    """Where walks stay near home, as on a chain or a grid, all of S is sparse."""
    D_inverse = sparse.diags_array(1 / safe_degrees(graph.adjacency), format="csr")
    P, S = D_inverse @ graph.adjacency, 0 * D_inverse
    for _ in range(T):
        S = P @ (S + D_inverse)
    M = scale * S.data
    S.data = np.log(M) * (M > ONE)
    S.eliminate_zeros()
    return S.T.tocsr()


def _ppmi_block(S: Matrix, scale: float) -> sparse.csr_array:
    kept = np.flatnonzero(scale * S > ONE).astype(np.int32)
    starts = np.searchsorted(kept, np.arange(len(S) + 1) * S.shape[1]).astype(np.int32)
    logarithms = np.log(scale * S.ravel()[kept])
    return sparse.csr_array((logarithms, kept % S.shape[1], starts), shape=S.shape)
