"""The same flips, made before training (poisoning) or after it (evasion)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lectures_lib.attacks.flips import apply_flips
from lectures_lib.classifiers.gcn import GCN
from lectures_lib.classifiers.training import split_labels
from lectures_lib.graphs.graph import Graph
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.public import public


class Accuracies(NamedTuple):
    """A classifier's share of right answers with no attack, and under the two kinds.

    Attributes
    ----------
    clean
        Trained and used on the clean graph.
    evasion
        Trained on the clean graph, and used on the attacked one.
    poisoning
        Trained and used on the attacked graph.

    Examples
    --------
    >>> karate = ll.load_dataset("karate")
    >>> scores = ll.poisoning_and_evasion(karate, ll.random_attack(karate, 200, action="add"))
    >>> scores.clean > max(scores.evasion, scores.poisoning)
    True
    """

    clean: float
    evasion: float
    poisoning: float


@public
def poisoning_and_evasion(graph: GraphLike, flips: ArrayLike, *, seed: int = 0) -> Accuracies:
    r"""The accuracy of a GCN when the flips come after its training, and when they come before.

    Evasion trains on $A$ and predicts on $A'$. Poisoning trains and predicts on $A'$. Both start
    from the same weights, learn from the training nodes of ``split_labels(labels, seed=seed)``,
    and are scored on the rest.

    Returns
    -------
    Accuracies
        The three shares of right answers.

    Examples
    --------
    >>> scores = ll.poisoning_and_evasion(ll.load_dataset("karate"), [])
    >>> scores.clean == scores.evasion == scores.poisoning
    True
    """
    clean = as_graph(graph, undirected=True, binary=True, by_node=True)
    attacked = apply_flips(clean, flips)
    train, test = split_labels(clean.labels, seed=seed)

    def accuracy(model: GCN, shown: Graph) -> float:
        return float(np.mean((model.predict(shown) == clean.labels)[test]))

    trusting = GCN(seed=seed).fit(clean, train)
    poisoned = GCN(seed=seed).fit(attacked, train)
    return Accuracies(
        clean=accuracy(trusting, clean),
        evasion=accuracy(trusting, attacked),
        poisoning=accuracy(poisoned, attacked),
    )
