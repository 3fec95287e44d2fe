import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from sklearn.preprocessing import normalize

import lectures_lib as ll
from lectures_lib.attacks.flips import neighbour_counts
from tests.strategies import graphs

KARATE = ll.load_dataset("karate")


def similarity(graph, flips, pairs):
    Z = normalize(ll.deepwalk_svd(ll.apply_flips(graph, flips)))
    return (Z[pairs[:, 0]] * Z[pairs[:, 1]]).sum(axis=1).mean()


@pytest.mark.parametrize(("goal", "sign"), [("lower", -1), ("raise", 1)])
def test_after_retraining_the_attack_beats_random_flips_at_the_same_nodes(cora, goal, sign):
    pairs = cora.edges[::1000] if goal == "lower" else ll.sample_non_edges(cora, 6)
    flips = ll.attack_links(cora, pairs, 12, goal=goal)
    random = np.column_stack([flips[:, 0], np.random.default_rng(0).choice(cora.n_nodes, 12)])
    assert sign * (similarity(cora, flips, pairs) - similarity(cora, random, pairs)) > 0.1


def test_a_goal_for_each_pair_spoils_link_prediction(cora):
    train, _, test = ll.split_edges(cora, validation=0, test=0.003)
    flips = ll.attack_links(train, test.pairs, 30, goal=np.where(test.is_edge, "lower", "raise"))
    assert ll.link_prediction(ll.deepwalk_svd(train), test).auc > 0.8
    assert ll.link_prediction(ll.deepwalk_svd(ll.apply_flips(train, flips)), test).auc < 0.6


@given(graphs(min_nodes=5, directed=True, loops=True))
def test_the_target_pairs_are_never_flipped_and_nobody_is_isolated(graph):
    graph = ll.add_nodes(graph, 2)
    flips = ll.attack_links(graph, [(1, 0), (1, 2)], 5, goal="raise")
    flipped = set(map(frozenset, flips.tolist()))
    assert len(flipped) == 5
    assert not flipped & {frozenset((0, 1)), frozenset((1, 2))}
    had_neighbours = neighbour_counts(graph.undirected()) > 0
    assert neighbour_counts(ll.apply_flips(graph, flips))[had_neighbours].all()


def test_only_allowed_nodes_are_touched_and_a_smaller_budget_gives_a_prefix():
    flips = ll.attack_links(KARATE, [(0, 1)], 6, allowed=range(2, 20))
    assert np.isin(flips, range(2, 20)).all()
    assert np.array_equal(flips[:2], ll.attack_links(KARATE, [(0, 1)], 2, allowed=range(2, 20)))


@pytest.mark.parametrize(
    ("pairs", "budget", "goal", "message"),
    [
        ([], 1, "lower", "one or more pairs"),
        ([(1, 1)], 1, "lower", "different nodes"),
        ([(0, 1)], 1, "up", "'raise'"),
        ([(0, 1)], 1, ["lower", "raise"], "one for each"),
        ([(0, 1)], 10**9, "lower", "too large"),
        ([(0, 1)], 3, "lower", "no target pair"),
    ],
)
def test_bad_input_is_named(pairs, budget, goal, message):
    with pytest.raises(ValueError, match=message):
        ll.attack_links(nx.path_graph(3), pairs, budget, goal=goal)
