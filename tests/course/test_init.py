"""`lectures init` and `lectures lab` give a complete copy, leak nothing and overwrite nothing."""

import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat
import pytest

from lectures_lib.course import working_copy
from lectures_lib.course.cli import main
from lectures_lib.course.lab import prepared
from lectures_lib.course.sheets.sheet import course_folder, find_sheet, tags

SHEET = "notebooks/exercises/01_embeddings.ipynb"


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copy")
    assert main(["init", str(folder)]) == 0
    return folder


def test_students_get_blank_sheets_and_chapters_without_checks(copy):
    shipped = sorted(path.name for path in (course_folder() / "notebooks").glob("*.ipynb"))
    assert sorted(path.name for path in (copy / "notebooks").glob("*.ipynb")) == shipped
    for sheet in (copy / "notebooks" / "exercises").iterdir():
        text = sheet.read_text(encoding="utf-8")
        assert "YOUR CODE HERE" in text and "BEGIN" not in text
    for path in copy.glob("notebooks/**/*.ipynb"):
        for cell in nbformat.read(path, 4).cells:
            assert not tags(cell) & {"check", "slide", "alternative"}
            assert path.parent.name == "exercises" or "\nassert " not in f"\n{cell.source}"
    assert not list(copy.rglob("__pycache__"))


def test_the_start_page_links_every_chapter_and_sheet(copy):
    text = nbformat.read(copy / "start.ipynb", 4).cells[0].source
    for path in [*copy.glob("notebooks/**/[0-9]*.ipynb"), copy / "book" / "refresher.md"]:
        assert f"({path.relative_to(copy).as_posix()})" in text


def test_the_copy_installs_and_publishes_itself(copy, tmp_path):
    assert (copy / ".github" / "workflows" / "pages.yml").exists()
    wheel = copy / (copy / "requirements.txt").read_text().removesuffix("[book]\n")
    install = ["-m", "pip", "install", "--no-deps", "--no-index", "--target", tmp_path, wheel]
    subprocess.run([sys.executable, "-W", "ignore", *install], check=True, capture_output=True)
    files = tmp_path / "lectures_lib" / "course" / "files"
    assert (files / SHEET).read_bytes() == find_sheet("01").read_bytes()
    assert (files / working_copy.WORKFLOW).exists()
    assert (tmp_path / "lectures_lib" / "graphs" / "data" / "cora.npz").exists()


def test_a_copy_that_has_its_wheel_is_completed_without_packing_another(copy, monkeypatch):
    (wheel,) = copy.glob("vendor/*.whl")
    packed, sheet = wheel.read_bytes(), (copy / SHEET).read_bytes()
    (copy / SHEET).unlink()
    monkeypatch.setattr(working_copy, "library_wheel", lambda files: pytest.fail("packed again"))
    assert working_copy.init(copy, solutions=False).startswith("Wrote 1 files")
    assert (wheel.read_bytes(), (copy / SHEET).read_bytes()) == (packed, sheet)


def test_lecturers_get_solutions_and_keep_their_files(tmp_path, capsys):
    (tmp_path / "Makefile").write_text("mine")
    assert main(["init", str(tmp_path), "--solutions"]) == 0
    assert (tmp_path / "Makefile").read_text() == "mine"
    assert "left the 1 that" in capsys.readouterr().out
    assert main(["init", str(tmp_path)]) == 0
    assert (tmp_path / SHEET).read_bytes() == find_sheet("01").read_bytes()


def test_the_wheel_carries_all_that_init_lays_out():
    project = tomllib.loads((course_folder() / "pyproject.toml").read_text(encoding="utf-8"))
    included = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    names = [*working_copy.CONTENTS, working_copy.WORKFLOW.as_posix()]
    assert included == {name: f"lectures_lib/course/files/{name}" for name in names}


def test_lab_opens_a_copy_and_keeps_the_work_in_it(tmp_path, monkeypatch):
    (tmp_path / "lectures_lib").mkdir()
    monkeypatch.chdir(tmp_path)
    folder = prepared(None)
    assert folder == Path("my-course") and "BEGIN" not in (folder / SHEET).read_text("utf-8")
    (folder / SHEET).write_text("my work")
    assert prepared(None) == folder and (folder / SHEET).read_text() == "my work"
    with pytest.raises(ValueError, match="holds the solutions"):
        prepared(tmp_path)
    monkeypatch.chdir(folder)
    assert prepared(None) == Path() and not Path("my-course").exists()
