"""Page objects: the window's parts as a user sees and operates them."""

import time

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests import support


class FakeClock:
    """The window's clock. It follows real time until it is frozen, and can be advanced."""

    def __init__(self):
        self._offset_seconds, self._frozen_time = 0.0, None

    def __call__(self):
        return self._offset_seconds + (self._frozen_time or time.monotonic())

    def freeze_time(self):
        self._frozen_time = time.monotonic()

    def advance_time(self, seconds):
        self._offset_seconds += seconds


class WindowPage:
    def __init__(self, window):
        self.window, self.context, self.clock = window, window.context, window.context.clock
        self.selection, self.lab = window.context.selection, window.context.lab
        self.entry, self.simulation, self.dice = EntryPage(window), SimulationPage(window), DicePage(window)
        self.notices = []
        window.context.notifier.message_posted.connect(self.notices.append)

    @property
    def data_set(self):
        return self.selection.data_set

    @property
    def team_outcomes(self):
        """The outcomes of each team of the current experiment."""
        return [team.rolls.outcomes.tolist() for team in self.selection.teams]

    @property
    def panel(self):
        return self.window.workspace.panels.current_panel

    @property
    def tray_faces(self):
        """The faces on which the dice in the tray come to rest."""
        return self.window.workspace.tray.frames[-1].faces

    @property
    def statistics(self):
        return support.get_statistics_rows(self.window)

    def type_keys(self, text):
        support.type_keys(self.window, text)

    def press_keys(self, *keys):
        support.press_keys(self.window, *keys)

    def click_button(self, label):
        support.click_button(self.window, label)

    def trigger_action(self, *command_ids):
        for command_id in command_ids:
            support.trigger_action(self.window, command_id)

    def is_action_enabled(self, command_id):
        return self.window.action_registry.actions[command_id].isEnabled()

    def open_panel(self, panel_id):
        """Open the side panel with this `PanelId`, and return it."""
        self.trigger_action(f"panel.{panel_id}")
        return self.panel

    def select_experiment(self, experiment):
        self.selection.select_experiment(experiment)
        self.wait_until_idle()

    def wait_until_idle(self):
        support.wait_until_idle(self.window)


class EntryPage:
    def __init__(self, window):
        self.card = window.workspace.entry_card

    @property
    def text(self):
        return self.card.field.text()

    @property
    def error(self):
        """The visible error message, or an empty string."""
        return self.card.error_label.text() if self.card.error_label.isVisible() else ""

    @property
    def counter(self):
        return self.card.counter.text()


class SimulationPage:
    def __init__(self, window):
        self._window, self.card = window, window.workspace.simulation_card

    def enter_seed(self, seed):
        support.replace_text(self._window, self.card.seed_field, f"{seed}\n")

    def enter_batch_size(self, size):
        support.replace_text(self._window, self.card.batch_field, f"{size}\n")

    def click_run_button(self):
        QTest.mouseClick(self.card.run_button, Qt.MouseButton.LeftButton)


class DicePage:
    def __init__(self, window):
        self._window, self.editor = window, window.workspace.dice_card.editor

    def enter_dice_count(self, dice_count):
        support.replace_text(self._window, self.editor.dice_field, f"{dice_count}\n")

    def enter_side_count(self, side_count):
        support.replace_text(self._window, self.editor.sides_field, f"{side_count}\n")
