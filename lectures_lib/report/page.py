"""A report as one web page. It loads nothing and runs nothing, and every name stays text."""

import base64
import re
from collections.abc import Callable
from functools import partial
from html import escape
from importlib.metadata import version
from pathlib import Path
from string import Template

import matplotlib.pyplot as plt
import pandas as pd

from lectures_lib.graphs.display import counted, headline, summary
from lectures_lib.plots.pictures import take_picture
from lectures_lib.plots.style import use_style
from lectures_lib.report import pictures
from lectures_lib.report.analysis import Analysis
from lectures_lib.report.section import Section

N_ROWS = 10  # of each table; its CSV has them all


def web_page(
    title: str, analysis: Analysis, sections: dict[str, Section], nodes: pd.DataFrame
) -> str:
    """The whole page."""
    with plt.rc_context():
        use_style()
        figures = _figures(analysis, sections)
    parts = {"read": ("What was read?", _what_was_read(analysis) + figures.get("read", ""))}
    for name, section in sections.items():
        parts[name.replace(" ", "-")] = (
            section.question,
            _part(name, section, figures.get(name, "")),
        )
    return Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).substitute(
        title=escape(title),
        contents="".join(f'<li><a href="#{at}">{q}</a></li>' for at, (q, _) in parts.items()),
        sections="\n".join(f'<h2 id="{at}">{q}</h2>\n{html}' for at, (q, html) in parts.items()),
        nodes=_download("nodes", nodes),
        version=version("lectures-lib"),
        seed=analysis.seed,
    )


def _what_was_read(analysis: Analysis) -> str:
    original, graph = analysis.original, analysis.graph
    facts = {"size": headline(original).removeprefix("Graph(")[:-1]} | summary(original)
    rows = "".join(f"<dt>{topic}</dt><dd>{escape(fact)}</dd>" for topic, fact in facts.items())
    notes = [*original.notes]
    if aside := original.n_nodes - graph.n_nodes:
        notes.append(
            f"Set aside, but for missing labels: {counted(aside, 'node')} in small pieces."
        )
    if original.directed:
        notes.append("The analysis ignores the directions of the edges.")
    items = "".join(f"<li>{escape(note)}</li>" for note in notes)
    lead = "<p>Check this first, since all else rests on it.</p>"
    return f'{lead}<dl>{rows}</dl><ul class="notes">{items}</ul>'


def _part(name: str, section: Section, figures: str) -> str:
    html = f"<p>{escape(section.answer)}</p>"
    if section.belief:
        html += f'<p class="belief"><b>How far to believe it.</b> {escape(section.belief)}</p>'
    if section.table is not None:
        shown = section.table.head(N_ROWS + 2 * (len(section.table) <= N_ROWS + 2))
        html += _table(shown, section.caption) + f"<p>{_download(name, section.table)}</p>"
    return html + figures


def _table(rows: pd.DataFrame, caption: str) -> str:
    rows = rows.reset_index(drop=rows.index.name is None)
    kinds = ["number" if pd.api.types.is_numeric_dtype(kind) else "text" for kind in rows.dtypes]
    head = "".join(f'<th class="{k}">{name}</th>' for k, name in zip(kinds, rows, strict=True))
    body = ""
    for row in zip(*(_cells(column) for _, column in rows.items()), strict=True):
        cells = zip(kinds, rows, row, strict=True)
        body += "<tr>" + "".join(f'<td class="{k}" data-heading="{h}">{c}' for k, h, c in cells)
    return f"<table><caption>{caption}</caption><thead><tr>{head}<tbody>{body}</table>"


def _cells(column: pd.Series) -> list[str]:
    form = ""
    if column.dtype == float:
        form = "z.0f" if (column % 1 == 0).all() else "z.1f" if column.max() > 10 else "z.2f"
    return ["–" if pd.isna(cell) is True else escape(format(cell, form)) for cell in column]


def _download(name: str, rows: pd.DataFrame) -> str:
    link = f'<a download="{name.replace(" ", "_")}.csv" href="{_csv_address(rows)}">'
    return f"{link}Save the whole table as CSV</a> ({counted(len(rows), 'row')})"


def _figures(analysis: Analysis, sections: dict[str, Section]) -> dict[str, str]:
    def figure(draw: Callable[[Analysis], None], caption: str) -> str:
        draw(analysis)
        return f"<figure>{take_picture(caption)[1]}<figcaption>{caption}</figcaption></figure>"

    counts = "The evidence for communities is the gap between the two curves of modularity."
    figures = {"communities": figure(pictures.draw_counts, counts)}
    if analysis.positions is None:
        return figures
    groups = "The communities, each named after its best connected member."
    figures["communities"] = figure(pictures.draw_communities, groups) + figures["communities"]
    figures["read"] = figure(pictures.draw_classes, "The graph, with its best connected node.")
    figures["doubtful nodes"] = figure(
        pictures.draw_doubt, "The brightest nodes are in most doubt."
    )
    for name in ("suspect edges", "critical edges"):
        if (table := sections[name].table) is not None:
            draw = partial(pictures.draw_communities, edges=table.head(N_ROWS))
            figures[name] = figure(draw, f"The first {name}, in black.")
    return figures


def _csv_address(rows: pd.DataFrame) -> str:
    """The table as a CSV file inside a link, in which no name can pass for a formula."""
    rows = rows.reset_index(drop=rows.index.name is None).round(4)
    words = rows.select_dtypes(exclude=["number", "bool"]).columns
    text = rows.assign(**{name: rows[name].map(_as_text) for name in words}).to_csv(index=False)
    # Without the byte-order mark, Excel misreads accents.
    return "data:text/csv;base64," + base64.b64encode(text.encode("utf-8-sig", "replace")).decode()


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and re.match(r"(?!-\d+$)[-=+@\t\r]", cell)
    return f"'{cell}" if is_formula else cell
