"""The sortable table of teams."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import Any, NamedTuple, override

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMenu

from dicelab.gui.state.selection import Selection
from dicelab.gui.teams.selection_binding import TeamSelectionBinding
from dicelab.gui.widgets.table import TableView
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import N_, format_count, gettext
from dicelab.lab.editor import LabSettings
from dicelab.lab.self_check import Quantity, get_hidden_quantities
from dicelab.lab.team_comparison import TeamSummary
from dicelab.number_parsing import get_natural_sort_key
from dicelab.presentation.fairness_text import describe_verdict, get_level_label
from dicelab.presentation.formatting import Number, format_decimal
from dicelab.presentation.self_check_text import mask_value
from dicelab.presentation.table_spec import CellValue
from dicelab.presentation.ticks import format_compact


class _SortableColumn(NamedTuple):
    heading: str
    relative_width: float
    get_sort_key: Callable[[TeamSummary], Any]


def _sort_none_last(value: Number | None) -> float:
    return inf if value is None else float(value)


_MIN_WIDTH_FOR_ALL_COLUMNS = 360  # pixels, at text scale 1
_COLUMNS = (
    _SortableColumn(N_("Team"), 8.3, lambda summary: get_natural_sort_key(summary.team.display_name)),
    _SortableColumn(N_("N"), 2.9, lambda summary: summary.statistics.trial_count),
    _SortableColumn(N_("Mean"), 4.9, lambda summary: _sort_none_last(summary.statistics.mean)),
    # Translators: Short for “Variance”.
    _SortableColumn(N_("Var."), 4.1, lambda summary: _sort_none_last(summary.statistics.variance)),
    # Translators: A narrow heading: are the dice biased?
    _SortableColumn(N_("Loaded?"), 7.4, lambda summary: _sort_none_last(summary.verdict.p_value)),
)
_SECTION_COLUMN = _SortableColumn(
    N_("Section"), 6.8, lambda summary: get_natural_sort_key(summary.team.section)
)


class TeamsTable(TableView):
    """Clicking a heading cycles through ascending, descending and the original order."""

    sort_order_changed = Signal()

    def __init__(self, selection: Selection) -> None:
        super().__init__(gettext("Teams"))
        self.summaries: Sequence[TeamSummary] = ()  # in display order
        self._sort_order: tuple[_SortableColumn | None, bool] = None, False  # column, is descending
        self._content_key: object = None
        self.settings = LabSettings()  # which statistics are hidden; applied by `set_teams`
        self._unsorted_summaries: Sequence[TeamSummary] = ()
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names often differ only at the end
        self._columns: Sequence[_SortableColumn] = _COLUMNS
        self._selection_binding = TeamSelectionBinding(self, selection)
        self.get_clipboard_rows = self._build_clipboard_rows
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().sectionPressed.disconnect()  # it would select the column
        self.horizontalHeader().sectionClicked.connect(
            lambda index: self._cycle_sort_order(self._columns[index])
        )

    @property
    @override
    def highlight_color(self) -> str:
        return theme.colors.error

    def set_teams(self, summaries: Sequence[TeamSummary]) -> None:
        self._unsorted_summaries = summaries
        is_narrow = self.width() < theme.scale_pixels(_MIN_WIDTH_FOR_ALL_COLUMNS)
        is_changed = self._content_key != (summaries, self._sort_order, is_narrow, self.settings)
        if is_changed:
            self._content_key = summaries, self._sort_order, is_narrow, self.settings
            self._select_columns(summaries, is_narrow)
            self._sort_rows(summaries)
        with self._selection_binding.update_rows([summary.team.id for summary in self.summaries]):
            if is_changed:
                self._populate_rows()

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.set_teams(self._unsorted_summaries)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self.selectAll()
        else:
            super().keyPressEvent(event)

    def add_sort_menu(self, menu: QMenu) -> None:
        submenu = menu.addMenu(gettext("Sort By"))
        for column in self._columns:
            submenu.addAction(gettext(column.heading), partial(self._cycle_sort_order, column))

    def _select_columns(self, summaries: Sequence[TeamSummary], is_narrow: bool) -> None:
        """List the section if the teams differ in it. In a narrow table it replaces the variance."""
        self._columns, self.table_model.text_columns = _COLUMNS, {0}
        if len({summary.team.section for summary in summaries}) > 1:
            name, count, mean, variance, verdict = _COLUMNS
            self._columns = name, _SECTION_COLUMN, count, mean, *[variance] * (not is_narrow), verdict
            self.table_model.text_columns = {0, 1}

    def _sort_rows(self, summaries: Sequence[TeamSummary]) -> None:
        sort_column, is_descending = self._sort_order
        if sort_column and sort_column in self._columns:
            summaries = sorted(summaries, key=sort_column.get_sort_key, reverse=is_descending)
        self.summaries = summaries

    def _populate_rows(self) -> None:
        summaries, (sort_column, is_descending) = self.summaries, self._sort_order
        self.highlighted_rows = {row for row, summary in enumerate(summaries) if summary.verdict.is_flagged}
        arrow = "↓" if is_descending else "↑"
        headings = [gettext(column.heading) + arrow * (column is sort_column) for column in self._columns]
        widths = [column.relative_width for column in self._columns]
        columns = self._columns

        def format_row(row: int) -> list[str]:
            cells = dict(zip(_COLUMNS, _format_row(self.settings, summaries[row]), strict=True))
            cells[_SECTION_COLUMN] = summaries[row].team.section
            return [cells[column] for column in columns]

        self.set_rows(headings, len(summaries), format_row, widths)

    def _build_clipboard_rows(self) -> list[list[CellValue]]:
        """Return unformatted values. A spreadsheet would read the displayed (36) as −36."""
        headings = N_("Team"), N_("N"), N_("Mean"), N_("Variance (N − 1)"), N_("Verdict"), N_("Pooled")
        rows: list[list[CellValue]] = [
            [
                summary.team.display_name,
                summary.statistics.trial_count,
                *_get_moments(self.settings, summary),
                describe_verdict(summary.verdict).headline,
                gettext("yes") if summary.team.is_pooled else gettext("no"),
            ]
            for summary in self.summaries
        ]
        if any(summary.team.section for summary in self.summaries):
            rows = [[*row, each.team.section] for row, each in zip(rows, self.summaries, strict=True)]
            return [[*map(gettext, headings), gettext("Section")], *rows]
        return [[*map(gettext, headings)], *rows]

    def _cycle_sort_order(self, column: _SortableColumn) -> None:
        if self._sort_order == (column, True):
            self._sort_order = None, False
        else:
            self._sort_order = column, self._sort_order[0] is column
        self.sort_order_changed.emit()
        self.scrollToTop()


def _get_moments(settings: LabSettings, summary: TeamSummary) -> list[Number | str | None]:
    """Return the mean and the variance, with `HIDDEN_VALUE_TEXT` for one that is hidden."""
    hidden = get_hidden_quantities(settings, summary.team)
    moments = {Quantity.MEAN: summary.statistics.mean, Quantity.VARIANCE: summary.statistics.variance}
    return [mask_value(value, quantity, hidden) for quantity, value in moments.items()]


def _format_moment(value: Number | str | None) -> str:
    if value is None or isinstance(value, str):
        return value or "–"
    return format_decimal(value, 2 if value < 1000 else 0)


def _format_row(settings: LabSettings, summary: TeamSummary) -> list[str]:
    team, count = summary.team, summary.statistics.trial_count
    size = format_count(count) if count < 100_000 else "≈" + format_compact(float(f"{count:.2g}"), count)
    moments = map(_format_moment, _get_moments(settings, summary))
    return [
        team.display_name,
        size if team.is_pooled else f"({size})",
        *moments,
        get_level_label(summary.verdict.level),
    ]
