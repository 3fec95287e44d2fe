"""Telling a file's format: what it starts with says more than its name does."""

import re

from lectures_lib.io.read_options import Reading

COMMENTS = rb"(?:[#%][^\r\n]*\s+)*+"
SIGNATURES = {
    "mat": rb"MATLAB [\d.]+ MAT",
    "npz": rb"\x93NUMPY",
    "graphml": rb"<(\?xml|!--|!DOCTYPE|graphml|gexf)",
    "mtx": rb"(?i)%+ ?MatrixMarket",
    "json": rb'\{\s*"|\[\s*[\[{]',
    "pajek": rb"(?i)" + COMMENTS + rb"\* ?(vertices|network)",
    "gml": COMMENTS + rb"(?:(?:Creator|Version)\s[^\r\n]*\s+)*+graph\s*\[",
}
SUFFIXES = ("graphml", "gexf", "gml", "json", "mtx", "mat", "npz", "sif", "adjlist")
FORMATS = ("edges", "matrix", "edge_index", "pajek", *SUFFIXES)
NOT_READ = {
    "a pickle, which can run any code": rb"\x80[\x02-\x05]",
    "an old or encrypted Excel file": rb"\xd0\xcf\x11\xe0",
    "MATLAB 7.3 or HDF5": rb"MATLAB 7\.3|\x89HDF",
    "a tar archive": rb"(?s).{257}ustar",
    "Parquet, R's own format, a PDF or a picture": rb"PAR1\x15|RD[AX]\d\n|X\n\0\0|%PDF|\x89PNG",
    "a pointer to a file in Git LFS": rb"version https://git-lfs",
    "a web page": rb"(?i)<(!doctype )?html",
    "DOT": rb"(?i)(strict )?(di)?graph\b[^\n\[]*\{",
    "UCINET's DL": rb"(?i)dl\s+n\s*=",
    "DIMACS": rb"(?:c\b[^\r\n]*\s+)*+p\s+[a-z]+\s+\d+\s+\d+\s",
    "Cytoscape CX": rb'\[\s*\{\s*"(numberVerification|CXVersion|metaData)"',
}
# These look like lists of edges, and would be misread as such.
SUFFIXES_NOT_READ = ("dot", "gv", "dl", "gdf", "gw", "lgl", "tgf", "metis", "cx", "cx2")


def file_format(data: bytes, suffix: str, reading: Reading) -> str | None:
    """The format that the file declares, or None for a table."""
    start = data[:10_000].removeprefix(b"\xef\xbb\xbf").lstrip()
    foreign = [name for name, signature in NOT_READ.items() if re.match(signature, start)]
    foreign += ["METIS"] * (suffix == "graph" and _is_metis(data))
    foreign += [suffix.upper()] * (suffix in SUFFIXES_NOT_READ)
    if foreign:
        raise reading.error(f"this is {foreign[0]}, and is not read. Get it as CSV or GraphML.")
    signed = (name for name, signature in SIGNATURES.items() if re.match(signature, start))
    return next(signed, suffix if suffix in SUFFIXES else None)


def _is_metis(data: bytes) -> bool:
    """Whether the first line counts the lines below it, one for each node."""
    head, *rows = [line for line in data.lstrip().splitlines() if line[:1] != b"%"] or [b""]
    counts = re.match(rb"(\d{1,9})\s+\d", head)
    return counts is not None and sum(map(bool, rows)) <= int(counts[1]) <= len(rows) + 1
