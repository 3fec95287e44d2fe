"""How far from the flips an embedding changes."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import linalg, sparse

from lectures_lib.attacks.flips import apply_flips
from lectures_lib.graphs.nodes import as_pairs
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.public import public
from lectures_lib.numerics.scaling import unit_rows
from lectures_lib.walks.factorization import deepwalk_svd


@public
def flip_spread(graph: GraphLike, flips: ArrayLike, *, seed: int = 0) -> pd.DataFrame:
    r"""How far each node lies from the flips, and how much they turn its DeepWalk vector.

    ``hops`` is a node's distance in the clean graph from the nearest
    end of a flip, infinite if there is no path. ``degree`` is its clean degree. ``turn`` is the
    angle in degrees between $z_i$ and $z'_i R$, where the orthogonal $R$ minimises
    $\|Z' R - Z\|_F$: rotating a whole embedding changes nothing. A vector that vanishes or appears
    counts as turned by 90°.

    Returns
    -------
    DataFrame
        A row for each node, with its ``hops``, ``degree`` and ``turn``.

    Examples
    --------
    >>> spread = ll.flip_spread(nx.path_graph(5), [(0, 1)])
    >>> spread.hops.tolist(), round(spread.turn[0])
    ([0.0, 0.0, 1.0, 2.0, 3.0], 90)
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=True)
    after = deepwalk_svd(apply_flips(graph, flips), seed=seed)
    before = deepwalk_svd(graph, seed=seed)
    R, _ = linalg.orthogonal_procrustes(after, before)
    cosine = np.vecdot(unit_rows(after @ R), unit_rows(before))
    cosine[~(after.any(axis=1) | before.any(axis=1))] = 1
    ends = np.unique(as_pairs(flips, graph, "flips"))
    hops = sparse.csgraph.dijkstra(graph.adjacency, indices=ends, min_only=True)
    turn = np.degrees(np.arccos(cosine.clip(-1, 1)))
    return pd.DataFrame({"hops": hops, "degree": graph.degrees, "turn": turn})
