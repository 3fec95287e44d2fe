"""The headings that we know, and where a table starts below its title."""

import re
from collections.abc import Iterable

import numpy as np

from lectures_lib.io.numerals import Cells, is_number, is_value, mostly_numbers
from lectures_lib.io.read_options import Reading, listed
from lectures_lib.io.table_cells import TOP, HeaderScore, Table

# Each pattern is matched against the whole of a heading made plain.
NODE = "(node|vertex|vertices|id|name|key|index|user|person|paper|author|character|gene|protein)"
NODE_WORD = f"({NODE}|actor|friend|student|member|item|page|word|city)+[12ab]?"
SOURCE = "(source|src|from|origin|sender|citing|ego|follower|von|quelle)"
TARGET = "(target|tgt|dst|dest|destination|to|receiver|recipient|cited|alter|followee|nach|ziel)"
PAIRS = ("startid endid", "parent child", "caller callee", "hometeam awayteam", "winner loser")
WEIGHT, TIME = "(edge)?weights?", ".*(year|month|date|time|timestamp)"
ROW_NUMBERS = "|unnamed0|index|id|edgeid"
CLASS_WORDS = ["class", "label", "labels", "gt", "groundtruth", "community", "group", "category"]
CLASS_WORDS += ["cluster", "club", "faction", "department", "partition", "modularityclass"]


def plain(heading: object) -> str:
    """A heading without case, spaces, punctuation and a unit in brackets."""
    return re.sub(r"(?<=.)\([^()]*\)$|[\W_]", "", str(heading)[:200].lower())


def headed(header: Iterable[str], pattern: str) -> list[int]:
    """The columns whose plain heading matches."""
    return [at for at, name in enumerate(header) if re.fullmatch(pattern, plain(name))]


def named_ends(header: list[str] | Cells) -> tuple[int, int] | None:
    """The columns with the usual headings for a source and a target."""
    header = header if len(header) < 100 else []  # a matrix of words has "from" and "to"
    patterns = [[f"{SOURCE}{NODE}*", f"{TARGET}{NODE}*"], *map(str.split, PAIRS)]
    for name in map(plain, header):  # as in "Start station" and "End station"
        if kind := re.fullmatch(f"(?!{TIME}$)(?:source|origin|from|start)(?P<of>.{{4,}})", name):
            patterns.append([name, f"(target|destination|to|end){kind['of']}"])
    found = ([headed(header, pattern) for pattern in pair] for pair in patterns)
    return next(((i[0], j[0]) for i, j in found if i and j), None)


def edge_headings(row: list[str] | Cells) -> int:
    """How surely a row is the header of a list of edges."""
    return 2 * bool(named_ends(row)) + (len(row) < 6 and bool(headed(row[2:], WEIGHT)))


def is_default(header: Iterable[str]) -> bool:
    """Whether the headings are those that pandas and R give to unnamed columns."""
    names = [name for name in header if plain(name) not in ("", "unnamed0")]
    starts = (("", 0), ("V", 1), ("X", 1))
    return any(names == [f"{stem}{at + n}" for at in range(len(names))] for stem, n in starts)


def like_r(name: str) -> str:
    """R turns the headings 7 and Jon Snow into X7 or V7, and Jon.Snow."""
    return re.sub(r"\W", ".", re.sub(r"^[XV](?=\d)", "", name)).casefold()


def labels_match(cells: Cells) -> bool:
    """Whether the first row and the first column name the same nodes, as a matrix's do."""
    if not 2 < cells.shape[1] > len(cells) / 2 or (is_number(cells[0, 0]) and cells[0, -1]):
        return False
    shared = {*map(like_r, cells[0])} & {*map(like_r, cells[1:, 0])}
    return len(shared) >= max(2, cells.shape[1] / 2) and mostly_numbers(cells[1:, 1:])


def recurs(cells: Iterable[str], below: Cells) -> bool:
    """Whether any of the cells appears again."""
    return not (set(cells) - {""}).isdisjoint(below.flat)


def heads_numbers(cells: Cells) -> bool:
    """Whether the first row has a word on top of a column of numbers."""
    return any(not is_value(column[0]) and mostly_numbers(column[1:]) for column in cells.T[:50])


def below_title(table: Table, reading: Reading, score: HeaderScore) -> Table:
    """The table from its known header on, or else from the first row that is like the rest."""
    top = table.cells[:TOP]
    scores, widths = [score(row) for row in top], (top != "").sum(axis=1)
    is_title = (widths == 1) & [not is_number(max(row)) for row in top]
    count = int(np.argmax(scores) if any(scores) else np.argmin(is_title))
    for gap in np.flatnonzero(np.diff(table.lines[: len(top) - 1]) > 1)[:1] + 1:
        unlike = widths[0] != widths[gap] or top[0, 0].endswith(":")
        if unlike and not any(scores) and not any(map(is_number, top[:gap, 0])):
            count = gap + int(np.argmin(is_title[gap:]))
    # A row that names a node of the table is data, however odd it looks.
    if count == 0 or recurs(top[:count, 0], table.cells[count + any(scores) :, :2]):
        return table
    titles = listed(" ".join(filter(None, row)) for row in top[:count])
    reading.note(f"skipped the text above the table: {titles}.")
    return table.below(count).trimmed(reading)


def header_and_body(table: Table, header: bool | None, reading: Reading) -> tuple[list[str], Table]:
    """A heading for each column, empty if it has none, and the rows of data."""
    names, body = list(table.cells[0]), table.below(1 if header else 0)
    reading.require(len(body.cells), "it has a header and no rows. Check the export.")
    last = next(filter(None, body.cells[-1]))
    if headed([last], "(grand|sub)?totals?|summe|gesamt") and last not in body.cells[:-1]:
        raise reading.error(f"{last!r} looks like a row of totals. Delete it.", table.lines[-1])
    if header and not names[-1] and all(body.cells[:, -1]) and not is_number(names[0]):
        counted = all(row == str(at) for at, row in enumerate(body.cells[:50, 0], 1))
        names = ["", *names[:-1]] if counted else names  # R's write.table heads no row numbers
    return names if header else [""] * len(names), body


def chosen_column(choice: str | int, header: list[str], reading: Reading) -> int:
    """The column that the user gave by name or by position."""
    if not isinstance(choice, str):
        found = [choice % len(header)] if -len(header) <= choice < len(header) else []
    else:
        found = [header.index(choice)] if choice in header else headed(header, plain(choice) or "!")
    known = f"one of {listed(header, 12)}" if any(header) else f"0 to {len(header) - 1}"
    reading.require(found, f"there is no column {choice!r}. Give {known}.")
    return found[0]
