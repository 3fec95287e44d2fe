"""DeepWalk's factorisation in near-linear time: follow each walk only while it is likely."""

from collections.abc import Callable
from functools import reduce
from operator import add

import numpy as np
from scipy import sparse

from lectures_lib.graphs.graph import Graph
from lectures_lib.numerics.arrays import Matrix, Nodes, Vector
from lectures_lib.numerics.block_krylov import dominant_eigenpairs
from lectures_lib.numerics.checks import check_memory
from lectures_lib.numerics.tiles import TILE, TiledMatrix
from lectures_lib.spectral.laplacians import safe_degrees

RESOLUTION = 1024  # a step from one start crosses at most this many edges
ROWS = 2048  # walks followed at a time
NOISE = 1e-4  # what float32 may add to a number near 1


def pruned_rows(graph: Graph, T: int, b: float) -> Callable[[Nodes], sparse.csr_array]:
    """A function that gives chosen rows of M̃, nearly.

    After its first step, a walk goes on from node j only if the chance of being there is at least
    1 / RESOLUTION for each edge of j. Those chances add up to at most 1, which bounds the work
    whatever the graph, and stops a walk at a hub instead of flooding its neighbours.
    A walk that stops is about to spread thinly, so we take it to be in the steady state, d / vol.
    """
    d = safe_degrees(graph.adjacency)
    P = (sparse.diags_array(1 / d) @ graph.adjacency).astype(np.float32)
    least = (np.diff(P.indptr) / RESOLUTION).astype(np.float32)
    scale = (graph.degrees.sum() / (T * b) / d).astype(np.float32)

    def rows_of(nodes: Nodes) -> sparse.csr_array:
        steps = [P[nodes]]
        for _ in range(T - 1):
            chances = steps[-1].copy()
            chances.data *= chances.data >= least[chances.indices]
            chances.eliminate_zeros()
            if chances.nnz == 0:
                break
            steps.append(chances @ P)
        visits = reduce(add, sorted(steps, key=lambda step: step.nnz))  # the largest is added once
        stopped = np.repeat((T - visits.sum(axis=1)) / np.float32(T * b), np.diff(visits.indptr))
        M = visits.data * scale[visits.indices] + stopped
        visits.data = np.log(M, out=np.zeros_like(M), where=M > 1 + NOISE)
        visits.eliminate_zeros()
        return visits

    return lambda nodes: sparse.vstack(
        [rows_of(some) for some in np.split(nodes, range(ROWS, len(nodes), ROWS))], format="csr"
    )


def pruned_eigenpairs(graph: Graph, K: int, T: int, b: float, seed: int) -> tuple[Vector, Matrix]:
    """The K eigenpairs of largest size of the pruned M̃, made symmetric by the larger estimate."""
    n, rows_of = graph.n_nodes, pruned_rows(graph, T, b)
    per_row = rows_of(np.random.default_rng(0).integers(n, size=256)).nnz / 256
    check_memory(
        8 * per_row * (n + 4 * min(n, TILE)),
        f"The pruned PPMI matrix of {n:,} nodes",
        "Use deepwalk, or a smaller window.",
    )
    M_tilde = TiledMatrix(rows_of, n, "Walk probabilities")
    values, U = dominant_eigenpairs(M_tilde, n, K, seed=seed)
    values[abs(values) <= NOISE * abs(values[0])] = 0
    # No singular value of a component exceeds its largest row sum. If that is too small to be
    # among the K, then what the component's rows hold is the solver's error.
    component = graph.components()
    bounds = np.zeros(component.max() + 1)
    np.maximum.at(bounds, component, M_tilde @ np.ones(n, np.float32))
    U[bounds[component] <= 0.99 * abs(values[-1])] = 0
    return values, U.astype(float)
