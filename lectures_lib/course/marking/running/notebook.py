"""A notebook as it runs: answers in IPython, and the sheet's own cells beside it."""

import builtins
import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from lectures_lib.course.marking.running.guard import Libraries
from lectures_lib.course.marking.running.messages import (
    ANSWER,
    TEST,
    Cell,
    Outcome,
    Setting,
    write_files,
)
from lectures_lib.course.marking.running.sheet_names import SheetNames
from lectures_lib.course.sheets.execution import Compiled, compile_cell, execute
from lectures_lib.course.sheets.shell import MAX_TEXT, Screen, Shell

globals()["__builtins__"] = dict(vars(builtins))  # our own copy, which a notebook does not change

SHEET_CELL = "<a cell of the sheet>"
COURSE = "lectures_lib.course"
OURS = (f"{COURSE}.marking", f"{COURSE}.sheets.execution", f"{COURSE}.sheets.shell")


class Notebook:
    """All that judges the answers is set up here, before the first of them runs."""

    def __init__(self, shell: Any, setting: Setting, cells: list[Cell], scratch: Path) -> None:
        self.shell, self.namespace, self.setting = shell, shell.user_ns, setting
        self.scratch, self.reported = scratch, dict[str, float]()
        sources = {
            text for cell in cells if cell.role != ANSWER for text in (cell.source, cell.prelude)
        }
        self.compiled = {source: compile_cell(source, SHEET_CELL) for source in sources}
        if any(cell.tape is not None for cell in cells):
            from lectures_lib.course.marking.running.replay import Tape

            self.tape = Tape()
        # A notebook that imports the marking code gets a copy, which it is free to change.
        for name in [name for name in sys.modules if name.startswith(OURS)]:
            package, _, last = name.rpartition(".")
            vars(sys.modules.get(package, sys)).pop(last, None)
            del sys.modules[name]
        with _files(setting.secret_files, scratch):
            self.libraries = Libraries(shell, setting, scratch)
            self.names = SheetNames(self.namespace, setting)
        self.check = sys.modules.get("lectures_lib.course.check")

    def run(self, cell: Cell) -> Outcome:
        """Run a cell, and undo what it did to the libraries and the shell."""
        if not cell.source.strip():
            return Outcome()
        screen = Shell.screen = Screen()
        with redirect_stdout(screen), redirect_stderr(screen):
            try:
                outcome = self._answer(cell) if cell.role == ANSWER else self._sheet_cell(cell)
            except BaseException as error:
                outcome = self._failure(error)
        changed = self.libraries.restore()
        if changed and cell.role == TEST and self.setting.may_change is not None:
            outcome = Outcome(error=f"Your code changed {changed[0]} while the test ran.", line=-1)
        if cell.role == TEST:
            self.reported.update(outcome.reported)
        return outcome._replace(
            text="" if screen.closed else screen.getvalue(),
            pictures=tuple(screen.pictures),
            changed=(*outcome.changed, *changed),
        )

    def _answer(self, cell: Cell) -> Outcome:
        self.shell.run_cell(cell.source).raise_error()
        return Outcome()

    def _sheet_cell(self, cell: Cell) -> Outcome:
        code, replaced = self.compiled[cell.source], []
        execute(self.compiled[cell.prelude], self.namespace)
        scores: Any = dict(self.reported)  # of the tests passed so far, which this may add up
        if self.check:
            vars(self.check)["reported"] = scores
        try:
            with ExitStack() as stack:
                stack.enter_context(_files(self.setting.secret_files, self.scratch))
                replaced = stack.enter_context(self.names.restored(code, cell.role == TEST))
                tape = None if cell.tape is None else stack.enter_context(self._taped(cell, code))
                result = execute(code, self.namespace)
        except BaseException as error:
            return self._failure(error)._replace(changed=tuple(replaced))
        finally:
            if "matplotlib.pyplot" in sys.modules:
                sys.modules["matplotlib.pyplot"].close("all")
        return Outcome(
            value=result.number if cell.role == TEST else None,
            complaint=result.complaint,
            reported=tuple(item for item in scores.items() if item not in self.reported.items()),
            changed=tuple(replaced),
            tape=tape,
        )

    @contextmanager
    def _taped(self, cell: Cell, code: Compiled) -> Iterator[list[Any]]:
        """Record what a cell takes from the answers, or replay that in their place."""
        tape, namespace = self.tape, self.namespace
        if cell.tape:
            names, *tape.entries = cell.tape
            namespace.update({name: tape.replay() for name in names if name in self.names.answers})
            yield []
            return
        names = sorted(self.names.read_by(code) & self.names.answers & namespace.keys())
        answers, tape.entries = {name: namespace[name] for name in names}, [names]
        stand_ins = {name: tape.record(partial(answers.get, name)) for name in names}
        namespace.update(stand_ins)
        try:
            yield tape.entries
        finally:
            namespace.update({k: answers[k] for k in names if namespace.get(k) is stand_ins[k]})

    def _failure(self, error: BaseException) -> Outcome:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == SHEET_CELL]
        kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
        is_explained = self.check and isinstance(error, self.check.WrongAnswer)
        message = str(error) if is_explained else f"{kind}: {error}"
        message = "\n".join([message.strip(": ") or kind, *getattr(error, "__notes__", [])])
        return Outcome(error=message[:MAX_TEXT], line=lines[0] if lines else 0)


@contextmanager
def _files(files: dict[str, str], scratch: Path) -> Iterator[None]:
    write_files(files, scratch)
    try:
        yield
    finally:
        for name in files:
            (scratch / name).unlink(missing_ok=True)
