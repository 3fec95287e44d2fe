"""Graphs drawn as dots and lines."""

from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike
from scipy import sparse

from lectures_lib.graphs.graph import Graph
from lectures_lib.graphs.nodes import as_pairs
from lectures_lib.io.as_graph import GraphLike, as_graph
from lectures_lib.numerics.arrays import Matrix
from lectures_lib.numerics.grouping import members_of
from lectures_lib.numerics.public import public
from lectures_lib.numerics.scaling import unit_rows
from lectures_lib.plots.charts import marker_area, plain_text, scatter
from lectures_lib.plots.style import COLORS, GREY, panels
from lectures_lib.spectral.smoothing import smoothed_noise

_FEW_NODES = 300  # up to here a layout by springs is quick, and reads best
_FEW_ARROWS = 200


@public
def layout(graph: GraphLike, *, seed: int = 0) -> Matrix:
    """A position in the plane for each node, with linked nodes near each other.

    Small graphs are laid out by springs. Large ones are laid out by t-SNE, on random signals
    smoothed along the edges. Components are set side by side, the largest first.

    Returns
    -------
    array
        Two coordinates for each node.

    Examples
    --------
    >>> x, y = ll.plots.layout(nx.path_graph(4)).T  # a path is laid out flat, in even steps
    >>> np.abs(np.diff(x)).round(1), np.abs(y).round(1)
    (array([0.5, 0.5, 0.5]), array([1., 1., 1., 1.]))
    """
    graph = as_graph(graph, undirected=True)
    A, component = graph.adjacency.sign(), graph.components()
    members = members_of(component)
    positions = np.zeros((graph.n_nodes, 2))
    left, top, row_height, page_width = 0.0, 0.0, 0.0, 1.3 * np.sqrt(graph.n_nodes)
    for nodes in sorted(members, key=len, reverse=True):
        side = np.sqrt(len(nodes))
        if left + side > page_width:
            left, top, row_height = 0, top - row_height, 0
        shape = _connected_layout(A[nodes][:, nodes], seed) if len(nodes) > 1 else np.zeros((1, 2))
        shape = _lying_flat(shape)
        shape -= (shape.max(axis=0) + shape.min(axis=0)) / 2
        centre = np.array([left + side / 2, top - side / 2])
        positions[nodes] = centre + 0.36 * side * shape / (np.abs(shape).max() or 1)
        left, row_height = left + side, max(row_height, side)
    return positions


def _lying_flat(points: Matrix) -> Matrix:
    """Rotate the longest direction to run across the page."""
    (xx, xy), (_, yy) = np.cov(points.T, bias=True)
    angle = np.arctan2(2 * xy, xx - yy) / 2
    return points @ np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _connected_layout(A: sparse.csr_array, seed: int) -> Matrix:
    if A.shape[0] <= _FEW_NODES:
        return np.array(list(nx.kamada_kawai_layout(nx.from_scipy_sparse_array(A)).values()))
    from sklearn.manifold import TSNE

    signals = unit_rows(smoothed_noise(A, 48, steps=20, seed=seed))
    tsne = TSNE(max_iter=500, angle=0.8, early_exaggeration=6, random_state=seed)
    return tsne.fit_transform(signals).astype(float)


@public
def draw_graph(
    graph: GraphLike,
    positions: ArrayLike | None = None,
    *,
    ax: Axes | None = None,
    labels: ArrayLike | None = None,
    values: ArrayLike | None = None,
    highlight: ArrayLike = (),
    names: bool = False,
    size: float | None = None,
    **options: Any,
) -> Any:
    """Draw a graph as dots and lines.

    Parameters
    ----------
    positions
        A row for each node; by default ``layout(graph)``.
    labels, values
        Colour the nodes by class, or by a number.
    highlight
        Pairs of nodes to join with a bold line, whether or not they are edges.
    names
        Write each node's name beside it.
    size
        A dot's area in square points; by default, the more nodes, the smaller.
    options
        With ``values``, such as ``cmap``, ``vmin`` and ``vmax``; with ``labels``, ``class_names``.

    Returns
    -------
    Axes or PathCollection
        The axes; with ``values``, the dots, from which to make a colour bar.

    Examples
    --------
    >>> karate = ll.load_dataset("karate")
    >>> ax = ll.plots.draw_graph(karate, labels=karate.labels, highlight=[(0, 31)])
    """
    graph = as_graph(graph, by_node=np.size(highlight) > 0)
    ax = ax or panels()
    xy = layout(graph) if positions is None else np.asarray(positions, dtype=float)[:, :2]
    area = size or marker_area(graph.n_nodes)
    _draw_edges(graph, xy, ax, area)
    marked = as_pairs(highlight, graph, "highlight")
    width = 2.2 if len(marked) < 30 else 1.1
    ax.add_collection(LineCollection(list(xy[marked]), colors=COLORS[7], lw=width, zorder=3))
    if names:
        offset = (0, area**0.5 / 2 + 1.5)
        for name, place in zip(graph.node_names, xy, strict=True):
            text = ax.annotate(plain_text(name), place, offset, textcoords="offset points")
            text.set(ha="center", path_effects=[withStroke(linewidth=2.5, foreground="white")])
    ax.set(aspect="equal", xmargin=0.07, ymargin=0.12 if names else 0.05)
    ax.set_axis_off()
    if values is None:
        return scatter(xy, labels, ax=ax, size=area, **options)
    x, y = xy.T
    return ax.scatter(x, y, c=np.asarray(values), s=area, linewidths=0, zorder=2, **options)


def _draw_edges(graph: Graph, xy: Matrix, ax: Axes, area: float) -> None:
    if graph.directed and graph.n_edges <= _FEW_ARROWS:
        gap = area**0.5 / 2 + 1
        arrow = {"arrowstyle": "-|>", "color": "#777777", "shrinkA": gap, "shrinkB": gap}
        for start, end in xy[graph.edges]:
            ax.annotate("", end, start, arrowprops=arrow, zorder=1)
    else:
        width = float(np.clip(12 / np.sqrt(graph.n_edges + 1), 0.15, 1.4))
        ax.add_collection(LineCollection(list(xy[graph.edges]), colors=GREY, lw=width, zorder=1))
