"""Checks on options, counts and sizes. Each error names the cause and the way out."""

from collections.abc import Collection
from numbers import Integral, Real

import numpy as np

from lectures_lib.numerics.memory import free_memory

SMALL_JOB = 2**22  # bytes; looking the limits up would take longer than such a job


def check_option(name: str, value: object, options: Collection[object]) -> None:
    """Refuse a value that is not one of the options."""
    if value not in tuple(options):
        raise ValueError(f"Unknown {name} {value!r}; choose from {', '.join(map(repr, options))}.")


def check_count(
    name: str, value: object, *, least: int = 1, most: int | None = None, why: str = ""
) -> None:
    """Refuse anything but a whole number in a range; ``why`` says where ``most`` comes from."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    if most is not None and int(value) > most:
        reason = f" ({why})" if why else ""
        raise ValueError(f"{name}={value} is too large: use at most {most}{reason}.")


def check_share(name: str, value: object) -> None:
    """Refuse anything but a number from 0 to 1."""
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise ValueError(f"{name} is a share and must lie between 0 and 1, not {value!r}.")


def check_positive(name: str, value: object) -> None:
    """Refuse anything but a finite number above zero."""
    if not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{name} must be a finite number above 0, not {value!r}.")


def check_memory(n_bytes: float, job: str, alternative: str) -> None:
    """Refuse a job that would not fit in the free memory, before it starts to swap."""
    if n_bytes > SMALL_JOB and n_bytes > (free := free_memory()):
        raise ValueError(
            f"{job} needs {n_bytes / 2**30:,.1f} GiB of memory and {free / 2**30:,.1f} GiB is "
            f"free. {alternative}"
        )
