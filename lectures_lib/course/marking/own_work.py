"""Telling what a student wrote from what was printed, and which question it answers."""

import hashlib
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from lectures_lib.course.sheets.handout import blank_source
from lectures_lib.course.sheets.sheet import PRIVATE, cell_id, is_answer, is_test, is_written, tags

PICTURE_KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp")
INLINE = re.compile(r"data:image/[\w+]+;base64,[A-Za-z0-9+/=\n]+")
PAGE_LINK = re.compile(r"\[([^\[\]\n]*)\]\([^()\s]+\.(?:ipynb|md|html)(?:#[^()\s]*)?\)")


class Remark(NamedTuple):
    """What a student put into a cell other than an answer cell."""

    text: str
    cell: NotebookNode


def wording(text: str) -> str:
    """What all copies of a sheet share: a link is relative in one, absolute or text in another."""
    return PAGE_LINK.sub(r"\1", text).strip()


def fingerprint(text: str) -> str:
    """What stands for a line or a cell in ``printed_before.txt``."""
    return hashlib.sha256(text.strip().encode()).hexdigest()[:8]


def was_printed(text: str) -> bool:
    """Whether an earlier release's hand-outs had this, which today's may word differently."""
    return not _printed_before().isdisjoint([fingerprint(text), fingerprint(wording(text))])


@cache
def _printed_before() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("printed_before.txt").read_text().split())


def own_text(source: str, printed: set[str]) -> str:
    """A cell from the first line to the last that no hand-out has."""
    lines = source.split("\n")
    own = [
        number
        for number, line in enumerate(lines)
        if wording(line) not in printed and not was_printed(line)
    ]
    if not own:
        return ""
    is_formula = [line.strip() == "$$" for line in lines] + [False]
    start = own[0] - (own[0] > 0 and is_formula[own[0] - 1])
    return "\n".join(lines[start : own[-1] + 1 + is_formula[own[-1] + 1]])


def pictures_in(cell: NotebookNode) -> list[str]:
    """The pictures that are pasted into a cell or written into its text, as ``data:`` URLs."""
    return pictures_of(list(cell.get("attachments", {}).values())) + INLINE.findall(cell.source)


def pictures_of(bundles: list[dict]) -> list[str]:
    """The pictures in attachments or saved outputs."""
    return [
        f"data:{kind};base64,{''.join(map(str, bundle[kind]))}"
        for bundle in bundles
        for kind in PICTURE_KINDS
        if kind in bundle
    ]


def remarks(
    sheet: NotebookNode, notebook: NotebookNode, found: dict[str, NotebookNode]
) -> dict[str, list[Remark]]:
    """By written question, all that the student put near it; under "", what is near none.

    ``found`` has the student's cell for each of the sheet's named cells.
    """
    cells = [cell for cell in sheet.cells if not tags(cell) & PRIVATE]
    printed = {"", *(wording(line) for cell in cells for line in blank_source(cell).split("\n"))}
    given = {part for cell in sheet.cells for part in (cell.source, *pictures_in(cell))}
    places = {id(found[cell_id(c)]): k for k, c in enumerate(cells) if cell_id(c) in found}
    place, near = 0, defaultdict(list)
    for cell in notebook.cells:
        place = places[id(cell)] if id(cell) in places else _next_place(cell, cells, place, found)
        original = cells[place] if id(cell) in places else None
        if cell.source in given and set(pictures_in(cell)) <= given:
            continue
        if original and (is_answer(original) or cell.cell_type == "code"):
            continue
        text, question = own_text(cell.source, printed), _question(cells, place)
        if (text or set(pictures_in(cell)) - given) and (question or cell.cell_type != "code"):
            near[question].append(Remark(text, cell))
    return near


def _next_place(cell: NotebookNode, cells: list[NotebookNode], place: int, found: dict) -> int:
    """Where in the sheet we are, after a cell that has no name."""
    first = cell.source.strip().partition("\n")[0]
    was_heading = first.startswith("## ") and was_printed(first)
    for later in range(place + 1, len(cells)):
        opening = wording(cells[later].source).partition("\n")[0]
        if was_heading and "exercise" in tags(cells[later]):
            return later
        if cell_id(cells[later]) in found:
            break
        # Every hint opens alike, so a hint tells nothing.
        if opening and not opening.startswith("<details") and wording(first).startswith(opening):
            return later
    return place


def _question(cells: list[NotebookNode], place: int) -> str:
    """The written answer at this place, or else the next one, or else the last, in its exercise."""
    has_headings = any("exercise" in tags(cell) for cell in cells)
    for cell in cells[place:]:
        if is_written(cell):
            return cell_id(cell)
        if cell is not cells[place] and (
            "exercise" in tags(cell) if has_headings else is_test(cell)
        ):
            break
    for cell in cells[place::-1]:
        if is_written(cell):
            return cell_id(cell)
        if "exercise" in tags(cell) if has_headings else cell_id(cell):
            break
    return ""
