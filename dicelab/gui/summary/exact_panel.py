"""The table of each outcome's exact probability, with its expected and observed counts."""

from collections.abc import Sequence
from typing import override

import numpy as np

from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import ResponsivePanel
from dicelab.gui.state.view_options import ExactOverlay
from dicelab.gui.summary.event_bar import CumulativeModeControl
from dicelab.gui.widgets.controls import (
    ALIGN_CENTER,
    create_button,
    create_column,
    create_label,
    create_row,
    create_wrapping_row,
)
from dicelab.gui.widgets.fitted_text import NoteLabel
from dicelab.gui.widgets.segmented_control import SegmentedControl
from dicelab.gui.widgets.table import TableView
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext, ngettext
from dicelab.presentation.table_spec import TableSpec
from dicelab.presentation.tables import build_exact_table, format_weight

_PROBABILITY_COLUMN_IDS = "outcome", "ways", "fraction", "probability", "cumulative"
_COUNT_COLUMN_IDS = "outcome", "probability", "expected", "observed"
_MIN_TOTAL_OF_LONG_FRACTIONS = 10**6
_MIN_WIDTH_FOR_ALL_COLUMNS = 480  # pixels, at text scale 1


class ExactPanel(ResponsivePanel):
    """A narrow panel shows either the probability columns or the count columns. A copy includes both."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._column_ids: Sequence[str] = _PROBABILITY_COLUMN_IDS
        self.table = TableView(gettext("Exact values"))
        self.table.get_clipboard_rows = lambda: self._build_table().get_value_rows()
        self.table.clicked.connect(lambda index: self._select_outcome(index.row()))
        self.table.row_activated.connect(self._select_outcome)
        self.column_control = SegmentedControl(gettext("Columns"), self._select_columns, "small", spacing=3)
        self.note_label = NoteLabel()
        self._hidden_label = create_label(
            gettext("Exact values are hidden until the class has guessed."), "muted", wrap=True
        )
        self._hidden_label.setAlignment(ALIGN_CENTER)
        self._reveal_button = create_button(
            gettext("Show exact values"), lambda: context.view_options.set_hide_exact(False)
        )
        self.mode_control = CumulativeModeControl(context)
        mode_row = create_row(self.mode_control, None)
        toolbar = create_wrapping_row(self.column_control, self.note_label)
        items = mode_row, toolbar, (self.table, 1), self._hidden_label, self._reveal_button
        self.setLayout(create_column(*items, spacing=4))

    @override
    def refresh_view(self) -> None:
        is_hidden = self.context.view_options.hide_exact
        is_wide = self.width() >= theme.scale_pixels(_MIN_WIDTH_FOR_ALL_COLUMNS)
        spec = self._build_table() if is_wide else self._build_table().select_columns(self._column_ids)
        # These are omitted where they do not fit. The fractions of a large total are mostly elided.
        has_long_fractions = self.context.exact_distribution.total_weight >= _MIN_TOTAL_OF_LONG_FRACTIONS
        for optional_id in "fraction" if has_long_fractions else "ways", "cumulative":
            if not is_wide and not self.table.can_fit_columns(spec.headings, spec.max_lengths):
                spec = spec.select_columns([column.id for column in spec.columns if column.id != optional_id])
        self.table.highlighted_rows = self._get_event_rows()
        columns = zip(spec.headings, spec.format_row(0), spec.max_lengths, strict=True)
        column_weights = [
            min(max(len(heading), len(cell), length, 5), 10) + 2 for heading, cell, length in columns
        ]
        self.table.set_rows(spec.headings, spec.row_count, spec.format_row, column_weights, spec.max_lengths)
        options = [(gettext("Chances"), _PROBABILITY_COLUMN_IDS), (gettext("Counts"), _COUNT_COLUMN_IDS)]
        self.column_control.set_options(options, self._column_ids)
        self.column_control.setVisible(not is_wide and not is_hidden)
        self.note_label.setText("" if is_hidden else self._format_note())
        self.mode_control.setVisible(not is_hidden)
        self.table.setVisible(not is_hidden)
        self._hidden_label.setVisible(is_hidden)
        self._reveal_button.setVisible(is_hidden)

    def _build_table(self) -> TableSpec:
        context = self.context
        mode = context.view_options.cumulative_mode
        return build_exact_table(context.selection.data_set, context.exact_distribution, mode)

    def _get_event_rows(self) -> set[int]:
        support, mode = self.context.exact_distribution.support, self.context.view_options.cumulative_mode
        return set(np.flatnonzero(mode.mark_event(support, self.context.displayed_event)).tolist())

    def _format_note(self) -> str:
        """Return the kind of dice, if it is ambiguous, and the total number of ways, if it is exact."""
        exact, notes = self.context.exact_distribution, []
        if dice := self.context.exact_dice:
            notes.append(gettext("fair dice") if dice is ExactOverlay.FAIR else gettext("loaded dice"))
        if not exact.is_approximate:
            message = ngettext("{count} way", "{count} ways", exact.total_weight)
            notes.append(message.format(count=format_weight(exact.total_weight)))
        return " · ".join(notes)

    def _select_columns(self, column_ids: Sequence[str]) -> None:
        self._column_ids = column_ids
        self.refresh_view()

    def _select_outcome(self, row_index: int) -> None:
        support, mode = self.context.exact_distribution.support, self.context.view_options.cumulative_mode
        outcome = support[row_index]
        self.context.selection.select_event(support[mode.get_indices(support, outcome, outcome)])
