"""Flips that fool a GCN which is trained already."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lectures_lib.attacks.gcn.pair_gradient import PairGradient, damage_slopes, through_smoothing
from lectures_lib.attacks.gcn.relaxation import check_budget, relaxed_flips, spend_budget
from lectures_lib.classifiers.gcn import GCN, smoothed
from lectures_lib.classifiers.margins import typical_margin
from lectures_lib.classifiers.training import class_columns
from lectures_lib.graphs.cleaning import UNLABELLED
from lectures_lib.graphs.graph import Graph
from lectures_lib.graphs.nodes import as_nodes
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Labels, Matrix, Nodes, Pairs
from lectures_lib.numerics.checks import check_option
from lectures_lib.numerics.public import public

WIDTH = 0.3  # of the gradient's tanh, in typical margins
SEARCH_UNIT = 0.12  # the search measures margins in this share of a typical one


@public
def attack_gcn(
    model: GCN,
    graph: GraphLike,
    nodes: ArrayLike,
    budget: int,
    *,
    method: str = "exact",
    seed: int = 0,
) -> Pairs:
    r"""Flips that make a fitted ``GCN`` get as many as possible of some nodes wrong.

    The attacker knows the weights and the targets' ``graph.labels``; a target without a label is
    moved out of its predicted class. No flip isolates a node, and memory grows with the edges, not
    with $n^2$. The result shows how weak the model is at least: a stronger attack may exist.

    Parameters
    ----------
    model
        A fitted ``GCN``. It is not changed.
    nodes
        The targets, by number or by name.
    method
        ``"exact"`` works out what each promising flip really does to the network's output, makes
        the best, and then swaps the least useful for better ones. ``"gradient"`` is the usual
        baseline: it lets flips be carried out in part, climbs the gradient, and rounds.
        Without attributes a flip also changes the inputs, $A + I$. The search takes that in
        between its rounds, and the gradient leaves it out.

    Returns
    -------
    array
        ``budget`` pairs for ``apply_flips``. They are chosen together, so the first few are not
        the attack with a smaller budget.

    References
    ----------
    Xu and others (2019), Topology attack and defense for graph neural networks, IJCAI, and Geisler
    and others (2021), Robustness of graph neural networks at scale, NeurIPS, for the gradient.

    Examples
    --------
    >>> karate = ll.load_dataset("karate")
    >>> model = ll.GCN().fit(karate, [0, 33])
    >>> attacked = ll.apply_flips(karate, ll.attack_gcn(model, karate, [12, 26], 7))
    >>> model.predict(karate)[[12, 26]], model.predict(attacked)[[12, 26]]
    (array([0, 1]), array([1, 0]))
    """
    if not isinstance(model, GCN):
        raise ValueError(
            f"model must be a fitted ll.GCN, not a {type(model).__name__}. To test another model, "
            "attack a GCN that is fitted on the same graph, and give your model those flips."
        )
    graph = as_graph(graph, undirected=True, binary=True, by_node=True)
    check_option("method", method, ("exact", "gradient"))
    check_budget(graph, budget)
    scores = np.log(np.maximum(model.predict_proba(graph), 1e-300))
    classes = _right_classes(model, graph, as_nodes(nodes, graph).ravel(), scores)
    unit = typical_margin(scores, classes)
    W1, b1, W2, b2 = model.weights_
    XW1 = model.inputs(graph) @ W1
    if method == "gradient":
        gradient = partial(
            evasion_gradient, XW1=XW1, weights=[b1, W2, b2], classes=classes, width=WIDTH * unit
        )
        return relaxed_flips(graph, budget, gradient, seed=seed)

    from lectures_lib.attacks.gcn.layers import layers_of
    from lectures_lib.attacks.gcn.search import searched_flips

    def layers_for(changed: Graph) -> Any:
        inputs = XW1 if model.has_attributes_ else model.inputs(changed) @ W1
        weights = [b1, W2 / (SEARCH_UNIT * unit), b2 / (SEARCH_UNIT * unit)]
        return layers_of(changed, inputs, weights, classes)

    bare = Graph(graph.adjacency)  # so that no round copies the attributes
    return spend_budget(bare, searched_flips(bare, budget, layers_for, seed=seed), budget, seed)


def evasion_gradient(
    A: sparse.csr_array, XW1: Matrix, weights: list[Matrix], classes: Labels, width: float
) -> PairGradient:
    """Backpropagation to the edges, where training goes to the weights."""
    (b1, W2, b2), G = weights, smoothed(A)
    H = np.maximum(G @ XW1 + b1, 0)
    R2 = damage_slopes(G @ (H @ W2) + b2, classes, width)
    R1 = (G @ R2 @ W2.T) * (H > 0)
    # The gradient with respect to G has a term from each layer: R2 (H W₂)ᵀ + R1 (X W₁)ᵀ.
    return through_smoothing(A, G, np.hstack([R2, R1]), np.hstack([H @ W2, XW1]))


def _right_classes(model: GCN, graph: Graph, targets: Nodes, scores: Matrix) -> Labels:
    """Each target's column of the scores; −1 for other nodes, and for a class never learned."""
    if len(targets) == 0:
        raise ValueError("nodes is empty; give the nodes that the model is to get wrong.")
    labels = np.full(graph.n_nodes, UNLABELLED) if graph.labels is None else graph.labels
    columns = class_columns(labels, model.classes_)
    classes = np.full(graph.n_nodes, -1)
    classes[targets] = np.where(labels == UNLABELLED, scores.argmax(axis=1), columns)[targets]
    return classes
