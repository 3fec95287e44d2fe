"""Every method of the report on one graph, each run once, and each with a trial on that graph."""

from functools import cached_property

import numpy as np
import pandas as pd

from lectures_lib.defences.communities import communities
from lectures_lib.graphs.graph import Graph, edge_matrix
from lectures_lib.numerics.arrays import Labels, Matrix
from lectures_lib.numerics.checks import check_count
from lectures_lib.numerics.grouping import by_size
from lectures_lib.numerics.seeds import child_seeds
from lectures_lib.plots.charts import matched
from lectures_lib.plots.drawing import layout
from lectures_lib.report.attack_costs import attack_costs
from lectures_lib.report.cluster_counts import cluster_counts
from lectures_lib.report.cluster_tables import main_part
from lectures_lib.spectral.corruption import weighted_edges
from lectures_lib.uncertainty.doubtful_nodes import uncertain_nodes

SMALL = 1000  # nodes; a larger graph gets fewer repeats, and needs fewer
LARGE, FEWER_COUNTS = 10_000, (2, 3, 4, 5, 7, 10, 14, 20)
MOST_DRAWN = 3000, 30_000  # nodes and edges


class Analysis:
    """The results that more than one part of the report needs."""

    def __init__(self, original: Graph, n_clusters: int | None, seed: int) -> None:
        self.original, self.graph, self.seed = original, main_part(original), seed
        if n_clusters is not None:
            why = "the number of nodes analysed"
            check_count("n_clusters", n_clusters, most=self.graph.n_nodes, why=why)
        self.n_clusters = n_clusters
        self.n_runs = 3 if self.graph.n_nodes <= SMALL else 1

    @cached_property
    def counts(self) -> pd.DataFrame:
        """``cluster_counts``, with a row for the user's own k too."""
        tried = FEWER_COUNTS if self.graph.n_nodes > LARGE else None
        counts = cluster_counts(self.graph, tried, seed=self.seed)
        if self.n_clusters is None or self.n_clusters in counts.index:
            return counts
        own = cluster_counts(self.graph, [self.n_clusters], seed=self.seed)
        return pd.concat([counts, own.assign(suggested=False)]).sort_index()

    @property
    def k(self) -> int:
        """The user's number of communities, or else the suggested one."""
        return self.n_clusters or int(self.counts["suggested"].idxmax())

    @cached_property
    def clusters(self) -> Labels:
        """A community for each node, with 0 for the largest."""
        return by_size(communities(self.graph, self.k, seed=self.seed))

    @cached_property
    def doubt(self) -> pd.DataFrame:
        """``uncertain_nodes``, with each node's community."""
        table = uncertain_nodes(self.graph, n_runs=1, seed=self.seed)
        return table.join(self.graph.node_table(community=self.clusters)["community"])

    @cached_property
    def moves(self) -> pd.Series:
        """For each node, how often it changes community when a tenth of the edges are hidden."""
        edges, weights = weighted_edges(self.graph)
        moved = np.zeros((2 * self.n_runs - 1, self.graph.n_nodes))
        for run, seed in enumerate(child_seeds(self.seed, len(moved))):
            kept = np.random.default_rng(seed).random(len(edges)) >= 0.1
            A = edge_matrix(edges[kept], self.graph.n_nodes, weights[kept])
            part = main_part(Graph(A, self.graph.attributes))  # a node cut off has not moved
            nodes, k = part.node_names.astype(int), min(self.k, part.n_nodes)
            before = self.clusters[nodes]
            moved[run, nodes] = matched(communities(part, k, seed=self.seed), before) != before
        return self.graph.node_table(moves=moved.mean(axis=0))["moves"]

    @cached_property
    def attacks(self) -> tuple[pd.DataFrame, str]:
        """``attack_costs`` on the labels or else the communities, and which of the two it was."""
        shares = (0.01, 0.05) if self.graph.n_nodes <= SMALL else (0.05,)
        for target, y in {"labels": self.graph.labels, "communities": self.clusters}.items():
            if y is not None:
                costs = attack_costs(self.graph, y, shares, n_runs=self.n_runs, seed=self.seed)
                if not costs.empty:
                    return costs, target
        return costs, ""

    @cached_property
    def positions(self) -> Matrix | None:
        """One layout for every picture, or None if the graph is too large to draw."""
        fits = np.less_equal((self.graph.n_nodes, self.graph.n_edges), MOST_DRAWN).all()
        return layout(self.graph, seed=self.seed) if fits else None
