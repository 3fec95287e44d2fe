from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lectures_lib.numerics import low_rank


@given(st.integers(0, 2**32 - 1), st.integers(1, 6), st.sampled_from([1e-9, 0.5]))
def test_the_largest_entries_are_those_of_the_dense_matrix(seed, k, floor):
    rng = np.random.default_rng(seed)
    V = rng.normal(size=(60, 4)) * rng.lognormal(size=(60, 1)) * (rng.random((60, 1)) > 0.1)
    mu = rng.normal(size=4)
    dense = V * mu @ V.T
    np.fill_diagonal(dense, 0)
    kept = (dense >= np.sort(dense)[:, [-k]]) & (dense > floor)
    with patch.multiple(low_rank, N_LONGEST=4, BLOCK_ENTRIES=100):
        found = low_rank.largest_entries(mu, V, k, floor)
    np.testing.assert_allclose(found.toarray(), dense * kept, atol=1e-9)
