"""Attacks on single nodes of a PageRank classifier: the other side of its certificate."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lectures_lib.attacks.flips import allowed_mask, flip_signs
from lectures_lib.defences.pagerank_classifier import (
    ACCURACY,
    SAFETY,
    PageRankClassifier,
    as_budgets,
)
from lectures_lib.graphs.graph import edge_matrix
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Nodes, Pairs, Vector
from lectures_lib.numerics.public import public
from lectures_lib.spectral.pagerank import propagate

TRIED_AFTER = (1, 8, 64)  # nodes have been rewired; most targets fall at the first try


@public
def counterexamples(
    model: PageRankClassifier,
    graph: GraphLike,
    budgets: ArrayLike,
    *,
    nodes: ArrayLike | None = None,
    action: str = "flip",
) -> dict[int, Pairs]:
    """For each node that ``certify`` leaves open, seek an allowed attack that changes its class.

    The attack rewires the node as the certificate's worst case would, and then the nodes that it
    listens to most, as long as both ends of a flip have budget left. A node with neither a
    certificate nor a counterexample may be robust or not.

    Parameters
    ----------
    model
        A fitted ``PageRankClassifier``.
    budgets
        How many flips may touch each node: one whole number for all, or one for each.
    nodes
        The nodes to attack, each on its own; by default, all. Every node that is left open costs a
        few passes over the edges, so on a large graph name those that matter.

    Returns
    -------
    dict
        The flips that change a node's prediction, for each node where some were found.

    Examples
    --------
    >>> karate = ll.load_dataset("karate")
    >>> model = ll.PageRankClassifier().fit(karate, [0, 33])
    >>> flips = ll.counterexamples(model, karate, 1, nodes=[8])[8]
    >>> [int(model.predict(g)[8]) for g in (karate, ll.apply_flips(karate, flips))]
    [1, 0]
    """
    if not isinstance(model, PageRankClassifier):
        raise ValueError(f"model must be a PageRankClassifier, not a {type(model).__name__}.")
    graph = as_graph(graph, undirected=True, binary=True, by_node=True)
    A, limits = graph.adjacency, as_budgets(budgets, graph)
    wanted = allowed_mask(graph, nodes, "nodes")
    found: dict[int, Pairs] = {}
    for members, r, f in model._worst_cases(graph, limits, action):
        lowest_first = np.argsort(f, kind="stable")
        for target in members[wanted[members] & (f[members] < 0)].tolist():
            for flips in _rewirings(A, f, lowest_first, target, limits, action, model.restart):
                attacked = A + edge_matrix(flips, len(f), flip_signs(graph, flips))
                if propagate(attacked, r, model.restart, ACCURACY)[target] < -SAFETY:
                    found[target], wanted[target] = flips, False
                    break
    return dict(sorted(found.items()))


def _rewirings(
    A: sparse.csr_array,
    f: Vector,
    lowest_first: Nodes,
    target: int,
    budgets: Nodes,
    action: str,
    alpha: float,
) -> Iterator[Pairs]:
    """Longer and longer lists of flips that lower f around the target, within the budgets."""
    from lectures_lib.defences.worst_case import best_move

    left, flipped, done = budgets.copy(), dict[int, set[int]](), set[int]()
    flips: list[tuple[int, int]] = []
    heard = Counter({target: 1.0})  # the share of a walk from the target that reaches each node
    while heard and len(done) < TRIED_AFTER[-1]:
        i = heard.most_common(1)[0][0]
        share, changed = heard.pop(i), flipped.setdefault(i, set())
        done.add(i)
        neighbours = set(A.indices[A.indptr[i] : A.indptr[i + 1]].tolist()) ^ changed
        may_go = [j for j in neighbours - changed - {i} if left[j] and action != "add"]
        may_go.sort(key=lambda j: (-f[j], j))
        taken = neighbours | changed | {i}
        free = lowest_first[left[lowest_first] > 0][: left[i] + len(taken)].tolist()
        may_come = [j for j in free if j not in taken and action != "remove"]
        total = f[sorted(neighbours)].sum()
        _, d, a = best_move(total, len(neighbours), f[may_go], f[may_come], left[i], f[i])
        for j in may_go[:d] + may_come[:a]:
            flips.append((i, j))
            flipped.setdefault(j, set()).add(i)
            neighbours ^= {j}
            left[[i, j]] -= 1
        heard.update({j: share * (1 - alpha) / len(neighbours) for j in sorted(neighbours - done)})
        if flips and (len(done) in TRIED_AFTER or not heard):
            yield np.array(flips)
