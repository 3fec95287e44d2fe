"""Chapter 10: attacks that make the classifier get one chosen node wrong.

The files beside this one aim at links, or add and delete nodes. See also ../eigenvectors.py and
../lookahead.py.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import islice
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from lectures_lib.attacks.flips import allowed_mask, apply_flips, neighbour_counts
from lectures_lib.attacks.lookahead import Lookahead, as_target, predicted_scores
from lectures_lib.attacks.targeted.candidates import flips_near, lowest
from lectures_lib.attacks.targeted.margins import Surrogate
from lectures_lib.attacks.targeted.rivals import EigenvectorScores, random_scores, rule_scores
from lectures_lib.classifiers.training import known_labels
from lectures_lib.graphs.graph import Graph
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Mask, Matrix, Pairs, Vector
from lectures_lib.numerics.checks import check_count, check_option
from lectures_lib.numerics.progress import progress
from lectures_lib.numerics.public import public

METHODS = ("lookahead", "eigenvector", "rule", "random")
# Scores candidate flips, given the graph so far and the flips made. The lowest is made next.
Scorer = Callable[[Graph, Pairs, Pairs], Vector]


def greedy_flips(graph: Graph, target: int, may_touch: Mask, score: Scorer) -> Iterator[Pairs]:
    """Make the flip with the lowest score and score again, for as long as flips are left."""
    made = np.zeros((0, 2), dtype=np.int64)
    while len(candidates := flips_near(graph, target, may_touch, closed=made)):
        best = lowest(graph, target, candidates, score(graph, candidates, made))
        yield from best
        graph, made = apply_flips(graph, best), np.vstack([made, best])


@public
def attack_node(
    graph: GraphLike,
    target: int | str,
    *,
    budget: int | None = None,
    method: str = "lookahead",
    allowed: ArrayLike | None = None,
    seed: int = 0,
) -> Pairs:
    r"""Flips that get a node misclassified once ``deepwalk_svd`` is trained on the changed graph.

    Each flip is the one that most lowers the target's predicted margin
    $\log p(y_t \mid z_t) - \max_{c \ne y_t} \log p(c \mid z_t)$, so the first $B$ flips of a longer
    attack are the attack with budget $B$. No flip isolates a node. The attacker reads
    ``graph.labels`` but does not know which of them the victim trains on; an unlabelled target is
    moved out of its predicted class. For many targets in one graph, use ``NodeAttacker``.

    Parameters
    ----------
    budget
        The number of flips. By default the target's degree + 3, or as many as there are.
    method
        ``"lookahead"`` predicts $z_t$ with ``Lookahead``. ``"eigenvector"`` scores each flip on its
        own by first-order eigenvectors, after a dense decomposition. ``"rule"`` links the target to
        the surest members of its runner-up class, and in turn with that drops half of its edges.
        ``"random"`` flips random pairs.
    allowed
        The nodes that the attacker may touch; both ends of a flip are among them. If the target is
        allowed, every flip touches it. If not, it is attacked through the allowed nodes near it.

    Returns
    -------
    array
        Pairs for ``apply_flips``, in the order chosen.

    References
    ----------
    Bojchevski and Günnemann (2019), Adversarial attacks on node embeddings via graph poisoning,
    ICML, for the goal and for ``"eigenvector"``.

    Examples
    --------
    >>> karate = ll.load_dataset("karate")
    >>> for graph in karate, ll.apply_flips(karate, ll.attack_node(karate, 4)):
    ...     print(ll.classification_margins(ll.deepwalk_svd(graph), karate.labels, [4]).mean() > 0)
    True
    False
    """
    attacker = NodeAttacker(graph, seed=seed)
    return attacker.attack(target, budget=budget, method=method, allowed=allowed)


@public
class NodeAttacker:
    r"""``attack_node`` for many targets: the clean embedding $Z$ is computed only once.

    The options are those of the victim's ``deepwalk_svd``.

    Attributes
    ----------
    lookahead
        The ``Lookahead`` that predicts a target's row.

    Examples
    --------
    >>> attacker = ll.NodeAttacker(ll.load_dataset("karate"), 4)
    >>> [len(attacker.attack(target)) for target in (4, 11)]
    [6, 4]
    """

    def __init__(
        self, graph: GraphLike, n_components: int | None = None, *, window: int = 5, seed: int = 0
    ) -> None:
        self.graph = as_graph(graph, undirected=True, binary=True, by_node=True)
        self._labels, self._seed = known_labels(self.graph.labels), seed
        self.lookahead = Lookahead(self.graph, n_components, window=window, seed=seed)
        self._surrogate = Surrogate(self.lookahead.embedding, self._labels)

    def attack(
        self,
        target: int | str,
        *,
        budget: int | None = None,
        method: str = "lookahead",
        allowed: ArrayLike | None = None,
    ) -> Pairs:
        """The flips for one target.

        Parameters
        ----------
        budget, method, allowed
            As in ``attack_node``.

        Returns
        -------
        array
            Pairs for ``apply_flips``, in the order chosen.
        """
        check_option("method", method, METHODS)
        t, may_touch = as_target(target, self.graph), allowed_mask(self.graph, allowed)
        if budget is not None:
            n = int(may_touch.sum())
            most = n - 1 if may_touch[t] else comb(n, 2)
            check_count("budget", budget, least=0, most=most, why="the flips open to the attacker")
        count = int(neighbour_counts(self.graph)[t]) + 3 if budget is None else budget
        steps = islice(greedy_flips(self.graph, t, may_touch, self._scorer(method, t)), count)
        flips = list(progress(steps, "Attacking a node", total=count))
        if budget is not None:
            check_count("budget", budget, least=0, most=len(flips), why="no node may be isolated")
        return np.array(flips, dtype=np.int64).reshape(-1, 2)

    def margins(self, rows: Matrix, target: int | str) -> Vector:
        """The margin that the attacker expects for the target, wherever it may be moved.

        Parameters
        ----------
        rows
            Places in the embedding, one a row.

        Returns
        -------
        array
            The margin at each place, in log-odds.
        """
        return self._surrogate.margins(rows, self._surrogate.classes[as_target(target, self.graph)])

    def _scorer(self, method: str, target: int) -> Scorer:
        if method == "eigenvector":
            return partial(self._eigenvector_scores, target)
        if method == "rule":
            return partial(rule_scores, self.lookahead.embedding, self._surrogate, target)
        if method == "random":
            return partial(random_scores, self._seed, target)
        margins = partial(self.margins, target=target)
        return lambda graph, candidates, _: predicted_scores(
            self.lookahead, graph, target, candidates, margins
        )

    @cached_property
    def _eigenvector_scores(self) -> EigenvectorScores:
        K, T = self.lookahead.embedding.shape[1], self.lookahead.window
        return EigenvectorScores(self.graph, self._labels, K, T, self._seed)
