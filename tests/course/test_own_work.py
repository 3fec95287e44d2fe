"""What a student wrote or drew reaches the marker, and copied code gets a note."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

from lectures_lib.course.marking.feedback import feedback_page
from lectures_lib.course.marking.merge import merge
from lectures_lib.course.marking.running.messages import Outcome
from lectures_lib.course.marking.scoring import Marks
from lectures_lib.course.marking.similarity import note_copies
from lectures_lib.course.marking.written import answer_text, written_steps
from lectures_lib.course.sheets.handout import handout
from lectures_lib.course.sheets.readers_copy import with_absolute_links
from lectures_lib.course.sheets.sheet import (
    cell_id,
    exercises,
    find_sheet,
    is_answer,
    read_sheet,
    tags,
)
from tests.course.classroom import edited, graded, plain_sheet

PICTURE = "UE5HUE5H"


def sheet_with_two_questions(has_headings):
    sheet = plain_sheet()
    sheet.metadata["lectures"] = {"sheet": "hw"}
    sheet.cells[-1:] = [
        cell
        for name in ("why", "how")
        for cell in (
            new_markdown_cell(
                f"## {name}?\n\nSay {name}.", metadata={"tags": ["exercise"] * has_headings}
            ),
            new_markdown_cell("<details><summary>Hint</summary>Think.</details>"),
            graded(new_markdown_cell("Parity."), name, solution=True, points=5),
        )
    ]
    return sheet


def marks_of(sheet, notebook, student="ada"):
    steps, _ = merge(sheet, notebook)
    failed = [Outcome(error="FileNotFoundError" * ("photo" in step.source)) for step in steps]
    return Marks(student, [], steps=steps, outcomes=failed)


def photographed():
    cell = new_markdown_cell("![](attachment:proof.png)")
    cell["attachments"] = {"proof.png": {"image/png": PICTURE}}
    return cell


def displayed():
    saved = new_output("display_data", {"image/png": PICTURE})
    return new_code_cell("Image('photo.png')", outputs=[saved])


@pytest.mark.parametrize("has_headings", [False, True])
@pytest.mark.parametrize("question", [0, 1])
@pytest.mark.parametrize(
    ("start", "stop", "cell", "trace"),
    [
        (2, 2, new_markdown_cell("My proof."), "My proof."),
        (1, 1, new_markdown_cell("My proof."), "My proof."),
        (3, 3, new_raw_cell("My proof."), "My proof."),
        (2, 3, new_markdown_cell("$$\nx\n$$\nMy proof."), "My proof."),
        (3, 3, new_code_cell("# My proof."), "My proof."),
        (0, 0, None, "My proof."),
        (3, 3, photographed(), PICTURE),
        (2, 2, displayed(), PICTURE),
        (3, 3, new_markdown_cell(f'<img src="data:image/png;base64,{PICTURE}">'), PICTURE),
    ],
    ids=["above", "hint", "raw", "replacing", "code", "question", "photo", "output", "inline"],
)
def test_work_near_a_question_is_its_answer(has_headings, question, start, stop, cell, trace):
    sheet = sheet_with_two_questions(has_headings)
    notebook = handout(sheet)
    top = len(notebook.cells) - 6 + 3 * question
    if cell is None:
        notebook.cells[top].source += "\n\nMy proof."
    else:
        notebook.cells[top + start : top + stop] = [cell]
    marks = marks_of(sheet, notebook)
    answers = [answer_text(step) for step in written_steps(marks)]
    assert answers[question] and not answers[1 - question] and "Say" not in answers[question]
    assert (trace in answers[question]) == (trace != PICTURE)
    shown = f'src="data:image/png;base64,{PICTURE}"' if trace == PICTURE else trace
    assert shown in feedback_page(sheet, marks).decode()


def test_text_far_from_any_question_is_on_the_page():
    sheet = sheet_with_two_questions(True)
    notebook = handout(sheet)
    notebook.cells.insert(1, new_markdown_cell("I was ill."))
    marks = marks_of(sheet, notebook)
    assert not any(map(answer_text, written_steps(marks)))
    assert "I was ill." in feedback_page(sheet, marks).decode()


@pytest.mark.parametrize("site", [None, "", "https://s/"], ids=["relative", "text", "absolute"])
def test_a_link_in_any_form_is_not_the_students_work(site):
    sheet, link = sheet_with_two_questions(False), "[Chapter 2](../02_x.ipynb#heat)"
    sheet.cells[0].source = f"This sheet goes with {link}."
    sheet.cells[-3].source = f"Say how, as in {link}."
    sheet.cells[-1].source = f"By {link}:\nBEGIN SOLUTION\nParity.\nEND SOLUTION"
    notebook = handout(sheet)
    if site is not None:
        notebook = with_absolute_links(notebook, "notebooks/exercises/hw", site)
    marks = marks_of(sheet, notebook)
    assert all(step.original or step.is_code for step in marks.steps)
    assert [answer_text(step) for step in written_steps(marks)] == ["", ""]
    notebook.cells[-3].source += f"\nIt follows from {link}."
    answers = [answer_text(step) for step in written_steps(marks_of(sheet, notebook))]
    assert answers == ["", f"It follows from {link}."]


def test_copied_code_is_noted_under_any_names_but_other_right_answers_are_not():
    sheet = read_sheet(find_sheet("04"))
    blank, disguised, other = handout(sheet), {}, {}
    for cells in exercises(sheet):
        others = [cell.source for cell in cells if "alternative" in tags(cell)]
        for cell in (cell for cell in cells if is_answer(cell) and "def " in cell.source):
            disguised[cell_id(cell)] = "# All my own\n" + re.sub(
                r"\b([A-Z])\b", r"my_\1", cell.source
            )
            other[cell_id(cell)] = others[0] if others else ""
    work = {"copier": disguised, "ada": other, "bo": other, "blank": {}, "blank too": {}}
    everyone = [marks_of(sheet, edited(blank, work[name]), name) for name in work]
    note_copies(sheet, everyone)
    assert [[note.partition(" in ")[0] for note in marks.notes] for marks in everyone] == [
        ["its code matches the solution's"],
        ["its code matches that of bo"],
        ["its code matches that of ada"],
        [],
        [],
    ]
    assert not any(marks.told for marks in everyone)
