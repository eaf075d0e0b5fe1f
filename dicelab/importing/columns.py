"""The profile of a column, and the formulas that may compute it from other columns."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress
from math import log

import numpy as np

from dicelab.experiments.experiment import Experiment
from dicelab.importing import cells, costs
from dicelab.importing.cells import Kind, Values
from dicelab.importing.headings import Heading, classify_heading, has_number, parse_numbered_headings
from dicelab.importing.table import Table

type Columns = Sequence[Column]


class Column:
    """`kind_counts` covers every row. The other attributes describe the sample of `table`."""

    def __init__(self, table: Table, index: int, experiment: Experiment) -> None:
        self.table, self.index, self.experiment = table, index, experiment
        self.heading, self.type = table.headings[index], table.heading_types[index]
        self.kind_counts: list[int] = np.bincount(table.kinds[:, index], minlength=len(Kind)).tolist()
        self.filled_count = sum(self.kind_counts[Kind.TEXT :])
        sample = table.sample
        self.values = sample.values[:, index]
        self.cell_texts = table.grid.get_texts(sample.positions[:, index])
        self.numbers = self.values[~np.isnan(self.values)]
        self.texts = list(compress(self.cell_texts, sample.kinds[:, index] > Kind.MISSING))
        self.words = list(compress(self.cell_texts, sample.is_filled[:, index] & np.isnan(self.values)))
        stray_count = min(len(self.words), len(self.numbers))  # words among numbers, or the reverse
        self.unrelated_cost = costs.get_unrelated_cost(self.numbers) + len(self.words) + 8 * stray_count
        labels = set(self.words[:20])
        self.label_types = set(map(classify_heading, labels))
        is_numbered = all(each in Heading.NUMBERED | Heading.COUNT for each in self.label_types)
        is_numbered &= Heading.COUNT not in self.label_types or all(map(has_number, labels))
        self.has_numbered_labels = is_numbered and len(labels) > 1  # "Roll 1" or "Sum of 2"
        self.is_worded_key = self.has_numbered_labels and Heading.COUNT in self.label_types  # "Sixes"
        if self.type is Heading.PERSON and self.numbers.size and not self._holds_ids():
            self.type = Heading.UNKNOWN  # "Partner" beside "Me"
        self.counts, self.are_strokes = sample.get_counts(index)
        if cells.UNEVALUATED_FORMULA in self.words:  # it may hold a count, so its column cannot be left out
            self.counts = np.nan_to_num(self.counts)

    def _holds_ids(self) -> bool:
        """Return whether its numbers come before any results, and are unlike results themselves."""
        types = compress(self.table.heading_types[: self.index], self.table.kinds[0] == Kind.NUMBER)
        cost = min(self.unrelated_cost, costs.get_index_cost(self.numbers))
        return bool(self.words) or (cost < self.result_cost and all(each is Heading.INDEX for each in types))

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it holds numbers, or dates that a spreadsheet made of faces."""
        is_alone, number_count = self.table.column_count == 1, sum(self.kind_counts[Kind.SEQUENCE :])
        if self.kind_counts[Kind.DATE] and self.result_share > 0:
            rolls = filter(None, (cells.parse_faces(self.experiment, text) for text in self.words[:100]))
            # Real dates seldom span three months with no day or month beyond the faces of a die.
            variety = min(map(len, map(set, zip(*(roll.faces for roll in rolls), strict=True))), default=0)
            if is_alone or self.type in Heading.RESULTS or (variety > 2 and self.result_share > 0.8):
                return True
        is_labels = not self.index and not is_alone and 4 * number_count <= self.filled_count
        is_malformed = 2 * sum(self.kind_counts[Kind.MALFORMED :]) > self.filled_count
        return is_malformed or (number_count > 0 and not is_labels)

    @cached_property
    def _invalid_word_count(self) -> int:
        """The number of cells with no roll in their words. An unevaluated formula may hold anything."""
        words = (word[:200] for word in self.words if word != cells.UNEVALUATED_FORMULA)
        lists = (cells.split_items(self.experiment, word) for word in words)
        return sum(not any(cells.parse_item(self.experiment, item) for item in items) for items in lists)

    @cached_property
    def result_share(self) -> float:
        valid_count = int(cells.is_outcome(self.experiment, self.numbers).sum()) + len(self.words)
        return (valid_count - self._invalid_word_count) / max(len(self.numbers) + len(self.words), 1)

    @cached_property
    def result_cost(self) -> float:
        word_cost = costs.INVALID * self._invalid_word_count
        return costs.get_results_cost(self.experiment, self.numbers) + word_cost

    @cached_property
    def key_outcomes(self) -> Values:
        """The result that each cell names as the key of a tally, or NaN."""
        keys = cells.parse_keys(self.experiment, self.words)
        worded = [keys[text].outcome if text in keys else np.nan for text in self.cell_texts]
        return np.where(np.isnan(self.values), worded, self.values)

    @cached_property
    def face_outcomes(self) -> Values:
        """The result of the faces in each cell, as in '4, 6' or '46', or NaN."""
        rolls = (cells.parse_faces(self.experiment, text[:200]) for text in self.cell_texts)
        return np.array([roll.outcome if roll else np.nan for roll in rolls])


def get_indexes(columns: Columns) -> list[int]:
    return [column.index for column in columns]


def find_family(columns: Columns) -> dict[Column, int]:
    """Return the most columns whose headings differ only in one number, and those numbers."""
    families: dict[str, dict[Column, int]] = {}
    parsed = parse_numbered_headings(c.heading for c in columns if c.type is not Heading.TEAM_NAME)
    for column in (column for column in columns if column.heading in parsed):
        wording, number = parsed[column.heading]
        families.setdefault(wording, {})[column] = number
    return max((family for family in families.values() if len(family) > 1), key=len, default={})


def find_derived_columns(columns: Columns) -> Iterator[tuple[Column, float]]:
    """Yield those of `columns` that a formula computes from the others in every row, and its cost."""
    sources = list(columns)
    for column in reversed(columns):
        is_outer = column in (*columns[:2], *columns[-8 if column.heading else -2 :])
        is_outer |= column.type in Heading.TOTAL | Heading.EXTREME
        for cost, tolerance, formulas in _generate_formulas(column, sources) if is_outer else ():
            values = column.values[:, None]
            if (np.isnan(values) | (abs(formulas - values) <= tolerance)).all(axis=0).any():
                sources.remove(column)
                yield column, cost
                break


def _generate_formulas(column: Column, sources: Columns) -> Iterator[tuple[float, float, Values]]:
    """Yield a cost and a rounding tolerance, with an array that has a column for each such formula.

    The more formulas of a kind, the sooner one matches by chance, and the higher its cost.
    """
    left = [other.values for other in reversed(sources) if other.index < column.index]
    right = [other.values for other in sources if other.index > column.index]
    sides = [np.column_stack(side) for side in (left, right) if side and column.numbers.any()]
    yield from ((0, 0, np.nancumsum(side, axis=1)[:, 1:]) for side in sides)  # of the nearest 2, 3, …
    if len(set(column.numbers.tolist())) < 2:  # teams whose dice always show one face are not derived
        return
    is_sparse = 2 * np.count_nonzero(column.numbers) < len(column.numbers)  # zeros match by chance
    for side in () if is_sparse else sides:
        yield 4, 0.051, (np.nancumsum(side, axis=1) / np.isfinite(side).cumsum(axis=1).clip(1))[:, 1:]
        if column.type in Heading.EXTREME | Heading.RESULT:
            yield from ((0, 0, extreme.accumulate(side, axis=1)[:, 1:]) for extreme in (np.fmax, np.fmin))
    values = column.table.sample.values[:, : column.index]
    yield from ((0, 0.5, scale * values / abs(np.nansum(values, axis=0)).clip(1)) for scale in (100, 360))
    if np.count_nonzero(column.numbers) > 3 or column.numbers.min() < 0:
        near = values[:, np.flatnonzero(np.isfinite(values).any(axis=0))[-6:]]
        first, second = near[:, np.triu_indices(near.shape[1])].transpose(1, 0, 2)
        # With one sign throughout, the column is a term of a total and not a difference.
        gaps = (first - second)[:, (first > second).any(axis=0) & (first < second).any(axis=0)]
        ordered = np.sort(near, axis=0)
        is_shuffled = (ordered != near).any(axis=0) & (np.count_nonzero(column.numbers) > 9)
        formulas = np.nancumsum(near, axis=0), ordered[:, is_shuffled], first * second
        yield log(1 + first.shape[1]), 1e-6, np.hstack([*formulas, gaps, -gaps, abs(gaps), gaps**2])
