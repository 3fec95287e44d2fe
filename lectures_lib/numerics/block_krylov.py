"""Nearly the best approximation of low rank to a symmetric matrix, for a fixed amount of work."""

from functools import partial
from typing import Any

import numpy as np
from scipy.linalg import qr

from lectures_lib.numerics.arrays import Matrix, Vector
from lectures_lib.numerics.bands import BAND
from lectures_lib.numerics.checks import check_memory
from lectures_lib.numerics.eigensolver import fixed_signs, one_blas_thread
from lectures_lib.numerics.progress import progress

BLOCK = 16  # vectors multiplied at a time: in float32, a row of them fills one cache line


def dominant_eigenpairs(M: Any, n: int, K: int, *, seed: int) -> tuple[Vector, Matrix]:
    """Estimates of the K eigenpairs of largest |λ|, from the span of X, MX, M²X, … for random X.

    Where eigenvalues crowd together, as on a long chain, the vectors come out as mixtures of
    their eigenvectors. Those approximate M just as well, so there is no need to wait for them to
    separate (Musco and Musco, 2015).
    """
    size = min(n, 6 * K + 128)
    check_memory(n * (4.0 * size + 24 * K), f"Finding {K} singular vectors", "Ask for fewer.")
    rng = np.random.default_rng(seed)
    V, T = np.empty((size, n), np.float32), np.zeros((size, size))  # T = V M Vᵀ
    X = rng.standard_normal((n, BLOCK), np.float32)
    with one_blas_thread():
        for start in progress(range(0, size, BLOCK), "Singular vectors"):
            stop = min(start + BLOCK, size)
            V[start:stop] = _new_directions(X[:, : stop - start], V[:start], rng).T
            X = M @ np.ascontiguousarray(V[start:stop].T)
            overlaps = V[:stop] @ X
            T[start:stop, :stop] = overlaps.T  # eigh reads only the lower triangle
            X -= V[:stop].T @ overlaps
        values, mixes = np.linalg.eigh(T)
        best = np.argsort(-abs(values), kind="stable")[:K]
        return values[best], fixed_signs(V.T @ mixes[:, best].astype(np.float32))


def _new_directions(X: Matrix, V: Matrix, rng: np.random.Generator) -> Matrix:
    """Orthonormal columns that span X, once more cleared of what rounding left along V's rows."""
    Q = tall_qr(X)[0]
    Q, R = tall_qr(Q - V.T @ (V @ Q))
    lost = abs(R.diagonal()) < 0.1  # X had no such direction, so any new one will do
    if lost.any():
        Q[:, lost] = rng.standard_normal((len(Q), lost.sum()), np.float32)
        for _ in range(2):
            Q = tall_qr(Q - V.T @ (V @ Q))[0]
    return Q


def tall_qr(X: Matrix) -> tuple[Matrix, Matrix]:
    """X = QR, by bands of rows that fit in the cache, and then for their stacked Rs."""
    thin_qr = partial(qr, mode="economic", check_finite=False)
    if len(X) <= 2 * BAND:
        return thin_qr(X)
    Qs, Rs = zip(*map(thin_qr, np.array_split(X, len(X) // BAND)), strict=True)
    mixes, R = thin_qr(np.vstack(Rs))
    return np.vstack([Q @ mix for Q, mix in zip(Qs, np.split(mixes, len(Qs)), strict=True)]), R
