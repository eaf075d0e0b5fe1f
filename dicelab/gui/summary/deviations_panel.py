"""The table of deviations and the variance calculation. A team's rolls are corrected here."""

from collections.abc import Sequence
from fractions import Fraction
from typing import override

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QMenu, QWidget

from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.gui.summary.roll_editor import RollEditor
from dicelab.gui.widgets.controls import (
    ALIGN_CENTER,
    ALIGN_LEFT,
    ALIGN_RIGHT,
    create_column,
    create_row,
    create_separator,
    create_wrapping_row,
)
from dicelab.gui.widgets.fitted_text import NoteLabel, NumberLabel
from dicelab.gui.widgets.segmented_control import SegmentedControl
from dicelab.gui.widgets.table import TableView
from dicelab.i18n import format_count, gettext
from dicelab.lab.data_set import DataSetKind
from dicelab.lab.rolls import Team
from dicelab.lab.self_check import Quantity
from dicelab.presentation.formatting import format_number
from dicelab.presentation.self_check_text import mask_deviation_table, mask_value
from dicelab.presentation.summary import format_variance_calculation
from dicelab.presentation.table_spec import CellValue, TableSpec
from dicelab.presentation.tables import build_deviation_table, build_grouped_deviation_table

_COLUMN_WEIGHTS = (10, 11, 13, 14)
_TAB_FOCUS_REASONS = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason


class _DeviationTable(TableView):
    def __init__(self) -> None:
        super().__init__(gettext("Deviations"))
        self._max_scroll_value = 0
        self.verticalScrollBar().rangeChanged.connect(self._keep_end_visible)

    @override
    def focusInEvent(self, event: QFocusEvent) -> None:
        """Select the last visible row. Qt would make the first row current, without marking it."""
        if event.reason() in _TAB_FOCUS_REASONS and (rows := self.get_visible_rows()):
            self.selectRow(rows[-1])
        super().focusInEvent(event)

    def _keep_end_visible(self, _minimum: int, maximum: int) -> None:
        """If the table was scrolled to its end, keep it there when its height changes."""
        if 0 < self._max_scroll_value <= self.verticalScrollBar().value():
            self.verticalScrollBar().setValue(maximum)
        self._max_scroll_value = maximum


class DeviationsPanel(Panel):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._prefers_grouped = False
        self._scroll_key: object = None
        self.table = _DeviationTable()
        self.table.get_clipboard_rows = self._get_clipboard_rows
        self.table.row_activated.connect(self._edit_roll)
        self.table.row_delete_requested.connect(self._delete_roll)
        self.table.context_menu_requested.connect(self._populate_context_menu)
        self.grouping_control = SegmentedControl(
            gettext("Form of the table"), self._set_grouped, "small", spacing=3
        )
        self.note_label = NoteLabel()
        self.total_labels = [NumberLabel("strong", align) for align in (ALIGN_LEFT, *[ALIGN_RIGHT] * 3)]
        self.total_labels[0].setText(gettext("Total"))
        totals_row = create_row(  # with less spacing, adjacent totals would read as one number
            *zip(self.total_labels, _COLUMN_WEIGHTS, strict=True), spacing=12, margins=(3, 0, 12, 0)
        )
        self.variance_label = NumberLabel(align=ALIGN_CENTER)
        toolbar = create_wrapping_row(self.grouping_control, self.note_label)
        self._footer = QWidget()
        self._footer.setLayout(create_column(create_separator(), totals_row, self.variance_label, spacing=4))
        self.setLayout(create_column(toolbar, (self.table, 1), self._footer, spacing=4))

    @override
    def focus_input(self) -> None:
        """Select the last roll of the team shown, so that the keyboard can correct any roll."""
        if (team := self._get_editable_team()) and not self.context.roll_entry.has_input:
            self.table.selectRow(len(team.rolls) - 1)
            self.table.scrollToBottom()
            self.table.setFocus()

    @property
    def _is_grouped(self) -> bool:
        return self._prefers_grouped or self.context.selection.data_set.ordered_outcomes is None

    @override
    def refresh_view(self) -> None:
        data_set, spec = self.context.selection.data_set, self._build_table()
        # Translators: Rows grouped by result.
        options = [(gettext("Grouped"), True)]
        if data_set.ordered_outcomes is not None:
            label = data_set.experiment.select_by_unit(roll=gettext("Each roll"), game=gettext("Each game"))
            options.insert(0, (label, False))
        self.grouping_control.set_options(options, self._is_grouped)
        self.grouping_control.setVisible(len(options) > 1 and bool(data_set.trial_count))
        self._footer.setVisible(bool(data_set.trial_count))
        self.table.set_rows(spec.headings, spec.row_count, spec.format_row, _COLUMN_WEIGHTS)
        self._scroll_to_new_trials()
        self.note_label.setText(self._format_note(spec.row_count))
        for total_label, value in zip(self.total_labels[1:], self._get_totals(), strict=True):
            total_label.setText(
                value if isinstance(value, str) else "" if value is None else format_number(value)
            )
        self.variance_label.setText(
            format_variance_calculation(data_set.statistics, self.context.hidden_quantities)
        )

    def _build_table(self) -> TableSpec:
        build_table = build_grouped_deviation_table if self._is_grouped else build_deviation_table
        return mask_deviation_table(
            build_table(self.context.selection.data_set), self.context.hidden_quantities
        )

    def _get_totals(self) -> list[int | Fraction | str | None]:
        """Return the total of each column after the first, or None where it has none."""
        statistics, hidden = self.context.selection.data_set.statistics, self.context.hidden_quantities
        return [
            statistics.trial_count if self._is_grouped else None,
            mask_value(statistics.sum_of_deviations, Quantity.DEVIATION_SUM, hidden),
            mask_value(statistics.sum_of_squared_deviations, Quantity.VARIANCE, hidden),
        ]

    def _get_clipboard_rows(self) -> list[Sequence[CellValue]]:
        return [*self._build_table().get_value_rows(), [gettext("Total"), *self._get_totals()]]

    def _scroll_to_new_trials(self) -> None:
        """Scroll to the last row if trials were added, unless the user is editing a team's rolls."""
        data_set = self.context.selection.data_set
        key = (
            None
            if self._is_grouped
            else (data_set.experiment, data_set.kind, data_set.name, data_set.trial_count)
        )
        is_editing = self.table.hasFocus() and data_set.kind is DataSetKind.TEAM
        if key and key != self._scroll_key and not is_editing:
            self.table.scrollToBottom()
        self._scroll_key = key

    def _format_note(self, row_count: int) -> str:
        if not self._is_grouped and row_count < self.context.selection.data_set.trial_count:
            # Translators: The table shows only the latest rolls.
            return gettext("latest {count}").format(count=format_count(row_count))
        return gettext("double-click to correct") if self._get_editable_team() else ""

    def _set_grouped(self, is_grouped: bool) -> None:
        self._prefers_grouped = is_grouped
        self.refresh_view()

    def _get_editable_team(self) -> Team | None:
        """Return the selected team, if each row of the table is one of its rolls."""
        data_set = self.context.selection.data_set
        is_editable = data_set.kind is DataSetKind.TEAM and data_set.trial_count and not self._is_grouped
        return data_set.teams[0] if is_editable else None

    def _populate_context_menu(self, menu: QMenu, row_index: int) -> None:
        if self._get_editable_team() and row_index >= 0:
            # Translators: A verb, a tab character, and the name of a key.
            menu.addAction(gettext("Correct\tEnter"), lambda: self._edit_roll(row_index))
            # Translators: A verb, a tab character, and the name of a key.
            menu.addAction(gettext("Delete\tDel"), lambda: self._delete_roll(row_index))

    def _edit_roll(self, row_index: int) -> None:
        if team := self._get_editable_team():
            RollEditor(self.context, self.table, team, row_index)
        elif self.context.selection.data_set.kind is DataSetKind.CLASS:
            self.context.notify(gettext("To correct a roll, show its team first."))

    def _delete_roll(self, row_index: int) -> None:
        if team := self._get_editable_team():
            self.context.lab.edit_teams(lambda editor: editor.delete_roll(team, row_index))
            message = team.rolls.experiment.select_by_unit(
                roll=gettext("Deleted roll {number}. Undo restores it."),
                game=gettext("Deleted game {number}. Undo restores it."),
            )
            self.context.notify(message.format(number=format_count(row_index + 1)))
