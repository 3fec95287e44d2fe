"""The largest entries in each row of a low-rank matrix that is too big to build."""

import numpy as np
from scipy import sparse

from lectures_lib.numerics.arrays import Matrix, Nodes, Vector
from lectures_lib.numerics.progress import progress

BLOCK_ENTRIES = 2**20  # held at once
N_LONGEST = 256  # columns that give each row a first cutoff
TIE = 1e-6  # twin nodes tie, and rounding must not choose between them


def largest_entries(mu: Vector, V: Matrix, k: int, floor: float) -> sparse.csr_array:
    """Each row's k largest entries of V diag(μ) Vᵀ, if off the diagonal and above a floor > 0.

    No entry exceeds the product of its two rows' lengths. So we rank the rows by length, and give
    each only the columns that are long enough to beat what the longest few offer it.
    """
    n, lengths = len(V), np.sqrt(V**2 @ abs(mu))
    order = np.argsort(-lengths, kind="stable")
    V, lengths = V[order], lengths[order]

    def entries(rows: Nodes, n_columns: int) -> tuple[Matrix, Vector]:
        block = (V[rows] * mu) @ V[:n_columns].T
        own = np.flatnonzero(rows < n_columns)
        block[own, rows[own]] = 0
        return block, np.maximum(np.partition(block, -k, axis=1)[:, -k] * (1 - TIE), floor)

    least = min(max(N_LONGEST, k), n)
    some_rows = np.array_split(np.arange(n), 1 + n * least // BLOCK_ENTRIES)
    cutoffs = np.concatenate([entries(rows, least)[1] for rows in some_rows])
    needed = np.searchsorted(-lengths, -cutoffs / np.maximum(lengths, 1e-300)).clip(least)
    queue = np.argsort(needed, kind="stable")
    starts = np.flatnonzero(np.diff(np.cumsum(needed[queue]) // BLOCK_ENTRIES)) + 1
    found = []
    for rows in progress(np.split(queue, starts), "Low rank"):
        block, cutoff = entries(rows, needed[rows].max())
        i, j = np.nonzero(block > cutoff[:, None])
        found.append((block[i, j], order[rows[i]], order[j]))
    values, i, j = map(np.concatenate, zip(*found, strict=True))
    return sparse.csr_array((values, (i, j)), shape=(n, n))
