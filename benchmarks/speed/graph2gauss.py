"""Graph2Gauss beside PyTorch Geometric's graph autoencoder, on predicting links.

Both get the same edges and attributes. The autoencoder is timed up to its best epoch on the
validation edges, without the time to validate, as if it knew when to stop. Graph2Gauss is timed
with its defaults, and at the autoencoder's size for the fewest steps that match that AUC.
Both sides' settings were chosen on the validation edges of two other splits of Cora-ML.
"""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch_geometric.nn import GAE, GCNConv

import lectures_lib as ll
from benchmarks.harness import Race, spread, store, timed
from lectures_lib.graphs.splits import HeldOut

HIDDEN, DIMENSIONS, RATE = 64, 32, 0.01  # the best of three sizes and three rates
QUICK: dict[str, Any] = {"inputs": "attributes", "learning_rate": 0.03, "dropout": 0.15}
PATIENCE, STEPS, SEEDS = 30, (*range(10, 50, 5), 50, 60, 75, 100, 150, 200), range(3)
GRAPHS = {"Cora-ML": "cora_ml", "Citeseer": "citeseer"}


class Encoder(torch.nn.Module):
    """The usual two layers, with a sparse first product, which is several times as quick."""

    def __init__(self, n_words: int, hidden: int, dimensions: int) -> None:
        super().__init__()
        self.weights = torch.nn.init.xavier_uniform_(
            torch.nn.Parameter(torch.empty(n_words, hidden))
        )
        self.first = GCNConv(hidden, hidden, cached=True)
        self.first.lin = torch.nn.Identity()
        self.second = GCNConv(hidden, dimensions, cached=True)

    def reset_parameters(self) -> None:
        """They are fresh already."""

    def forward(self, x: Any, edges: Any) -> Any:
        return self.second(self.first(torch.sparse.mm(x, self.weights), edges).relu(), edges)


def autoencoder(seen: ll.Graph, validation: HeldOut, test: HeldOut) -> tuple[float, float, float]:
    """The best validation AUC, and the seconds and the test AUC at that epoch."""
    torch.manual_seed(0)
    x = torch.tensor(seen.attributes.toarray(), dtype=torch.float32).to_sparse_csr()
    edges = torch.tensor(np.array(seen.adjacency.nonzero())).long()
    model = GAE(Encoder(x.shape[1], HIDDEN, DIMENSIONS))
    optimizer = torch.optim.Adam(model.parameters(), RATE)
    history, seconds = [], 0.0
    for epoch in range(500):
        start = time.perf_counter()
        optimizer.zero_grad()
        z = model.encode(x, edges)
        # Random pairs are almost never edges, and are far quicker to draw than PyG's own sample.
        model.recon_loss(z, edges, torch.randint(len(z), edges.shape)).backward()
        optimizer.step()
        seconds += time.perf_counter() - start
        score = partial(dot_products, z.detach().numpy())
        history.append((auc(score, validation), seconds, auc(score, test)))
        if epoch > history.index(max(history)) + PATIENCE:
            break
    return max(history)


def dot_products(Z: Any, pairs: Any) -> Any:
    return np.vecdot(Z[pairs[:, 0]], Z[pairs[:, 1]])


def auc(score: Any, held_out: HeldOut) -> float:
    return ll.link_prediction(score, held_out).auc


def runs(graph: ll.Graph, seed: int) -> dict[str, tuple[float, float]]:
    """Seconds and test AUC for the peer and for us, on one split."""
    seen, validation, test = ll.split_edges(graph, seed=seed)
    goal, *peer = autoencoder(seen, validation, test)
    for steps in STEPS:
        model = ll.Graph2Gauss(
            DIMENSIONS, n_hidden=HIDDEN, max_steps=steps, patience=None, seed=seed, **QUICK
        )
        seconds, _ = timed(partial(model.fit, seen))
        if auc(model.score_pairs, validation) >= goal:
            break
    default_seconds, default = timed(partial(ll.Graph2Gauss(seed=seed).fit, seen))
    return {
        "peer": (peer[0], peer[1]),
        "Graph2Gauss to the peer's AUC": (seconds, auc(model.score_pairs, test)),
        "Graph2Gauss with defaults": (default_seconds, auc(default.score_pairs, test)),
    }


def races(name: str) -> Iterator[Race]:
    graph = ll.load_dataset(GRAPHS[name]).undirected()
    ll.Graph2Gauss(max_steps=2).fit(graph)  # imports are not timed
    results = [runs(graph, seed) for seed in SEEDS]
    peer, *ours = (np.array([result[job] for result in results]) for job in results[0])
    for job, mine, target in zip(list(results[0])[1:], ours, (10, 1), strict=True):
        yield Race(
            job,
            f"{name}, undirected; mean time of {len(SEEDS)} splits",
            "PyTorch Geometric's graph autoencoder",
            mine[:, 0].mean(),
            peer[:, 0].mean(),
            f"test AUC {spread(mine[:, 1])}",
            f"test AUC {spread(peer[:, 1])}",
            target,
        )


if __name__ == "__main__":
    store("speed_graph2gauss", [race for name in GRAPHS for race in races(name)])
