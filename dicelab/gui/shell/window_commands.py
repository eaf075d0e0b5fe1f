"""The commands that belong to the window itself, not to a feature."""

from functools import cached_property

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from dicelab import __version__
from dicelab.gui.shell.preferences import Preferences
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.selection import PanelId
from dicelab.gui.widgets.controls import HELP_PAGE_PROPERTY
from dicelab.i18n import gettext
from dicelab.presentation.cumulative import CumulativeMode
lazy from dicelab.gui.shell.help_dialog import HelpDialog
lazy from dicelab.lab.examples import create_wolf_data_set


class WindowCommands(QObject):
    event_edit_requested = Signal()
    panel_opened = Signal()

    def __init__(self, window: QWidget, context: AppContext, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._context, self.preferences = window, context, preferences
        context.simulator.animation_enabled = preferences.animation_enabled

    @cached_property
    def help_dialog(self) -> HelpDialog:
        return HelpDialog(self._window)

    def close_window(self) -> None:
        self._window.close()

    def show_help(self) -> None:
        """Open the manual, at the page of the focused widget if it has one."""
        if (widget := QApplication.focusWidget()) and (page_name := widget.property(HELP_PAGE_PROPERTY)):
            self.help_dialog.select_page(page_name)
        self.help_dialog.show()
        self.help_dialog.activateWindow()

    def show_about(self) -> None:
        text = gettext(
            "Dice Lab {version}\n\nLearn probability with dice.\nBuilt on Qt, pyqtgraph and NumPy."
        )
        notice = gettext(
            "The Spanish, French and German texts were translated by a language model, and have not been "
            "reviewed by native speakers. The manual is in English."
        )
        text = f"{text.format(version=__version__)}\n\n{notice}"
        QMessageBox.about(self._window, gettext("About Dice Lab"), text)

    def show_example(self) -> None:
        self._context.selection.select_example(create_wolf_data_set())
        self._context.selection.select_panel(PanelId.FAIRNESS)

    def toggle_panel(self, panel: PanelId) -> None:
        """Open `panel`. In presenter mode, close it if it is already open."""
        selection = self._context.selection
        closes = self._context.view_options.is_presenting and selection.panel is panel
        selection.select_panel(PanelId.DEVIATIONS if closes else panel)
        self.panel_opened.emit()

    def toggle_presenting(self) -> None:
        self._context.view_options.set_presenting(not self._context.view_options.is_presenting)

    def toggle_running_proportion(self) -> None:
        options = self._context.view_options
        plots_proportion = not (options.plots_proportion and self._context.displayed_event)
        options.set_plots_proportion(plots_proportion)
        if plots_proportion and not self._context.displayed_event:
            self.event_edit_requested.emit()

    def cycle_cumulative_mode(self) -> None:
        options, modes = self._context.view_options, list(CumulativeMode)
        options.set_cumulative_mode(modes[(modes.index(options.cumulative_mode) + 1) % len(modes)])

    def toggle_animation(self) -> None:
        self.preferences.toggle_animation()
        self._context.simulator.animation_enabled = self.preferences.animation_enabled

    def step_text_scale(self, step: int) -> None:
        if not self.preferences.step_text_scale(step):
            self._context.notify(
                gettext("Larger text needs a wider window.")
                if step > 0
                else gettext("This is the smallest text.")
            )
