"""Walks the window in a pseudo-locale. Tabs, panels, steps, commands and buttons are discovered."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QMenu,
    QProgressDialog,
)

from dicelab.cli import main
from dicelab.experiments import TOPICS
from dicelab.gui.shell.help_dialog import HelpDialog
from dicelab.gui.state.selection import PanelId
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import gettext, set_language
from dicelab.lab.rolls import Rolls, Team
from tests.i18n.pseudo_locale import LENGTH_FACTOR, PSEUDO_LANGUAGE, pseudo_translate
from tests.i18n.text_inspector import SCREEN_HEIGHT, SCREEN_WIDTH, TextInspector
from tests.lesson_support import LessonPage
from tests.pages import WindowPage
from tests.support import wait_until

_SKIPPED_COMMANDS = "file.quit", "view.present", "view.larger_text", "view.smaller_text", "topic.", "panel."


class WindowWalker:
    """Operates the window, and inspects it and each dialog that opens. Every dialog is then canceled."""

    def __init__(self, app, inspector):
        self.app, self.inspector, self.dialog_count = app, inspector, 0
        self._state = ""
        self._dialog_timer = QTimer(app.window, interval=20, timeout=self._close_dialogs)
        self._dialog_timer.start()
        app.context.simulator.animation_enabled = False

    def run_action(self, state, action=lambda: None):
        self.inspector.state = self._state = state
        action()
        self.app.context.simulator.stop_simulation()
        self.app.wait_until_idle()
        self._close_dialogs()
        self.inspector.inspect_window(self.app.window, state)

    def add_data(self):
        """Simulate trials, and add three teams, of which the last has an improbable number of one result."""
        experiment, generator = self.app.selection.experiment, np.random.default_rng(1)
        self.app.context.simulator.add_trials(10_000)
        self.app.wait_until_idle()
        counts = self.app.selection.simulation.counts
        samples = generator.choice(experiment.support.outcomes, (3, 60), p=counts / counts.sum())
        samples[-1, :30] = samples[-1].max()
        teams = tuple(
            Team(f"Team {letter}", Rolls.from_arrays(experiment, sample))
            for letter, sample in zip("ABC", samples, strict=True)
        )
        self.app.lab.edit_teams(lambda editor: editor.set_rosters({experiment: teams}))

    def get_data_set_selectors(self):
        selection = self.app.selection
        return {
            "simulation": selection.select_simulation,
            "class": selection.select_class,
            "team": lambda: selection.select_team(selection.teams[-1].id),
        }

    def start_presenting(self):
        """Enter presenter mode as if the window filled the screen."""
        window = self.app.window
        window.screen, window.setWindowState = lambda: SimpleNamespace(size=window.size), lambda state: None
        self.app.trigger_action("view.present")
        wait_until(lambda: theme.scale > 1)

    def click_buttons(self, state, parent, *, checkable_only):
        """Click each button in `parent` once, including those that an earlier click reveals."""
        clicked = set()
        while button := next(self._find_buttons(parent, clicked, checkable_only), None):
            clicked.add(button)
            if not (button.group() and button.isChecked()):  # such a click changes nothing
                self.run_action(f"{state} button {len(clicked)}", button.click)

    def walk_panels(self, state):
        for panel_id in self.app.selection.available_panels:
            if panel_id is not PanelId.LESSON:
                self.run_action(f"{state} {panel_id}", partial(self.app.open_panel, panel_id))
                self.click_buttons(f"{state} {panel_id}", self.app.panel, checkable_only=True)

    def stop_timer(self):
        self._dialog_timer.stop()

    def _find_buttons(self, parent, clicked, checkable_only):
        for button in parent.findChildren(QAbstractButton):
            is_available = button.isVisible() and button.isEnabled() and button not in clicked
            if is_available and (button.isCheckable() or not checkable_only):
                yield button

    def _close_dialogs(self):
        for dialog in QApplication.topLevelWidgets():
            if isinstance(dialog, QDialog) and dialog.isVisible() and not isinstance(dialog, QProgressDialog):
                if not isinstance(dialog, HelpDialog):  # the manual is in English
                    self.inspector.inspect_window(dialog, f"{self._state} dialog")
                self.dialog_count += 1
                dialog.reject()


@pytest.fixture
def inspector(qapp, monkeypatch):
    set_language(PSEUDO_LANGUAGE)
    return TextInspector(monkeypatch)


@pytest.fixture
def walker(inspector, open_window, monkeypatch, tmp_path):
    def get_save_path(parent, title, suggestion, name_filter):
        inspector.check_translated(title)
        return str(tmp_path / str(len(list(tmp_path.iterdir())))), ""

    monkeypatch.setattr("dicelab.gui.collect.service.DEFAULT_PORT", 0)  # `open_window` offers only loopback
    monkeypatch.setattr(QFileDialog, "getSaveFileName", get_save_path)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: ("", ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([], ""))
    walker = WindowWalker(WindowPage(open_window(SCREEN_WIDTH, SCREEN_HEIGHT)), inspector)
    yield walker
    walker.stop_timer()
    walker.app.window.collector.stop_collecting()


def assert_no_problems(inspector):
    assert inspector.text_count > 20
    if inspector.problems:
        pytest.fail("\n".join(f"{problem} [{state}]" for problem, state in inspector.problems.items()), False)


def test_pseudo_translation_is_longer_and_keeps_fields():
    assert len(pseudo_translate("Roll the dice again.")) == 20 * LENGTH_FACTOR
    assert pseudo_translate("<b>{count}</b> rolls") == "<b>{count}</b> ŕóĺĺšéé"


def test_inspector_finds_untranslated_and_clipped_labels(inspector, qtbot):
    for text, width in ("Not a message", 300), ("7.5", 300), (gettext("Save"), 300), (gettext("Open…"), 20):
        qtbot.addWidget(label := QLabel(text))
        label.setFixedWidth(width)
        label.show()
        inspector.inspect_window(label, "")
    assert [problem.split()[0] for problem in inspector.problems] == [
        "untranslated",
        "untranslated",
        "clipped",
    ]


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.key)
def test_tab_and_its_panels(walker, topic):
    app = walker.app
    app.trigger_action(f"topic.{topic.key}")
    walker.walk_panels(f"{topic.key} empty")
    walker.add_data()
    for name, select in walker.get_data_set_selectors().items():
        select()
        walker.walk_panels(f"{topic.key} {name}")
    walker.run_action(f"{topic.key} report", partial(app.trigger_action, "file.save_report"))
    wait_until(lambda: walker.inspector.document_count)
    app.open_panel(PanelId.EXACT)
    walker.click_buttons(f"{topic.key} workspace", app.window.workspace, checkable_only=False)
    assert_no_problems(walker.inspector)


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.key)
def test_presenter_mode(walker, topic):
    app = walker.app
    app.trigger_action(f"topic.{topic.key}")
    walker.start_presenting()
    walker.run_action(f"{topic.key} presenter empty")
    walker.add_data()
    for name, select in walker.get_data_set_selectors().items():
        select()
        for panel_id in app.selection.available_panels:
            if panel_id is not PanelId.LESSON:
                walker.run_action(
                    f"{topic.key} presenter {name} {panel_id}", partial(app.open_panel, panel_id)
                )
    assert_no_problems(walker.inspector)


@pytest.mark.parametrize("is_presenting", [False, True], ids=["window", "presenter"])
@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.key)
def test_lesson_steps(walker, topic, is_presenting):
    walker.app.trigger_action(f"topic.{topic.key}")
    if PanelId.LESSON not in walker.app.selection.available_panels:
        pytest.skip("this tab has no lesson")
    if is_presenting:
        walker.start_presenting()
    lesson, prefix = LessonPage(walker.app, topic.key), topic.key + " presenter" * is_presenting
    for index in range(len(lesson.panel.state.steps)):
        lesson.panel.open_step(index)
        walker.run_action(f"{prefix} step {index + 1}", lesson.wait_until_idle)
        while lesson.panel.state.pending_question:  # the first call may only set up the tab
            lesson.panel.go_forward()
            walker.run_action(f"{prefix} answer {index + 1}", lesson.wait_until_idle)
    assert_no_problems(walker.inspector)


@pytest.mark.parametrize(
    "command",
    [
        "exact sum --event 7",
        "simulate tenzi-game --trials 2000 --seed 1",
        "compare 2d6 d12",
        "sample sum --size 10 --samples 1000 --seed 1",
        "power sum --weights 1,1,1,1,1,3",
    ],
)
def test_terminal_output(inspector, monkeypatch, capsys, command):
    monkeypatch.setattr("dicelab.cli.language.negotiate_language", lambda tags: PSEUDO_LANGUAGE)
    assert main(command.split()) == 0
    for line in capsys.readouterr().out.splitlines():
        inspector.check_translated(line)
    assert inspector.text_count > 2
    assert not inspector.problems


def test_menus_and_the_dialog_of_each_command(walker):
    app = walker.app
    for menu in app.window.findChildren(QMenu):
        for action in menu.menuAction(), *menu.actions():
            walker.inspector.check_translated(action.text())
    walker.add_data()
    for command_id, action in reversed(app.window.action_registry.actions.items()):
        if not app.selection.teams:
            walker.add_data()
        app.selection.select_team(app.selection.teams[0].id)
        if not command_id.startswith(_SKIPPED_COMMANDS):
            if command_id == "edit.paste":
                QApplication.clipboard().setText("A,B,C\n7,8,9\n5,6,4\n3,11,10\n")
            walker.run_action(command_id, action.trigger)
            if action.isCheckable():
                action.trigger()
    assert walker.dialog_count >= 5
    assert_no_problems(walker.inspector)
