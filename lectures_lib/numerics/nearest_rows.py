"""For each row of a matrix, the rows with the largest dot products, without trying all pairs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from lectures_lib.numerics.arrays import Matrix, Nodes, Vector
from lectures_lib.numerics.progress import progress

BLOCK_ROWS = 512  # compared at once, and the most in a leaf of a tree
N_TREES = 6
JITTER = 1e-5  # breaks ties at random; otherwise a few of many equal rows would become hubs


def nearest_rows_exactly(rows: Any, k: int, rng: np.random.Generator) -> tuple[Nodes, Matrix]:
    """Each row's k best other rows, in no order, and the dot products. The time grows with n²."""
    n = rows.shape[0]
    jitter = JITTER * rng.random((min(n, BLOCK_ROWS), n), dtype=np.float32)
    blocks = [_best(rows, first, k, jitter) for first in range(0, n, BLOCK_ROWS)]
    return np.vstack([block[0] for block in blocks]), np.vstack([block[1] for block in blocks])


def nearest_rows(rows: Matrix, k: int, rng: np.random.Generator) -> tuple[Nodes, Matrix]:
    """Most of each unit row's k best other rows, and the dot products, in time n log n.

    A random projection tree halves the rows again and again, and only those that end in one leaf
    are compared. Near rows that one tree parts, another is likely to keep together.
    """
    n, leaf_size = len(rows), max(BLOCK_ROWS, 4 * k)
    rows = rows.astype(np.float32, copy=False)
    if n <= N_TREES * leaf_size:
        return nearest_rows_exactly(rows, k, rng)
    jitter = JITTER * rng.random((leaf_size, leaf_size), dtype=np.float32)
    nearest, products = np.full((n, k), -1), np.full((n, k), -np.inf, dtype=np.float32)
    for _ in progress(range(N_TREES), "Similar nodes"):
        for leaf in _leaves(rows, leaf_size, rng):
            places, new_products = _best(rows[leaf], 0, k, jitter)
            both = np.hstack([nearest[leaf], leaf[places]])
            values = np.hstack([products[leaf], new_products])
            values[:, k:][(both[:, k:, None] == both[:, None, :k]).any(axis=2)] = -np.inf
            best = np.argpartition(values, -k, axis=1)[:, -k:]
            nearest[leaf] = np.take_along_axis(both, best, axis=1)
            products[leaf] = np.take_along_axis(values, best, axis=1)
    return nearest, products


def row_products(left: Any, right: Any, i: Nodes, j: Nodes) -> Vector:
    """left[i] · right[j] for each pair (i, j), a block at a time. Both are dense, or sparse."""
    width = 1 + left.nnz // left.shape[0] if sparse.issparse(left) else left.shape[1]
    products, step = np.empty(len(i)), 1 + 2**18 // width
    for first in range(0, len(i), step):
        a, b = left[i[first : first + step]], right[j[first : first + step]]
        block = (a * b).sum(axis=1) if sparse.issparse(a) else np.vecdot(a, b)
        products[first : first + step] = block
    return products


def _best(rows: Any, first: int, k: int, jitter: Matrix) -> tuple[Nodes, Matrix]:
    products = rows[first : first + len(jitter)] @ rows.T
    products = products.toarray() if sparse.issparse(products) else products
    np.fill_diagonal(products[:, first:], -np.inf)
    jittered = products + jitter[: len(products), : products.shape[1]]
    best = np.argpartition(jittered, -k, axis=1)[:, -k:].copy()
    return best, np.take_along_axis(products, best, axis=1)


def _leaves(rows: Matrix, leaf_size: int, rng: np.random.Generator) -> Iterator[Nodes]:
    waiting = [rng.permutation(len(rows))]
    while waiting:
        group = waiting.pop()
        if len(group) <= leaf_size:
            yield group
            continue
        points = rows[group]
        a, b = rng.integers(len(group), size=2)
        half = len(group) // 2
        order = np.argpartition(points @ (points[a] - points[b]), half)
        waiting += [group[order[:half]], group[order[half:]]]
