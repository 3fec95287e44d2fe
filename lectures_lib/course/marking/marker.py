"""Marking one notebook after another, against what the solution did in the same place."""

from math import isclose

from nbformat import NotebookNode

from lectures_lib.course.marking.merge import Step, merge
from lectures_lib.course.marking.running.messages import (
    ANSWER,
    GIVEN,
    TEST,
    Cell,
    Outcome,
    Setting,
    packed,
)
from lectures_lib.course.marking.running.runner import Runner
from lectures_lib.course.marking.scoring import Marks, score
from lectures_lib.course.sheets.files import Files
from lectures_lib.course.sheets.sheet import is_identity, is_test


class Marker:
    """Runs the solution, which must pass its own tests, and is then ready for the students."""

    def __init__(
        self, sheet: NotebookNode, files: Files, setting: Setting, runner: Runner, identity: str
    ) -> None:
        self.runner, self.setting = runner, setting
        self.solution = Marks("", [], steps=merge(sheet, sheet)[0])
        self.ranked: set[str] = set()  # the tests that report a score
        steps = self.solution.steps
        *outcomes, last = runner.run(self._cells(steps, identity), setting)
        ran = list(zip(steps, outcomes, strict=True))
        self.complaining = {step.name for step, outcome in ran if outcome.complaint}
        score(self.solution, outcomes, self.complaining)
        if self.solution.remarks or not last.tape:
            errors = "".join(f"\n  {outcome.error}" for outcome in outcomes if outcome.error)
            tests = ", ".join(self.solution.remarks)
            raise ValueError(f"The solution fails its own test {tests}:{errors}")
        runner.preload(last.tape["modules"])
        changes = [name for outcome in outcomes for name in outcome.changed]
        self.setting = setting._replace(
            may_change=changes, files=setting.files | last.tape["files"]
        )
        self.remarks = [
            f"Your own solution earns only {self.solution.earned[step.name]:g} of "
            f"{step.worth:g} in {step.name}: the number that a test ends in is its mark."
            for step in steps
            if step.name in self.solution.earned and self.solution.earned[step.name] < step.worth
        ]
        self.ranked = {step.name for step, outcome in ran if outcome.reported}
        if self.ranked and not self._can_replay(identity):
            self.remarks.append(
                f"The scores of {', '.join(sorted(self.ranked))} cannot be computed again from "
                "what the answers return, so an answer could set them. Seed those tests."
            )
            self.ranked = set()
        self.setting = self.setting._replace(
            files=packed(files.given) | last.tape["files"], secret_files=packed(files.for_tests)
        )

    def mark(self, marks: Marks, identity: str) -> None:
        """Run a student's steps, with the cell that sets their numbers, and fill in the marks."""
        outcomes = self.runner.run(self._cells(marks.steps, identity), self.setting)
        passed = {
            step.name: outcome
            for step, outcome in zip(marks.steps, outcomes, strict=False)
            if step.original and outcome.tape and not outcome.error
        }
        if self.ranked & passed.keys():
            replayed = self._replayed(passed, identity)
            for place, step in enumerate(marks.steps):
                if step.name in self.ranked & passed.keys():
                    first, second = outcomes[place], replayed[step.name]
                    outcomes[place] = second._replace(changed=first.changed)
                    if second.error or not _agree(dict(first.reported), dict(second.reported)):
                        marks.notes.append(f"{step.name}: its score differs when measured apart")
        score(marks, [outcome._replace(tape=None) for outcome in outcomes], self.complaining)

    def _replayed(self, passed: dict[str, Outcome], identity: str) -> dict[str, Outcome]:
        """The sheet without any answer, where its cells get what the answers returned to them."""
        steps, cells = self.solution.steps, []
        for step, cell in zip(steps, self._cells(steps, identity), strict=True):
            if (step.original and step.is_theirs) or (step.name in self.ranked - passed.keys()):
                cells.append(Cell(""))
            else:
                cells.append(
                    cell._replace(tape=passed[step.name].tape if step.name in passed else None)
                )
        outcomes = self.runner.run(cells, self.setting)
        return {step.name: outcome for step, outcome in zip(steps, outcomes, strict=False)}

    def _can_replay(self, identity: str) -> bool:
        again = Marks("", [], steps=self.solution.steps)
        self.mark(again, identity)
        return not again.notes and again.earned == self.solution.earned

    def _cells(self, steps: list[Step], identity: str) -> list[Cell]:
        cells, prelude = [], ""
        for step in steps:
            tape: list | None = [] if self.ranked else None
            if step.original is None or step.is_theirs or not step.is_code:
                cells.append(Cell(step.source if step.is_code else "", ANSWER))
            elif is_identity(step.original):
                prelude = identity
                cells.append(Cell(identity, GIVEN))
            elif is_test(step.original):
                cells.append(
                    Cell(step.source, TEST, prelude, tape if step.name in self.ranked else None)
                )
            else:
                cells.append(Cell(step.source, GIVEN, prelude, tape))
        return cells


def _agree(first: dict[str, float], second: dict[str, float]) -> bool:
    return first.keys() == second.keys() and all(
        isclose(first[name], second[name], rel_tol=1e-6, abs_tol=1e-9) for name in first
    )
