"""Recording what answers return, as plain data, and replaying it where no answer's code is.

A score that ranks the class is computed from the replay, so an answer has no way to set it.
"""

import base64
import io
from collections.abc import Callable, Iterable
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from lectures_lib.graphs.graph import Graph


def _from_networkx(graph: Any) -> list[Any]:
    return [graph.is_directed(), list(graph.nodes(data=True)), list(graph.edges(data=True))]


def _to_networkx(directed: bool, nodes: list[Any], edges: list[Any]) -> Any:
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(edges)
    return graph


def _from_sparse(matrix: Any) -> list[Any]:
    entries = matrix.tocoo()
    return [entries.data, entries.row, entries.col, entries.shape]


def _from_graph(graph: Graph) -> list[Any]:
    names = graph.node_names if graph.node_names.dtype == object else None
    parts = graph.adjacency, graph.attributes, graph.labels, names, graph.class_names
    return [*parts, graph.directed]


# For each type, how to take it apart and how to put it together again.
KINDS: dict[Any, tuple[Callable[[Any], Iterable[Any]], Callable[..., Any]]] = {
    list: (list, lambda *items: list(items)),
    tuple: (list, lambda *items: items),
    set: (list, lambda *items: set(items)),
    dict: (dict.items, lambda *items: dict(items)),
    Graph: (_from_graph, Graph),
    nx.Graph: (_from_networkx, _to_networkx),
    sparse.sparray | sparse.spmatrix: (
        _from_sparse,
        lambda data, i, j, shape: sparse.coo_array((data, (i, j)), shape).tocsr(),
    ),
    pd.Series: (lambda it: [it.to_numpy(), list(it.index)], pd.Series),
    pd.DataFrame: (
        lambda it: [it.to_dict("tight")],
        lambda it: pd.DataFrame.from_dict(it, "tight"),
    ),
    np.ndarray: (lambda it: [it.tolist()], lambda items: np.array(items, dtype=object)),
}


class Tape:
    """The results of one cell's calls to answers, in order."""

    def __init__(self) -> None:
        self.entries: list[Any] = []
        self.is_inside = False  # an answer that calls another is not recorded

    def record(self, call: Callable[[], Any]) -> Any:
        """Make a call, and keep its result. An object that is not data is watched in turn."""
        if self.is_inside:
            return call()
        self.is_inside = True
        try:
            value = call()
        finally:
            self.is_inside = False
        try:
            self.entries.append(encoded(value))
        except TypeError:
            self.entries.append({})
            return StandIn(lambda use: self.record(lambda: use(value)))
        return value

    def replay(self) -> Any:
        """The result of the next call."""
        entry = self.entries.pop(0)
        return StandIn(lambda use: self.replay()) if entry == {} else decoded(entry)


class StandIn:
    """Takes the place of an answer's function, class or model, and passes each use to a tape."""

    def __init__(self, tape: Callable[[Callable[[Any], Any]], Any]) -> None:
        self._tape = tape

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._tape(lambda value: value(*arguments, **options))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and name != "__name__":
            raise AttributeError(name)
        return self._tape(lambda value: getattr(value, name))


def encoded(value: Any) -> Any:
    """A value as JSON can hold it; ``TypeError`` if it is more than data."""
    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        content = io.BytesIO()
        np.save(content, value, allow_pickle=False)
        return {"array": base64.b64encode(content.getvalue()).decode()}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    for number, (kind, (take_apart, _)) in enumerate(KINDS.items()):
        if isinstance(value, kind):
            return [number, *map(encoded, take_apart(value))]
    if hasattr(type(value), "__array__") or isinstance(value, range):
        return encoded(np.asarray(value))
    raise TypeError(f"a {type(value).__name__} is not data")


def decoded(entry: Any) -> Any:
    """The value that was encoded."""
    if isinstance(entry, dict):
        return np.load(io.BytesIO(base64.b64decode(entry["array"])), allow_pickle=False)[()]
    if isinstance(entry, list):
        _, put_together = list(KINDS.values())[entry[0]]
        return put_together(*map(decoded, entry[1:]))
    return entry
