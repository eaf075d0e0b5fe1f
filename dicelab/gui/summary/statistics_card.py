"""The card that lists each observed statistic beside its exact value."""

from typing import override

from PySide6.QtWidgets import QWidget

from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import ResponsivePanel
from dicelab.gui.summary.self_check import SelfCheckForm
from dicelab.gui.widgets.controls import (
    ALIGN_LEFT,
    create_card,
    create_column,
    create_row,
    create_separator,
    set_role,
)
from dicelab.gui.widgets.fitted_text import NoteLabel, NumberLabel
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext
from dicelab.presentation.experiment_text import format_trial_count
from dicelab.presentation.self_check_text import HIDDEN_VALUE_TEXT
from dicelab.presentation.summary import SummaryRow, build_summary_rows, describe_coverage

_COMPACT_ROW_IDS = {"mean", "variance"}
_EXACT_COLUMN_FRACTION = 0.31  # of the card's width
_MAX_NAME_FRACTION = 0.4
_COLUMN_SPACING, _MIN_COLUMN_SPACING = 12, 6
_ROW_PADDING = 26 + 2 * _MIN_COLUMN_SPACING  # pixels, with the card's margins and border


class _StatisticRow(QWidget):
    def __init__(self, observed_role: str, exact_role: str, *, has_separator: bool = True) -> None:
        super().__init__()
        self.name_label = NoteLabel(ALIGN_LEFT)
        self.observed_label, self.exact_label = NumberLabel(observed_role), NumberLabel(exact_role)
        self.row = create_row(self.name_label, self.observed_label, self.exact_label, spacing=0)
        self.setLayout(create_column(*([create_separator()] if has_separator else []), self.row, spacing=0))

    def set_row(self, row: SummaryRow, is_large: bool, height: int) -> None:
        """Display `row`. If `is_large`, use its short name and omit the margin of error."""
        self.name_label.setText(row.short_name if is_large else row.name)
        self.observed_label.setText(row.observed_value if is_large else row.observed)
        self.exact_label.setText(row.exact)
        set_role(self.observed_label, "small" if not row.is_defined else "large" if is_large else "strong")
        set_role(self.exact_label, "title" if is_large else "value")
        self.setFixedHeight(theme.scale_pixels(height))


class StatisticsCard(ResponsivePanel):
    """In presenter mode and above a full-height panel, shows only N, mean, variance and hidden values."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context, context.selection.pending_changed, context.selection.panel_changed)
        self.count_label = NumberLabel("display", ALIGN_LEFT)
        self._header_row = _StatisticRow("observed", "exact", has_separator=False)
        self._header_row.observed_label.setText(gettext("Observed"))
        self._header_row.name_label.hide()
        self._header_row.row.setStretchFactor(self._header_row.observed_label, 5)
        rows = build_summary_rows(context.selection.data_set.statistics, context.exact_distribution)
        self.statistic_rows = [_StatisticRow("strong", "value") for _ in rows]
        self.coverage_label = NumberLabel("small", ALIGN_LEFT)
        self.self_check = SelfCheckForm(context)
        rows_by_id = dict(zip((row.id for row in rows), self.statistic_rows, strict=True))
        self._checked_rows = {quantity: rows_by_id[quantity] for quantity in self.self_check.fields}
        for quantity, widget in self._checked_rows.items():
            widget.row.insertWidget(1, self.self_check.fields[quantity], 1)
        widgets = (
            self.count_label,
            self._header_row,
            *self.statistic_rows,
            self.coverage_label,
            self.self_check,
        )
        self._column = create_column(*widgets, spacing=0)
        self.setLayout(create_column(create_card(self._column)))

    @override
    def refresh_view(self) -> None:
        selection, options = self.context.selection, self.context.view_options
        statistics, exact = selection.data_set.statistics, self.context.exact_distribution
        is_minimized = selection.panel.is_full_height
        is_compact = is_minimized or options.is_presenting
        is_large = options.is_presenting and not is_minimized
        self._arrange_count(is_minimized)
        self.count_label.setText(
            gettext("Calculating…")
            if selection.is_preparing
            else format_trial_count(selection.experiment, statistics.trial_count)
        )
        self._header_row.exact_label.setText(self.context.exact_title)
        self._header_row.setFixedHeight(theme.scale_pixels(26 if is_minimized else 22))
        hidden = self.context.hidden_quantities
        rows = build_summary_rows(statistics, exact, hidden=hidden)
        for widget, row in zip(self.statistic_rows, rows, strict=True):
            widget.set_row(
                row._replace(exact=HIDDEN_VALUE_TEXT) if options.hide_exact else row,
                is_large,
                38 if is_large else 24 if is_minimized else 30,
            )
            widget.setVisible(row.id in _COMPACT_ROW_IDS or row.id in hidden or not is_compact)
        self._fit_columns(rows)
        shows_coverage = statistics.trial_count and not options.hide_exact
        self.coverage_label.setText(describe_coverage(statistics, exact, hidden) if shows_coverage else "")
        self.coverage_label.setVisible(not is_compact and not hidden)
        self.self_check.update_form()
        self.self_check.setVisible(bool(hidden) if is_compact else self.self_check.is_active)
        for quantity, widget in self._checked_rows.items():
            self.self_check.fields[quantity].setVisible(quantity in hidden)
            widget.observed_label.setVisible(quantity not in hidden)

    def _fit_columns(self, rows: list[SummaryRow]) -> None:
        """Give every row the same exact column, which yields to "not defined" so that this has one size."""
        pairs, hidden = list(zip(self.statistic_rows, rows, strict=True)), self.context.hidden_quantities
        widest_name = max(widget.name_label.sizeHint().width() for widget, _ in pairs)
        max_name_width = min(widest_name, round(_MAX_NAME_FRACTION * self.width()))
        exact_width = preferred_width = round(_EXACT_COLUMN_FRACTION * self.width())
        for widget, row in pairs:
            name_width = min(widget.name_label.sizeHint().width(), max_name_width)
            widget.name_label.setFixedWidth(max_name_width if row.id in hidden else name_width)
            if not (row.is_defined or widget.isHidden()):
                text_width = widget.observed_label.fontMetrics().size(0, row.observed).width()
                exact_width = min(exact_width, self.width() - name_width - text_width - _ROW_PADDING)
        is_crowded = bool(hidden) or not all(row.is_defined for row in rows)
        for widget in self._header_row, *self.statistic_rows:
            widget.row.setSpacing(_MIN_COLUMN_SPACING if is_crowded else _COLUMN_SPACING)
            widget.exact_label.setFixedWidth(max(exact_width, preferred_width * 2 // 3))

    def _arrange_count(self, is_minimized: bool) -> None:
        """Put N beside the column headings if `is_minimized`, and otherwise above them."""
        layout = self._header_row.row if is_minimized else self._column
        if layout.indexOf(self.count_label) < 0:
            layout.insertWidget(0, self.count_label, 6 * is_minimized)
        set_role(self.count_label, "title" if is_minimized else "display")
