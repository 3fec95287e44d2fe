"""A certificate for any model: let it vote on many copies of the graph with most edges deleted."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from lectures_lib.attacks.flips import ACTIONS
from lectures_lib.graphs.graph import edge_matrix
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Labels, Mask, Matrix, Nodes, Vector
from lectures_lib.numerics.checks import check_count, check_option, check_share
from lectures_lib.numerics.progress import progress
from lectures_lib.numerics.public import public
from lectures_lib.numerics.seeds import as_seed
from lectures_lib.spectral.corruption import weighted_edges


@public
class SmoothedClassifier(BaseEstimator):
    r"""The class that a model gives most often, when each edge is deleted with probability $p$.

    If a class wins with probability $q$, then after $a$ additions and $k$ removals anywhere in the
    graph it still wins with probability at least $p^a \big(1 - (1 - q) / p^k\big)$. While that is
    above a half, the answer stays. The guarantee is about the class that infinitely many samples
    would choose; ``predict`` estimates it from ``n_samples``.

    Parameters
    ----------
    model
        Anything with ``predict(graph)`` and ``classes_``. If it is not fitted yet, call ``fit``.
    deletion
        $p$. A larger one certifies more flips, and leaves the model fewer edges to work with.
    n_samples
        The number of thinned graphs, each of which costs one ``model.predict``.
    confidence
        For each node on its own, the chance of a false certificate is at most 1 minus this.

    References
    ----------
    Bojchevski, Gasteiger and Günnemann (2020), "Efficient Robustness Certificates for Discrete
    Data". This is their smoothing with deletions only.

    Examples
    --------
    >>> karate = ll.load_dataset("karate")
    >>> smoothed = ll.SmoothedClassifier(ll.GCN(), n_samples=300).fit(karate, [0, 33])
    >>> smoothed.radius(karate, action="add")[[0, 8, 33]]
    array([3, 1, 3])
    """

    def __init__(
        self,
        model: Any,
        *,
        deletion: float = 0.8,
        n_samples: int = 1000,
        confidence: float = 0.99,
        seed: int = 0,
    ) -> None:
        self.model = model
        self.deletion = deletion
        self.n_samples = n_samples
        self.confidence = confidence
        self.seed = seed

    def fit(self, graph: GraphLike, train_nodes: ArrayLike) -> SmoothedClassifier:
        """Fit a copy of the model to the whole graph.

        Returns
        -------
        SmoothedClassifier
            The smoothed model itself.
        """
        self._check_options()
        self.model_ = copy.deepcopy(self.model)
        self.model_.fit(as_graph(graph, undirected=True, by_node=True), train_nodes)
        return self

    @property
    def classes_(self) -> Labels:
        """The model's classes."""
        if not hasattr(self._voter, "classes_"):
            raise NotFittedError("The model has no classes_; call fit, or pass a fitted model.")
        return np.asarray(self._voter.classes_)

    def predict_proba(self, graph: GraphLike) -> Matrix:
        """Count the model's answers on the thinned graphs.

        Returns
        -------
        ndarray
            For each node, the share of the samples that gave each of ``classes_``.
        """
        graph = as_graph(graph, undirected=True)
        self._check_options()
        rng, classes = np.random.default_rng(as_seed(self.seed)), self.classes_
        edges, weights = weighted_edges(graph)
        votes = np.zeros((graph.n_nodes, len(classes)))
        for _ in progress(range(self.n_samples), "Thinned graphs"):
            kept = rng.random(len(edges)) >= self.deletion
            thinned = graph.replace(
                adjacency=edge_matrix(edges[kept], graph.n_nodes, weights[kept])
            )
            votes += np.asarray(self._voter.predict(thinned))[:, None] == classes
        return votes / self.n_samples

    def predict(self, graph: GraphLike) -> Labels:
        """The commonest answer.

        Returns
        -------
        ndarray
            A class for each node.
        """
        return self.classes_[self.predict_proba(graph).argmax(axis=1)]

    def radius(self, graph: GraphLike, *, action: str = "flip") -> Nodes:
        """How many flips, anywhere in the graph, each node's class is certified to withstand.

        Returns
        -------
        ndarray
            A whole number for each node; −1 where even the present majority is in doubt.
        """
        check_option("action", action, ACTIONS)
        graph = as_graph(graph, binary=True)
        q = least_chance(self.predict_proba(graph), self.n_samples, self.confidence)
        return certified_radius(q, self.deletion, action)

    def certify(self, graph: GraphLike, budget: int, *, action: str = "flip") -> Mask:
        """Find nodes whose class no ``budget`` flips can change, with the stated confidence.

        Returns
        -------
        ndarray
            Whether each node's ``radius`` reaches the budget.
        """
        check_count("budget", budget, least=0)
        return self.radius(graph, action=action) >= budget

    @property
    def _voter(self) -> Any:
        return getattr(self, "model_", self.model)

    def _check_options(self) -> None:
        check_count("n_samples", self.n_samples)
        for name, share in {"deletion": self.deletion, "confidence": self.confidence}.items():
            check_share(name, share)
            if share in (0, 1):
                raise ValueError(f"{name} must lie strictly between 0 and 1, not {share!r}.")


def least_chance(shares: Matrix, n_samples: int, confidence: float) -> Vector:
    """A lower bound on the chance of each node's commonest class (Clopper and Pearson, 1934)."""
    wins = np.rint(n_samples * shares.max(axis=1))
    # The samples choose the class too, so every class gets an equal part of the risk.
    risk = (1 - confidence) / shares.shape[1]
    return np.nan_to_num(stats.beta.ppf(risk, wins, n_samples - wins + 1))


def certified_radius(q: Vector, p: float, action: str) -> Nodes:
    """The most flips after which p^a (1 − (1 − q) / p^k) is still above a half; −1 if q is not."""
    with np.errstate(divide="ignore"):
        additions = np.log(2 * q) / -np.log(p)  # p^a q = 1/2
        removals = np.log(2 * (1 - q)) / np.log(p)  # (1 − q) / p^k = 1/2
    # With a + k fixed the bound is concave in p^a, so no mixture is worse than both pure attacks.
    # And additions are the worse of those, since 4 q (1 − q) ≤ 1.
    limit = removals if action == "remove" else additions
    return np.maximum(np.ceil(limit - 1e-9) - 1, -1).astype(np.int64)
