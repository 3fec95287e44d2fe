"""The two tasks that judge an embedding: predicting links and classifying nodes."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.utils import check_array

from lectures_lib.classifiers.logistic import fit_logistic
from lectures_lib.classifiers.training import known_labels, label_splits
from lectures_lib.graphs.nodes import as_pairs
from lectures_lib.graphs.splits import HeldOut
from lectures_lib.numerics.arrays import Pairs, Vector
from lectures_lib.numerics.public import public
from lectures_lib.numerics.scaling import unit_rows


class LinkScores(NamedTuple):
    """How well edges are told from non-edges. Chance gives 0.5 for both scores.

    Attributes
    ----------
    auc
        The area under the ROC curve.
    average_precision
        The mean, over the edges, of the share of edges among the pairs ranked as high or higher.

    Examples
    --------
    >>> train, _, test = ll.split_edges(ll.load_dataset("karate"), test=0.2)
    >>> ll.link_prediction(ll.deepwalk_svd(train, 4), test).auc > 0.5
    True
    """

    auc: float
    average_precision: float


@public
def link_prediction(scorer: ArrayLike | Callable[[Pairs], Vector], held_out: HeldOut) -> LinkScores:
    r"""How well scores rank held-out edges above non-edges.

    The AUC is $\Pr[s(\text{edge}) > s(\text{non-edge})]$, with a tie counting as a half.

    Parameters
    ----------
    scorer
        A function from pairs to scores, such as ``model.score_pairs``; or an embedding, whose
        pairs are scored by the cosine of their two rows.
    held_out
        The ``validation`` or ``test`` part of ``split_edges``.

    Returns
    -------
    LinkScores
        The AUC and the average precision.

    Examples
    --------
    >>> test = ll.split_edges(ll.load_dataset("karate")).test
    >>> ll.link_prediction(lambda pairs: np.zeros(len(pairs)), test)
    LinkScores(auc=0.5, average_precision=0.5)
    """
    if not (len(held_out.edges) and len(held_out.non_edges)):
        raise ValueError("Nothing is held out; give split_edges a share above 0 for this part.")
    if callable(scorer):
        scores = scorer(held_out.pairs)
    else:
        floats = [np.float64, np.float32]
        Z = unit_rows(check_array(scorer, "csr", dtype=floats, input_name="embedding"))
        i, j = as_pairs(held_out.pairs, Z.shape[0]).T
        scores = (Z[i] * Z[j]).sum(axis=1)
    truth = held_out.is_edge
    return LinkScores(
        float(roc_auc_score(truth, scores)), float(average_precision_score(truth, scores))
    )


@public
def node_classification(
    embedding: ArrayLike,
    labels: Any,
    *,
    train_share: float = 0.1,
    n_splits: int = 10,
    seed: int = 0,
) -> Vector:
    r"""The micro-F1 of logistic regression on the embedding, for each of several splits.

    Rows are scaled to length 1, the classifier sees ``train_share`` of each class, and it is
    scored on the other labelled nodes. With one class a node, micro-F1 is the share of right
    answers: $\frac{1}{m} \sum_i [\hat y_i = y_i]$.

    Parameters
    ----------
    labels
        A class for each node, with -1 for an unlabelled one.
    train_share
        The share of each class that the classifier learns from.

    Returns
    -------
    array
        The micro-F1 of each split.

    Examples
    --------
    >>> labels = np.repeat([0, 1], 20)
    >>> ll.node_classification(np.eye(2)[labels], labels, n_splits=3)
    array([1., 1., 1.])
    """
    Z = check_array(embedding, accept_sparse="csr", input_name="embedding")
    classes = known_labels(labels, Z.shape[0])
    scores = []
    for train, test in label_splits(classes, n_splits, seed, train_share):
        predicted = fit_logistic(Z[train], classes[train]).predict(Z[test])
        scores.append(np.mean(predicted == classes[test]))
    return np.array(scores)
