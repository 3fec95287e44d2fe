"""Personalised PageRank: the mean of a signal over where a restarting walk is found."""

import numpy as np
from scipy import sparse

from lectures_lib.numerics.arrays import Matrix
from lectures_lib.numerics.bands import BandedMatrix
from lectures_lib.numerics.checks import check_share
from lectures_lib.numerics.progress import progress
from lectures_lib.spectral.laplacians import safe_degrees

LEAST_RESTART = 1e-4  # the number of steps grows as 1 / √α


def walk_matrix(A: sparse.csr_array) -> sparse.csr_array:
    """P = D⁻¹A, whose rows sum to 1: a walk at an isolated node stays there."""
    P = A.astype(float)
    P.data /= np.repeat(safe_degrees(A), np.diff(A.indptr))
    return P + sparse.diags_array(1.0 * (A.sum(axis=1) == 0), format="csr")


def propagate(
    A: sparse.csr_array, signal: Matrix, restart: float, tolerance: float = 1e-10
) -> Matrix:
    """Π S, where Π = α (I − (1 − α) P)⁻¹, A is symmetric and S has a row for each node.

    The result solves X = α S + (1 − α) P X. Repeating that step shrinks the error by 1 − α.
    Chebyshev's momentum (Golub and Varga, 1961) shrinks it faster, by 0.5 for 0.8, and we take
    the steps that shrink it by ``tolerance`` in the norm that weighs nodes by their degrees.
    """
    check_restart(restart)
    S = np.asarray(signal, dtype=np.result_type(signal, np.float32))
    damping = 1 - float(restart)
    rate = damping / (1 + np.sqrt(1 - damping**2))
    n_steps = int(np.ceil(np.log(tolerance / 2) / np.log(rate))) if rate else 1
    step, source = BandedMatrix((damping * walk_matrix(A)).astype(S.dtype)), float(restart) * S
    before, X, momentum = S, step @ S + source, 2.0
    for _ in progress(range(n_steps - 1), "Propagating"):
        momentum = 1 / (1 - damping**2 * momentum / 4)
        after = step @ X
        after += source  # in place, since on a large graph each copy is a gigabyte
        after -= before
        after *= momentum
        after += before
        before, X = X, after
    return X


def check_restart(restart: float) -> None:
    """Refuse what is no probability, or so small that the walk would hardly ever restart."""
    check_share("restart", restart)
    if restart < LEAST_RESTART:
        raise ValueError(f"restart must be at least {LEAST_RESTART}, not {restart!r}.")
