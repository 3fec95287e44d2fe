"""Flips that spoil a GCN which is trained after them."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from lectures_lib.attacks.gcn.relaxation import check_budget, relaxed_flips
from lectures_lib.attacks.gcn.ridge import Ridge
from lectures_lib.classifiers.gcn import GCN
from lectures_lib.classifiers.margins import typical_margin
from lectures_lib.classifiers.training import training_labels
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Pairs
from lectures_lib.numerics.public import public

WIDTH = 1.5  # of the tanh, in typical margins: wide, since poison can move whole classes


@public
def poison_gcn(graph: GraphLike, train_nodes: ArrayLike, budget: int, *, seed: int = 0) -> Pairs:
    r"""Flips that lower the accuracy of a ``GCN`` which is trained on the changed graph.

    The attacker reads ``graph.labels`` at the training nodes only, and guesses the other labels
    with a GCN of its own. It stands ridge regression on $G^2 X$ in for the victim, and climbs the
    gradient of that model's errors through its training (a meta-gradient). No flip isolates a
    node. The flips are not disguised: nearly all of them join a training node to another class.
    Memory grows with the edges, not with $n^2$.

    Returns
    -------
    array
        ``budget`` pairs for ``apply_flips``. They are chosen together, so the first few are not
        the attack with a smaller budget.

    References
    ----------
    Zügner and Günnemann (2019), Adversarial attacks on graph neural networks via meta learning,
    ICLR.

    Examples
    --------
    >>> karate, train = ll.load_dataset("karate"), [0, 1, 32, 33]
    >>> poisoned = ll.apply_flips(karate, ll.poison_gcn(karate, train, 30))
    >>> for graph in karate, poisoned:
    ...     print((ll.GCN().fit(graph, train).predict(graph) == karate.labels).mean() > 0.7)
    True
    False
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=True)
    check_budget(graph, budget)
    train, _, Y = training_labels(graph, train_nodes)
    model = GCN(seed=seed).fit(graph, train)
    guessed = model.predict_proba(graph).argmax(axis=1)
    guessed[train] = -1
    ridge = Ridge(model.inputs(graph).astype(np.float64), train, Y)
    width = WIDTH * typical_margin(ridge.scores(graph.adjacency), guessed)
    gradient = partial(ridge.meta_gradient, classes=guessed, width=width)
    return relaxed_flips(graph, budget, gradient, seed=seed)
