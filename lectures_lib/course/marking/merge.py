"""The notebook that is marked: the lecturer's tests and data, with the student's answers."""

import ast
import re
from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from nbformat import NotebookNode

from lectures_lib.course.marking.own_work import (
    Remark,
    pictures_in,
    remarks,
    was_printed,
    wording,
)
from lectures_lib.course.platforms.downloads import Upload
from lectures_lib.course.sheets.execution import syntax_tree
from lectures_lib.course.sheets.handout import blank_source
from lectures_lib.course.sheets.sheet import (
    FORMAT,
    cell_id,
    is_answer,
    is_identity,
    is_test,
    is_written,
    points,
    sheet_info,
)

AT_ONCE = timedelta(seconds=2)  # a zip's dates are no finer, and unpacking one takes no longer


class Step(NamedTuple):
    """A cell to run or to read. ``original`` is the sheet's cell, or None if the student added it.

    ``theirs`` is the cell as it was handed in, or None if it was deleted. ``near`` is what they
    put round a written answer.
    """

    source: str
    original: NotebookNode | None
    theirs: NotebookNode | None
    near: tuple[Remark, ...] = ()

    @property
    def name(self) -> str:
        """What notes call this cell."""
        return cell_id(self.original) if self.original else "an added cell"

    @property
    def worth(self) -> float:
        """The most that it can earn."""
        return points(self.original) if self.original else 0

    @property
    def is_theirs(self) -> bool:
        """Whether its source is the student's."""
        return self.original is None or is_answer(self.original)

    @property
    def is_filled(self) -> bool:
        """Whether the cell holds anything of the student's."""
        blank = wording(blank_source(self.original)) if self.original else ""
        is_blank = wording(self.source).split() in ([], blank.split()) or was_printed(self.source)
        return self.is_theirs and (not is_blank or bool(self.theirs and pictures_in(self.theirs)))

    @property
    def is_code(self) -> bool:
        """Whether it is run."""
        cell = self.original or self.theirs
        return cell is None or cell.cell_type == "code"


def best_upload(sheet: NotebookNode, uploads: list[Upload]) -> tuple[Upload | None, list[str]]:
    """Of a student's notebooks from this sheet, the newest that is not blank; and notes on it."""
    fitting = [upload for upload in uploads if _fits(sheet, upload.notebook)]
    if not fitting:
        return None, [f"wrong sheet: {one.name} {_origin(one.notebook)}" for one in uploads]
    answered = {id(one): _answered(sheet, one) if len(fitting) > 1 else 1 for one in fitting}
    fitting = [upload for upload in fitting if answered[id(upload)]] or fitting
    if all(upload.label.order for upload in fitting):
        fitting = [max(fitting, key=lambda upload: upload.label.order)]
    newest = max(upload.label.date or upload.saved for upload in fitting)
    fitting = [one for one in fitting if newest - (one.label.date or one.saved) <= AT_ONCE]
    best = max(fitting, key=lambda upload: (answered[id(upload)], _numbering(upload.name)))
    notes = [f"{len(uploads)} notebooks handed in; marked {best.name}"] if len(uploads) > 1 else []
    if answered[id(best)] < max(answered.values()):
        notes.append("an older notebook has more answers")
    if not _same_sheet(sheet, best.notebook):
        notes.append(f"perhaps the wrong sheet: {best.name} {_origin(best.notebook)}")
    if sheet_info(best.notebook).get("format", FORMAT) not in range(FORMAT + 1):
        notes.append("handed out by a later release; upgrade lectures-lib")
    return best, notes


def _fits(sheet: NotebookNode, notebook: NotebookNode) -> bool:
    wanted = {cell_id(cell) for cell in sheet.cells if is_answer(cell) or is_test(cell)}
    wanted = wanted or {cell_id(cell) for cell in sheet.cells if is_written(cell)}
    found = wanted & {name for cell in notebook.cells for name in _ids(cell)}
    return bool(found) if _same_sheet(sheet, notebook) else found == wanted


def _same_sheet(sheet: NotebookNode, notebook: NotebookNode) -> bool:
    return sheet_info(notebook).get("sheet") in (None, sheet_info(sheet)["sheet"])


def _origin(notebook: NotebookNode) -> str:
    name = sheet_info(notebook).get("sheet")
    return f"is from {name}" if name else "has none of this sheet's exercises"


def _answered(sheet: NotebookNode, upload: Upload) -> int:
    steps, _ = merge(sheet, upload.notebook)
    return sum(step.is_filled or bool(step.near) for step in steps if step.original)


def _numbering(name: str) -> tuple[int, bool, list[int], str]:
    """A file in a subfolder is put aside, and x-1, x (2) or x_final came later."""
    numbers = [int(number) for number in re.findall(r"\d+", name)]
    return -name.count("/"), "final" in name.lower(), numbers, name


def _ids(cell: NotebookNode) -> list[str]:
    """Some editors drop metadata, so a hand-out repeats each name as the cell's own id.

    Colab moves that into the metadata.
    """
    return [cell_id(cell)] if cell_id(cell) else [str(cell.get("id")), str(cell.metadata.get("id"))]


def merge(sheet: NotebookNode, notebook: NotebookNode) -> tuple[list[Step], list[str]]:
    """The steps in the sheet's order, and notes on cells that were deleted or edited.

    Code that the student added runs after the cell that it follows in their notebook.
    """
    originals = {cell_id(cell): cell for cell in sheet.cells if cell_id(cell)}
    theirs: dict[str, NotebookNode] = {}
    added: dict[str, list[Step]] = defaultdict(list)
    last = ""
    for cell in notebook.cells:
        name = next((name for name in _ids(cell) if name in originals), "")
        if name and name not in theirs:
            theirs[name], last = cell, name
        elif cell.cell_type == "code" and (not name or is_answer(originals[name])):
            added[last].append(Step(cell.source, None, cell))
    near = remarks(sheet, notebook, theirs)

    steps, deleted, edited = added[""], [], []
    for name, original in originals.items():
        cell, source = theirs.get(name), original.source
        if is_answer(original):
            source = cell.source if cell else ""
        if cell is None:
            deleted.append(name)
        elif _was_edited(cell, original):
            edited.append(name)
        if cell and not is_answer(original) and original.cell_type == "code":
            new = [line for line in _imports(cell) if line not in _imports(original)]
            steps += [Step(line, None, None) for line in new]
        steps += [Step(source, original, cell, tuple(near.get(name, ()))), *added[name]]
    steps += [Step(remark.text, None, remark.cell) for remark in near.get("", ())]
    changes = {"deleted cells": deleted, "edited cells, restored for marking": edited}
    return steps, [f"{change}: {', '.join(names)}" for change, names in changes.items() if names]


def _imports(cell: NotebookNode) -> list[str]:
    """Students add imports beside the sheet's own, and their answers need them."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        nodes = ast.walk(syntax_tree(cell.source))
        return [
            ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)
        ]
    return re.findall(r"(?m)^(?:from \S+ )?import .*", cell.source)


def _was_edited(cell: NotebookNode, original: NotebookNode) -> bool:
    if is_answer(original) or is_identity(original) or original.cell_type != "code":
        return False
    same_text = cell.source.split() in (original.source.split(), blank_source(original).split())
    return cell.cell_type != "code" or not (same_text or was_printed(cell.source))
