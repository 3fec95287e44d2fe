"""Pajek. networkx misreads its lists of neighbours, and knows no two-mode networks."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lectures_lib.io.network import Network, counted_from_one
from lectures_lib.io.node_link import Record, from_columns
from lectures_lib.io.numerals import as_numbers, is_value
from lectures_lib.io.read_options import Reading

ABOUT_VERTICES = ("partition", "vector", "permutation", "cluster", "hierarchy")


class Section(NamedTuple):
    """A starred line, and the words of each line below it, by line number."""

    kind: str
    line: int
    counts: list[int]
    rows: dict[int, list[str]]


def read_pajek(text: str, reading: Reading) -> Network:
    """The network of a .net or .paj file, with a project's partitions as node fields."""
    parts = [part for part in sections(text) if part.kind not in ("", "network")]
    whole = len(parts) > 1 and parts[0].kind == "vertices" and parts[0].counts
    reading.require(whole, "expected '*Vertices' with a count, and then '*Edges' or '*Arcs'.")
    n, n_left = [*parts[0].counts, 0][:2]
    ids = counted_from_one(n, reading)
    labels = {words[0]: words[1] for words in parts[0].rows.values() if words[1:]}
    if n_left:
        labels = {i: ("left:", "right:")[int(i) > n_left] + labels.get(i, i) for i in ids}
    fields = {"name": [labels.get(i, "") for i in ids]}
    edges: list[Record] = []
    for before, part in pairwise(parts):
        if part.kind == "vertices" and before.kind in ABOUT_VERTICES:
            title = before.kind if before.kind not in fields else f"{before.kind} {before.line}"
            fields |= {title: [w[0] for w in part.rows.values()]} if len(part.rows) == n else {}
        elif part.kind not in ABOUT_VERTICES:
            edges += _edges(part, n, n_left, reading)
    return from_columns(ids, fields, edges, reading)


def sections(text: str) -> list[Section]:
    """The file's sections; the first has whatever comes before any star."""
    parts = [Section("", 1, [], {})]
    for line, content in enumerate(text.replace("\n* ", "\n*").split("\n"), 1):
        words = [word.strip('"').strip() for word in re.findall(r'"[^"]*"|\S+', content)]
        if star := re.match(r"\s*\* ?(\w*)((?:\s+\d{1,30}\b)*)", content):
            parts.append(Section(star[1].lower(), line, [*map(int, star[2].split())], {}))
        elif words and not words[0].startswith(("%", "#")):
            parts[-1].rows[line] = words
    return parts


def _edges(part: Section, n: int, n_left: int, reading: Reading) -> Iterator[Record]:
    known = part.kind in ("arcs", "edges", "arcslist", "edgeslist", "matrix")
    reading.require(known, f"did not expect *{part.kind}. Keep one network a file.", part.line)
    if part.kind == "matrix":
        cells = np.array([word for words in part.rows.values() for word in words], dtype=object)
        whole = len(cells) == (n_left or n) * (n - n_left) > 0
        reading.require(whole, f"the matrix needs {n_left or n} rows of {n - n_left}.", part.line)
        A = np.nan_to_num(as_numbers(cells, [None] * len(cells), reading)).reshape(n_left or n, -1)
        arcs = not n_left and bool((A != A.T).any())
        for i, j in np.argwhere(A if arcs or n_left else np.triu(A)):
            yield Record(None, (f"{i + 1}", f"{j + n_left + 1}"), {"weight": f"{A[i, j]}"}, arcs)
        return
    for line, row in part.rows.items():
        source, *rest = row[1:] if row[0].endswith(":") and row[1:] else row  # "2:" is a relation
        is_list, third = part.kind.endswith("list"), "".join(rest[1:2])  # a weight, or a style
        weighted = not is_list and third and (is_value(third) or third.lower() == "inf")
        for target in rest if is_list else rest[:1] or [""]:
            fields = {"weight": third} if weighted else {}
            yield Record(line, (source, target), fields, part.kind[0] == "a")
