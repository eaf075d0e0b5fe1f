"""The page object of the Teams panel."""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit

from dicelab.experiments import create_experiment
from dicelab.gui.state.selection import PanelId
from dicelab.lab.rolls import Rolls, Team
from tests.support import click_button, wait_for_tasks, wait_until

SUMS = create_experiment("sum")
IDEAL = [a + b for a in range(1, 7) for b in range(1, 7)]
LOADED = [12] * 18 + [7] * 18


class TeamsPage:
    """Adds Team 1, Team 2, ... with `rolls` and `sections`, and opens the panel on the whole class."""

    def __init__(self, app, *rolls, sections=()):
        self._app = app
        teams = tuple(
            Team(
                f"Team {index + 1}",
                Rolls.from_arrays(SUMS, outcomes),
                section=sections[index] if sections else "",
            )
            for index, outcomes in enumerate(rolls)
        )
        if teams:
            app.lab.edit_teams(lambda editor: editor.set_rosters({SUMS: teams}))
            app.selection.select_class()
        self.panel = app.open_panel(PanelId.TEAMS)
        self.table, self.selector = self.panel.table, app.window.workspace.selector
        self.wait_until_idle()

    @property
    def figure(self):
        return self.panel.figure

    @property
    def headline(self):
        return self.panel.verdict_box.headline.text()

    @property
    def names(self):
        return [summary.team.name for summary in self.table.summaries]

    @property
    def selected_rows(self):
        return sorted(index.row() for index in self.table.selectionModel().selectedRows())

    def get_row(self, row):
        return self.table.table_model.format_row(row)

    def wait_until_idle(self):
        """Wait for the comparison, which runs on a worker thread."""
        wait_for_tasks(self.panel)
        QApplication.processEvents()

    def press_keys(self, *keys, view=None):
        """Press `keys` in `view`, by default the table."""
        (view or self.table).setFocus()
        self._app.press_keys(*keys)
        self.wait_until_idle()

    def click_button(self, label):
        click_button(self._app.window, label)
        self.wait_until_idle()

    def click_row(self, row, modifier=Qt.KeyboardModifier.NoModifier, view=None):
        view = view or self.table
        position = view.visualRect(view.model().index(row, 0)).center()
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, position)
        self.wait_until_idle()

    def click_heading(self, column):
        header = self.table.horizontalHeader()
        position = QPoint(header.sectionViewportPosition(column) + 8, 5)
        QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=position)

    def choose_section(self, index):
        """Click an item of the menu beside Whole class. Item 0 is the whole class."""
        QTest.mouseClick(self.selector.section_button, Qt.MouseButton.LeftButton)
        click_menu_item(index)
        self.wait_until_idle()

    def assign_section(self, section):
        answer_text_dialog(section)
        self._app.trigger_action("teams.assign_section")
        self._app.window.activateWindow()  # as a window manager does when a dialog closes
        wait_until(lambda: QApplication.activeWindow() is self._app.window)
        self.wait_until_idle()


def click_menu_item(index):
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[index]).center())


def answer_text_dialog(text):
    """Replace the text of the next modal dialog with `text`, and press Enter."""

    def type_answer():
        dialog = QApplication.activeModalWidget()
        field = dialog.findChild(QComboBox) or dialog.findChild(QLineEdit)
        QTest.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    QTimer.singleShot(0, type_answer)
