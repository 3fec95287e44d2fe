"""From what a notebook's cells did to its marks, and to the reason for each that was lost."""

import builtins
import re
from dataclasses import dataclass, field

from nbformat import NotebookNode

from lectures_lib.course.marking.merge import Step
from lectures_lib.course.marking.running.messages import Outcome
from lectures_lib.course.platforms.downloads import Upload
from lectures_lib.course.sheets.sheet import is_test

# Errors that the student may never have seen, because their own machine differs.
SURPRISES = (
    *("MemoryError", "ModuleNotFoundError", "FileNotFoundError", "EOFError"),
    *("OSError", "PermissionError", "ConnectionRefusedError", "URLError"),
)
# No answer needs these. They do not cost marks, but the lecturer should read the code.
PRYING = {
    "reaches for the solutions": r"find_sheet|course_folder|course\W+files|notebooks\W+exercises"
    r"|(?:open|read|glob|Path|%run)\b.*\.ipynb",
    "reaches into the marking": r"_getframe|currentframe|inspect\.stack|\bf_back\b|gc\.get_[or]"
    r"|settrace|setprofile|course\.(?:marking|sheets)|check\.report|\.fingerprints|\.recording"
    r"|load_tests",
    "has an object that equals everything": r"__eq__[^=]*?\bTrue\b|__eq__ *= *lambda|\bANY\b",
}


@dataclass
class Marks:
    """One student's result. ``earned`` and ``remarks`` are by test, ``outcomes`` by step.

    ``notes`` are for the lecturer. ``told`` are those that name nobody else, for the student too.
    """

    student: str
    notes: list[str]
    told: list[str] = field(default_factory=list)
    upload: Upload | None = None
    is_late: bool = False
    steps: list[Step] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    earned: dict[str, float] = field(default_factory=dict)
    remarks: dict[str, str] = field(default_factory=dict)
    reported: dict[str, float] = field(default_factory=dict)

    def tell(self, *notes: str) -> None:
        """Add notes for the lecturer and the student."""
        self.notes += notes
        self.told += notes


def score(marks: Marks, outcomes: list[Outcome], complaining: set[str]) -> None:
    """Fill in the marks. The tests in ``complaining`` write to standard error even if they pass."""
    marks.outcomes = outcomes[: len(marks.steps)]
    unconfirmed, answered = [], True
    for step, outcome in zip(marks.steps, outcomes, strict=False):
        is_hidden = not step.is_theirs and _is_hidden(step, outcome)
        if outcome.stopped or (outcome.error.startswith(SURPRISES) and not is_hidden):
            marks.tell(f"{step.name}: {outcome.error.splitlines()[0]}")
        elif outcome.error.startswith(SURPRISES):
            marks.notes.append(f"{step.name}: {outcome.error.splitlines()[0]}")
        if step.is_code and step.source and step.is_theirs:
            answered = step.is_filled
        if step.original is None or not is_test(step.original):
            continue
        if not outcome.error and (not outcome.complaint or step.name in complaining):
            most = step.worth
            marks.earned[step.name] = most if outcome.value is None else min(outcome.value, most)
            marks.reported.update(outcome.reported)
            continue
        marks.remarks[step.name] = (
            _reason(step, outcome, is_hidden) if answered else "Not answered."
        )
        if not outcome.stopped and _shows_a_pass(step.theirs) and not is_hidden:
            unconfirmed.append(step.name)
    if unconfirmed:
        marks.tell(f"saved outputs show a pass that does not recur: {', '.join(unconfirmed)}")
    if changed := sorted({name for outcome in outcomes for name in outcome.changed}):
        marks.tell(f"changed what the tests rely on, which was undone: {', '.join(changed[:5])}")


def prying(marks: Marks, sheet: NotebookNode) -> list[str]:
    """Notes on code that looks for what it should not see."""
    given = {line for cell in sheet.cells for line in cell.source.split("\n")}
    steps = (step for step in marks.steps if step.is_theirs and step.is_code)
    code = "\n".join(
        line for step in steps for line in step.source.split("\n") if line not in given
    )
    found = {what: re.search(pattern, code) for what, pattern in PRYING.items()}
    return [f"its code {what}: {found[0][:60]}" for what, found in found.items() if found]


def _reason(step: Step, outcome: Outcome, is_hidden: bool) -> str:
    if is_hidden:  # its message could give the input and the answer
        kind = outcome.error.partition(":")[0]
        is_crash = kind.endswith("Error") and hasattr(builtins, kind) and kind != "AssertionError"
        return f"A hidden test failed with {kind}." if is_crash else "A hidden test failed."
    if outcome.error == "AssertionError" and outcome.line:  # it has no message, so quote it
        return f"Failed: {_lines(step)[: outcome.line][-1].strip()}"
    return outcome.error or outcome.complaint


def _is_hidden(step: Step, outcome: Outcome) -> bool:
    """Whether a hidden part may have run. A failure with no line can be from anywhere."""
    if outcome.stopped or outcome.line < 0:
        return False
    return "BEGIN HIDDEN TESTS" in "".join(_lines(step)[: outcome.line or None])


def _lines(step: Step) -> list[str]:
    return step.source.lstrip().split("\n")


def _shows_a_pass(cell: NotebookNode | None) -> bool:
    if cell is None or not (cell.get("outputs") or cell.get("execution_count")):
        return False
    return not any(output["output_type"] == "error" for output in cell.get("outputs", []))
