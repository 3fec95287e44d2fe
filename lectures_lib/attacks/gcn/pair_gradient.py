"""The slope of a damage along each of the n² pairs of nodes, held in two thin matrices."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from lectures_lib.classifiers.margins import class_margins
from lectures_lib.numerics.arrays import Labels, Matrix, Pairs, Vector

N_PROBES = 64  # random partners by which a node's best slope is judged
N_PARTNERS = 3  # proposed for each promising node
MOST_COLUMNS = 4096  # nodes among which partners are sought at a time, so that time stays linear


class PairGradient(NamedTuple):
    """The slope along the weight of the pair (i, j) is left[i] · right[j] + left[j] · right[i]."""

    left: Matrix
    right: Matrix

    def at(self, pairs: Pairs) -> Vector:
        """The slope along each pair."""
        (i, j), left, right = pairs.T, self.left, self.right
        return np.einsum("pk,pk->p", left[i], right[j]) + np.einsum("pk,pk->p", left[j], right[i])

    def steep_pairs(self, n_nodes: int, rng: np.random.Generator) -> Pairs:
        """Pairs i < j whose slope is high: the best partners of this many promising nodes."""
        rows = np.hstack([self.left, self.right], dtype=np.float32)
        partners = rng.permutation(len(rows))[:MOST_COLUMNS]
        columns = np.hstack([self.right[partners], self.left[partners]], dtype=np.float32).T
        promising = np.argsort(-(rows @ columns[:, :N_PROBES]).max(axis=1), kind="stable")[:n_nodes]
        found = []
        for nodes in np.split(promising, range(256, len(promising), 256)):
            slopes = rows[nodes] @ columns
            for _ in range(N_PARTNERS):
                best = slopes.argmax(axis=1)
                slopes[np.arange(len(nodes)), best] = -np.inf
                found.append(np.column_stack([nodes, partners[best]]))
        pairs = np.sort(np.concatenate(found))
        return pairs[pairs[:, 0] < pairs[:, 1]]


def through_smoothing(
    A: sparse.csr_array, G: sparse.csr_array, left: Matrix, right: Matrix, step: float = 0.0
) -> PairGradient:
    """From the gradient ``left @ right.T`` with respect to G to that with respect to the pairs.

    G_ij = s_i (A + I)_ij s_j with s = (d + 1)^(−½). A heavier pair raises its own entry, and by way
    of d_i and d_j lowers all of two rows and columns. A ``step`` of 1 gives the slope of the chord
    to a whole new edge in place of the tangent, which overrates nodes of low degree.
    """
    size = A.sum(axis=1) + 1
    root, new_root = np.sqrt(size), np.sqrt(size + step)
    shrinking = -1 / (new_root * (new_root + root))  # (s_new / s − 1) / step, also as step → 0
    of_degree = shrinking * (left * (G @ right) + right * (G @ left)).sum(axis=1)
    return PairGradient(
        np.column_stack([left / new_root[:, None], of_degree]),
        np.column_stack([right / new_root[:, None], np.ones(len(size))]),
    )


def damage_slopes(scores: Matrix, classes: Labels, width: float) -> Matrix:
    """The gradient, with respect to the scores, of −Σ tanh(margin / width) over the targets.

    A target is a node whose class is not −1. The tanh is flat far from 0, so nothing is spent on a
    node that is out of reach, or that is wrong already.
    """
    margins, rivals = class_margins(scores, classes)
    steepness = (classes >= 0) * (1 - np.tanh(margins / width) ** 2) / width
    one_hot = np.eye(scores.shape[1])
    return steepness[:, None] * (one_hot[rivals] - one_hot[classes])
