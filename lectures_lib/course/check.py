"""The checks in the exercise sheets. Each accepts any right answer and explains a wrong one.

Hand-outs call these functions by name, so a release may add to them but never change a signature.
In each, ``what`` names the result in the message and ``hint`` is added to it. A hint is shown for
every wrong answer, so it never names a mistake: ``mistakes`` does, once it has recognised one.
"""

import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from textwrap import shorten
from types import FrameType
from typing import Any

import numpy as np
from scipy.linalg import orth

from lectures_lib.course.sheets.failure import NotOwnWork, WrongAnswer, numbers, require
from lectures_lib.course.sheets.key import Key
from lectures_lib.graphs.graph import Graph

__all__ = [
    "Key",
    "WrongAnswer",
    "close",
    "graphs",
    "inputs",
    "numbers",
    "orthonormal",
    "parts",
    "passed",
    "report",
    "require",
    "same_pairs",
    "same_partition",
    "same_span",
    "same_up_to_sign",
    "without",
]

reported: dict[str, float] = {}


def close(
    answer: Any,
    expected: Any,
    what: str,
    hint: str = "",
    *,
    tolerance: float = 1e-5,
    mistakes: Mapping[str, Any] | None = None,
    ignore: Any = False,
) -> None:
    """Equal numbers or arrays, dense or sparse.

    ``mistakes`` maps messages to wrong values. ``ignore`` marks entries that may hold anything.
    """
    right = numbers(expected, "The expected value", ignore=ignore)
    given = numbers(answer, what, right.shape, ignore=ignore, finite=False)
    wrong = ~np.isclose(given, right, rtol=tolerance, atol=tolerance)
    if not wrong.any():
        return
    place = tuple(np.argwhere(wrong)[0].tolist())
    where = f" at {list(place)}" if place else ""
    fault = f"{what} is {given[place]:.6g}{where}, not {right[place]:.6g}."
    for message, value in (mistakes or {}).items():
        mistaken = numbers(value, "A known mistake", right.shape, ignore=ignore, finite=False)
        if np.allclose(given, mistaken, rtol=tolerance, atol=tolerance, equal_nan=True):
            hint = message
            break
    both = [_shown("got", given), _shown("expected", right)] if right.size > 1 else []
    raise WrongAnswer("\n".join([f"{fault} {hint}".strip(), *both]))


def parts(answer: Any, count: int, what: str) -> list[Any]:
    """The parts of an answer that returns several things, as a tuple, a list or an array."""
    is_sequence = isinstance(answer, tuple | list) or getattr(answer, "ndim", 0) > 0
    if not (is_sequence and len(answer) == count):
        raise WrongAnswer(f"{what} should have {count} parts.\n{_shown('got', answer)}")
    return list(answer)


@contextmanager
def inputs(**values: Any) -> Iterator[None]:
    """Show these inputs beside any failure in the block. Try the smallest inputs first."""
    shown = "\n".join(["The input was:", *(_shown(*item) for item in values.items())])
    try:
        yield
    except (NotOwnWork, NotImplementedError):
        raise
    except WrongAnswer as failure:
        raise WrongAnswer(f"{failure}\n{shown}") from None
    except Exception as error:
        error.add_note(shown)
        raise


def _shown(name: str, value: Any) -> str:
    if isinstance(value, Graph):
        value = f"{value!r} with the edges {shorten(str(value.edges.tolist()), 400)}"
    with np.printoptions(precision=4, suppress=True, threshold=150, linewidth=100):
        return f"{name} = {value}".replace("\n", "\n" + " " * (len(name) + 3))


def same_up_to_sign(
    answer: Any, expected: Any, what: str, hint: str = "", *, tolerance: float = 1e-5
) -> None:
    """Equal vectors, or matrices with equal columns, each up to its sign."""
    right = numbers(expected, "The expected value")
    given = numbers(answer, what, right.shape)
    signs = np.where((given * right).sum(axis=0) < 0, -1, 1)
    close(given, right * signs, what, hint, tolerance=tolerance)


def same_span(
    answer: Any, expected: Any, what: str, hint: str = "", *, tolerance: float = 1e-4
) -> None:
    """Columns that span the same space: any basis of an eigenspace is right."""
    right = numbers(expected, "The expected value")
    given = numbers(answer, what, right.shape)
    Q, R = (orth(vectors.reshape(len(right), -1), rcond=1e-8) for vectors in (given, right))
    require(Q.shape == R.shape, f"{what} spans {Q.shape[1]} dimensions, not {R.shape[1]}. {hint}")
    require(abs(Q - R @ (R.T @ Q)) <= tolerance, f"{what} spans the wrong space. {hint}")


def orthonormal(answer: Any, what: str, *, degrees: Any = None, tolerance: float = 1e-4) -> None:
    """Columns with $H^T H = I$ or, if degrees are given, $H^T D H = I$."""
    H = np.atleast_1d(numbers(answer, what))
    H = H.reshape(len(H), -1)
    weights = np.ones(len(H)) if degrees is None else np.asarray(degrees)
    require(len(H) == len(weights), f"{what} should have a row for each of {len(weights)} nodes.")
    products = H.T @ (weights[:, None] * H)
    if np.allclose(products, np.eye(H.shape[1]), atol=tolerance):
        return
    name = "HᵀH" if degrees is None else "HᵀDH"
    fault = f"The columns of {what} should satisfy {name} = I."
    if degrees is not None and np.allclose((H**2).sum(axis=0), 1, atol=tolerance):
        fault = "Your vectors are unit length; they should satisfy HᵀDH = I."
    raise WrongAnswer(f"{fault}\n{_shown(name, products)}")


def same_partition(answer: Any, expected: Any, what: str, hint: str = "") -> None:
    """Labels that group the nodes in the same way, whatever the groups are called."""
    given, right = np.asarray(answer), np.asarray(expected)
    require(given.shape == right.shape, f"{what} should hold one label for each node.")
    together = given[:, None] == given
    for i, j in np.argwhere(together != (right[:, None] == right))[:1]:
        fault = "joins" if together[i, j] else "separates"
        raise WrongAnswer(f"{what} wrongly {fault} nodes {i} and {j}. {hint}")


def same_pairs(
    answer: Any, expected: Any, what: str, hint: str = "", *, directed: bool = False
) -> None:
    """The same pairs of nodes in any order; $(i, j)$ is $(j, i)$ unless ``directed``."""
    given, right = (_pairs(pairs, what, directed) for pairs in (answer, expected))
    require(len(set(given)) == len(given), f"{what} holds a pair twice. {hint}")
    for pair in sorted(set(given) ^ set(right))[:1]:
        raise WrongAnswer(f"{what} {'lacks' if pair in right else 'wrongly has'} {pair}. {hint}")


def _pairs(pairs: Any, what: str, directed: bool) -> list[tuple[int, ...]]:
    if isinstance(pairs, set | frozenset | list | tuple):
        pairs = [list(p) if isinstance(p, set | frozenset) and not directed else p for p in pairs]
    array = numbers(pairs, what).astype(int)
    require(array.size == 0 or array.shape[1:] == (2,), f"{what} should be pairs of nodes.")
    return [tuple(pair if directed else sorted(pair)) for pair in array.reshape(-1, 2).tolist()]


@contextmanager
def without(*functions: Any) -> Iterator[None]:
    """Fail if the block calls one of these Python functions, under any name and at any depth."""
    banned = {inspect.unwrap(function).__code__ for function in functions}
    called = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code in banned:
            called.append(frame.f_code.co_qualname)

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(previous)
        if called:
            raise NotOwnWork(f"Your code calls the library's {called[0]}; write it yourself.")


def graphs(count: int = 4, *, weighted: bool = False, seed: int = 0) -> list[Graph]:
    """Connected undirected graphs of 6, 8, 10, … nodes with unequal degrees, to test on."""
    rng = np.random.default_rng(seed)
    samples: list[Graph] = []
    while len(samples) < count:
        n = 6 + 2 * len(samples)
        weights = rng.integers(1, 5 if weighted else 2, (n, n))
        graph = Graph(np.triu(rng.random((n, n)) < 0.4, 1) * weights, directed=False)
        if not graph.components().any() and np.ptp(graph.degrees) > 0:
            samples.append(graph)
    return samples


def report(name: str, value: float) -> None:
    """Show a project's score. Called from a test cell, it becomes a column of the marks."""
    reported[name] = float(numbers(value, name, ()))
    print(f"{name}: {reported[name]:.4f}")


def passed() -> None:
    """Tell the student that every check above this line has passed."""
    if Key.just_recorded:
        print(f"Recorded as the right answer, not checked: {', '.join(Key.just_recorded)}.")
        Key.just_recorded.clear()
    else:
        print("Correct.")
