"""The attacker who knows the robust, the PageRank or the smoothed classifier."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import clone

from lectures_lib.attacks.flips import apply_flips
from lectures_lib.classifiers.training import known_labels, training_labels
from lectures_lib.defences.outvoting import Error, barely_wrong, outvote, surely_wrong
from lectures_lib.defences.randomized_smoothing import SmoothedClassifier
from lectures_lib.defences.voting import Vote, VotingClassifier, doubting_vote
from lectures_lib.graphs.graph import Graph
from lectures_lib.graphs.nodes import as_nodes
from lectures_lib.graphs.similar_nodes import attribute_rows
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Matrix, Pairs
from lectures_lib.numerics.public import public

REACH = 0.6  # times the restart: each retraining carries a lie further than one vote does
SWAY = 0.5  # the chance that a smoothed node follows a new neighbour, if their edge survives

Plan = tuple[Callable[[Graph], Vote], Error]


@public
def informed_attack(
    model: Any,
    graph: GraphLike,
    nodes: ArrayLike,
    budget: int,
    *,
    train_nodes: ArrayLike | None = None,
    seed: int = 0,
) -> Pairs:
    """Make a robust classifier get ``nodes`` wrong, knowing the model and their true labels.

    It finds the edges that the model would believe and that swing most votes: mostly between two
    unsure nodes, each of which leans towards the other's second choice. It rehearses a few such
    plans on the model, and keeps the most harmful. It leaves no node isolated.

    Parameters
    ----------
    model
        A fitted ``RobustClassifier``, ``PageRankClassifier`` or ``SmoothedClassifier``. For a
        ``GCN`` use ``attack_gcn`` or ``poison_gcn``.
    nodes
        The targets. They need labels.
    train_nodes
        If given, the attack poisons: the model will be fitted again, to these nodes of the
        attacked graph. Otherwise it evades, and the model stays as it is.

    Returns
    -------
    ndarray
        The flips, ``budget`` rows of two nodes.

    References
    ----------
    Mujkanovic, Geisler, Günnemann and Bojchevski (2022), "Are Defenses for Graph Neural Networks
    Robust?", argue for such attacks. This one is our own.

    Examples
    --------
    >>> karate = ll.load_dataset("karate")
    >>> model = ll.PageRankClassifier(0.2).fit(karate, [0, 33])
    >>> attacked = ll.apply_flips(karate, ll.informed_attack(model, karate, range(34), 5))
    >>> [int((model.predict(g) != karate.labels).sum()) for g in (karate, attacked)]
    [1, 4]
    """
    if not isinstance(model, VotingClassifier | SmoothedClassifier):
        raise ValueError(
            "model must be a RobustClassifier, PageRankClassifier or SmoothedClassifier, not a "
            f"{type(model).__name__}. For a GCN, use attack_gcn or poison_gcn."
        )
    graph = as_graph(graph, undirected=True, binary=True, by_node=True)
    targets, labels = as_nodes(nodes, graph).ravel(), known_labels(graph.labels)
    if len(targets) == 0 or (labels[targets] < 0).any():
        raise ValueError("nodes must name at least one node, and only nodes that have a label.")
    plans = _plans(model, graph, train_nodes)
    truth = np.full(graph.n_nodes, -1)  # a class that the model does not know is wrong already
    for column, label in enumerate(model.classes_):
        truth[targets[labels[targets] == label]] = column

    def accuracy(flips: Pairs) -> float:
        attacked = apply_flips(graph, flips)
        victim = model if train_nodes is None else clone(model).fit(attacked, train_nodes)
        return float(np.mean(victim.predict(attacked)[targets] == labels[targets]))

    attacks = [outvote(graph, vote, truth, budget, error, seed) for vote, error in plans]
    return min(attacks, key=accuracy) if len(attacks) > 1 else attacks[0]


def _plans(model: Any, graph: Graph, train_nodes: ArrayLike | None) -> list[Plan]:
    """The votes to attack, each with its way to count errors."""
    if isinstance(model, SmoothedClassifier):
        vote = partial(_smoothed_vote, graph, model.predict_proba(graph), 1 - model.deletion)
        return [(vote, barely_wrong), (vote, surely_wrong)]
    H = model.opinions(graph)
    evasion = (lambda attacked: model._vote(attacked.adjacency, H), barely_wrong)
    if train_nodes is None or graph.attributes is None:
        return [evasion]
    # The last opinions remember the votes taken in training, so poison has to swing those.
    train, _, known = training_labels(graph, train_nodes)
    X, trained = attribute_rows(graph.attributes), clone(model).fit(graph, train)
    first, second = (regression.predict_proba(X) for regression in trained.regressions_[:2])
    first[train] = second[train] = known

    def early_vote(H: Matrix, attacked: Graph) -> Vote:
        return doubting_vote(attacked.adjacency, H, REACH * trained.training_restart_)

    return [(partial(early_vote, H), surely_wrong) for H in (first, (first + second) / 2)]


def _smoothed_vote(graph: Graph, shares: Matrix, survival: float, attacked: Graph) -> Vote:
    """A rough model of the shares after some flips, since sampling in every round is too slow."""
    n, change, pull = graph.n_nodes, attacked.adjacency - graph.adjacency, SWAY * survival
    moved = shares + pull * (change @ shares - change.sum(axis=1)[:, None] * shares)
    # A node that gives half its vote to a loop of this weight is moved by about ``pull`` an edge.
    return Vote(moved, sparse.eye_array(n, format="csr") * 0.5 / pull, 0.5, np.ones((n, 1)))
