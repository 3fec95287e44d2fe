"""How the eigenvalues of A u = ρ D u move when one pair is flipped."""

import numpy as np
from numpy.typing import ArrayLike

from lectures_lib.graphs.nodes import as_pairs
from lectures_lib.numerics.arrays import Matrix
from lectures_lib.numerics.public import public
from lectures_lib.walks.spectrum import WalkSpectrum


@public
def eigenvalue_shifts(spectrum: WalkSpectrum, flips: ArrayLike, signs: ArrayLike) -> Matrix:
    r"""First-order change of each eigenvalue of $A u = \rho D u$ under each flip on its own.

    $\Delta\rho_p = \Delta w \, (2 u_{pi} u_{pj} - \rho_p (u_{pi}^2 + u_{pj}^2))$ for the flip
    $(i, j)$. Where an eigenvalue is repeated, only the sum over its copies is meaningful.

    Parameters
    ----------
    spectrum
        From ``walk_spectrum``.
    flips
        Pairs of different nodes.
    signs
        The change $\Delta w$ in each pair's weight: +1 adds an edge and −1 removes one.

    Returns
    -------
    ndarray
        A row for each flip, and a column for each eigenvalue.

    References
    ----------
    Bojchevski and Günnemann, *Adversarial attacks on node embeddings via graph poisoning*,
    ICML 2019.

    Examples
    --------
    >>> spectrum = ll.walk_spectrum(nx.path_graph(3))
    >>> shifts = ll.eigenvalue_shifts(spectrum, [(0, 2)], [+1])
    >>> float(shifts[0, spectrum.values.argmin()].round(3))
    1.0
    """
    i, j = as_pairs(flips, len(spectrum.vectors), "flips").T
    u_i, u_j = spectrum.vectors[i], spectrum.vectors[j]
    return np.reshape(signs, (-1, 1)) * (2 * u_i * u_j - spectrum.values * (u_i**2 + u_j**2))
