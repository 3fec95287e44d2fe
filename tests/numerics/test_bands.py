import numpy as np
import pytest
from scipy import sparse

from lectures_lib.numerics import bands, block_krylov


@pytest.mark.parametrize("n_rows", [1, 7, 8, 9, 30])
@pytest.mark.parametrize("columns", [(), (1,), (3,)])
def test_bands_multiply_as_the_dense_matrix_does(n_rows, columns, monkeypatch):
    monkeypatch.setattr(bands, "BAND", 8)
    rng = np.random.default_rng(n_rows)
    M = sparse.random_array((n_rows, 12), density=0.3, format="csr", rng=rng)
    X = rng.normal(size=(12, *columns))
    np.testing.assert_allclose(bands.BandedMatrix(M) @ X, M.toarray() @ X, strict=True)


@pytest.mark.parametrize("rank", [1, 4])
def test_a_qr_by_bands_is_a_qr(rank, monkeypatch):
    monkeypatch.setattr(block_krylov, "BAND", 16)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(101, rank)) @ rng.normal(size=(rank, 4))
    Q, R = block_krylov.tall_qr(X)
    np.testing.assert_allclose(Q @ np.triu(R), X, atol=1e-12)
    np.testing.assert_allclose(Q.T @ Q, np.eye(4), atol=1e-12)
