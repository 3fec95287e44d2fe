"""From the written marks to totals, feedback and a file that the platform takes back."""

import csv
import io
import re
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest

from lectures_lib.course.sheets.handout import handout
from tests.course.classroom import (
    RIGHT,
    WORKSHEETS,
    edited,
    grade,
    lectures,
    page,
    plain_sheet,
    read_rows,
    save,
    write_rows,
)

# As lib/gradebook_exporter.rb writes it.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Powers (8),Current Score,Final Score (2027)
,,,,,,Manual Posting,,
    Points Possible,,,,,10.00,12.00,(read only),(read only)
"Noether, Emmy",41,007,emmy,A,9.50,,95.00,43.18
"Erdős, Paul",42,008,paul,A,,,,0.00
"Ray, Bo",43,009,bo,A,EX,EX,,0.00
"Student, Test",99,,4f2a,A,,,,0.00
"""
EMMY, PAUL = "Noether, Emmy", "Erdős, Paul"


def hand_in(folder, name, answers):
    save(edited(handout(plain_sheet()), answers), folder / "in" / f"{name}.ipynb")


def fill(folder, marks):
    rows = read_rows(folder / "marks_written.csv")
    write_rows(folder / "marks_written.csv", [row | marks.get(row["student"], {}) for row in rows])


def finish(folder, *options):
    return lectures("finish", folder / "marks.csv", *options)


def totals(folder):
    return {row["student"]: row["total"] for row in read_rows(folder / "marks_total.csv")}


def cells(text, separator=","):
    return list(csv.reader(io.StringIO(text), delimiter=separator))


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("week")
    (folder / "canvas.csv").write_text(CANVAS, encoding="utf-8")
    hand_in(folder, "noetheremmy_41_901_hw", RIGHT | {"why": '# Proof\n"Even", so.\n# Done'})
    hand_in(folder, "erdospaul_LATE_42_902_hw", {"cube-answer": RIGHT["cube-answer"]})
    grade(save(plain_sheet(), folder / "hw.ipynb"), folder, "--roster", folder / "canvas.csv")
    fill(folder, {EMMY: {"score": "4,5", "comment": "- Why is $x^2$ even? <b>"}})
    return folder


@pytest.fixture
def week(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "week")


def test_totals_and_pages_have_both_kinds_of_mark_and_nobody_else(week):
    assert [finish(week), finish(week)] == [0, 0]
    assert read_rows(week / "marks_total.csv")[0] == {
        **{"student": PAUL, "total": "2", "max_total": "12"},
        **{"automatic": "2", "written": "0", "late": "late"},
    }
    assert totals(week) == {PAUL: "2", EMMY: "11.5", "Ray, Bo": "0"}
    feedback = page(week, EMMY)
    assert feedback.count("11.5 of 12") == 1 and "4.5 / 5" in feedback and "7 of 7" in feedback
    assert "<msup>" in feedback and "even? &lt;b&gt;" in feedback
    assert not re.search("Paul|Erd|Ray|marked separately", feedback)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"score": ""}, "row 3: Noether, Emmy, why: the mark is missing"),
        *[({"score": text}, "is not a mark from 0 to 5") for text in ("6", "-1", "nan", "3/5")],
        ({"student": "Emmy"}, "no such student"),
        ({"student": PAUL}, "its second row"),
        ({"exercise": "how"}, "Noether, Emmy has no row for why"),
        ({"max_score": "50"}, "rows out of 50"),
    ],
)
def test_a_missing_or_impossible_mark_is_named(week, capsys, change, message):
    fill(week, {EMMY: change})
    assert finish(week) == 1
    assert message in capsys.readouterr().err
    assert not (week / "marks_total.csv").exists()


@pytest.mark.parametrize(("separator", "point"), [(",", "."), (";", ",")])
def test_canvas_gets_its_own_file_back_with_one_column_changed(week, capsys, separator, point):
    rows = [[cell.replace(".", point) for cell in row] for row in cells(CANVAS)]
    with (week / "export.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    assert finish(week, "--gradebook", week / "export.csv") == 1
    assert "sheet's: 'Quiz (7)', 'Powers (8)'. " in capsys.readouterr().err
    assert finish(week, "--gradebook", week / "export.csv", "--column", "powers") == 0
    rows[3][6], rows[4][6] = f"11{point}50", f"2{point}00"
    assert cells((week / "marks_gradebook.csv").read_text("utf-8"), separator) == rows
    with zipfile.ZipFile(week / "marks_feedback.zip") as archive:
        # Canvas takes the first two parts of a name that are numbers: the user's and the file's.
        ids = {tuple(filter(str.isdecimal, name.split("_"))): name for name in archive.namelist()}
        assert ids.keys() == {("41", "901"), ("42", "902")}
        assert archive.read(ids["41", "901"]).decode() == page(week, EMMY)


@pytest.mark.parametrize(
    ("language", "column", "most", "grades"),
    [("en", 4, "12", "11.50 2.00"), ("de", 5, "12", "11,50 2,00"), ("fr", 4, "100", "95,83 16,67")],
)
def test_moodle_gets_its_worksheet_back_in_any_language(week, language, column, most, grades):
    worksheet = WORKSHEETS[language].replace("12", most)
    (week / "export.csv").write_text(worksheet, encoding="utf-8", newline="")
    assert finish(week, "--gradebook", week / "export.csv") == 0
    rows = cells(worksheet)
    rows[1][column], rows[2][column] = grades.split()
    assert cells((week / "marks_gradebook.csv").read_text("utf-8")) == rows
    with zipfile.ZipFile(week / "marks_feedback.zip") as archive:
        # Moodle splits a folder's name at underscores: the name, the participant and the plugin.
        parts = sorted(name.split("_")[1:4] for name in archive.namelist())
    assert parts == [[number, "assignsubmission", "file"] for number in ("41", "42")]


@pytest.mark.parametrize(
    ("old", "new", "mark", "remark"),
    [
        ("Points Possible", "Points\xa0Possible", "23.00", "out of 24"),
        (",41,", ",41.0,", "23.00", "out of 24"),
        ("24.00", "", "11.50", "states no maximum, so the totals stay out of 12"),
    ],
)
def test_an_export_that_was_saved_again_is_scaled_or_says_why_not(
    week, capsys, old, new, mark, remark
):
    export = week / "export.csv"
    export.write_text(CANVAS.replace("12.00", "24.00").replace(old, new), encoding="utf-8")
    assert finish(week, "--gradebook", export, "--column", "Powers") == 0
    rows = {row["Student"]: row for row in read_rows(week / "marks_gradebook.csv")}
    assert rows[EMMY]["Powers (8)"] == mark and remark in capsys.readouterr().out


def test_marking_again_keeps_every_written_mark_whatever_has_changed(tmp_path, capsys):
    sheet, roster = save(plain_sheet(), tmp_path / "hw.ipynb"), tmp_path / "class.csv"
    roster.write_text("name,email\nAda,a@x\nBo,b@x\nCy,c@x\nDi,d@x\nEd,e@x\n")
    for name in ("a@x", "Bo", "Untitled", "Ed"):
        hand_in(tmp_path, name, {"why": f"Says {name}."})
    grade(sheet, tmp_path, "--roster", roster, "--jobs", 1)
    scores = {"Ada": 1, "Bo": 2, "Untitled": 3, "Ed": 4}
    fill(
        tmp_path,
        {name: {"score": k, "comment": f"No. {k}", "by": "TA"} for name, k in scores.items()},
    )
    assert finish(tmp_path) == 1
    assert "Untitled is unmatched" in capsys.readouterr().err

    questions = read_rows(tmp_path / "marks_matches.csv")
    write_rows(tmp_path / "marks_matches.csv", [questions[0] | {"student": "cy"}, *questions[1:]])
    roster.write_text(f"{roster.read_text()}Ada,z@x\n")
    hand_in(tmp_path, "Bo", {"why": "Thinks again."})
    hand_in(tmp_path / "late", "Di", {"why": "Sorry."})
    (tmp_path / "in" / "Ed.ipynb").unlink()
    sources = [tmp_path / "in", tmp_path / "late" / "in"]
    assert (
        lectures("grade", sheet, *sources, "--roster", roster, "--out", tmp_path / "marks.csv") == 0
    )
    rows = read_rows(tmp_path / "marks_written.csv")
    assert [
        (row["student"], row["score"], row["comment"], row["by"], row["note"][:9]) for row in rows
    ] == [
        ("Ada (a@x)", "1", "No. 1", "TA", ""),
        ("Bo", "2", "No. 2", "TA", "The answe"),
        ("Cy", "3", "No. 3", "TA", ""),
        ("Di", "", "", "", ""),
        ("Ed", "4", "No. 4", "TA", "This work"),
    ]
    assert finish(tmp_path) == 1
    assert "Bo, why: The answer has changed" in capsys.readouterr().err
    fill(tmp_path, {"Bo": {"note": ""}, "Di": {"score": 5}})
    assert finish(tmp_path) == 0
    assert list(totals(tmp_path).values()) == ["1", "0", "2", "3", "5", "0"]


def test_a_workbook_can_be_filled_in(tmp_path):
    hand_in(tmp_path, "007", {"why": "=Parity"})
    sheet, out = save(plain_sheet(), tmp_path / "hw.ipynb"), tmp_path / "marks.xlsx"
    assert lectures("grade", sheet, tmp_path / "in", "--out", out) == 0
    book = openpyxl.load_workbook(tmp_path / "marks_written.xlsx")
    book.active["A2"], book.active["C2"] = 7, 2.5
    book.save(tmp_path / "marks_written.xlsx")
    assert lectures("finish", out) == 0
    written = openpyxl.load_workbook(tmp_path / "marks_total.xlsx").active
    assert list(written.values)[1][:3] == ("007", 2.5, 12)


def test_the_marks_of_the_first_release_can_be_finished(tmp_path):
    with zipfile.ZipFile(Path(__file__).parent / "data" / "marks-0.1.0.zip") as archive:
        archive.extractall(tmp_path)
    assert "made for ada" in page(tmp_path, "bo")
    fill(
        tmp_path, {"ada": {"score": "3", "Comments": "Good."}, "bo": {"score": "1", "Comments": ""}}
    )
    assert finish(tmp_path) == 0
    assert totals(tmp_path) == {"ada": "10", "bo": "8"}
    assert "Good." in page(tmp_path, "ada") and "ada" not in page(tmp_path, "bo")
