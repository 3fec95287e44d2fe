"""What GraphML, GEXF, GML, JSON and Pajek share: nodes, and edges that point at their ids."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from lectures_lib.io.network import Network
from lectures_lib.io.numerals import as_weights, is_number
from lectures_lib.io.read_options import MAX_CELLS, Reading, listed
from lectures_lib.io.table_headers import plain


class Record(NamedTuple):
    """A node, with one id, or an edge, with the ids of its two ends."""

    line: int | None
    ids: tuple[str, ...]
    fields: dict[str, str]
    directed: bool | None = None


def from_records(nodes: list[Record], edges: list[Record], reading: Reading) -> Network:
    """The network, with a column for each field that any node has."""
    keys = dict.fromkeys(key for node in nodes for key in node.fields)
    reading.check_size(len(keys) * len(nodes), MAX_CELLS, "cells of node fields")
    fields = {key: [node.fields.get(key, "") for node in nodes] for key in keys}
    return from_columns([node.ids[0] for node in nodes], fields, edges, reading)


def from_columns(
    ids: list[str], fields: dict[str, list[str]], edges: list[Record], reading: Reading
) -> Network:
    """The network. A file that lists no nodes has those that its edges name."""
    ids = ids or [*dict.fromkeys(end for edge in edges for end in edge.ids if end)]
    number = dict(zip(ids, range(len(ids)), strict=True))
    for twice in (node for at, node in enumerate(ids) if number[node] != at or not node):
        raise reading.error(f"two nodes have the id {twice!r}, or one has none.")
    for line, end in ((edge.line, end) for edge in edges for end in edge.ids if end not in number):
        raise reading.error(f"no node has the id {end!r}, at which this edge ends.", line)
    pairs = np.array([number[end] for edge in edges for end in edge.ids], int).reshape(-1, 2)
    said = [edge.directed for edge in edges]
    arcs, weights = None if {*said} <= {None} else np.array(said, bool), _weights(edges, reading)
    return Network(_take_names(fields, ids, reading), pairs, weights, arcs, ids, fields)


def _take_names(fields: dict[str, list[str]], ids: list[str], reading: Reading) -> list[str]:
    for key in [key for word in ("name", "label", "vname") for key in fields if plain(key) == word]:
        given = list(filter(None, fields[key]))
        # A "label" that many nodes share is a class, and so is a number beside a real name.
        numbers = all(map(is_number, given)) and not all(map(is_number, ids))
        if given and not (plain(key) == "label" and (numbers or len({*given}) <= 0.7 * len(given))):
            names = [name or node for name, node in zip(fields.pop(key), ids, strict=True)]
            if len(count := Counter(names)) < len(names):
                reading.note("nodes that share a name have their id added to it.")
            return [f"{n} ({i})" if count[n] > 1 else n for n, i in zip(names, ids, strict=True)]
    return ids


def _weights(edges: list[Record], reading: Reading) -> Any:
    keys = list(dict.fromkeys(key for edge in edges for key in edge.fields))
    usual = ["weight", "value"] if reading.format in ("gml", "json") else ["weight"]
    wanted = usual if reading.weight is None else [plain(reading.weight)]
    found = next(filter(None, ([key for key in keys if plain(key) == w] for w in wanted)), [])
    reading.require(found or not reading.weight, f"edges have only the fields {listed(keys)}.")
    others = listed(key for key in keys if key not in found and key != "id")
    weights = f"weights in {found[0]!r}" if found else "no weights"
    reading.note(f"{reading.format}, with {weights}{others and f'; edges also have {others}'}.")
    cells = np.array([next(filter(None, map(e.fields.get, found)), "") for e in edges], object)
    return as_weights(cells, [edge.line for edge in edges], reading) if found else None
