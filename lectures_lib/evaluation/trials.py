"""The unit of a sweep: an attacked graph, and what a model scores on it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from lectures_lib.attacks.flips import apply_flips
from lectures_lib.classifiers.training import known_labels, label_splits
from lectures_lib.evaluation.tasks import node_classification
from lectures_lib.graphs.graph import Graph
from lectures_lib.io.as_graph import as_graph
from lectures_lib.numerics.arrays import Nodes, Pairs


class AtEachSplit(NamedTuple):
    """An attack ``(graph, budget, train, test, seed)`` that depends on which labels are known."""

    attack: Callable[[Graph, int, Nodes, Nodes, int], Pairs]
    evades: bool = False  # it strikes after training


class Trial(NamedTuple):
    """The flips, or the whole attacked graph, and the label splits on which to score it."""

    change: Pairs | Graph | None
    splits: range
    evades: bool = False


def trials_of(attack: Any, graph: Graph, budget: int, n_splits: int, seed: int) -> list[Trial]:
    """Run the attack: once, or once for each split."""
    if not isinstance(attack, AtEachSplit):
        return [Trial(attack(graph, budget, seed=seed), range(n_splits))]
    splits = label_splits(known_labels(graph.labels), n_splits, seed)
    return [
        Trial(attack.attack(graph, budget, train, test, seed), range(k, k + 1), attack.evades)
        for k, (train, test) in enumerate(splits)
    ]


def mean_scores(
    graph: Graph, trials: list[Trial], defence: Any, models: list[Any], seed: int
) -> list[float]:
    """Each model's score behind the defence, averaged over the trials."""
    before = _defended(graph, None, defence) if trials[0].evades else None
    scores = []
    for trial in trials:
        seen = _defended(graph, trial.change, defence)
        scores.append([_score(model, before or seen, seen, trial.splits, seed) for model in models])
    return list(np.mean(scores, axis=0))


def fitted(model: Any, graph: Graph, train: Nodes, seed: int) -> Any:
    """A fitted copy of an estimator, with every seed in it set."""
    names = [name for name in model.get_params() if name.split("__")[-1] == "seed"]
    return clone(model).set_params(**dict.fromkeys(names, seed)).fit(graph, train)


def _defended(graph: Graph, change: Pairs | Graph | None, defence: Any) -> Graph:
    if not isinstance(change, Graph):
        change = graph if change is None else apply_flips(graph, change)
    seen = as_graph(defence(change))
    if seen.n_nodes != graph.n_nodes:
        raise ValueError("A defence must keep every node, so that the scores can be compared.")
    # A defence may return a bare matrix.
    return change.replace(adjacency=seen.adjacency) if seen.labels is None else seen


def _score(model: Any, trained_on: Graph, graph: Graph, splits: range, seed: int) -> float:
    """The model's micro-F1 over these splits of ``node_classification``, or its own score."""
    if hasattr(model, "fit"):
        labels = known_labels(graph.labels)
        right = [
            np.mean(fitted(model, trained_on, train, seed).predict(graph)[test] == labels[test])
            for train, test in list(label_splits(labels, splits.stop, seed))[splits.start :]
        ]
        return float(np.mean(right))
    result = model(graph, seed=seed)
    if np.isscalar(result):
        return float(np.asarray(result))
    if getattr(result, "shape", ())[:1] != (graph.n_nodes,):
        raise ValueError(
            "A model must return a number, or an array with a row for each node; "
            f"this one returned a {type(result).__name__}."
        )
    scores = node_classification(result, graph.labels, n_splits=splits.stop, seed=seed)
    return float(scores[splits.start :].mean())
