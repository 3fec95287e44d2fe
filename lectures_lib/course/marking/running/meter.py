"""What a family of processes has used, measured so that the machine's load does not count."""

import time
from contextlib import suppress

import psutil

BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
WAITING_FACTOR = 3  # a cell may wait for this many times as long as it may compute


class Meter:
    """Watches a server's newest process, the worker, and all that this goes on to start."""

    def __init__(self, pid: int) -> None:
        self.root = psutil.Process(pid)
        self.family = [self.root, *self.root.children(recursive=True)]
        *self.servers, self.worker = self.family
        self.reset()

    def reset(self) -> None:
        """Start counting for the next cell."""
        self.start = self.computed = self._processor_seconds()
        self.waited, self.last_look = 0.0, time.monotonic()

    def seconds(self) -> float:
        """Processor time, or a third of the time asleep. Time in the queue for a core is free."""
        with suppress(psutil.Error):
            self.family = [self.root, *self.root.children(recursive=True)]
        computed, now = self._processor_seconds(), time.monotonic()
        if computed == self.computed and not any(map(_is_busy, self.family)):
            self.waited += min(now - self.last_look, 1)  # any longer, and we were asleep too
        self.computed, self.last_look = computed, now
        return max(computed - self.start, self.waited / WAITING_FACTOR)

    def exceeds(self, memory: float) -> bool:
        """Whether they hold more bytes than this. Pages that processes share count once."""
        sizes = {}
        for member in self.family:
            with suppress(psutil.Error):
                sizes[member] = 0 if member in self.servers else member.memory_info().rss
        if sum(sizes.values()) > memory:
            for member in sorted(filter(sizes.get, sizes), key=sizes.__getitem__)[:-1]:
                with suppress(psutil.Error):
                    sizes[member] = member.memory_full_info().uss
        return sum(sizes.values()) > memory

    def is_alive(self) -> bool:
        """Whether the worker is still there."""
        with suppress(psutil.Error):
            return self.worker.is_running() and self.worker.status() != psutil.STATUS_ZOMBIE
        return False

    def _processor_seconds(self) -> float:
        seconds = 0.0
        for member in self.family:
            with suppress(psutil.Error):
                seconds += sum(member.cpu_times()[:4])
        return seconds


def _is_busy(process: psutil.Process) -> bool:
    """Whether a thread could run. Only Linux tells: elsewhere every process is "running"."""
    with suppress(psutil.Error):
        threads = process.threads() if psutil.LINUX else []
        return any(psutil.Process(thread.id).status() in BUSY for thread in threads)
    return False


def end_descendants(pid: int) -> None:
    """End all that a process has started, directly or not."""
    with suppress(psutil.Error):
        for member in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                member.kill()
