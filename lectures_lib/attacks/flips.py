"""What all attacks share: which pairs may be flipped, picking among them, and flipping them."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lectures_lib.graphs.graph import Graph, edge_matrix
from lectures_lib.graphs.nodes import as_nodes, as_pairs
from lectures_lib.graphs.splits import draw_non_edges, has_edges
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Mask, Nodes, Pairs, Vector
from lectures_lib.numerics.checks import check_count, check_option
from lectures_lib.numerics.public import public

ACTIONS = ("remove", "add", "flip")
SAMPLED_ADDITIONS = 20_000  # there are about n²/2 non-edges, so attacks score a sample


@public
def apply_flips(graph: GraphLike, flips: ArrayLike) -> Graph:
    r"""The undirected graph in which each listed edge is removed and each non-edge is added.

    $A'_{ij} = A'_{ji} = 1 - A_{ij}$ for each flip $(i, j)$. Attributes, labels and names stay.

    Returns
    -------
    Graph
        The graph with the adjacency matrix $A'$.

    Examples
    --------
    >>> ll.apply_flips(nx.path_graph(3), [(0, 1), (2, 0)]).edges.tolist()
    [[0, 2], [1, 2]]
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=True)
    pairs = as_pairs(flips, graph, "flips")
    loops = pairs[pairs[:, 0] == pairs[:, 1], 0]
    if len(loops):
        raise ValueError(f"A flip needs two different nodes; leave out ({loops[0]}, {loops[0]}).")
    distinct, counts = np.unique(np.sort(pairs), axis=0, return_counts=True)
    if (counts > 1).any():
        i, j = distinct[counts.argmax()]
        raise ValueError(f"The flip ({i}, {j}) is repeated; list each pair once, in either order.")
    change = edge_matrix(pairs, graph.n_nodes, flip_signs(graph, pairs))
    return graph.replace(adjacency=graph.adjacency + change)


def flip_signs(graph: Graph, pairs: Pairs) -> Vector:
    """Δw = 1 − 2 A_ij for each pair: +1 adds an edge and −1 removes one."""
    return 1.0 - 2.0 * has_edges(graph, pairs)


def is_among(graph: Graph, pairs: Pairs, others: Pairs) -> Mask:
    """Whether each pair is one of the others, with its ends in the same order."""
    as_number = [graph.n_nodes, 1]
    return np.isin(pairs @ as_number, others @ as_number)


def allowed_mask(graph: Graph, allowed: ArrayLike | None, name: str = "allowed") -> Mask:
    """Whether the attacker may touch each node. A flip touches both of its ends."""
    if allowed is None:
        return np.ones(graph.n_nodes, dtype=bool)
    return np.isin(np.arange(graph.n_nodes), as_nodes(allowed, graph, name))


def candidate_flips(
    graph: Graph, budget: int, *, action: str, allowed: ArrayLike | None = None, seed: int = 0
) -> Pairs:
    """Pairs i < j of allowed nodes: all edges, a sample of the non-edges, or both."""
    check_option("action", action, ACTIONS)
    check_count("budget", budget, least=0)
    nodes = np.flatnonzero(allowed_mask(graph, allowed))
    pairs: Pairs = np.zeros((0, 2), dtype=np.int64)
    n_flips = 0
    if len(nodes) > 1:
        within = (graph if allowed is None else graph.subgraph(nodes)).without_self_loops()
        n_free = len(nodes) * (len(nodes) - 1) // 2 - within.n_edges
        n_flips = (action != "add") * within.n_edges + (action != "remove") * n_free
        if action != "add":
            pairs = within.edges
        if action != "remove" and budget <= n_flips:
            count = min(n_free, max(SAMPLED_ADDITIONS, 10 * budget))
            pairs = np.concatenate([pairs, np.sort(draw_non_edges(within, count, seed=seed))])
    check_count("budget", budget, least=0, most=n_flips, why=f"the pairs that one can {action}")
    return nodes[pairs]


def pick_flips(
    graph: Graph, candidates: Pairs, scores: Vector, budget: int, *, keep_connected: bool = False
) -> Pairs:
    """Exactly ``budget`` of the distinct candidates, best first, that leave no node isolated."""
    ranked = candidates[np.argsort(-scores, kind="stable")]
    if keep_connected:
        ranked = without_last_links(graph, ranked)
        check_count("budget", budget, least=0, most=len(ranked), why="no component may be split")
    picked = take_in_order(graph, ranked, budget)
    if len(picked) < budget:
        # Near the limit, greed can run out of edges although a larger set exists.
        picked = take_in_order(graph, _largest_safe_set(graph, ranked), budget)
    check_count("budget", budget, least=0, most=len(picked), why="no node may be left isolated")
    return picked


def take_in_order(graph: Graph, ranked: Pairs, budget: int) -> Pairs:
    """Up to ``budget`` flips from the top, passing over any that takes a node's last neighbour."""
    neighbours = neighbour_counts(graph)
    taken: list[int] = []
    for row, sign in enumerate(flip_signs(graph, ranked)):
        if len(taken) == budget:
            break
        i, j = ranked[row]
        if sign > 0 or min(neighbours[i], neighbours[j]) > 1:
            neighbours[i] += sign
            neighbours[j] += sign
            taken.append(row)
    return ranked[taken]


def without_last_links(graph: Graph, ranked: Pairs) -> Pairs:
    """The ranked flips, less each removal that would split a component after those above it.

    Removing edges from the top until only a forest is left leaves the minimum spanning forest,
    if an edge weighs the more the higher it ranks.
    """
    rank = edge_matrix(ranked, graph.n_nodes, np.arange(len(ranked), 0.0, -1))
    forest = sparse.csgraph.minimum_spanning_tree(graph.adjacency + graph.adjacency * rank)
    kept = np.zeros(len(ranked) + 2, dtype=bool)
    kept[forest.data.astype(int)] = True  # each weight is 1 more than a rank
    return ranked[~kept[:1:-1]]


def neighbour_counts(graph: Graph) -> Nodes:
    """How many other nodes each node is joined to."""
    A = graph.adjacency
    return np.diff(A.indptr) - (A.diagonal() > 0)


def _largest_safe_set(graph: Graph, ranked: Pairs) -> Pairs:
    """The additions, then all removals but a largest matching of the nodes they would isolate."""
    import networkx as nx

    removes = has_edges(graph, ranked)
    at_risk = neighbour_counts(apply_flips(graph, ranked)) == 0
    removals = ranked[removes]
    matching = nx.max_weight_matching(nx.Graph(removals[at_risk[removals].all(axis=1)].tolist()))
    spare = [(i, j) not in matching and (j, i) not in matching for i, j in removals.tolist()]
    return np.concatenate([ranked[~removes], removals[np.array(spare, dtype=bool)]])
