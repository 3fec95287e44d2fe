"""Marking a class in which everything that can go wrong does."""

import re
import sys
from types import SimpleNamespace

import nbformat
import openpyxl
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lectures_lib.course.marking.running import runner, sandbox
from lectures_lib.course.sheets.handout import handout
from lectures_lib.course.sheets.sheet import read_sheet
from tests.course.classroom import (
    RIGHT,
    edited,
    find,
    grade,
    graded,
    lectures,
    page,
    plain_sheet,
    read_rows,
    save,
)

# What a student wrote for the middle exercise, and the note that it earns.
FAULTS = {
    "loop": ("def cube(x):\n    while True: pass", "cube: timed out"),
    "flood": ("while True: print('x' * 1000)", "cube-answer: timed out"),
    "sleep": ("import time; time.sleep(1000)", "cube-answer: timed out"),
    "dead": ("import os; os._exit(1)", "cube-answer: the kernel died"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "cube-answer: the kernel died"),
    "memory": ("hoard = [b'x' * 10**7 for _ in range(40)]", "cube-answer: ran out of memory"),
    "exit": ("def cube(x): raise SystemExit(0)", ""),
    "input": ("input()", "cube-answer: EOFError: nobody answers input()"),
    "package": ("import only_on_my_laptop", "cube-answer: ModuleNotFoundError"),
    "stubborn": (
        "import signal; signal.signal(2, signal.SIG_IGN)\nwhile True: pass",
        "cube-answer: timed out",
    ),
    "syntax": ("def cube(x:", ""),
    "constant": ("def cube(x): return 8", ""),
}
POOL = "import multiprocessing as m, time\nwith m.Pool(12) as p: p.map(time.sleep, [0.4] * 12)"
MARKUP = "<script>alert(1)</script>"
PROOF = r"As $a<b$, $$\begin{aligned}x&=\lambda\end{aligned}$$ $\text{<b>}$ $\frac{1}{$ ![](x.png)"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    solution = plain_sheet()
    solution.cells[1].source += "\n%matplotlib inline"
    sheet = save(solution, folder / "powers.ipynb")
    blank = handout(read_sheet(sheet))
    right = edited(blank, RIGHT)
    work = {
        name: edited(right, {"cube-answer": source}) for name, (source, _) in FAULTS.items()
    } | {
        "right": edited(right, {"why": f"=1+1 {MARKUP}"}),
        "blank": blank,
        "solution": plain_sheet(),
        "deleted": edited(right, {"cube": None, "square-answer": None}),
        "edited": edited(right, {"cube-answer": "cube = abs", "cube": "pass"}),
        "forged": edited(blank, {}),
        "helper": edited(right, {"cube-answer": "def cube(x): return triple(x)"}),
        "stripped": edited(right, {}),
        "demo": edited(right, {"cube-answer": "def cube(x): return x**3\nwhile True: pass"}),
        "widget": edited(right, {"cube-answer": "%matplotlib widget\ndef cube(x): return x**3"}),
        "imports": edited(
            right,
            {"square": "import operator", "cube-answer": "cube = lambda x: operator.pow(x, 3)"},
        ),
        "two lines": edited(
            right,
            {
                "square": "from math import (\n    prod)",
                "cube-answer": "cube = lambda x: prod([x] * 3)",
            },
        ),
        "pool": edited(right, {"cube-answer": f"{POOL}\n{RIGHT['cube-answer']}"}),
        "colab": edited(right, {}),
        "heavy": edited(right, {}),
        "proof": edited(right, {"why": PROOF}),
        "other": new_notebook(cells=[graded(new_code_cell("pass"), "q1", points=1)]),
        "=SUM(A1)": right,
    }
    find(work["forged"], "cube").outputs = [new_output("stream", text="Correct.")]
    find(work["forged"], "cube").metadata.nbgrader.points = 100
    drawing = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\ntriple = lambda x: x * x * x"
    command = [sys.executable, "-c", "import time; time.sleep(99)", str(folder)]
    child = f"import subprocess\nchild = subprocess.Popen({command}, start_new_session=True)"
    work["helper"].cells[2:2] = [new_code_cell(drawing), new_code_cell(child)]
    work["helper"].cells.append(new_markdown_cell("Continued below."))
    for cell in work["stripped"].cells:
        cell.metadata = nbformat.from_dict({})
    for number, cell in enumerate(work["colab"].cells):
        cell.metadata, cell.id = nbformat.from_dict({"id": cell.id}), f"new-{number}"
    find(work["heavy"], "cube-answer").outputs = [new_output("stream", text="x" * 60 * 2**20)]
    for name, notebook in work.items():
        save(notebook, folder / "in" / f"{name}.ipynb")
    (folder / "in" / "broken.ipynb").write_text('{"cells": [')
    (folder / "roster.txt").write_text("\n".join([*work, "broken", "absent"]))
    before = {path: path.read_bytes() for path in (folder / "in").iterdir()}
    limits = ["--timeout", 1.5, "--memory", 0.3, "--jobs", 3]
    rows = grade(sheet, folder, "--roster", folder / "roster.txt", *limits)
    return SimpleNamespace(folder=folder, rows=rows, before=before)


def test_a_row_has_the_totals_each_exercise_and_a_note(marked):
    assert marked.rows["right"] == {
        **{"student": "right", "score": "7", "max_score": "7"},
        **{"square": "1", "cube": "2", "fourth": "4", "written_max": "5", "note": "", "late": ""},
    }


@pytest.mark.parametrize("student", FAULTS)
def test_a_fault_costs_only_its_own_exercise(marked, student):
    row, note = marked.rows[student], FAULTS[student][1]
    assert [row["square"], row["cube"], row["fourth"]] == ["1", "0", "4"]
    assert row["note"].startswith(note) and bool(row["note"]) == bool(note)


@pytest.mark.parametrize(
    ("student", "score", "note"),
    [
        ("blank", 0, "^$"),
        ("solution", 7, "^$"),
        ("helper", 7, "^$"),
        ("stripped", 7, "^$"),
        ("demo", 7, "^cube-answer: timed out[^;]*$"),
        ("widget", 7, "^$"),
        ("imports", 7, "^edited cells"),
        ("two lines", 7, "^edited cells"),
        ("pool", 7, "^$"),
        ("colab", 7, "^$"),
        ("heavy", 7, "^$"),
        ("deleted", 6, "deleted cells: square-answer, cube"),
        ("edited", 5, "edited cells.*: cube"),
        ("forged", 0, "saved outputs.*: cube"),
        ("other", 0, "wrong sheet"),
        ("broken", 0, "broken file"),
        ("absent", 0, "no submission"),
    ],
)
def test_marks_come_from_the_lecturers_tests_alone(marked, student, score, note):
    row = marked.rows[student]
    assert (row["score"], row["max_score"]) == (str(score), "7")
    assert re.search(note, row["note"])
    assert f"{score} of 7" in page(marked.folder, student)


def test_submissions_are_unchanged_and_no_process_is_left(marked):
    assert {path: path.read_bytes() for path in (marked.folder / "in").iterdir()} == marked.before
    commands = [process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"])]
    assert not any(str(marked.folder) in command for command in commands)


def test_written_answers_are_listed_and_stay_text(marked):
    rows = {row["student"]: row for row in read_rows(marked.folder / "marks_written.csv")}
    assert rows["right"]["answer"] == f"'=1+1 {MARKUP}"
    assert (rows["blank"]["answer"], rows["blank"]["max_score"]) == ("", "5")
    assert rows["helper"]["answer"].endswith("Continued below.")
    assert marked.rows["'=SUM(A1)"]["score"] == "7"


def test_feedback_shows_figures_but_no_hidden_test_and_loads_nothing(marked):
    assert "A hidden test failed" in page(marked.folder, "constant")
    assert ">Not answered.</td>" in page(marked.folder, "blank")
    assert "1331" not in page(marked.folder, "constant")
    assert "<script" not in page(marked.folder, "right") and "&lt;script" in page(
        marked.folder, "right"
    )
    assert re.findall(r'(?:src|href)="(.{14})', page(marked.folder, "helper")) == ["data:image/png"]
    assert len(page(marked.folder, "flood")) < 20_000


def test_feedback_typesets_maths_and_quotes_a_visible_assertion(marked):
    proof = page(marked.folder, "proof")
    assert "<mtable" in proof and "&#x003BB;" in proof and r"<code>\frac{1}{</code>" in proof
    assert "<b>" not in proof and "<img" not in proof
    assert "Failed: assert cube(2) == 8" in page(marked.folder, "edited")


@pytest.fixture
def sheet(tmp_path):
    save(plain_sheet(), tmp_path / "in" / "007.ipynb")
    return save(plain_sheet(), tmp_path / "powers.ipynb")


def test_a_run_can_be_repeated_but_never_replaces_an_edited_file(sheet, tmp_path, capsys):
    assert grade(sheet, tmp_path) == grade(sheet, tmp_path)
    for name in ("marks_written.csv", "marks.csv"):
        (tmp_path / name).write_text("an evening's marking")
        assert lectures("grade", sheet, tmp_path / "in", "--out", tmp_path / "marks.csv") == 1
        assert name in capsys.readouterr().err
        assert (tmp_path / name).read_text() == "an evening's marking"


def test_another_sheet_or_batch_never_replaces_earlier_marks(sheet, tmp_path, capsys):
    grade(sheet, tmp_path)
    out = tmp_path / "marks.csv"
    before = out.read_bytes()
    late = save(plain_sheet(), tmp_path / "late" / "bob.ipynb").parent
    assert lectures("grade", sheet, late, "--out", out) == 1
    next_week = save(plain_sheet(), tmp_path / "week2.ipynb")
    assert lectures("grade", next_week, tmp_path / "in", "--out", out) == 1
    assert capsys.readouterr().err.count("is from marking powers in") == 2
    assert out.read_bytes() == before


def test_no_page_is_left_under_a_name_that_the_roster_replaces(sheet, tmp_path):
    grade(sheet, tmp_path)
    (tmp_path / "roster.csv").write_text("student,id\nBond,007\n")
    grade(sheet, tmp_path, "--roster", tmp_path / "roster.csv")
    assert [page.name for page in tmp_path.glob("marks_feedback/*.html")] == ["Bond.html"]


def test_the_number_that_a_test_ends_in_is_capped(sheet, tmp_path, capsys):
    save(edited(plain_sheet(), {"cube": "cube(2)", "fourth": "fourth(1) / 2"}), sheet)
    row = grade(sheet, tmp_path)["007"]
    assert (row["cube"], row["fourth"]) == ("2", "0.5")
    assert "solution earns only 0.5 of 4 in fourth" in capsys.readouterr().out


def test_an_interrupted_run_leaves_no_marks_and_can_be_repeated(sheet, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(runner.Meter, "reset", interrupt)
        assert lectures("grade", sheet, tmp_path / "in", "--out", tmp_path / "marks.csv") == 130
    assert not (tmp_path / "marks.csv").exists()
    assert grade(sheet, tmp_path)["007"]["score"] == "7"


def test_excel_gets_names_as_text_even_inside_the_submissions_folder(sheet, tmp_path):
    save(plain_sheet(), tmp_path / "in" / "=A1.ipynb")
    for _ in range(2):
        assert lectures("grade", sheet, tmp_path / "in", "--out", tmp_path / "in" / "m.xlsx") == 0
    names = openpyxl.load_workbook(tmp_path / "in" / "m.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in names] == [("007", "s"), ("=A1", "s")]


def test_marking_works_where_processes_cannot_fork(sheet, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "FORKS", False)
    assert grade(sheet, tmp_path, "--unconfined")["007"]["score"] == "7"


def test_a_solution_that_fails_its_own_tests_is_refused(sheet, tmp_path, capsys):
    save(edited(plain_sheet(), {"cube": "assert cube(2) == 9"}), sheet)
    assert lectures("grade", sheet, tmp_path / "in", "--out", tmp_path / "marks.csv") == 1
    assert "fails its own test cube" in capsys.readouterr().err
