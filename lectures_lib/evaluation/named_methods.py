"""The attacks, defences and models that a sweep knows by name, and who attacks whom knowingly."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from sklearn.base import BaseEstimator

from lectures_lib.attacks.baselines import degree_attack, eigencentrality_attack, random_attack
from lectures_lib.attacks.gcn.evasion import attack_gcn
from lectures_lib.attacks.gcn.poisoning import poison_gcn
from lectures_lib.attacks.general.greedy import general_attack
from lectures_lib.attacks.general.strongest import strongest_attack
from lectures_lib.classifiers.gcn import GCN
from lectures_lib.classifiers.propagation import label_propagation
from lectures_lib.defences.adaptive_attack import adaptive_attack
from lectures_lib.defences.cleaning import drop_corrupted, drop_dissimilar, low_rank_graph
from lectures_lib.defences.informed_attack import informed_attack
from lectures_lib.defences.pagerank_classifier import PageRankClassifier
from lectures_lib.defences.randomized_smoothing import SmoothedClassifier
from lectures_lib.defences.robust_classifier import RobustClassifier
from lectures_lib.defences.similar import add_similar, attack_similar, forge_attributes
from lectures_lib.defences.voting import VotingClassifier
from lectures_lib.evaluation.trials import AtEachSplit, fitted
from lectures_lib.graphs.graph import Graph
from lectures_lib.io.as_graph import as_graph
from lectures_lib.numerics.arrays import Labels, Matrix, Nodes, Pairs
from lectures_lib.spectral.embedding import spectral_embedding
from lectures_lib.walks.factorization import deepwalk_svd, dimensions
from lectures_lib.walks.skipgram import deepwalk, node2vec

INFORMED = "informed"  # no function: it depends on the defence and the model


def informed_attacks(model: Any, defence: Any, unaware: list[Any]) -> list[Any]:
    """Every attack of ours that knows the model, and every one that knows the defence."""
    attacks: list[Any] = []
    network = model.model if isinstance(model, SmoothedClassifier) else model
    if isinstance(network, GCN):
        attacks += [AtEachSplit(partial(_evade_gcn, network), evades=True), ATTACKS["poison_gcn"]]
    if isinstance(model, VotingClassifier | SmoothedClassifier):
        attacks.append(AtEachSplit(partial(_outvote, model, False), evades=True))
    if isinstance(model, VotingClassifier):
        attacks.append(AtEachSplit(partial(_outvote, model, True)))
    if getattr(defence, "func", defence) is add_similar:
        attacks.append(partial(attack_similar, **getattr(defence, "keywords", {})))
    elif defence is not as_graph:
        attacks += [partial(adaptive_attack, attack=a, defence=defence) for a in unaware]
    return attacks


def _evade_gcn(
    model: GCN, graph: Graph, budget: int, train: Nodes, test: Nodes, seed: int
) -> Pairs:
    return attack_gcn(fitted(model, graph, train, seed), graph, test, budget, seed=seed)


def _poison_gcn(graph: Graph, budget: int, train: Nodes, test: Nodes, seed: int) -> Pairs:
    return poison_gcn(graph, train, budget, seed=seed)


def _outvote(
    model: Any, poisons: bool, graph: Graph, budget: int, train: Nodes, test: Nodes, seed: int
) -> Pairs:
    victim, known = fitted(model, graph, train, seed), train if poisons else None
    return informed_attack(victim, graph, test, budget, train_nodes=known, seed=seed)


def _spectral(graph: Graph, *, seed: int) -> Matrix:
    return spectral_embedding(graph, dimensions(None, graph), seed=seed).vectors


class _LabelPropagation(BaseEstimator):
    def fit(self, graph: Graph, train: Nodes) -> _LabelPropagation:
        self.train_ = train
        return self

    def predict(self, graph: Graph) -> Labels:
        return label_propagation(graph, self.train_)


_WITH_ACTIONS: dict[str, Callable[..., Any]] = {
    "general": general_attack,
    "random": random_attack,
    "degree": degree_attack,
    "eigencentrality": eigencentrality_attack,
}
ATTACKS: dict[str, Any] = {
    **{
        name + ending: partial(attack, action=action)
        for name, attack in _WITH_ACTIONS.items()
        for ending, action in {"": "remove", "_add": "add", "_flip": "flip"}.items()
    },
    "strongest": strongest_attack,
    "attack_gcn": AtEachSplit(partial(_evade_gcn, GCN()), evades=True),
    "poison_gcn": AtEachSplit(_poison_gcn),
    "forgery": forge_attributes,
    INFORMED: INFORMED,
}
DEFENCES: dict[str, Any] = {
    "none": as_graph,
    "decomposition": drop_corrupted,
    "attributes": drop_dissimilar,
    "low_rank": low_rank_graph,
    "similar": add_similar,
}
MODELS: dict[str, Any] = {
    "deepwalk_svd": deepwalk_svd,
    "deepwalk": deepwalk,
    "node2vec": partial(node2vec, q=0.5),  # with p = q = 1 it would be DeepWalk again
    "spectral": _spectral,
    "label_propagation": _LabelPropagation(),
    "gcn": GCN(),
    "smoothed_gcn": SmoothedClassifier(GCN(), n_samples=200),
    "robust": RobustClassifier(),
    "pagerank": PageRankClassifier(),
    "no_edges": RobustClassifier(restart=1),
}
