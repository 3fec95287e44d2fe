"""The simplest way to make islands: cut off two neighbours at a time."""

import heapq

import numpy as np
from numpy.typing import ArrayLike

from lectures_lib.attacks.flips import allowed_mask, candidate_flips, is_among, pick_flips
from lectures_lib.graphs.graph import Graph
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Mask, Pairs
from lectures_lib.numerics.public import public

HUB = 100  # a node with more neighbours keeps its place in the queue, which bounds the work


@public
def cheapest_pairs_attack(
    graph: GraphLike, budget: int, *, allowed: ArrayLike | None = None, seed: int = 0
) -> Pairs:
    r"""Cut off pairs of neighbours, those with the fewest other edges first.

    Making an island of the edge $\{i, j\}$ takes $d_i + d_j - 2$ removals, and an island so small
    gets no singular vector. The degrees are updated after each cut, ties are broken at random, and
    no node is left isolated. What is left of the budget removes edges at random.

    Returns
    -------
    ndarray
        ``budget`` distinct edges, for ``apply_flips``.

    Examples
    --------
    >>> ll.cheapest_pairs_attack(nx.lollipop_graph(4, 3), 1).tolist()
    [[4, 5]]
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=True).without_self_loops()
    edges = candidate_flips(graph, budget, action="remove", allowed=allowed, seed=seed)
    rng = np.random.default_rng(seed)
    cuts = _cut_off_pairs(graph, budget, allowed_mask(graph, allowed), rng)
    return pick_flips(graph, edges, is_among(graph, edges, cuts) + rng.random(len(edges)), budget)


def _cut_off_pairs(graph: Graph, budget: int, allowed: Mask, rng: np.random.Generator) -> Pairs:
    A = graph.adjacency
    neighbours = [set(row.tolist()) for row in np.split(A.indices, A.indptr[1:-1])]

    def cost(i: int, j: int) -> int:
        return len(neighbours[i]) + len(neighbours[j]) - 2

    queue = [(cost(i, j), rng.random(), i, j) for i, j in graph.edges.tolist()]
    heapq.heapify(queue)
    cuts: list[tuple[int, int]] = []
    while queue and len(cuts) + queue[0][0] <= budget:
        _, _, i, j = heapq.heappop(queue)
        if j not in neighbours[i] or cost(i, j) == 0:
            continue  # a cut has parted the two, or has made them an island already
        cut = [(end, k) for end in (i, j) for k in sorted(neighbours[end] - {i, j})]
        strands = any(len(neighbours[k]) <= 2 and neighbours[k] <= {i, j} for _, k in cut)
        if strands or not allowed[cut].all():
            continue
        cuts += cut
        for end, k in cut:
            neighbours[end].remove(k)
            neighbours[k].remove(end)
        for k in sorted({k for _, k in cut}):
            if len(neighbours[k]) <= HUB:  # the pairs at k have become cheaper
                for other in sorted(neighbours[k]):
                    heapq.heappush(queue, (cost(k, other), rng.random(), k, other))
    return np.sort(np.array(cuts, dtype=np.int64).reshape(-1, 2))
