"""A growing orthonormal basis that undoes rounding only when it has to.

Vectors are rows here, so that each lies in one piece of memory.
"""

from math import sqrt

import numpy as np
from scipy.linalg.blas import daxpy, ddot

from lectures_lib.numerics.arrays import Matrix, Vector

ROUNDING = 1e-14  # relative to the norm of a matrix, anything smaller is noise
DRIFT = 1e-10  # the loss of orthogonality that we put up with


def project_out(vector: Vector, rows: Matrix) -> Vector:
    """The part of a vector that is orthogonal to some orthonormal rows."""
    return vector - np.dot(rows @ vector, rows)


class OrthonormalRows:
    """Room for ``size`` rows, orthogonal to each other and to the rows of ``known``."""

    _count: int  # of the rows so far, the known ones included
    _sum: Vector  # of those rows
    _bent: bool  # whether rounding had bent the newest

    def __init__(self, first: Vector, size: int, known: Matrix, rng: np.random.Generator) -> None:
        self._all = np.empty((len(known) + size, len(first)))
        self._all[: len(known)] = known
        self.rows = self._all[len(known) :]
        self.rows[0] = _unit(first, known)
        self._rng, self._scale, self._n_known = rng, 0.0, len(known)
        self._hold(1)

    @property
    def before_newest(self) -> Matrix:
        """The known rows, and all that were added but the newest."""
        return self._all[: self._count - 1]

    def append(self, w: Vector, scale: float) -> float:
        """Add a vector that would be orthogonal in exact arithmetic, and return its length.

        ``scale`` is the size of the numbers that it was computed from.
        """
        earlier, length = self._all[: self._count], sqrt(ddot(w, w))
        self._scale = max(self._scale, scale, length)
        # One product with the sum of all rows shows whether rounding has bent the vector. The next
        # one is made from this one and the last, so it is straightened as well.
        was_bent, self._bent = self._bent, abs(ddot(self._sum, w)) > DRIFT * length
        if self._bent or was_bent:
            w = project_out(w, earlier)
            length = sqrt(ddot(w, w))
        new = self._all[self._count]
        if length > 1e-6 * self._scale:
            np.multiply(w, 1 / length, out=new)
        elif length > ROUNDING * self._scale:  # much has cancelled, so little of w is exact
            new[:] = _unit(w, earlier)
        else:  # nothing is left, and any new direction will do
            new[:] = _unit(self._rng.standard_normal(len(w)), earlier)
        self._sum, self._count = daxpy(new, self._sum), self._count + 1
        return length

    def shrink(self, rows: Matrix) -> None:
        """Put these orthonormal mixtures in the place of all rows but the newest."""
        self.rows[: len(rows)], self.rows[len(rows)] = rows, self._all[self._count - 1]
        self._hold(len(rows) + 1)

    def _hold(self, n_rows: int) -> None:
        self._count, self._bent = self._n_known + n_rows, True
        self._sum = self._all[: self._count].sum(axis=0)


def _unit(vector: Vector, rows: Matrix) -> Vector:
    # The second projection removes what rounding left of the first.
    rest = project_out(project_out(vector, rows), rows)
    return rest / np.linalg.norm(rest)
