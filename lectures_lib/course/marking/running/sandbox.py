"""The command's end of a server: starting it, talking to it, and ending all that it started."""

import json
import os
import secrets
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from lectures_lib.course.marking.running.confinement import SCRATCH
from lectures_lib.course.marking.running.meter import end_descendants

FORKS = hasattr(os, "fork")  # else a server runs one notebook, and is replaced
MAX_LINE = 256 * 2**20
START = """
import pathlib, sys
sys.path += sys.argv[3:]
from lectures_lib.course.marking.running.server import serve
serve(pathlib.Path(sys.argv[1]), sys.argv[2] == "True")
"""
# Of the lecturer's environment, the sandbox gets only what Python's libraries need to load.
INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
ENVIRONMENT = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    **dict.fromkeys(["VECLIB_MAXIMUM_THREADS", "LOKY_MAX_CPU_COUNT", "TQDM_DISABLE"], "1"),
    # A forgotten `%pip install` must not change the packages that the others are marked with.
    **dict.fromkeys(["PIP_DRY_RUN", "PIP_NO_INDEX"], "1"),
    **dict.fromkeys(["PYTHONWARNINGS", "PYTHONOPTIMIZE"], ""),
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "NBGRADER_EXECUTION": "autograde",
}


class Sandbox:
    """A server, behind the command ``confinement`` unless that is empty."""

    def __init__(
        self, confinement: list[str], paths: list[Path], variables: dict[str, str]
    ) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="lectures-", ignore_cleanup_errors=True)
        self.errors = Path(self.folder.name, "errors")
        scratch = SCRATCH if confinement else Path(self.folder.name, "scratch")
        if confinement:
            inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
            inherited["PATH"] = f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin"
        else:
            inherited = dict(os.environ)
            scratch.mkdir()
        own = dict.fromkeys(["HOME", "TMPDIR", "MPLCONFIGDIR"], str(scratch))
        own["NUMBA_CACHE_DIR"] = str(scratch / "compiled")
        arguments = map(str, [sys.executable, "-P", "-c", START, scratch, FORKS, *paths])
        with self.errors.open("wb") as errors:
            self.process: Any = subprocess.Popen(
                [*confinement, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=inherited | ENVIRONMENT | own | variables,
                start_new_session=True,  # Ctrl-C is ours to handle
            )
        self.lines: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._listen, args=[self.process.stdout], daemon=True).start()

    def _listen(self, stream: IO[bytes]) -> None:
        with stream:
            while line := stream.readline(MAX_LINE):
                self.lines.put(line)
        self.lines.put(b"")

    def send(self, message: Any) -> None:
        """Write a line. If the server is gone, `receive` tells."""
        with suppress(OSError, ValueError):
            self.process.stdin.write(f"{json.dumps(message)}\n".encode())
            self.process.stdin.flush()

    def receive(self, seconds: float) -> bytes | None:
        """The next line; empty if the server is gone, and None if it is silent for this long."""
        try:
            return self.lines.get(timeout=seconds)
        except Empty:
            return None if self.process.poll() is None else b""

    def cleaned(self) -> bool:
        """End the notebook that runs, and say whether the server is fit for another."""
        if not FORKS:
            return False
        password = secrets.token_hex()  # made after the fork, so no worker can know it
        self.send(["clean", password])
        while line := self.receive(10):
            if line.strip() == password.encode():
                return True
        return False

    def close(self) -> None:
        """End the server and all that it started."""
        if self.process.poll() is None:
            end_descendants(self.process.pid)
            self.process.kill()
        if sys.platform != "win32" and self.process.returncode is None:
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()
        self.folder.cleanup()
