"""Attacks that know nothing about embeddings. A real attack has to beat them."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lectures_lib.attacks.flips import candidate_flips, pick_flips
from lectures_lib.graphs.splits import has_edges
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Pairs
from lectures_lib.numerics.low_eigenpairs import largest_below
from lectures_lib.numerics.public import public


@public
def random_attack(
    graph: GraphLike,
    budget: int,
    *,
    action: str = "remove",
    keep_connected: bool = False,
    allowed: ArrayLike | None = None,
    seed: int = 0,
) -> Pairs:
    r"""Flip $B$ pairs at random, leaving no node isolated.

    With ``action="flip"``, each flip is as likely to be a removal as an addition.

    Parameters
    ----------
    keep_connected
        Pass over any removal that would split a component of the graph.

    Returns
    -------
    ndarray
        ``budget`` distinct pairs of nodes, for ``apply_flips``.

    Examples
    --------
    >>> sorted(ll.random_attack(nx.path_graph(4), 3, action="add").tolist())
    [[0, 2], [0, 3], [1, 3]]
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=True)
    candidates = candidate_flips(graph, budget, action=action, allowed=allowed, seed=seed)
    is_edge = has_edges(graph, candidates)
    # Spread each kind over a line as long as its number, so that both are used up at one rate.
    length = np.where(is_edge, is_edge.sum(), (~is_edge).sum())
    place = np.random.default_rng(seed).uniform(0, length)
    return pick_flips(graph, candidates, -place, budget, keep_connected=keep_connected)


@public
def degree_attack(
    graph: GraphLike,
    budget: int,
    *,
    action: str = "remove",
    allowed: ArrayLike | None = None,
    seed: int = 0,
) -> Pairs:
    r"""Flip the pairs with the largest $d_i + d_j$: the edges that meet the most other edges.

    Returns
    -------
    ndarray
        ``budget`` distinct pairs of nodes, for ``apply_flips``.

    Examples
    --------
    >>> ll.degree_attack(ll.load_dataset("karate"), 1).tolist()
    [[32, 33]]
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=True)
    candidates = candidate_flips(graph, budget, action=action, allowed=allowed, seed=seed)
    return pick_flips(graph, candidates, graph.degrees[candidates].sum(axis=1), budget)


@public
def eigencentrality_attack(
    graph: GraphLike,
    budget: int,
    *,
    action: str = "remove",
    allowed: ArrayLike | None = None,
    seed: int = 0,
) -> Pairs:
    r"""Flip the pairs with the largest eigenvector centrality in the line graph.

    The line graph has a node for each edge, and joins edges that share an end. There the edge
    $\{i, j\}$ has centrality $x_i + x_j$, where $x$ is the leading eigenvector of $D + A$, so the
    line graph is never built.

    Returns
    -------
    ndarray
        ``budget`` distinct pairs of nodes, for ``apply_flips``.

    Examples
    --------
    >>> ll.eigencentrality_attack(nx.path_graph(6), 1).tolist()
    [[2, 3]]
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=True).without_self_loops()
    candidates = candidate_flips(graph, budget, action=action, allowed=allowed, seed=seed)
    d = graph.degrees
    signless = sparse.diags_array(d, format="csr") + graph.adjacency
    ceiling = d[graph.edges].sum(axis=1).max(initial=0)  # by the line graph's degrees
    _, leading = largest_below(signless, 1, ceiling, seed=seed)
    return pick_flips(graph, candidates, np.abs(leading[:, 0])[candidates].sum(axis=1), budget)
