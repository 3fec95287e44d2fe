"""A notebook as readers get it: without the authors' checks and slides, or links that fail."""

import copy
import posixpath
import re
from collections.abc import Callable, Container
from pathlib import Path

from nbformat import NotebookNode

from lectures_lib.course.sheets.sheet import tags

AUTHORS_ONLY = {"check", "slide"}
# Code and formulas are matched only to be skipped: `f[i](x)` is no link.
LINK = re.compile(
    r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$"
    r"|\[(?P<text>[^\[\]]*)\]\((?P<file>(?P<path>[\w./-]+)\.(?:ipynb|md))(?P<anchor>#[^)]*)?\)",
    re.DOTALL,
)


def readers_copy(chapter: NotebookNode) -> NotebookNode:
    """The chapter without its cells tagged ``check`` or ``slide``."""
    notebook = copy.deepcopy(chapter)
    notebook.cells = [cell for cell in notebook.cells if not tags(cell) & AUTHORS_ONLY]
    for cell in notebook.cells:
        cell.metadata.pop("try", None)
    return notebook


def with_absolute_links(notebook: NotebookNode, name: str, site_url: str) -> NotebookNode:
    """A copy that works away from the course: its links lead to the site, or else become text.

    ``name`` is the notebook's page, such as ``notebooks/02_laplacian``.
    """

    def absolute(link: re.Match[str]) -> str:
        page = posixpath.normpath(posixpath.join(posixpath.dirname(name), link["path"]))
        address = f"{site_url.rstrip('/')}/{page}.html{link['anchor'] or ''}"
        return f"[{link['text']}]({address})" if site_url else link["text"]

    return _relinked(notebook, absolute)


def without_dead_links(notebook: NotebookNode, beside: Container[Path]) -> NotebookNode:
    """A copy in which a link to a page becomes text, unless that page goes with it."""
    return _relinked(notebook, lambda link: link[0 if Path(link["file"]) in beside else "text"])


def _relinked(notebook: NotebookNode, rewrite: Callable[[re.Match[str]], str]) -> NotebookNode:
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(lambda it: rewrite(it) if it["file"] else it[0], cell.source)
    return notebook
