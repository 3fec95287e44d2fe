"""GraphML and GEXF. networkx refuses mixed directions and newer versions, and gives no lines."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from lectures_lib.io.network import DIRECTIONS, TRUTHS, Network
from lectures_lib.io.node_link import Record, from_records
from lectures_lib.io.read_options import Reading
from lectures_lib.io.unpacking import cell_text
from lectures_lib.numerics.checks import check_memory

LINE = " line"  # no XML attribute can have this name


def read_xml(data: bytes, reading: Reading) -> Network:
    """A GraphML or GEXF file, told apart by its root."""
    check_memory(25 * len(data), f"Reading {reading.name}", "Export it as a list of edges.")
    with reading.parsing("XML"):
        root = _parse(data, reading)
        graphs, reading.format = root.findall("graph"), root.tag
        known = root.tag in ("graphml", "gexf") and len(graphs) == 1
        reading.require(known, f"<{root.tag}> has {len(graphs)} GraphML or GEXF graphs, not one.")
        reading.require(root.find(".//hyperedge") is None, "a hyperedge is not an edge.")
        default = graphs[0].get("edgedefault") or graphs[0].get("defaultedgetype") or ""
        nodes, edges = (list(_records(root, tag, default)) for tag in ("node", "edge"))
    if graphs[0].get("mode") == "dynamic":
        reading.note("the graph changes over time; each edge is read at its greatest weight.")
    return from_records(nodes, edges, reading)


def _records(root: Element, tag: str, direction: str) -> Iterator[Record]:
    """Each node or edge, with its values under the titles and defaults that the file declares."""
    keys = [key for key in root.findall("key") if key.get("for", "all") in (tag, "all")]
    keys += root.findall(f"graph/attributes[@class='{tag}']/attribute")
    title = {k.get("id", ""): k.get("attr.name") or k.get("title") or k.get("id", "") for k in keys}
    defaults = {title[k.get("id", "")]: text for k in keys if (text := k.findtext("default"))}
    for element in root.iter(tag):
        values = {key: element.attrib[key] for key in ("label", "weight") if element.get(key)}
        for data in (*element.iterfind("data"), *element.iterfind("attvalues/attvalue")):
            key = data.get("key") or data.get("for") or data.get("id", "")
            name, value = title.get(key, key), data.get("value", data.text) or ""
            if drawn := data.findtext(".//NodeLabel"):  # yEd
                values["label"] = drawn
            elif name.lower() == "weight" and (other := values.pop("weight", values.get(name))):
                values[name] = max(other, value, key=float)  # its weight at another time
            elif len(data) == 0:
                values[name] = value
        ends = ("id",) if tag == "node" else ("source", "target")
        said = (element.get("directed") or element.get("type") or direction).lower()
        fields = {name: cell_text(value) for name, value in (values | defaults | values).items()}
        ids = tuple(cell_text(element.get(end)) for end in ends)
        yield Record(int(element.attrib[LINE]), ids, fields, DIRECTIONS.get(said, TRUTHS.get(said)))


def _parse(data: bytes, reading: Reading) -> Element:
    parser, tree = expat.ParserCreate(), TreeBuilder()

    def start(tag: str, attributes: dict[str, str]) -> None:
        tree.start(tag.rpartition(":")[2], attributes | {LINE: str(parser.CurrentLineNumber)})

    def refuse_definition(*_: object) -> None:
        raise reading.error("XML entities can expand without limit. Delete the DOCTYPE.")

    parser.StartElementHandler, parser.EndElementHandler = start, tree.end
    parser.CharacterDataHandler = tree.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_definition
    parser.Parse(data, True)
    return tree.close()
