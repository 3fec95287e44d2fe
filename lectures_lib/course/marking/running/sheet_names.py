"""Keeping the sheet's own names for its own cells, when an answer has used them for its ends."""

import builtins
import dis
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, ModuleType
from typing import Any

from lectures_lib.course.marking.running.guard import MISSING, resolve
from lectures_lib.course.marking.running.messages import Setting


class SheetNames:
    """The names that the sheet's own cells set, or take from Python. To them, they stay so."""

    def __init__(self, namespace: dict[str, Any], setting: Setting) -> None:
        self.namespace, self.inputs = namespace, set(setting.input_names)
        self.answers = set(setting.answer_names) - set(setting.imports)
        imported = {alias: resolve(name) for alias, name in setting.imports.items()}
        at_start = vars(builtins) | namespace
        self.kept = {name: value for name, value in at_start.items() if name[0] != "_"}
        self.kept |= {name: value for name, value in imported.items() if value is not MISSING}
        self.read_by_functions: set[str] = set()

    def read_by(self, cell: tuple[CodeType, ...]) -> set[str]:
        """The names that a cell may read, itself or through the sheet's functions."""
        self.read_by_functions |= global_names(cell, "LOAD_GLOBAL")
        return self.read_by_functions | global_names(cell, "LOAD_NAME")

    @contextmanager
    def restored(self, cell: tuple[CodeType, ...], is_test: bool) -> Iterator[list[str]]:
        """Put the sheet's values in place while a cell runs. Yields the functions replaced."""
        sets, namespace = global_names(cell, "STORE_NAME"), self.namespace
        namespace.update(__name__="__main__", __builtins__=builtins)
        ours = {name: self.kept[name] for name in self.read_by(cell) & self.kept.keys()}
        theirs = {
            name: namespace[name]
            for name in ours.keys() & namespace.keys() - self.answers
            if namespace[name] is not ours[name] and not _is_namesake(namespace[name], name)
        }
        namespace.update({name: ours[name] for name in theirs})
        try:
            yield [name for name in theirs if callable(theirs[name]) and _is_code(ours[name])]
        finally:
            namespace.update({name: theirs[name] for name in theirs.keys() - sets})
            for name in sets & namespace.keys():
                # Data that the solutions work on is the student's to change.
                if _is_code(namespace[name]) or not (is_test or name in self.inputs):
                    self.kept[name] = namespace[name]
                else:
                    self.kept.pop(name, None)


def _is_code(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def _is_namesake(value: Any, name: str) -> bool:
    """As after ``from numpy import *``, whose ``sum`` the student's functions go on to need."""
    origin = getattr(value, "__module__", None) or type(value).__module__
    return (
        callable(value)
        and origin.startswith(("numpy", "math", "scipy"))
        and (getattr(value, "__name__", "").replace("absolute", "abs") == name)
    )


def global_names(codes: tuple[Any, ...], *operations: str) -> set[str]:
    """The names on which code does these operations, in its functions too."""
    names = set()
    for code in codes:
        if isinstance(code, CodeType):
            steps = dis.get_instructions(code)
            names |= {step.argval for step in steps if step.opname in operations}
            names |= global_names(code.co_consts, *operations)
    return names
