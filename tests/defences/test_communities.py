"""Communities and trust in edges: on any graph, under noise, and with misleading attributes."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_moons
from sklearn.metrics import normalized_mutual_info_score as nmi
from sklearn.metrics import roc_auc_score

import lectures_lib as ll
from lectures_lib.defences.trust_witnesses import likeness_apart, profiles_of
from lectures_lib.graphs.graph import edge_matrix
from lectures_lib.graphs.splits import has_edges
from lectures_lib.numerics import bands
from lectures_lib.spectral import sphere_embedding
from tests.strategies import graphs


@pytest.fixture(scope="module")
def noisy_cora(cora):
    return ll.apply_flips(cora, ll.random_attack(cora, cora.n_edges, action="add", seed=20))


def shuffled(graph):
    return graph.replace(
        attributes=graph.attributes[np.random.default_rng(0).permutation(graph.n_nodes)]
    )


@given(graphs(directed=True, weighted=True, loops=True), st.integers(1, 6), st.integers(0, 2))
def test_any_graph_gets_full_clusters_and_a_trust_for_each_edge(graph, k, kind):
    values = np.random.default_rng(k).normal(size=(graph.n_nodes, 3))
    graph = graph.replace(attributes=[None, values, values > 1][kind])
    k = min(k, graph.n_nodes)
    assert set(ll.communities(graph, k)) == set(range(k))
    trust = dict(zip(map(tuple, graph.edges.tolist()), ll.edge_trust(graph), strict=True))
    for (i, j), value in trust.items():
        assert 0 <= value == trust.get((j, i), value) <= 1
        assert i != j or value == 1


def test_coras_topics_survive_as_many_false_edges_as_real_ones(cora, noisy_cora):
    assert nmi(cora.labels, ll.communities(noisy_cora, 7)) >= 0.56


def test_useless_attributes_change_nothing(cora):
    alone = ll.communities(cora.adjacency, 7)
    assert nmi(cora.labels, alone) > 0.5
    assert np.array_equal(ll.communities(shuffled(cora), 7), alone)


def test_good_words_are_followed_where_the_edges_are_below_the_threshold():
    graph = ll.planted_partition([500, 500], 0.008, 0.004, n_words=100, on_topic=0.45)
    assert nmi(graph.labels, ll.communities(graph.adjacency, 2)) < 0.05
    assert nmi(graph.labels, ll.communities(graph, 2)) > 0.65


def test_the_coordinates_of_the_moons_do_not_overrule_their_graph():
    points, moon = make_moons(3000, noise=0.07, random_state=5)
    assert nmi(moon, ll.communities(ll.knn_graph(points), 2)) > 0.98


@pytest.mark.parametrize(("count", "length"), [(10, 8), (60, 10)])
def test_long_whiskers_are_no_communities(count, length):
    body = ll.block_model(600, 20, 4, seed=9)
    paths = np.c_[10 * np.arange(count), 600 + np.arange(count * length).reshape(count, length)]
    edges = np.r_[body.edges, np.c_[paths[:, :-1].ravel(), paths[:, 1:].ravel()]]
    labels = ll.communities(edge_matrix(edges, 600 + count * length), 2)
    assert nmi(body.labels, labels[:600]) > 0.85


@pytest.mark.parametrize("k", [3, 4, 5, 6, 8])
def test_a_leaf_goes_with_its_neighbour(k):
    novel = ll.load_dataset("les_miserables")
    ends = novel.edges[(novel.unweighted().degrees[novel.edges] == 1).any(axis=1)]
    assert not np.ptp(ll.communities(novel, k)[ends], axis=1).any()


def test_isolated_nodes_take_no_cluster():
    labels = ll.communities(nx.disjoint_union(nx.ring_of_cliques(4, 5), nx.empty_graph(2)), 4)
    assert labels[:20].tolist() == np.repeat(range(4), 5).tolist()


def test_the_political_blogs_split_into_their_camps(benchmark_graph):
    blogs = benchmark_graph("polblogs").standardized()
    assert nmi(blogs.labels, ll.communities(blogs, 2)) > 0.69


def test_the_walk_in_bands_is_the_dense_one(monkeypatch):
    monkeypatch.setattr(bands, "BAND", 11)
    graph = ll.load_dataset("karate")
    A, Z = graph.adjacency.toarray(), np.random.default_rng(0).normal(size=(34, 3))
    A += np.maximum(4 - graph.degrees, 0)[:, None] / 34
    expected = Z / 4 + 0.75 * A @ Z / A.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(
        sphere_embedding.LazyWalk(graph.adjacency, 4) @ Z, expected, atol=1e-6
    )


def test_false_edges_have_an_even_trust_and_real_ones_a_high_one(cora, noisy_cora):
    trust, is_real = ll.edge_trust(noisy_cora), has_edges(cora, noisy_cora.edges)
    assert roc_auc_score(is_real, trust) >= 0.94
    shares = [0.25, 0.5, 0.75]
    np.testing.assert_allclose(np.quantile(trust[~is_real], shares), shares, atol=0.06)
    alone, misled = (
        roc_auc_score(is_real, ll.edge_trust(g))
        for g in (noisy_cora.adjacency, shuffled(noisy_cora))
    )
    assert alone > 0.8 and misled > alone - 0.01


def test_an_edge_does_not_vouch_for_itself():
    graph = ll.as_graph(nx.path_graph(4)).replace(attributes=np.eye(4))
    profiles = profiles_of(graph, 0)._replace(points=np.eye(4, dtype=np.float32))
    # In a tree, only the edge itself could carry anything from one of its ends to the other.
    assert likeness_apart(profiles, graph.edges, np.ones(3)) == pytest.approx(0, abs=1e-6)
    triangle = np.array([[0, 1], [0, 2], [1, 2]])
    assert likeness_apart(profiles, triangle, np.ones(3)).min() > 0.5
