"""The general attack on DeepWalk: score every candidate once, and take the best."""

from numpy.typing import ArrayLike

from lectures_lib.attacks.flips import candidate_flips, pick_flips
from lectures_lib.attacks.scores import flip_scores
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Pairs
from lectures_lib.numerics.public import public


@public
def general_attack(
    graph: GraphLike,
    budget: int,
    *,
    action: str = "remove",
    n_components: int | None = None,
    window: int = 5,
    method: str = "fast",
    keep_connected: bool = False,
    allowed: ArrayLike | None = None,
    seed: int = 0,
) -> Pairs:
    r"""The $B$ flips that each raise the proxy loss most, best first, leaving no node isolated.

    A greedy answer to $\max_{A'} \min_Z \mathcal{L}(A', Z)$ subject to $\|A' - A\|_0 = 2B$, with
    the inner minimum replaced by a function of the spectrum: see ``flip_scores``.

    Parameters
    ----------
    action
        ``"remove"`` edges, ``"add"`` them, or ``"flip"`` for both. Additions are chosen from
        20,000 random non-edges, or $10 B$ if that is more.
    n_components, window, method
        As in ``flip_scores``: $K$ (32 by default), $T$, and ``"fast"`` or ``"literal"``.
    keep_connected
        Pass over any removal that would split a component of the graph.

    Returns
    -------
    ndarray
        ``budget`` distinct pairs of nodes, for ``apply_flips``.

    References
    ----------
    Bojchevski and Günnemann, *Adversarial attacks on node embeddings via graph poisoning*,
    ICML 2019.

    Examples
    --------
    >>> ll.general_attack(nx.barbell_graph(5, 0), 1, n_components=1).tolist()
    [[4, 5]]
    """
    graph = as_graph(graph, undirected=True, binary=True, by_node=True)
    candidates = candidate_flips(graph, budget, action=action, allowed=allowed, seed=seed)
    scores = flip_scores(
        graph, candidates, n_components=n_components, window=window, method=method, seed=seed
    )
    return pick_flips(graph, candidates, scores, budget, keep_connected=keep_connected)
