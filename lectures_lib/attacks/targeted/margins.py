"""How surely a node is classified: as the victim finds it, and as the attacker guesses it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression
from sklearn.utils import check_array

from lectures_lib.classifiers.logistic import fit_logistic
from lectures_lib.classifiers.margins import class_margins
from lectures_lib.classifiers.training import known_labels, label_splits
from lectures_lib.graphs.cleaning import UNLABELLED
from lectures_lib.graphs.nodes import as_nodes
from lectures_lib.numerics.arrays import Labels, Matrix, Vector
from lectures_lib.numerics.public import public
from lectures_lib.numerics.scaling import unit_rows


@public
def classification_margins(
    embedding: ArrayLike,
    labels: Any,
    nodes: ArrayLike,
    *,
    train_share: float = 0.1,
    n_splits: int = 5,
    seed: int = 0,
) -> Matrix:
    r"""The margin $p(y_t \mid z_t) - \max_{c \ne y_t} p(c \mid z_t)$ of some nodes.

    A margin runs from −1 to 1, and is negative where the node is misclassified. The classifier is
    that of ``node_classification``, and it never trains on ``nodes``.

    Parameters
    ----------
    labels
        A class for each node, with -1 for an unlabelled one.
    nodes
        The numbers of the nodes to measure. Each must have a label.
    train_share
        The share of each class's other nodes that the classifier learns from.

    Returns
    -------
    array
        A row for each split of the other labels, and a column for each of ``nodes``.

    Examples
    --------
    >>> labels = np.repeat([0, 1], 20)
    >>> embedding = np.eye(2)[labels]
    >>> embedding[0] = [0, 1]
    >>> np.sign(ll.classification_margins(embedding, labels, [0, 1], n_splits=1))
    array([[-1.,  1.]])
    """
    Z = check_array(embedding, input_name="embedding")
    classes = known_labels(labels, len(Z))
    targets = as_nodes(nodes, len(Z)).ravel()
    if len(targets) == 0 or (classes[targets] == UNLABELLED).any():
        raise ValueError("A margin needs a true class: give one or more nodes, all with labels.")
    others = classes.copy()
    others[targets] = UNLABELLED
    if len(np.unique(others[others != UNLABELLED])) < 2:
        raise ValueError(
            "The other nodes must hold two classes to train on; ask about fewer nodes."
        )
    margins = []
    for train, _ in label_splits(others, n_splits, seed, train_share):
        classifier = fit_logistic(Z[train], classes[train])
        p = classifier.predict_proba(Z[targets])
        is_true = classifier.classes_ == classes[targets, None]
        margins.append((p * is_true).sum(axis=1) - (p * ~is_true).max(axis=1))
    return np.array(margins)


class Surrogate:
    """The attacker's stand-in for a classifier that learns from an unknown tenth of the labels.

    Giving every label a tenth of the weight (C = 0.1) averages the loss over all such splits.
    Classes are counted 0, 1, 2, … among those that occur.
    """

    def __init__(self, embedding: Matrix, labels: Labels) -> None:
        known = labels != UNLABELLED
        model = LogisticRegression(C=0.1, max_iter=1000)
        model.fit(unit_rows(embedding[known]), labels[known])
        self._W, self._b = model.coef_, model.intercept_
        guessed = self.logits(embedding).argmax(axis=1)
        self.classes = np.where(known, np.searchsorted(model.classes_, labels), guessed)

    def logits(self, rows: Matrix) -> Matrix:
        """The log-probability of each class, up to a constant in each row."""
        logits = unit_rows(rows) @ self._W.T + self._b
        return logits if len(self._W) > 1 else logits * [0, 1]

    def margins(self, rows: Matrix, label: int) -> Vector:
        """The log-odds of a class against its best rival, which keep falling where p is near 0."""
        return class_margins(self.logits(rows), np.full(len(rows), label))[0]
