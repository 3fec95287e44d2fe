"""A two-layer graph convolutional network, with its gradients written by hand."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lectures_lib.classifiers.training import check_like_training, training_labels
from lectures_lib.graphs.node_inputs import node_inputs
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.adam import Adam
from lectures_lib.numerics.arrays import Labels, Matrix
from lectures_lib.numerics.checks import check_count, check_positive, check_share
from lectures_lib.numerics.progress import progress
from lectures_lib.numerics.public import public
from lectures_lib.numerics.scaling import drop_entries, fit_scaling, normalized
from lectures_lib.numerics.seeds import Seed, as_seed


@public
class GCN(BaseEstimator):
    r"""The graph convolutional network of Kipf and Welling (2017), which classifies nodes.

    $$Y = \operatorname{softmax}\big(G \max(G X W_1 + b_1, 0)\, W_2 + b_2\big),$$

    where $G$ is $A + I$, normalized as $\hat A$ is. $X$ holds the attributes, scaled so that
    their units do not matter; without attributes, $X$ is $A + I$ with weights of 1. Training
    lowers the mean cross-entropy of the training nodes with Adam, and sees no other label.

    Parameters
    ----------
    n_hidden
        The number of columns of $W_1$.
    epochs
        The number of steps of Adam, each on all training nodes.
    learning_rate
        The size of Adam's steps.
    dropout
        The share of hidden units, and of sparse attributes, set to zero in each epoch; below 1.
    weight_decay
        Half of this times $\|W_1\|_F^2$ is added to the loss. Beyond 300 training nodes it
        shrinks in proportion, so that the penalty cannot outweigh more evidence.

    Attributes
    ----------
    classes_
        The classes of the training nodes, ascending.
    weights_
        $W_1$, $b_1$, $W_2$ and $b_2$.

    References
    ----------
    Kipf and Welling (2017), Semi-supervised classification with graph convolutional networks, ICLR.

    Examples
    --------
    >>> karate = ll.load_dataset("karate")
    >>> ll.GCN().fit(karate, [0, 33]).predict(karate)[[4, 5, 26, 29]]
    array([0, 0, 1, 1])
    """

    def __init__(
        self,
        n_hidden: int = 16,
        *,
        epochs: int = 200,
        learning_rate: float = 0.01,
        dropout: float = 0.5,
        weight_decay: float = 5e-3,
        seed: Seed = 0,
    ) -> None:
        self.n_hidden = n_hidden
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.dropout = dropout
        self.weight_decay = weight_decay
        self.seed = seed

    def fit(self, graph: GraphLike, train_nodes: ArrayLike) -> GCN:
        """Learn the weights from ``graph.labels`` at the training nodes.

        Returns
        -------
        GCN
            The model itself.
        """
        graph = as_graph(graph, undirected=True, by_node=True)
        self._check_options()
        train, self.classes_, truth = training_labels(graph, train_nodes)
        self.has_attributes_ = graph.attributes is not None
        self.scaling_ = fit_scaling(node_inputs(graph))
        G, X = smoothed(graph.adjacency), self.inputs(graph)
        # Two layers see two steps, so the loss depends on a part of the graph only.
        near = np.unique(G[train].indices)
        seen = np.unique(G[near].indices)
        G2, G1, X = G[train][:, near], G[near][:, seen], X[seen]
        rng = np.random.default_rng(as_seed(self.seed))
        self.weights_ = _initial_weights(X.shape[1], self.n_hidden, len(self.classes_), rng)
        optimiser = Adam(self.weights_, self.learning_rate)
        decay = self.weight_decay * min(1, 300 / len(train))
        for _ in progress(range(self.epochs), "GCN"):
            dropped = drop_entries(X, self.dropout, rng)
            mask = (rng.random((len(near), self.n_hidden)) >= self.dropout) / (1 - self.dropout)
            optimiser.step(gradients(self.weights_, G1, G2, dropped, truth, mask, decay))
        return self

    def predict_proba(self, graph: GraphLike) -> Matrix:
        """Each node's probability of each of ``classes_``.

        The graph may differ from the one that was fitted: in its edges, and also in its nodes if
        they have attributes.

        Returns
        -------
        array
            A row for each node, which sums to 1.
        """
        check_is_fitted(self)
        graph = as_graph(graph, undirected=True)
        G = smoothed(graph.adjacency)
        return forward(self.weights_, G, G, self.inputs(graph))[1]

    def predict(self, graph: GraphLike) -> Labels:
        """The likeliest class of each node.

        Returns
        -------
        array
            One of ``classes_`` for each node.
        """
        likeliest = self.predict_proba(graph).argmax(axis=1)
        return self.classes_[likeliest]

    def inputs(self, graph: GraphLike) -> Any:
        """The matrix $X$ that the first layer multiplies, scaled as in training.

        Returns
        -------
        array or csr_array
            A row for each node; sparse, unless few entries are zero.
        """
        check_is_fitted(self)
        graph = as_graph(graph, undirected=True)
        X, n_inputs = node_inputs(graph), len(self.scaling_.unit)
        fits = (graph.attributes is not None, X.shape[1]) == (self.has_attributes_, n_inputs)
        wanted = "attributes" if self.has_attributes_ else "nodes and no attributes"
        check_like_training(fits, f"{n_inputs:,} {wanted}", graph)
        return self.scaling_.apply(X)

    def _check_options(self) -> None:
        check_count("n_hidden", self.n_hidden)
        check_count("epochs", self.epochs)
        check_positive("learning_rate", self.learning_rate)
        check_share("dropout", self.dropout)
        if self.dropout == 1:
            raise ValueError("dropout=1 leaves nothing to learn from; use a share below 1.")
        if self.weight_decay != 0:
            check_positive("weight_decay", self.weight_decay)


def smoothed(A: sparse.csr_array) -> sparse.csr_array:
    """G = (D + I)^(−½) (A + I) (D + I)^(−½): a weighted mean over a node and its neighbours."""
    return normalized(A + sparse.eye_array(A.shape[0], format="csr"), A.sum(axis=1) + 1)


def forward(
    weights: list[Matrix], G1: Any, G2: Any, X: Any, mask: Matrix | float = 1.0
) -> tuple[Matrix, Matrix]:
    """The hidden layer and the class probabilities. G1 and G2 are G, or the parts of it in use."""
    W1, b1, W2, b2 = weights
    H = np.maximum(G1 @ (X @ W1) + b1, 0) * mask
    return H, softmax(G2 @ (H @ W2) + b2, axis=1)


def gradients(
    weights: list[Matrix], G1: Any, G2: Any, X: Any, truth: Matrix, mask: Matrix, decay: float
) -> list[Matrix]:
    """The gradient of the mean cross-entropy against the one-hot truth, plus ½ decay ‖W1‖²."""
    W1, _, W2, _ = weights
    H, Y = forward(weights, G1, G2, X, mask)
    d_output = (Y - truth) / len(Y)  # with respect to the softmax's input
    d_HW2 = G2.T @ d_output
    d_hidden = (d_HW2 @ W2.T) * mask * (H > 0)  # with respect to the input of max(·, 0)
    d_W1 = X.T @ (G1.T @ d_hidden) + decay * W1
    return [d_W1, d_hidden.sum(axis=0), H.T @ d_HW2, d_output.sum(axis=0)]


def _initial_weights(
    n_inputs: int, n_hidden: int, n_classes: int, rng: np.random.Generator
) -> list[Matrix]:
    def glorot(*shape: int) -> Matrix:
        return rng.uniform(-1, 1, shape) * np.sqrt(6 / sum(shape))

    return [
        glorot(n_inputs, n_hidden),
        np.zeros(n_hidden),
        glorot(n_hidden, n_classes),
        np.zeros(n_classes),
    ]
