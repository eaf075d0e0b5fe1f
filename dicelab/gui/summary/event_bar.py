"""The strip under the histogram that edits the event and states its probability and proportion."""

from typing import override

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent

from dicelab.gui.state.context import AppContext
from dicelab.gui.state.event_field import EventField
from dicelab.gui.state.panel import Panel
from dicelab.gui.widgets.controls import (
    ALIGN_LEFT,
    create_button,
    create_column,
    create_label,
    create_separator,
    create_wrapping_row,
    set_accessible_name,
)
from dicelab.gui.widgets.fitted_text import NoteLabel
from dicelab.gui.widgets.segmented_control import SegmentedControl
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext
from dicelab.presentation.cumulative import CumulativeMode
from dicelab.presentation.event_text import describe_observed_proportion, get_event_probability
from dicelab.presentation.formatting import format_exact_probability
from dicelab.presentation.self_check_text import HIDDEN_VALUE_TEXT

_MIN_LABELED_WIDTH = 400  # pixels, at text scale 1


class CumulativeModeControl(SegmentedControl):
    def __init__(self, context: AppContext) -> None:
        options = context.view_options
        super().__init__(gettext("Exactly, at least or at most"), options.set_cumulative_mode, "small", 3)
        self._view_options = options
        options.exact_display_changed.connect(self._check_current_mode)
        self._check_current_mode()

    def _check_current_mode(self) -> None:
        self.set_options([(mode.label, mode) for mode in CumulativeMode], self._view_options.cumulative_mode)


class EventBar(Panel):
    close_requested = Signal()

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.field = EventField(context.selection)
        self.field.validity_changed.connect(self.refresh_view)
        self.field.setMinimumWidth(120)
        self._title_label = create_label(gettext("Event"), "strong")
        self.exact_label, self.observed_label = NoteLabel(ALIGN_LEFT, "exact"), NoteLabel(role="observed")
        close_button = create_button("✕", self.close_requested.emit, "link", gettext("Clear the event"))
        set_accessible_name(close_button, gettext("Clear the event"))
        controls = create_wrapping_row(
            self._title_label, self.field, CumulativeModeControl(context), close_button
        )
        self._value_row = create_wrapping_row(self.exact_label, self.observed_label, spacing=12)
        self.setLayout(
            create_column(create_separator(), controls, self.field.error_label, self._value_row, spacing=3)
        )

    def focus_field(self, typed_text: str) -> None:
        self.field.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self.field.selectAll()
        if typed_text:
            self.field.insert(typed_text)

    @override
    def refresh_view(self) -> None:
        context, exact = self.context, self.context.exact_distribution
        event = context.displayed_event if self.field.is_valid else frozenset()
        if context.view_options.hide_exact or not event:
            probability = HIDDEN_VALUE_TEXT
        else:
            probability = format_exact_probability(
                get_event_probability(exact, event), rounded=exact.is_approximate
            )
        text = gettext("{title}: {probability}").format(title=context.exact_title, probability=probability)
        if self.field.is_valid and context.displayed_event != context.selection.visible_event:
            self.field.clear()  # the text would reveal the mode
        elif not (self.field.text() or self.field.hasFocus()):
            self.field.reset_to_event()
        self.exact_label.setText(text if event else "")
        self.observed_label.setText(
            describe_observed_proportion(context.selection.data_set, event)
            if event
            else gettext("Type results, or drag over the bars.")
        )
        for label in self.exact_label, self.observed_label:  # so that both shrink alike
            self._value_row.setStretchFactor(label, len(label.text()) + 1)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._title_label.setVisible(self.width() >= theme.scale_pixels(_MIN_LABELED_WIDTH))
