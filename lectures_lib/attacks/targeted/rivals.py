"""Three rivals of the lookahead. Each scores the flips at a target, and the lowest is made."""

import numpy as np

from lectures_lib.attacks.eigenvectors import node_shifts
from lectures_lib.attacks.flips import flip_signs, neighbour_counts
from lectures_lib.attacks.targeted.margins import Surrogate
from lectures_lib.graphs.graph import Graph
from lectures_lib.numerics.arrays import Labels, Matrix, Pairs, Vector
from lectures_lib.walks.spectrum import walk_spectrum, window_sum


class EigenvectorScores:
    """The target's margin after each flip, if its eigenvector entries move to first order.

    Without the logarithm, DeepWalk's embedding is U_K |ρ + … + ρ^T|^½.
    """

    def __init__(self, graph: Graph, labels: Labels, K: int, T: int, seed: int) -> None:
        self.spectrum = walk_spectrum(graph, window=T, seed=seed)
        self.scales = np.sqrt(np.abs(window_sum(self.spectrum.values[:K], T)))
        self.surrogate = Surrogate(self.spectrum.vectors[:, :K] * self.scales, labels)

    def __call__(self, target: int, graph: Graph, candidates: Pairs, made: Pairs) -> Vector:
        K = len(self.scales)
        shifts = node_shifts(self.spectrum, K, target, candidates, flip_signs(graph, candidates))
        rows = (self.spectrum.vectors[target, :K] + shifts) * self.scales
        return self.surrogate.margins(rows, self.surrogate.classes[target]).round(9)


def rule_scores(
    Z: Matrix, surrogate: Surrogate, target: int, graph: Graph, candidates: Pairs, made: Pairs
) -> Vector:
    """In turn, link to the surest member of the runner-up class and drop the surest friend."""
    own, far = surrogate.classes[target], candidates[:, 1]
    runner_up = next(c for c in np.argsort(-surrogate.logits(Z[[target]])[0]) if c != own)
    time_to_drop = len(made) % 2 == 1 and len(made) < neighbour_counts(graph)[target]
    wanted_class = own if time_to_drop else runner_up
    wrong_action = (flip_signs(graph, candidates) < 0) != time_to_drop
    wrong_class = surrogate.classes[far] != wanted_class
    sureness = surrogate.margins(Z[far], wanted_class).round(9)
    order = np.lexsort([-sureness, wrong_class, wrong_action])  # the last key counts most
    return order.argsort().astype(float)


def random_scores(seed: int, target: int, graph: Graph, candidates: Pairs, made: Pairs) -> Vector:
    """Scores that know nothing."""
    return np.random.default_rng([seed, target, len(made)]).random(len(candidates))
