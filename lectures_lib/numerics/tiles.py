"""A large sparse symmetric matrix in square tiles, so that a product works within the cache."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
from scipy import sparse

from lectures_lib.numerics.arrays import Matrix, Nodes
from lectures_lib.numerics.bands import THREADS
from lectures_lib.numerics.progress import progress

TILE = 2**15  # rows of a tile


class TiledMatrix:
    """max(M, Mᵀ), where ``rows_of(nodes)`` gives rows of M ≥ 0. Only one triangle is held."""

    def __init__(self, rows_of: Callable[[Nodes], sparse.csr_array], n: int, job: str) -> None:
        borders = np.linspace(0, n, max(THREADS, -(-n // TILE)) + 1, dtype=int)
        self.spans = [slice(start, stop) for start, stop in pairwise(borders) if start < stop]
        self.tiles: dict[tuple[int, int], sparse.csr_array] = {}

        def band(span: slice) -> list[sparse.csc_array]:
            rows = rows_of(np.arange(span.start, span.stop)).tocsc()
            return [rows[:, columns] for columns in self.spans]

        with ThreadPoolExecutor(THREADS) as pool:
            for first in progress(range(0, len(self.spans), THREADS), job):
                for a, tiles in enumerate(pool.map(band, self.spans[first:][:THREADS]), first):
                    for b, tile in enumerate(tiles):
                        self._add(a, b, tile)

    def __matmul__(self, X: Matrix) -> Matrix:
        def band(a: int) -> Matrix:
            rows = np.zeros_like(X[self.spans[a]])
            for b, span in enumerate(self.spans):
                if (b, a) in self.tiles and b < a:
                    rows += self.tiles[b, a].T @ X[span]
                elif (a, b) in self.tiles:
                    rows += self.tiles[a, b] @ X[span]
            return rows

        with ThreadPoolExecutor(THREADS) as pool:
            return np.concatenate(list(pool.map(band, range(len(self.spans)))))

    def _add(self, a: int, b: int, tile: sparse.csc_array) -> None:
        if tile.nnz:
            place, upper = ((a, b), tile.tocsr()) if a <= b else ((b, a), tile.T)
            mirror = tile.T if a == b else self.tiles.get(place)
            # SciPy leaves room for both matrices in their maximum; the copy frees it.
            self.tiles[place] = upper if mirror is None else upper.maximum(mirror).copy()
