"""Attacks that add fake nodes."""

from collections.abc import Iterator
from functools import partial
from itertools import count as counting
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lectures_lib.attacks.flips import allowed_mask, apply_flips
from lectures_lib.attacks.lookahead import as_target, predicted_scores
from lectures_lib.attacks.targeted import NodeAttacker, greedy_flips
from lectures_lib.attacks.targeted.candidates import nearest
from lectures_lib.graphs.cleaning import UNLABELLED
from lectures_lib.graphs.graph import Graph
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Mask, Nodes, Pairs, Vector
from lectures_lib.numerics.checks import check_count
from lectures_lib.numerics.progress import progress
from lectures_lib.numerics.public import public
from lectures_lib.numerics.scaling import unit_rows
from lectures_lib.walks.factorization import deepwalk_svd


@public
def add_nodes(graph: GraphLike, count: int) -> Graph:
    r"""The graph with more nodes, numbered from $n$: isolated, unlabelled, with attributes of 0.

    Where the nodes have names, the new ones are named ``"new 0"``, ``"new 1"`` and so on.

    Parameters
    ----------
    count
        The number of nodes to add.

    Returns
    -------
    Graph
        The old nodes keep their numbers.

    Examples
    --------
    >>> ll.add_nodes(nx.path_graph(3), 2).degrees
    array([1., 2., 1., 0., 0.])
    """
    graph = as_graph(graph)
    check_count("count", count, least=0)
    X, labels, names = graph.attributes, graph.labels, None
    if X is not None:
        zeros = sparse.csr_array((count, X.shape[1]))
        X = sparse.vstack([X, zeros]) if sparse.issparse(X) else np.vstack([X, zeros.toarray()])
    if labels is not None:
        labels = np.concatenate([labels, np.full(count, UNLABELLED)])
    if graph.node_names.dtype == object:
        taken = set(graph.node_names)
        free = (name for number in counting() if (name := f"new {number}") not in taken)
        names = [*graph.node_names, *islice(free, count)]
    A = sparse.block_diag([graph.adjacency, sparse.csr_array((count, count))])
    return Graph(A, X, labels, names, graph.class_names, graph.directed)


@public
def injection_attack(
    graph: GraphLike,
    count: int,
    *,
    degree: int | None = None,
    target: int | str | None = None,
    allowed: ArrayLike | None = None,
    seed: int = 0,
) -> Pairs:
    r"""The edges of ``count`` fake nodes, as flips to apply to ``add_nodes(graph, count)``.

    No pair of real nodes changes. With a ``target``, each fake node links to it (or to the nearest
    allowed node) and then to the nodes that most lower its margin, as in ``attack_node``. Without
    one, each joins thinly linked nodes whose embeddings $z_i$ are unlike; no labels are used.

    Parameters
    ----------
    count
        The number of fake nodes.
    degree
        The edges of each fake node. By default 5, or the number of allowed nodes if that is less.

    Returns
    -------
    array
        ``count * degree`` pairs (fake node, real node).

    Examples
    --------
    >>> karate = ll.load_dataset("karate")
    >>> flips = ll.injection_attack(karate, 2, degree=3, target=4)
    >>> ll.apply_flips(ll.add_nodes(karate, 2), flips).degrees[-2:]
    array([3., 3.])
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=True)
    may_touch = allowed_mask(graph, allowed)
    degree = min(5, max(1, int(may_touch.sum()))) if degree is None else degree
    check_count("count", count, least=0)
    check_count("degree", degree, most=int(may_touch.sum()), why="the number of allowed nodes")
    if target is None:
        groups = _unlike_groups(graph, count, degree, may_touch, seed)
    else:
        groups = _lures(graph, count, degree, as_target(target, graph), may_touch, seed)
    ends = np.array(list(progress(groups, "Adding nodes", total=count)), dtype=np.int64)
    return np.column_stack([np.repeat(graph.n_nodes + np.arange(count), degree), ends.ravel()])


def _unlike_groups(
    graph: Graph, count: int, degree: int, may_touch: Mask, seed: int
) -> Iterator[Nodes]:
    """Groups of nodes from thin parts of the graph, each member unlike the earlier ones."""
    directions = unit_rows(deepwalk_svd(graph, seed=seed))
    A, d = graph.adjacency, graph.degrees
    volume = d + A @ d + np.random.default_rng(seed).random(graph.n_nodes)  # noise breaks ties
    hits = np.where(may_touch, 0, np.inf)
    for _ in range(count):
        pool = np.lexsort([volume, hits])[: min(60 * degree, may_touch.sum())]
        group = pool[:1]
        while len(group) < degree:
            likeness = (directions[pool] @ directions[group].T).max(axis=1).round(6)
            group = np.append(group, pool[np.where(np.isin(pool, group), 2, likeness).argmin()])
        hits[np.union1d(group, A[group].indices)] += 1  # a second edge into one spot does less
        yield group


def _lures(
    graph: Graph, count: int, degree: int, target: int, may_touch: Mask, seed: int
) -> Iterator[Nodes]:
    """For each fake node: the node that it hangs on, then the nodes that it leads walkers to."""
    n = graph.n_nodes
    hook = target if may_touch[target] else int(nearest(graph, target, may_touch)[0])
    graph = add_nodes(graph, count)
    attacker = NodeAttacker(graph, seed=seed)
    margins = partial(attacker.margins, target=target)

    def score(current: Graph, candidates: Pairs, made: Pairs) -> Vector:
        return predicted_scores(attacker.lookahead, current, target, candidates, margins)

    for fake in range(n, n + count):
        ends = np.concatenate([may_touch, np.arange(n, n + count) == fake])
        ends[hook] = False
        graph = apply_flips(graph, [(fake, hook)])
        flips = list(islice(greedy_flips(graph, fake, ends, score), degree - 1))
        graph = apply_flips(graph, flips)
        yield np.array([hook, *(far for _, far in flips)])
