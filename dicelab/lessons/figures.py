"""Figures as data. A step's figures are stacked vertically, with one view class for each figure class."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from dicelab.experiments.trial import DiceFrame
from dicelab.lab.data_set import DataSet
from dicelab.presentation.chart_spec import ChartSpec
from dicelab.presentation.outcome_grid import OutcomeGrid
from dicelab.presentation.table_spec import CellValue


class NumericText(str):
    """The text of a table cell, with the `value` that a copy of the table holds in its place."""

    value: int | float | Fraction

    def __new__(cls, value: int | float | Fraction, text: str | None = None) -> Self:
        """`text` defaults to `str(value)`."""
        instance = super().__new__(cls, value if text is None else text)
        instance.value = value
        return instance


@dataclass(frozen=True)
class TableFigure:
    headings: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    has_total_row: bool = False

    def get_value_rows(self) -> list[Sequence[CellValue]]:
        """Return the headings, followed by each row with its numbers unformatted."""
        rows = ([cell.value if isinstance(cell, NumericText) else cell for cell in row] for row in self.rows)
        return [self.headings, *rows]


@dataclass(frozen=True)
class FormulaFigure:
    """(formula, caption) pairs, with each formula in a large font."""

    lines: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class DiceRowsFigure:
    """(heading, dice) pairs, drawn without animation."""

    rows: tuple[tuple[str, DiceFrame], ...]


@dataclass(frozen=True)
class RaceFigure:
    dice_count: int
    side_count: int


@dataclass(frozen=True)
class SettlementsFigure:
    """The tokens around each Catan spot. With `rolls`, they are editable and their payouts are listed."""

    spots: tuple[tuple[int, ...], ...]
    rolls: DataSet | None = None


type LessonFigure = (
    ChartSpec | TableFigure | FormulaFigure | DiceRowsFigure | OutcomeGrid | RaceFigure | SettlementsFigure
)
type LessonFigures = tuple[LessonFigure, ...]
