"""A greedy attack on any model that averages class scores over weighted edges."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from lectures_lib.attacks.flips import (
    apply_flips,
    candidate_flips,
    flip_signs,
    is_among,
    pick_flips,
    take_in_order,
)
from lectures_lib.classifiers.margins import class_margins, typical_margin
from lectures_lib.defences.voting import Vote
from lectures_lib.graphs.graph import Graph
from lectures_lib.numerics.arrays import Labels, Nodes, Pairs, Vector
from lectures_lib.numerics.progress import progress
from lectures_lib.spectral.laplacians import safe_degrees
from lectures_lib.spectral.pagerank import propagate, walk_matrix

ROUNDS = 20  # in which the budget is spent; half as many follow that only exchange flips
POOL = 300  # the least number of exposed nodes among which new edges are sought
PARTNERS = 60  # drawn for each of them
LOUDEST = 100  # of each class: the nodes that would pull a neighbour hardest towards it
STEP = 0.03  # of a margin, over which the slope of its error is measured

Error = Callable[[Vector], Vector]  # from margins to how wrong each node counts
Harm = Callable[[Nodes, Nodes, Vector], Vector]


def barely_wrong(margin: Vector) -> Vector:
    """For a model that we know exactly: pushing a wrong node further is worth nothing."""
    return np.where(margin > 0, 0.9 / (1 + abs(margin) / 0.3) ** 2, (0.9 - 5 * margin).clip(max=1))


def surely_wrong(margin: Vector) -> Vector:
    """For a model that will be trained again: a node counts more, the deeper it is wrong."""
    return expit(-10 * margin)


def outvote(
    graph: Graph,
    vote_on: Callable[[Graph], Vote],
    truth: Labels,
    budget: int,
    error: Error,
    seed: int,
) -> Pairs:
    """Flips that turn the vote against ``truth``: a column for each target, and −1 elsewhere."""
    rng, n = np.random.default_rng(seed), graph.n_nodes
    basic = candidate_flips(graph, budget, action="flip", seed=seed)
    basic = basic[: graph.n_edges + POOL + 2 * budget]  # the edges, and enough others to fill up
    flips, rounds, n_undone = basic[:0], min(ROUNDS, budget), budget // ROUNDS
    for done in progress(range(1, 1 + (3 * rounds // 2 if n_undone else rounds)), "Outvoting"):
        attacked = apply_flips(graph, flips)
        vote = vote_on(attacked)
        harm = harm_of_flips(vote, truth, error)
        if done > rounds // 2:  # take back the flips that later ones have made least useful
            undone = take_in_order(attacked, _ranked(attacked, flips, harm), n_undone)
            flips = flips[~is_among(graph, flips, undone)]
        count = min(budget, budget * done // rounds) - len(flips)
        pairs = np.vstack([basic, _promising_pairs(vote, harm, max(POOL, 4 * count), rng)])
        pairs = np.column_stack(np.divmod(np.setdiff1d(pairs @ [n, 1], flips @ [n, 1]), n))
        ranked, now = _ranked(attacked, pairs, harm), apply_flips(graph, flips)
        flips = np.vstack([flips, pick_flips(now, ranked, _apart(ranked, count), count)])
    return flips


def harm_of_flips(vote: Vote, truth: Labels, error: Error) -> Harm:
    """A function that estimates the harm when node i starts (+1) or stops (−1) listening to j.

    Harm is the rise in the targets' errors. Node i's own part is computed, with the other scores
    held still. The part that spreads to other nodes is taken to first order.
    """
    Y, weights, alpha, kinship = vote
    Y = Y / min(1, 4 * typical_margin(Y, truth))  # a few labels, spread thin, leave tiny margins
    is_target, one_hot = truth >= 0, np.eye(Y.shape[1])
    margin, rival = class_margins(Y, truth)
    lead = one_hot[truth] - one_hot[rival]  # Y · lead is the margin
    d, heard, before = safe_degrees(weights), walk_matrix(weights) @ Y, error(margin)
    slope = (is_target * (error(margin + STEP) - error(margin - STEP)) / (2 * STEP))[:, None] * lead
    spread = d[:, None] * propagate(weights, slope / d[:, None], alpha, 1e-2) / alpha - slope

    def harm(i: Nodes, j: Nodes, signs: Vector) -> Vector:
        weight = signs * np.vecdot(kinship[i], kinship[j])
        share = (1 - alpha) * weight / np.maximum(d[i] + weight, 1e-9)
        change = share[:, None] * (Y[j] - heard[i])
        own = error(margin[i] + np.vecdot(change, lead[i])) - before[i]
        return is_target[i] * own + np.vecdot(spread[i], change)

    return harm


def _ranked(graph: Graph, pairs: Pairs, harm: Harm) -> Pairs:
    (i, j), signs = pairs.T, flip_signs(graph, pairs)
    return pairs[np.argsort(-harm(i, j, signs) - harm(j, i, signs), kind="stable")]


def _promising_pairs(vote: Vote, harm: Harm, size: int, rng: np.random.Generator) -> Pairs:
    """Pairs of two exposed nodes, where one edge may fell both, or of one and a loud node."""
    n, n_classes = vote.scores.shape
    by_class = np.argsort(-vote.scores, axis=0, kind="stable")[:LOUDEST]
    loud, everyone = by_class[rng.integers(len(by_class), size=3)].ravel(), np.arange(n)
    exposure = np.max([harm(everyone, np.full(n, j), np.ones(n)) for j in loud], axis=0)
    pool = np.argsort(-exposure, kind="stable")[:size]
    others = np.concatenate([pool, by_class[: max(1, size // (2 * n_classes))].ravel()])
    pairs = np.column_stack([np.repeat(pool, PARTNERS), rng.choice(others, PARTNERS * len(pool))])
    return np.sort(pairs[pairs[:, 0] != pairs[:, 1]])


def _apart(ranked: Pairs, count: int) -> Vector:
    """1 for the first ``count`` pairs that share no node, since their harms roughly add; else 0."""
    chosen, used = np.zeros(len(ranked)), set[int]()
    for row, pair in enumerate(ranked):
        if len(used) == 2 * count:
            break
        if used.isdisjoint(pair):
            chosen[row] = 1
            used.update(pair)
    return chosen
