"""Hand-outs hold nothing secret, and the commands refuse what they cannot do well."""

import io
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions

from lectures_lib.course import cli
from lectures_lib.course.sheets.handout import handout
from lectures_lib.course.sheets.sheet import find_sheet, read_sheet
from lectures_lib.course.sheets.web import web_page
from tests.course.classroom import edited, find, graded, lectures, plain_sheet, save


def test_the_handout_has_the_text_that_nbgrader_would_give(tmp_path):
    sheet = plain_sheet()
    task = "Discuss.\n=== BEGIN MARK SCHEME ===\nOne mark each.\n=== END MARK SCHEME ==="
    sheet.cells.append(graded(new_markdown_cell(task), "talk", task=True, grade=False, points=2))
    assert lectures("assign", save(sheet, tmp_path / "hw.ipynb"), "--out", tmp_path / "out") == 0
    ours = nbformat.read(tmp_path / "out" / "hw.ipynb", 4)
    for step in (ClearSolutions, ClearHiddenTests, ClearMarkScheme):
        sheet, _ = step().preprocess(sheet, {})
    assert [cell.source for cell in ours.cells] == [cell.source for cell in sheet.cells]
    nbformat.validate(ours)
    MetadataValidator().validate_nb(ours)


def test_no_secret_survives_in_outputs_metadata_attachments_or_files(tmp_path):
    hidden = "open('given.txt')\n### BEGIN HIDDEN TESTS\nopen('SECRET.txt')\n### END HIDDEN TESTS"
    sheet = edited(plain_sheet(), {"cube": hidden, "why": "![](attachment:SECRET.png)"})
    sheet.metadata["widgets"] = {"state": "SECRET"}
    find(sheet, "why")["attachments"] = {"SECRET.png": {"image/png": "SECRET"}}
    find(sheet, "cube-answer").outputs = [new_output("stream", text="SECRET")]
    find(sheet, "cube-answer").metadata["history"] = "SECRET"
    for name in ("given.txt", "SECRET.txt"):
        (tmp_path / name).write_text("data")
    assert lectures("assign", save(sheet, tmp_path / "hw.ipynb"), "--out", tmp_path / "out") == 0
    assert "SECRET" not in (tmp_path / "out" / "hw.ipynb").read_text()
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"hw.ipynb", "given.txt"}


def test_files_go_to_students_only_if_the_handout_names_them(tmp_path, capsys):
    hidden = "### BEGIN HIDDEN TESTS\nopen('data/expected.csv')\n### END HIDDEN TESTS"
    test = f"from course_helpers import tools\nopen('data/given.csv')\n{hidden}"
    sheet = edited(plain_sheet(), {"cube": test, "square-answer": "open('scores.csv')"})
    sheet.cells[0].source = "Load scores.csv."
    given = {"course_helpers/tools.py", "data/given.csv", "scores.csv"}
    for name in [*given, "data/expected.csv"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    out = tmp_path / "out"
    assert lectures("assign", save(sheet, tmp_path / "hw.ipynb"), "--out", out) == 0
    assert {p.relative_to(out).as_posix() for p in out.rglob("*.*")} == {"hw.ipynb", *given}
    assert "expected.csv" in capsys.readouterr().out.partition("Kept back")[2]


def test_the_delimiters_of_the_lecturers_nbgrader_configuration_hide_what_they_should(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text(
        "c.ClearHiddenTests.begin_test_delimeter = 'oculto'\n"
        "c.ClearHiddenTests.end_test_delimeter = 'fin de oculto'\n"
        'c.ClearSolutions.begin_solution_delimeter = ">>>>"\n'
        'c.ClearSolutions.end_solution_delimeter = "<<<<"\n'
    )
    sources = {
        "cube": "assert cube(2) == 8\n# oculto\nassert cube(11) == 1331\n# fin de oculto",
        "cube-answer": "def cube(x):\n    # >>>>\n    return x**3\n    # <<<<",
    }
    sheet = save(edited(plain_sheet(), sources), tmp_path / "source" / "week" / "hw.ipynb")
    assert lectures("assign", sheet, "--out", tmp_path / "out") == 0
    copy = nbformat.read(tmp_path / "out" / "hw.ipynb", 4)
    assert find(copy, "cube").source == "assert cube(2) == 8"
    assert find(copy, "cube-answer").source == find(handout(plain_sheet()), "cube-answer").source


def test_pictures_scripts_and_numbered_files_go_out_and_lost_ones_are_named(tmp_path, capsys):
    code = "%run helper.py\nopen(f'part{i}.csv'), open(f'{name}.csv'), open('lost.csv')"
    hidden = "### BEGIN HIDDEN TESTS\nopen('part9.csv')\n### END HIDDEN TESTS"
    sheet = edited(plain_sheet(), {"cube": f"{code}\n{hidden}"})
    sheet.cells[
        0
    ].source = '![A graph](a%20graph.png) <img src="gone.png"> [site](https://x.y/z.pdf)'
    sheet.metadata["lectures"] = {"files": ["extra.bin"]}
    given = {"helper.py", "part1.csv", "part2.csv", "a graph.png", "extra.bin"}
    for name in [*given, "part9.csv", "marks.csv"]:
        (tmp_path / name).touch()
    assert lectures("assign", save(sheet, tmp_path / "hw.ipynb"), "--out", tmp_path / "out") == 0
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"hw.ipynb", *given}
    assert capsys.readouterr().out.endswith("not found beside it: *.csv, gone.png, lost.csv\n")


def test_a_handout_links_only_to_what_goes_with_it(tmp_path):
    assert lectures("assign", "02", "--out", tmp_path) == 0
    opening = nbformat.read(tmp_path / "02_laplacian.ipynb", 4).cells[0].source
    assert "This sheet goes with Chapter 2. You" in opening
    sheet, kept = plain_sheet(), "[notes](./notes.md#top) [web](https://x.y/z.md) `f[i](x.md)`"
    sheet.cells[0].source = f"{kept} [last week](old.ipynb) [rules](../rules.md)"
    for name in ("notes.md", "old.ipynb"):
        (tmp_path / name).touch()
    assert lectures("assign", save(sheet, tmp_path / "hw.ipynb"), "--out", tmp_path / "out") == 0
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"hw.ipynb", "notes.md"}
    copy = nbformat.read(tmp_path / "out" / "hw.ipynb", 4)
    assert copy.cells[0].source == f"{kept} last week rules"


def test_check_runs_await_and_commands_and_prints_in_any_encoding(tmp_path, monkeypatch):
    sources = {
        "square": "import asyncio\nawait asyncio.sleep(0)\nassert square(2) == 4",
        "cube": "said = !echo 8\ntry: assert cube(2) == int(said[0])\nexcept Exception: 1 // 0",
        "fourth": "%%capture\ntry: fourth(2)\nexcept Exception: raise ValueError('HᵀH')",
    }
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(printed := io.BytesIO(), "cp1252"))
    assert lectures("check", save(edited(plain_sheet(), sources), tmp_path / "hw.ipynb")) == 0
    sys.stdout.flush()
    assert rb"ok  fourth: a blank fails. ValueError: H\u1d40H" in printed.getvalue()


def test_check_imports_modules_beside_the_sheet_and_skips_code_marked_by_hand(tmp_path):
    sheet = plain_sheet()
    sheet.cells[1].source = "import beside_the_sheet\n%time import math"
    sheet.cells.insert(2, graded(new_code_cell("print(1)"), "plot", solution=True, points=1))
    (tmp_path / "beside_the_sheet.py").touch()
    assert lectures("check", save(sheet, tmp_path / "hw.ipynb")) == 0


def test_assign_can_be_repeated_but_replaces_nothing(tmp_path):
    sheet = save(plain_sheet(), tmp_path / "hw.ipynb")
    before = sheet.read_bytes()
    assert [lectures("assign", sheet, "--out", tmp_path / "out") for _ in range(2)] == [0, 0]
    assert lectures("assign", sheet, "--out", tmp_path) == 1
    assert sheet.read_bytes() == before


def with_duplicate_id():
    sheet = plain_sheet()
    find(sheet, "cube").metadata.nbgrader.grade_id = "square"
    return sheet


@pytest.mark.parametrize(
    ("notebook", "message"),
    [
        (new_notebook(cells=[new_code_cell("1")]), "no graded cells"),
        (edited(plain_sheet(), {"cube-answer": "### BEGIN SOLUTION\n1"}), "has no END SOLUTION"),
        (edited(plain_sheet(), {"cube": "1\n### END HIDDEN TESTS"}), "do not pair up"),
        (edited(plain_sheet(), {"cube": "### BEGIN SOLUTION"}), "not an answer cell"),
        (edited(plain_sheet(), {"cube": "### HIDDEN AUTOTEST cube(2)"}), "AUTOTEST"),
        (edited(plain_sheet(), {"cube": "# begin hidden test\n1"}), "would hide nothing"),
        *[
            (edited(plain_sheet(), {"cube": f"{begin}\nassert cube(3) == 27\n{end}"}), "a secret")
            for begin, end in [
                ("### BEGIN SECRET TESTS", "### END SECRET TESTS"),
                ("# start grading", "# stop grading"),
                ("### ANFANG GEHEIM", "### ENDE GEHEIM"),
                ("# <extra>", "# </extra>"),
            ]
        ],
        (with_duplicate_id(), "Duplicate grade id"),
        (handout(read_sheet(find_sheet("01"))), "is a hand-out"),
    ],
)
def test_a_faulty_sheet_is_refused(tmp_path, capsys, notebook, message):
    assert lectures("assign", save(notebook, tmp_path / "hw.ipynb"), "--out", tmp_path / "out") == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_an_unknown_sheet_and_a_missing_extra_name_the_way_out(tmp_path, capsys, monkeypatch):
    assert lectures("assign", "99", "--out", tmp_path) == 1
    assert "one of 01" in capsys.readouterr().err
    monkeypatch.setattr(cli, "find_spec", lambda name: None)
    assert lectures("assign", "01", "--out", tmp_path) == 1
    assert "[grading]" in capsys.readouterr().err


def test_check_finds_a_test_that_a_blank_passes(tmp_path, capsys):
    assert lectures("check", save(plain_sheet(), tmp_path / "good.ipynb")) == 0
    lax = edited(plain_sheet(), {"cube": "assert callable(cube)"})
    assert lectures("check", save(lax, tmp_path / "lax.ipynb")) == 1
    assert "BAD cube: a blank fails" in capsys.readouterr().err


def test_the_web_page_folds_solutions_and_drops_checks():
    sheet = read_sheet(find_sheet("01"))
    page = web_page(sheet)
    text = "\n".join(cell.source for cell in page.cells)
    assert not any(word in text for word in ("BEGIN", "KEY", "check.close", "check.passed"))
    (solution,) = [cell for cell in page.cells if "lengths > 0" in cell.source]
    assert solution.metadata.tags == ["hide-cell"]
    (proof,) = [cell for cell in page.cells if "Negation swaps" in cell.source]
    assert proof.source.startswith("<details>")
    assert "mystnb" not in page.metadata
    assert web_page(handout(sheet)).metadata.mystnb == {"execution_mode": "off"}
