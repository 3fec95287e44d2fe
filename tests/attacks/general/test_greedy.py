import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from scipy import linalg

import lectures_lib as ll
from tests.strategies import graphs


def eigenvalues(A):
    degrees = A.sum(axis=1)
    return linalg.eigvalsh(A, np.diag(np.where(degrees > 0, degrees, 1)))


def nudged(A, pair, step):
    changed = A.copy()
    changed[pair] = changed[pair[::-1]] = A[pair] + step
    return changed


def sorted_terms(A, T):
    return np.sort(sum(eigenvalues(A) ** r for r in range(1, T + 1)) ** 2)


@pytest.fixture(scope="module")
def irregular():
    """A graph with no repeated eigenvalue."""
    graph = ll.as_graph(nx.gnm_random_graph(14, 35, seed=1))
    assert np.diff(eigenvalues(graph.adjacency.toarray())).min() > 1e-3
    return graph


def test_eigenvalue_shifts_are_derivatives(irregular):
    A, spectrum = irregular.adjacency.toarray(), ll.walk_spectrum(irregular)
    for pair in [(0, 1), (3, 9), (13, 2)]:
        derivative = (eigenvalues(nudged(A, pair, 1e-7)) - eigenvalues(A)) / 1e-7
        shifts = ll.eigenvalue_shifts(spectrum, [pair, pair], [1, -1])[:, spectrum.values.argsort()]
        assert shifts == pytest.approx(np.array([derivative, -derivative]), abs=1e-5)


def test_the_talks_plus_sign_would_move_the_eigenvalue_one(irregular):
    A, spectrum = irregular.adjacency.toarray(), ll.walk_spectrum(irregular)
    change, u = nudged(A, (0, 1), 1) - A, spectrum.vectors[:, 0]
    assert eigenvalues(A + change).max() == pytest.approx(1)
    assert ll.eigenvalue_shifts(spectrum, [(0, 1)], [1])[0, 0] == pytest.approx(0, abs=1e-12)
    assert u @ (change + np.diag(change.sum(axis=1))) @ u == pytest.approx(4 / A.sum())


@pytest.mark.parametrize("T", [1, 2, 5])
@given(graph=graphs(min_nodes=5, loops=True, connected=True))
def test_the_fast_score_is_the_derivative_of_the_squared_proxy(graph, T):
    A = graph.adjacency.toarray()
    assume(np.diff(sorted_terms(A, T))[-2] > 1e-3)  # or the two largest terms are not defined
    pairs = [(0, 1), (4, 2), (1, 3)]
    expected = []
    for pair in pairs:
        up, down = (sorted_terms(nudged(A, pair, step), T)[:-2].sum() for step in (1e-6, -1e-6))
        expected.append((1 - 2 * A[pair]) * (up - down) / 2e-6)
    assert ll.flip_scores(graph, pairs, n_components=2, window=T) == pytest.approx(
        expected, abs=1e-4
    )


def test_the_literal_score_follows_the_proxy_of_a_fresh_solve():
    graph = ll.planted_partition([20, 20, 20], 0.5, 0.1)
    edges = graph.edges[::5]
    after = [
        sorted_terms(ll.apply_flips(graph, [e]).adjacency.toarray(), 5)[:-1].sum() for e in edges
    ]
    scores = ll.flip_scores(graph, edges, n_components=1, method="literal")
    assert np.corrcoef(scores, after)[0, 1] > 0.9


@pytest.mark.parametrize("action", ["remove", "add", "flip"])
def test_the_fast_route_picks_nearly_the_literal_flips(action):
    graph = ll.planted_partition([50] * 4, 0.15, 0.01)
    fast, literal = (
        {*map(tuple, ll.general_attack(graph, 50, action=action, n_components=2, method=method))}
        for method in ("fast", "literal")
    )
    assert len(fast & literal) >= 45


def test_more_probes_give_a_better_estimate(cora):
    exact = ll.flip_scores(cora)
    few, many = (np.std(ll.flip_scores(cora, n_probes=count) - exact) for count in (64, 1024))
    assert 0 < many < few / 3 and many < 0.25 * exact.std()


@given(graphs(directed=True, loops=True))
def test_each_edge_gets_a_finite_score_and_self_loops_get_zero(graph):
    i, j = graph.undirected().edges.T
    for method in ("fast", "literal"):
        scores = ll.flip_scores(graph, method=method)
        assert scores.shape == i.shape and np.isfinite(scores).all() and not scores[i == j].any()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"n_components": 4}, "at most 3"), ({"window": 0}, "window"), ({"method": "x"}, "Unknown")],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        ll.general_attack(nx.complete_graph(3), 1, **options)


@pytest.mark.parametrize(("name", "points"), [("cora_ml", 4.2), ("citeseer", 13.5)])
def test_500_removals_cost_what_the_authors_code_does(benchmark_graph, name, points):
    table = ll.sweep(benchmark_graph(name).standardized(), "general", 500, seeds=[0])
    assert -100 * table.change.mean() >= points


@pytest.mark.parametrize(("name", "shares"), [("cora_ml", [3.1, 6.3]), ("citeseer", [6.8, 13.6])])
def test_the_talks_budgets_are_four_times_the_shares_that_it_gives(benchmark_graph, name, shares):
    n_edges = benchmark_graph(name).standardized().n_edges
    assert [round(100 * budget / n_edges, 1) for budget in (250, 500)] == shares


def test_a_flip_turns_its_own_ends_and_leaves_another_component_alone():
    graph = nx.disjoint_union(nx.path_graph(5), nx.complete_graph(4))
    spread = ll.flip_spread(graph, [(0, 1), (1, 3)])  # the volume stays the same
    assert spread.hops.tolist() == [0, 0, 1, 0, 1, *[np.inf] * 4]
    assert spread.turn[0] == pytest.approx(90)  # the node is left alone, with a zero vector
    assert spread.turn[5:].max() < 0.1
    assert ll.flip_spread(graph, []).turn.max() < 0.1
