"""Tables as data, rendered by the window, the report, the terminal and the clipboard."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from dicelab.i18n import format_count

type CellValue = str | int | float | Fraction | None


@dataclass(frozen=True)
class ColumnSpec:
    """`get_value` maps a row index to a raw value, and `format_value` maps that to display text."""

    id: str
    heading: str
    get_value: Callable[[int], CellValue]
    format_value: Callable[[Any], str] = format_count
    is_text: bool = False
    max_length: int = 0  # of a cell, in characters, if known without formatting every row


@dataclass(frozen=True)
class TableSpec:
    """Cells are computed on demand, so a view of a long table pays only for its visible rows."""

    columns: Sequence[ColumnSpec]
    row_count: int

    @classmethod
    def from_text_rows(cls, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> TableSpec:
        """Return a table of formatted `rows`, whose first cells are their labels."""
        columns = [
            ColumnSpec(str(index), heading, [row[index] for row in rows].__getitem__, str, is_text=not index)
            for index, heading in enumerate(headings)
        ]
        return cls(columns, len(rows))

    @property
    def column_ids(self) -> list[str]:
        return [column.id for column in self.columns]

    @property
    def headings(self) -> list[str]:
        return [column.heading for column in self.columns]

    @property
    def max_lengths(self) -> list[int]:
        return [column.max_length for column in self.columns]

    def select_columns(self, column_ids: Iterable[str]) -> TableSpec:
        """Return the table with those of `column_ids` that it has, in the given order."""
        columns = {column.id: column for column in self.columns}
        return replace(self, columns=[columns[key] for key in column_ids if key in columns])

    def mask_columns(self, column_ids: Container[str], text: str) -> TableSpec:
        """Return the table with `text` as the value of every cell of `column_ids`."""
        columns = [
            replace(column, get_value=lambda _: text, format_value=str) if column.id in column_ids else column
            for column in self.columns
        ]
        return replace(self, columns=columns)

    def format_row(self, row_index: int) -> list[str]:
        return [column.format_value(column.get_value(row_index)) for column in self.columns]

    def format_rows(self) -> list[list[str]]:
        return [self.format_row(row_index) for row_index in range(self.row_count)]

    def get_value_rows(self) -> list[Sequence[CellValue]]:
        """Return the headings, followed by the raw values of each row."""
        rows = ([column.get_value(index) for column in self.columns] for index in range(self.row_count))
        return [self.headings, *rows]
