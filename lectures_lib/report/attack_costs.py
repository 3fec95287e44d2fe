"""Damage a graph on purpose, to learn how much an embedding of it would lose."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lectures_lib.attacks.baselines import random_attack
from lectures_lib.attacks.flips import pick_flips, take_in_order
from lectures_lib.attacks.general.strongest import strongest_attack
from lectures_lib.evaluation.sweeps import sweep
from lectures_lib.evaluation.tasks import node_classification
from lectures_lib.graphs.cleaning import UNLABELLED
from lectures_lib.graphs.graph import Graph
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Pairs
from lectures_lib.numerics.checks import check_count, check_share
from lectures_lib.numerics.public import public
from lectures_lib.report.critical_edges import removal_scores
from lectures_lib.walks.factorization import deepwalk_svd, dimensions

COLUMNS = ["share", "budget", "attack", "seed", "clean", "attacked", "change"]


@public
def attack_costs(
    graph: GraphLike,
    labels: ArrayLike,
    shares: Iterable[float] = (0.01, 0.05),
    *,
    n_runs: int = 3,
    seed: int = 0,
) -> pd.DataFrame:
    r"""The micro-F1 of DeepWalk before and after some of the edges are flipped.

    The embedding that is attacked is the one that is scored: it has a dimension for every ten
    nodes, from 2 up to 32, and ignores weights. The classifier learns from a tenth of the labels,
    or from 100 if that is more, but from at most half. The attacks are ``"random"`` flips, the
    ``"general"`` attack, unless it would have to isolate a node, and the ``"strongest"``.

    Parameters
    ----------
    labels
        A class or a cluster for each node, with -1 for none.
    shares
        For each, the budget is $B = \max(1, \operatorname{round}(\text{share} \cdot m))$.

    Returns
    -------
    DataFrame
        A row for each ``share`` (with its ``budget``), ``attack`` and ``seed``, with the scores
        ``clean`` and ``attacked`` and their ``change``. It is empty if there are under ten
        labelled nodes, or no two classes to tell apart.

    Examples
    --------
    >>> karate = ll.load_dataset("karate")
    >>> costs = ll.attack_costs(karate, karate.labels, [0.2], n_runs=1)
    >>> costs.loc[costs["change"] < -0.15, "attack"].tolist()
    ['general', 'strongest']
    """
    graph = as_graph(graph, undirected=True).unweighted().replace(labels=labels)
    check_count("n_runs", n_runs)
    K, edges = dimensions(None, graph, nodes_each=10, least=2), graph.without_self_loops().edges
    attack_of = {
        "random": partial(random_attack, action="flip"),
        "general": partial(_general, K=K),
        "strongest": partial(strongest_attack, n_components=K),
    }
    classes = np.asarray(graph.labels)[np.asarray(graph.labels) != UNLABELLED]
    enough = len(classes) >= 10 and (np.bincount(classes) > 1).sum() > 1 and len(edges)
    tables = []
    for share in shares:
        check_share("Each of the shares", share)
        budget = max(1, round(share * len(edges)))
        may_remove = len(take_in_order(graph, edges, budget)) == budget
        chosen = {name: f for name, f in attack_of.items() if name != "general" or may_remove}
        if enough:
            table = sweep(
                graph, chosen, budget, partial(_f1, K=K), seeds=range(seed, seed + n_runs)
            )
            tables.append(table.assign(share=share)[COLUMNS])
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS)


def _general(graph: Graph, budget: int, *, K: int, seed: int) -> Pairs:
    """``general_attack``, on the scores that ``critical_edges`` lists."""
    graph = graph.without_self_loops()
    return pick_flips(graph, graph.edges, removal_scores(graph, K, seed), budget)


def _f1(graph: Graph, *, K: int, seed: int) -> float:
    # A tenth of a small graph is a handful of nodes, whose luck would drown the attack.
    share = float(np.clip(100 / np.count_nonzero(graph.labels != UNLABELLED), 0.1, 0.5))
    Z = deepwalk_svd(graph, K, seed=seed)
    return float(node_classification(Z, graph.labels, train_share=share, seed=seed).mean())
