"""GML. networkx refuses repeated edges and accents, which real files have, and misreads 1e-05."""

import html
import re
from typing import Any

from lectures_lib.io.network import TRUTHS, Network
from lectures_lib.io.node_link import Record, from_records
from lectures_lib.io.read_options import Reading
from lectures_lib.io.unpacking import cell_text

TOKEN = re.compile(r'"[^"]*"|#.*|[\[\]\n]|[^\s\[\]]+')


def read_gml(text: str, reading: Reading) -> Network:
    """GML is pairs of a key and a value, and a value may be a list of such pairs in brackets."""
    blocks: list[tuple[str, int, dict[str, str]]] = [("file", 1, {})]  # those that are still open
    closed: dict[str, list[Any]] = {"graph": [], "node": [], "edge": []}
    key, line = None, 1
    for token in TOKEN.findall(text):
        line += token.count("\n")
        if token[0] in "#\n":
            continue
        if key is None and token == "]" and len(blocks) > 1:
            kind, *block = blocks.pop()
            closed.get(kind if blocks[-1][0] in ("file", "graph") else "", []).append(block)
        elif token == "]" or (key is None and not re.fullmatch(r"[^\W\d][\w.-]*", token)):
            raise reading.error(f"did not expect {token[:40]!r} here. Correct it.", line)
        elif key is not None and token == "[":
            blocks.append((key.lower(), line, {}))
        elif key is not None:  # only with its semicolon is "&copy" an entity
            value = re.sub(r"&#?\w{1,30};", lambda m: html.unescape(m[0]), token.strip('"'))
            blocks[-1][2][key] = cell_text(value)
        key = token if key is None and token != "]" else None
    whole = len(blocks) == len(closed["graph"]) == 1
    reading.require(whole, "expected one 'graph [', with every bracket closed.", blocks[-1][1])
    said = TRUTHS.get(closed["graph"][0][1].get("directed", "").lower())
    nodes = [Record(at, (f.pop("id", ""),), f) for at, f in closed["node"]]
    edges = [
        Record(at, (f.pop("source", ""), f.pop("target", "")), f, said) for at, f in closed["edge"]
    ]
    return from_records(nodes, edges, reading)
