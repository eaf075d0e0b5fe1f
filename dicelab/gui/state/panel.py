"""The base class of views."""

from typing import override

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.theme import theme


class Panel(QWidget):
    """Calls `refresh_view` when shown and, while visible, when the state changes.

    It follows the data set, event, lab settings, exact display, presenter mode and theme, and `signals`.
    """

    figure_changed = Signal()

    def __init__(self, context: AppContext, *signals: SignalInstance) -> None:
        super().__init__()
        self.context = context
        self.figure: QWidget | None = None
        self.keeps_histogram = False
        self._refresh_key: object = None
        selection, options = context.selection, context.view_options
        for signal in selection.data_set_changed, selection.event_changed, context.lab.settings_changed:
            signal.connect(self._refresh_if_stale)
        for signal in options.exact_display_changed, options.presenting_changed, theme.changed, *signals:
            signal.connect(self._refresh_if_visible)

    @property
    def covers_plots(self) -> bool:
        return self.figure is not None and not self.keeps_histogram

    def refresh_view(self) -> None:
        """Update the widgets from the current state."""
        raise NotImplementedError

    def focus_input(self) -> None:
        """Focus the control that takes the next keys, if any. Called when the user opens this side panel."""

    def handle_window_key(self, event: QKeyEvent) -> bool:
        """Return whether this side panel takes a key that no control accepted, in place of the window."""
        return False

    def set_figure(self, figure: QWidget | None, *, beside: bool = False) -> None:
        """Show `figure` while this panel is open, in place of both plots or, if `beside`, the running mean.

        The panel keeps ownership of `figure`.
        """
        if (figure, beside) != (self.figure, self.keeps_histogram):
            self.figure, self.keeps_histogram = figure, beside
            self.figure_changed.emit()

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self.refresh_view()

    def _refresh_if_stale(self) -> None:
        """Refresh only once when one command emits several signals."""
        selection = self.context.selection
        key = (
            selection.data_set,
            selection.visible_event,
            selection.is_event_selected,
            self.context.lab.settings,
        )
        if key != self._refresh_key:
            self._refresh_key = key
            self._refresh_if_visible()

    def _refresh_if_visible(self) -> None:
        if self.isVisible():
            self.refresh_view()


class ResponsivePanel(Panel):
    """A panel whose content depends on its size."""

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh_view()
