"""A student's feedback: one HTML file, with no scripts, that loads nothing."""

import re
from html import escape, unescape
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import tostring

import jinja2
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from lectures_lib.course.marking.own_work import INLINE, pictures_in, pictures_of
from lectures_lib.course.marking.running.messages import Outcome
from lectures_lib.course.marking.scoring import Marks
from lectures_lib.course.sheets.sheet import (
    cell_id,
    exercises,
    is_answer,
    is_test,
    is_written,
    points,
    sheet_info,
)

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parents[1] / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
# What a final page drops: an earlier total, and the notes of 0.1.0, which could name a classmate.
SUPERSEDED = re.compile(
    r'(?s)<section id="total">.*?</section>\n?|Written answers are marked separately, out of [\d.]+'
    r'|<p class="fault">Note: .*?</p>\n'
)


class Part(NamedTuple):
    """One cell of an answer, with what it printed and showed."""

    text: str
    is_code: bool
    outcome: Outcome
    pictures: list[str]


class WrittenMark(NamedTuple):
    """A person's mark for one answer."""

    exercise: str
    score: float
    most: float
    comment: str


def feedback_page(sheet: NotebookNode, marks: Marks) -> bytes:
    """The marks and the reason for each that was lost, then the student's work as it ran."""
    titles = {
        cell_id(cell): cells[0].source.partition("\n")[0].lstrip("# ")
        for cells in exercises(sheet)[1:]
        for cell in cells
        if cell_id(cell)
    }
    given = {cell.source for cell in sheet.cells}
    ran = list(zip(marks.steps, marks.outcomes, strict=True))
    outcomes = {id(step.theirs): outcome for step, outcome in ran}
    near = {id(remark.cell) for step in marks.steps for remark in step.near}
    shown = []
    for step, outcome in ran:
        if step.original is None:
            is_shown = id(step.theirs) not in near and (step.source not in given or outcome.error)
        else:
            is_shown = is_answer(step.original) or is_written(step.original)
        parts = [_part(step.source, step.theirs, outcome)] if step.is_filled else []
        parts += [_part(text, cell, outcomes.get(id(cell), Outcome())) for text, cell in step.near]
        if is_shown and (parts or step.original):
            shown.append((step, parts))
    page = TEMPLATES.get_template("feedback.html").render(
        sheet=sheet_info(sheet)["sheet"],
        marks=marks,
        titles=titles,
        tests={cell_id(cell): points(cell) for cell in sheet.cells if is_test(cell)},
        written={cell_id(cell): points(cell) for cell in sheet.cells if is_written(cell)},
        shown=shown,
        typeset=_typeset,
    )
    return page.encode(errors="replace")


def with_written_marks(
    page: bytes, automatic: float, written: list[WrittenMark], most: float
) -> bytes:
    """A page with the total, and the marks and comments of the written answers, at its top."""
    text = SUPERSEDED.sub("", page.decode())
    titles = re.findall(r'<h3 data-name="(.*?)" data-title="(.*?)"', text)
    section = TEMPLATES.get_template("written_marks.html").render(
        automatic=automatic,
        by_hand=sum(mark.score for mark in written),
        most=most,
        written=written,
        titles={unescape(name): unescape(title) for name, title in titles},
        typeset=_typeset,
    )
    return text.replace("</h1>\n", f"</h1>\n{section}\n", 1).encode(errors="replace")


def _part(text: str, cell: NotebookNode | None, outcome: Outcome) -> Part:
    pictures = [*outcome.pictures, *(pictures_in(cell) if cell else [])]
    if cell and outcome.error:  # as when it shows a photograph that only the student's laptop has
        pictures += pictures_of([output["data"] for output in cell.get("outputs", [])])
    is_code = cell is None or cell.cell_type == "code"
    return Part(INLINE.sub("", text), is_code, outcome, pictures)


def _typeset(text: str) -> str:
    """A written answer as HTML, in which the student's own HTML, links and images stay text."""
    markdown = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
    markdown.use(
        dollarmath_plugin,
        double_inline=True,
        allow_labels=False,
        renderer=lambda latex, options: _mathml(latex, options["display_mode"]),
    )
    markdown.use(amsmath_plugin, renderer=lambda latex: _mathml(latex, True))
    return markdown.render(text)


def _mathml(latex: str, display: bool) -> str:
    try:
        known = latex.replace("{aligned}", "{align*}")
        element = convert_to_element(known, display="block" if display else "inline")
        markup = tostring(element, encoding="unicode")
    except Exception:  # faulty LaTeX raises many kinds, and is best shown as typed
        return f"<code>{escape(latex)}</code>"
    # The library's own serialiser would undo all escaping; only its character codes need that.
    return re.sub(r"&amp;(#x[0-9A-Fa-f]+;)", r"&\1", markup)
