"""Which nodes are alike, judged by their attributes alone."""

from typing import Any

import numpy as np
from scipy import sparse

from lectures_lib.numerics.arrays import Matrix
from lectures_lib.numerics.nearest_rows import nearest_rows, nearest_rows_exactly, row_products
from lectures_lib.numerics.scaling import unit_rows

EXACT_SIZE = 5000  # up to this many nodes, all pairs are compared
MEASURED = 0.25  # with this share of nonzero entries, a table holds measurements and not words
SHORTLIST = 3  # times the number of neighbours wanted


def holds_measurements(X: sparse.csr_array) -> bool:
    """Whether a table holds measurements, such as coordinates, and not words or categories."""
    return bool(X.nnz > MEASURED * X.shape[0] * X.shape[1] and (X.data != 1).any())


def attribute_rows(attributes: Any, like: Any = None) -> Any:
    """Rows of length 1, or 0, whose dot products say how alike two nodes are.

    Words get TF-IDF weights, so that a rare word counts for more, and stay sparse. Measurements,
    such as coordinates, are standardised, and gain a constant column so that angles can tell near
    points from far ones. The weights come from the table ``like``, if one is given.
    """
    X = sparse.csr_array(attributes, dtype=np.float64)
    known = X if like is None else sparse.csr_array(like, dtype=np.float64)
    n, n_columns = known.shape
    if holds_measurements(known):
        table = known.toarray()
        spread = np.where(np.ptp(table, axis=0) > 0, table.std(axis=0), np.inf)
        return unit_rows(np.c_[(X.toarray() - table.mean(axis=0)) / spread, np.ones(X.shape[0])])
    holders = np.bincount(known.indices, minlength=n_columns)
    idf = 1 + np.log((1 + n) / (1 + holders))
    # A column that most nodes fill, such as a year, must not swamp the words by its size.
    unit = np.where(holders > n / 2, np.maximum(abs(known).max(axis=0).toarray(), 1), 1)
    return unit_rows(X @ sparse.diags_array(idf / unit))


def leading_columns(rows: Any, n_columns: int, seed: int) -> Matrix:
    """The rows in the basis of their leading singular vectors, by a randomised SVD."""
    from sklearn.utils.extmath import randomized_svd

    rows = rows.astype(np.float32)
    if rows.shape[1] <= n_columns:
        return rows.toarray() if sparse.issparse(rows) else rows
    U, sigma, _ = randomized_svd(rows, n_columns, n_iter=4, random_state=seed)
    return U * sigma


def most_similar(attributes: Any, n_neighbors: int, *, seed: int = 0) -> sparse.csr_array:
    """Row i holds the cosine between node i and each of the nodes most like it.

    The matrix is not symmetric. A node has fewer entries if fewer others have a positive cosine.
    Above 5,000 nodes the search is approximate and near-linear: it draws up a shortlist in 64
    dimensions, and ranks that by the true cosine.
    """
    rows, rng = attribute_rows(attributes), np.random.default_rng(seed)
    n = rows.shape[0]
    k = min(n_neighbors, n - 1)
    if k == 0:
        return sparse.csr_array((n, n))
    if n <= EXACT_SIZE:
        nearest, cosines = nearest_rows_exactly(rows, k, rng)
    else:
        points = unit_rows(leading_columns(rows, 64, seed))
        shortlist, _ = nearest_rows(points, min(SHORTLIST * k, n - 1), rng)
        owners = np.repeat(np.arange(n), shortlist.shape[1])
        cosines = row_products(rows, rows, owners, shortlist.ravel()).reshape(n, -1)
        best = np.argpartition(cosines, -k, axis=1)[:, -k:]
        nearest = np.take_along_axis(shortlist, best, axis=1)
        cosines = np.take_along_axis(cosines, best, axis=1)
    i, place = np.nonzero(cosines > 1e-9)
    return sparse.csr_array((cosines[i, place], (i, nearest[i, place])), shape=(n, n))
