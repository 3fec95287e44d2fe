import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cosine

import lectures_lib as ll


def test_auc_is_the_chance_that_an_edge_outscores_a_non_edge():
    test = ll.split_edges(ll.load_dataset("karate"), test=0.3).test
    Z = np.random.default_rng(0).normal(size=(34, 3))
    edges, non_edges = ([1 - cosine(Z[i], Z[j]) for i, j in pairs] for pairs in test)
    assert ll.link_prediction(Z, test).auc == pytest.approx(
        np.greater.outer(edges, non_edges).mean()
    )


def test_noise_is_classified_at_chance_however_many_dimensions_it_has():
    noise = np.random.default_rng(0).normal(size=(400, 300))
    scores = ll.node_classification(noise, np.arange(400) % 2, train_share=0.5, n_splits=3)
    assert scores.mean() == pytest.approx(0.5, abs=0.07)


def test_the_length_of_a_row_does_not_matter():
    rng = np.random.default_rng(0)
    labels = np.arange(90) % 3
    Z = np.eye(3)[labels] + rng.normal(size=(90, 3))
    stretched = Z * rng.uniform(0.01, 100, (90, 1))
    assert np.array_equal(*(ll.node_classification(rows, labels) for rows in (Z, stretched)))


def test_label_splits_cover_every_class_and_skip_unlabelled_nodes():
    labels = np.array([0] * 50 + [1] * 2 + [-1] * 9)
    train, test = ll.split_labels(labels)
    assert np.bincount(labels[train]).tolist() == [5, 1]
    assert sorted([*train, *test]) == list(range(52))


def test_classification_without_labels_says_so():
    with pytest.raises(ValueError, match="needs labels"):
        ll.node_classification(np.eye(3), None)


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csr_matrix, sparse.coo_matrix, np.int8])
def test_links_are_scored_by_the_cosine_whatever_holds_the_embedding(form):
    test = ll.split_edges(ll.load_dataset("karate"), test=0.3).test
    Z = np.random.default_rng(0).integers(-99, 100, (34, 3))
    edges, non_edges = ([1 - cosine(Z[i], Z[j]) for i, j in pairs] for pairs in test)
    expected = np.greater.outer(edges, non_edges).mean()
    assert ll.link_prediction(form(Z), test).auc == pytest.approx(expected)
