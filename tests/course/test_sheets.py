"""Every shipped sheet is complete, and its tests tell right answers from wrong ones."""

import re

import pytest
from nbgrader.nbgraderformat import MetadataValidator

from lectures_lib.course.sheets.audit import audit
from lectures_lib.course.sheets.handout import handout
from lectures_lib.course.sheets.personal import uses_key
from lectures_lib.course.sheets.sheet import (
    course_folder,
    exercises,
    is_test,
    is_written,
    read_sheet,
    sheet_info,
    tags,
)

SHEETS = sorted((course_folder() / "notebooks" / "exercises").glob("*.ipynb"))
pytestmark = pytest.mark.parametrize("path", SHEETS, ids=lambda path: path.stem)


def all_tags(cells):
    return set().union(*map(tags, cells))


def test_the_solution_passes_and_blanks_mistakes_and_library_calls_fail(path):
    assert [(trial, message) for trial, ok, message in audit(read_sheet(path)) if not ok] == []


def test_the_sheet_has_every_kind_of_exercise(path):
    sheet = read_sheet(path)
    MetadataValidator().validate_nb(sheet)
    assert sheet_info(sheet)["sheet"] == path.stem
    assert len(exercises(sheet)[1:]) >= 8
    assert sum(is_test(cell) and not uses_key(cell) for cell in sheet.cells) >= 4
    assert any(map(uses_key, sheet.cells))
    assert sum(map(is_written, sheet.cells)) >= 2
    assert {"proof", "rubric"} <= all_tags(sheet.cells)


def test_every_exercise_has_a_level_a_time_a_hint_and_a_worked_solution(path):
    for cells in exercises(read_sheet(path))[1:]:
        title = cells[0].source
        assert re.search(r"\*(Easy|Medium|Hard) · \d+ minutes", title)
        assert "hint" in all_tags(cells), title
        tests = [cell.source for cell in cells if is_test(cell)]
        assert tests or any(map(is_written, cells)), title
        if tests:
            assert {"mistake", "explanation"} <= all_tags(cells), title
        if any("check.without(" in test for test in tests):
            assert "shortcut" in all_tags(cells), title


def test_the_handout_holds_no_private_text(path):
    sheet = read_sheet(path)
    text = "\n".join(cell.source for cell in handout(sheet, "ada").cells)
    assert not re.search("BEGIN|END (SOLUTION|HIDDEN)", text)
    for cell in sheet.cells:
        if tags(cell) & {"explanation", "mistake"} or is_written(cell):
            assert cell.source not in text
        for region in re.findall(r"### BEGIN [A-Z ]+\n(.*?)\n *### END", cell.source, re.DOTALL):
            assert len(region.strip()) < 25 or region.strip() not in text
