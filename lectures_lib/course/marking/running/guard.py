"""Keeping the libraries and the shell as the tests expect them, whatever a notebook does."""

import builtins
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from operator import is_
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from lectures_lib.course.marking.running.messages import Setting

globals()["__builtins__"] = dict(vars(builtins))  # our own copy, which a notebook does not change

HEAP = 1 << 9  # the flag of a class that is not built into Python
MISSING: Any = object()
BUILTINS = dict(vars(builtins))
# Every test relies on these, whether it names them or not.
PACKAGES = ("builtins", "contextlib", "json", "lectures_lib", "numpy.testing", "unittest")
SHELL_LISTS = ("input_transformers_post", "input_transformers_cleanup", "ast_transformers")


def resolve(name: str) -> Any:
    """Import what a dotted name stands for, if it exists, so that no part of it is lazy."""
    first, *rest = name.split(".")
    with suppress(Exception):
        value = import_module(first)
        for depth, part in enumerate(rest, 1):
            owner, value = value, getattr(value, part, MISSING)
            if value is MISSING:
                value = import_module(".".join([first, *rest[:depth]]))
            if isinstance(owner, ModuleType):
                vars(owner).setdefault(part, value)
        return value
    return MISSING


class Attributes:
    """The functions, classes and constants of one object. ``only`` narrows them to some names."""

    def __init__(self, label: str, owner: Any, only: set[str] | None = None) -> None:
        self.label, self.owner, self.only = label, owner, only
        self.live = vars(owner)
        self.saved = dict(self.live)

    def changed(self) -> list[str]:
        """The names that mean something else now."""
        live, saved = self.live, self.saved
        if len(live) == len(saved) and all(map(is_, live.values(), saved.values())):
            return []
        names = (live.keys() | saved.keys()) if self.only is None else self.only
        return [name for name in names if self._matters(name)]

    def _matters(self, name: str) -> bool:
        old, new = self.saved.get(name, MISSING), self.live.get(name, MISSING)
        if old is new or not name.strip("_"):
            return False
        if old is MISSING:  # it matters if it hides a built-in or an inherited method
            bases = self.owner.__mro__[1:] if isinstance(self.owner, type) else [type(self.owner)]
            hides = name in BUILTINS or any(callable(getattr(base, name, 0)) for base in bases)
            return hides and callable(new)
        is_constant = isinstance(self.owner, ModuleType) and isinstance(old, float | range)
        return callable(old) or is_constant or isinstance(old, ModuleType | property)

    def restore(self, name: str) -> None:
        """Give a name its meaning back."""
        if name in self.saved:
            setattr(self.owner, name, self.saved[name])
        else:
            delattr(self.owner, name)


class Libraries:
    """The shell, and the libraries and files that a sheet uses, as they were before any answer."""

    def __init__(self, shell: Any, setting: Setting, scratch: Path) -> None:
        self.shell, self.may_change = shell, setting.may_change
        self.magics = [(table, dict(table)) for table in shell.magics_manager.magics.values()]
        given = [scratch / name for name in setting.files if name.startswith("work/")]
        self.files = {path: (_stamp(path), path.read_bytes()) for path in given}
        self.lists = {name: list(getattr(shell, name)) for name in SHELL_LISTS}
        named: dict[str, Any] = {}  # by module, the names that matter in it, or None for all
        for name in setting.library:
            resolve(name)
            parts = name.split(".")
            for depth in range(1, len(parts)):
                named.setdefault(".".join(parts[:depth]), set()).add(parts[depth])
        files = (path.split("/")[1] for path in setting.files | setting.secret_files)
        helpers = {name.removesuffix(".py") for name in files} & named.keys()
        whole = tuple(f"{package}." for package in (*PACKAGES, *helpers))
        named |= {name: None for name in sys.modules if f"{name}.".startswith(whole)}
        named |= {"numpy": None, "numpy.linalg": None}
        self.modules = {name: sys.modules[name] for name in named if name in sys.modules}
        self.watched = [Attributes(name, it, named[name]) for name, it in self.modules.items()]
        classes = {*type(shell).__mro__[:2], *self._values(type)}
        self.watched += [Attributes(it.__name__, it) for it in classes if it.__flags__ & HEAP]
        self.watched.append(Attributes("the shell", shell))
        self.functions = {
            function: _behaviour(function)
            for function in self._values(FunctionType)
            if not hasattr(function, "__argmap__")  # networkx compiles these on first use
        }

    def _values(self, kind: type) -> Iterator[Any]:
        for attributes in self.watched:
            for name, value in attributes.saved.items():
                if isinstance(value, kind) and (not attributes.only or name in attributes.only):
                    yield value

    def restore(self) -> list[str]:
        """Undo every change that the solution does not make too, and name it."""
        sys.settrace(None)
        sys.setprofile(None)
        found = []
        for label, undo, arguments in self._changes():
            if self.may_change is None or label not in self.may_change:
                found.append(label)
                if self.may_change is not None:
                    undo(*arguments)
        return found

    def _changes(self) -> Iterator[tuple[str, Any, tuple[Any, ...]]]:
        for attributes in self.watched:
            for name in attributes.changed():
                yield f"{attributes.label}.{name}", attributes.restore, (name,)
        for name, module in self.modules.items():
            if sys.modules.get(name) is not module:
                yield name, sys.modules.__setitem__, (name, module)
        for name, saved in self.lists.items():
            if getattr(self.shell, name) != saved:
                yield f"the shell.{name}", getattr(self.shell, name).__init__, (saved,)
        for table, magics in self.magics:
            for name, magic in magics.items():  # IPython itself replaces those that it loads late
                if getattr(table.get(name), "__module__", "") == "__main__":
                    yield f"%{name}", table.__setitem__, (name, magic)
        for path, (stamp, content) in self.files.items():
            if _stamp(path) != stamp:
                yield path.name, self._rewrite, (path, content)
        for function, saved_behaviour in self.functions.items():
            if not all(map(is_, _behaviour(function), saved_behaviour)):
                yield function.__qualname__, _set_behaviour, (function, *saved_behaviour)

    def _rewrite(self, path: Path, content: bytes) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(content)
        self.files[path] = _stamp(path), content


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ctime_ns, path.stat().st_size) if path.exists() else None


def _behaviour(function: FunctionType) -> tuple[Any, ...]:
    return function.__code__, function.__defaults__, *(function.__kwdefaults__ or {}).values()


def _set_behaviour(function: FunctionType, code: CodeType, defaults: Any, *options: Any) -> None:
    function.__code__, function.__defaults__ = code, defaults
    function.__kwdefaults__ = dict(zip(function.__kwdefaults__ or (), options, strict=False))
