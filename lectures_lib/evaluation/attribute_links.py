"""Link prediction from attributes alone: the baseline for nodes that training never saw."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from lectures_lib.graphs.cleaning import clean_attributes
from lectures_lib.graphs.nodes import as_pairs
from lectures_lib.graphs.splits import HeldOut, draw_non_edges
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Pairs, Vector
from lectures_lib.numerics.public import public
from lectures_lib.numerics.scaling import unit_rows


@public
def logistic_link_scorer(
    train: GraphLike, attributes: Any, *, seed: int = 0
) -> Callable[[Pairs], Vector]:
    r"""Learn which shared attributes make a link, and return a function that scores pairs.

    Logistic regression fits $s(i, j) = w^\top (x_i \circ x_j) + b$, on rows scaled to length 1,
    to the edges of ``train`` and as many non-edges.

    Parameters
    ----------
    train
        A graph with attributes. Its weights make no difference.
    attributes
        A row for each node to be scored, which need not be in ``train``.

    Returns
    -------
    function
        From pairs of row numbers of ``attributes`` to their scores.

    Examples
    --------
    >>> graph = ll.planted_partition([30] * 4, 0.3, 0, n_words=40)
    >>> split = ll.hide_nodes(graph)
    >>> scorer = ll.logistic_link_scorer(split.train, graph.attributes)
    >>> ll.link_prediction(scorer, split.test).auc > 0.8
    True
    """
    graph = as_graph(train, undirected=True).without_self_loops()
    if graph.attributes is None or graph.n_edges == 0:
        raise ValueError("The training graph needs attributes, and at least one edge.")
    rows = clean_attributes(attributes, np.shape(attributes)[0] if np.ndim(attributes) else 0)
    n_unlinked = graph.n_nodes * (graph.n_nodes - 1) // 2 - graph.n_edges
    count = max(min(graph.n_edges, n_unlinked), 1)
    known = HeldOut(graph.edges, draw_non_edges(graph, count, seed=seed))
    # Products of unit rows are small, so the usual penalty (C=1) would swamp them.
    classifier = LogisticRegression(C=100, max_iter=1000)
    classifier.fit(_shared(graph.attributes, known.pairs), known.is_edge)
    return lambda pairs: classifier.decision_function(_shared(rows, as_pairs(pairs, rows.shape[0])))


def _shared(attributes: Any, pairs: Pairs) -> sparse.csr_array:
    X = sparse.csr_array(unit_rows(attributes))
    return X[pairs[:, 0]] * X[pairs[:, 1]]
