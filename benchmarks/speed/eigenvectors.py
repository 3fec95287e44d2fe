"""Eight eigenvectors of the normalized Laplacian, in two comparisons.

The equal one is with SciPy's ``eigsh`` at a tolerance of 1e-6. The other is with scikit-learn and
scikit-network as they come, which solve to machine precision. Everybody starts from the same SciPy
matrix. Each peer is hopeless on some graphs, so it is stopped once it has clearly lost.
"""

import multiprocessing
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing.pool import Pool
from statistics import median
from typing import Any

import numpy as np
from scipy import linalg, sparse, stats
from scipy.sparse.linalg import eigsh
from sklearn.datasets import make_moons
from sklearn.manifold import spectral_embedding
from sknetwork.embedding import Spectral
from threadpoolctl import threadpool_limits

import lectures_lib as ll
from benchmarks.harness import Race, earlier_rows, optional_graph, store, timed
from lectures_lib.numerics.arrays import Matrix
from lectures_lib.numerics.scaling import normalized

JOB, K, REPEATS = "eight eigenvectors", 8, 15
NOT_IN_MEAN = " (not in the mean)"
Solver = Callable[[Any], Matrix]  # the eigenvectors after the constant one


def ours(A: Any) -> Matrix:
    return ll.spectral_embedding(A, K).vectors[:, 1:]


def arpack(A: Any, **options: Any) -> Matrix:
    d = A @ np.ones(A.shape[0])
    values, vectors = eigsh(normalized(A, d), K, tol=1e-6, rng=0, **options)
    return vectors[:, np.argsort(values)[:-1]] / np.sqrt(d)[:, None]


def scikit_learn(A: Any) -> Matrix:
    return spectral_embedding(A, n_components=K - 1, random_state=0)


def scikit_network(A: Any) -> Matrix:
    return Spectral(K - 1, normalized=False).fit_transform(A)


# For each table: its peers, and the goal for the mean.
COMPARISONS: dict[str, tuple[dict[str, Solver], float]] = {
    "speed_eigenvectors": (
        {
            "eigsh at 1e-6": partial(arpack, which="LA"),
            "eigsh at 1e-6, shift and invert": partial(arpack, sigma=1 + 1e-6),
        },
        1.5,
    ),
    "speed_eigenvectors_defaults": (
        {"scikit-network": scikit_network, "scikit-learn": scikit_learn},
        2,
    ),
}


def inputs() -> Iterator[tuple[str, ll.Graph | None]]:
    rng = np.random.default_rng(1)
    yield "Cora-ML", ll.load_dataset("cora_ml")
    yield "ten planted communities", ll.planted_partition([10_000] * 10, 1.5e-3, 5.5e-5)
    yield "15-NN of moons", ll.knn_graph(make_moons(5000, noise=0.12, random_state=1)[0])
    yield "10-NN in 6 dimensions", ll.knn_graph(rng.normal(size=(20_000, 6)), 10)
    yield "10-NN in the plane", ll.knn_graph(rng.random((100_000, 2)), 10)
    yield "Pubmed" + NOT_IN_MEAN, optional_graph("pubmed")
    yield "BlogCatalog" + NOT_IN_MEAN, optional_graph("blogcatalog")


def largest_residual(A: Any, H: Matrix) -> str:
    """The largest ‖L_sym v − λv‖ within the span that was found, and the sum of its eigenvalues."""
    d = (A @ np.ones(A.shape[0]))[:, None]
    LH = d * H - A @ H
    values, mixes = linalg.eigh(H.T @ LH, H.T @ (d * H))
    residuals = (LH @ mixes - d * H @ mixes * values) / np.sqrt(d)
    return f"sum {values.sum():.6g}, residual {np.linalg.norm(residuals, axis=0).max():.0e}"


def fresh_process(solver: Solver) -> Pool:
    """A process that has done the solver's imports."""
    pool = Pool(1, threadpool_limits, (1,))  # ARPACK is quicker with one BLAS thread than two
    pool.apply(solver, (sparse.csr_matrix(1 - np.eye(300)),))
    return pool


def duel(label: str, A: Any, peer: str, solver: Solver) -> Race:
    """Median times. We and the peer take turns, so that both meet the same load on the machine."""
    mine, theirs = [], []
    with fresh_process(ours) as we, fresh_process(solver) as they:
        for _ in range(REPEATS if A.shape[0] < 50_000 else REPEATS // 3):
            seconds, H = we.apply(timed, (partial(ours, A),))
            mine.append(seconds)
            limit = 0.5 + 6 * seconds
            try:
                seconds, peer_H = they.apply_async(timed, (partial(solver, A),)).get(limit)
            except multiprocessing.TimeoutError:
                theirs, peer_H = [limit], None
                break
            theirs.append(seconds)
    quality = "stopped unfinished" if peer_H is None else largest_residual(A, peer_H)
    return Race(JOB, label, peer, median(mine), median(theirs), largest_residual(A, H), quality, 1)


def race(label: str, A: Any, peers: dict[str, Solver]) -> Race:
    """The duel with the peer that does best."""
    duels = [duel(label, A, *peer) for peer in peers.items()]
    return min(duels, key=lambda row: row.peer_seconds / row.seconds)


if __name__ == "__main__":
    races: dict[str, list[Race]] = {table: [] for table in COMPARISONS}
    for name, graph in inputs():
        if graph is None:
            for table, rows in races.items():
                rows += [Race(**row) for row in earlier_rows(table, "input", name)]
            continue
        A = sparse.csr_matrix(graph.standardized().adjacency, copy=True)
        for table, (peers, _) in COMPARISONS.items():
            races[table].append(race(f"{name}, {A.shape[0]:,} nodes", A, peers))
    for table, rows in races.items():
        means = stats.gmean(
            [(r.seconds, r.peer_seconds) for r in rows if NOT_IN_MEAN not in r.input]
        )
        mean = Race(
            JOB,
            "geometric mean",
            "the faster on each",
            means[0],
            means[1],
            "",
            "",
            COMPARISONS[table][1],
        )
        store(table, [mean, *rows])
