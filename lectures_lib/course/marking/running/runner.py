"""Running many notebooks at once, each in a process of its own, within limits."""

import json
import secrets
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import NamedTuple

import psutil

from lectures_lib.course.marking.running.messages import Cell, Outcome, Setting
from lectures_lib.course.marking.running.meter import Meter
from lectures_lib.course.marking.running.sandbox import Sandbox

MAX_STOPS = 6
MAX_PROCESSES = 128
START_SECONDS = 60
GRACE_SECONDS = 1  # for a cell to give way to an interrupt


class Limits(NamedTuple):
    """Processor seconds for one cell, and GiB of memory for one notebook."""

    seconds: float
    gibibytes: float


class Runner:
    """A few sandboxes, each of which runs one notebook after another. Any thread may use it."""

    def __init__(self, new_sandbox: Callable[[], Sandbox], limits: Limits, n_jobs: int) -> None:
        self.new_sandbox, self.limits = new_sandbox, limits
        self.modules: list[str] = []
        self.lock, self.is_closed = threading.Lock(), False
        self.sandboxes = [new_sandbox() for _ in range(n_jobs)]
        self.free: SimpleQueue[int] = SimpleQueue()
        for number in range(n_jobs):
            self.free.put(number)

    def preload(self, names: list[str]) -> None:
        """Have every server import these, while no notebook runs."""
        self.modules += names
        for sandbox in self.sandboxes:
            sandbox.send(["import", names])

    def run(self, cells: list[Cell], setting: Setting) -> list[Outcome]:
        """The outcome of each cell, and then the worker's last word.

        A cell that takes too long is interrupted, and keeps what it has defined. If that fails,
        or the process is lost, the notebook runs again without the cell.
        """
        cells, outcomes = list(cells), dict[int, Outcome]()
        while _stops(outcomes) < MAX_STOPS:
            with self._sandbox() as sandbox:
                lost = self._attempt(sandbox, cells, setting, outcomes)
            if lost == len(cells) or not cells[lost].source:
                break
            cells[lost] = Cell("")
        not_run = Outcome(error="not run, as too many cells had to be stopped", line=-1)
        return [outcomes.get(position, not_run) for position in range(len(cells) + 1)]

    def _attempt(
        self, sandbox: Sandbox, cells: list[Cell], setting: Setting, outcomes: dict[int, Outcome]
    ) -> int:
        """Fill in the outcomes, and return the position at which the run ended."""
        sandbox.send(["run", None])
        while (line := sandbox.receive(1)) is None:
            pass
        if line != b"ready\n":
            reason = sandbox.errors.read_text(errors="replace")[-2000:]
            raise ValueError(f"Marking could not start Python.\n{reason}")
        meter = Meter(sandbox.process.pid)
        # A line counts only with its token, so nothing that a cell writes is taken for a result.
        start, *tokens = (secrets.token_hex() for _ in range(len(cells) + 2))
        sandbox.send({"cells": cells, "setting": setting, "tokens": [start, *tokens]})
        if (started := self._outcome(sandbox, meter, start, START_SECONDS)).stopped:
            raise ValueError(f"Marking could not start the sheet: {started.error}.")
        # The solution goes first, and so does the importing and compiling for everyone.
        seconds = self.limits.seconds + START_SECONDS * (setting.may_change is None)
        for position, token in enumerate(tokens):
            outcome = self._outcome(sandbox, meter, token, seconds)
            outcomes.setdefault(position, outcome)
            if outcome.error.startswith("timed out") and outcome.stopped and _interrupt(meter):
                outcome = self._outcome(sandbox, meter, token, GRACE_SECONDS)
            if outcome.stopped or _stops(outcomes) >= MAX_STOPS:
                break
        return position

    def _outcome(self, sandbox: Sandbox, meter: Meter, token: str, seconds: float) -> Outcome:
        meter.reset()
        fault = ""
        while not fault:
            is_alive = meter.is_alive()  # asked first: it may write its last line and then end
            line = sandbox.receive(0.1 if is_alive else 1)
            if line:
                with suppress(ValueError, TypeError, OverflowError, RecursionError):
                    if line.startswith(token.encode()):
                        return Outcome.checked(json.loads(line[len(token) :]))
                fault = "it wrote to the record of the run"
            elif line == b"" or not is_alive:
                fault = "the kernel died"
            elif meter.seconds() > seconds:
                fault = f"timed out (limit {seconds:g} s)"
            elif len(meter.family) > MAX_PROCESSES:
                fault = f"started more than {MAX_PROCESSES} processes"
            elif meter.exceeds(self.limits.gibibytes * 2**30):
                fault = f"ran out of memory (limit {self.limits.gibibytes:g} GiB)"
        return Outcome(error=fault, stopped=True)

    @contextmanager
    def _sandbox(self) -> Iterator[Sandbox]:
        number = self.free.get()
        try:
            with self.lock:
                if self.is_closed:
                    raise KeyboardInterrupt
                if self.sandboxes[number].process.poll() is not None:
                    self.sandboxes[number].close()
                    self.sandboxes[number] = self.new_sandbox()
                    self.sandboxes[number].send(["import", self.modules])
            yield self.sandboxes[number]
            if not self.sandboxes[number].cleaned():
                self.sandboxes[number].close()
        finally:
            self.free.put(number)

    def close(self) -> None:
        """End every process that was started."""
        with self.lock:
            self.is_closed = True
            for sandbox in self.sandboxes:
                sandbox.close()


def _stops(outcomes: dict[int, Outcome]) -> int:
    return sum(outcome.stopped for outcome in outcomes.values())


def _interrupt(meter: Meter) -> bool:
    with suppress(psutil.Error):
        if sys.platform != "win32":
            meter.worker.send_signal(signal.SIGINT)
            return True
    return False
