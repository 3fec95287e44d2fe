"""Before anything runs: which of a student's notebooks is marked, and with whose numbers."""

import re
from collections import Counter
from datetime import datetime

from nbformat import NotebookNode

from lectures_lib.course.marking.merge import best_upload, merge
from lectures_lib.course.marking.scoring import Marks, prying
from lectures_lib.course.marking.written import answer_text, written_steps
from lectures_lib.course.platforms.identity import copy_of
from lectures_lib.course.platforms.matching import Submission
from lectures_lib.course.platforms.names import Roster
from lectures_lib.course.sheets.personal import student_seed
from lectures_lib.course.sheets.sheet import is_identity

DOCUMENT = re.compile(r"(?i)\.(pdf|png|jpe?g|heic|gif|svg|docx?|odt|tex|md|py)$")


def prepare(sheet: NotebookNode, row: Submission, due: datetime | None) -> Marks:
    """A row's steps and notes, with nothing earned yet."""
    uploads = [upload for parcel in row.parcels for upload in parcel.uploads]
    upload, notes = best_upload(sheet, uploads)
    notes = [note for parcel in row.parcels for note in parcel.notes] + notes
    if not uploads and not notes:
        notes = ["no notebook handed in" if row.parcels else "no submission"]
    marks = Marks(row.student, notes + row.notes, upload=upload)
    if others := [name for one in row.parcels for name in one.others if DOCUMENT.search(name)]:
        marks.notes.append(f"also handed in: {', '.join(others[:5])}")
    if upload is None:
        marks.told.append("we have no readable notebook of this sheet from you")
        return marks
    marks.steps, notes = merge(sheet, upload.notebook)
    marks.tell(*notes)
    marks.notes += prying(marks, sheet)
    has_stray_text = any(step.original is None and not step.is_code for step in marks.steps)
    if has_stray_text and not all(map(answer_text, written_steps(marks))):
        marks.notes.append("text away from the written questions is on the feedback page")
    is_overdue = due is not None and (upload.label.date or upload.saved) > due
    marks.is_late = upload.label.is_late or row.known_as.is_late or is_overdue
    return marks


def seeds_for(sheet: NotebookNode, rows: list[Submission], everyone: list[Marks]) -> dict[str, int]:
    """The seed that each student is marked with; 0 gives the common numbers.

    A copy's own seed counts if it was made for the student who handed it in. It also counts, with
    a note, if we cannot tell: no roster has that student, and the copy is no other submitter's.
    The common numbers count only if most of the class does not have its own.
    """
    listed = Roster({row.student: row.known_as for row in rows if row.on_roster})
    roster = listed or Roster({row.student: row.known_as for row in rows})
    copies = {m.student: copy_of(m.upload.notebook, sheet, roster) for m in everyone if m.upload}
    if not any(map(is_identity, sheet.cells)):
        return dict.fromkeys(copies, 0)
    uses = Counter(copy.seed for copy in copies.values())
    mostly_personal = uses[0] < len(copies) / 2
    seeds = {student: copy.seed for student, copy in copies.items()}
    for row, marks in zip(rows, everyone, strict=True):
        if marks.upload is None:
            continue
        seed, name, owners = copies[row.student]
        origin = f"the copy made for {name or 'another name'}" if seed else "not a personal copy"
        if {row.student, *row.candidates, *row.group} & {*owners} or not (seed or mostly_personal):
            continue
        if seed and not row.on_roster and copies.keys().isdisjoint(owners):
            twins = " (another student has it too)" * (uses[seed] > 1)
            marks.notes.append(f"{origin}{twins}; marked with that copy's numbers")
        else:
            marks.notes.append(f"{origin}; marked with the numbers of {row.student}")
            marks.told.append("this is not the copy that was made for you; your own numbers count")
            seeds[row.student] = student_seed(sheet, row.student)
    return seeds
