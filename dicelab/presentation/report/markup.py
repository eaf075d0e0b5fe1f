"""Building blocks of printed documents, in the HTML subset of `QTextDocument`.

Markup is a template string. Its literal parts are HTML, and `render_html` escapes every interpolated `str`,
so users' text stays text. Lengths are in pixels of half a point. `resources/report.css` defines the classes.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import batched, zip_longest
from math import ceil
from string.templatelib import Template

from dicelab.presentation.chart_spec import ChartSpec

type Content = str | int | Template | Figure | PageBreak | Sequence[Content]
type TextRow = Sequence[str]

PAGE_WIDTH = 1040

# Estimates for a wide font. They choose a number of columns; `QTextDocument` measures the real widths.
_CELL_CHARACTER_WIDTH = 9.8
_HEADING_CHARACTER_WIDTH = 8.2
_GRID_CHARACTER_WIDTH = 9
_CELL_PADDING = 12
_GUTTER_WIDTH = 24
_MIN_FLOWED_ROWS = 4
_MAX_FLOWED_ROWS = 20  # per block, so that a page break wastes little space


@dataclass(frozen=True)
class Figure:
    spec: ChartSpec
    width: int
    height: int


class PageBreak:
    """Starts a new page. It has no effect inside a template."""


@dataclass(frozen=True)
class PrintDocument:
    """A document. It is scaled down as far as `min_scale` if it then fits on `target_page_count` pages.

    Each template in the nested sequences of `content` is a block, which a page break splits only if it must.
    """

    title: str
    content: Content
    min_scale: float = 1
    target_page_count: int = 1


def iterate_blocks(content: Content) -> Iterator[Content]:
    if isinstance(content, list | tuple):
        for part in content:
            yield from iterate_blocks(part)
    else:
        yield content


def render_html(content: Content, figures: list[Figure]) -> str:
    """Return `content` as HTML. Each figure is appended to `figures` and becomes an image named by index."""
    match content:
        case str() | int():
            return escape(str(content))
        case Figure(_, width, height):
            figures.append(content)
            return f'<img src="{len(figures) - 1}" width="{width}" height="{height}">'
        case PageBreak():
            return ""
        case Template():
            return "".join(
                part if isinstance(part, str) else render_html(part.value, figures) for part in content
            )
        case _:
            return "".join(render_html(part, figures) for part in content)


def build_paragraph(text: Content, css_class: str = "body") -> Template:
    return t'<p class="{css_class}">{text}</p>'


def build_section(heading: str, blocks: Sequence[Content], note: str = "") -> Template:
    """Return `blocks` under `heading`, all on one page."""
    return t"""<table width="100%" cellspacing="0">
        <tr><td class="heading">{heading}</td><td class="note" align="right" valign="bottom">{note}</td></tr>
        <tr><td colspan="2" class="block">{blocks}</td></tr></table>"""


def build_long_section(heading: str, blocks: Sequence[Content], note: str = "") -> list[Template]:
    """Like `build_section`, but a page may end after each of `blocks`."""
    others = (
        t'<table width="100%" cellspacing="0"><tr><td class="block">{block}</td></tr></table>'
        for block in blocks[1:]
    )
    return [build_section(heading, blocks[:1], note), *others]


def build_blank_fields(fields: Sequence[tuple[str, int]]) -> Template:
    """Return a row of lines to write on. Each field is a label and the width of its line in percent."""
    cells = [
        t"""<td class="prompt" valign="bottom" style="padding-left: {16 * bool(index)}px">{label}</td>
            <td class="blank" width="{width}%">&nbsp;</td>"""
        for index, (label, width) in enumerate(fields)
    ]
    return t'<table width="100%" cellspacing="0"><tr>{cells}</tr></table>'


def build_table(
    headings: Sequence[Content],
    rows: Sequence[Sequence[Content]],
    *,
    label_columns: int = 0,
    wrapped_columns: int = 0,
    gutter_columns: Collection[int] = (),
    css_class: str = "cell",
    width_percent: int = 100,
) -> Template:
    """Return a striped table.

    The first `label_columns` are left-aligned and the first `wrapped_columns` wrap.
    `gutter_columns` are blank.
    """

    def build_row(cells: Sequence[Content], row_class: str, is_shaded: bool) -> Template:
        color = "#f2f2f2" if is_shaded else "transparent"
        parts = [
            t'<td width="{_GUTTER_WIDTH}"></td>'
            if index in gutter_columns
            else t"""<td class="{"figure" if isinstance(cell, Figure) else row_class}" bgcolor="{color}"
                valign="middle" align="{"left" if index < label_columns else "right"}"
                style="white-space: {"normal" if index < wrapped_columns else "pre"}">{cell}</td>"""
            for index, cell in enumerate(cells)
        ]
        # A blank cell sets the width, because QTextDocument ignores that of a nested table.
        filler = t'<td width="{100 - width_percent}%"></td>' if width_percent < 100 else ""
        return t"<tr>{parts}{filler}</tr>"

    header = build_row(headings, "column", is_shaded=False)
    body = [build_row(row, css_class, index % 2 == 0) for index, row in enumerate(rows)]
    return t'<table width="100%" cellspacing="0" class="striped"><thead>{header}</thead>{body}</table>'


def build_flowed_tables(headings: TextRow, rows: Sequence[TextRow], max_parts: int = 3) -> list[Template]:
    """Return a long, narrow table as blocks, each with up to `max_parts` parts side by side."""
    part_count = min(count_fitting_tables(headings, rows), max_parts)
    block_count = ceil(len(rows) / (part_count * _MAX_FLOWED_ROWS))
    row_count = max(ceil(len(rows) / (part_count * block_count)), _MIN_FLOWED_ROWS)
    stride = len(headings) + 1
    tables = []
    for block in batched(rows, part_count * row_count, strict=False):
        lines = [
            [cell for row in block[index::row_count] for cell in (*row, "")][:-1]
            for index in range(min(row_count, len(block)))
        ]
        used_parts = ceil(len(block) / row_count)
        tables.append(
            build_table(
                ([*headings, ""] * used_parts)[:-1],
                lines,
                gutter_columns=range(stride - 1, stride * used_parts, stride),
                width_percent=100 * used_parts // part_count,
            )
        )
    return tables


def build_transposed_tables(headings: TextRow, rows: Sequence[TextRow]) -> list[Template]:
    """Return `rows` as columns with `headings` on the left, in as many tables as the page width requires."""
    label_width = estimate_width([""], [[heading] for heading in headings])
    cell_width = estimate_width([""], [[cell] for row in rows for cell in row])
    tables = []
    for part in split_evenly(rows, (PAGE_WIDTH - label_width) // cell_width):
        header, *body = zip(headings, *part, strict=True)
        percent = min(100 * (label_width + len(part) * (cell_width + 100)) // PAGE_WIDTH, 100)
        tables.append(build_table(header, body, label_columns=1, width_percent=percent))
    return tables


def split_evenly[T](items: Sequence[T], max_length: int) -> Iterator[tuple[T, ...]]:
    """Yield the fewest batches of at most `max_length` items, each as short as that number allows."""
    batch_count = ceil(len(items) / max_length)
    return batched(items, ceil(len(items) / batch_count), strict=False)


def estimate_width(headings: TextRow, rows: Sequence[TextRow]) -> int:
    """Return the approximate minimum width of a table."""
    return sum(
        round(max(len(heading) * _HEADING_CHARACTER_WIDTH, max(map(len, cells)) * _CELL_CHARACTER_WIDTH))
        + _CELL_PADDING
        for heading, *cells in zip(headings, *rows, strict=True)
    )


def distribute_page_width(headings: TextRow, rows: Sequence[TextRow]) -> list[float]:
    """Return column widths in percent. They are equal, except where a cell needs more."""
    min_widths = [
        max(map(len, column)) * _GRID_CHARACTER_WIDTH + _CELL_PADDING
        for column in zip_longest(headings, *rows, fillvalue="")
    ]
    widest_first = sorted(min_widths, reverse=True)
    common_width = min(
        (PAGE_WIDTH - sum(widest_first[:index])) / (len(headings) - index) for index in range(len(headings))
    )
    widths = [max(width, common_width) for width in min_widths]
    return [100 * width / sum(widths) for width in widths]


def count_fitting_tables(headings: TextRow, rows: Sequence[TextRow]) -> int:
    """Return how many tables as wide as this one fit side by side, at least 1."""
    return max((PAGE_WIDTH + _GUTTER_WIDTH) // (estimate_width(headings, rows) + _GUTTER_WIDTH), 1)
