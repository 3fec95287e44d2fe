import tracemalloc
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import minimize
from sklearn import linear_model
from sklearn.exceptions import NotFittedError

import lectures_lib as ll
from benchmarks.citation_splits import load_task
from lectures_lib.attacks.flips import neighbour_counts
from lectures_lib.attacks.gcn.evasion import evasion_gradient
from lectures_lib.attacks.gcn.layers import CREDIT, flip, layers_of
from lectures_lib.attacks.gcn.pair_gradient import PairGradient
from lectures_lib.attacks.gcn.relaxation import project
from lectures_lib.attacks.gcn.ridge import PENALTY, Ridge
from tests.strategies import graphs

KARATE = ll.load_dataset("karate")


def random_network(n, seed=0):
    """X W₁, the other weights, and three classes with some nodes that are no target."""
    rng = np.random.default_rng(seed)
    weights = [rng.normal(size=shape) for shape in (4, (4, 3), 3)]
    return rng.normal(size=(n, 4)), weights, rng.integers(-1, 3, n)


def dense_smoothing(A):
    B = A + np.eye(len(A))
    return B / np.sqrt(np.outer(B.sum(axis=1), B.sum(axis=1)))


def dense_scores(A, P, weights):
    (b1, W2, b2), G = weights, dense_smoothing(A)
    return G @ np.maximum(G @ P + b1, 0) @ W2 + b2


def margins(scores, classes):
    pairs = zip(scores, classes, strict=True)
    return np.array([row[c] - np.delete(row, c).max() for row, c in pairs if c >= 0])


def finite_differences(damage, A, pairs):
    slopes = []
    for i, j in pairs:
        step = np.zeros_like(A)
        step[i, j] = step[j, i] = 1e-6
        slopes.append((damage(A + step) - damage(A - step)) / 2e-6)
    return slopes


def described(graph, seed=0):
    n = graph.n_nodes
    X = np.random.default_rng(seed).random((n, 5))
    return graph.replace(labels=np.arange(n) % 2, attributes=X)


def accuracy(model, graph, nodes):
    return np.mean((model.predict(graph) == graph.labels)[nodes])


@given(graphs(min_nodes=3, loops=True), st.data())
def test_a_flip_in_place_gains_what_the_whole_network_computed_again_does(graph, data):
    P, weights, classes = random_network(graph.n_nodes)
    pair = st.sampled_from(list(combinations(range(graph.n_nodes), 2)))

    def damage(A):
        m = margins(dense_scores(A, P, weights), classes)
        return np.where(m < 0, 1, CREDIT / (1 + abs(m)) ** 2).sum()

    layers, A = layers_of(graph, P, weights, classes), graph.adjacency.toarray()
    for i, j in data.draw(st.lists(pair, min_size=1, max_size=8)):
        before = damage(A)
        A[i, j] = A[j, i] = 1 - A[i, j]
        assert flip(layers, i, j) == pytest.approx(damage(A) - before, abs=1e-9)


@settings(max_examples=8)
@given(graphs(3, 7, weighted=True, loops=True))
def test_the_evasion_gradient_agrees_with_finite_differences(graph):
    P, weights, classes = random_network(graph.n_nodes)
    pairs = np.array(list(combinations(range(graph.n_nodes), 2)))
    expected = finite_differences(
        lambda A: -np.tanh(margins(dense_scores(A, P, weights), classes) / 2).sum(),
        graph.adjacency.toarray(),
        pairs,
    )
    slopes = evasion_gradient(graph.adjacency, P, weights, classes, 2).at(pairs)
    assert np.allclose(slopes, expected, atol=1e-5)


@settings(max_examples=4)
@given(graphs(6, 7, weighted=True, loops=True))
def test_the_meta_gradient_agrees_with_training_again(graph):
    X, _, classes = random_network(graph.n_nodes)
    train, Y = np.arange(3), np.eye(3)
    pairs = np.array(list(combinations(range(graph.n_nodes), 2)))

    def damage(A):
        F = np.linalg.matrix_power(dense_smoothing(A), 2) @ X
        model = linear_model.Ridge(PENALTY, fit_intercept=False).fit(F[train], Y)
        return -np.tanh(margins(model.predict(F), classes) / 2).sum()

    slopes = Ridge(X, train, Y, 1e-12).meta_gradient(graph.adjacency, classes, 2, step=0).at(pairs)
    assert np.allclose(
        slopes, finite_differences(damage, graph.adjacency.toarray(), pairs), atol=1e-5
    )


@given(st.lists(st.floats(-2, 3), min_size=1, max_size=6), st.integers(1, 3))
def test_the_projection_is_the_nearest_allowed_point(p, budget):
    nearest = minimize(
        lambda q: np.sum((q - p) ** 2),
        np.zeros(len(p)),
        bounds=[(0, 1)] * len(p),
        constraints={"type": "ineq", "fun": lambda q: budget - q.sum()},
        tol=1e-12,
    )
    assert np.allclose(project(np.array(p), budget), nearest.x, atol=1e-4)


def test_the_steepest_pair_of_a_small_graph_is_proposed():
    rng = np.random.default_rng(0)
    left, right = rng.normal(size=(2, 50, 3))
    slopes = np.triu(left @ right.T + right @ left.T, 1)
    proposed = PairGradient(left, right).steep_pairs(5, rng).tolist()
    assert list(divmod(slopes.argmax(), 50)) in proposed


@pytest.mark.parametrize("seed", range(3))
def test_one_flip_of_the_search_is_the_best_of_all(seed):
    graph = described(ll.as_graph(nx.connected_watts_strogatz_graph(12, 4, 0.5, seed=seed)), seed)
    model, nodes = ll.GCN(weight_decay=0, seed=seed).fit(graph, range(12)), np.arange(12)
    best = min(
        accuracy(model, ll.apply_flips(graph, [pair]), nodes) for pair in combinations(nodes, 2)
    )
    attacked = ll.apply_flips(graph, ll.attack_gcn(model, graph, nodes, 1))
    assert accuracy(model, attacked, nodes) == best < accuracy(model, graph, nodes)


@pytest.mark.parametrize("method", ["exact", "gradient", "poison"])
@settings(max_examples=10)
@given(graphs(3, 8, loops=True), st.floats(0, 1))
def test_any_budget_that_fits_is_spent_and_no_node_is_isolated(method, graph, share):
    graph = described(graph)
    budget = round(share * (graph.n_nodes - 1) * (graph.n_nodes - 2) / 2)
    if method == "poison":
        flips = ll.poison_gcn(graph, [0, 1], budget)
    else:
        flips = ll.attack_gcn(
            ll.GCN(epochs=5).fit(graph, [0, 1]), graph, [2], budget, method=method
        )
    assert len(flips) == budget
    assert neighbour_counts(ll.apply_flips(graph, flips))[neighbour_counts(graph) > 0].all()


def test_the_search_beats_the_gradient_which_beats_chance(cora):
    train, test = ll.split_labels(cora.labels)
    model = ll.GCN().fit(cora, train)
    attacks = [ll.attack_gcn(model, cora, test, 100, method=m) for m in ("exact", "gradient")]
    attacks.append(ll.random_attack(cora, 100, action="flip"))
    exact, gradient, random = (
        len(test) * (accuracy(model, cora, test) - accuracy(model, ll.apply_flips(cora, f), test))
        for f in attacks
    )
    assert exact > 1.3 * gradient > 100 > 5 * random


def test_poison_does_more_than_metattack_on_citeseer():
    task = load_task("Citeseer")
    if task is None:
        pytest.skip("the public flips are not in the folder that LECTURES_DATA names")
    ours = ll.poison_gcn(task.graph, task.train, task.budget)
    left = [
        task.accuracy(ll.GCN(seed=1).fit(graph, task.train), graph)
        for graph in (ll.apply_flips(task.graph, flips) for flips in (ours, task.metattack))
    ]
    assert left[0] < left[1] - 8


def test_poison_sees_no_label_outside_the_training_nodes():
    train = [0, 1, 32, 33]
    hidden = KARATE.replace(labels=np.where(np.isin(range(34), train), KARATE.labels, -1))
    assert np.array_equal(ll.poison_gcn(KARATE, train, 6), ll.poison_gcn(hidden, train, 6))


def test_a_target_without_a_label_leaves_its_predicted_class_whatever_the_classes_are_called():
    graph = KARATE.replace(labels=np.where(KARATE.labels, 7, 3))
    model = ll.GCN().fit(graph, [0, 33])
    for known in graph, graph.replace(labels=None):
        attacked = ll.apply_flips(graph, ll.attack_gcn(model, known, [26], 5))
        assert (model.predict(graph)[26], model.predict(attacked)[26]) == (7, 3)


@pytest.mark.parametrize("method", ["exact", "poison"])
def test_memory_is_far_below_a_byte_for_each_pair(method):
    n = 12_000
    ring = sparse.eye_array(n, k=1) + sparse.eye_array(n, k=7)
    graph = described(ll.Graph(ring, directed=False))
    model = ll.GCN(epochs=5).fit(graph, range(20))
    ll.attack_gcn(ll.GCN(epochs=1).fit(KARATE, [0, 33]), KARATE, [1], 1)  # compiled off the record
    tracemalloc.start()
    if method == "poison":
        ll.poison_gcn(graph, range(20), 2)
    else:
        ll.attack_gcn(model, graph, range(n), 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n**2 / 4


def test_misuse_is_explained():
    model = ll.GCN(epochs=1).fit(KARATE, [0, 33])
    with pytest.raises(ValueError, match="not a str"):
        ll.attack_gcn("gcn", KARATE, [1], 1)
    with pytest.raises(NotFittedError):
        ll.attack_gcn(ll.GCN(), KARATE, [1], 1)
    with pytest.raises(ValueError, match="nodes is empty"):
        ll.attack_gcn(model, KARATE, [], 1)
    with pytest.raises(ValueError, match="'typo'; choose from"):
        ll.attack_gcn(model, KARATE, [1], 1, method="typo")
    with pytest.raises(ValueError, match="fitted on a graph with 34 nodes"):
        ll.attack_gcn(model, nx.path_graph(5), [1], 1)
