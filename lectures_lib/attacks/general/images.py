"""The attack on images that attacks on graphs are modelled on."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lectures_lib.numerics.arrays import Matrix
from lectures_lib.numerics.checks import check_share
from lectures_lib.numerics.public import public


@public
def attack_images(
    classifier: Any, images: ArrayLike, labels: ArrayLike, *, size: float = 0.1
) -> Matrix:
    r"""Move every pixel by ``size`` in the direction that raises a classifier's loss.

    This is the fast gradient sign method, $x' = x + \delta \operatorname{sign} \nabla_x
    \mathcal{L}$. For logistic regression with weights $W$ and class probabilities $p$, the
    gradient of the cross-entropy is $W^\top (p - e_y)$.

    Parameters
    ----------
    classifier
        A fitted scikit-learn ``LogisticRegression``.
    images, labels
        A row of pixels from 0 to 1 for each image, and its true class.
    size
        The step $\delta$. Pixels stay between 0 and 1.

    Returns
    -------
    ndarray
        The attacked images, one a row.

    References
    ----------
    Goodfellow, Shlens and Szegedy, *Explaining and harnessing adversarial examples*, ICLR 2015.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> images, labels = [[0.4, 0.6], [0.6, 0.4]], [0, 1]
    >>> classifier = LogisticRegression().fit(images, labels)
    >>> classifier.predict(ll.attack_images(classifier, images, labels, size=0.15))
    array([1, 0])
    """
    X, y = np.asarray(images, dtype=float), np.asarray(labels)
    _check(classifier, X, y, size)
    errors = classifier.predict_proba(X) - (y[:, None] == classifier.classes_)
    W = classifier.coef_
    gradient = errors[:, -len(W) :] @ W  # with two classes, only the second has weights
    return np.clip(X + size * np.sign(gradient), 0, 1)


def _check(classifier: Any, X: Matrix, y: np.ndarray, size: float) -> None:
    check_share("size", size)
    if not (hasattr(classifier, "coef_") and hasattr(classifier, "predict_proba")):
        raise ValueError("The classifier must be a fitted scikit-learn LogisticRegression.")
    if X.ndim != 2 or not ((X >= 0) & (X <= 1)).all():
        raise ValueError("Give a row of pixels for each image, scaled to run from 0 to 1.")
    if y.shape != (len(X),) or not np.isin(y, classifier.classes_).all():
        raise ValueError(f"Give each of the {len(X)} images a label that the classifier knows.")
