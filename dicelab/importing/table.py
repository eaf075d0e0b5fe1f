"""A rectangular block of a grid, with its headings."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dicelab.errors import quote_text
from dicelab.i18n import gettext
from dicelab.importing.cells import Indexes, Kind, Mask, Values
from dicelab.importing.grid import Grid, Positions
from dicelab.importing.headings import Heading, classify_heading, has_number, mask_emails

_MAX_SAMPLE_ROWS = 2_000


class TeamLabel(NamedTuple):
    name: str = ""
    section: str = ""
    discriminator: str = ""  # separates teams that share a name and section, and is never displayed


@dataclass(eq=False)
class Table:
    """A row for each record and a column for each variable, whichever way the source runs.

    `titles[title_indexes[row]]` is the team that was named above that row's block.
    """

    grid: Grid
    positions: Positions
    heading_positions: Positions
    title_indexes: Indexes
    titles: tuple[TeamLabel, ...] = (TeamLabel(),)
    _: KW_ONLY
    column_labels: tuple[TeamLabel, ...] = ()  # in a tally that was transposed from a row for each team
    is_transposed: bool = False
    has_other_title: bool = False  # one that neither names a team nor numbers a part
    total_positions: Positions | None = None  # of a row of stated totals
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.row_count, self.column_count = self.positions.shape
        self.codes = np.asfortranarray(self.grid.codes.take(self.positions))
        self.kinds, self.values = self.grid.kinds[self.codes], self.grid.values[self.codes]
        names = [label.name for label in self.column_labels]
        self.headings = names or self.grid.get_texts(self.heading_positions)
        self.has_header, self.heading_types = any(self.headings), list(map(classify_heading, self.headings))
        for index, heading in enumerate(self.headings) if {"A", "B", "C"} <= set(self.headings) else ():
            if len(heading) == 1:  # among teams A, B and C, "F" is a team and not a frequency
                self.heading_types[index] = Heading.UNKNOWN

    @cached_property
    def sample(self) -> Table:
        """The rows that are weighed as evidence. Their number includes the header."""
        row_count = min(_MAX_SAMPLE_ROWS, 50_000 // (self.column_count + 1) + 100) - self.has_header
        return self.select_rows(slice(row_count)) if row_count < self.row_count else self

    @cached_property
    def is_filled(self) -> Mask:
        """Which cells are neither blank nor missing. Under headings, 'x' and 'off the table' are missing."""
        is_word = np.isin(self.kinds, (Kind.TEXT, Kind.MALFORMED))
        is_word &= self.has_header and self.column_count > 1
        words = {code: self.grid.texts[code] for code in np.unique(self.codes[is_word])[:1000].tolist()}
        marks = [code for code, word in words.items() if word[1:] == "" or word == word.lower()]
        marks = [code for code in marks if not has_number(words[code]) and words[code][0] not in "#="]
        return (self.kinds > Kind.MISSING) & ~np.isin(self.codes, marks)

    def get_text(self, row: int, column: int) -> str:
        return self.grid.texts[int(self.codes[row, column])]

    def get_counts(self, column: int) -> tuple[Values, bool]:
        """Return the counts in `column`, with NaN for an invalid one, and whether they are strokes: 111."""
        codes, order = np.unique(self.codes[:, column], return_inverse=True)
        is_blank, values = self.grid.kinds[codes] <= Kind.MISSING, self.grid.values[codes]
        texts = ["0" if blank else self.grid.texts[code] for code, blank in zip(codes, is_blank, strict=True)]
        if all(text == "0" or not text.strip("1 ") for text in texts):
            strokes = np.array([text.count("1") for text in texts], float)[order]
            min_length = 2 if "tally" in self.headings[column].lower() or (strokes == 2).sum() > 2 else 3
            if np.count_nonzero(strokes) > 1 and strokes.max() >= min_length:
                return strokes, True
        # "1.000" is a thousand in some countries and one in others.
        is_count = np.array([not text.endswith((".000", "%")) for text in texts], bool) & (values >= 0)
        return np.where(is_blank, 0, np.where(is_count & (values % 1 == 0), values, np.nan))[order], False

    def resolve_selectors(self, selectors: Sequence[str]) -> set[int] | None:
        """Return the indexes of the columns with these headings or numbers, or None if one is absent."""
        matches = [
            {index for index, heading in enumerate(self.headings) if heading.casefold() == text.casefold()}
            or {index for index in range(self.column_count) if str(index + 1) == text}
            for text in selectors
        ]
        return set[int]().union(*matches) if all(matches) else None

    def select_rows(self, mask: Mask | slice) -> Table:
        return replace(self, positions=self.positions[mask], title_indexes=self.title_indexes[mask])

    def format_column(self, column: int) -> str:
        """Return the heading of `column` in quotation marks, or else its number."""
        message = gettext("row {number}") if self.is_transposed else gettext("column {number}")
        heading = mask_emails(self.headings[column])
        return quote_text(heading) if heading else message.format(number=column + 1)
