import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score

import lectures_lib as ll
from tests.strategies import graphs


@pytest.fixture(scope="module")
def clean():
    return ll.planted_partition([100] * 4, 0.09, 0.002, n_words=200)


@given(graphs(directed=True, loops=True), st.integers(1, 3))
def test_diversity_counts_the_classes_that_a_search_reaches(graph, hops):
    labels = np.arange(graph.n_nodes) % 4 * 1000 - 1  # -1 is unlabelled
    network = nx.DiGraph(graph.adjacency.toarray())
    reached = [nx.single_source_shortest_path_length(network, i, hops) for i in network]
    expected = [len({labels[j] for j, k in near.items() if k} - {-1}) for near in reached]
    assert ll.neighborhood_diversity(graph.replace(labels=labels), hops=hops).tolist() == expected


def test_holding_a_common_cause_fixed_removes_a_correlation():
    rng = np.random.default_rng(0)
    degree = rng.integers(10, size=2000)
    x, y = degree + rng.normal(size=(2, 2000))
    assert ll.rank_correlation(x, y) == pytest.approx(stats.spearmanr(x, y)[0])
    assert abs(ll.rank_correlation(x, y, within=degree)) < 0.06 < 0.8 < ll.rank_correlation(x, y)
    assert np.isnan(ll.rank_correlation(x, degree, within=degree))


@pytest.mark.parametrize("n_flat", [0, 3, 20, 32])
def test_stable_dimensions_are_the_flat_ones_whatever_their_level(n_flat):
    rng = np.random.default_rng(0)
    flat = np.arange(32) < n_flat
    logs = np.outer(np.linspace(0, 1, 60), ~flat) + rng.normal(0, 0.002, (60, 32))
    variances = np.exp(logs + rng.normal(0, 3, 32))
    assert ll.stable_dimensions(variances).tolist() == flat.tolist()


@pytest.mark.parametrize("source", ["conflict", "mixed", "outlier"])
def test_planted_nodes_keep_their_degree_and_surprise_finds_them(clean, source):
    graph, planted = ll.plant_uncertainty(clean, source)
    assert (graph.degrees == clean.degrees).all()
    changed = (graph.attributes != clean.attributes).sum(axis=1) > 0
    assert (changed == (planted & (source != "mixed"))).all()
    assert roc_auc_score(planted, ll.Graph2Gauss(16).fit(graph).surprise_) > 0.75


def test_surprise_averages_the_edges_in_both_directions():
    model = ll.Graph2Gauss(2, max_steps=5).fit([[1, 1, 0, 0], [0, 0, 1, 0], [0] * 4, [0] * 4])
    a, b = -model.score_pairs([(0, 1), (1, 2)])
    assert model.surprise_ == pytest.approx([a, (a + b) / 2, b, 0], rel=1e-3, abs=1e-6)


@given(graphs(min_nodes=4, directed=True, loops=True))
def test_hidden_nodes_leak_nothing(graph):
    train, hidden, test = ll.hide_nodes(graph, 0.3)
    assert sorted([*train.node_names, *hidden]) == list(range(graph.n_nodes))
    A = graph.adjacency.toarray()
    touching = [[i, j] for i, j in graph.edges.tolist() if i != j and {i, j} & set(hidden)]
    assert test.edges.tolist() == touching
    assert len({frozenset(pair) for pair in test.non_edges.tolist()}) == len(test.non_edges)
    for i, j in test.non_edges:
        assert i != j and {i, j} & set(hidden) and A[i, j] == A[j, i] == 0


def test_a_sparse_graph_gives_as_many_non_edges_as_edges(cora):
    test = ll.hide_nodes(cora).test
    assert len(test.non_edges) == len(test.edges)


def test_a_study_says_what_the_graph_lacks(clean):
    with pytest.raises(ValueError, match="labels"):
        ll.neighborhood_diversity(nx.path_graph(3))
    with pytest.raises(ValueError, match="has none"):
        ll.plant_uncertainty(nx.path_graph(3), "outlier")
    with pytest.raises(ValueError, match="two classes"):
        ll.plant_uncertainty(clean.replace(labels=None), "conflict")
    with pytest.raises(ValueError, match="needs attributes"):
        ll.logistic_link_scorer(nx.path_graph(3), np.eye(3))
    with pytest.raises(ValueError, match="four moments"):
        ll.stable_dimensions(np.ones((2, 8)))


@given(graphs(min_nodes=2, loops=True))
def test_mixing_keeps_the_degrees_of_any_graph(graph):
    assert (ll.plant_uncertainty(graph, "mixed", share=0.4)[0].degrees == graph.degrees).all()


def test_an_ellipse_spans_a_standard_deviation_each_way():
    ax = ll.plots.ellipses([[1, 2]], [[9, 4]])
    shape = ax.collections[0]
    assert (shape.get_widths()[0], shape.get_heights()[0]) == (6, 4)
    assert ax.get_xlim()[0] <= -2 and ax.get_ylim()[1] >= 4
    plt.close(ax.figure)


def test_a_conflict_is_planted_only_between_known_classes():
    labels = np.arange(60) % 3 - 1
    graph = ll.Graph(np.eye(60, k=1), np.eye(60), labels)
    changed, planted = ll.plant_uncertainty(graph, "conflict", share=0.5)
    donors = changed.attributes.argmax(axis=1)
    assert planted.any() and (planted == (donors != np.arange(60))).all()
    assert (labels[planted] + labels[donors[planted]] == 1).all()
