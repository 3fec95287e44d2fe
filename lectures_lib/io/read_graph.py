"""``read_graph``: read a file, or else try each way out and say what it would give."""

import os
import warnings
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from lectures_lib.graphs.display import glimpse
from lectures_lib.graphs.graph import Graph
from lectures_lib.io.file_format import FORMATS, file_format
from lectures_lib.io.gml_files import read_gml
from lectures_lib.io.json_files import read_json
from lectures_lib.io.matrix_files import read_matlab, read_matrix_market, read_numpy
from lectures_lib.io.network import Network, adjacency_of
from lectures_lib.io.node_columns import node_facts
from lectures_lib.io.pajek_files import read_pajek
from lectures_lib.io.read_options import GraphFileError, Options, Reading, name_of
from lectures_lib.io.table_cells import sheet_table
from lectures_lib.io.table_files import read_frame, read_table, read_text
from lectures_lib.io.unpacking import as_text, load
from lectures_lib.io.xml_files import read_xml
from lectures_lib.numerics.checks import check_option
from lectures_lib.numerics.public import public

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Spelling: TypeAlias = Callable[[Options], str]

BINARY = {"mat": read_matlab, "npz": read_numpy, "graphml": read_xml, "gexf": read_xml}
TEXT = {"gml": read_gml, "json": read_json, "mtx": read_matrix_market, "pajek": read_pajek}
CHOICES = {"directed": (True, False), "header": (True, False), "decimal": ".,", "format": FORMATS}
CHOICES |= {"bipartite": (True, False), "separator": "\t;,| "}
OF_THE_GRAPH = ("directed", "attributes", "labels", "label_column")
MAX_TRIALS = 12


@public
def read_graph(
    path: Source,
    *,
    directed: bool | None = None,
    attributes: Source | list[str] | None = None,
    labels: Source | None = None,
    label_column: str | None = None,
    columns: Sequence[str | int] | None = None,
    weight: str | int | bool | None = None,
    header: bool | None = None,
    bipartite: bool | None = None,
    sheet: str | None = None,
    variable: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    format: str | None = None,
) -> Graph:
    r"""Read a graph from a file, and join tables of labels and attributes to it by node name.

    Most files need no option. Where two readings are plausible, the error gives the call for
    each, with the graph that it yields. An option that you give is final.

    Parameters
    ----------
    path
        A table of edges or a matrix, as text, xlsx or a data frame; or a GraphML, GEXF, GML,
        Pajek, Matrix Market, JSON, SIF, MATLAB or NumPy file. It may be compressed.
    directed
        By default, what the file says. An edge list that does not say is undirected.
    attributes, labels
        Tables with a column of node names. ``attributes`` may also list the file's node fields.
    label_column
        The column of ``labels``, or the node field in the graph's file, that holds the classes.
    columns, weight
        The source and the target, and the weight or ``False``: by name, or by position from 0.
    header, bipartite
        Whether the first row names the columns, and whether the ends are two kinds of node.
    sheet, variable
        The sheet of a workbook, or the array of a MATLAB or npz file, that holds the graph.
    separator, decimal, encoding
        The mark between cells, the decimal mark, and the encoding of text if it is not UTF-8.
    format
        ``"edges"``, ``"matrix"``, ``"edge_index"``, ``"pajek"`` or a suffix such as ``"adjlist"``.

    Returns
    -------
    Graph
        Its ``notes`` say which layout, header and weight were taken, and what was left out.

    Examples
    --------
    >>> ll.read_graph(pd.DataFrame({"to": ["Bo", "Bo"], "from": "Ann", "weight": 2})).edge_table()
      source target  weight
    0    Ann     Bo     4.0
    """
    options = {name: value for name, value in locals().items() if name != "path"}
    call = f"ll.read_graph({'table' if isinstance(path, pd.DataFrame) else repr(name_of(path))}"

    def spell(options: Options) -> str:
        values = (f"{k}={'…' if hasattr(v, 'keys') else repr(v)}" for k, v in options.items())
        return ", ".join([call, *values]) + ")"

    return read_or_ask(path, options, spell)


def read_or_ask(path: Source, options: Options, spell: Spelling) -> Graph:
    """``read_graph``, with an error that writes each way out as ``spell`` does."""
    given = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in options.items()}
    given = {k: v for k, v in given.items() if v is not None and not (k == "weight" and v is True)}
    for option in given.keys() & CHOICES:
        check_option(option, given[option], CHOICES[option])
    if isinstance(ends := given.get("columns", (0, 1)), str) or len(set(ends)) != 2:
        raise ValueError(f"columns must be a source and a target, as in (0, 1); got {ends!r}.")
    try:
        graph, notes = _read(path, given)
    except GraphFileError as error:
        raise GraphFileError(str(error) + _tried(path, given, error, spell)) from None
    for note in filter(notes.get, notes):
        warnings.warn(note, stacklevel=4)
    return graph


def _tried(path: Source, given: Options, error: GraphFileError, spell: Spelling) -> str:
    """Try the options that the error proposes, and those that their errors propose in turn."""
    trials = [given | way | given for way in error.ways_out if way.keys() - given]
    answers, failures = [], []
    for trial in islice(trials, MAX_TRIALS):
        try:
            answers.append(f"\n  {spell(trial)}\n      gives {glimpse(_read(path, trial)[0])}")
        except GraphFileError as failure:
            trials += [trial | way | trial for way in failure.ways_out if way.keys() - trial]
            failures.append(f"\n\nNo reading works. The first stops at {failure}")
    return "".join(["\n\nCorrect the file, or choose:", *answers] if answers else failures[:1])


def _read(path: Source, options: Options) -> tuple[Graph, dict[str, bool]]:
    reading = Reading(name_of(path), **{k: v for k, v in options.items() if k not in OF_THE_GRAPH})
    network = _network(path, reading)
    facts = node_facts(network, options, reading)
    A, directed = adjacency_of(network, options.get("directed"), reading)
    names, notes = None if isinstance(network.names, range) else network.names, reading.notes
    try:
        return Graph(A, node_names=names, directed=directed, notes=notes, **facts), notes
    except ValueError as error:
        raise reading.error(str(error)) from None


def _network(path: Source, reading: Reading) -> Network:
    if isinstance(path, pd.DataFrame):
        return read_frame(path, reading)
    data, suffix = load(Path(path).expanduser(), reading)
    if suffix == "xlsx":
        return read_table(sheet_table(data, reading, "edge|link|tie"), reading)
    reading.format = reading.format or file_format(data, suffix, reading)
    if reading.format in BINARY:
        return BINARY[reading.format](data, reading)
    return TEXT.get(str(reading.format), read_text)(as_text(data, reading), reading)
