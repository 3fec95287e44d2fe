"""The PageRank certificate against every allowed attack on small graphs."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lectures_lib as ll
from lectures_lib.defences.worst_case import lowest_margins, lowest_means
from tests.strategies import graphs

ACTIONS = st.sampled_from(["flip", "remove", "add"])
SEEDS = st.integers(0, 10**6)


def allowed_graphs(A, budgets, action):
    """The adjacency matrices of all attacks, in one array."""
    i, j = np.triu_indices(len(A), 1)
    chosen = (np.arange(2 ** len(i))[:, None] >> np.arange(len(i))) & 1
    flipped = np.zeros((len(chosen), *A.shape))
    flipped[:, i, j] = flipped[:, j, i] = chosen
    forbidden = {"flip": 0 * A, "remove": 1 - A, "add": A}[action]
    allowed = (flipped.sum(axis=2) <= budgets).all(axis=1) & ~(flipped * forbidden).any(axis=(1, 2))
    return np.abs(A - flipped[allowed])


def pagerank(A, H, alpha):
    identity = np.eye(A.shape[-1])
    A = A + identity * (A.sum(axis=-1, keepdims=True) == 0)
    return alpha * np.linalg.solve(identity - (1 - alpha) * A / A.sum(axis=-1, keepdims=True), H)


def case(graph, seed, alpha):
    """A fitted model and budgets. Half the cases have no attributes, and so many exact ties."""
    rng, n = np.random.default_rng(seed), graph.n_nodes
    attributes = rng.normal(size=(n, 3)) if seed % 2 else None
    graph = graph.replace(labels=np.arange(n) % 3, attributes=attributes)
    return graph, ll.PageRankClassifier(alpha).fit(graph, [0, 1, 2]), rng.integers(0, 4, n)


@settings(max_examples=120)
@given(graphs(3, 6, loops=True), SEEDS, st.sampled_from([0.1, 0.3, 0.5, 0.6, 1]), ACTIONS)
def test_no_allowed_attack_changes_a_certified_node(graph, seed, alpha, action):
    graph, model, budgets = case(graph, seed, alpha)
    every = allowed_graphs(graph.adjacency.toarray(), budgets, action)
    scores, winners = pagerank(every, model.opinions(graph), alpha), model.predict(graph)
    margins = np.take_along_axis(scores, winners[None, :, None], axis=2) - scores
    least = np.where(np.eye(3)[winners] == 1, np.inf, margins).min(axis=2)
    certified = model.certify(graph, budgets, action=action)
    assert (least[:, certified] > 1e-10).all()
    for node in np.flatnonzero(certified):  # the model's own rounding, on the closest call
        closest = graph.replace(adjacency=every[least[:, node].argmin()])
        assert model.predict(closest)[node] == winners[node]


@given(graphs(2, 7, loops=True), SEEDS, ACTIONS)
def test_one_step_finds_the_least_mean_of_any_allowed_neighbours(graph, seed, action):
    rng, n, A = np.random.default_rng(seed), graph.n_nodes, graph.adjacency.toarray()
    x, budgets = rng.integers(-3, 4, n) / 3, rng.integers(0, 5, n)
    found = lowest_means(graph.adjacency, x, budgets, action)
    for i in range(n):
        may = {"flip": np.ones(n), "remove": A[i], "add": 1 - A[i]}[action] * (budgets > 0)
        others, now = set(np.flatnonzero(may)) - {i}, set(np.flatnonzero(A[i]))
        sets = [now ^ set(c) for k in range(budgets[i] + 1) for c in combinations(others, k)]
        assert found[i] == pytest.approx(min(x[list(s or {i})].mean() for s in sets))


@pytest.mark.parametrize("action", ["flip", "remove"])
def test_the_bound_is_exact_where_each_node_chooses_its_own_neighbours(action):
    A, r = nx.to_numpy_array(nx.path_graph(4)), np.array([0.9, 0.2, -0.1, -0.7])
    rows = [
        [A[i]]
        + [abs(A[i] - np.eye(4)[j]) for j in range(4) if j != i and (action == "flip" or A[i, j])]
        for i in range(4)
    ]
    worst = pagerank(np.array(list(product(*rows))), r[:, None], 0.3).min(axis=0).ravel()
    bound = lowest_margins(ll.Graph(A).adjacency, r, 0.3, np.ones(4, dtype=int), action)
    assert (bound <= worst + 1e-14).all()
    assert bound == pytest.approx(worst, abs=1e-6)


@pytest.mark.parametrize("alpha", [0.1, 0.3, 1 / 3, 0.6, 0.7])
def test_a_tie_that_rounding_could_break_is_never_certified(alpha):
    # Node 1 hears class 0 twice and class 1 once, until it loses node 3: then it is torn exactly.
    graph = ll.Graph([[0, 1, 0, 0], [1, 0, 1, 1], [0, 1, 0, 0], [0, 1, 0, 0]])
    graph = graph.replace(labels=[0, -1, 1, 0])
    model = ll.PageRankClassifier(alpha).fit(graph, [0, 2, 3])
    assert model.certify(graph, 0)[1]
    assert not model.certify(graph, [0, 1, 0, 1], action="remove")[1]


@given(graphs(3, 9, loops=True), SEEDS, st.sampled_from([0.2, 0.6]), ACTIONS)
def test_a_counterexample_is_allowed_and_changes_its_node(graph, seed, alpha, action):
    graph, model, budgets = case(graph, seed, alpha)
    certified = model.certify(graph, budgets, action=action)
    for node, flips in ll.counterexamples(model, graph, budgets, action=action).items():
        attacked = ll.apply_flips(graph, flips)
        assert not certified[node]
        assert (np.bincount(flips.ravel(), minlength=graph.n_nodes) <= budgets).all()
        assert model.predict(attacked)[node] != model.predict(graph)[node]
        change = attacked.n_edges - graph.n_edges
        assert action == "flip" or change == len(flips) * {"add": 1, "remove": -1}[action]


def unseen(graph):
    rest = ll.split_labels(graph.labels)
    hidden = np.random.default_rng(0).choice(rest[1], graph.n_nodes // 5, replace=False)
    seen = np.setdiff1d(np.arange(graph.n_nodes), hidden)
    return ll.PageRankClassifier().fit(graph.subgraph(seen), np.searchsorted(seen, rest[0])), hidden


def test_most_unseen_papers_are_certified_and_few_are_left_open(cora):
    model, hidden = unseen(cora)
    right = hidden[(model.predict(cora) == cora.labels)[hidden]]
    certified = model.certify(cora, cora.degrees // 2)[right].sum()
    broken = len(ll.counterexamples(model, cora, cora.degrees // 2, nodes=right))
    assert certified > 0.66 * len(hidden)
    assert 0 <= len(right) - certified - broken < 0.04 * len(hidden)


def test_a_hub_with_a_huge_budget_is_no_harder_than_its_edges():
    star = ll.as_graph(nx.star_graph(20_000)).replace(labels=np.arange(20_001) % 2)
    model = ll.PageRankClassifier(0.7).fit(star, [1, 2])
    assert np.flatnonzero(model.certify(star, [10**12] + [1] * 20_000)).tolist() == [1, 2]


@pytest.mark.parametrize("budgets", [-1, 0.5, np.nan, [1, 2], "1", True])
def test_budgets_are_whole_numbers_for_all_nodes(budgets):
    karate = ll.load_dataset("karate")
    with pytest.raises(ValueError, match="budgets must be"):
        ll.PageRankClassifier().fit(karate, [0, 33]).certify(karate, budgets)


def test_an_unknown_node_is_refused_under_the_name_of_its_argument():
    karate = ll.load_dataset("karate")
    with pytest.raises(ValueError, match="nodes: no node 34"):
        ll.counterexamples(ll.PageRankClassifier().fit(karate, [0, 33]), karate, 1, nodes=[34])
