"""The cells of a sheet or text. Each distinct text is stored and classified once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import batched, chain, count

import numpy as np
from numpy.typing import NDArray

from dicelab import limits
from dicelab.errors import InputError, quote_text
from dicelab.i18n import format_count, gettext
from dicelab.importing.cells import Indexes, Kind, Values, classify_cell
from dicelab.importing.headings import mask_emails
from dicelab.progress import ProgressCallback

type Positions = NDArray[np.int32]  # flat indexes into a grid
type Rows = Sequence[Sequence[str]]
type Batch = tuple[Rows, Indexes | slice]  # distinct rows, and the order in which they follow each other

_BATCH_SIZE = 10_000  # a single C call on millions of cells would block the GUI thread


class GridStyle(Enum):
    SHEET = auto()
    DELIMITED = auto()
    ITEMS = auto()  # separated by spaces, or in a program's list, so a blank cell leaves no trace


@dataclass(frozen=True, eq=False)
class Grid:
    """`codes` indexes `texts`, `kinds` and `values`. Code 0 is a blank, and so is the last column."""

    codes: NDArray[np.int32]
    texts: list[str]
    kinds: NDArray[np.uint8]
    values: Values
    style: GridStyle
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def create_blanks(self, length: int) -> Positions:
        return np.full(length, self.codes.shape[1] - 1, np.int32)

    def get_kinds(self, positions: Positions) -> NDArray[np.uint8]:
        return self.kinds[self.codes.take(positions)]

    def get_values(self, positions: Positions) -> Values:
        return self.values[self.codes.take(positions)]

    def get_texts(self, positions: Positions) -> list[str]:
        return [self.texts[code] for code in self.codes.take(positions).tolist()]

    def format_row(self, position: int) -> str:
        message = gettext("row {row}") if self.style is GridStyle.SHEET else gettext("line {row}")
        return message.format(row=position // self.codes.shape[1] + 1)

    def format_cell(self, position: int) -> str:
        row, column = divmod(position, width := self.codes.shape[1])
        if self.style is GridStyle.SHEET:
            return gettext("cell {cell}").format(cell=f"{_format_column_letters(column + 1)}{row + 1}")
        if width == 2 or column == width - 1:
            return self.format_row(position)
        is_item = self.style is GridStyle.ITEMS
        message = gettext("line {row}, item {column}") if is_item else gettext("line {row}, column {column}")
        return message.format(row=row + 1, column=column + 1)

    def format_omission(self, positions: Positions) -> str:
        """Return the warning that the row or block of cells at `positions` is left out."""
        filled = positions[self.codes.take(positions) > 0][:20]
        text, location = mask_emails(" ".join(self.get_texts(filled))), self.format_row(int(filled[0]))
        return gettext("Left out: {location}, {text}.").format(location=location, text=quote_text(text))


def validate_cell_count(cell_count: int) -> None:
    if cell_count > limits.MAX_FILE_CELLS:
        message = gettext("It has more than {count} cells, which is the most that one file may hold.")
        raise InputError(message.format(count=format_count(limits.MAX_FILE_CELLS)))


def batch_rows(rows: Iterable[Sequence[str]], row_length: int) -> Iterator[Batch]:
    return ((batch, slice(None)) for batch in batched(rows, _BATCH_SIZE // row_length + 1, strict=False))


def create_grid(batches: Iterable[Batch], style: GridStyle, progress: ProgressCallback) -> Grid:
    """Build a grid. The producer of `batches` reports the first half of the progress."""
    codes, blocks, height, width = defaultdict(count(1).__next__, {"": 0}), list[Positions](), 0, 0
    for rows, order in batches:
        lengths = np.fromiter(map(len, rows), np.intp, len(rows))
        height, width = height + len(lengths[order]), max(width, int(lengths.max(initial=0)))
        validate_cell_count(height * width)
        cells = batched(map(codes.__getitem__, map(str.strip, chain(*rows))), _BATCH_SIZE, strict=False)
        block = np.zeros((len(rows), width), np.int32)
        block[np.arange(width) < lengths[:, None]] = np.concatenate([[], *(np.array(part) for part in cells)])
        blocks.append(block[order])
    kinds, values = np.full(len(codes), Kind.NUMBER, np.uint8), np.empty(len(codes))
    for start, texts in zip(count(0, _BATCH_SIZE), batched(codes, _BATCH_SIZE, strict=False), strict=False):
        progress(0.5 + 0.5 * start / len(codes))
        span = slice(start, start + _BATCH_SIZE)
        if start and "".join(texts).isdecimal() and max(map(len, texts)) < 16:
            values[span] = list(map(float, texts))
        else:
            kinds[span], values[span] = zip(*map(classify_cell, texts), strict=True)
    padded = [np.pad(b, ((0, 0), (0, width + 1 - b.shape[1]))) for b in (np.zeros((0, 0), np.int32), *blocks)]
    return Grid(np.concatenate(padded), list(codes), kinds, values, style)


def _format_column_letters(number: int) -> str:
    return _format_column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""
