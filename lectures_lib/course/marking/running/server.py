"""A process that imports a sheet's libraries once, and forks a worker for each notebook.

In the sandbox it is process 1, which a worker can neither signal nor read. It never holds a
notebook itself. If a worker leaves any trace, the server ends, and the sandbox with it.
"""

import ctypes
import json
import os
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import psutil

from lectures_lib.course.marking.running.guard import resolve
from lectures_lib.course.marking.running.meter import end_descendants
from lectures_lib.course.marking.running.worker import work
from lectures_lib.course.sheets.shell import Shell

SET_DUMPABLE, SET_CHILD_SUBREAPER = 4, 36  # options of Linux's prctl


def serve(scratch: Path, forks: bool) -> None:
    """Obey the lines of standard input: ``import``, ``run``, and ``clean`` after each run."""
    commands, log = os.fdopen(os.dup(0), "rb", buffering=0), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _prctl(SET_DUMPABLE, os.getpid() != 1)
    _prctl(SET_CHILD_SUBREAPER, True)  # so that no process can leave the family
    shell = Shell.instance(ipython_dir=str(scratch))
    while line := commands.readline():
        verb, argument = json.loads(line)
        if verb == "import":
            for name in argument:
                resolve(name)
        elif verb == "run" and forks:
            before = _traces(scratch)
            worker = _fork(shell, commands, log, scratch)
        elif verb == "run":
            work(shell, _receive(commands, log), log, scratch)
            break
        elif _clean(worker, scratch) and _traces(scratch) == before:
            log.write(f"\n{argument}\n".encode())
            log.flush()
        else:
            break
    end_descendants(os.getpid())
    os._exit(0)


def _fork(shell: Any, commands: BinaryIO, log: BinaryIO, scratch: Path) -> int:
    """Start a worker, and wait until it has read its notebook."""
    wait, done = os.pipe()
    if worker := os.fork():
        os.close(done)
        os.read(wait, 1)
        os.close(wait)
        return worker
    try:
        job = _receive(commands, log)
        os.close(wait)
        os.close(done)
        _prctl(SET_DUMPABLE, True)  # the command reads its use of memory
        work(shell, job, log, scratch)
        signal.pause()  # an early end would look like a crash
    finally:
        os._exit(0)


def _receive(commands: BinaryIO, log: BinaryIO) -> Any:
    log.write(b"ready\n")
    log.flush()
    with commands, open(commands.fileno(), "rb", closefd=False) as buffered:
        return json.loads(buffered.readline())


def _clean(worker: int, scratch: Path) -> bool:
    """End the worker and empty its folder. False if a process or a file stays."""
    os.kill(worker, signal.SIGKILL)
    os.waitpid(worker, 0)
    with suppress(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)
        return False
    with suppress(OSError, RecursionError):
        for path in scratch.iterdir():
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        return True
    return False


def _traces(scratch: Path) -> list[Any]:
    """All else that a worker in the sandbox can change, and that the next would meet."""
    traces: list[Any] = [scratch.stat().st_mode]
    if os.getpid() == 1:
        server = psutil.Process()
        traces += [server.nice(), server.cpu_affinity(), os.sched_getscheduler(0)]
        traces += [path.read_text() for path in Path("/proc/sysvipc").glob("*")]
        traces += [Path("/proc/self/limits").read_text(), os.listxattr(scratch)]
        for top in ("/tmp", "/dev/shm"):
            for folder, inner, files in os.walk(top):
                traces += [sorted(inner + files), Path(folder).stat().st_mode, os.listxattr(folder)]
                paths = (Path(folder, name) for name in inner)
                inner[:] = [path.name for path in paths if path != scratch and not path.is_mount()]
    return traces


def _prctl(option: int, value: bool) -> None:
    if sys.platform == "linux" and ctypes.CDLL(None).prctl(option, int(value), 0, 0, 0):
        raise OSError(f"prctl refused option {option}")
