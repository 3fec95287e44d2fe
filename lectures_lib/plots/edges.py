"""A figure in which the reader flips an edge. Python computes every state; the page only draws."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from lectures_lib.attacks.flips import apply_flips
from lectures_lib.graphs.graph import Graph
from lectures_lib.graphs.nodes import as_nodes, as_pairs
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Matrix
from lectures_lib.numerics.public import public
from lectures_lib.plots.charts import marker_area, plain_text
from lectures_lib.plots.drawing import draw_graph, layout
from lectures_lib.plots.gaussians import ellipses
from lectures_lib.plots.output import captioned, moving, put_out, still_note
from lectures_lib.plots.pictures import take_picture
from lectures_lib.plots.scenes import State, checked, scene_of
from lectures_lib.plots.style import COLORS, panels

_MOST_POINTS = 100_000  # over all states: about 2 MB of a notebook


@public
def click_an_edge(
    graph: GraphLike,
    respond: Callable[[Graph, tuple[int, int] | None], State],
    *,
    alt: str,
    caption: str = "",
    pairs: ArrayLike | None = None,
    start: ArrayLike | None = None,
    positions: ArrayLike | None = None,
    names: bool = False,
    titles: Sequence[str] = ("the graph", "its embedding"),
    axes: Sequence[str] = ("dimension 1", "dimension 2"),
) -> None:
    """Show a graph in which a click flips one pair, with no kernel running.

    Parameters
    ----------
    respond
        ``respond(changed, pair)`` returns the ``State`` of the graph with that pair flipped. It is
        called now: first with the graph itself and ``None``, then once for each pair. A coordinate
        of ``points`` that comes out mirrored, as an eigenvector may, is turned back.
    alt
        What the figure shows, for a screen reader.
    caption
        A sentence below the figure.
    pairs
        The pairs that can be clicked; by default, all edges. Those that are no edges are dotted.
    start
        The pair that is flipped at first, and on paper; by default, none.
    positions
        Where to draw each node; by default ``layout(graph)``.
    names
        Write each node's name beside it.
    titles, axes
        Plain text above the two panels, and on the axes of the second.

    Examples
    --------
    >>> def respond(changed, pair):
    ...     return ll.plots.State(f"{changed.n_edges} edges", labels=changed.components())
    >>> ll.plots.click_an_edge(nx.path_graph(4), respond, alt="Any cut splits a path.")
    Figure: Any cut splits a path.
    """
    graph = as_graph(graph, undirected=True, by_node=True)
    edges = graph.without_self_loops().edges
    flips = np.sort(edges if pairs is None else as_pairs(pairs, graph), axis=1).tolist()
    if len(flips) * graph.n_nodes > _MOST_POINTS:
        raise ValueError(
            f"{len(flips):,} states of {graph.n_nodes:,} nodes are too many for a page: pass at "
            f"most {_MOST_POINTS // graph.n_nodes:,} pairs, or a smaller graph."
        )
    first = None if start is None else sorted(as_nodes(start, graph, "start").tolist())
    if first is not None and first not in flips:
        raise ValueError(f"start is {first}, which is not among the pairs that can be clicked.")
    shown = 0 if first is None else flips.index(first) + 1
    states = [respond(graph, None)]
    states += [respond(apply_flips(graph, [(i, j)]), (i, j)) for i, j in flips]
    states = [checked(state, states[0], graph) for state in states]
    xy = layout(graph) if positions is None else np.asarray(positions, dtype=float)[:, :2]
    scene = scene_of(graph, xy, flips, states)
    scene |= {"start": shown, "titles": list(titles), "axes": list(axes)}
    scene["names"] = [str(name) for name in graph.node_names] if names else []
    _draw_still(graph, xy, scene, states, names)
    image, picture = take_picture(alt)
    now = scene["states"][shown]
    note = still_note(f"Shown: {now['name']}. {now['text']}")
    html = moving("edges", picture + note, alt=alt, scene=json.dumps(scene, separators=(",", ":")))
    put_out(f"Figure: {alt}", {**image, "text/html": captioned(html, caption)})


def _draw_still(
    graph: Graph, xy: Matrix, scene: dict[str, Any], states: list[State], names: bool
) -> None:
    state, area = states[scene["start"]], marker_area(graph.n_nodes) / 2
    colors = [scene["palette"][at] for at in scene["states"][scene["start"]]["colors"]]
    rings = np.where(np.isin(np.arange(graph.n_nodes), state.marked), COLORS[7], "none")
    axs = [panels()] if state.points is None else panels(2)
    flipped = scene["pairs"][scene["start"] - 1 : scene["start"]]
    draw_graph(graph, xy, ax=axs[0], highlight=flipped, names=names, size=area)
    axs[0].scatter(*xy.T, s=area, c=colors, edgecolors=rings, lw=1.5, zorder=4)
    if scene["scale"]:
        low, high = map(float, scene["scale"])
        shades = mpl.cm.ScalarMappable(mpl.colors.Normalize(low, high), "viridis")
        axs[0].figure.colorbar(shades, ax=axs[0], location="bottom", shrink=0.5)
    if state.points is not None:
        points = np.asarray(state.points)
        if state.variance is not None:
            variance = np.maximum(state.variance, 1e-300)
            ellipses(points, variance, labels=state.labels, ax=axs[1])
        trails = np.stack([np.asarray(states[0].points), points], axis=1)
        axs[1].add_collection(LineCollection(list(trails), colors=COLORS[7], lw=0.6))
        axs[1].scatter(*points.T, s=area / 2, c=colors, edgecolors=rings, lw=1.5, zorder=4)
        axs[1].set(xlabel=plain_text(scene["axes"][0]), ylabel=plain_text(scene["axes"][1]))
    for ax, title in zip(axs, scene["titles"], strict=False):
        ax.set_title(plain_text(title))
