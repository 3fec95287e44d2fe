"""`lectures assign` and `lectures check`. Each returns the summary that the command prints."""

from pathlib import Path

from nbgrader.utils import compute_checksum

from lectures_lib.course.platforms.names import Roster, file_names
from lectures_lib.course.platforms.roster import read_roster
from lectures_lib.course.sheets.audit import audit
from lectures_lib.course.sheets.delimiters import refuse_unknown_delimiters
from lectures_lib.course.sheets.files import sheet_files
from lectures_lib.course.sheets.handout import handout
from lectures_lib.course.sheets.loading import load_sheet, validate_metadata
from lectures_lib.course.sheets.readers_copy import without_dead_links
from lectures_lib.course.sheets.sheet import (
    beside,
    cell_id,
    grading,
    is_identity,
    notebook_bytes,
    sheet_info,
)
from lectures_lib.course.writing import write_new
from lectures_lib.numerics.progress import progress


def assign(sheet: str, out: Path, roster: Path | None) -> str:
    """Write one hand-out, or one for each student on the roster."""
    path, solution = load_sheet(sheet)
    validate_metadata(solution, path)
    students = read_roster(roster) if roster else Roster()
    names: dict = file_names(students) if roster else {None: path.stem}
    files, copies = sheet_files(solution, path.parent), {}
    with beside(path):
        for student in progress(names, "Writing hand-outs"):
            copy = without_dead_links(handout(solution, student), files.given)
            if student:
                sheet_info(copy)["ids"] = students[student].fingerprints()
            for cell in filter(cell_id, copy.cells):
                grading(cell).update(checksum=compute_checksum(cell), cell_type=cell.cell_type)
            copies[out / f"{names[student]}.ipynb"] = notebook_bytes(copy)
    refuse_unknown_delimiters(copy)
    write_new(copies | {out / name: content for name, content in files.given.items()})
    lines = [f"Wrote {len(copies)} hand-outs to {out}." if roster else f"Wrote {min(copies)}."]
    if roster and not any(map(is_identity, solution.cells)):
        lines.append("They are all alike, since the sheet has no cell tagged `personal`.")
    lists: dict[str, list] = {
        "With these files": [*files.given],
        "Kept back, as the hand-out does not name them": [*files.for_tests, *files.for_solution],
        "Not handed out, as they lie elsewhere": files.outside,
        "Named in the sheet, but not found beside it": files.missing,
    }
    lines += [f"{what}: {', '.join(map(str, paths))}" for what, paths in lists.items() if paths]
    return "\n".join(lines)


def check(sheet: str) -> str:
    """Try the solution, a blank and every recorded answer against a sheet's tests."""
    path, solution = load_sheet(sheet)
    validate_metadata(solution, path)
    with beside(path):
        trials = list(audit(solution))
        refuse_unknown_delimiters(handout(solution))
    report = "\n".join(
        f"{'ok ' if ok else 'BAD'} {trial}. {why}".strip() for trial, ok, why in trials
    )
    if not all(ok for _, ok, _ in trials):
        raise ValueError(f"{path.name} needs mending.\n{report}")
    return report
