import numpy as np
import pytest
from scipy import sparse

from lectures_lib.numerics import bands


@pytest.mark.parametrize("n_rows", [1, 7, 8, 9, 30])
@pytest.mark.parametrize("columns", [(), (1,), (3,)])
def test_bands_multiply_as_the_dense_matrix_does(n_rows, columns, monkeypatch):
    monkeypatch.setattr(bands, "BAND", 8)
    rng = np.random.default_rng(n_rows)
    M = sparse.random_array((n_rows, 12), density=0.3, format="csr", rng=rng)
    X = rng.normal(size=(12, *columns))
    np.testing.assert_allclose(bands.BandedMatrix(M) @ X, M.toarray() @ X, strict=True)
