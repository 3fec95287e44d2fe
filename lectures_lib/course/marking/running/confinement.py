"""The sandbox that students' code runs in, made by bubblewrap. What is not listed is not there."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[3]
SCRATCH = Path("/tmp/marking")  # on the sandbox's own /tmp, which is in memory
QUOTA = 256 * 2**20
PROGRAMS = ("bin", "sbin", "lib", "lib64", "libexec", "share", "pyvenv.cfg")
SYSTEM = ("/etc/ld.so.cache", "/etc/alternatives", "/etc/localtime")
ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--as-pid-1", "--die-with-parent", "--new-session"),
)
WAYS_ON = """There are three ways on:
  1. On Linux, install bubblewrap 0.8 or later, as with `sudo apt install bubblewrap`. It needs \
user namespaces, which Ubuntu 24.04 and most containers must be told to allow.
  2. On macOS or Windows, mark in a Linux virtual machine, such as WSL 2.
  3. Add --unconfined. The students' code can then read, change and send all that you can."""


def confinement(readable: Iterable[Path], private: Iterable[Path], room: int) -> list[str]:
    """The start of a command that sees Python and ``readable``, and can write ``room`` bytes.

    A ``private`` path is covered up if it lies within one that can be read.
    """
    tool = shutil.which("bwrap") if sys.platform == "linux" else None
    if tool is None:
        raise ValueError(f"the students' code cannot be confined without bubblewrap. {WAYS_ON}")
    shown = sorted(path for path in {*_python(), *readable} if path.exists())
    command = [tool, *ISOLATION, "--proc", "/proc", "--dev", "/dev"]
    for folder in ("/tmp", "/dev/shm"):
        command += ["--size", str(room), "--tmpfs", folder]
    for path in shown:
        if not any(path.is_relative_to(other) for other in shown if other != path):
            command += ["--ro-bind", str(path), str(path)]
    # An installed wheel holds the book's solutions. The system's fonts would only slow the start.
    wheels = [folder / "lectures_lib" for folder in site_folders()]
    hidden = [Path("/usr/share/fonts"), *(each / "course" / "files" for each in (PACKAGE, *wheels))]
    for place in _places([*hidden, *private], shown):
        if Path(place).is_dir():
            command += ["--tmpfs", place, "--remount-ro", place]
        else:
            command += ["--ro-bind", os.devnull, place]
    command += ["--dir", str(SCRATCH), "--chdir", "/", "--remount-ro", "/dev", "--remount-ro", "/"]
    trial = subprocess.run([*command, sys.executable, "-IS", "-c", ""], capture_output=True)
    if trial.returncode:
        reason = trial.stderr.decode(errors="replace").strip()
        raise ValueError(f"the students' code cannot be confined here ({reason}). {WAYS_ON}")
    return command


def site_folders() -> list[Path]:
    """Where this Python's packages are installed."""
    own = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [Path(folder) for folder in (*own, *site.getsitepackages())]


def _python() -> list[Path]:
    """Parts of each prefix only: an environment can share its folder with the lecturer's files."""
    prefixes = {Path(prefix) for prefix in ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)}
    link = Path(sys.executable)
    if link.is_symlink():
        prefixes |= {(link.parent / link.readlink()).parents[1], link.resolve().parents[1]}
    parts = [prefix / part for prefix in prefixes for part in PROGRAMS]
    return [*parts, *map(Path, SYSTEM), *site_folders(), PACKAGE]


def _places(private: Iterable[Path], shown: list[Path]) -> list[str]:
    """Wherever these would be seen, under any name, but not within one another."""
    places = {
        root / path.resolve().relative_to(root.resolve())
        for path in private
        for root in shown
        if path.exists() and root.resolve() in path.resolve().parents
    }
    places = {place for place in places if not any(root.is_relative_to(place) for root in shown)}
    return sorted(str(place) for place in places if places.isdisjoint(place.parents))
