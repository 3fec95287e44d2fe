"""An attack on how similar some pairs of nodes look."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import islice
from math import comb

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lectures_lib.attacks.flips import allowed_mask, apply_flips
from lectures_lib.attacks.lookahead import Lookahead, predicted_scores
from lectures_lib.attacks.targeted.candidates import flips_near
from lectures_lib.graphs.graph import Graph, edge_matrix
from lectures_lib.graphs.nodes import as_pairs
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Mask, Matrix, Pairs, Vector
from lectures_lib.numerics.checks import check_count, check_option
from lectures_lib.numerics.progress import progress
from lectures_lib.numerics.public import public
from lectures_lib.numerics.scaling import unit_rows

GOALS = {"lower": 1.0, "raise": -1.0}


@public
def attack_links(
    graph: GraphLike,
    pairs: ArrayLike,
    budget: int,
    *,
    goal: str | Sequence[str] = "lower",
    allowed: ArrayLike | None = None,
    seed: int = 0,
) -> Pairs:
    r"""Flips that lower, or raise, the similarity of some pairs in a retrained ``deepwalk_svd``.

    The attack greedily minimises $\sum_{(i, j)} s_{ij} \cos(z_i, z_j)$ as ``Lookahead`` predicts
    it, with $s_{ij} = 1$ for a pair to lower and $-1$ for a pair to raise. It uses no labels, never
    flips one of ``pairs``, and isolates no node.

    Parameters
    ----------
    pairs
        The pairs of nodes whose similarity is to move, two a row.
    goal
        ``"lower"`` or ``"raise"``, or one of these for each pair. To spoil link prediction, lower
        the true edges and raise the non-edges.
    allowed
        The nodes that the attacker may touch, as in ``attack_node``.

    Returns
    -------
    array
        ``budget`` pairs for ``apply_flips``, in the order chosen.

    References
    ----------
    Bojchevski and Günnemann (2019), Adversarial attacks on node embeddings via graph poisoning,
    ICML, for the goal.

    Examples
    --------
    >>> karate = ll.load_dataset("karate")
    >>> attacked = ll.apply_flips(karate, ll.attack_links(karate, [(4, 10)], 3))
    >>> before, after = (ll.deepwalk_svd(graph) for graph in (karate, attacked))
    >>> bool(after[4] @ after[10] < before[4] @ before[10] / 2)
    True
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=True)
    targets, may_touch = as_pairs(pairs, graph), allowed_mask(graph, allowed)
    signs = edge_matrix(targets, graph.n_nodes, _signs(targets, goal))
    n_allowed, n_ends = int(may_touch.sum()), len(np.unique(targets))
    most = comb(n_allowed, 2) - (comb(n_allowed - n_ends, 2) if may_touch[targets].all() else 0)
    check_count("budget", budget, least=0, most=most, why="the flips open to the attacker")
    steps = _lazy_greedy(Lookahead(graph, seed=seed), graph, targets, signs, may_touch)
    flips = list(progress(islice(steps, budget), "Attacking links", total=budget))
    why = "no target pair may be flipped, and no node isolated"
    check_count("budget", budget, least=0, most=len(flips), why=why)
    return np.array(flips, dtype=np.int64).reshape(-1, 2)


def _lazy_greedy(
    lookahead: Lookahead, graph: Graph, closed: Pairs, signs: sparse.csr_array, may_touch: Mask
) -> Iterator[Pairs]:
    """Make the best flip for any end of a pair, again and again.

    A flip leaves the best flip of most other ends as it was. So the ends wait in a queue by what
    they last offered, and only the one at the front is asked again.
    """
    directions = unit_rows(lookahead.embedding)
    queue = [(-np.inf, int(end)) for end in np.unique(closed)]
    while queue:
        _, end = heapq.heappop(queue)
        candidates = flips_near(graph, end, may_touch, closed)
        if len(candidates) == 0:
            continue
        flip, change = _best_flip(lookahead, graph, end, candidates, (signs[[end]] @ directions)[0])
        if not queue or change <= queue[0][0]:
            yield flip
            graph, closed = apply_flips(graph, [flip]), np.vstack([closed, flip])
            for moved in {end, *flip}:
                directions[moved] = unit_rows(lookahead.position(graph, moved))
        heapq.heappush(queue, (change, end))


def _best_flip(
    lookahead: Lookahead, graph: Graph, end: int, candidates: Pairs, partners: Vector
) -> tuple[Pairs, float]:
    """The flip that turns one end furthest from the signed sum of its partners, and the change."""

    def similarity(rows: Matrix) -> Vector:
        return unit_rows(rows) @ partners

    scores = predicted_scores(lookahead, graph, end, candidates, similarity)
    before = similarity(lookahead.position(graph, end))
    return candidates[scores.argmin()], round(float(scores.min() - before), 8)


def _signs(pairs: Pairs, goal: str | Sequence[str]) -> list[float]:
    if len(pairs) == 0 or (pairs[:, 0] == pairs[:, 1]).any():
        raise ValueError("Give one or more pairs to attack, each of two different nodes.")
    goals = [goal] * len(pairs) if np.ndim(goal) == 0 else list(goal)
    if len(goals) != len(pairs):
        raise ValueError(f"Give one goal, or one for each of the {len(pairs)} pairs.")
    for each in goals:
        check_option("goal", each, GOALS)
    return [GOALS[str(each)] for each in goals]
