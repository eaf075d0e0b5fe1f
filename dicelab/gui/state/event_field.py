"""The text field that edits the selected event."""

from dicelab.gui.state.selection import Selection
from dicelab.gui.widgets.line_edit import ValidatedLineEdit
from dicelab.i18n import gettext
from dicelab.presentation.event_text import format_event_briefly
from dicelab.statistics.event import parse_event


class EventField(ValidatedLineEdit):
    """Selects the event as it is typed, and follows an event that is selected elsewhere."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(gettext("Results to count"), self._select_event)
        self._selection = selection
        self._is_typing = False
        # Translators: Use the translation of the message “even”, which can be typed.
        self.setPlaceholderText(gettext("7, 10+ or even"))
        selection.event_changed.connect(self.reset_to_event)
        self.reset_to_event()

    def reset_to_event(self) -> None:
        if not self._is_typing:
            selection = self._selection
            self.reset_text(
                format_event_briefly(selection.data_set.fair_distribution, selection.visible_event)
            )

    def _select_event(self, text: str) -> None:
        event = parse_event(text, self._selection.experiment.support)
        self._is_typing = True
        self._selection.select_event(event)
        self._is_typing = False
