import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lectures_lib as ll
from tests.strategies import graphs

# Large enough for the sparse solver, with repeated, negative or missing singular values.
AWKWARD = {
    "torus": nx.grid_2d_graph(20, 20, periodic=True),
    "star": nx.star_graph(399),
    "bipartite": nx.bipartite.random_graph(200, 200, 0.03, seed=0),
    "components": nx.disjoint_union_all([nx.cycle_graph(330), *[nx.path_graph(3)] * 20]),
    "complete": nx.complete_graph(330),
}


def dense_ppmi(graph, T=5, b=1):
    A = ll.as_graph(graph).adjacency.toarray()
    d = np.where(A.any(axis=1), A.sum(axis=1), 1)
    S = sum(np.linalg.matrix_power(A / d[:, None], r) for r in range(1, T + 1)) / d
    return np.log(np.maximum(A.sum() / (T * b) * S, 1))


@given(graphs(weighted=True, loops=True), st.integers(1, 6), st.sampled_from([0.5, 1, 3]))
def test_ppmi_matrix_is_the_dense_formula(graph, T, b):
    M = ll.ppmi_matrix(graph, window=T, negatives=b)
    np.testing.assert_allclose(M.toarray(), dense_ppmi(graph, T, b), atol=1e-10)


@pytest.mark.parametrize(("T", "b"), [(1, 1), (3, 1), (3, 150)])
def test_a_graph_of_short_reach_gets_the_same_ppmi_matrix(T, b):
    graph = nx.disjoint_union(nx.path_graph(900), nx.empty_graph(3))
    graph.add_weighted_edges_from([(5, 6, 3.0), (9, 9, 2.0), (20, 500, 0.5)])
    M = ll.ppmi_matrix(graph, window=T, negatives=b)
    np.testing.assert_allclose(M.toarray(), dense_ppmi(graph, T, b), atol=1e-10)
    assert (M.data > 0).all()


def test_embedding_is_the_top_of_a_dense_svd():
    graph = ll.planted_partition([120, 130, 140], 0.05, 0.005).largest_component()
    U, sigma, _ = np.linalg.svd(dense_ppmi(graph))
    Z = ll.deepwalk_svd(graph, 8)
    np.testing.assert_allclose(Z @ Z.T, U[:, :8] * sigma[:8] @ U[:, :8].T, atol=1e-6)
    assert ll.deepwalk_loss(graph, 8) == pytest.approx(np.linalg.norm(sigma[8:]))


@pytest.mark.parametrize("T", [1, 2, 5])
@pytest.mark.parametrize("name", AWKWARD)
def test_no_singular_value_is_missed(name, T):
    M = dense_ppmi(AWKWARD[name], T)
    sigma = np.linalg.svd(M, compute_uv=False)[:12]
    Z = ll.deepwalk_svd(AWKWARD[name], 12, window=T)
    np.testing.assert_allclose(Z.T @ Z, np.diag(sigma), atol=1e-5)
    np.testing.assert_allclose(M @ (M @ Z), Z * sigma**2, atol=1e-6 * max(sigma[0] ** 2, 1))


def test_nodes_that_no_singular_vector_reaches_get_exact_zeros(cora):
    graph = nx.disjoint_union_all([cora.to_networkx(), nx.path_graph(2), nx.empty_graph(1)])
    Z = ll.deepwalk_svd(nx.to_scipy_sparse_array(graph))
    assert not Z[-3:].any()
    assert Z[:-3].any(axis=1).all()


def test_the_seed_does_not_move_distinct_singular_vectors(cora):
    first, second = (ll.deepwalk_svd(cora, 8, seed=seed) for seed in (0, 1))
    np.testing.assert_allclose(first, second, atol=1e-5)


@given(graphs(directed=True, weighted=True, loops=True))
def test_any_graph_gets_finite_rows_and_is_read_as_undirected(graph):
    Z = ll.deepwalk_svd(graph)
    assert Z.shape == (graph.n_nodes, graph.n_nodes)
    assert np.isfinite(Z).all()
    np.testing.assert_array_equal(Z, ll.deepwalk_svd(graph.undirected()))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_components": 32}, "at most 3"),
        ({"window": 0}, "window"),
        ({"negatives": 0}, "negatives"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        ll.deepwalk_svd(nx.path_graph(3), **options)


def test_a_ppmi_matrix_that_cannot_fit_is_refused(cora, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 2**20}))
    with pytest.raises(ValueError, match="pruned"):
        ll.deepwalk_svd(cora)


@pytest.mark.parametrize(("name", "f1"), [("cora_ml", 0.81), ("citeseer", 0.68)])
def test_clean_f1_is_within_a_point_of_the_reference(benchmark_graph, name, f1):
    graph = benchmark_graph(name).standardized()
    assert ll.node_classification(ll.deepwalk_svd(graph), graph.labels).mean() >= f1
