import numpy as np

import lectures_lib as ll


def test_evasion_keeps_the_clean_weights_and_poisoning_learns_from_the_attacked_graph():
    graph = ll.load_dataset("karate")
    flips = ll.random_attack(graph, 60, action="add")
    attacked, (train, test) = ll.apply_flips(graph, flips), ll.split_labels(graph.labels, seed=1)
    expected = [
        np.mean(ll.GCN(seed=1).fit(learns, train).predict(sees)[test] == graph.labels[test])
        for learns, sees in [(graph, graph), (graph, attacked), (attacked, attacked)]
    ]
    assert len(set(expected)) > 1
    assert list(ll.poisoning_and_evasion(graph, flips, seed=1)) == expected


def test_misleading_the_training_nodes_harms_far_more_before_training_than_after(cora):
    pairs, (train, _) = ll.sample_non_edges(cora, 100_000), ll.split_labels(cora.labels)
    first, second = cora.labels[pairs.T]
    flips = pairs[np.isin(pairs[:, 0], train) & (second == (first + 1) % 7)][:1000]
    scores = ll.poisoning_and_evasion(cora, flips)
    assert scores.poisoning < scores.evasion - 0.15
