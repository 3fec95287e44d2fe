"""Evidence that a pair of nodes belongs together. None of it relies on the pair's own edge."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from lectures_lib.graphs.graph import Graph, edge_matrix
from lectures_lib.graphs.similar_nodes import (
    attribute_rows,
    holds_measurements,
    leading_columns,
    most_similar,
)
from lectures_lib.numerics.arrays import Matrix, Pairs, Vector
from lectures_lib.numerics.bands import BandedMatrix
from lectures_lib.numerics.nearest_rows import row_products
from lectures_lib.numerics.progress import progress
from lectures_lib.numerics.scaling import unit_rows
from lectures_lib.spectral.sphere_embedding import LazyWalk, sphere_embedding

OWN_SAY = 0.5  # the weight of a node's own attributes, where a typical edge has weight 1
LINK = 0.03  # the weight of a link to one of the ten most similar nodes
N_FOLDS = 5
BLOCK = 2**12  # pairs


class Profiles(NamedTuple):
    """What the attributes say about the nodes, before any edge is consulted."""

    rows: Any  # of length 1, with TF-IDF weights
    points: Matrix  # the same in 64 dimensions, centred
    links: sparse.csr_array  # weak links between similar nodes


def profiles_of(graph: Graph, seed: int) -> Profiles:
    """The attributes of a graph in the three forms that the witnesses need."""
    X = sparse.csr_array(graph.attributes)
    if not holds_measurements(X):
        X = X.sign() * abs(X).sqrt()  # a word's tenth use says less than its first
    rows, links = attribute_rows(X), LINK * most_similar(X, 10, seed=seed).sign()
    points = leading_columns(rows, 64, seed)
    return Profiles(rows, unit_rows(points - points.mean(axis=0)), links.maximum(links.T))


def likeness_apart(profiles: Profiles, pairs: Pairs, weights: Vector) -> Vector:
    """The cosine between each pair's smoothed attributes, when each is judged without the other.

    ``weights`` has the weight of each pair's edge, or 0. If the edge took part in the smoothing
    of its own ends, it would make them alike, and so vouch for itself.
    """
    X, w = profiles.points, weights.astype(np.float32)[:, None]
    A = (edge_matrix(pairs, len(X), weights) + profiles.links).astype(np.float32)
    banded = BandedMatrix(A)
    near = (OWN_SAY * X + banded @ X) / (OWN_SAY + A.sum(axis=1))[:, None]  # one step of smoothing
    wide = OWN_SAY * X + banded @ near  # a second step
    cosines = np.empty(len(pairs))
    for first in progress(range(0, len(pairs), BLOCK), "Weighing edges"):
        block = slice(first, first + BLOCK)
        i, j = pairs[block].T
        i_alone, j_alone = wide[i] - w[block] * near[j], wide[j] - w[block] * near[i]
        cosines[block] = np.einsum("ij,ij->i", unit_rows(i_alone), unit_rows(j_alone))
    return cosines


def closeness_apart(pairs: Pairs, weights: Vector, n_nodes: int, seed: int) -> Vector:
    """The cosine between each pair's ends, in an embedding that has not seen the pair's fifth."""
    fold = np.random.default_rng(seed).permutation(len(pairs)) % N_FOLDS
    cosines = np.empty(len(pairs))
    for hidden in progress([fold == number for number in range(N_FOLDS)], "Hiding edges"):
        walk = LazyWalk(edge_matrix(pairs[~hidden], n_nodes, weights[~hidden]))
        Z = sphere_embedding(walk, 32, 8, seed)
        cosines[hidden] = row_products(Z, Z, *pairs[hidden].T)
    return cosines
