"""`lectures init`: a copy of the course that runs, builds and can be published on its own."""

import os
from pathlib import Path
from string import Template

from nbformat.v4 import new_markdown_cell, new_notebook

from lectures_lib.course.sheets.handout import handout
from lectures_lib.course.sheets.readers_copy import readers_copy
from lectures_lib.course.sheets.sheet import (
    course_folder,
    files_under,
    notebook_bytes,
    parse_notebook,
    read_sheet,
)
from lectures_lib.course.wheel import library_wheel, wheel_name
from lectures_lib.course.writing import write_file

# The wheel gets the same list from force-include in pyproject.toml.
CONTENTS = ("_config.yml", "_toc.yml", "LICENSE", "Makefile", "book", "notebooks")
WORKFLOW = Path(".github/workflows/pages.yml")
TEMPLATES = Path(__file__).with_name("templates")
START_PAGE = Path("start.ipynb")


def init(folder: Path, solutions: bool) -> str:
    """Write the files that ``folder`` lacks, and leave those that it has as they are."""
    source = course_folder()
    files = files_under([source / name for name in CONTENTS])
    files[WORKFLOW] = (source / WORKFLOW).read_bytes()
    wheel = Path("vendor", wheel_name())
    # Packing takes longer than all the rest, and a wheel that is there stays in any case.
    files[wheel] = b"" if os.path.lexists(folder / wheel) else library_wheel(files)
    files |= files_under([TEMPLATES / "README.md", TEMPLATES / "pytest.ini"])
    files[Path(".gitignore")] = b".venv/\n_build/\n.ipynb_checkpoints/\n__pycache__/\n"
    files[Path("requirements.txt")] = f"./{wheel.as_posix()}[book]\n".encode()

    missing = [name for name in files if not os.path.lexists(folder / name)]
    # A folder counts as a copy once it has its table of contents, so that comes last.
    for name in sorted(missing, key=lambda name: name == Path("_toc.yml")):
        is_private = name.suffix == ".ipynb" and not solutions
        write_file(folder / name, _for_students(source / name) if is_private else files[name])
    add_start_page(folder)
    summary = f"Wrote {len(missing)} files to {folder}"
    if len(missing) < len(files):
        summary += f", and left the {len(files) - len(missing)} that were there as they are"
    return f"{summary}. In that folder, `make lab` opens the notebooks and `make book` the site."


def add_start_page(folder: Path) -> None:
    """A notebook that says where to begin, and links every chapter and sheet of the copy."""
    if os.path.lexists(folder / START_PAGE):
        return
    rows = []
    for path in sorted(folder.glob("notebooks/[0-9][0-9]_*.ipynb")):
        if (path.parent / "exercises" / path.name).exists():
            title = parse_notebook(path.read_bytes()).cells[0].source.splitlines()[0].lstrip("# ")
            sheet = f"[Sheet {int(path.name[:2])}](notebooks/exercises/{path.name})"
            rows.append(f"| [{title}](notebooks/{path.name}) | {sheet} |")
    text = Template((TEMPLATES / "start.md").read_text(encoding="utf-8"))
    page = new_notebook(cells=[new_markdown_cell(text.substitute(chapters="\n".join(rows)))])
    page.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3"}
    write_file(folder / START_PAGE, notebook_bytes(page))


def _for_students(path: Path) -> bytes:
    if path.parent.name == "exercises":
        return notebook_bytes(handout(read_sheet(path)))
    return notebook_bytes(readers_copy(parse_notebook(path.read_bytes())))
