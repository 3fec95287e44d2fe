"""Writing a command's files without ever replacing somebody's work."""

import hashlib
import io
import json
import zipfile
from collections.abc import Container, Iterable, Mapping
from pathlib import Path


def write_file(path: Path, content: bytes) -> None:
    """Write all of a file or none of it, even if interrupted."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def write_new(files: Mapping[Path, bytes]) -> None:
    """Write the files, unless one of them is already there with other content."""
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise ValueError(f"{path} exists and differs. Move it away, or choose another --out.")
    for path, content in files.items():
        write_file(path, content)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The content of a zip of these files."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


class Ledger:
    """A record of the files that a job wrote, so that it replaces its own and no others."""

    def __init__(self, path: Path) -> None:
        jobs: dict[str, list[str]] = json.loads(path.read_bytes()) if path.exists() else {}
        self.path, self.job = path, next(reversed(jobs), "")
        self.digests = {digest for digests in jobs.values() for digest in digests}

    def check(self, paths: Iterable[Path]) -> None:
        """Refuse if one of these exists and is not exactly as a run left it."""
        for path in paths:
            if path.exists() and _digest(path.read_bytes()) not in self.digests:
                raise ValueError(
                    f"{path} has been edited, or was not written by this command. "
                    "Move it away, so that it is kept, and try again."
                )

    def write(self, files: Mapping[Path, bytes], merged: Mapping[Path, bytes] = {}) -> None:
        """Record the files first, so that a run that is cut short can be repeated.

        Those in ``merged`` may have been edited: their new content has all the edits.
        """
        self.check(files)
        self.digests |= set(map(_digest, files.values()))
        write_file(self.path, json.dumps({self.job: sorted(self.digests)}).encode())
        for path, content in {**files, **merged}.items():
            write_file(path, content)

    def remove_others(self, paths: Iterable[Path], current: Container[Path]) -> None:
        """Remove what an earlier run left and is out of date, unless it has been edited."""
        for path in paths:
            if path not in current and path.exists() and _digest(path.read_bytes()) in self.digests:
                path.unlink()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
