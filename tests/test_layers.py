"""A folder imports only the folders before it, and no files import each other in a circle."""

import ast
from pathlib import Path

import networkx as nx

import lectures_lib as ll

PACKAGE = Path(ll.__file__).parent
ORDER = [
    *("numerics", "graphs", "io", "spectral", "gauss", "walks", "classifiers", "uncertainty"),
    *("attacks", "defences", "evaluation", "plots", "report", "course"),
]
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.glob("*/**/*.py")
}


def imported_by(path):
    """Every name that a file imports, inside functions and for annotations too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


IMPORTS = [(module, name) for module, path in MODULES.items() for name in imported_by(path)]
FILE_IMPORTS = [(module, name) for module, name in IMPORTS if name in MODULES]


def test_the_order_lists_every_folder():
    assert {module.split(".")[1] for module in MODULES} == set(ORDER)


def test_a_folder_imports_only_those_before_it():
    def place(module):
        return ORDER.index(module.split(".")[1])

    assert len(FILE_IMPORTS) > 500
    assert [pair for pair in FILE_IMPORTS if place(pair[0]) < place(pair[1])] == []


def test_files_form_no_cycle():
    assert list(nx.simple_cycles(nx.DiGraph(FILE_IMPORTS))) == []


def test_the_library_needs_no_mocks_no_framework_and_no_way_round_the_order():
    banned = {"unittest.mock", "torch", "tensorflow", "jax", "lectures_lib"}
    assert [pair for pair in IMPORTS if pair[1] in banned] == []
