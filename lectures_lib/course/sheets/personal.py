"""Each student's own numbers: a seed from their name, and the key to the answers that it gives."""

import hashlib
import io
import json
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from functools import cache
from itertools import chain
from typing import Any

from nbformat import NotebookNode

from lectures_lib.course.sheets.execution import Result, compile_cell, execute
from lectures_lib.course.sheets.sheet import (
    exercises,
    is_answer,
    is_identity,
    is_test,
    sheet_info,
    tags,
)


def student_seed(sheet: NotebookNode, student: str | None) -> int:
    """0 for the common copy. Marking recomputes this, so the recipe must never change."""
    if student is None:
        return 0
    digest = hashlib.sha256(f"{sheet_info(sheet)['sheet']}\n{student}".encode()).digest()
    return 1 + int.from_bytes(digest[:4]) % 10**9


def identity_source(sheet: NotebookNode, seed: int) -> str:
    """The cell that sets ``SEED`` and ``KEY``, found by running the solutions with that seed."""
    keyed = [cells for cells in exercises(sheet) if any(map(uses_key, cells))]
    fingerprints = {}
    if keyed:
        needed = filter(_needed, chain(exercises(sheet)[0], *keyed))
        try:
            fingerprints = run(needed, {"__name__": "__main__"}, seed)["KEY"].fingerprints
        except Exception as error:
            raise ValueError(
                f"The solutions that KEY checks fail with SEED = {seed}: {error!r}. "
                "They run alone, after the cells tagged `personal` and `data`."
            ) from error
    key = json.dumps(fingerprints, indent=4)
    return (
        "# Run this cell first. It sets your numbers, and lets the checks know a right answer.\n"
        "from lectures_lib.course import check\n\n"
        f"SEED = {seed}\nKEY = check.Key({key})"
    )


def uses_key(cell: NotebookNode) -> bool:
    """Whether a test compares with the key."""
    return is_test(cell) and "KEY.check(" in cell.source


def run(cells: Iterable[NotebookNode], namespace: dict[str, Any], seed: int) -> dict[str, Any]:
    """Run the lecturer's own cells quietly in this process, with the given ``SEED``."""
    for cell in cells:
        if cell.cell_type == "code":
            run_source(cell.source, namespace)
        if is_identity(cell):
            namespace["SEED"] = seed
    return namespace


def run_source(source: str, namespace: dict[str, Any]) -> Result:
    """Run code quietly as the main module, where unittest looks. A magic starts a shell."""

    @cache
    def get_ipython() -> Any:
        from lectures_lib.course.sheets.shell import Shell

        return Shell(user_ns=namespace)

    namespace["get_ipython"] = get_ipython
    notebook = type("Notebook", (), {"__spec__": None})()
    notebook.__dict__ = namespace
    main, sys.modules["__main__"] = sys.modules["__main__"], notebook
    try:
        with redirect_stdout(io.StringIO()):
            return execute(compile_cell(source, "<cell>"), namespace)
    finally:
        sys.modules["__main__"] = main


def _needed(cell: NotebookNode) -> bool:
    return is_identity(cell) or "data" in tags(cell) or is_answer(cell) or is_test(cell)
