"""What a sheet needs in order to run, read from its code: libraries, files and names."""

import ast
import os
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import CodeType

import pooch
from nbformat import NotebookNode

from lectures_lib.course.marking.running.confinement import (
    PACKAGE,
    QUOTA,
    confinement,
    site_folders,
)
from lectures_lib.course.marking.running.messages import Setting, packed
from lectures_lib.course.marking.running.runner import Limits, Runner
from lectures_lib.course.marking.running.sandbox import Sandbox
from lectures_lib.course.marking.running.sheet_names import global_names
from lectures_lib.course.sheets.execution import compile_cell, syntax_tree
from lectures_lib.course.sheets.files import Files
from lectures_lib.course.sheets.sheet import cell_id, is_answer


def setting_for(sheet: NotebookNode, files: Files, limits: Limits, is_confined: bool) -> Setting:
    """The setting in which the solution runs. A student's has no files of the solution's."""
    trees: list[ast.Module] = []
    answers: list[CodeType] = []
    for cell in (cell for cell in sheet.cells if cell.cell_type == "code"):
        try:
            compiled = compile_cell(cell.source, cell_id(cell))
        except SyntaxError as error:
            if cell_id(cell) and not is_answer(cell):
                raise ValueError(f"The sheet has a syntax error: {error}.") from None
            continue
        if is_answer(cell):
            answers += compiled
        else:
            trees.append(syntax_tree(cell.source))
    imports = dict(pair for tree in trees for pair in _imports(tree.body))
    nodes = [node for tree in trees for node in ast.walk(tree)]
    aliases = dict(_imports(nodes))
    used = {*aliases.values(), *filter(None, (_dotted(node, aliases) for node in nodes))}
    used |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    return Setting(
        imports=imports,
        library=sorted(used),
        answer_names=sorted(global_names(tuple(answers), "STORE_NAME")),
        input_names=sorted(global_names(tuple(answers), "LOAD_NAME", "LOAD_GLOBAL")),
        may_change=None,
        files=packed(files.given | files.for_solution | files.for_tests),
        secret_files={},
        memory=limits.gibibytes * 2**30,
        is_confined=is_confined,
    )


def runner_for(
    sheet: NotebookNode,
    setting: Setting,
    readable: list[Path],
    private: list[Path],
    limits: Limits,
    n_jobs: int,
) -> Runner:
    """Sandboxes that can read what the sheet imports or loads, and have begun to import it."""
    code = "\n".join(cell.source for cell in sheet.cells)
    data = Path(os.environ.get("LECTURES_DATA") or pooch.os_cache("lectures_lib")).expanduser()
    data_sets = [path for path in data.resolve().glob("*.npz") if path.stem in code]
    packages = [PACKAGE, *_installed_elsewhere(setting)]
    room = QUOTA + sum(map(len, setting.files.values()))
    readable = [*readable, *data_sets, *packages]
    command = confinement(readable, private, room) if setting.is_confined else []
    paths = [*site_folders(), *(package.parent for package in packages)]
    new_sandbox = partial(Sandbox, command, paths, {"LECTURES_DATA": str(data.resolve())})
    runner = Runner(new_sandbox, limits, n_jobs)
    runner.preload(setting.library + ["matplotlib.pyplot"] * ("%matplotlib" in code))
    return runner


def _installed_elsewhere(setting: Setting) -> Iterator[Path]:
    """Packages outside the environment, such as one that the lecturer installed with -e."""
    beside = {path.split("/")[1].removesuffix(".py") for path in setting.files}
    for name in {name.partition(".")[0] for name in setting.library} - beside - {"__main__"}:
        if (spec := find_spec(name)) and spec.has_location and spec.origin:
            path = Path(spec.origin)
            yield path.parent if path.stem == "__init__" else path


def _imports(nodes: list) -> Iterator[tuple[str, str]]:
    """Each name that these statements import, and what it stands for."""
    for node in nodes:
        if isinstance(node, ast.Import):
            for name in node.names:
                top = name.name.partition(".")[0]
                yield (name.asname, name.name) if name.asname else (top, top)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            for name in node.names:
                yield name.asname or name.name, f"{node.module}.{name.name}".removesuffix(".*")


def _dotted(node: ast.AST, aliases: dict[str, str]) -> str:
    """``np.linalg.eigh`` as ``numpy.linalg.eigh``, or nothing for another kind of expression."""
    if isinstance(node, ast.Attribute) and (owner := _dotted(node.value, aliases)):
        return f"{owner}.{node.attr}"
    return aliases.get(node.id, "") if isinstance(node, ast.Name) else ""
