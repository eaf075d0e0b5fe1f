"""Formats a table as tab-separated text for pasting into a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from dicelab.presentation.table_spec import CellValue

_DATE_LIKE_PATTERN = re.compile(r"\d+([/:-]\d+)+")


def format_clipboard_table(rows: Iterable[Sequence[CellValue]], decimal_separator: str = ".") -> str:
    """Format `rows`. `decimal_separator` must be the spreadsheet's, or it reads 7.5 as text or a date."""
    output = io.StringIO()
    writer = csv.writer(output, "excel-tab", lineterminator="\n")
    writer.writerows([_format_cell(value, decimal_separator) for value in row] for row in rows)
    return output.getvalue()


def _format_cell(value: CellValue, decimal_separator: str) -> str:
    match value:
        case None:
            return ""
        case int() | Fraction(denominator=1):
            return str(value)
        case float() | Fraction():
            return f"{float(value):.15g}".replace(".", decimal_separator)  # the precision of a spreadsheet
    # The apostrophe prevents a team named =1+1 from becoming a formula, and 1/6 or 3-4 from becoming a date.
    return "'" + value if value.startswith(tuple("=+-@")) or _DATE_LIKE_PATTERN.fullmatch(value) else value
