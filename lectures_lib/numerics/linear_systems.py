"""Sparse positive definite systems, and a forecast of what factorising one will cost."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import cg, splu

from lectures_lib.numerics.arrays import Vector
from lectures_lib.numerics.checks import check_memory
from lectures_lib.numerics.lanczos import Product
from lectures_lib.numerics.scaling import normalized

DIRECT_SIZE = 1000  # up to this many rows, even full factors are cheap


class Survey(NamedTuple):
    """How many nodes a breadth-first search reaches, and its longest queue.

    The nodes in a queue separate the graph, and a separator of w nodes becomes a full w × w block
    in the factors: about w² numbers and w³ operations.
    """

    n_reached: int
    width: int


def survey(matrix: sparse.csr_array, node: int) -> Survey:
    """Search from a node."""
    order, parents = breadth_first_order(matrix, node)
    position = np.empty(matrix.shape[0], dtype=np.int64)
    position[order] = np.arange(len(order))
    queues = position[order[1:]] - position[parents[order[1:]]]
    return Survey(len(order), int(queues.max(initial=0)))


def cost_in_products(matrix: sparse.csr_array, width: int) -> int:
    """Very roughly, how many steps of an iteration take as long as factorising the matrix."""
    return width**3 // (200 * (int(matrix.nnz) + 6 * matrix.shape[0]))


def factorized(matrix: sparse.csr_array, width: int) -> Product:
    """The function b -> M⁻¹ b, by sparse factors."""
    check_memory(12 * width**2, "Factorising this Laplacian", "Even out the edge weights.")
    # A positive definite matrix needs no pivoting, which would spoil the sparse ordering.
    settings = {"diag_pivot_thresh": 0, "options": {"SymmetricMode": True}}
    factors = splu(matrix.T, "MMD_AT_PLUS_A", relax=1, panel_size=2, **settings)
    return partial(factors.solve, trans="T")  # the same system, by SuperLU's quicker route


def solve(matrix: sparse.csr_array, b: Vector) -> Vector:
    """M⁻¹ b: by conjugate gradients on a large well-connected graph, and otherwise by factors."""
    diagonal = matrix.diagonal()
    width = survey(matrix, int(diagonal.argmax())).width
    if len(b) > DIRECT_SIZE:
        root, patience = np.sqrt(diagonal), 500 + cost_in_products(matrix, width)
        x, unfinished = cg(normalized(matrix, diagonal), b / root, rtol=1e-13, maxiter=patience)
        if not unfinished:
            return x / root
    return factorized(matrix, width)(b)
