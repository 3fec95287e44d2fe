import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lectures_lib as ll
from lectures_lib.attacks.flips import neighbour_counts
from tests.strategies import graphs

KARATE = ll.load_dataset("karate")


def f1(graph):
    return ll.node_classification(ll.deepwalk_svd(graph), graph.labels).mean()


def margin(graph, name):
    Z = ll.deepwalk_svd(graph)
    return ll.classification_margins(Z, graph.labels, graph.node_numbers([name]), n_splits=2).mean()


def test_new_nodes_are_blank_and_take_no_existing_name():
    graph = ll.Graph([[0, 1], [0, 0]], np.ones((2, 3)), ["x", "y"], ["a", "new 0"])
    larger = ll.add_nodes(graph, 2)
    assert larger.node_names.tolist() == ["a", "new 0", "new 1", "new 2"]
    assert larger.labels.tolist() == [0, 1, -1, -1]
    assert larger.attributes.sum(axis=1).tolist() == [3, 3, 0, 0]
    assert (larger.class_names, larger.edges.tolist()) == (("x", "y"), [[0, 1]])
    assert ll.remove_nodes(larger, [2, 3]).node_names.tolist() == ["a", "new 0"]


def test_fake_and_deleted_nodes_lower_a_targets_margin(cora):
    margins = []
    for target in (10, 200, 900, 1500):
        injected = ll.apply_flips(
            ll.add_nodes(cora, 3), ll.injection_attack(cora, 3, target=target)
        )
        thinned = ll.remove_nodes(cora, ll.deletion_attack(cora, 3, target=target))
        margins.append(
            [margin(each, cora.node_names[target]) for each in (cora, injected, thinned)]
        )
    clean, after_injection, after_deletion = np.mean(margins, axis=0)
    assert after_injection < clean - 0.3
    assert after_deletion < clean - 0.1


def test_without_a_target_both_attacks_beat_random_nodes(benchmark_graph):
    graph, rng = benchmark_graph("citeseer").standardized(), np.random.default_rng(0)
    flips, larger = ll.injection_attack(graph, 200), ll.add_nodes(graph, 200)
    random = np.column_stack([flips[:, 0], rng.permutation(graph.n_nodes)[: len(flips)]])
    assert f1(ll.apply_flips(larger, flips)) < f1(ll.apply_flips(larger, random))
    chosen, any_nodes = ll.deletion_attack(graph, 100), rng.permutation(graph.n_nodes)[:100]
    assert f1(ll.remove_nodes(graph, chosen)) < f1(ll.remove_nodes(graph, any_nodes))


@given(graphs(min_nodes=3, directed=True, loops=True), st.sampled_from([None, 0, 1]))
def test_each_fake_node_gets_its_degree_in_edges_to_allowed_nodes(graph, target):
    n = graph.n_nodes
    graph = graph.replace(labels=np.arange(n) % 2)
    flips = ll.injection_attack(graph, 2, degree=2, target=target, allowed=range(1, n))
    assert ll.apply_flips(ll.add_nodes(graph, 2), flips).degrees[n:].tolist() == [2, 2]
    assert np.isin(flips[:, 1], range(1, n)).all()


@pytest.mark.parametrize("target", [None, 4])
def test_deletion_spares_the_target_the_forbidden_and_every_last_neighbour(target):
    deleted = ll.deletion_attack(KARATE, 12, target=target, allowed=range(30))
    assert len(set(deleted)) == 12
    assert target not in deleted.tolist()
    assert deleted.max() < 30
    assert neighbour_counts(ll.remove_nodes(KARATE, deleted)).all()


def test_counts_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="isolated"):
        ll.deletion_attack(nx.path_graph(3), 2)
    with pytest.raises(ValueError, match="at most 3"):
        ll.injection_attack(nx.path_graph(3), 1, degree=4)
    assert ll.injection_attack(nx.path_graph(3), 0).shape == (0, 2)
