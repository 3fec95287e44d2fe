"""Attacks that delete nodes."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lectures_lib.attacks.flips import allowed_mask, neighbour_counts
from lectures_lib.attacks.lookahead import SHORTLIST, as_target
from lectures_lib.attacks.scores import flip_scores
from lectures_lib.attacks.targeted import NodeAttacker
from lectures_lib.attacks.targeted.candidates import nearest
from lectures_lib.graphs.graph import Graph, edge_matrix
from lectures_lib.graphs.nodes import as_nodes
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Nodes
from lectures_lib.numerics.checks import check_count
from lectures_lib.numerics.progress import progress
from lectures_lib.numerics.public import public


@public
def remove_nodes(graph: GraphLike, nodes: ArrayLike) -> Graph:
    r"""The subgraph on $V$ without some nodes. The rest are numbered anew, and keep their names.

    Parameters
    ----------
    nodes
        The nodes to remove, by number or by name.

    Returns
    -------
    Graph
        The nodes that remain, in their old order, with the edges among them.

    Examples
    --------
    >>> ll.remove_nodes(nx.path_graph(4), [1]).node_numbers([0, 2, 3])
    array([0, 1, 2])
    """
    graph = as_graph(graph, by_node=True)
    return graph.subgraph(np.setdiff1d(np.arange(graph.n_nodes), as_nodes(nodes, graph)))


@public
def deletion_attack(
    graph: GraphLike,
    count: int,
    *,
    target: int | str | None = None,
    allowed: ArrayLike | None = None,
    seed: int = 0,
) -> Nodes:
    r"""The ``count`` nodes to pass to ``remove_nodes``, in the order chosen.

    With a ``target``, each is the nearby node whose loss most lowers its margin, as in
    ``attack_node``. Without one, they are the nodes $i$ whose edges have the largest sum of
    ``flip_scores``, and no labels are used. No remaining node loses its last neighbour.

    Parameters
    ----------
    count
        The number of nodes to delete.
    allowed
        The nodes that may be deleted; by default, all but the target.

    Returns
    -------
    array
        The numbers of the nodes.

    Examples
    --------
    >>> karate = ll.load_dataset("karate")
    >>> ll.deletion_attack(karate, 1, target=30)  # a neighbour that leads the target's faction
    array([32])
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=True)
    left = allowed_mask(graph, allowed)
    most = min(int(left.sum()), graph.n_nodes - 1)
    check_count("count", count, least=0, most=most, why="the nodes that may be deleted")
    if target is None:
        harm = edge_matrix(graph.edges, graph.n_nodes, flip_scores(graph, seed=seed)).sum(axis=1)
    else:
        target, attacker = as_target(target, graph), NodeAttacker(graph, seed=seed)
        left[target] = False
    deleted: list[int] = []
    for _ in progress(range(count), "Deleting nodes"):
        holds_a_leaf = graph.without_self_loops().adjacency @ (neighbour_counts(graph) == 1) > 0
        safe = left & ~holds_a_leaf
        if not safe.any():
            break
        if target is None:
            node = int(np.where(safe, harm, -np.inf).argmax())
        else:
            near = nearest(graph, target, safe)[:SHORTLIST]
            rows = [attacker.lookahead.position(_cut_off(graph, each), target) for each in near]
            node = int(near[attacker.margins(np.array(rows), target).round(9).argmin()])
        graph, left[node] = _cut_off(graph, node), False
        deleted.append(node)
    check_count("count", count, least=0, most=len(deleted), why="no node may be left isolated")
    return np.array(deleted, dtype=np.int64)


def _cut_off(graph: Graph, node: int) -> Graph:
    """To a walk, a node without edges is gone; this way the others keep their numbers."""
    keep = sparse.diags_array(1.0 * (np.arange(graph.n_nodes) != node))
    return Graph(keep @ graph.adjacency @ keep, directed=False)
