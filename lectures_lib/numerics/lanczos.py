"""The Lanczos iteration: eigenpairs of a symmetric M, from nothing but products M x.

The rows of V are an orthonormal basis of span(x, Mx, M²x, …). In that basis M is the small
matrix T = V M Vᵀ, whose extreme eigenpairs soon approach those of M. Since M is symmetric, T is
tridiagonal, so each new row of V needs only the two before it.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.linalg.blas import daxpy, ddot  # y += a x and x · y, with less overhead than NumPy's

from lectures_lib.numerics.arrays import Matrix, Vector
from lectures_lib.numerics.orthonormal import OrthonormalRows

Product: TypeAlias = Callable[[Vector], Vector]  # x -> M x, for a symmetric M


class Estimates(NamedTuple):
    """Eigenvalues θ of T, descending, with ±‖Mv − θv‖ for the vector v = mix · V of each."""

    values: Vector
    residuals: Vector
    mixes: Matrix


def basis_size(k: int) -> int:
    """How many vectors the iteration holds while it looks for k eigenpairs."""
    return 2 * k + 40


class Lanczos:
    """The iteration from a start vector, kept orthogonal to the rows of ``known``."""

    def __init__(
        self, product: Product, start: Vector, size: int, known: Matrix, rng: np.random.Generator
    ) -> None:
        self.product, self.size = product, size
        self.basis = OrthonormalRows(start, size + 1, known, rng)
        self.T = np.zeros((size + 1, size + 1))  # only its lower triangle is filled in
        self.steps = self.kept = 0

    def step(self) -> None:
        """Multiply the newest vector by M. What is new in the result is the next vector."""
        V, T, j = self.basis.rows, self.T, self.steps
        w = self.product(V[j])
        if j == self.kept:  # at a restart, the row of T is full
            w -= T[j, :j] @ V[:j]
        else:
            w = daxpy(V[j - 1], w, a=-T[j, j - 1])
        T[j, j] = along = ddot(V[j], w)
        w = daxpy(V[j], w, a=-along)
        T[j + 1, j] = self.basis.append(w, scale=abs(along))
        self.steps += 1

    def estimates(self) -> Estimates:
        """M Vᵀ differs from Vᵀ T only in its last column, which gives the residuals for free."""
        j = self.steps
        values, mixes = np.linalg.eigh(self.T[:j, :j])
        values, mixes = values[::-1], mixes.T[::-1]
        return Estimates(values, self.T[j, j - 1] * mixes[:, -1], mixes)

    def vectors(self, mixes: Matrix) -> Matrix:
        """Estimated eigenvectors of M, as rows."""
        return mixes @ self.basis.rows[: self.steps]

    def restart(self, found: Estimates, keep: int) -> None:
        """Make room: keep the best estimates and the newest vector (Wu and Simon, 2000)."""
        self.basis.shrink(self.vectors(found.mixes[:keep]))
        self.T[:] = 0
        self.T[:keep, :keep] = np.diag(found.values[:keep])
        self.T[keep, :keep] = found.residuals[:keep]
        self.steps = self.kept = keep
