"""`lectures finish`: one total for each student, final feedback, and the gradebook."""

import re
from collections import defaultdict
from pathlib import Path

from lectures_lib.course.marking.feedback import WrittenMark, with_written_marks
from lectures_lib.course.marking.record import Record, Results, read_decisions
from lectures_lib.course.marking.written import CHANGED, GONE, named, read_written
from lectures_lib.course.platforms.gradebook import Total, fill_in
from lectures_lib.course.platforms.labels import Label, moodle_feedback_name
from lectures_lib.course.platforms.names import file_names
from lectures_lib.course.spreadsheets import Table, read_rows, spreadsheet
from lectures_lib.course.writing import Ledger, zipped

MAX_FAULTS = 30


def finish(marks: Path, gradebook: Path | None, column: str | None) -> str:
    """Write the results if every mark is there and possible; else name those that are not."""
    results = Results(marks)
    if not marks.exists():
        raise ValueError(f"There is no {marks}. Run `lectures grade`, or name the file it wrote.")
    record, faults = Record.read(results.record), []
    rows: dict[str, dict[str, str]] = {}
    for number, row in read_rows(marks, ["student", "score", "max_score", "written_max"]).items():
        student, where = named(row["student"], record.students), f"{marks}, row {number}"
        numbers = [_number(row[name]) for name in ("score", "max_score", "written_max")]
        if student in rows or None in numbers or numbers[0] > numbers[1]:  # type: ignore[operator]
            fault = "a second row" if student in rows else f"{row['score']!r} of {row['max_score']}"
            faults.append(f"{where}: {student} has {fault}.")
        rows[student] = row
    written = _written_marks(results, rows, record, faults)
    faults += _open_questions(results, record)
    if faults:
        more = [f"… and {len(faults) - MAX_FAULTS} more."] * (len(faults) > MAX_FAULTS)
        raise ValueError("\n  ".join(["nothing was written.", *faults[:MAX_FAULTS], *more]))

    table: Table = [["student", "total", "max_total", "automatic", "written", "late"]]
    totals, pages, names = [], {}, file_names(rows)
    for student, row in rows.items():
        automatic, by_hand = _number(row["score"]) or 0, sum(m.score for m in written[student])
        most = sum(_number(row[name]) or 0 for name in ("max_score", "written_max"))
        table.append([student, automatic + by_hand, most, automatic, by_hand, row.get("late", "")])
        entry = record.students.get(student)
        labels = (
            [Label("", n, account, tuple(ids)) for n, account, ids in entry.labels] if entry else []
        )
        has_work = bool(automatic + by_hand) or row.get("note") != "no submission"
        totals.append(
            Total(student, [*labels, Label("", student)], automatic + by_hand, most, has_work)
        )
        if (page := results.feedback / f"{names[student]}.html").exists():
            pages[student] = with_written_marks(
                page.read_bytes(), automatic, written[student], most
            )

    files = {results.feedback / f"{names[student]}.html": page for student, page in pages.items()}
    files[results.total] = spreadsheet(table, marks.suffix)
    lines = [
        f"Totals of {len(rows)} students: {results.total}",
        f"Feedback pages: {results.feedback}",
    ]
    returns = {name: entry.feedback_name for name, entry in record.students.items()}
    if gradebook:
        files[results.gradebook], accounts, remarks = fill_in(gradebook, column, totals)
        lines += [f"Gradebook to upload: {results.gradebook}", *remarks]
        for total in totals:
            if total.has_work and (account := accounts.get(total.student, "")).startswith("Moodle"):
                returns[total.student] = moodle_feedback_name(total.student, account)
    if packed := {returns[student]: pages[student] for student in pages if returns.get(student)}:
        files[results.packed] = zipped(packed)
        lines.append(f"Feedback to upload: {results.packed}")
        if left := [t.student for t in totals if t.has_work and not returns.get(t.student)]:
            lines.append(f"Not in it, as the platform has no file of theirs: {'; '.join(left)}")
    Ledger(results.ledger).write(files)
    return "\n".join(lines)


def _written_marks(
    results: Results, students: dict[str, dict[str, str]], record: Record, faults: list[str]
) -> dict[str, list[WrittenMark]]:
    marks: dict[str, list[WrittenMark]] = defaultdict(list)
    for number, row in read_written(results.written).items():
        student, exercise = named(row["student"], students), row["exercise"]
        # A question that was not answered needs no mark.
        score, most = _number(row["score"] or "0" * (not row["answer"])), _number(row["max_score"])
        if row["note"] == GONE:
            continue
        if student not in students:
            fault = f"{results.marks} has no such student."
        elif any(mark.exercise == exercise for mark in marks[student]):
            fault = "this is its second row."
        elif score is None or most is None or score > most:
            wrong = f"{row['score']!r} is not a mark from 0 to {row['max_score']}."
            fault = wrong if row["score"] else "the mark is missing."
        else:
            fault = CHANGED if CHANGED[:22] in row["note"] else ""
        if fault:
            faults.append(f"{results.written}, row {number}: {student}, {exercise}: {fault}")
        marks[student].append(WrittenMark(exercise, score or 0, most or 0, row["comment"]))
    for student, row in students.items():
        entry, most = record.students.get(student), sum(mark.most for mark in marks[student])
        lacking = sorted({*(entry.answers if entry else ())} - {m.exercise for m in marks[student]})
        has_rows = marks[student] or (not entry and _number(row["score"]))
        if lacking or (has_rows and abs(most - (_number(row["written_max"]) or 0)) > 1e-6):
            what = f"no row for {', '.join(lacking)}" if lacking else f"rows out of {most:g} in all"
            faults.append(f"{results.written}: {student} has {what}.")
    return marks


def _open_questions(results: Results, record: Record) -> list[str]:
    if read_decisions(results.matches) != record.decisions:
        return [f"{results.matches} has changed. Run `lectures grade` again."]
    return [
        f"{name} is unmatched ({entry.question}). Settle it in {results.matches}, and mark again."
        for name, entry in record.students.items()
        if entry.question
    ]


def _number(text: str) -> float | None:
    """A mark, with a decimal point or comma."""
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+[.,]?\d*|[.,]\d+", text) else None
