"""The running library as a wheel. It is on no index, so a copy of the course must carry it."""

import base64
import csv
import hashlib
import io
from importlib.metadata import distribution, version
from pathlib import Path

from lectures_lib.course.sheets.sheet import files_under
from lectures_lib.course.writing import zipped

PACKAGE = Path(__file__).parents[1]
WHEEL_FILE = "Wheel-Version: 1.0\nGenerator: lectures\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def wheel_name() -> str:
    """The name of the wheel's file."""
    return f"{_stem()}-py3-none-any.whl"


def library_wheel(course_files: dict[Path, bytes]) -> bytes:
    """The content of a wheel that carries these files for ``lectures init``."""
    installed, about = distribution("lectures-lib"), f"{_stem()}.dist-info"
    files = {name.as_posix(): content for name, content in files_under([PACKAGE]).items()}
    for name, content in course_files.items():
        files[f"{PACKAGE.name}/course/files/{name.as_posix()}"] = content
    for part in "METADATA", "entry_points.txt":
        files[f"{about}/{part}"] = (installed.read_text(part) or "").encode()
    files[f"{about}/WHEEL"] = WHEEL_FILE.encode()

    record = io.StringIO()
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        csv.writer(record).writerow([path, f"sha256={digest}", len(content)])
    files[f"{about}/RECORD"] = f"{record.getvalue()}{about}/RECORD,,\n".encode()
    return zipped(files)


def _stem() -> str:
    return f"lectures_lib-{version('lectures-lib')}"
