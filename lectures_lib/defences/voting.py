"""Classifiers in which each node forms an opinion from its attributes, and the nodes then vote."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import check_is_fitted

from lectures_lib.classifiers.training import check_like_training
from lectures_lib.graphs.graph import Graph
from lectures_lib.graphs.similar_nodes import attribute_rows
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Labels, Matrix, Nodes, Vector
from lectures_lib.numerics.nearest_rows import row_products
from lectures_lib.numerics.public import public
from lectures_lib.spectral.pagerank import propagate

SELF_WEIGHT = 0.05  # a node whose edges all weigh less than this listens mostly to itself
RETRAININGS = 3
FIRST_C, LATER_C = 10, 3  # scikit-learn's inverse penalty: guessed labels need the stronger one
LABEL_WEIGHT = 2  # of a true label; a guess weighs at most 1


class Vote(NamedTuple):
    """The ``scores`` Π H, where the walk behind Π follows the edge ``weights``.

    An edge {i, j}, if there were one, would weigh ``kinship[i] @ kinship[j]``.
    """

    scores: Matrix
    weights: sparse.csr_array
    restart: float
    kinship: Matrix


def doubting_vote(A: sparse.csr_array, H: Matrix, restart: float) -> Vote:
    """Average the opinions H over a walk that prefers edges whose ends may share a class."""
    i, j = A.tocoo().coords
    same_class = row_products(H, H, i, j)  # the chance of it, by the two opinions
    weights = sparse.csr_array((A.data * same_class, (i, j)), shape=A.shape)
    weights += SELF_WEIGHT * sparse.eye_array(len(H))
    return Vote(propagate(weights, H, restart), weights, restart, kinship=H)


def self_training(
    A: sparse.csr_array, X: Any, train: Nodes, truth: Matrix, restart: float
) -> list[LogisticRegression]:
    """Learn opinions from the labels, and then again and again from the outcome of their vote."""
    regressions = [_regression(X[train], truth.argmax(axis=1), np.ones(len(train)), FIRST_C)]
    for _ in range(RETRAININGS):
        H = regressions[-1].predict_proba(X)
        H[train] = truth
        Y = doubting_vote(A, H, restart).scores
        Y[train] = truth
        second, first = np.sort(Y, axis=1)[:, -2:].T
        sureness = np.sqrt(first - second)
        sureness[train] = LABEL_WEIGHT
        regressions.append(_regression(X, Y.argmax(axis=1), sureness, LATER_C))
    return regressions


def _regression(X: Any, labels: Labels, weights: Vector, C: float) -> LogisticRegression:
    """Every class gets the same total weight, or the large ones would grow with each round."""
    totals = np.bincount(labels, weights)
    balanced = weights * totals.mean() / totals[labels]
    return LogisticRegression(C=C, tol=1e-3, max_iter=1000).fit(X, labels, sample_weight=balanced)


@public
class VotingClassifier(BaseEstimator):
    """What ``RobustClassifier`` and ``PageRankClassifier`` share."""

    classes_: Labels

    def opinions(self, graph: GraphLike) -> Matrix:
        """What each node believes before it hears from any other.

        Returns
        -------
        ndarray
            $H$: a row for each node, with the probability of each of ``classes_``. It does not
            depend on the edges of this graph.
        """
        check_is_fitted(self)
        graph = as_graph(graph)
        if self.attributes_ is None:
            n_nodes = len(self.known_)
            check_like_training(graph.n_nodes == n_nodes, f"{n_nodes:,} nodes", graph)
            return self.known_
        n_columns = self.attributes_.shape[1]
        fits = graph.attributes is not None and graph.attributes.shape[1] == n_columns
        check_like_training(fits, f"{n_columns:,} attributes", graph)
        rows = attribute_rows(graph.attributes, like=self.attributes_)
        return self.regressions_[-1].predict_proba(rows)

    def predict_proba(self, graph: GraphLike) -> Matrix:
        """The outcome of the vote.

        The graph may differ from the one that was fitted: in its edges, and also in its nodes if
        they have attributes.

        Returns
        -------
        ndarray
            A row for each node, with the share of each of ``classes_``.
        """
        graph = as_graph(graph, undirected=True)
        return self._vote(graph.adjacency, self.opinions(graph)).scores

    def predict(self, graph: GraphLike) -> Labels:
        """The class that wins the vote.

        Returns
        -------
        ndarray
            A class for each node.
        """
        winners = self.predict_proba(graph).argmax(axis=1)
        return self.classes_[winners]

    def _vote(self, A: sparse.csr_array, H: Matrix) -> Vote:
        raise NotImplementedError

    def _learn(self, graph: Graph, train: Nodes, truth: Matrix, restart: float) -> None:
        n_classes = truth.shape[1]
        if n_classes < 2:
            raise ValueError("train_nodes are all of one class; include at least two classes.")
        self.attributes_, self.training_restart_ = graph.attributes, restart
        if graph.attributes is None:
            self.known_ = np.full((graph.n_nodes, n_classes), 1 / n_classes)
            self.known_[train] = truth
            self.known_.flags.writeable = False
        else:
            X = attribute_rows(graph.attributes)
            self.regressions_ = self_training(graph.adjacency, X, train, truth, restart)
