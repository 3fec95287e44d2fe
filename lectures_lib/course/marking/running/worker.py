"""The process in which one notebook runs, and reports on each cell."""

import base64
import builtins
import os
import signal
import sys
import time
from json import dumps
from pathlib import Path
from typing import Any, BinaryIO

import psutil

from lectures_lib.course.marking.running.confinement import QUOTA
from lectures_lib.course.marking.running.messages import Cell, Outcome, Setting, write_files
from lectures_lib.course.marking.running.notebook import Notebook


def work(shell: Any, job: dict[str, Any], log: BinaryIO, scratch: Path) -> None:
    """Run a job's cells. The log gets a line at the start and after each, with the next token."""
    setting, cells = Setting(*job["setting"]), [Cell(*cell) for cell in job["cells"]]
    _prepare(scratch, setting)
    notebook = Notebook(shell, setting, cells, scratch)
    tokens, worker = iter(job["tokens"]), psutil.Process()

    def report(outcome: Outcome) -> None:
        if os.getpid() != worker.pid:  # a cell has forked
            os._exit(0)
        while worker.memory_info().rss > setting.memory:
            time.sleep(0.1)  # wait to be stopped here, or the next cell would get the blame
        log.write(f"{next(tokens)} {dumps(outcome)}\n".encode())
        log.flush()

    report(Outcome())
    for cell in cells:
        report(notebook.run(cell))
    report(Outcome(tape=_head_start(scratch) if setting.may_change is None else None))


def _head_start(scratch: Path) -> dict[str, Any]:
    """What the solution had to import and compile, so that no student's run has to."""
    compiled = {
        path.relative_to(scratch).as_posix(): base64.b64encode(path.read_bytes()).decode()
        for path in scratch.glob("compiled/*/*.nb[ci]")
    }
    return {"modules": list(sys.modules), "files": compiled}


def _prepare(scratch: Path, setting: Setting) -> None:
    folder = scratch / "work"
    folder.mkdir()
    write_files(setting.files, scratch)
    os.chdir(folder)
    sys.path.insert(0, str(folder))
    sys.argv = [""]
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if resource.getrlimit(resource.RLIMIT_FSIZE)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_FSIZE, (QUOTA, QUOTA))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    builtins.input = _no_input

    def refuse_notebooks(event: str, arguments: tuple[Any, ...]) -> None:
        is_notebook = event == "open" and str(arguments[0]).endswith(".ipynb")
        if is_notebook and scratch.resolve() not in Path(arguments[0]).resolve().parents:
            raise PermissionError("other notebooks cannot be opened during marking")

    if not setting.is_confined:
        sys.addaudithook(refuse_notebooks)


def _no_input(prompt: object = "") -> str:
    raise EOFError("nobody answers input() during marking")
