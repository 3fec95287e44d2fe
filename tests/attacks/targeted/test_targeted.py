from itertools import islice

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cosine

import lectures_lib as ll
from lectures_lib.attacks.flips import flip_signs, neighbour_counts
from lectures_lib.attacks.lookahead import ppmi_rows
from lectures_lib.attacks.targeted import greedy_flips
from tests.strategies import graphs

KARATE = ll.load_dataset("karate")
METHODS = ["lookahead", "eigenvector", "rule", "random"]


def retrained_margins(graph, flips, target):
    Z = ll.deepwalk_svd(ll.apply_flips(graph, flips))
    return ll.classification_margins(Z, graph.labels, [target], n_splits=2, seed=7)


@pytest.fixture(scope="module")
def attacker(cora):
    return ll.NodeAttacker(cora)


@given(graphs(min_nodes=3, loops=True), st.integers(1, 5))
def test_walkers_give_the_exact_ppmi_row_after_each_flip(graph, window):
    flips = np.array([(0, 1), (2, 0), (1, 2)])
    rows = ppmi_rows(graph.adjacency, 0, flips, flip_signs(graph, flips), window)
    for flip, row in zip(flips, rows, strict=True):
        fresh = ll.ppmi_matrix(ll.apply_flips(graph, [flip]), window=window).toarray()[0]
        assert np.allclose(row, fresh, atol=1e-9)


def test_lookahead_is_the_embedding_on_the_clean_graph_even_with_negative_eigenvalues():
    graph = nx.davis_southern_women_graph()
    lookahead = ll.Lookahead(graph, 6, window=1)
    rows = [lookahead.position(graph, node) for node in range(len(graph))]
    assert np.allclose(rows, lookahead.embedding, atol=1e-3)


def test_lookahead_predicts_where_retraining_puts_the_target(cora, attacker):
    Z = attacker.lookahead.embedding
    for target in (10, 200, 1500):
        attacked = ll.apply_flips(cora, attacker.attack(target, budget=2))
        fresh = ll.deepwalk_svd(attacked)
        truth = fresh[target] @ np.linalg.lstsq(fresh, Z)[0]
        # The classifier reads only the direction of a row.
        predicted = attacker.lookahead.position(attacked, target)
        assert cosine(predicted, truth) < cosine(Z[target], truth) / 4


def test_nine_in_ten_targets_fall_and_sooner_than_to_the_plain_rule(benchmark_graph):
    graph = benchmark_graph("cora_ml").standardized()
    attacker = ll.NodeAttacker(graph)
    full, first, rule = [], [], []
    for target in np.random.default_rng(1).choice(graph.n_nodes, 20, replace=False):
        flips = attacker.attack(target)
        assert len(flips) == graph.degrees[target] + 3
        full.append(retrained_margins(graph, flips, target))
        first.append(retrained_margins(graph, flips[:2], target))
        plain = attacker.attack(target, budget=2, method="rule")
        rule.append(retrained_margins(graph, plain, target))
    assert np.mean(np.array(full) < 0) >= 0.9
    assert np.mean(np.array(first) < 0) > np.mean(np.array(rule) < 0)


def test_a_target_falls_without_being_touched(cora, attacker):
    changes = []
    for target in (10, 200, 1500):
        flips = attacker.attack(target, allowed=np.delete(np.arange(cora.n_nodes), target))
        assert target not in flips
        changes.append(retrained_margins(cora, flips, target) - retrained_margins(cora, [], target))
    assert np.mean(changes) < -0.3


@pytest.mark.parametrize("method", METHODS)
def test_a_smaller_budget_gives_a_prefix_of_exactly_that_many_flips(method):
    longest = ll.attack_node(KARATE, 8, method=method)
    assert len(np.unique(np.sort(longest), axis=0)) == 5 + 3
    assert (longest[:, 0] == 8).all()
    for budget in (0, 1, 3):
        flips = ll.attack_node(KARATE, 8, budget=budget, method=method)
        assert np.array_equal(flips, longest[:budget])


def test_the_rule_drops_half_the_edges_and_links_to_the_other_class():
    flips = ll.attack_node(KARATE, 3, method="rule")
    added = flip_signs(KARATE, flips) > 0
    assert np.count_nonzero(~added) == KARATE.degrees[3] // 2
    assert (KARATE.labels[flips[added, 1]] != KARATE.labels[3]).all()


def test_eigenvectors_lead_the_target_towards_the_other_class():
    flips = ll.NodeAttacker(KARATE, 2).attack(12, budget=3, method="eigenvector")
    joins_rival = KARATE.labels[flips[:, 1]] != KARATE.labels[12]
    assert np.array_equal(joins_rival, flip_signs(KARATE, flips) > 0)


@given(graphs(min_nodes=3, directed=True, loops=True), st.sampled_from(METHODS), st.data())
def test_flips_stay_among_the_allowed_nodes_and_isolate_nobody(graph, method, data):
    graph = graph.replace(labels=np.arange(graph.n_nodes) % 3 - 1)
    allowed = data.draw(st.lists(st.integers(0, graph.n_nodes - 1), unique=True))
    flips = ll.attack_node(graph, 0, method=method, allowed=allowed)
    assert np.isin(flips, allowed).all()
    had_neighbours = neighbour_counts(graph.undirected()) > 0
    assert neighbour_counts(ll.apply_flips(graph, flips))[had_neighbours].all()


def test_the_default_budget_shrinks_to_fit_and_a_given_one_must_fit():
    clique = ll.as_graph(nx.complete_graph(4)).replace(labels=[0, 0, 1, 1])
    assert len(ll.attack_node(clique, 0)) == 2
    with pytest.raises(ValueError, match="at most 2"):
        ll.attack_node(clique, 0, budget=3)


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (KARATE.replace(labels=None), {}, "needs labels"),
        (KARATE.replace(adjacency=2 * KARATE.adjacency), {}, "unweighted"),
        (KARATE, {"target": 34}, "no node 34"),
        (KARATE, {"target": [0, 1]}, "one node"),
        (KARATE, {"budget": 34}, "at most 33"),
        (KARATE, {"budget": 1.5}, "whole number"),
        (KARATE, {"method": "walk"}, "lookahead"),
    ],
)
def test_bad_input_is_named(graph, options, message):
    with pytest.raises(ValueError, match=message):
        ll.attack_node(graph, **({"target": 0} | options))


def test_a_margin_is_the_true_class_minus_its_best_rival_and_its_own_label_is_hidden():
    labels = np.repeat([0, 3, 5], 30)
    Z = np.repeat(np.eye(3), 30, axis=0)
    right = ll.classification_margins(Z, labels, [0], train_share=0.9)
    labels[0] = 3
    wrong = ll.classification_margins(Z, labels, [0], train_share=0.9)
    assert (right > 0.7).all()
    assert np.allclose(wrong, -right, atol=1e-3)


def test_margins_need_a_true_class():
    with pytest.raises(ValueError, match="true class"):
        ll.classification_margins(np.eye(5), [0, 0, 1, 1, -1], [4])


def test_a_hub_is_attacked_in_far_fewer_steps_than_flips():
    graph, steps = ll.as_graph(nx.disjoint_union(nx.wheel_graph(801), nx.cycle_graph(900))), []

    def score(graph, candidates, made):
        steps.append(len(made))
        return -flip_signs(graph, candidates)

    flips = list(islice(greedy_flips(graph, 0, np.ones(1701, dtype=bool), score), 803))
    assert ll.apply_flips(graph, flips).degrees[0] == 1603
    assert len(steps) < 100


def test_a_target_may_be_given_by_name():
    named = KARATE.replace(node_names=[f"member {node}" for node in range(34)])
    assert np.array_equal(ll.attack_node(named, "member 8"), ll.attack_node(KARATE, 8))
