"""The class list: plain names, a table, or an export of Canvas or Moodle in any language."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from lectures_lib.course.platforms.names import Roster, Student, plain
from lectures_lib.io.read_options import Reading
from lectures_lib.io.table_cells import TOP, sheet_table, text_table
from lectures_lib.io.unpacking import as_text, load

# Headings that identify a student, best first. They include Canvas's and Moodle's.
HEADINGS = (
    *("student", "studentid", "username", "id", "idnumber", "name", "fullname", "studentname"),
    *("sisloginid", "sisuserid", "email", "emailaddress", "identifier"),
    *("students", "names", "login", "user", "userid", "sid", "studentnumber"),
)
NAMES = {"student", "name", "fullname", "studentname", "students", "names"}
NAME_PARTS = ("firstname", "givenname", "lastname", "surname", "familyname")
# These mark the rows that a spreadsheet or Canvas adds.
NO_STUDENT = {"Total", "Totals", "Average"}
NO_STUDENT |= {"Points Possible", "Manual Posting", "Muted", "Student, Test", "Test Student"}
NUMBER = r"\d+(?:[.,]\d+)*"
LATE = re.compile(r"(?i)\d.*\b(late|spät|verspätet|laat|tarde)\b|retard|retraso|ritardo|atras")


def read_roster(path: Path) -> Roster:
    """Read one name a line, or a CSV or Excel table with headings, which may have a title."""
    table = _below_header(path, lambda cell: True)
    if table is None or not _is_worksheet(table):
        table = _below_header(path, lambda cell: plain(cell) in (*HEADINGS, *NAME_PARTS))
    # On its own, "Sid" is somebody's name.
    if table is None or list(map(plain, table.columns)) == ["sid"]:
        table = _plain_list(path)
    return roster_of(table, path)


def _below_header(path: Path, is_heading: Callable[[str], bool]) -> pd.DataFrame | None:
    """The text or workbook below its header, by line number; None if no row has a heading."""

    def score(row: Iterable[str]) -> int:
        return sum(map(is_heading, filter(None, row)))

    data, suffix = load(path, reading := Reading(str(path)))
    if suffix == "xlsx":
        table = sheet_table(data, reading, "")
    else:
        table = text_table(as_text(data, reading), reading, score)
    scores = [score(row) for row in table.cells[:TOP]]
    body, is_table = table.below(scores.index(max(scores))), any(scores) and table.separator != " "
    return pd.DataFrame(body.cells[1:], body.lines[1:], body.cells[0]) if is_table else None


def _plain_list(path: Path) -> pd.DataFrame:
    if path.suffix.lower() == ".xlsx":
        rows = pd.read_excel(path, header=None, dtype=str, na_filter=False).to_numpy().tolist()
    else:  # in a text file, "Noether, Emmy" is one name
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        is_table = path.suffix.lower() in (".csv", ".tsv")
        readings = [[*csv.reader(lines, delimiter=mark)] for mark in ",;\t" * is_table]
        rows = max(readings, key=lambda rows: sum(map(len, rows)), default=[[x] for x in lines])
    names = {}
    for line, row in enumerate(rows, 1):
        if "".join(row).strip() and not row[0].startswith(("# ", "sep=")):
            if any(row[1:]):
                raise ValueError(
                    f"{path}, line {line}: head the column that names the students `student`, "
                    "or give a .txt file with one name a line."
                )
            names[line] = row[0]
    return pd.DataFrame({"student": names}, dtype=object)


def is_canvas(table: pd.DataFrame) -> bool:
    """Whether this is a Canvas gradebook, whose headings are never translated."""
    headings = list(map(plain, table.columns))
    return headings[0] in ("student", "lastname") and {"id", "section"} <= {*headings}


def _is_worksheet(table: pd.DataFrame) -> bool:
    """Moodle's rows start like "Participant 4711", and it has a "Last modified (grade)"."""
    prefixes = {re.sub(r"\d+$", "#", cell) for cell in table.iloc[:, 0]} - NO_STUDENT
    if len(prefixes) != 1 or not re.fullmatch(r"\D{3,}#", prefixes.pop()):
        return False
    has_dates = any(re.search(r"[)）]$", heading) for heading in table.columns[4:])
    first = plain(table.columns[0])
    return first == "identifier" or (has_dates and (first == "id" or first not in HEADINGS))


def moodle_grade_column(table: pd.DataFrame) -> int | None:
    """Where a Moodle worksheet has its grades, told by shape since its headings are translated.

    The grade comes just before the highest possible grade. A sheet graded on a scale has none.
    """
    columns = [column.tolist() for _, column in table.items()] if _is_worksheet(table) else []
    for place in range(len(columns) - 4, 1, -1):
        grades, most, after = columns[place : place + 3]
        if (
            all(re.fullmatch(f"(?:{NUMBER})?", grade) for grade in grades)
            and len(set(most)) == 1
            and re.fullmatch(NUMBER, most[0])
            and not any(re.fullmatch(NUMBER, cell) for cell in after)
        ):
            return place
    return None


def roster_of(table: pd.DataFrame, path: Path) -> Roster:
    """The students in a table of text, whose index holds the lines."""
    headings = list(map(plain, table.columns))
    is_worksheet = _is_worksheet(table)
    if is_worksheet:
        headings = _worksheet_headings(table)
    students, records = {}, {}
    for line, *cells in table.itertuples(name=None):
        row = dict(zip(headings, (" ".join(cell.split()) for cell in cells), strict=True))
        parts = " ".join(filter(None, map(row.get, NAME_PARTS)))
        row.setdefault("student" if is_canvas(table) else "fullname", parts)
        if NO_STUDENT & {*cells[:3]} or (is_canvas(table) and not row["id"]):
            continue
        records[line] = {heading: row[heading] for heading in HEADINGS if row.get(heading)}
        account = f"Canvas {_whole(row['id'])}" if is_canvas(table) else ""
        if is_worksheet:
            account = "Moodle " + re.sub(r"\D", "", row["identifier"])
        names = tuple(text for heading, text in records[line].items() if heading in NAMES)
        ids = tuple(_whole(text) for heading, text in records[line].items() if heading not in NAMES)
        is_late = is_worksheet and bool(LATE.search(row.get("status", "")))
        students[line] = Student(names, ids, account, is_late, line)
    return Roster({name: students[line] for line, name in _row_names(records, path).items()})


def _whole(identifier: str) -> str:
    """pandas saves a column of ids that has a gap as 41.0, and the platform still says 41."""
    return re.sub(r"^(\d+)\.0+$", r"\1", identifier)


def _worksheet_headings(table: pd.DataFrame) -> list[str]:
    """The identifier, the name unless marking is anonymous, details of the user, the status."""
    headings = ["identifier", *map(plain, table.columns[1:])]
    grade = moodle_grade_column(table) or min(4, len(headings))
    for place in range(1, grade):
        cells = table.iloc[:, place]
        if headings[place] in (*HEADINGS, "status"):
            continue
        if cells.str.contains("@").all():
            headings[place] = "emailaddress"
        elif place == 1 and grade > 2 and (2 * cells.nunique() > len(cells) or len(cells) == 2):
            headings[place] = "fullname"
        elif cells.str.fullmatch(r"[\w.-]*\d\w*|").all():
            headings[place] = "sid"
        elif cells.str.contains(" - ").any() and "status" not in headings:
            headings[place] = "status"
    return headings


def _row_names(records: dict[int, dict[str, str]], path: Path) -> dict[int, str]:
    """By the best column that has everybody. Namesakes get an id after their name."""
    columns = {
        heading: {line: record.get(heading, "") for line, record in records.items()}
        for heading in HEADINGS
        if any(heading in record for record in records.values())
    }
    if not columns:
        raise ValueError(f"{path} lists no students.")
    telling = [column for column in columns.values() if not _fault(column)]
    if not telling:
        fault = _fault(next(iter(columns.values())))
        raise ValueError(f"{path}: {fault}. Give each student a name or number of their own.")
    best = next(
        column
        for heading, column in columns.items()
        if column is telling[0] or (heading in NAMES and all(map(plain, column.values())))
    )
    uses = Counter(map(plain, best.values()))
    return {
        line: name if uses[plain(name)] == 1 else f"{name} ({telling[0][line]})"
        for line, name in best.items()
    }


def _fault(column: dict[int, str]) -> str:
    seen: dict[str, int] = {}
    for line, name in column.items():
        if not plain(name):
            return f"line {line} names nobody"
        if seen.setdefault(plain(name), line) != line:
            return f"lines {seen[plain(name)]} and {line} both name {name!r}"
    return ""
