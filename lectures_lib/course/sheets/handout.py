"""The student's copy of a sheet: no solutions, hidden tests, explanations or outputs."""

import copy
import re

import nbformat
from nbformat import NotebookNode

from lectures_lib.course.sheets.personal import identity_source, student_seed
from lectures_lib.course.sheets.sheet import (
    PRIVATE,
    cell_id,
    is_answer,
    is_identity,
    replace_regions,
    sheet_info,
    tags,
)

CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE"
NEAR_MARKER = re.compile(
    r"(?im)^ *[#=]+ *begin[ _]*(solutions?|hidden[ _]*tests?|mark[ _]*scheme)\W*$"
)
KEPT_METADATA = {"nbgrader", "tags", "jupyter"}


def handout(sheet: NotebookNode, student: str | None = None) -> NotebookNode:
    """The common copy, or one with the student's own numbers."""
    cells = [_blank_cell(cell) for cell in sheet.cells if not tags(cell) & PRIVATE]
    for number, cell in enumerate(cells):
        cell["id"] = cell_id(cell) if 0 < len(cell_id(cell)) <= 64 else f"text-{number:02d}"
        if is_identity(cell):
            cell.source = identity_source(sheet, student_seed(sheet, student))
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "lectures": sheet_info(sheet) | {"handout": True, "student": student},
    }
    return nbformat.v4.new_notebook(cells=cells, metadata=nbformat.from_dict(metadata))


def blank_source(cell: NotebookNode) -> str:
    """A cell's text as the student gets it, by nbgrader's rules."""
    stub = CODE_STUB if cell.cell_type == "code" else TEXT_STUB
    has_region = "BEGIN SOLUTION" in cell.source
    if has_region and not is_answer(cell):
        raise ValueError(f"This cell has a solution but is not an answer cell:\n{cell.source}")
    if is_answer(cell) and not has_region:
        return stub
    source = replace_regions(cell.source, "SOLUTION", stub)
    source = replace_regions(replace_regions(source, "HIDDEN TESTS", ""), "MARK SCHEME", "")
    if misspelt := NEAR_MARKER.search(source):
        raise ValueError(
            f"{misspelt[0].strip()!r} would hide nothing. Write BEGIN SOLUTION, "
            "BEGIN HIDDEN TESTS or BEGIN MARK SCHEME, and END to match."
        )
    return source


def _blank_cell(cell: NotebookNode) -> NotebookNode:
    # Built anew from what is known to be safe: outputs and other metadata may hold answers.
    metadata = {key: copy.deepcopy(cell.metadata[key]) for key in KEPT_METADATA & {*cell.metadata}}
    blank = {"cell_type": cell.cell_type, "source": blank_source(cell), "metadata": metadata}
    if cell_id(cell):
        metadata["deletable"] = False
        metadata["editable"] = is_answer(cell)
        metadata["nbgrader"].pop("checksum", None)
    if cell.cell_type == "code":
        blank |= {"outputs": [], "execution_count": None}
    pictures = cell.get("attachments", {})
    if shown := {name: pictures[name] for name in pictures if name in blank["source"]}:
        blank["attachments"] = shown
    return nbformat.from_dict(blank)
