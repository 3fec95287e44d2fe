import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lectures_lib as ll
from lectures_lib.attacks.flips import without_last_links
from tests.strategies import graphs


@given(graphs(min_nodes=3, loops=True), st.integers(0, 99))
def test_exactly_the_removals_that_would_split_a_component_are_passed_over(graph, seed):
    pairs = np.column_stack(np.triu_indices(graph.n_nodes, 1))
    ranked = np.random.default_rng(seed).permutation(pairs)[: len(pairs) * 3 // 4]
    G, expected = nx.from_scipy_sparse_array(graph.adjacency), []
    for i, j in ranked.tolist():
        if {i, j} not in map(set, nx.bridges(G)):
            G.remove_edges_from([(i, j)])
            expected.append([i, j])
    assert without_last_links(graph, ranked).tolist() == expected


@pytest.mark.parametrize("attack", [ll.general_attack, ll.random_attack, ll.strongest_attack])
def test_an_attack_can_keep_cora_connected(attack, cora):
    assert ll.apply_flips(cora, attack(cora, 500)).components().max() > 0
    flips = attack(cora, 500, keep_connected=True)
    assert len(flips) == 500 and ll.apply_flips(cora, flips).components().max() == 0


def test_a_tree_has_no_edge_to_spare():
    with pytest.raises(ValueError, match="no component may be split"):
        ll.general_attack(nx.path_graph(6), 1, keep_connected=True)


def test_the_cheapest_pairs_of_a_chain_cost_one_removal_each():
    flips = ll.cheapest_pairs_attack(nx.path_graph(40), 10)
    sizes = np.bincount(ll.apply_flips(nx.path_graph(40), flips).components())
    assert sorted(sizes) == [2] * 10 + [20]


@given(graphs(min_nodes=4, loops=True), st.integers(0, 3), st.integers(0, 9))
def test_cheapest_pairs_keeps_the_rules_of_the_other_attacks(graph, budget, seed):
    allowed = np.arange(1, graph.n_nodes)
    try:
        ll.random_attack(graph, budget, allowed=allowed)
    except ValueError:
        with pytest.raises(ValueError, match="too large"):
            ll.cheapest_pairs_attack(graph, budget, allowed=allowed, seed=seed)
        return
    flips = ll.cheapest_pairs_attack(graph, budget, allowed=allowed, seed=seed)
    before, after = (g.without_self_loops() for g in (graph, ll.apply_flips(graph, flips)))
    assert after.n_edges == before.n_edges - budget and 0 not in flips
    assert np.array_equal(after.degrees > 0, before.degrees > 0)
