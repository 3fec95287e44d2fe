"""What flipped edges look like, and whether one statistic would have given them away."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from lectures_lib.attacks.flips import is_among
from lectures_lib.graphs.betweenness import edge_betweenness
from lectures_lib.graphs.graph import Graph
from lectures_lib.graphs.nodes import as_pairs
from lectures_lib.graphs.triangles import shared_neighbours
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Vector
from lectures_lib.numerics.checks import check_count
from lectures_lib.numerics.nearest_rows import row_products
from lectures_lib.numerics.public import public


@public
def edge_statistics(
    graph: GraphLike, flips: ArrayLike = (), *, n_sources: int = 100, seed: int = 0
) -> pd.DataFrame:
    r"""Simple statistics of each edge, with weights, directions and self-loops ignored.

    The table is indexed by the ends $i < j$. It has their ``smaller_degree`` and
    ``larger_degree``, their ``common_neighbors`` $(A^2)_{ij}$, the edge's ``betweenness`` (the
    share of shortest paths that use it) and, if the graph has attributes, their Jaccard
    ``similarity``.

    Parameters
    ----------
    flips
        The column ``flipped`` says which edges are among these pairs. Pass the clean graph to
        study removals, and the attacked graph to study additions.
    n_sources
        Betweenness is estimated from the paths out of this many random nodes.

    Returns
    -------
    DataFrame
        A row for each edge.

    References
    ----------
    Brandes (2001), "A Faster Algorithm for Betweenness Centrality".

    Examples
    --------
    >>> ll.edge_statistics(nx.barbell_graph(3, 0), [(2, 3)]).loc[2, 3].to_dict()
    {'smaller_degree': 3, 'larger_degree': 3, 'common_neighbors': 0, 'betweenness': 0.6,
     'flipped': True}
    """
    graph = as_graph(graph, undirected=True, by_node=True).unweighted().without_self_loops()
    check_count("n_sources", n_sources)
    edges = graph.edges
    degrees = np.sort(graph.degrees[edges]).astype(int)
    table = pd.DataFrame(
        {
            "smaller_degree": degrees[:, 0],
            "larger_degree": degrees[:, 1],
            "common_neighbors": shared_neighbours(graph, edges),
            "betweenness": edge_betweenness(graph, n_sources, seed),
        },
        index=pd.MultiIndex.from_arrays(edges.T, names=["i", "j"]),
    )
    if graph.attributes is not None:
        table["similarity"] = attribute_similarity(graph, edges)
    flipped = np.sort(as_pairs(flips, graph, "flips"))
    return table.assign(flipped=is_among(graph, edges, flipped))


@public
def detection_rules(statistics: pd.DataFrame) -> pd.DataFrame:
    r"""How well sorting the edges by one statistic finds the flipped ones.

    For each column of an ``edge_statistics`` table, ``suspect`` says whether flipped edges tend to
    be low or high. Sorted that way, ``auc`` is the chance that a flipped edge comes before another
    edge, and ``precision`` is the share of flips among the first $B$ edges, for $B$ flips. Ties
    are shared out evenly. Guessing gives an AUC of $1/2$ and a precision of $B/m$.

    Parameters
    ----------
    statistics
        A table from ``edge_statistics``, with both flipped and other edges.

    Returns
    -------
    DataFrame
        A row for each statistic.

    Examples
    --------
    >>> rules = ll.detection_rules(ll.edge_statistics(nx.barbell_graph(3, 0), [(2, 3)]))
    >>> rules.loc["betweenness"].to_dict()
    {'suspect': 'high', 'auc': 1.0, 'precision': 1.0}
    """
    from sklearn.metrics import roc_auc_score

    if "flipped" not in statistics or statistics["flipped"].nunique() < 2:
        raise ValueError(
            "The table needs both flipped and other edges. Call edge_statistics(graph, flips) "
            "with the clean graph for removals, or the attacked graph for additions."
        )
    flipped = statistics["flipped"].to_numpy()
    rules = {}
    for name, column in statistics.drop(columns="flipped").dropna(axis=1, how="all").items():
        values = column.fillna(column.median()).to_numpy(dtype=float)
        auc = roc_auc_score(flipped, values)
        suspicion = values if auc >= 0.5 else -values
        cutoff = np.sort(suspicion)[-flipped.sum()]
        above, tied = flipped[suspicion > cutoff], flipped[suspicion == cutoff]
        found = above.sum() + (flipped.sum() - len(above)) * tied.mean()
        rules[name] = ("high" if auc >= 0.5 else "low", max(auc, 1 - auc), found / flipped.sum())
    return pd.DataFrame.from_dict(rules, orient="index", columns=["suspect", "auc", "precision"])


def attribute_similarity(graph: Graph, pairs: ArrayLike) -> Vector:
    """The Jaccard similarity of each pair's non-zero attributes; NaN if a node has none."""
    if graph.attributes is None:
        raise ValueError("This needs attributes; give them to Graph or read_graph as attributes=.")
    has = sparse.csr_array(graph.attributes != 0, dtype=float)
    pairs = as_pairs(pairs, graph)
    sizes = has.sum(axis=1)[pairs]
    shared = row_products(has, has, pairs[:, 0], pairs[:, 1])
    return shared / np.where(sizes.all(axis=1), sizes.sum(axis=1) - shared, np.nan)
