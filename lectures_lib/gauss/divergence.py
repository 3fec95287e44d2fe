"""The KL divergence between diagonal Gaussians, as the energy of a pair of nodes."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lectures_lib.graphs.nodes import as_pairs
from lectures_lib.numerics.arrays import Matrix, Pairs, Vector
from lectures_lib.numerics.public import public

PAIRS_IN_CACHE = 2048


def kl(mu_j: Matrix, v_j: Matrix, mu_i: Matrix, v_i: Matrix) -> Vector:
    """KL(N_j ‖ N_i) for each row of means and variances."""
    ratio = v_j / v_i
    return 0.5 * np.sum(ratio - 1 - np.log(ratio) + (mu_i - mu_j) ** 2 / v_i, axis=-1)


@public
def kl_energy(mean: ArrayLike, variance: ArrayLike, pairs: ArrayLike) -> Vector:
    r"""The energy $E_{ij} = \operatorname{KL}(\mathcal{N}_j \Vert \mathcal{N}_i)$ of each pair.

    $$
    E_{ij} = \frac12 \sum_{d=1}^K \Big( \frac{v_{jd}}{v_{id}} - 1 - \ln \frac{v_{jd}}{v_{id}}
    + \frac{(\mu_{id} - \mu_{jd})^2}{v_{id}} \Big)
    $$

    Parameters
    ----------
    mean, variance
        A row for each node, and a column for each dimension.
    pairs
        Row numbers $(i, j)$, two a row.

    Returns
    -------
    array
        An energy for each pair.

    Examples
    --------
    >>> ll.kl_energy([[0.0], [1.0]], [[4.0], [1.0]], [(0, 1), (1, 0)]).round(3)
    array([0.443, 1.307])
    """
    mu, v = as_gaussians(mean, variance)
    return energies(mu, v, as_pairs(pairs, len(mu)))


def as_gaussians(mean: ArrayLike, variance: ArrayLike) -> tuple[Matrix, Matrix]:
    """Finite means and positive variances, as two tables of one shape."""
    mu, v = np.asarray(mean, dtype=float), np.asarray(variance, dtype=float)
    if mu.ndim != 2 or mu.shape != v.shape:
        raise ValueError(
            "mean and variance each need a row for each node and a column for each dimension; "
            f"their shapes are {mu.shape} and {v.shape}."
        )
    if not (np.isfinite(mu).all() and np.isfinite(v).all() and (v > 0).all()):
        raise ValueError("Means must be finite, and variances finite and above 0.")
    return mu, v


def energies(mu: Matrix, v: Matrix, pairs: Pairs) -> Vector:
    """E_ij for each pair, a block at a time."""
    blocks = []
    for block in np.array_split(pairs, 1 + len(pairs) // PAIRS_IN_CACHE):
        (mu_i, mu_j), (v_i, v_j) = mu.take(block.T, axis=0), v.take(block.T, axis=0)
        blocks.append(kl(mu_j, v_j, mu_i, v_i))
    return np.concatenate(blocks)


def energy_gradients(mu: Matrix, v: Matrix, G: sparse.coo_array) -> tuple[Matrix, Matrix]:
    """The gradients of Σ G_ij E_ij with respect to every mean and every variance."""
    # A node appears as the anchor i in its row of G ...
    row_sum, G_mu = G.sum(axis=1)[:, None], G @ mu
    gap = row_sum * mu - G_mu  # Σ_j G_ij (μ_i − μ_j)
    spread = G @ (v + mu**2) + mu * (gap - G_mu)  # Σ_j G_ij (v_j + (μ_i − μ_j)²)
    # ... and as the partner j in its column.
    column_sum, precision = G.sum(axis=0)[:, None], G.T @ (1 / v)
    d_mu = gap / v + mu * precision - G.T @ (mu / v)
    d_v = 0.5 * ((row_sum - column_sum - spread / v) / v + precision)
    return d_mu, d_v
