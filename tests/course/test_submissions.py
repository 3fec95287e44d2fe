"""Rosters and exports as people really have them."""

import json
import os
import shutil
import zipfile
from datetime import datetime

import nbformat
import pandas as pd
import pytest

from lectures_lib.course.marking.preparation import prepare
from lectures_lib.course.platforms import downloads
from lectures_lib.course.platforms.matching import match
from lectures_lib.course.platforms.names import Roster, Student, file_names
from lectures_lib.course.platforms.roster import read_roster
from lectures_lib.course.sheets.handout import handout
from tests.course.classroom import WORKSHEETS, edited, plain_sheet, save

SHEET = plain_sheet()
SHEET.metadata["lectures"] = {"sheet": "hw"}
NOTEBOOK = nbformat.writes(plain_sheet())
CANVAS = 'Student,ID,Section\n    Points Possible,,\n"Noether, Emmy",41,A\n"Erdős, Paul",42,A\n'
GRADEBOOK = CANVAS.replace("Section\n", "Section\n,,Manual Posting\n") + '"Student, Test",99,A\n'
MOODLE = "First name,Last name,ID number,Email address\nEmmy,Noether,,e@x\nPaul,Erdős,,p@x\n"


def collect(source, roster=None, settled=None):
    roster = roster or Roster()
    parcels, _ = downloads.read_downloads([source], "hw", roster)
    return match(parcels, roster, SHEET, settled or {})


def senders(tmp_path, files, roster_text="", settled=None):
    """How many notebooks each row has. A file may be a pair of a path and whom it was made for."""
    for file in files:
        path, made_for = (file, None) if isinstance(file, str) else file
        save(handout(SHEET, made_for), tmp_path / "in" / f"{path}.ipynb")
    rows = collect(tmp_path / "in", roster_text and roster_of(tmp_path, roster_text), settled)
    return {row.student + "?" * bool(row.question): count(row) for row in rows if row.parcels}


def count(row):
    return sum(len(parcel.uploads) for parcel in row.parcels)


def roster_of(tmp_path, text, name="roster.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read_roster(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text", "students"),
    [
        ("r.txt", "007\n\nNA\r\nNoether, Emmy\n", ["007", "NA", "Noether, Emmy"]),
        ("r.csv", "ada\nbob\n", ["ada", "bob"]),
        ("r.csv", "\ufeffStudent\n007\n", ["007"]),
        ("r.csv", "name;Student ID\nAda;007\nAda;008\n", ["007", "008"]),
        ("r.tsv", "email\tname\na@x\tAda\n", ["Ada"]),
        ("r.csv", CANVAS, ["Noether, Emmy", "Erdős, Paul"]),
        ("r.csv", GRADEBOOK, ["Noether, Emmy", "Erdős, Paul"]),
        ("r.csv", f"Graphs 101\nTerm:,Spring\n\n{MOODLE}", ["Emmy Noether", "Paul Erdős"]),
        ("r.csv", "sep=;\nClass, 2nd year\nSurname;Given name\nByron;Ada\n", ["Ada Byron"]),
        ("r.csv", "# Exported today\nAda\xa0Byron,\nBob,\n", ["Ada Byron", "Bob"]),
        ("r.csv", "Name\nNoether, Emmy\n", ["Noether, Emmy"]),
        ("r.csv", "ID,Student\n1,Ada\n,Points Possible\n2,Zoe\n", ["Ada", "Zoe"]),
        ("r.txt", "Sid\nAda\n", ["Sid", "Ada"]),
        ("r.csv", MOODLE, ["Emmy Noether", "Paul Erdős"]),
        *[("r.csv", text, ["Emmy Noether", "Paul Erdős"]) for text in WORKSHEETS.values()],
        ("r.csv", WORKSHEETS["de"].replace("12,00", "gut"), ["Emmy Noether", "Paul Erdős"]),
        ("r.csv", "name,points\nAda,1\nTotal,1\n", ["Ada"]),
        ("r.csv", "LastName,FirstName,ID,Section\nPoints Possible,,,\nLi,Wei,7,A\n", ["Wei Li"]),
        ("r.csv", "name,email\nAda,a@x\nBo,b@x\nAda,c@x\n", ["Ada (a@x)", "Bo", "Ada (c@x)"]),
    ],
)
def test_rosters_keep_names_as_written(tmp_path, name, text, students):
    assert list(roster_of(tmp_path, text, name)) == students


def test_a_roster_may_be_a_workbook(tmp_path):
    pd.DataFrame({"student": ["007", "NA", 12]}).to_excel(tmp_path / "r.xlsx", index=False)
    assert list(read_roster(tmp_path / "r.xlsx")) == ["007", "NA", "12"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("student\n", "no students"),
        ("ada\nbob\nAda\n", "lines 1 and 3"),
        ("student,group\nada,1\n,2\n", "line 3 names nobody"),
        ("Nummer,Gruppe\n1,2\n", "line 1: head the column"),
    ],
)
def test_a_faulty_roster_is_refused(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        roster_of(tmp_path, text)


def test_file_names_are_safe_distinct_and_lead_back_to_the_student():
    names = ["../up", "a/b", "CON", "O'Neil: <b>", "李伟", "x" * 70]
    roster = Roster({name: Student((name,)) for name in names})
    for student, name in file_names(roster).items():
        assert not {*name} & {*'/<>:"'} and not name.startswith(".") and name != "CON"
        assert roster.called(name) == [student]
    assert len({name.lower() for name in file_names(["ada", "Ada"]).values()}) == 2


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("roster", [CANVAS, MOODLE], ids=["canvas", "moodle"])
@pytest.mark.parametrize(
    "paths",
    [
        ["noetheremmy_41_901_hw.ipynb", "erdospaul_LATE_42_902_hw-1.ipynb"],
        [
            "Emmy Noether_42_assignsubmission_file_/a.ipynb",
            "Paul Erdős_41_assignsubmission_file/a.ipynb",
        ],
        [
            "Emmy Noether_7_assignsubmission_file_a.ipynb",
            "Paul Erdős_8_assignsubmission_file_a.ipynb",
        ],
        ["week 1/Emmy Noether.ipynb", "week 1/paul_erdos_hw (1).ipynb", "notes.txt"],
        ["ps1_Noether_Emmy_final.ipynb", "Paul Erdős-1.ipynb"],
        ["Emmy Noether.ipynb.json", "Paul Erdős.ipynb.txt"],
        ["emmy-noether/ps/hw.ipynb", "paul-erdos/ps/hw.ipynb", "__MACOSX/._hw.ipynb"],
    ],
)
def test_every_export_reaches_its_students(tmp_path, paths, roster, zipped):
    source = tmp_path / "in"
    for path in paths:
        save(plain_sheet(), source / path)
    if zipped:
        source = tmp_path / shutil.make_archive(source, "zip", source)
    students = roster_of(tmp_path, roster)
    found = {row.student: (count(row), row.notes) for row in collect(source, students)}
    assert found == dict.fromkeys(students, (1, []))


TWO = "Wei Li\nLi Wei\n"
TWINS = 'Student,ID,Section\n"Li, Wei",101,A\n"Li, Wei",102,A\n"Ray, Bo",103,A\n'
NUMBERED = "name,sid\nAda Byron,20231234\nBo Ray,20235678\n"
HOMEWORK = ["hw_1_20231234_Ada_Byron", "hw_1_20235678_Bo_Ray"]
COURSEWORK = [name.replace("hw", "graphs") for name in HOMEWORK]
BLACKBOARD = [f"Sheet_1_{sid}_attempt_2027-01-09-10-15-00_hw" for sid in (20231234, 20235678)]
BOTH = {"Ada Byron": 1, "Bo Ray": 1}


@pytest.mark.parametrize(
    ("roster", "files", "rows"),
    [
        (TWO, ["liwei_101_9001_hw", "weili_102_9002_hw"], {"liwei?": 1, "weili?": 1}),
        (TWO, [("liwei_101_9001_hw", "Wei Li"), "Li Wei"], {"Wei Li": 1, "Li Wei": 1}),
        (TWINS, ["liwei_102_9_hw", "liwei_101_8_a"], {"Li, Wei (101)": 1, "Li, Wei (102)": 1}),
        (TWINS.replace(",A", ".0,A"), ["raybo_103_9_hw"], {"Ray, Bo": 1}),
        ("name,sid\nAda,20231234.0\nBo,\n", ["20231234"], {"Ada": 1}),
        (TWINS, ["Wei Li", "raybo_104_9_hw"], {"Wei Li?": 1, "raybo?": 1}),
        (TWINS, [("LATE_anon_aB3x9_9001_hw", "Ray, Bo")], {"Ray, Bo": 1}),
        (TWINS, ["anon_aB3x9_9001_hw", "anon_77777_9_hw"], {"anon_aB3x9?": 1, "anon_77777?": 1}),
        ("Wei Li\n", ["liwei_1_7_hw", "liwei_2_8_hw"], {"liwei 1?": 1, "liwei 2?": 1}),
        (
            "Ann Lee\n",
            ["Ann Lee Smith", "hw1_Mary_Ann_Lee"],
            {"Ann Lee Smith?": 1, "hw1_Mary_Ann_Lee?": 1},
        ),
        ("Ann Lee\nAnn Lee Smith\n", ["hw1_Ann_Lee_Smith_final"], {"Ann Lee Smith": 1}),
        (NUMBERED, ["Ada Byron and Bo Ray"], {"Ada Byron and Bo Ray?": 1}),
        (NUMBERED, ["Ada Byron", ("Untitled", "Ada Byron")], {"Ada Byron": 1, "Untitled?": 1}),
        (
            NUMBERED,
            [("Bo Ray", "Ada Byron"), ("zed_7_9_hw", "Ada Byron")],
            {"Bo Ray": 1, "zed?": 1},
        ),
        (NUMBERED, ["Zed/Ada Byron", "Bo Ray/hw"], {"Zed?": 1, "Bo Ray": 1}),
        (NUMBERED, ["Ada Byron", "late/Bo Ray"], BOTH),
        (NUMBERED, ["Ada Byron/hw", "Ada Byron (1)/hw"], {"Ada Byron": 2}),
        (NUMBERED, HOMEWORK, BOTH),
        (NUMBERED, COURSEWORK, BOTH),
        (NUMBERED, BLACKBOARD, BOTH),
        ("", HOMEWORK, dict.fromkeys(HOMEWORK, 1)),
        ("", COURSEWORK, dict.fromkeys(COURSEWORK, 1)),
        ("", BLACKBOARD, {"20231234": 1, "20235678": 1}),
        ("", ["liwei_1_7_hw", "liwei_2_8_hw"], {"liwei 1": 1, "liwei 2": 1}),
        ("", ["ada", "ada (1)", "ada-2", "cy/hw", "cy/old/hw"], {"ada": 3, "cy": 2}),
        ("", ["bo_v1", "bo_final", "group-1", "group-2"], {"bo": 2, "group-1": 1, "group-2": 1}),
        ("", ["hw (1)", "hw (2)"], {"hw (1)": 1, "hw (2)": 1}),
        (
            WORKSHEETS["de"],
            ["Gruppe A-Emmy Noether_41_assignsubmission_file/a"],
            {"Emmy Noether": 1},
        ),
        (WORKSHEETS["de"], ["Teilnehmerin_42_assignsubmission_file/a"], {"Paul Erdős": 1}),
        (WORKSHEETS["de"], ["Gruppe A_41_assignsubmission_file/a"], {"Gruppe A?": 1}),
    ],
)
def test_work_goes_to_its_author_or_becomes_a_question(tmp_path, roster, files, rows):
    assert senders(tmp_path, files, roster) == rows


def test_the_lecturers_word_settles_a_group_a_stranger_and_a_stray_file(tmp_path):
    settled = {"Team": ["Ada Byron", "Bo Ray"], "Zed": ["Zed"], "Untitled": ["nobody"]}
    assert senders(tmp_path, settled, NUMBERED, settled) == BOTH | {"Zed": 1}


def test_gradescope_credits_every_member_of_a_group(tmp_path):
    (tmp_path / "in" / "export").mkdir(parents=True)
    (tmp_path / "in" / "export" / "submission_metadata.yml").write_text(
        "submission_7:\n  :submitters:\n  - :name: Ada King\n    :sid: '20231234'\n"
        "  - :name: Bo Ray\n    :sid:\n    :email: b@x\n  :created_at: 2027-01-09 10:15:00.5 Z\n"
    )
    assert senders(tmp_path, ["export/submission_7/hw"], NUMBERED) == BOTH


def test_every_upload_is_accounted_for(tmp_path):
    with zipfile.ZipFile(tmp_path / "cy_3_9_work.zip", "w") as archive:
        archive.writestr("work/hw.ipynb", NOTEBOOK)
        archive.writestr("work/proof.jpg", "")
    for name in ("di_4_9_hw.pdf", "ed.zip", "x.txt"):
        (tmp_path / name).write_text(NOTEBOOK)
    notes = {row.student: prepare(SHEET, row, None).notes[0] for row in collect(tmp_path)}
    assert notes.pop("ed").startswith("broken file")
    assert notes == {
        "cy": "also handed in: cy_3_9_work.zip/work/proof.jpg",
        "di": "no notebook handed in",
    }
    assert downloads.read_downloads([tmp_path], "hw", Roster())[1] == ["x.txt"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_zip_that_does_not_declare_its_encoding_keeps_accents(tmp_path, encoding):
    path, name = tmp_path / "all.zip", "Zoë.ipynb".encode(encoding)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("?" * len(name), NOTEBOOK)
    path.write_bytes(path.read_bytes().replace(b"?" * len(name), name))
    assert [one.student for one in collect(path)] == ["Zoë"]


def damaged(**changes):
    notebook = json.loads(NOTEBOOK)
    notebook["cells"][2].update(changes)
    return json.dumps(notebook)


@pytest.mark.parametrize(
    "text",
    [
        *["", "[]", "{}", "[" * 5000, NOTEBOOK + " " * 20_000, '{"nbformat": 4, "cells": 3}'],
        *[damaged(source=3), damaged(metadata=None), damaged(source="\ud800")],
        damaged(metadata={"nbgrader": {"grade_id": ["cube"]}}),
    ],
    ids=range(10),
)
def test_a_broken_or_huge_file_gets_a_note(tmp_path, monkeypatch, text):
    monkeypatch.setattr(downloads, "MAX_BYTES", 20_000)
    (tmp_path / "ada.ipynb").write_text(text)
    (ada,) = collect(tmp_path)
    assert not count(ada) and ada.parcels[0].notes[0].startswith("broken file ada.ipynb")


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    ("older", "newer", "hours_later"),
    [
        ("1-5 - Ada - Jan 9, 2027 1015 PM/hw", "1-5 - Ada - Jan 10, 2027 915 AM/hw", -1),
        ("T_ada_attempt_2027-01-09-10-15-00_z", "T_ada_attempt_2027-01-10-09-15-00_a", -1),
        ("ada_4_99_a_long_name", "ada_4_100_hw", -1),
        ("Ada_v1", "Ada_final", 1),
        ("Ada (1)", "Ada", 1),
        ("Ada", "Ada-1", 0),
    ],
)
def test_the_newest_upload_that_is_not_blank_is_marked(tmp_path, older, newer, hours_later, zipped):
    source, blank = tmp_path / "in", handout(SHEET)
    uploads = {older: (SHEET, 0), newer: (edited(blank, {"why": "New."}), hours_later)}
    for name, (notebook, hours) in (uploads | {"Ada_copy": (blank, 9)}).items():
        os.utime(save(notebook, source / f"{name}.ipynb"), (1e9 + 3600 * hours,) * 2)
    if hours_later == 0:
        save(edited(blank, {"why": "Old."}), source / f"{older}.ipynb")
        os.utime(source / f"{older}.ipynb", (1e9, 1e9))
    if zipped:
        source = tmp_path / shutil.make_archive(source, "zip", source)
    (ada,) = collect(source, roster_of(tmp_path, "Ada\n"))
    assert prepare(SHEET, ada, None).notes[0] == f"3 notebooks handed in; marked {newer}.ipynb"


@pytest.mark.parametrize(
    ("on_time", "late"),
    [
        ("noetheremmy_41_901_hw", "erdospaul_LATE_42_902_hw"),
        ("1-5 - Emmy Noether - Jan 9, 2999 459 PM/a", "2-5 - Paul Erdős - Jan 9, 2999 501 PM/a"),
        *[("Emmy Noether", language) for language in WORKSHEETS],
    ],
)
def test_late_work_is_known(tmp_path, on_time, late):
    for name in (on_time, "Paul Erdős" if late in WORKSHEETS else late):
        save(SHEET, tmp_path / "in" / f"{name}.ipynb")
    rows = collect(tmp_path / "in", roster_of(tmp_path, WORKSHEETS.get(late, MOODLE)))
    due = datetime(2999, 1, 9, 17).astimezone()
    assert [prepare(SHEET, row, due).is_late for row in rows] == [False, True]
