"""Sets of nodes that hang on the rest of a graph by few edges, found with minimum cuts."""

from itertools import product

import numpy as np
from scipy import sparse

from lectures_lib.numerics.arrays import Mask, Nodes, Vector
from lectures_lib.numerics.grouping import members_of

ANCHOR_SHARES = (0.2, 0.1, 0.05, 0.03)  # of the nodes, mostly hubs, that a search holds in place
PRICES = (3, 1.7, 1, 0.6)  # the worth that a cut edge must bring in
UNIT = 100  # the flow solver needs whole numbers, so an edge has this capacity
UNCUTTABLE = 10**8


def search_fragments(
    A: sparse.csr_array, worth: Vector, fixed: Mask, allowed: Mask, rng: np.random.Generator
) -> list[Nodes]:
    """Single nodes, and the loose fragments for several prices and random anchors. They overlap."""
    fragments = list(np.flatnonzero(~fixed)[:, None])
    for share, price in product(ANCHOR_SHARES, PRICES):
        weight = A.sum(axis=1) * rng.lognormal(0, 0.5, len(worth))
        anchored = fixed | (weight >= np.quantile(weight, 1 - share))
        fragments += loose_fragments(A, worth / price, anchored, allowed)
    return fragments


def loose_fragments(
    A: sparse.csr_array, worth: Vector, anchored: Mask, allowed: Mask
) -> list[Nodes]:
    """The connected pieces of the set C that maximises worth(C) − cut(C) and holds no anchor.

    Join a source to each node with capacity ``worth``, and merge the anchors into a sink. A cut
    with C on the source's side costs cut(C) + worth(V) − worth(C), so the minimum cut is the best
    C. Only edges between allowed nodes are cut.
    """
    free = np.flatnonzero(~anchored)
    edges = A.tocoo()
    capacity = np.where(allowed[edges.row] & allowed[edges.col], UNIT, UNCUTTABLE)
    from_free = sparse.csr_array((capacity, edges.coords), shape=A.shape)[free]
    from_source = np.rint(UNIT * worth[None, free])
    to_sink = np.minimum(from_free @ anchored, UNCUTTABLE)[:, None]
    # The source comes first, then the free nodes, then the sink.
    blocks = [[None, from_source, None], [None, from_free[:, free], to_sink], [[[0]], None, None]]
    network = sparse.block_array(blocks, format="csr", dtype=np.int32)
    slack = network - sparse.csgraph.maximum_flow(network, 0, len(free) + 1).flow
    reached = sparse.csgraph.breadth_first_order(slack > 0, 0, return_predecessors=False)
    return _pieces(A, np.sort(free[reached[1:] - 1]))


def indicators(fragments: list[Nodes], n_nodes: int) -> sparse.csr_array:
    """A row for each fragment: 1 on its nodes and 0 elsewhere."""
    starts = np.cumsum([0, *map(len, fragments)])
    members = np.concatenate([np.zeros(0, dtype=int), *fragments])
    return sparse.csr_array((np.ones(len(members)), members, starts), (len(fragments), n_nodes))


def _pieces(A: sparse.csr_array, nodes: Nodes) -> list[Nodes]:
    if len(nodes) == 0:
        return []
    piece_of = sparse.csgraph.connected_components(A[nodes][:, nodes], directed=False)[1]
    return [nodes[piece] for piece in members_of(piece_of)]
