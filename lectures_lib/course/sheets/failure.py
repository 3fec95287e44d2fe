"""How a check tells a student that an answer is wrong."""

import reprlib
from typing import Any

import numpy as np
from scipy import sparse

from lectures_lib.numerics.arrays import Matrix


class WrongAnswer(AssertionError):
    """An answer failed its check. Jupyter shows the message alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"Not yet. {self}"]


class NotOwnWork(WrongAnswer):
    """An answer called the function that it was meant to implement."""


def require(condition: Any, message: str) -> None:
    """Fail with the message unless the condition holds, in every entry if it is an array."""
    if not np.all(condition):
        raise WrongAnswer(message)


def numbers(
    value: Any,
    what: str,
    shape: tuple[int, ...] | None = None,
    *,
    ignore: Any = False,
    finite: bool = True,
) -> Matrix:
    """A student's result as a dense array of floats, of the given shape if there is one.

    Entries that ``ignore`` marks become 0.
    """
    require(value is not None, f"{what} is None. Is a `return` missing?")
    try:
        array = np.array(value.toarray() if sparse.issparse(value) else value)
        array = np.real_if_close(array, tol=1e-9)
        require(not np.iscomplexobj(array), f"{what} is complex; it should be real.")
        array = array.astype(float)
    except (TypeError, ValueError):
        fault = "numbers in rows of equal length" if isinstance(value, list | tuple) else "numbers"
        raise WrongAnswer(f"{what} should be {fault}, not {reprlib.repr(value)}.") from None
    array = np.where(ignore, 0, array if shape is None else _reshaped(array, what, shape))
    require(not finite or np.isfinite(array), f"{what} contains NaN or infinity.")
    return array


def _reshaped(array: Matrix, what: str, shape: tuple[int, ...]) -> Matrix:
    # A column, a row and a flat vector are the same answer.
    is_vector = len(shape) < 2 or 1 in shape
    fits = array.shape == shape or (is_vector and array.squeeze().shape == _squeezed(shape))
    wanted = f"have shape {shape}" if shape else "be a single number"
    require(fits, f"{what} has shape {array.shape}; it should {wanted}.")
    return array.reshape(shape)


def _squeezed(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(size for size in shape if size != 1)
