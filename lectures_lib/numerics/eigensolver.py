"""The package's one sparse symmetric eigensolver. It finds every copy of a repeated eigenvalue."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from lectures_lib.numerics.arrays import Matrix, Vector
from lectures_lib.numerics.chebyshev import Chebyshev
from lectures_lib.numerics.checks import check_count, check_memory
from lectures_lib.numerics.lanczos import Lanczos, Product, basis_size
from lectures_lib.numerics.orthonormal import ROUNDING
from lectures_lib.numerics.products import by_row_length, multiplying
from lectures_lib.numerics.second_look import has_missed

DENSE_SIZE = 200  # up to this many rows, a dense solve is the quickest
PATIENCE = 10**6  # products; a chain of n nodes needs about 4n
STALLED = 8  # times the size of the basis, in products

Tolerance: TypeAlias = Callable[[Vector], Vector]  # the residual allowed for each eigenvalue

_thread_pools = cache(ThreadpoolController)


def largest_eigenpairs(
    matrix: Any,
    k: int,
    *,
    seed: int = 0,
    tolerance: Tolerance = lambda values: 1e-8 * abs(values),
    known: Matrix | None = None,
    patience: float = PATIENCE,
) -> tuple[Vector, Matrix]:
    """The k largest eigenvalues, descending, and orthonormal eigenvectors as columns.

    Parameters
    ----------
    matrix
        A symmetric M: sparse, dense or a LinearOperator.
    tolerance
        The iteration stops when ‖Mv − λv‖ ≤ tolerance(λ), or when only rounding is left.
    known
        Orthonormal eigenvectors, as columns, to leave out of the search.
    patience
        Raise OutOfPatience after this many products with M.
    """
    n = matrix.shape[0]
    rows = np.empty((0, n)) if known is None else np.ascontiguousarray(known.T)
    check_count("The number of eigenvectors", k, most=n - len(rows), why="the number of nodes")
    with one_blas_thread():
        if is_small(n, k + len(rows)):
            values, rows = _dense_search(matrix, k, rows)
        else:
            check_memory(16 * n * basis_size(k), f"Finding {k} eigenvectors", "Ask for fewer.")
            rng = np.random.default_rng(seed)
            matrix, old, new = by_row_length(matrix)
            with multiplying(matrix, patience) as product:
                values, rows = _search(product, k, rows[:, old], tolerance, rng)
            rows = rows[:, new]
    return values, fixed_signs(rows.T)


def one_blas_thread() -> Any:
    """A context in which rounding, and so the breaking of ties, is the same on any machine size."""
    return _thread_pools().limit(limits=1, user_api="blas")


def is_small(n: int, k: int) -> bool:
    """Whether k eigenpairs of an n × n matrix come from a dense solve."""
    return n <= max(DENSE_SIZE, 3 * basis_size(k))


def fixed_signs(vectors: Matrix) -> Matrix:
    """Flip columns so that the first of each one's largest entries is positive."""
    sizes = np.abs(vectors)
    # Symmetric graphs have ties, which rounding must not decide.
    leaders = (sizes >= 0.999 * sizes.max(axis=0)).argmax(axis=0)
    return vectors * np.sign(vectors[leaders, np.arange(vectors.shape[1])])


def _search(
    product: Product, k: int, known: Matrix, tolerance: Tolerance, rng: np.random.Generator
) -> tuple[Vector, Matrix]:
    values, rows, last, count = np.empty(0), known[:0], -np.inf, k
    for _ in range(k + 1):  # each round but the last finds at least one of the k
        more, more_rows, run, p = _converge(
            product, count, np.vstack([known, rows]), tolerance, rng
        )
        if more[0] <= last:
            break
        best = np.argsort(-np.r_[values, more], kind="stable")[:k]
        values, rows = np.r_[values, more][best], np.vstack([rows, more_rows])[best]
        # One start vector shows one direction of each eigenspace. Another copy of the last
        # eigenvalue would change nothing, but a copy of an earlier one belongs in the answer.
        last = values[-1] + tolerance(values)[-1] + 100 * ROUNDING * abs(values).max()
        earlier = values[values > last]
        if not len(earlier) or not has_missed(run, count, p(0.99 * earlier[-1] + 0.01 * last), rng):
            break
        count = (len(earlier) + 1) // 2
        del run  # its basis is most of our memory
    return values, rows


def _converge(
    product: Product, k: int, known: Matrix, tolerance: Tolerance, rng: np.random.Generator
) -> tuple[Vector, Matrix, Lanczos, Chebyshev]:
    """The k largest eigenpairs that show from one random vector, and the run that found them.

    Lanczos runs on p(M), at first with p(λ) = λ. Where the eigenvalues crowd so that it stalls, it
    starts again with a steeper p, which gets more out of each vector that it holds.
    """
    p, size = Chebyshev(), basis_size(k)
    run = Lanczos(product, rng.standard_normal(size=known.shape[1:]), size, known, rng)
    low, norm, n_steps, wait = np.inf, 0.0, 0, k + 8
    while True:  # the product counts its calls, and so ends this
        for _ in range(min(wait, size - run.steps)):
            run.step()
            n_steps += 1
        found = run.estimates()
        values = p.inverse(found.values)
        low, norm = min(low, values[-1]), max(norm, abs(values).max())
        errors = p.residuals(found.values[:k], found.residuals[:k])
        goals = tolerance(values[:k]) + ROUNDING * norm
        if (errors <= goals).all():
            return values[:k], run.vectors(found.mixes[:k]), run, p
        # On a small matrix, estimates cost several steps: wait until they may be good enough.
        digits_left = min(np.log10((errors / goals).max()), 16)
        wait = 1 + int(n_steps * digits_left / 18)
        steeper = Chebyshev.damping(low - 0.01 * (values[0] - low), values[k + 7], values[0])
        if (
            n_steps * p.degree > STALLED * size
            and digits_left > 2
            and steeper.degree > 2 * p.degree
        ):
            p, start = steeper, run.vectors(found.mixes[:k].sum(axis=0))
            run, n_steps, wait = Lanczos(p.of(product), start, size, known, rng), 0, size
        elif run.steps == size:
            run.restart(found, keep=k + k // 3 + 8)


def _dense_search(matrix: Any, k: int, known: Matrix) -> tuple[Vector, Matrix]:
    n = matrix.shape[0]
    check_memory(40 * n**2, f"A dense eigensolve of {n:,} nodes", "Ask for fewer eigenvectors.")
    dense = matrix.toarray() if sparse.issparse(matrix) else matrix @ np.eye(n)
    # No eigenvalue exceeds the largest absolute row sum, so this sinks the known ones below all.
    sunk = dense - 3 * (abs(dense).sum(axis=1).max() or 1) * known.T @ known
    values, vectors = np.linalg.eigh(sunk)
    return values[::-1][:k], vectors.T[::-1][:k]
