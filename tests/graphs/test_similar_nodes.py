"""Similar nodes, shared neighbours and large components, against slow and obvious ways."""

import networkx as nx
import numpy as np
from hypothesis import given
from sklearn.feature_extraction.text import TfidfTransformer

import lectures_lib as ll
from lectures_lib.graphs.similar_nodes import attribute_rows, most_similar
from lectures_lib.graphs.triangles import shared_neighbours
from lectures_lib.numerics.grouping import by_size, in_large_components
from tests.strategies import graphs


def best_cosines(words, nodes, k):
    rows = TfidfTransformer().fit_transform(words)
    cosines = (rows[nodes] @ rows.T).toarray()
    cosines[np.arange(len(nodes)), nodes] = 0
    return np.sort(cosines)[:, -k:]


def test_a_small_graph_gets_exactly_the_best_cosines(cora):
    nodes = np.arange(0, cora.n_nodes, 10)
    found = np.sort(most_similar(cora.attributes, 5)[nodes].toarray())[:, -5:]
    np.testing.assert_allclose(found, best_cosines(cora.attributes, nodes, 5), atol=2e-5)


def test_a_large_graph_gets_nearly_the_best():
    words = ll.planted_partition([600] * 10, 0, 0, n_words=100).attributes
    similar = most_similar(words, 5)
    assert (np.diff(similar.indptr) == 5).all() and not similar.diagonal().any()
    assert similar[:200].sum() > 0.95 * best_cosines(words, np.arange(200), 5).sum()


def test_equal_rows_make_no_hubs():
    assert most_similar(np.eye(2)[np.arange(800) % 2], 5).sum(axis=0).max() < 25


def test_measurements_have_no_units_and_new_rows_are_scaled_like_the_old():
    points = np.random.default_rng(0).normal(size=(30, 3))
    rows = attribute_rows(points)
    np.testing.assert_allclose(attribute_rows(points * [1, 1e6, 1e-3] + 7), rows, atol=1e-9)
    np.testing.assert_allclose(attribute_rows(points[:2], like=points), rows[:2])


@given(graphs(weighted=True, loops=True))
def test_shared_neighbours_agree_with_networkx(graph):
    source, pairs = graph.to_networkx(), np.argwhere(1 - np.eye(graph.n_nodes))
    expected = [len(nx.common_neighbors(source, i, j)) for i, j in pairs.tolist()]
    assert shared_neighbours(graph, pairs).tolist() == expected


def test_components_are_ranked_and_the_largest_is_always_kept():
    component = np.array([0, 1, 1, 2, 2, 2])
    assert by_size(component).tolist() == [2, 1, 1, 0, 0, 0]
    assert in_large_components(component, 2).tolist() == [0, 1, 1, 1, 1, 1]
    assert in_large_components(component, 9).tolist() == [0, 0, 0, 1, 1, 1]
