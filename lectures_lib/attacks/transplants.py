"""What a transplant is worth, judged from the embedding alone, and where it should go."""

import numpy as np
from scipy import sparse

from lectures_lib.attacks.general.fragments import indicators
from lectures_lib.numerics.arrays import Matrix, Nodes, Vector
from lectures_lib.numerics.scaling import unit_rows
from lectures_lib.spectral.laplacians import safe_degrees

SMOOTHING = 60  # steps of a lazy walk: enough to blur small clusters into their community
HOSTS = 16  # drawn for each fragment; with more, all fragments crowd into a few communities


def regions_and_worth(A: sparse.csr_array, Z: Matrix) -> tuple[Matrix, Vector]:
    """A stand-in for labels: each node's region r_i, and how surely it lies there, c_i.

    Only a node that a classifier gets right is worth moving. The mean worth is 1.
    """
    P = sparse.diags_array(1 / safe_degrees(A)) @ A
    Y = unit_rows(Z)
    R = Y = Y - Y.mean(axis=0)
    for _ in range(SMOOTHING):
        R = (R + P @ R) / 2
        R -= R.mean(axis=0)  # or else rounding would grow into one direction for all
        R /= abs(R).max() or 1
    R = unit_rows(R)
    c = np.vecdot(R, Y).clip(0) * np.vecdot(R, P @ (P @ R)).clip(0)
    return R, c / (c.mean() or 1)


def worth_per_flip(A: sparse.csr_array, C: sparse.csr_array, worth: Vector, sigma: float) -> Vector:
    """worth(C) / (cut(C) + 1) for each row C, or 0 if C would earn a singular value above sigma."""
    d = A.sum(axis=1)
    size, volume = C.sum(axis=1), C @ d
    cut = volume - (C @ A * C).sum(axis=1)
    own_sigma = size * np.log(max(d.sum(), 1) / np.maximum(volume, 1))
    return ((size == 1) | (own_sigma < sigma)) * (C @ worth) / (cut + 1)


def best_first(
    A: sparse.csr_array, fragments: list[Nodes], worth: Vector, sigma: float
) -> list[Nodes]:
    """The fragments that are worth anything, by falling worth for each flip."""
    value = worth_per_flip(A, indicators(fragments, len(worth)), worth, sigma)
    value = value.round(4)  # so that rounding errors do not choose between twins
    return [fragments[k] for k in np.argsort(-value, kind="stable") if value[k] > 0]


def distant_host(home: Vector, R: Matrix, pull: Vector, rng: np.random.Generator) -> int:
    """Of a few nodes drawn in proportion to their pull, the one whose region is least like home."""
    hosts = rng.choice(len(pull), HOSTS, p=pull / pull.sum())
    return int(hosts[np.argmin(R[hosts] @ home)])
