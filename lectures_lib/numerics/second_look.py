"""A second look for eigenvalues that one start vector cannot see."""

import numpy as np
from scipy.linalg.blas import daxpy, ddot, dscal

from lectures_lib.numerics.arrays import Matrix, Vector
from lectures_lib.numerics.lanczos import Lanczos, Product
from lectures_lib.numerics.orthonormal import project_out

MISS_RATE = 1e-5  # about the chance that an eigenvalue is overlooked
LEAK = 1e-6  # the share of a residual that may lie along the known vectors


def has_missed(run: Lanczos, n_found: int, level: float, rng: np.random.Generator) -> bool:
    """Whether M may have an eigenvalue of at least ``level`` beside the first that a run found.

    If it has none, level·I − M is positive beside them. The run's other estimates meet the rest of
    the space only through its newest vector q, so eliminating them (a Schur complement) changes M
    there by a multiple of q qᵀ. That takes the nearest eigenvalues away, and halves the search.
    """
    values, residuals, _ = (part[n_found:] for part in run.estimates())
    if values[0] >= level:
        return True
    j = run.steps
    last, q = run.basis.rows[j - 1 : j + 1]
    change = (residuals**2 / (level - values)).sum() * q - run.T[j, j - 1] * last

    def remainder(x: Vector) -> Vector:
        return daxpy(change, run.product(x), a=ddot(q, x))

    return reaches(remainder, level, run.basis.before_newest, rng)


def reaches(product: Product, level: float, known: Matrix, rng: np.random.Generator) -> bool:
    """Whether M may have an eigenvalue of at least ``level`` orthogonal to ``known``.

    Run conjugate gradients on (level·I − M) x = noise. No residual can shrink along such an
    eigenvector, where it starts at about 1, and nor can an average of them. So either the best
    average vanishes and there is none, or we meet a direction in which the matrix is not positive.
    """
    residual = project_out(rng.standard_normal(size=known.shape[1:]), known)
    direction, squared = residual.copy(), ddot(residual, residual)
    tripwire = known.sum(axis=0)  # one product with it shows a leak along any known vector
    precision = 0.0  # the residuals are orthogonal, so the best average has length² 1 / precision
    for _ in range(10 * len(residual)):
        if squared < MISS_RATE**2 or (precision := precision + 1 / squared) > MISS_RATE**-2:
            return False
        image = daxpy(direction, product(direction), a=-level)
        curvature = -ddot(direction, image)
        if curvature <= 0:
            break
        residual = daxpy(image, residual, a=squared / curvature)
        if ddot(tripwire, residual) ** 2 > LEAK**2 * squared:
            residual, direction = project_out(residual, known), project_out(direction, known)
        previous, squared = squared, ddot(residual, residual)
        direction = daxpy(residual, dscal(squared / previous, direction))
    return True
