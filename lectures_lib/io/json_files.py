"""Node-link JSON, as networkx, D3, Cytoscape, vis.js, graphology and JSON Graph Format write it."""

import json
from typing import Any

from lectures_lib.io.network import DIRECTIONS, TRUTHS, Network
from lectures_lib.io.node_link import Record, from_records
from lectures_lib.io.read_options import Reading
from lectures_lib.io.unpacking import cell_text

MEANINGS = DIRECTIONS | TRUTHS | {"mixed": True}  # graphology marks its undirected edges


def read_json(text: str, reading: Reading) -> Network:
    """An object with ``nodes`` and ``links`` or ``edges``, or a bare list of edges."""
    with reading.parsing("JSON"):
        graph = document = json.loads(text)
    said = _flat(_dict(document).get("options")).get("type", "")
    for wrapper in ("elements", "graph", "graphs"):
        if wrapper in _dict(graph) and graph.keys().isdisjoint({"nodes", "edges", "links"}):
            inner = graph[wrapper]
            graph = inner[0] if type(inner) is list and len(inner) == 1 else inner
            said = "true" * (wrapper != "elements" and "edges" in _dict(graph))  # JSON Graph Format
    graph = _bare_list(graph, reading) if isinstance(graph, list) else _dict(graph)
    nodes, links = graph.get("nodes", []), graph.get("links", graph.get("edges"))
    if isinstance(nodes, dict):
        nodes = [_flat(node) | {"id": key} for key, node in nodes.items()]
    reading.require(type(nodes) is type(links) is list, "it has no list called 'links' or 'edges'.")
    said, reading.unit = (_flat(document) | _flat(graph)).get("directed", said), "edge"
    edges = [_edge(number, link, said) for number, link in enumerate(links or (), 1)]
    return from_records(_nodes([*map(_flat, nodes)], edges), edges, reading)


def _bare_list(items: list[Any], reading: Reading) -> dict[str, Any]:
    """A list of edges, or Cytoscape's nodes and edges mixed."""
    square = len(items) > 2 and all(type(row) is list and len(row) == len(items) for row in items)
    is_matrix = square and (len(items) > 3 or not any(row[at] for at, row in enumerate(items)))
    reading.require(not is_matrix, "this looks like a matrix. Pass the list to ll.Graph instead.")
    is_node = ["data" in _dict(item) and "source" not in _flat(item) for item in items]
    nodes = [item for at, item in enumerate(items) if is_node[at]]
    return {"nodes": nodes, "edges": [item for at, item in enumerate(items) if not is_node[at]]}


def _edge(number: int, link: Any, said: str) -> Record:
    if isinstance(link, list):
        link = dict(zip(("source", "target", "weight", "more"), link, strict=False))
    fields, keys = _flat(link), (("source", "Source", "from"), ("target", "Target", "to"))
    ends = tuple(next((fields.pop(key) for key in end if key in fields), "") for end in keys)
    said = "false" if fields.pop("undirected", "") == "True" else fields.pop("directed", said)
    return Record(number, ends, fields, MEANINGS.get(said.lower()))


def _nodes(nodes: list[dict[str, str]], edges: list[Record]) -> list[Record]:
    """Edges point at an id, or else at a name, or else at a position in the list."""
    ends = {end for edge in edges for end in edge.ids}
    keys = [key for key in ("id", "Id", "key", "name") if any(key in node for node in nodes)]
    choices = [[node.get(key, "") for node in nodes] for key in keys]
    ids = max([*choices, list(map(str, range(len(nodes))))], key=lambda ids: len(ends & set(ids)))
    for node, fields in zip(ids, nodes, strict=True):
        if keys and keys[0] != "name" and (own := fields.pop(keys[0], "")) != node:
            fields.setdefault("name", own)
    return [Record(None, (node,), fields) for node, fields in zip(ids, nodes, strict=True)]


def _flat(record: Any) -> dict[str, str]:
    """A record's fields as text, with those that some programs nest one level down."""
    fields = record if isinstance(record, dict) else {"id": record}
    for wrapper in ("data", "attributes", "metadata"):
        fields = _dict(fields.get(wrapper)) | {k: fields[k] for k in fields if k != wrapper}
    values = {key: v.get("id") if isinstance(v, dict) else v for key, v in fields.items()}
    return {k: cell_text(v) for k, v in values.items() if not isinstance(v, list | dict | None)}


def _dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
