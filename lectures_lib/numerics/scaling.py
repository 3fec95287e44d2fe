"""Bringing the rows and columns of a matrix to a common scale."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from lectures_lib.numerics.arrays import Vector

DENSE_SHARE = 0.25  # of nonzero entries, from which dense products are the quicker


class Scaling(NamedTuple):
    """x ↦ z / √(1 + ‖z‖²), where z = (x − centre) / unit, column by column.

    The first step removes the columns' units. The second keeps a hub, a long document or an
    outlier from swamping the rest, and loses nothing, since it can be undone.
    """

    centre: Vector
    unit: Vector

    def apply(self, X: sparse.csr_array) -> Any:
        """The scaled rows in float32: sparse, unless few entries are zero."""
        Z = _standardized(X, self.centre, self.unit)
        Z.data /= np.repeat(np.sqrt(1 + Z.power(2).sum(axis=1)), np.diff(Z.indptr))
        Z = Z.astype(np.float32)
        return Z.toarray() if Z.nnz > DENSE_SHARE * Z.shape[0] * Z.shape[1] else Z


def fit_scaling(X: sparse.csr_array) -> Scaling:
    """Standardise measurements such as age; counts, which are mostly zero, keep their zeros."""
    n, n_columns = X.shape
    measured = np.flatnonzero(np.bincount(X.indices, minlength=n_columns) > n / 2)
    centre, unit = np.zeros(n_columns), abs(X).max(axis=0).toarray()
    table = X[:, measured].toarray()
    centre[measured] = table.mean(axis=0)
    unit[measured] = np.where(np.ptp(table, axis=0) > 0, table.std(axis=0), unit[measured])
    unit[unit == 0] = np.inf  # training can learn nothing about a column that is always zero
    lengths = np.sqrt(_standardized(X, centre, unit).power(2).sum(axis=1))
    typical = np.median(lengths[lengths > 0]) if lengths.any() else 1.0
    return Scaling(centre, unit * typical)


def drop_entries(X: Any, share: float, rng: np.random.Generator) -> Any:
    """Dropout: hide a share of a sparse matrix's entries, and scale the rest to keep the mean."""
    if share == 0 or not sparse.issparse(X):
        return X
    kept = np.flatnonzero(rng.random(X.nnz, dtype=np.float32) >= share)
    rows = (X.data[kept] / (1 - share), X.indices[kept], np.searchsorted(kept, X.indptr))
    return sparse.csr_array(rows, shape=X.shape)


def _standardized(X: sparse.csr_array, centre: Vector, unit: Vector) -> sparse.csr_array:
    Z = X - sparse.csr_array(np.ones((X.shape[0], 1))) @ sparse.csr_array(centre[None])
    Z.data /= unit[Z.indices]
    return Z


def normalized(matrix: sparse.csr_array, degrees: Vector) -> sparse.csr_array:
    """D^(-1/2) M D^(-1/2), for a matrix M and the diagonal of D."""
    scale = 1 / np.sqrt(degrees)
    entries = np.repeat(scale, np.diff(matrix.indptr))
    entries *= scale[matrix.indices]
    entries *= matrix.data
    return sparse.csr_array((entries, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)


def unit_rows(rows: Any) -> Any:
    """Rows scaled to length 1; a row of zeros stays. Any sparse matrix gives a ``csr_array``."""
    if sparse.issparse(rows):
        X = sparse.csr_array(rows)
        return sparse.diags_array(1 / np.maximum(np.sqrt(X.power(2).sum(axis=1)), 1e-12)) @ X
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)
