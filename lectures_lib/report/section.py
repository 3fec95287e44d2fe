"""One part of a report: a question, its answer, and how far to believe it."""

from dataclasses import dataclass
from html import escape

import pandas as pd

from lectures_lib.plots.output import put_out
from lectures_lib.plots.tables import table


@dataclass(frozen=True)
class Section:
    """A table by node name, with the words that go before and after it."""

    question: str
    answer: str
    belief: str = ""  # from a trial on this very graph
    table: pd.DataFrame | None = None
    caption: str = ""

    def show(self, n_rows: int = 8) -> None:
        """Show the answer, the table's first rows and the verdict in a notebook."""
        _paragraph(self.answer)
        if self.table is not None and len(self.table):
            table(self.table.head(n_rows), self.caption)
        if self.belief:
            _paragraph(self.belief, "How far to believe it. ")


def _paragraph(text: str, lead: str = "") -> None:
    html = f'<p class="tex2jax_ignore mathjax_ignore"><b>{lead}</b>{escape(text)}</p>'
    put_out(lead + text, {"text/html": html})
