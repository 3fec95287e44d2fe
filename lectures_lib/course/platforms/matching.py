"""A row for each student, with their work. What is not surely anybody's becomes a question."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from nbformat import NotebookNode

from lectures_lib.course.platforms.downloads import Parcel
from lectures_lib.course.platforms.identity import Guess, copy_of, identify, is_decisive, resembles
from lectures_lib.course.platforms.labels import Label
from lectures_lib.course.platforms.names import Roster, Student, is_filler, words
from lectures_lib.course.sheets.sheet import sheet_info

NOBODY = "nobody"
# What a second download or a second attempt gets.
REPEAT = re.compile(r"(?i)(\s*\(\d\d?\)|[ _-]+(v\d+|final|new|old|copy|draft|fixed|updated))+$")


@dataclass
class Submission:
    """A row of the marks. If it is not known whose, ``question`` says why."""

    student: str
    known_as: Student
    parcels: list[Parcel] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    on_roster: bool = False
    question: str = ""
    candidates: list[str] = field(default_factory=list)
    group: list[str] = field(default_factory=list)  # all who share its work, if any do


def match(
    parcels: list[Parcel], roster: Roster, sheet: NotebookNode, settled: dict[str, list[str]]
) -> list[Submission]:
    """A row for each student on the roster, and for each other sender."""
    rows = {name: Submission(name, roster[name], on_roster=True) for name in roster}
    open_parcels = [parcel for parcel in parcels if parcel.label.sender not in settled]
    guesses = _guesses(open_parcels, roster, sheet)
    strays: dict[tuple[str, str], list[Parcel]] = defaultdict(list)
    for parcel in parcels:
        label, guess = parcel.label, guesses.get(parcel.label.sender, Guess([], False))
        students = settled.get(label.sender) or [guess.student or label.sender]
        for student in students:
            if student in rows and (guess.student or label.sender in settled):
                rows[student].parcels.append(parcel)
                if guess.student and not resembles(label, roster[student]):
                    rows[student].notes.append(f"handed in as {label.sender}, perhaps for a group")
            elif student != NOBODY:
                strays[_stem(parcel, parcels, guess)].append(parcel)
    names = Counter(group[0].label.name or stem for (stem, _), group in strays.items())
    for (stem, _), group in strays.items():
        label = group[0].label
        name = label.name if label.account else stem
        if name in rows or names[label.name] > 1 or sum(s == stem for s, _ in strays) > 1:
            name = " ".join([label.name, *label.account.split()[1:]]) or stem
        while name in rows:
            name += " (unmatched)"
        row = rows[name] = Submission(name, Student((label.name or stem,), label.ids), group)
        if roster and label.sender not in settled:
            row.candidates = guesses[label.sender].students
            whom = f"may be {' or '.join(row.candidates)}"
            row.question = whom if row.candidates else "not on the roster"
            row.notes.append(f"unmatched: {row.question}")
    files = defaultdict(set)
    for row in rows.values():
        for upload in (upload for parcel in row.parcels for upload in parcel.uploads):
            files[upload.name].add(row.student)
    for members in (sorted(members) for members in files.values() if len(members) > 1):
        for student in members:
            rows[student].group = members
    return sorted(rows.values(), key=lambda row: (row.student.casefold(), row.student))


def _guesses(parcels: list[Parcel], roster: Roster, sheet: NotebookNode) -> dict[str, Guess]:
    labels = [parcel.label for parcel in parcels]
    fillers = {*words(sheet_info(sheet)["sheet"]), *_common_words(labels, roster)}
    guesses = {label.sender: identify(label, roster, fillers) for label in labels}
    # Two accounts are two people, however alike their names are.
    accounts = Counter((guesses[label.sender].student, label.platform) for label in labels)
    for label in labels:
        student = guesses[label.sender].student
        if student and label.platform and accounts[student, label.platform] > 1:
            guesses[label.sender] = Guess([student], label.account == roster[student].account)
    return guesses | dict(_by_own_mark(parcels, guesses, roster, sheet))


def _by_own_mark(
    parcels: list[Parcel], guesses: dict[str, Guess], roster: Roster, sheet: NotebookNode
) -> Iterator[tuple[str, Guess]]:
    """A personal copy is its owner's, if nobody else sent theirs and no name speaks against it."""
    taken = {guess.student for guess in guesses.values()}
    claims: dict[str, list[Label]] = defaultdict(list)
    for parcel in parcels:
        uploads = [] if guesses[parcel.label.sender].student else parcel.uploads
        owners = {who for one in uploads for who in copy_of(one.notebook, sheet, roster).owners}
        if len(owners) == 1 and (owner := owners.pop()) not in taken:
            claims[owner].append(parcel.label)
    for owner, labels in claims.items():
        for label in labels:
            named = guesses[label.sender].students or [owner]
            is_sure = (
                len({REPEAT.sub("", other.sender) for other in labels}) == 1
                and owner in named
                and resembles(label, roster[owner])
                and not is_decisive(label, roster)
            )
            yield label.sender, Guess([owner] if is_sure else sorted({owner, *named}), is_sure)


def _common_words(labels: Collection[Label], roster: Roster) -> set[str]:
    """Words that most of the class has in its file names, such as the course's."""
    uses = Counter(word for label in labels for word in set(words(label.name)))
    names = {word for student in roster.values() for name in student.names for word in words(name)}
    return {word for word, count in uses.items() if count > max(2, len(labels) / 2)} - names


def _stem(parcel: Parcel, parcels: list[Parcel], guess: Guess) -> tuple[str, str]:
    """The same for ``ada``, ``ada (1)`` and ``ada_final``, unless the copies are two people's."""
    sender, senders = parcel.label.sender, {other.label.sender for other in parcels}
    made_for = min(
        (sheet_info(one.notebook).get("student") or "" for one in parcel.uploads), default=""
    )
    stem = REPEAT.sub("", sender)
    if re.sub(r"-\d+$", "", stem) in senders:  # group-1 and group-2 are two, without a plain group
        stem = re.sub(r"-\d+$", "", stem)
    has_twin = any(other != sender and REPEAT.sub("", other) == stem for other in senders)
    is_a_name = not guess.students and not all(map(is_filler, words(stem)))
    return (stem if has_twin and is_a_name else sender), made_for
