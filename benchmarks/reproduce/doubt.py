"""The width of a neighbourhood, the sources of doubt, and weak attributes: Chapters 5 and 6.

The width's two settings were chosen on Cora, Cora-ML and Citeseer with seeds 0 and 1, and those
of ``uncertain_nodes`` on the same graphs and a planted one with seed 0. The runs here use other
seeds. Name some experiments to run only those.
"""

import sys
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import lectures_lib as ll
from benchmarks.harness import Claim, earlier_rows, optional_graph, read_table, store, verdict
from benchmarks.reproduce._gauss_claims import spreads
from lectures_lib.classifiers.logistic import fit_logistic
from lectures_lib.classifiers.training import label_splits
from lectures_lib.numerics.scaling import unit_rows

Rows = Iterator[dict[str, Any]]
GRAPHS = {"Cora": "cora", "Cora-ML": "cora_ml", "Citeseer": "citeseer", "PolBlogs": "polblogs"}
SEEDS = range(2, 5)


def width_row(graph: ll.Graph, seed: int) -> dict[str, float]:
    """The AUC of each score for the mistakes of two classifiers, and its tie to diversity."""
    model, y = ll.Graph2Gauss(seed=seed).fit(graph), np.asarray(graph.labels)
    mean, _, width = ll.neighborhood_gaussians(graph, model.mean_)
    scores = {"variance": model.uncertainty_, "surprise": model.surprise_, "width": width}
    Z, runs = unit_rows(mean), []
    for train, test in label_splits(y, 10, seed):
        p = LogisticRegression(C=10, max_iter=1000).fit(Z[train], y[train]).predict_proba(Z)
        rivals = {"few_edges": -graph.degrees, "confidence": -p.max(axis=1)}
        wrong = (p.argmax(axis=1) != y)[test]
        run = {name: roc_auc_score(wrong, s[test]) for name, s in (scores | rivals).items()}
        raw_wrong = fit_logistic(model.mean_[train], y[train]).predict(model.mean_[test]) != y[test]
        run["width_on_raw_means"] = roc_auc_score(raw_wrong, width[test])
        runs.append(run | {"raw_f1": 1 - raw_wrong.mean(), "weak_penalty_f1": 1 - wrong.mean()})
    row = {str(name): value for name, value in pd.DataFrame(runs).mean().items()}
    classes = ll.neighborhood_diversity(graph, hops=2)
    for name, score in scores.items():
        row[f"{name}_diversity"] = ll.rank_correlation(score, classes, within=graph.degrees)
    return row | {"width_f1": ll.node_classification(mean, y, seed=seed).mean()}


def width() -> Rows:
    for (title, name), seed in product(GRAPHS.items(), SEEDS):
        yield {"graph": title, "seed": seed} | width_row(ll.load_dataset(name).standardized(), seed)
    if (pubmed := optional_graph("pubmed")) is None:
        yield from earlier_rows("doubt_width", "graph", "Pubmed")
    else:
        yield {"graph": "Pubmed", "seed": 2} | width_row(pubmed.standardized(), 2)


def sources() -> Rows:
    """Whether ``uncertain_nodes`` finds and names what was planted."""
    cora = ll.load_dataset("cora").standardized()
    for name, source, seed in product(("planted", "Cora"), ("conflict", "mixed", "outlier"), SEEDS):
        clean = ll.planted_partition([150] * 4, 0.06, 0.002, n_words=200, seed=seed)
        graph, planted = ll.plant_uncertainty(cora if name == "Cora" else clean, source, seed=seed)
        table = ll.uncertain_nodes(graph, n_runs=1, seed=seed).reindex(graph.node_names)
        yield {"graph": name, "source": source, "seed": seed} | {
            "ranking": roc_auc_score(planted, table["uncertainty"]),
            "own_score": roc_auc_score(planted, table[source]),
            "named": table["reason"][planted].str.startswith(source).mean(),
            "others_named": (table["reason"][~planted] != "").mean(),
        }


def five_words(graph: ll.Graph, rng: np.random.Generator) -> sparse.csr_array:
    """Five of each node's words, drawn at random."""
    X = graph.attributes
    owners = np.repeat(np.arange(graph.n_nodes), np.diff(X.indptr))
    shuffled = np.lexsort((rng.random(X.nnz), owners))
    kept = shuffled[np.arange(X.nnz) - X.indptr[owners] < 5]
    return sparse.csr_array((np.ones(len(kept)), (owners[kept], X.indices[kept])), X.shape)


def attributes() -> Rows:
    """The defaults on weak attributes, beside the edges alone and the attributes alone."""
    tables = [("Cora", "age and sex"), ("Cora", "five words"), ("Cora-ML", "five words")]
    for (title, kind), seed in product(tables, SEEDS):
        graph, rng = ll.load_dataset(GRAPHS[title]).standardized(), np.random.default_rng(seed)
        train, _, test = ll.split_edges(graph, validation=0, test=0.1, seed=seed)
        if kind == "five words":
            X, rival = five_words(graph, rng), "attributes alone, no dropout"
        else:
            X, rival = rng.integers([18, 0], [80, 2], (graph.n_nodes, 2)), "edges alone"
        other = ll.Graph2Gauss(inputs="attributes", dropout=0 if kind == "five words" else 0.3)
        for method, model in ("default", ll.Graph2Gauss()), (rival, other):
            seen = train.replace(attributes=None if method == "edges alone" else X)
            model.set_params(seed=seed).fit(seen)
            yield {"graph": title, "attributes": kind, "seed": seed, "method": method} | {
                "auc": ll.link_prediction(model.score_pairs, test).auc,
                "f1": ll.node_classification(model.mean_, graph.labels, n_splits=3).mean(),
            }


def width_claims() -> Iterator[Claim]:
    rows = read_table("doubt_width")
    runs = "Graph2Gauss's means on the largest component; three seeds, one for Pubmed"
    for graph, some in rows.groupby("graph", sort=False):
        mean = some.mean(numeric_only=True)
        yield Claim(
            6,
            f"The width of a neighbourhood finds misclassified nodes without labels ({graph})",
            "",
            f"{mean.width:.3f}; learned variance: {mean.variance:.2f}; surprise: "
            f"{mean.surprise:.2f}; few edges: {mean.few_edges:.2f}; for the book's usual "
            f"classifier on the raw means: {mean.width_on_raw_means:.2f}",
            verdict(mean.width >= 0.7, mean.width >= 0.6),
            f"{runs}. AUC for the mistakes of logistic regression (C = 10) on the neighbourhood "
            "means, over ten splits with 10% of the labels. PolBlogs and Pubmed were not tuned on.",
            "Chance is 0.5. It holds from 0.7, and partly from 0.6.",
            instead=f"With labels, the classifier's confidence: {mean.confidence:.2f}"
            * bool(mean.width < 0.7),
        )
    agreement = rows.groupby("graph").width_diversity.mean()
    yield Claim(
        6,
        "The width of a neighbourhood rises with its diversity",
        "",
        "; ".join(f"{graph}: {value:.2f}" for graph, value in agreement.items()),
        verdict(agreement.min() >= 0.6, agreement[["Cora", "Cora-ML"]].min() >= 0.6),
        f"{runs}. Rank correlation with the classes within two hops, at equal degree.",
        "It holds from 0.6 on every graph, and partly from 0.6 on Cora and Cora-ML.",
    )
    cora_ml = rows.query("graph == 'Cora-ML'")
    yield Claim(
        6,
        "The neighbourhood means classify Cora-ML better than Graph2Gauss's published 0.834",
        "",
        f"{cora_ml.width_f1.mean():.3f}; with C = 10: {cora_ml.weak_penalty_f1.mean():.3f}; "
        f"the raw means: {cora_ml.raw_f1.mean():.3f}",
        verdict(cora_ml.width_f1.mean() > 0.834),
        "F1 of node_classification; the largest component with all its edges, three seeds.",
        "It holds above 0.834.",
    )


def claims() -> Iterator[Claim]:
    groups = read_table("doubt_attributes").groupby(["graph", "attributes"])
    for (graph, kind), rows in groups:
        column, slack = ("f1", 0.03) if kind == "age and sex" else ("auc", 0.005)
        means = rows.groupby("method")[column].mean()
        yield Claim(
            5,
            f"Graph2Gauss's defaults hold up with only {kind} for a node ({graph})",
            "",
            spreads(rows, "method", column),
            verdict(means["default"] >= means.max() - slack),
            f"{column.upper()} over three splits, with 10% of the edges held out.",
            f"It holds if the default is at most {slack} behind.",
        )
    yield from width_claims()
    for graph, rows in read_table("doubt_sources").groupby("graph", sort=False):
        worst = rows.groupby("source").ranking.mean().min()
        yield Claim(
            6,
            f"uncertain_nodes finds each source of doubt ({graph} graph)",
            "",
            f"{spreads(rows, 'source', 'ranking', 2)}; named rightly: {rows.named.mean():.0%}",
            verdict(worst >= 0.95, worst >= 0.7),
            "AUC of its ranking for the 5% of nodes that plant_uncertainty altered; three seeds.",
            "It holds from 0.95 for every source, and partly from 0.7.",
            instead="Sort by the source's own column" * bool(worst < 0.95),
        )


SPOT_CHECKS: dict[str, Callable[[], Any]] = {
    "doubt_width": lambda: next(width()),
    "doubt_sources": lambda: next(sources()),
    "doubt_attributes": lambda: next(attributes()),
    "claims_doubt": lambda: {k: v for k, v in next(claims())._asdict().items() if v},
}

if __name__ == "__main__":
    for experiment in width, sources, attributes:
        if experiment.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            rows = list(experiment())
            store(f"doubt_{experiment.__name__}", rows, for_chapter=experiment is not attributes)
    store("claims_doubt", list(claims()))
