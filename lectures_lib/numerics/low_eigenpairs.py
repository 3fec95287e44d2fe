"""Eigenpairs next to a known end of a spectrum, by the route that suits the graph."""

from contextlib import suppress

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator

from lectures_lib.numerics.arrays import Matrix, Vector
from lectures_lib.numerics.eigensolver import is_small, largest_eigenpairs
from lectures_lib.numerics.grouping import by_size
from lectures_lib.numerics.linear_systems import cost_in_products, factorized, survey
from lectures_lib.numerics.orthonormal import project_out
from lectures_lib.numerics.products import OutOfPatience

THIN = 30  # width² / n stays near 10 to 30 for points in a plane; in more dimensions it grows
SHIFT = 1e-10  # added to L, relative to its diagonal, so that it has an inverse
TOLERANCE = 1e-6  # on residuals; the error of an eigenvalue is about the square of that
CROWDED = 2_000  # products, after which a thin graph is better off with factors


def smallest_eigenpairs(
    diagonal: Vector, M: sparse.csr_array, k: int, root: Vector, *, seed: int
) -> tuple[Vector, Matrix]:
    """The k smallest eigenpairs of L = diagonal − M, where L root = 0 on each component."""
    n_reached, width = survey(M, int(root.argmax()))
    null = root[:, None]
    if n_reached < len(root):
        rank = by_size(connected_components(M, directed=False)[1])
        null = null * (rank[:, None] == np.arange(min(k, rank.max() + 1)))
    vectors = null = null / np.linalg.norm(null, axis=0)
    values, n_zeros = np.zeros(k), null.shape[1]
    if n_zeros < k:
        if n_zeros > 1:
            width = max(survey(M, node).width for node in null.argmax(axis=0))
        values[n_zeros:], rest = _beyond_null_space(diagonal, M, k - n_zeros, null, width, seed)
        vectors = np.vstack([null.T, rest.T]).T
    return np.maximum(values, 0), vectors


def largest_below(
    M: sparse.csr_array, k: int, ceiling: float, *, seed: int
) -> tuple[Vector, Matrix]:
    """``largest_eigenpairs`` of an M with none above ``ceiling``, which keeps long chains quick."""
    with suppress(OutOfPatience):
        return largest_eigenpairs(M, k, seed=seed, patience=CROWDED + 20 * k)
    n = M.shape[0]
    rank = by_size(connected_components(M, connection="strong")[1])
    width = survey(M, int(rank.argmin())).width
    if width**2 > THIN * n:
        return largest_eigenpairs(M, k, seed=seed)
    gaps, vectors = _by_inverse(ceiling * sparse.eye_array(n) - M, k, np.empty((n, 0)), width, seed)
    return ceiling - gaps, vectors


def _beyond_null_space(
    diagonal: Vector, M: sparse.csr_array, k: int, null: Matrix, width: int, seed: int
) -> tuple[Vector, Matrix]:
    """Multiply by L where that converges quickly, and by its inverse where that is cheap.

    A long thin graph has tiny gaps between its eigenvalues, which the inverse pulls apart, and it
    has small separators, so its factors are sparse. A social network has neither.
    """
    n, shift = len(diagonal), diagonal.min()

    def tolerance(values: Vector) -> Vector:
        # Relative to 1 − λ, the walk's eigenvalue, as in ARPACK; but a small λ keeps its digits.
        sizes = abs(shift - values)
        return TOLERANCE * np.clip(1 - sizes, sizes, 10 * sizes)

    if is_small(n, k + null.shape[1]) or width**2 > THIN * n:
        # Very uneven weights can stall the iteration: give it the time the factors would take.
        patience = 4000 + 100 * k + cost_in_products(M, width)
        turned = M - sparse.diags_array(diagonal - shift) if np.ptp(diagonal) else M  # shift − L
        with suppress(OutOfPatience):
            values, vectors = largest_eigenpairs(
                turned, k, seed=seed, tolerance=tolerance, known=null, patience=patience
            )
            return shift - values, vectors
    return _by_inverse(sparse.diags_array(diagonal, format="csr") - M, k, null, width, seed)


def _by_inverse(
    L: sparse.csr_array, k: int, null: Matrix, width: int, seed: int
) -> tuple[Vector, Matrix]:
    solve = factorized(L + SHIFT * L.diagonal().max() * sparse.eye_array(L.shape[0]), width)
    inverse = LinearOperator(
        L.shape, lambda x: project_out(solve(project_out(x, null.T)), null.T), dtype=float
    )
    _, vectors = largest_eigenpairs(
        inverse, k, seed=seed, tolerance=lambda values: TOLERANCE / 10 * values, known=null
    )
    values = (vectors * (L @ vectors)).sum(axis=0)
    order = np.argsort(values, kind="stable")
    return values[order], vectors[:, order]
