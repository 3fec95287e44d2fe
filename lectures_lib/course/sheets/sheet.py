"""A sheet is an nbgrader solution notebook. This module reads one and names its parts."""

import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import nbformat
from nbformat import NotebookNode

FORMAT = 1
# The tags of cells that students never get.
PRIVATE = {"explanation", "alternative", "mistake", "shortcut", "check"}


def course_folder() -> Path:
    """Where the book's files are: inside an installed wheel, or else the checkout."""
    packed = Path(__file__).parents[1] / "files"
    return packed if packed.is_dir() else Path(__file__).parents[3]


def find_sheet(sheet: str) -> Path:
    """The solution notebook that a chapter's number or name, or a path, stands for."""
    if Path(sheet).is_file():
        return Path(sheet)
    shipped = sorted((course_folder() / "notebooks" / "exercises").glob("*.ipynb"))
    for path in shipped:
        if sheet.zfill(2) in (path.stem, path.stem[:2]):
            return path
    chapters = ", ".join(path.stem[:2] for path in shipped)
    raise ValueError(f"No sheet {sheet!r}. Give a solution notebook's path, or one of {chapters}.")


def parse_notebook(content: bytes) -> NotebookNode:
    """A notebook whose cells all have a type, text and metadata; else ``ValueError``."""
    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.reads(content.decode("utf-8-sig"), 4, capture_validation_error={})
        _check_parts(notebook)
    except Exception as error:  # nbformat raises anything at all on JSON of the wrong shape
        raise ValueError(f"not a readable notebook ({str(error)[:80]})") from error
    return notebook


def _check_parts(notebook: NotebookNode) -> None:
    """Editors break the schema in harmless ways, so insist only on the parts that we read."""
    texts = [sheet_info(notebook).get(key) or "" for key in ("sheet", "student")]
    for cell in notebook.cells:
        texts += [cell.source, cell.cell_type, cell_id(cell)]
        texts += [kind for bundle in cell.get("attachments", {}).values() for kind in bundle]
    "".join(texts).encode()


def read_sheet(path: Path) -> NotebookNode:
    """Read a solution notebook, refusing a hand-out or a format that this release predates."""
    try:
        sheet = parse_notebook(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is {error}.") from None
    if sheet_info(sheet).get("format", FORMAT) > FORMAT:
        raise ValueError(f"{path} was made for a later release; upgrade lectures-lib.")
    if is_handout(sheet):
        raise ValueError(f"{path} is a hand-out. Give its solution notebook or chapter number.")
    sheet.metadata["lectures"] = {"sheet": path.stem, "format": FORMAT} | sheet_info(sheet)
    return sheet


def notebook_bytes(notebook: NotebookNode) -> bytes:
    """A notebook as the content of its file."""
    return f"{nbformat.writes(notebook)}\n".encode()


@contextmanager
def beside(sheet: Path) -> Iterator[None]:
    """Let a sheet's code, run in this process, open and import the files beside it."""
    sys.path.append(str(sheet.parent))
    try:
        with chdir(sheet.parent):
            yield
    finally:
        sys.path.remove(str(sheet.parent))


def files_under(paths: list[Path]) -> dict[Path, bytes]:
    """These files and all in these folders, but for caches, by their paths from there on."""
    files = {}
    for path in paths:
        for file in [path, *sorted(path.rglob("*"))]:
            name = file.relative_to(path.parent)
            if file.is_file() and not any(p.startswith((".", "__pycache__")) for p in name.parts):
                files[name] = file.read_bytes()
    return files


def sheet_info(notebook: NotebookNode) -> dict:
    """Our metadata: ``sheet`` and ``format``, and in a hand-out ``handout`` and ``student``."""
    return notebook.metadata.get("lectures", {})


def is_handout(notebook: NotebookNode) -> bool:
    """Whether this is a student's copy, whose solutions have been taken out."""
    return bool(sheet_info(notebook).get("handout"))


def grading(cell: NotebookNode) -> dict:
    """A cell's nbgrader metadata, which is empty for an ordinary cell."""
    return cell.metadata.get("nbgrader", {})


def cell_id(cell: NotebookNode) -> str:
    """The name by which a cell is found again in a submission, or an empty string."""
    return grading(cell).get("grade_id", "")


def tags(cell: NotebookNode) -> set[str]:
    """A cell's tags."""
    return set(cell.metadata.get("tags", []))


def is_identity(cell: NotebookNode) -> bool:
    """Whether this is the cell that sets ``SEED`` and ``KEY``."""
    return "personal" in tags(cell)


def is_answer(cell: NotebookNode) -> bool:
    """Whether the student fills this cell in."""
    return bool(grading(cell).get("solution"))


def is_test(cell: NotebookNode) -> bool:
    """Whether this cell earns marks automatically."""
    return bool(grading(cell).get("grade")) and cell.cell_type == "code" and not is_answer(cell)


def is_written(cell: NotebookNode) -> bool:
    """Whether a person marks this cell."""
    return bool(grading(cell).get("grade") or grading(cell).get("task")) and not is_test(cell)


def points(cell: NotebookNode) -> float:
    """What a test or a written answer is worth."""
    return float(grading(cell).get("points", 0))


def exercises(sheet: NotebookNode) -> list[list[NotebookNode]]:
    """The cells before the first one tagged ``exercise``, then the cells of each exercise."""
    groups: list[list[NotebookNode]] = [[]]
    for cell in sheet.cells:
        if "exercise" in tags(cell):
            groups.append([])
        groups[-1].append(cell)
    return groups


def replace_regions(source: str, region: str, replacement: str | None) -> str:
    """Replace what lies between nbgrader's ``BEGIN region`` and ``END region`` lines.

    With ``None``, the text stays and only those two lines go.
    """
    lines, inside = [], False
    for line in source.split("\n"):
        begins, ends = f"BEGIN {region}" in line, f"END {region}" in line
        if (begins and inside) or (ends and not inside):
            raise ValueError(f"BEGIN {region} and END {region} do not pair up in:\n{source}")
        if begins and replacement:
            indent = re.split(r"\S", line)[0]
            lines += [indent + part for part in replacement.split("\n")]
        if begins or ends:
            inside = begins
        elif not inside or replacement is None:
            lines.append(line)
    if inside:
        raise ValueError(f"BEGIN {region} has no END {region} in:\n{source}")
    return "\n".join(lines)
