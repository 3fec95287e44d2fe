"""By how much a classifier's scores favour one class over its best rival."""

import numpy as np

from lectures_lib.numerics.arrays import Labels, Matrix, Vector


def class_margins(scores: Matrix, classes: Labels) -> tuple[Vector, Labels]:
    """Each row's score of its own class less that of its best rival, and that rival."""
    rows, others = np.arange(len(scores)), scores.copy()
    others[rows, classes] = -np.inf
    rivals = others.argmax(axis=1)
    return scores[rows, classes] - scores[rows, rivals], rivals


def typical_margin(scores: Matrix, classes: Labels) -> float:
    """The median size of all nodes' margins: a unit that follows the model's confidence."""
    own = np.where(classes >= 0, classes, scores.argmax(axis=1))
    return float(np.median(abs(class_margins(scores, own)[0]))) or 1.0
