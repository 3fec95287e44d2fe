"""The sweep, against the same experiment done by hand, in one process and in several."""

from collections import Counter
from functools import partial

import joblib
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import lectures_lib as ll
from lectures_lib.classifiers.training import label_splits
from lectures_lib.evaluation.named_methods import ATTACKS, DEFENCES, MODELS

GRAPH = ll.planted_partition([40, 40], 0.2, 0.03, n_words=40)
STUDY = partial(
    ll.sweep, GRAPH, ["general", "random_add"], [5, 30], ["deepwalk_svd", "gcn"], n_splits=2
)


def count_edges(graph, *, seed):
    return graph.n_edges


def test_a_row_is_the_experiment_done_by_hand():
    table = ll.sweep(GRAPH, "random_add", 60, defences="attributes", seeds=[4])
    attacked = ll.apply_flips(GRAPH, ll.random_attack(GRAPH, 60, action="add", seed=4))
    before, after = (
        ll.node_classification(ll.deepwalk_svd(ll.drop_dissimilar(g), seed=4), g.labels, seed=4)
        for g in (GRAPH, attacked)
    )
    names = ["random_add", 60, "attributes", "deepwalk_svd", 4]
    assert table.iloc[0, :5].tolist() == names
    assert table.iloc[0, 5:].tolist() == pytest.approx(
        [before.mean(), after.mean(), after.mean() - before.mean()]
    )


def test_each_attack_defence_and_clean_score_is_computed_once():
    calls = Counter()

    def counted(name, function):
        return lambda *args, **options: calls.update([name]) or function(*args, **options)

    table = ll.sweep(
        nx.complete_graph(9),
        {name: counted(name, ll.random_attack) for name in ("a", "b")},
        [0, 2, 3],
        {name: counted(name, count_edges) for name in ("m", "n")},
        defences={"d": counted("d", ll.as_graph)},
        seeds=range(2),
    )
    n_graphs = 2 * (1 + 2 * 2)  # for each seed, the clean graph and four poisoned ones
    assert calls == {"a": 4, "b": 4, "d": n_graphs, "m": n_graphs, "n": n_graphs}
    assert len(table) == 2 * 3 * 2 * 2
    assert (table["change"] == -table["budget"]).all()


def test_every_named_model_beats_guessing():
    graph = ll.planted_partition([150, 150], 0.08, 0.005, n_words=40)
    table = ll.sweep(graph, "random", 0, list(MODELS), seeds=0, n_splits=2)
    assert len(table) == len(MODELS)
    assert (table["clean"] > 0.8).all()


def test_every_named_attack_flips_in_the_direction_of_its_name():
    table = ll.sweep(GRAPH, list(ATTACKS), 6, count_edges, seeds=0, n_splits=1)
    change = table.set_index("attack")["change"]
    assert (change.filter(like="_add") == 6).all()
    assert (change[["general", "random", "degree", "eigencentrality"]] == -6).all()


def test_every_named_defence_changes_the_graph():
    table = ll.sweep(GRAPH, "random", 0, count_edges, defences=list(DEFENCES), seeds=0)
    assert table["clean"].nunique() == len(DEFENCES)


def test_the_attacks_on_the_gcn_are_the_experiments_done_by_hand():
    table = ll.sweep(GRAPH, ["attack_gcn", "poison_gcn"], 60, ll.GCN(), seeds=3, n_splits=2)
    scores = []
    for train, test in label_splits(GRAPH.labels, 2, 3):
        model = ll.GCN(seed=3).fit(GRAPH, train)
        evaded = ll.apply_flips(GRAPH, ll.attack_gcn(model, GRAPH, test, 60, seed=3))
        poisoned = ll.apply_flips(GRAPH, ll.poison_gcn(GRAPH, train, 60, seed=3))
        answers = model.predict(evaded), ll.GCN(seed=3).fit(poisoned, train).predict(poisoned)
        scores.append(np.mean(np.equal(answers, GRAPH.labels)[:, test], axis=1))
    assert table["attacked"].tolist() == pytest.approx(np.mean(scores, axis=0))


@pytest.mark.parametrize(
    ("model", "defence"),
    [
        ("robust", "none"),
        ("gcn", "none"),
        (ll.SmoothedClassifier(ll.GCN(), n_samples=9), "none"),
        ("label_propagation", "similar"),
    ],
)
def test_the_informed_attack_does_more_harm_than_the_unaware_one(model, defence):
    graph = ll.planted_partition([50, 50], 0.08, 0.01, n_words=60, words_per_node=4)
    table = ll.sweep(
        graph, ["random_add", "informed"], 100, model, defences=defence, seeds=0, n_splits=1
    )
    unaware, informed = table["attacked"]
    assert informed < unaware


def test_the_informed_attack_gets_past_a_filter():
    def missing_edges(graph, *, seed):
        return -graph.n_edges

    graph = GRAPH.replace(attributes=np.eye(2)[np.arange(80) % 2])
    table = ll.sweep(
        graph, ["random_add", "informed"], 20, missing_edges, defences="attributes", seeds=0
    )
    unaware, informed = table["change"]
    assert informed == -20 < unaware


def test_with_nothing_to_know_the_informed_attack_is_the_best_unaware_one():
    table = ll.sweep(GRAPH, ["random_add", "random", "informed"], [0, 7], count_edges, seeds=0)
    assert table["change"].tolist() == [0, 7, 0, -7, 0, -7]
    alone, strongest = (ll.sweep(GRAPH, a, 7, seeds=0) for a in ("informed", "strongest"))
    assert alone["attacked"].equals(strongest["attacked"])


def test_a_defence_may_return_a_bare_matrix():
    table = ll.sweep(GRAPH, "random", 5, defences=["none", lambda g: g.adjacency], seeds=0)
    assert table["attacked"].nunique() == 1


def test_two_processes_give_the_table_of_one():
    pd.testing.assert_frame_equal(STUDY(seeds=0, n_jobs=2), STUDY(seeds=0))


def test_a_dask_cluster_runs_the_same_call_and_gives_the_same_table():
    distributed = pytest.importorskip("distributed")
    expected = STUDY(seeds=0)
    cluster = distributed.LocalCluster(
        n_workers=2,  # with one, joblib would run the jobs here
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        # Even with no dashboard the scheduler serves status pages, by default on port 8787.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with cluster, distributed.Client(cluster), joblib.parallel_config(backend="dask"):
        pd.testing.assert_frame_equal(STUDY(seeds=0), expected)
        on_worker = lambda graph, seed: distributed.get_worker().address.startswith("tcp://127.")  # noqa: E731
        assert ll.sweep(GRAPH, "random", 1, on_worker, seeds=0)["attacked"].all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"attacks": "genral"}, "Unknown attack 'genral'"),
        ({"models": []}, "number of models"),
        ({"budgets": [0.05]}, "Each budget must be a whole number"),
        ({"attacks": [ll.random_attack, partial(ll.random_attack, action="add")]}, "dictionary"),
        ({"models": lambda graph, seed: np.ones((3, 2))}, "a row for each node"),
        ({"defences": lambda graph: graph.subgraph([0, 1])}, "keep every node"),
        ({"graph": GRAPH.adjacency}, "needs labels"),
        ({"graph": 2 * GRAPH.adjacency}, "unweighted"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        ll.sweep(**{"graph": GRAPH, "attacks": "random", "budgets": 1} | options)
