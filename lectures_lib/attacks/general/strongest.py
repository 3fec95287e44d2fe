"""The transplant attack: cut loose fragments off, and hang each on a distant community."""

import numpy as np
from numpy.typing import ArrayLike

from lectures_lib.attacks.flips import allowed_mask, candidate_flips
from lectures_lib.attacks.general.fragments import search_fragments
from lectures_lib.attacks.general.transplant_plan import Plan
from lectures_lib.attacks.transplants import best_first, distant_host, regions_and_worth
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Matrix, Pairs, Vector
from lectures_lib.numerics.progress import progress
from lectures_lib.numerics.public import public
from lectures_lib.walks.factorization import deepwalk_svd

ROUNDS = 10  # each cut makes its neighbours cheaper, so the search is repeated


@public
def strongest_attack(
    graph: GraphLike,
    budget: int,
    *,
    n_components: int | None = None,
    keep_connected: bool = False,
    allowed: ArrayLike | None = None,
    seed: int = 0,
) -> Pairs:
    r"""The most damaging attack on DeepWalk that we know. It sees no labels and no attributes.

    A fragment $C$ that is too small to earn a singular vector takes its place in the embedding
    from whatever it hangs on. Cutting it off and joining it to a distant community costs
    $\operatorname{cut}(C, \bar C) + 1$ flips, and moves all its nodes. The attack buys the
    fragments with the most confidently placed nodes for each flip, and finds them with minimum
    cuts. It leaves no node isolated.

    Parameters
    ----------
    n_components
        The $K$ of the embedding that is attacked; by default that of ``deepwalk_svd``. The larger
        it is, the smaller a fragment must be.
    keep_connected
        Split no component of the graph.

    Returns
    -------
    ndarray
        ``budget`` distinct pairs of nodes, for ``apply_flips``.

    Examples
    --------
    The tip of a tail is moved from one clique to the other:

    >>> G = nx.barbell_graph(6, 0)
    >>> G.add_edges_from([(0, 12), (12, 13)])
    >>> ll.strongest_attack(G, 2, n_components=2).tolist()
    [[12, 13], [6, 13]]
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=True).without_self_loops()
    single_flips = candidate_flips(graph, budget, action="flip", allowed=allowed, seed=seed)
    Z = deepwalk_svd(graph, n_components, seed=seed)
    R, worth = regions_and_worth(graph.adjacency, Z)
    plan = Plan(graph, budget, allowed_mask(graph, allowed), keep_connected)
    transplant_fragments(plan, Z, R, worth, np.random.default_rng(seed))
    return plan.completed(single_flips, R, worth)


def transplant_fragments(
    plan: Plan, Z: Matrix, R: Matrix, worth: Vector, rng: np.random.Generator
) -> None:
    """In each round, spend an equal part of the budget on the best fragments that are left."""
    sigma_K = float(np.sum(Z[:, -1] ** 2))
    # A hub with a long vector passes its direction on, and is not dragged along itself.
    pull = (np.vecdot(Z, Z) * plan.graph.degrees) ** 3
    rounds = min(ROUNDS, plan.budget // 2)  # a transplant takes a cut and a link
    for done in progress(range(1, rounds + 1), "Transplanting fragments"):
        A = plan.attacked().adjacency
        fragments = search_fragments(A, worth, plan.fixed, plan.allowed, rng)
        for C in best_first(A, fragments, worth, sigma_K):
            if len(plan.flips) >= plan.budget * done / rounds:
                break
            cut = plan.cut_around(C)
            if cut is not None and (hosts := pull * plan.may_host(C)).any():
                plan.transplant(C, cut, distant_host(worth[C] @ R[C], R, hosts, rng))
