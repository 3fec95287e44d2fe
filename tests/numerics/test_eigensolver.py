import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator

from lectures_lib.numerics import products
from lectures_lib.numerics.eigensolver import largest_eigenpairs
from lectures_lib.numerics.lanczos import Lanczos
from lectures_lib.numerics.low_eigenpairs import largest_below
from lectures_lib.numerics.products import OutOfPatience
from lectures_lib.numerics.second_look import has_missed, reaches

SPECTRA = {
    "evenly spaced": np.linspace(-1, 1, 500),
    "five copies of the top": np.r_[np.linspace(-1, 1, 496), [1] * 4],
    "a copy just above the last": np.r_[np.linspace(0, 1, 499), 1 - 5 / 498],
    "a pair 1e-10 apart": np.r_[np.linspace(0, 1, 499), 1 + 1e-10],
    "rank two": np.r_[np.zeros(498), 1, 2],
    "many zeros on top": np.r_[np.zeros(20), -np.linspace(0.1, 1, 480)],
    "all zero": np.zeros(500),
    "tiny": 1e-30 * np.repeat(np.linspace(1, 2, 250), 2),
    "small enough to be dense": np.repeat([3.0, -1, 2], 4),
}


@pytest.mark.parametrize("name", SPECTRA)
@pytest.mark.parametrize("form", [sparse.csr_array, aslinearoperator])
def test_a_planted_spectrum_comes_back_with_its_repeats(name, form):
    planted = SPECTRA[name]
    M = form(sparse.diags_array(planted))
    values, vectors = largest_eigenpairs(M, 8)
    scale = abs(planted).max()
    np.testing.assert_allclose(values, np.sort(planted)[::-1][:8], atol=1e-9 * scale, rtol=0)
    np.testing.assert_allclose(M @ vectors, vectors * values, atol=1e-7 * scale)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(8), atol=1e-8)


@pytest.mark.parametrize(("level", "expected"), [(0.999, True), (1.001, False)])
def test_the_second_look_tells_whether_an_eigenvalue_is_left(level, expected):
    diagonal = np.r_[5, np.linspace(0, 1, 999)]
    known, rng = np.eye(1, 1000), np.random.default_rng(0)
    assert reaches(lambda x: diagonal * x, level, known, rng) is expected


def test_the_search_gives_up_when_its_patience_is_spent():
    M = sparse.diags_array(np.linspace(1, 0, 2000))
    with pytest.raises(OutOfPatience):
        largest_eigenpairs(M, 1, patience=140)


def test_two_threads_give_the_answer_of_one(monkeypatch):
    A = nx.to_scipy_sparse_array(nx.barabasi_albert_graph(400, 3, seed=0), dtype=float)
    alone = largest_eigenpairs(A, 4)[1]
    monkeypatch.setattr(products, "SHARED_SIZE", 0)
    shared = largest_eigenpairs(A, 4)[1]
    np.testing.assert_allclose(shared, alone, atol=1e-9)
    np.testing.assert_array_equal(shared, largest_eigenpairs(A, 4)[1])


def test_crowded_eigenvalues_come_back_with_their_repeats():
    ring = nx.to_scipy_sparse_array(nx.cycle_graph(2000), dtype=float)
    values, vectors = largest_eigenpairs(ring, 5)
    exact = 2 * np.cos(2 * np.pi * np.array([0, 1, 1, 2, 2]) / 2000)
    np.testing.assert_allclose(values, exact, atol=1e-11, rtol=0)
    assert np.linalg.norm(ring @ vectors - vectors * values, axis=0).max() < 3e-8


def test_a_ceiling_gives_the_spectrum_of_a_long_chain():
    n = 20_000
    chain = sparse.diags_array([np.ones(n - 1)] * 2, offsets=[-1, 1], format="csr")
    values, _ = largest_below(chain, 3, 2, seed=0)
    exact = 2 * np.cos(np.pi * np.arange(1, 4) / (n + 1))
    np.testing.assert_allclose(values, exact, atol=1e-12, rtol=0)


@given(st.integers(0, 2**32 - 1), st.integers(0, 6), st.sampled_from([0, 1e-13, 1e-10, 1e-7]))
@settings(max_examples=40, deadline=None)
def test_a_copy_is_found_wherever_it_hides(seed, place, split):
    planted = np.sort(np.random.default_rng(seed).random(600))[::-1]
    planted[-1] = planted[place] - split
    values, _ = largest_eigenpairs(sparse.diags_array(planted).tocsr(), 8, seed=seed)
    np.testing.assert_allclose(values, np.sort(planted)[::-1][:8], atol=2e-7, rtol=0)


@pytest.mark.parametrize("n_steps", [3, 10, 40])
@pytest.mark.parametrize(("level", "expected"), [(0.9999, True), (1.0001, False)])
def test_what_a_run_has_half_seen_still_counts_as_missed(n_steps, level, expected):
    diagonal, rng = np.linspace(0, 1, 1000), np.random.default_rng(0)
    run = Lanczos(lambda x: diagonal * x, rng.normal(size=1000), 50, np.empty((0, 1000)), rng)
    for _ in range(n_steps):
        run.step()
    assert run.estimates().values[0] < 0.9999
    assert has_missed(run, 0, level, rng) is expected
