"""Whom a label or a personal copy stands for. Ids decide first, then a unique whole name."""

import re
from collections.abc import Collection
from typing import NamedTuple

from nbformat import NotebookNode

from lectures_lib.course.platforms.labels import Label
from lectures_lib.course.platforms.names import Roster, Student, plain, words
from lectures_lib.course.sheets.personal import student_seed
from lectures_lib.course.sheets.sheet import sheet_info


class Guess(NamedTuple):
    """Whom a name may mean. It is a match only if it is sure, and of one student."""

    students: list[str]
    is_sure: bool

    @property
    def student(self) -> str | None:
        """The match, if there is one."""
        return self.students[0] if self.is_sure and len(self.students) == 1 else None


class Copy(NamedTuple):
    """A hand-out's own mark: its seed, the name that it was made for, and whom that may mean."""

    seed: int
    name: str
    owners: list[str]


def identify(label: Label, roster: Roster, fillers: Collection[str] = ()) -> Guess:
    """Whom a label means, by its ids and then by its name."""
    named = Guess(*roster.named_in(label.name, fillers))
    for name, student in roster.items():
        if label.account and student.account == label.account:
            # Moodle names a group's folder by the group's number, which may be a student's too.
            return Guess([name], label.platform != "Moodle" or resembles(label, student))
    if is_decisive(label, roster):
        return Guess(named.students, False)
    for text in label.ids:
        holders = [name for name in roster.called(text) if plain(text) in _spellings(name, roster)]
        if len(holders) == 1 and holders[0] in named.students:
            return Guess(holders, True)
        # A short number may be any list's, and counts only where no name speaks against it.
        if len(holders) == 1 and (len(text) > 4 or _is_nameless(roster[holders[0]])):
            return Guess(holders + named.students, not named.students)
    return named


def copy_of(notebook: NotebookNode, sheet: NotebookNode, roster: Roster) -> Copy:
    """From the metadata or, where an editor has dropped that, from the first cell."""
    if name := sheet_info(notebook).get("student") or "":
        seed = student_seed(sheet, name)
    else:
        code = "\n".join(cell.source for cell in notebook.cells)
        typed = re.search(r"^SEED = (\d{1,9})\nKEY = check.Key\(\{", code, re.MULTILINE)
        seed = int(typed[1]) if typed else 0
        aliases = (alias for student in roster for alias in roster.aliases(student) if seed)
        name = next((alias for alias in aliases if student_seed(sheet, alias) == seed), "")
    owners, is_sure = roster.named_in(name, ())
    ids = str(sheet_info(notebook).get("ids"))
    by_id = [who for who in owners if any(mark in ids for mark in roster[who].fingerprints())]
    return Copy(seed, name, (by_id or owners) if is_sure else [])


def is_decisive(label: Label, roster: Roster) -> bool:
    """Whether another account means another person. Moodle's numbers change with the assignment."""
    accounts = (student.account for student in roster.values())
    return label.platform == "Canvas" and any(one.startswith("Canvas") for one in accounts)


def _spellings(name: str, roster: Roster) -> set[str]:
    return set(map(plain, roster.aliases(name)))


def _is_nameless(student: Student) -> bool:
    return not any(" " in name for name in student.names)


def resembles(label: Label, student: Student) -> bool:
    """Whether nothing speaks against this being the name that a platform has for the student."""
    name = plain(label.name)
    parts = [word for text in student.names for word in words(text) if len(word) > 1]
    is_anonymous = any(plain(text).startswith(name) for text in student.ids)
    return (
        not label.account or _is_nameless(student) or is_anonymous or any(p in name for p in parts)
    )
