"""Checking a number that was worked out by hand, without showing the right one."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np

from lectures_lib.course.sheets.failure import WrongAnswer, numbers

# Values are counted in tenths of the last decimal asked for, so rounding moves one by up to 5.
SLACK = range(-6, 7)
ROUNDED_AWAY = np.linspace(-0.5, 0.5, 21)  # of the last decimal, which a repair may magnify
ANY_ORDER = "set "


class Key:
    """Fingerprints of the right answers.

    ``Key()``, in a solution notebook, records every answer that it is shown. A hand-out holds
    ``Key(fingerprints)``, recorded with that student's seed, which compares.
    """

    just_recorded: ClassVar[list[str]] = []  # so that nothing recorded is called correct

    def __init__(self, fingerprints: Mapping[str, str] | None = None) -> None:
        self.recording = fingerprints is None
        self.fingerprints = dict(fingerprints or {})
        self.just_recorded.clear()

    def check(
        self,
        name: str,
        answer: Any,
        hint: str = "",
        *,
        decimals: int = 2,
        mistakes: Mapping[str, Callable[[Any], Any]] | None = None,
    ) -> None:
        """Compare a number, a list or a set of numbers, or a word with the solution's.

        ``mistakes`` maps a message to the repair of that mistake, such as ``lambda x: 2 * x``.
        The message is shown only if the repaired answer is right.
        """
        entries = _entries(name, answer, decimals)
        if self.recording:
            recorded = " ".join(_fingerprint(name, *entry) for entry in enumerate(entries))
            self.fingerprints[name] = ANY_ORDER * isinstance(answer, set | frozenset) + recorded
            self.just_recorded.append(name)
        if fault := self._fault(name, entries):
            for message, repair in (mistakes or {}).items():
                repaired = _repaired(name, answer, repair, decimals)
                if any(not self._fault(name, guess) for guess in repaired):
                    hint = message
            raise WrongAnswer(f"{fault} {hint}".strip())

    def _fault(self, name: str, entries: list[Any]) -> str:
        if self.fingerprints[name].startswith(ANY_ORDER):
            entries = sorted(entries)
        right = self.fingerprints[name].removeprefix(ANY_ORDER).split()
        if len(entries) != len(right):
            return f"{name} has the wrong number of entries."
        for place, entry in enumerate(entries):
            near = [entry] if isinstance(entry, str) else [entry + step for step in SLACK]
            if not any(_fingerprint(name, place, value) == right[place] for value in near):
                return f"{name if len(right) == 1 else f'Entry {place} of {name}'} is not right."
        return ""


def _repaired(
    name: str, answer: Any, repair: Callable[[Any], Any], decimals: int
) -> list[list[Any]]:
    """The entries after a repair, for each value that the answer may have had before rounding."""
    guesses = []
    with suppress(WrongAnswer), np.errstate(all="ignore"):  # a word has no repair
        x = numbers(answer, name)
        was_rounded = (x == x.round(decimals)) & (x != x.round())
        for cut in ROUNDED_AWAY if was_rounded.any() else [0]:
            with suppress(ArithmeticError, IndexError, ValueError, WrongAnswer):
                unrounded = x + was_rounded * cut / 10**decimals
                guesses.append(_entries(name, repair(unrounded), decimals))
    return guesses


def _entries(name: str, answer: Any, decimals: int) -> list[Any]:
    if isinstance(answer, str):
        return [answer.strip().casefold()]
    values = numbers(sorted(answer) if isinstance(answer, set | frozenset) else answer, name)
    return [int(tenths) for tenths in np.rint(values.ravel() * 10 ** (decimals + 1))]


def _fingerprint(name: str, place: int, entry: int | str) -> str:
    return hashlib.sha256(f"{name} {place} {entry}".encode()).hexdigest()[:8]
