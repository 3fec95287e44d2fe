"""A spectral embedding in which every node counts alike, so that whiskers cannot take it over."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from lectures_lib.numerics.arrays import Matrix
from lectures_lib.numerics.bands import BandedMatrix
from lectures_lib.numerics.checks import check_memory
from lectures_lib.numerics.progress import progress
from lectures_lib.numerics.scaling import unit_rows
from lectures_lib.spectral.pagerank import walk_matrix

STAY = 0.25  # the chance that the walk stays put, which damps the negative eigenvalues
STEPS_PER_ROUND = 3
MOST_FADING = 200  # steps


class LazyWalk:
    """¼ I + ¾ D⁻¹A in float32, to be multiplied by an embedding.

    A node whose degree is below ``least_degree`` makes up the difference by weak edges to all.
    """

    def __init__(self, A: sparse.csr_array, least_degree: float = 0) -> None:
        self.n_nodes = n = A.shape[0]
        follows = np.minimum(A.sum(axis=1) / least_degree, 1) if least_degree else np.ones(n)
        P = sparse.diags_array((1 - STAY) * follows, format="csr") @ walk_matrix(A)
        self.steps = BandedMatrix((P + STAY * sparse.eye_array(n, format="csr")).astype(np.float32))
        self.jumps = ((1 - STAY) * (1 - follows)).astype(np.float32)

    def __matmul__(self, Z: Matrix) -> Matrix:
        moved = self.steps @ Z
        return moved + np.outer(self.jumps, Z.mean(axis=0)) if self.jumps.any() else moved


def sphere_embedding(P: LazyWalk, n_columns: int, n_rounds: int, seed: int) -> Matrix:
    """Smooth random points along the walk P, keeping them spread out and on the unit sphere.

    Without ``unit_rows`` this is subspace iteration, and finds the walk's leading eigenvectors.
    With it, no few nodes can make a direction their own by moving far out along it.
    """
    check_memory(24.0 * P.n_nodes * n_columns, "This embedding", "Ask for fewer clusters.")
    Z = np.random.default_rng(seed).standard_normal((P.n_nodes, n_columns), dtype=np.float32)
    for _ in progress(range(n_rounds), "Smoothing"):
        Z = spread_out(Z)
        for _ in range(STEPS_PER_ROUND):
            Z = P @ Z
        Z = unit_rows(Z)
    return Z


def spread_out(Z: Matrix) -> Matrix:
    """Centred, orthonormal columns with the same span; a direction that has died out stays 0."""
    Z = Z - np.ones(len(Z), Z.dtype) @ Z / len(Z)
    variances, axes = np.linalg.eigh((Z.T @ Z).astype(float))
    alive = variances > max(1e-5 * variances[-1], 1e-9)
    return Z @ (axes / np.sqrt(np.where(alive, variances, np.inf))).astype(Z.dtype)


def faded(P: LazyWalk, Z: Matrix, levels: Iterable[float]) -> Iterator[tuple[Matrix, bool]]:
    """Smooth Z until its squared length has fallen to each level in turn, and say if it got there.

    Each of its orthonormal directions starts with length 1, and the rough ones fade first. So a
    level is about the number of directions that are left, however fast or slow the walk mixes.
    """
    Z, steps = spread_out(Z), iter(progress(range(MOST_FADING), "Fading"))
    for level in levels:
        while np.vdot(Z, Z) > level and next(steps, None) is not None:
            Z = P @ Z
        yield Z, bool(np.vdot(Z, Z) <= level)
