"""Writing and reading tables whose cells may hold anything that a student typed."""

import csv
import io
import re
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

Table = list[list[Any]]
MAX_CELL = 30_000  # characters; Excel holds little more
FORMULA = ("=", "+", "-", "@")


def spreadsheet(table: Table, suffix: str) -> bytes:
    """An Excel or CSV file in which nothing that a student typed is read as a formula."""
    rows = [[_tidy(value) for value in row] for row in table]
    if suffix.lower() == ".xlsx":
        return _excel(rows)
    return csv_text([[_defused(value) for value in row] for row in rows]).encode()


def csv_text(rows: Table, separator: str = ",") -> str:
    """Every cell just as it is."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def read_rows(path: Path, needed: list[str]) -> dict[int, dict[str, str]]:
    """A table that we wrote and the lecturer may have edited, by the number of each row."""
    if path.suffix.lower() == ".xlsx":
        cells = openpyxl.load_workbook(path, data_only=True).worksheets[0].values
        rows = [["" if value is None else str(value) for value in row] for row in cells]
    else:
        rows = [[_restored(value) for value in row] for row in read_csv(path)[0]]
    headings = [heading.strip() for heading in rows[0]] if rows else []
    headings = [name.lower() if name.lower() in needed else name for name in headings]
    if lacking := [name for name in needed if headings.count(name) != 1]:
        raise ValueError(f"The first row of {path} should name the column `{lacking[0]}`, once.")
    return {
        number: {heading: value.strip() for heading, value in zip(headings, row, strict=True)}
        for number, row in enumerate(rows[1:], 2)
        if "".join(row).strip()
    }


def read_csv(path: Path) -> tuple[list[list[str]], str]:
    """Every cell just as it is, in rows as long as the first, and the separator."""
    try:
        text = re.sub(r"\A(sep=.)?[\r\n]*", "", path.read_bytes().decode("utf-8-sig"))
        separator = max(",;\t", key=(text.splitlines() or [""])[0].count)
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))
    except (UnicodeDecodeError, csv.Error) as error:
        raise ValueError(f"{path} is not a CSV file in UTF-8 ({error}). Save it so.") from None
    if not rows:
        raise ValueError(f"{path} is empty.")
    width = len(rows[0])
    for number, row in enumerate(rows, 1):
        if any(row[width:]):
            raise ValueError(
                f"{path}, row {number}, has more cells than the first row, which should hold the "
                f"headings. Does a cell with {separator!r} in it lack its quotation marks?"
            )
    return [(row + [""] * width)[:width] for row in rows], separator


def _tidy(value: Any) -> Any:
    if isinstance(value, str):
        return ILLEGAL_CHARACTERS_RE.sub(" ", value[:MAX_CELL]).encode(errors="replace").decode()
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 6)
    return value


def _defused(value: Any) -> Any:
    is_formula = isinstance(value, str) and value.lstrip().startswith(FORMULA)
    return f"'{value}" if is_formula else value


def _restored(text: str) -> str:
    return text[1:] if text[:1] == "'" and text[1:].lstrip().startswith(FORMULA) else text


def _excel(rows: Table) -> bytes:
    workbook = openpyxl.Workbook()
    for i, row in enumerate(rows, 1):
        for j, value in enumerate(row, 1):
            cell = workbook.active.cell(i, j, value)
            if isinstance(value, str):
                cell.data_type = "s"
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()
