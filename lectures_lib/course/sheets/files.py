"""The files that a sheet names: which go to the students, which to marking, and which are lost."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from nbformat import NotebookNode

from lectures_lib.course.sheets.handout import blank_source
from lectures_lib.course.sheets.sheet import PRIVATE, files_under, is_answer, sheet_info, tags

QUOTED = re.compile(r"""["']([^"'\n]+)(?=["'])""")
LINKED = re.compile(r"""\]\(<?([^()<>"\n]+?)>?(?: +"[^"]*")?\)|(?:src|href)=["']([^"']+)""")
FIELD = re.compile(r"\{[^{}]*\}|%\d*[ds]")  # in f"part{i}.csv" or "part%d.csv"
FILE_NAME = re.compile(
    r"(?i)[\w./ *-]*[\w*]\.(csv|tsv|txt|dat|json|ya?ml|xml|xlsx?|np[yz]|mat|pkl|h5|parquet|db"
    r"|gml|graphml|edges|mtx|zip|gz|py|png|jpe?g|gif|svg|pdf)"
)


class Files(NamedTuple):
    """By their paths from the sheet's folder. ``outside`` are read where they are."""

    given: dict[Path, bytes]
    for_tests: dict[Path, bytes]
    for_solution: dict[Path, bytes]
    outside: list[Path]
    missing: list[str]


def sheet_files(sheet: NotebookNode, folder: Path) -> Files:
    """Sort the files by who may see them. One that only a secret part names stays secret."""
    cells = [cell for cell in sheet.cells if not tags(cell) & PRIVATE]
    declared = sheet_info(sheet).get("files", [])
    shown = [(cell.cell_type, blank_source(cell)) for cell in cells]
    shown += [("code", f'"{name}"') for name in declared]
    tested = shown + [(cell.cell_type, cell.source) for cell in cells if not is_answer(cell)]
    whole = shown + [(cell.cell_type, cell.source) for cell in sheet.cells]
    names = [_names(texts, folder) for texts in (shown, tested, whole)]
    shown_text, tested_text, whole_text = (
        "\n".join(text for _, text in texts) for texts in (shown, tested, whole)
    )
    # The lecturer's copy of a file that a cell writes may be a solution.
    written = set(re.findall(r"(?m)^%%(?:write)?file +(?:-a +)?(\S+)", whole_text))
    tops = {name.partition("/")[0] for name in names[2]}
    named = [path for path in sorted(folder.iterdir()) if _is_in(path.name, tops)]

    def sees(file: Path, own: set[str], text: str) -> bool:
        if file.suffix and _mentions(text, file.name):
            return True
        is_secret = _is_in(file.as_posix(), names[2] - own) or any(
            _mentions(whole_text, part) and not _mentions(text, part) for part in file.parts
        )
        paths = [path.as_posix() for path in (file, *file.parents[:-1])]
        return paths[0] in own or (not is_secret and any(_is_in(path, own) for path in paths))

    files = Files({}, {}, {}, [], [])
    for file, content in files_under(named).items():
        if file.suffix == ".ipynb" or file.as_posix() in written:
            continue
        if sees(file, names[0], shown_text):
            files.given[file] = content
        elif sees(file, names[1], tested_text):
            files.for_tests[file] = content
        else:
            files.for_solution[file] = content
    found = [file for group in files[:3] for file in group]
    for name in sorted(names[2] - written):
        is_file_name = FILE_NAME.fullmatch(name)
        if Path(name).is_absolute() and (name in declared or is_file_name) and Path(name).exists():
            files.outside.append(Path(name))
        elif (is_file_name or name in declared) and not any(
            _is_in(part, {name}) for file in found for part in (file.as_posix(), *file.parts)
        ):
            files.missing.append(name)
    return files


def _names(texts: list[tuple[str, str]], folder: Path) -> set[str]:
    """All that may be a path, with ``*`` for a part that the code computes."""
    names = {name for kind, text in texts for name in _paths_in(kind, text, folder)}
    return {FIELD.sub("*", name).removeprefix("./").rstrip("/") for name in names} - {""}


def _paths_in(kind: str, text: str, folder: Path) -> Iterator[str]:
    if kind == "markdown":
        for link, source in LINKED.findall(text):
            yield unquote((link or source).partition("#")[0])
        return
    yield from QUOTED.findall(text)
    for command in re.findall(r"(?m)^ *(?:\w+ *= *)?[%!]\w+ +(.*)", text):
        yield from command.split()
    for module in re.findall(r"\w+", " ".join(re.findall(r"\b(?:from|import) ([\w, .]+)", text))):
        if any((folder / module).glob("*.py")):
            yield module
        elif (folder / f"{module}.py").is_file():
            yield f"{module}.py"


def _is_in(path: str, names: set[str]) -> bool:
    """A pattern counts if it has a name of its own: ``*.csv`` would take the marks as well."""
    patterns = (name for name in names if "*" in name and re.search(r"\w", name.split(".")[0]))
    return path in names or any(fnmatchcase(path, pattern) for pattern in patterns)


def _mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", text))
