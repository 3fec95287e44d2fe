"""For each node without a label, the classes that cannot be ruled out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from lectures_lib.classifiers.training import class_columns
from lectures_lib.defences.pagerank_classifier import PageRankClassifier
from lectures_lib.defences.robust_classifier import RobustClassifier
from lectures_lib.graphs.cleaning import UNLABELLED
from lectures_lib.graphs.graph import Graph
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Labels, Mask, Matrix, Nodes
from lectures_lib.numerics.public import public
from lectures_lib.uncertainty.conformal import conformal_sets

MOST_CALIBRATION = 1000  # nodes; more would hardly steady the threshold
RESTART = 0.15  # without attributes, a label must travel far


class LabelSets(NamedTuple):
    """Conformal sets, and what is known of the classifier behind them.

    Attributes
    ----------
    table
        A row for each unlabelled node: its ``likeliest`` class, all its ``possible`` ones in order
        of probability, and their number, the set's ``size``.
    evidence
        What the classifier used: ``"edges"`` or ``"edges and attributes"``.
    accuracy, baseline
        The share of the calibration nodes that it gets right, and the share that the commonest
        training class does.
    n_calibration
        The number of calibration nodes.
    """

    table: pd.DataFrame
    evidence: str
    accuracy: float
    baseline: float
    n_calibration: int


@public
def label_sets(graph: GraphLike, *, coverage: float = 0.9, seed: int = 0) -> LabelSets:
    r"""A conformal set for each unlabelled node.

    A random half of the labelled nodes, up to 1,000, is kept for ``conformal_sets``. The rest train
    a ``PageRankClassifier`` on the edges, or a ``RobustClassifier`` if that does better on a
    quarter of them. Each set is given the likeliest class, so none is empty.

    Parameters
    ----------
    coverage
        $1 - \varepsilon$: the least share of the sets that hold the true class, on average, if the
        labelled nodes are a random sample of all nodes.

    Returns
    -------
    LabelSets
        The sets by node name, and how well the classifier does.

    Examples
    --------
    >>> labels = [0] * 19 + [-1, -1] + [1] * 19
    >>> graph = ll.as_graph(nx.barbell_graph(20, 0)).replace(labels=labels)
    >>> ll.label_sets(graph).table["likeliest"].to_dict()
    {19: '0', 20: '1'}
    """
    graph = as_graph(graph, undirected=True)
    y = np.full(graph.n_nodes, UNLABELLED) if graph.labels is None else graph.labels
    labelled = np.random.default_rng(seed).permutation(np.flatnonzero(y != UNLABELLED))
    calibration, train = np.split(labelled, [min(len(labelled) // 2, MOST_CALIBRATION)])
    if len(set(y[labelled])) < 2:
        raise ValueError("Sets need labelled nodes of at least two classes; label some more.")
    classes = np.unique(y[labelled])
    column = class_columns(y, classes)
    numbered = graph.replace(labels=column)
    evidence = _better_evidence(numbered, column, train)
    p = MODELS[evidence](numbered, train)
    sets = conformal_sets(p, column, calibration, coverage=coverage, train_nodes=train, seed=seed)
    names = np.array([graph.class_names[c] if graph.class_names else str(c) for c in classes])
    table = _by_name(p, sets, names, np.flatnonzero(y == UNLABELLED), graph)
    accuracy = np.mean(p[calibration].argmax(axis=1) == column[calibration])
    baseline = np.mean(column[calibration] == np.bincount(column[train]).argmax())
    return LabelSets(table, evidence, float(accuracy), float(baseline), len(calibration))


def _from_edges(graph: Graph, train: Nodes) -> Matrix:
    bare, seen = graph.replace(attributes=None), np.unique(np.asarray(graph.labels)[train])
    if len(seen) == 1:
        return _every_class(np.ones((graph.n_nodes, 1)), seen, graph)
    model = PageRankClassifier(RESTART).fit(bare, train)
    # Unlabelled nodes vote for every class alike. What is left is the vote of the labels.
    votes = model.predict_proba(bare)
    votes = votes - votes.min(axis=1, keepdims=True) + 1e-9
    return _every_class(votes / votes.sum(axis=1, keepdims=True), model.classes_, graph)


def _from_both(graph: Graph, train: Nodes) -> Matrix:
    model = RobustClassifier().fit(graph, train)
    return _every_class(model.predict_proba(graph), model.classes_, graph)


MODELS: dict[str, Callable[[Graph, Nodes], Matrix]] = {
    "edges": _from_edges,
    "edges and attributes": _from_both,
}


def _better_evidence(graph: Graph, y: Labels, train: Nodes) -> str:
    """Choose on training nodes alone: a choice made on calibration nodes would void the promise."""
    held, rest = np.split(train, [len(train) // 4])
    if graph.attributes is None or len(held) == 0 or len(set(y[rest])) < 2:
        return "edges"
    right = {e: np.mean(MODELS[e](graph, rest)[held].argmax(axis=1) == y[held]) for e in MODELS}
    return "edges" if right["edges"] > right["edges and attributes"] else "edges and attributes"


def _every_class(p: Matrix, seen: Labels, graph: Graph) -> Matrix:
    """A class that no training node has gets probability 0."""
    full = np.zeros((graph.n_nodes, np.max(np.asarray(graph.labels)) + 1))
    full[:, seen] = p
    return full


def _by_name(p: Matrix, sets: Mask, names: Matrix, nodes: Nodes, graph: Graph) -> pd.DataFrame:
    # A set holds the classes above a threshold, so it is the start of the classes in order.
    order, sizes = np.argsort(-p[nodes], axis=1), np.maximum(sets[nodes].sum(axis=1), 1)
    possible = ["; ".join(names[row[:size]]) for row, size in zip(order, sizes, strict=True)]
    columns = {"likeliest": names[order[:, 0]], "possible": possible, "size": sizes}
    return pd.DataFrame(columns, index=graph.node_table().index[nodes])
