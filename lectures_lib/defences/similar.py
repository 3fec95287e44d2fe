"""A defence that adds edges between nodes with similar attributes, and two attacks on it."""

import numpy as np

from lectures_lib.classifiers.logistic import fit_logistic
from lectures_lib.classifiers.margins import class_margins
from lectures_lib.classifiers.training import known_labels
from lectures_lib.defences.outvoting import outvote, surely_wrong
from lectures_lib.defences.voting import Vote
from lectures_lib.graphs.graph import Graph
from lectures_lib.graphs.similar_nodes import most_similar
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Labels, Matrix, Pairs
from lectures_lib.numerics.checks import check_count, check_positive
from lectures_lib.numerics.public import public
from lectures_lib.spectral.pagerank import propagate
from lectures_lib.walks.factorization import deepwalk_svd

N_NEIGHBORS, WEIGHT = 20, 0.08
RESTART = 0.1  # of the vote that stands in for DeepWalk


@public
def add_similar(
    graph: GraphLike, *, n_neighbors: int = N_NEIGHBORS, weight: float = WEIGHT, seed: int = 0
) -> Graph:
    """Link each node weakly to the nodes whose attributes are most like its own.

    An attacker who flips edges cannot remove these links, so no node can be cut off from its kind.
    One who can write attributes gains a new way in: see ``forge_attributes``. Attributes that say
    nothing about the nodes add noise, so compare the clean scores with ``sweep`` first.

    Parameters
    ----------
    n_neighbors
        How many others each node chooses, by the cosine of their TF-IDF weighted attributes.
    weight
        The weight of a link, as a multiple of the median edge's. It adds to an edge that is there.

    Returns
    -------
    Graph
        The undirected, weighted graph to train on.

    Examples
    --------
    >>> words = [[1, 0], [0, 1], [1, 0]]
    >>> path = ll.as_graph(nx.path_graph(3)).replace(attributes=words)
    >>> ll.add_similar(path, weight=0.3).adjacency.toarray()
    array([[0. , 1. , 0.3],
           [1. , 0. , 1. ],
           [0.3, 1. , 0. ]])
    """
    graph = as_graph(graph, undirected=True)
    check_count("n_neighbors", n_neighbors)
    check_positive("weight", weight)
    if graph.attributes is None:
        raise ValueError("This needs attributes; give them to Graph or read_graph as attributes=.")
    A, chosen = graph.adjacency, most_similar(graph.attributes, n_neighbors, seed=seed).sign()
    unit = np.median(A.data) if A.nnz else 1.0
    return graph.replace(adjacency=A + weight * unit * chosen.maximum(chosen.T))


@public
def attack_similar(
    graph: GraphLike,
    budget: int,
    *,
    n_neighbors: int = N_NEIGHBORS,
    weight: float = WEIGHT,
    seed: int = 0,
) -> Pairs:
    """Attack DeepWalk behind ``add_similar``, knowing the defence and every label.

    Cutting a node off no longer works, so this attack outvotes the links instead, as
    ``informed_attack`` does. It changes no attribute, and leaves no node isolated.

    Parameters
    ----------
    n_neighbors, weight
        The defender's settings.

    Returns
    -------
    ndarray
        The flips, ``budget`` rows of two nodes.

    Examples
    --------
    >>> graph = ll.planted_partition([40, 40], 0.1, 0.01, n_words=40)
    >>> i, j = ll.attack_similar(graph, 10).T
    >>> int(np.sum(graph.labels[i] != graph.labels[j]))
    10
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=True)
    defended = add_similar(graph, n_neighbors=n_neighbors, weight=weight, seed=seed)
    links, (H, truth) = defended.adjacency - graph.adjacency, _rehearsal(defended, seed)

    def vote_on(attacked: Graph) -> Vote:
        weights = attacked.adjacency + links
        return Vote(propagate(weights, H, RESTART), weights, RESTART, np.ones((len(H), 1)))

    return outvote(graph, vote_on, truth, budget, surely_wrong, seed)


@public
def forge_attributes(graph: GraphLike, budget: int, *, seed: int = 0) -> Graph:
    """Turn ``add_similar`` against its owner, by giving some nodes another class's attributes.

    The attacker knows every label. It picks the nodes whose real edges the false links would
    outweigh, and copies to each the attributes of a node from its likeliest wrong class.

    Parameters
    ----------
    budget
        The number of nodes whose attributes are replaced.

    Returns
    -------
    Graph
        The graph with the same edges and the forged attributes.

    Examples
    --------
    >>> graph = ll.planted_partition([40, 40], 0.1, 0.01, n_words=40)
    >>> def false_links(g):
    ...     i, j = ll.add_similar(g).edges.T
    ...     return int(np.sum(g.labels[i] != g.labels[j]))
    >>> false_links(ll.forge_attributes(graph, 10)) - false_links(graph) > 30
    True
    """
    graph = as_graph(graph, undirected=True, binary=True)
    H, truth = _rehearsal(add_similar(graph, seed=seed), seed)
    labelled, one_hot = np.flatnonzero(truth >= 0), np.eye(H.shape[1])
    check_count("budget", budget, least=0, most=len(labelled), why="the labelled nodes")
    margin, rival = class_margins(H, truth)
    lead, pull = one_hot[truth] - one_hot[rival], N_NEIGHBORS * WEIGHT
    after = (np.vecdot(graph.adjacency @ H, lead) - pull) / (graph.degrees + pull)
    harm = surely_wrong(after) - surely_wrong(margin)
    victims = labelled[np.argsort(-harm[labelled], kind="stable")[:budget]]
    rng, source = np.random.default_rng(seed), np.arange(graph.n_nodes)
    for c in np.unique(rival[victims]):
        members, takers = np.flatnonzero(truth == c), victims[rival[victims] == c]
        surer_half = members[H[members, c] >= np.median(H[members, c])]
        source[takers] = rng.choice(surer_half, len(takers))
    return graph.replace(attributes=graph.attributes[source])


def _rehearsal(defended: Graph, seed: int) -> tuple[Matrix, Labels]:
    """The class probabilities that the defender's DeepWalk supports, and each node's column."""
    labels, Z = known_labels(defended.labels), deepwalk_svd(defended, seed=seed)
    reader = fit_logistic(Z[labels >= 0], labels[labels >= 0])
    truth = np.where(labels >= 0, np.searchsorted(reader.classes_, labels), -1)
    return reader.predict_proba(Z).astype(float), truth
