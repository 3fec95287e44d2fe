"""What passes between the command and a worker, as lines of JSON."""

import base64
import importlib
from pathlib import Path
from typing import Any, NamedTuple

ANSWER, GIVEN, TEST = "answer", "given", "test"


class Cell(NamedTuple):
    """Code to run: the student's, or the sheet's own, of which only a test earns marks.

    ``prelude`` runs before a test, to restore the key. If ``tape`` is empty, what the answers give
    this cell is recorded; if it is full, that is replayed in place of the answers.
    """

    source: str
    role: str = ANSWER
    prelude: str = ""
    tape: list[Any] | None = None


class Setting(NamedTuple):
    """What is the same for everyone who answers a sheet."""

    imports: dict[str, str]  # the sheet's names for what it imports, such as np for numpy
    library: list[str]  # what it uses of those, such as numpy.linalg.eigh
    answer_names: list[str]  # the names that the solutions set
    input_names: list[str]  # and those that they read
    may_change: list[str] | None  # what the solutions alter in libraries; None while they run
    files: dict[str, str]  # in base 64, by their paths from the scratch folder
    secret_files: dict[str, str]  # present only while the sheet's own cells run
    memory: float
    is_confined: bool


class Outcome(NamedTuple):
    """What running a cell gave. ``value`` is the number that it ends in, ``line`` its error's."""

    text: str = ""
    pictures: tuple[str, ...] = ()
    value: float | None = None
    error: str = ""
    line: int = 0
    reported: tuple[tuple[str, float], ...] = ()
    stopped: bool = False
    complaint: str = ""
    changed: tuple[str, ...] = ()
    tape: Any = None

    @classmethod
    def checked(cls, fields: list[Any]) -> "Outcome":
        """From a worker's line, whose types nothing else has to doubt."""
        raw = cls(*fields)
        return cls(
            str(raw.text),
            tuple(map(str, raw.pictures)),
            None if raw.value is None else float(raw.value),
            str(raw.error),
            int(raw.line),
            tuple((str(name), float(value)) for name, value in raw.reported),
            False,
            str(raw.complaint),
            tuple(map(str, raw.changed)),
            raw.tape,
        )


def packed(files: dict[Path, bytes]) -> dict[str, str]:
    """Files for the folder that a notebook runs in."""
    return {f"work/{path.as_posix()}": base64.b64encode(files[path]).decode() for path in files}


def write_files(files: dict[str, str], scratch: Path) -> None:
    """Put a setting's files in place."""
    for name, content in files.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(base64.b64decode(content))
        importlib.invalidate_caches()
