"""A large sparse matrix in bands of rows, so that its product with an embedding suits the cache."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from lectures_lib.numerics.arrays import Matrix

BAND = 2**14  # rows
THREADS = 2  # each has rows of its own, so their timing cannot change the result


class BandedMatrix:
    """Taken column by column, a band reads X in order and writes within the cache.

    Row by row, a product with a million rows would wait for memory at every entry.
    """

    def __init__(self, M: sparse.csr_array) -> None:
        self.n_rows = M.shape[0]
        if self.n_rows <= BAND:  # it fits in the cache as it is; sorted, it adds in the same order
            self.bands = {0: M.sorted_indices()}
        else:
            firsts = range(0, self.n_rows, BAND)
            self.bands = {first: M[first : first + BAND].tocsc().tocoo() for first in firsts}

    def __matmul__(self, X: Matrix) -> Matrix:
        if self.n_rows <= BAND:
            return self.bands[0] @ X
        result = np.empty((self.n_rows, *X.shape[1:]), np.result_type(self.bands[0].dtype, X))

        def fill(first: int) -> None:
            result[first : first + BAND] = self.bands[first] @ X

        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(fill, self.bands))
        return result
