"""Quick products of one symmetric matrix with many vectors, one after another."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from lectures_lib.numerics.arrays import Nodes, Vector
from lectures_lib.numerics.lanczos import Product
from lectures_lib.numerics.progress import progress

SHORT_ROWS = 32  # entries a row, below which sorting the rows pays on one thread
SHARED_SIZE = 300_000  # from this many entries on, a second thread pays for its waking


class OutOfPatience(ValueError):
    """An iteration used up the products that it was allowed."""


def by_row_length(matrix: Any) -> tuple[Any, Nodes | slice, Nodes | slice]:
    """The matrix with its nodes renumbered, the old number of each new node, and the reverse.

    On short rows of uneven length, a processor spends most of a product on guessing wrongly where
    each row ends. In order of length, the product is up to three times as quick.
    """
    if (
        not sparse.issparse(matrix)
        or matrix.nnz * _n_threads(matrix) > SHORT_ROWS * matrix.shape[0]
    ):
        return matrix, slice(None), slice(None)
    M = sparse.csr_array(matrix)
    old = np.argsort(np.diff(M.indptr).clip(max=255).astype(np.uint8), kind="stable")
    new = np.empty(len(old), M.indices.dtype)
    new[old], rows = np.arange(len(old)), M[old]
    return sparse.csr_array((rows.data, new.take(rows.indices), rows.indptr), M.shape), old, new


@contextmanager
def multiplying(matrix: Any, patience: float) -> Iterator[Product]:
    """The product with a matrix: counted, shown as progress, and on two cores if it is large."""
    halves = _halves(matrix) if _n_threads(matrix) == 2 else None
    n_products = 0

    def product(x: Vector) -> Vector:
        nonlocal n_products
        n_products += 1
        if n_products > patience:
            raise OutOfPatience(
                f"The eigenvalues lie too close together to separate in {patience:,.0f} steps. "
                "Even out the edge weights, or ask for fewer."
            )
        bar.update()
        if halves is None:
            return matrix @ x
        lower = helper.submit(halves[1].dot, x)
        upper = halves[0] @ x
        # If the other core has not even begun, it is busy, and waiting would cost more.
        return np.concatenate([upper, halves[1] @ x if lower.cancel() else lower.result()])

    with ThreadPoolExecutor(1) as helper, progress(None, "Eigenvectors") as bar:
        yield product


def _n_threads(matrix: Any) -> int:
    return 2 if sparse.issparse(matrix) and matrix.nnz >= SHARED_SIZE else 1


def _halves(matrix: Any) -> list[sparse.csr_array]:
    """The upper and the lower rows, with equally many entries, sharing the matrix's memory."""
    M, halves = sparse.csr_array(matrix), []
    for first, last in pairwise([0, np.searchsorted(M.indptr, M.nnz // 2), M.shape[0]]):
        starts = M.indptr[first : last + 1]
        entries = slice(starts[0], starts[-1])
        half = sparse.csr_array((last - first, M.shape[1]))  # its constructor would copy the slices
        half.data, half.indices, half.indptr = (
            M.data[entries],
            M.indices[entries],
            starts - starts[0],
        )
        halves.append(half)
    return halves
