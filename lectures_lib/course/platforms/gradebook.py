"""Filling in the lecturer's own export, so that the platform takes it back as it is."""

import re
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from lectures_lib.course.platforms.identity import identify, is_decisive
from lectures_lib.course.platforms.labels import Label
from lectures_lib.course.platforms.names import Roster, plain
from lectures_lib.course.platforms.roster import (
    NUMBER,
    is_canvas,
    moodle_grade_column,
    roster_of,
)
from lectures_lib.course.spreadsheets import csv_text, read_csv

CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")


class Total(NamedTuple):
    """One student's mark, out of ``most``, with the labels that they go by, best first."""

    student: str
    labels: list[Label]
    points: float
    most: float
    has_work: bool


class Filled(NamedTuple):
    """The file, the account that it has for each student, and what the lecturer should know."""

    content: bytes
    accounts: dict[str, str]
    remarks: list[str]


def fill_in(path: Path, column: str | None, totals: list[Total]) -> Filled:
    """Change one column. A student who is not surely in the file is named, and left out."""
    rows, separator = read_csv(path)
    table = pd.DataFrame(rows[1:], range(2, len(rows) + 1), rows[0], dtype=object)
    table = table.map(lambda cell: " ".join(cell.split())).rename(columns=str.strip)
    table = table[table.ne("").any(axis=1)]
    place, highest = _column(table, column, path)
    roster = roster_of(table, path)
    found = {total.student: _find(total, roster) for total in totals}
    has_commas = "," in highest[-3:] if highest else separator == ";"
    most = float(re.sub(r"[.,](?=.*[.,])", "", highest).replace(",", ".") or 0)
    accounts, lost, kept = {}, [], []
    for total in totals:
        if (name := found[total.student]) is None or [*found.values()].count(name) > 1:
            lost += [total.student] * total.has_work
            continue
        row, accounts[total.student] = rows[roster[name].line - 1], roster[name].account
        was = row[place].strip().upper()
        if was in ("EX", "N/A") or (was not in ("", "-") and not total.has_work):
            kept.append(f"{total.student} ({row[place]})")
        else:
            grade = f"{total.points * (most / total.most if most and total.most else 1):.2f}"
            row[place] = grade.replace(".", ",") if has_commas else grade
    if not accounts:
        raise ValueError(f"{path} has none of these students. Is it this course's export?")
    remarks = [f"Filled in the column {rows[0][place]!r}."]
    if not highest:
        remarks.append(f"It states no maximum, so the totals stay out of {totals[0].most:g}.")
    elif most and most != totals[0].most:
        remarks.append(
            f"It is out of {most:g}, so the totals out of {totals[0].most:g} are scaled."
        )
    lists = {
        "Enter these by hand, as no row is surely theirs": lost,
        "Left as they were, as excused or graded with nothing handed in": kept,
        "Rows that got no mark": [name for name in roster if name not in found.values()],
    }
    remarks += [f"{what}: {'; '.join(names)}" for what, names in lists.items() if names]
    encoding = "utf-8-sig" if path.read_bytes().startswith(b"\xef\xbb\xbf") else "utf-8"
    return Filled(csv_text(rows, separator).encode(encoding), accounts, remarks)


def _find(total: Total, roster: Roster) -> str | None:
    for label in total.labels:
        guess = identify(label, roster)
        if guess.student or is_decisive(label, roster):
            return guess.student
    return None


def _column(table: pd.DataFrame, wanted: str | None, path: Path) -> tuple[int, str]:
    """The place of the assignment's column, and its highest grade as written, if it has one."""
    headings = list(table.columns)
    if table.empty:
        raise ValueError(f"{path} lists no students.")
    if (place := moodle_grade_column(table)) is not None:
        return place, table.iloc[0, place + 1]
    titles = {place: {heading} for place, heading in enumerate(headings)}
    if is_canvas(table):
        found = enumerate(map(CANVAS_ASSIGNMENT.fullmatch, headings))
        titles = {place: {it[0], it[1], it[2]} for place, it in found if it}
        titles = {
            k: titles[k] for k in titles if not re.search(r"(Score|Points|Grade) \(", headings[k])
        }
    places = [k for k in titles if wanted is None or plain(wanted) in map(plain, titles[k])]
    if len(places) != 1:
        raise ValueError(
            f"Say with --column which column of {path} is this sheet's: "
            f"{', '.join(repr(headings[place]) for place in titles) or 'it has no assignment'}. "
            "The file should be a Canvas gradebook, or a Moodle grading worksheet in points, "
            "as it was exported: with the headings in its first row, and no rows added."
        )
    possible = table[table.iloc[:, 0] == "Points Possible"].iloc[:, places[0]].tolist()
    return places[0], next((text for text in possible if re.fullmatch(NUMBER, text)), "")
