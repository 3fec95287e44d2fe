"""The part of a graph that is worth clustering, and its clusters by name."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lectures_lib.graphs.graph import Graph
from lectures_lib.graphs.nodes import as_parts
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.grouping import in_large_components
from lectures_lib.numerics.public import public


@public
def main_part(graph: GraphLike) -> Graph:
    """The components with at least a tenth of the largest one's nodes, undirected and loop-free.

    Each tiny component would otherwise use up a cluster and a dimension.

    Returns
    -------
    Graph
        Those components, with their weights, names, attributes and labels.

    Examples
    --------
    >>> ll.main_part(ll.load_dataset("cora")).n_nodes
    2485
    """
    graph = as_graph(graph, undirected=True).without_self_loops()
    component = graph.components()
    least = max(np.bincount(component).max() / 10, 2)
    return graph.subgraph(np.flatnonzero(in_large_components(component, least)))


@public
def describe_clusters(graph: GraphLike, clusters: ArrayLike) -> pd.DataFrame:
    r"""A row for each cluster, the largest first.

    Parameters
    ----------
    clusters
        A cluster for each node.

    Returns
    -------
    DataFrame
        The cluster's ``nodes``, the share of its edge weight that stays ``inside``, which is
        $1 - \operatorname{cut}(C, \bar C) / \operatorname{vol}(C)$, and its three ``best
        connected`` members. With labels it also has the commonest ``class``, and that class's
        ``share`` of the labelled members.

    Examples
    --------
    >>> table = ll.describe_clusters(nx.barbell_graph(3, 0), [0, 0, 0, 1, 1, 1])
    >>> table.loc[0].to_dict()
    {'nodes': 3, 'inside': 0.8571428571428571, 'best connected': '2; 0; 1'}
    """
    graph = as_graph(graph, undirected=True)
    part, A = as_parts(clusters, graph.n_nodes), graph.adjacency.tocoo()
    inside = np.bincount(A.row, A.data * (part[A.row] == part[A.col]), graph.n_nodes)
    nodes = graph.node_table(cluster=clusters, inside=inside, degree=graph.degrees)
    rows = {}
    for name, members in nodes.sort_values("degree", ascending=False, kind="stable").groupby(
        "cluster"
    ):
        rows[name] = {
            "nodes": len(members),
            "inside": members["inside"].sum() / (members["degree"].sum() or np.nan),
            "best connected": "; ".join(map(str, members.index[:3])),
        }
        if "class" in members and len(shares := members["class"].value_counts(normalize=True)):
            rows[name] |= {"class": shares.index[0], "share": shares.iloc[0]}
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("cluster")
    return table.sort_values("nodes", ascending=False, kind="stable")
