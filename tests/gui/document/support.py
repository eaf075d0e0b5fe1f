"""The page object and helpers for tests of lab files and autosaves."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from dicelab.experiments import create_experiment
from dicelab.lab.editor import LabState
from dicelab.lab.rolls import Rolls, Team
from dicelab.storage.lab_file import read_lab, write_lab
from tests.pages import WindowPage
from tests.support import click_button

SUM = create_experiment("sum")
DEFAULT_BUTTON = object()


def list_outcomes(state):
    return [outcome for team in state.rosters.get(SUM, ()) for outcome in team.rolls.outcomes.tolist()]


def read_outcomes(path):
    return list_outcomes(read_lab(path))


def read_autosaved_outcomes(profile):
    """Return the outcomes of each autosave that has any, sorted."""
    return sorted(filter(None, map(read_outcomes, profile.glob("autosave/*.dicelab"))))


def write_outcomes(path, outcomes):
    write_lab(path, LabState({SUM: (Team("Team A", Rolls.from_arrays(SUM, outcomes)),)}))
    return path


class DocumentPage(WindowPage):
    @property
    def document(self):
        return self.window.document

    @property
    def outcomes(self):
        return list_outcomes(self.lab.state)

    @property
    def offer(self):
        bar = self.document.recovery_bar
        return bar.label.text() if bar.isVisible() else None

    @property
    def warnings(self):
        return [box for box in self.window.findChildren(QMessageBox) if box.isVisible()]

    def get_recent_actions(self, prefix=""):
        self.document.populate_recent_menu(menu := QMenu(self.window))
        return [action for action in menu.actions() if action.text() and action.text().startswith(prefix)]

    def activate_window(self):
        self.window.activateWindow()
        QApplication.processEvents()

    def answer_dialog(self, label, action):
        """Call `action`, click `label` in the one question that it asks, and return the question."""
        questions = []

        def click_answer():
            box = QApplication.activeModalWidget()
            if isinstance(box, QMessageBox) and not box.testAttribute(Qt.WidgetAttribute.WA_DeleteOnClose):
                questions.append(box.text())
                click_button(box, box.defaultButton().text() if label is DEFAULT_BUTTON else label)

        timer = QTimer(self.window, interval=5, timeout=click_answer)
        timer.start()
        action()
        timer.stop()
        self.activate_window()
        (question,) = questions
        return question
