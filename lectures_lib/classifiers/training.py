"""The labelled nodes that a classifier learns from, and the graphs that it can then be given."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lectures_lib.graphs.cleaning import UNLABELLED, clean_labels
from lectures_lib.graphs.graph import Graph
from lectures_lib.graphs.nodes import as_nodes
from lectures_lib.numerics.arrays import Labels, Matrix, Nodes
from lectures_lib.numerics.checks import check_count, check_share
from lectures_lib.numerics.public import public
from lectures_lib.numerics.seeds import child_seeds


def known_labels(labels: Any, n_nodes: int | None = None) -> Labels:
    """Class numbers, for a task that needs at least two classes."""
    if labels is None:
        raise ValueError("This needs labels; give them to Graph or read_graph as labels=.")
    classes, _ = clean_labels(labels, None, len(labels) if n_nodes is None else n_nodes)
    if len(np.unique(classes[classes != UNLABELLED])) < 2:
        raise ValueError("This needs labelled nodes from at least two classes.")
    return classes


@public
def split_labels(
    labels: Any, *, train_share: float = 0.1, per_class: int | None = None, seed: int = 0
) -> tuple[Nodes, Nodes]:
    r"""Split the labelled nodes into those to train on and those to test on.

    Parameters
    ----------
    labels
        A class for each node, with -1 for an unlabelled one.
    train_share
        The share of each class that goes to training, rounded, and at least one node.
    per_class
        If set, the number of training nodes in each class, in place of a share.

    Returns
    -------
    train, test : arrays of node numbers
        Both ascending. Unlabelled nodes are in neither.

    Examples
    --------
    >>> train, test = ll.split_labels([0] * 20 + [1] * 10 + [-1] * 5)
    >>> len(train), len(test)
    (3, 27)
    """
    classes = known_labels(labels)
    check_share("train_share", train_share)
    if per_class is not None:
        check_count("per_class", per_class)
    rng = np.random.default_rng(seed)
    labelled = np.flatnonzero(classes != UNLABELLED)
    chosen = []
    for label in np.unique(classes[labelled]):
        members = rng.permutation(np.flatnonzero(classes == label))
        chosen.append(members[: per_class or max(1, round(train_share * len(members)))])
    train = np.sort(np.concatenate(chosen))
    if len(train) == len(labelled):
        raise ValueError("No labelled node is left to test on; train on fewer, or label more.")
    return train, np.setdiff1d(labelled, train)


def label_splits(
    labels: Labels, n_splits: int, seed: int, train_share: float = 0.1
) -> Iterator[tuple[Nodes, Nodes]]:
    """The training and test nodes of several independent calls of ``split_labels``."""
    check_count("n_splits", n_splits)
    for split_seed in child_seeds(seed, n_splits):
        yield split_labels(labels, train_share=train_share, seed=split_seed)


def training_labels(graph: Graph, train_nodes: ArrayLike) -> tuple[Nodes, Labels, Matrix]:
    """The distinct training nodes, their classes, and a one-hot row over those for each node."""
    train = np.unique(as_nodes(train_nodes, graph, "train_nodes"))
    labels = known_labels(graph.labels)[train]
    if len(train) == 0:
        raise ValueError("train_nodes is empty; split_labels(graph.labels) chooses some.")
    if (labels == UNLABELLED).any():
        raise ValueError(
            f"Node {train[labels == UNLABELLED][0]} has no label; leave it out of train_nodes."
        )
    classes = np.unique(labels)
    return train, classes, (labels[:, None] == classes).astype(float)


def class_columns(labels: Labels, classes: Labels) -> Labels:
    """Each label's place among the ascending classes, or −1 if it is none of them."""
    return np.where(np.isin(labels, classes), np.searchsorted(classes, labels), -1)


def check_like_training(fits: bool, wanted: str, graph: Graph) -> None:
    """Refuse a graph that lacks the nodes or attributes that a model was fitted on."""
    if not fits:
        raise ValueError(
            f"The model was fitted on a graph with {wanted}, and this is {graph!r}. "
            "Pass such a graph, or fit again."
        )
