from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lectures_lib as ll
from lectures_lib.attacks.general.fragments import loose_fragments
from tests.strategies import graphs


def damage(graph, attacks, budget):
    return -100 * ll.sweep(graph, attacks, budget, seeds=[0]).set_index("attack").change


@given(graphs(min_nodes=2, max_nodes=8), st.integers(0, 99))
def test_the_minimum_cut_finds_the_set_with_the_most_worth_less_cut(graph, seed):
    rng, n = np.random.default_rng(seed), graph.n_nodes
    worth, anchored, allowed = rng.integers(5, size=n) / 2, rng.random(n) < 0.3, rng.random(n) < 0.9

    def profit(inside):
        cut = graph.edges[inside[graph.edges].sum(axis=1) == 1]
        legal = allowed[cut].all() and not (inside & anchored).any()
        return worth[inside].sum() - len(cut) if legal else -np.inf

    pieces = loose_fragments(graph.adjacency, worth, anchored, allowed)
    assert all(graph.subgraph(piece).components().max() == 0 for piece in pieces)
    found = np.isin(np.arange(n), [node for piece in pieces for node in piece])
    assert profit(found) == max(profit(np.array(C)) for C in product([False, True], repeat=n))


def test_it_uses_neither_labels_nor_attributes(cora):
    assert np.array_equal(ll.strongest_attack(cora, 50), ll.strongest_attack(cora.adjacency, 50))


@pytest.mark.parametrize("share_allowed", [1, 0.6])
def test_large_budgets_keep_the_rules(cora, share_allowed):
    allowed = np.flatnonzero(np.random.default_rng(0).random(cora.n_nodes) < share_allowed)
    flips = ll.strongest_attack(cora, 3000, allowed=allowed)
    assert len(flips) == 3000 and np.isin(flips, allowed).all()
    assert ll.apply_flips(cora, flips).degrees.min() >= 1


@pytest.mark.parametrize(
    "graph", [nx.empty_graph(5), nx.complete_graph(6), nx.star_graph(5), nx.cycle_graph(300)]
)
def test_graphs_without_communities_still_get_their_flips(graph):
    assert len(np.unique(ll.strongest_attack(graph, 6), axis=0)) == 6


def test_it_does_twice_the_damage_of_the_authors_code(benchmark_graph):
    cora_ml = damage(benchmark_graph("cora_ml").standardized(), "strongest", 500).item()
    citeseer = damage(benchmark_graph("citeseer").standardized(), "strongest", 250).item()
    assert np.sqrt(cora_ml / 4.2 * citeseer / 10.1) >= 2


def test_it_holds_on_a_dense_graph(benchmark_graph):
    rivals = ["general", "random", "random_add"]
    lost = damage(benchmark_graph("polblogs").standardized(), ["strongest", *rivals], 500)
    assert lost["strongest"] > 3 * lost[rivals].max()
