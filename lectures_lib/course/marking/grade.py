"""`lectures grade`: from a download to marks, written answers and a feedback page each."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from pathlib import Path

import joblib
from nbformat import NotebookNode

from lectures_lib.course.marking.feedback import feedback_page
from lectures_lib.course.marking.marker import Marker
from lectures_lib.course.marking.preparation import prepare, seeds_for
from lectures_lib.course.marking.record import (
    Entry,
    Record,
    Results,
    matches_table,
    read_decisions,
    settled,
)
from lectures_lib.course.marking.running.needs import runner_for, setting_for
from lectures_lib.course.marking.running.runner import Limits
from lectures_lib.course.marking.scoring import Marks
from lectures_lib.course.marking.similarity import note_copies
from lectures_lib.course.marking.written import digest, read_written, written_steps, written_table
from lectures_lib.course.platforms.downloads import read_downloads
from lectures_lib.course.platforms.identity import identify
from lectures_lib.course.platforms.matching import Submission, match
from lectures_lib.course.platforms.names import Roster, file_names
from lectures_lib.course.platforms.roster import read_roster
from lectures_lib.course.sheets.files import sheet_files
from lectures_lib.course.sheets.loading import load_sheet
from lectures_lib.course.sheets.personal import identity_source
from lectures_lib.course.sheets.sheet import (
    beside,
    cell_id,
    is_test,
    is_written,
    points,
    sheet_info,
)
from lectures_lib.course.spreadsheets import Table, spreadsheet
from lectures_lib.course.writing import Ledger
from lectures_lib.numerics.progress import progress

FIXED_COLUMNS = ("student", "score", "max_score", "written_max", "note", "late")


def grade(
    sheet: str,
    submissions: list[Path],
    out: Path,
    roster: Path | None,
    due: datetime | None,
    timeout: float,
    memory: float,
    jobs: int | None,
    unconfined: bool,
) -> str:
    """Mark every submission, and return the summary that the command prints."""
    path, solution = load_sheet(sheet)
    results, name = Results(out), sheet_info(solution)["sheet"]
    ours = [*vars(results).values(), path, *filter(None, [roster])]
    students = read_roster(roster) if roster else Roster()
    decisions = read_decisions(results.matches)
    parcels, ignored = read_downloads(submissions, name, students, skip=ours)
    if not parcels and not students:
        raise ValueError(f"{submissions[0]} holds no submissions; expected files like NAME.ipynb.")
    rows = match(parcels, students, solution, settled(decisions, students, results.matches))
    everyone = [prepare(solution, row, due) for row in rows]
    before = Record.read(results.record)
    now = Record(decisions=decisions)
    for row, marks in zip(rows, everyone, strict=True):
        now.students[row.student] = _entry(row, marks, students)
    names = file_names(now.students)
    pages = [results.feedback / f"{names[marks.student]}.html" for marks in everyone]
    ledger = _ledger(results, name, submissions, before, now)
    ledger.check([out, *pages])
    read_written(results.written)  # a fault in it should stop us now, and not after the marking

    seeds = seeds_for(solution, rows, everyone)
    private = [*ours, *submissions, path.parent, Path.cwd()]
    limits = Limits(timeout, memory)
    used = _run(solution, path, everyone, seeds, private, limits, jobs, not unconfined)
    note_copies(solution, everyone)

    files = {
        page: feedback_page(solution, marks) for page, marks in zip(pages, everyone, strict=True)
    }
    files[out] = spreadsheet(_marks_table(solution, used.solution, everyone), out.suffix)
    theirs = {results.matches: spreadsheet(matches_table(rows, decisions), out.suffix)}
    lines = [f"Marks of {len(everyone)} students: {out}", f"Feedback pages: {results.feedback}"]
    if any(map(is_written, solution.cells)):
        table = written_table(everyone, [*read_written(results.written).values()], before, now)
        theirs[results.written] = spreadsheet(table, out.suffix)
        lines.append(f"Written answers to mark: {results.written}")
    ledger.write(files, merged=theirs | {results.record: now.content()})
    ledger.remove_others(results.feedback.glob("*.html"), files)
    ledger.remove_others([results.total, results.gradebook, results.packed], files)
    lines += used.remarks
    if noted := sum(bool(marks.notes) for marks in everyone):
        lines.append(f"Rows with a note to read: {noted}")
    if unmatched := sum(bool(row.question) for row in rows):
        lines.append(
            f"Unmatched: {unmatched}. Say whose they are in {results.matches}, and mark again."
        )
    if not roster and any("the copy made for" in note for m in everyone for note in m.notes):
        lines.append("Some copies were made for another name. Add --roster to tell whose they are.")
    if ignored:
        lines.append(f"Ignored, as they are not notebooks: {', '.join(ignored)}")
    return "\n".join(lines)


def _run(
    sheet: NotebookNode,
    path: Path,
    everyone: list[Marks],
    seeds: dict[str, int],
    private: list[Path],
    limits: Limits,
    jobs: int | None,
    is_confined: bool,
) -> Marker:
    files = sheet_files(sheet, path.parent)
    setting = setting_for(sheet, files, limits, is_confined)
    to_run = [marks for marks in everyone if marks.steps]
    n_jobs = max(1, min(jobs or joblib.cpu_count(), len(to_run)))
    runner = runner_for(sheet, setting, files.outside, private, limits, n_jobs)
    with ThreadPoolExecutor(n_jobs) as pool, closing(runner):
        with beside(path):
            identities = {seed: identity_source(sheet, seed) for seed in {0, *seeds.values()}}
        used = Marker(sheet, files, setting, runner, identities[0])
        marked = pool.map(lambda marks: used.mark(marks, identities[seeds[marks.student]]), to_run)
        list(progress(marked, "Marking", total=len(to_run)))
    return used


def _entry(row: Submission, marks: Marks, roster: Roster) -> Entry:
    known, senders = row.known_as, [parcel.label.sender for parcel in row.parcels]
    labels = [(name, known.account, list(known.ids)) for name in known.names or [row.student]]
    feedback_name = ""
    if marks.upload:
        label = marks.upload.label
        # A group's file is under one member's account, which says nothing of the others.
        if not row.group or identify(label, roster).student == row.student:
            labels.insert(bool(known.account), (label.name, label.account, list(label.ids)))
            feedback_name = label.feedback_name
    answers = {step.name: digest(step) for step in written_steps(marks)}
    return Entry(senders, labels, feedback_name, answers, row.question)


def _ledger(
    results: Results, sheet: str, sources: list[Path], before: Record, now: Record
) -> Ledger:
    """Refuse to replace the marks of another sheet, or of work that this run lacks."""
    places = [str(source.resolve()) for source in sources]
    ledger = Ledger(results.ledger)
    earlier_sheet, _, earlier_places = ledger.job.removeprefix("marking ").partition(" in ")
    senders = {sender for entry in now.students.values() for sender in entry.senders}
    lost = [name for name, entry in before.students.items() if {*entry.senders} - senders]
    is_same_work = {*earlier_places.split(" and ")} <= {*places} or (before.students and not lost)
    if ledger.job and (results.marks.exists() or results.written.exists()):
        if earlier_sheet != sheet:
            raise ValueError(f"{results.marks} is from {ledger.job}. Choose another --out.")
        if not is_same_work and earlier_places != " and ".join(places):
            raise ValueError(
                f"{results.marks} is from {ledger.job}, and has work that these submissions lack. "
                "Name the earlier ones too, or choose another --out."
            )
    ledger.job = f"marking {sheet} in {' and '.join(places)}"
    return ledger


def _marks_table(sheet: NotebookNode, solution: Marks, everyone: list[Marks]) -> Table:
    """Automatic marks in all and by test, any reported scores, and the notes."""
    tests = {cell_id(cell): points(cell) for cell in sheet.cells if is_test(cell)}
    written = sum(points(cell) for cell in sheet.cells if is_written(cell))
    columns = [f"{name} (exercise)" if name in FIXED_COLUMNS else name for name in tests]
    taken, scores = {*columns, *FIXED_COLUMNS}, list(solution.reported)
    columns += [f"{name} (reported)" if name in taken else name for name in scores]
    table: Table = [[*FIXED_COLUMNS[:3], *columns, *FIXED_COLUMNS[3:]]]
    for marks in everyone:
        earned = [marks.earned.get(name, 0) for name in tests]
        row: list = [marks.student, sum(earned), sum(tests.values()), *earned]
        row += [*map(marks.reported.get, scores), written, "; ".join(marks.notes)]
        table.append([*row, "late" if marks.is_late else ""])
    return table
