"""A user who acts at random, and keeps an independent model of what the lab must contain."""

import time
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count, product
from math import prod
from random import Random
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QInputDialog

from dicelab.gui.state.selection import PanelId
from dicelab.gui.transfer.import_dialog import ImportDialog
from dicelab.lab.roll_entry import FaceEntry, has_single_digit_faces
from dicelab.limits import MAX_COMPARISONS
from dicelab.probability.dice_bias import NO_BIAS, DiceBias
from tests.gui.collect.support import ApiClient
from tests.gui.document.support import DocumentPage
from tests.support import click_button, replace_text, wait_for_tasks, wait_until

RULES = {"sum": sum, "min": min, "max": max, "tenzi": lambda faces: max(Counter(faces).values())}
EXPRESSION_RULES = {  # of the values of the dice; None where the number of dice varies
    "abs(d6 - d6)": lambda values: abs(values[0] - values[1]),
    "d4 - d12": lambda values: values[0] - values[1],
    "product(2d6)": prod,
    "3dF": sum,
    "d{-70000,5,900} * d6": prod,
    "d6! - 3": None,
}
IMPOSSIBLE_OUTCOME = 7_654_321
VIEW_SHORTCUTS = [
    *("Ctrl+Left", "Ctrl+Right", "Ctrl+E", "Ctrl+Shift+C", "Ctrl+D", "Ctrl+G", "Ctrl+U"),
    *(f"Alt+{number}" for number in range(1, len(PanelId) + 1)),
]
SIMULATION_SHORTCUTS = "Ctrl+R", "Ctrl+Return", "F6", "F7", "Ctrl+Up", "Ctrl+Up", "Ctrl+Down", "Ctrl+Shift+R"
SECTIONS = "", "Period 3", "<b>R&D {0}", "=1+1"
ACTION_WEIGHTS = frozendict(
    type_roll=25, type_invalid_text=4, delete_last_roll=4, undo_edit=8, redo_edit=5, add_team=2, edit_team=3,
    assign_section=2, select_section=2, switch_tab=4, change_dice=3, edit_expression=3, change_view=12,
    press_simulation_key=10, load_dice=1, advance_time=3, toggle_presenting=0.2, choose_event=2,
    compare_expression=1, draw_samples=1, toggle_self_check=1, answer_mean=2, import_table=1.5,
    paste_own_hand_in=1, toggle_collecting=1, send_from_phone=3, save_and_open=0.5, start_new_class=0.5,
)  # fmt: skip


class TypedRoll(NamedTuple):
    outcome: int
    faces: tuple[int, ...] = ()


@dataclass
class ExpectedTeam:
    rolls: list[TypedRoll] = field(default_factory=list)
    section: str = ""
    is_pooled: bool = True

    @classmethod
    def from_team(cls, team):
        rolls = [TypedRoll(*team.rolls.get_roll(index)) for index in range(len(team.rolls))]
        return cls(rolls, team.section, team.is_pooled)


def get_face_values(experiment, faces):
    return [die.faces[face - 1] for die, face in zip(experiment.dice, faces, strict=True)]


def get_rule(experiment):
    return EXPRESSION_RULES[experiment.text] if experiment.key == "expression" else RULES[experiment.key]


def compute_outcome(experiment, faces):
    return get_rule(experiment)(get_face_values(experiment, faces))


class RandomUser(DocumentPage):
    """Each method in `ACTION_WEIGHTS` operates the window and updates the model.

    Only phones edit the teams in `phone_teams`, so those are outside the undo history.
    """

    def __init__(self, window, seed):
        super().__init__(window)
        self.random = Random(seed)
        self.expected_teams = {}  # by experiment, in order
        self.phone_teams = {}  # by experiment and name
        self.phones = {}  # by experiment and name, for the open collection
        self.expected_events = {}
        self.answered_outcomes = []  # the sorted outcomes of each team whose mean was answered
        self.collected_experiment = None
        self.undo_stack, self.redo_stack = [], []
        self._names = (f"{{Owls}} & <i>{number}" for number in count(1))

    def perform_action(self):
        """Perform a random action, and return its name."""
        (name,) = self.random.choices(list(ACTION_WEIGHTS), list(ACTION_WEIGHTS.values()))
        self.window.workspace.setFocus()
        getattr(self, name)()
        self.selection.wait_until_ready()
        QApplication.processEvents()
        return name

    def list_local_teams(self, teams):
        return [team for team in teams if (team.rolls.experiment, team.name) not in self.phone_teams]

    def get_expected_team(self, team):
        experiment = team.rolls.experiment
        local_ids = [each.id for each in self.list_local_teams(self.lab.get_teams(experiment))]
        if team.id in local_ids:
            return self.expected_teams[experiment][local_ids.index(team.id)]
        return self.phone_teams[experiment, team.name]

    def get_local_team(self):
        """Return the team that commands act on, unless there is none or it belongs to a phone."""
        return next(iter(self.list_local_teams(filter(None, [self.selection.team]))), None)

    def record_undo_step(self):
        self.undo_stack.append(deepcopy(self.expected_teams))
        self.redo_stack.clear()
        return self.expected_teams.setdefault(self.selection.experiment, [])

    def create_roll(self, experiment):
        if not experiment.is_single_throw:
            return TypedRoll(self.random.choice(experiment.support[:40]))
        faces = tuple(self.random.randint(1, die.side_count) for die in experiment.dice)
        return TypedRoll(compute_outcome(experiment, faces), faces)

    def prepare_typing(self):
        if self.selection.panel is PanelId.LESSON:  # digits would answer the lesson's question
            self.selection.select_panel(PanelId.DEVIATIONS)
            self.window.workspace.setFocus()
        if not self.selection.team:  # the first digit adds a team
            self.record_undo_step().append(ExpectedTeam(section=self.selection.section or ""))
        elif not self.get_local_team():
            self.add_team()

    def type_roll(self):
        experiment = self.selection.experiment
        self.prepare_typing()
        roll = self.create_roll(experiment)
        if isinstance(self.context.roll_entry.entry, FaceEntry):
            separator = self.random.choice(["", ", "]) if has_single_digit_faces(experiment) else " "
            keys = separator.join(map(str, get_face_values(experiment, roll.faces)))
        elif experiment.key in RULES and experiment.dice_count > 1 and self.random.random() < 0.5:
            keys = self.random.choice(["+", "-", " + "]).join(map(str, roll.faces))
        else:
            keys, roll = str(roll.outcome), TypedRoll(roll.outcome)
        self.type_keys(keys + self.random.choice(",\n "))
        self.record_undo_step()
        self.get_expected_team(self.selection.team).rolls.append(roll)

    def type_invalid_text(self):
        self.prepare_typing()
        is_zero_valid = self.selection.experiment.key == "expression"
        texts = ["7x\n", "8.5\n", "7\b"] if is_zero_valid else ["0\n", "0x1\n", "0.5\n", "0\b"]
        self.type_keys(self.random.choice(texts))

    def delete_last_roll(self):
        team = self.get_local_team()
        if team and team.rolls.trial_count and not self.context.roll_entry.entry.error_message:
            self.entry.card.field.setFocus()
            self.type_keys("\b")
            self.record_undo_step()
            self.get_expected_team(team).rolls.pop()

    def undo_edit(self):
        if self.context.roll_entry.entry.error_message:
            self.press_keys("Ctrl+Z")  # only clears the wrong entry
        else:
            self.move_in_history("Ctrl+Z", self.undo_stack, self.redo_stack)

    def redo_edit(self):
        self.move_in_history("Ctrl+Shift+Z", self.redo_stack, self.undo_stack)

    def move_in_history(self, key, source, target):
        self.press_keys(key)
        if source:
            target.append(self.expected_teams)
            self.expected_teams = source.pop()

    def add_team(self):
        self.record_undo_step().append(ExpectedTeam(section=self.selection.section or ""))
        self.press_keys("Ctrl+T")

    def edit_team(self):
        if team := self.get_local_team():
            teams, expected = self.record_undo_step(), self.get_expected_team(team)
            if self.random.random() < 0.5:
                self.trigger_action("teams.remove")
                teams[:] = [each for each in teams if each is not expected]
            else:
                self.trigger_action("teams.leave_out")
                expected.is_pooled = not expected.is_pooled

    def assign_section(self):
        if not (team := self.get_local_team()):
            return
        section = self.random.choice(SECTIONS)

        def enter_section():
            if isinstance(dialog := QApplication.activeModalWidget(), QInputDialog):
                line_edit = dialog.findChild(QComboBox).lineEdit()
                line_edit.clear()
                QTest.keyClicks(line_edit, section)
                click_button(dialog, "OK")

        timer = QTimer(interval=1, timeout=enter_section)
        timer.start()
        self.trigger_action("teams.assign_section")
        timer.stop()
        self.activate_window()
        if section != self.get_expected_team(team).section:
            self.record_undo_step()
            self.get_expected_team(team).section = section

    def select_section(self):
        self.selection.select_class(
            self.random.choice([None, *(team.section for team in self.selection.teams)])
        )

    def switch_tab(self):
        self.press_keys(f"Ctrl+{self.random.randint(1, 4)}")
        if choices := [each for each in self.window.top_bar.experiments.buttons if each.isVisible()]:
            click_button(self.window.top_bar, self.random.choice(choices).text())

    def change_dice(self):
        editor = self.dice.editor
        field, values = self.random.choice(
            [(editor.dice_field, [1, 2, 3, 10]), (editor.sides_field, [2, 6, 6, 20])]
        )
        if field.isVisible():
            replace_text(self.window, field, f"{self.random.choice(values)}\n")

    def edit_expression(self):
        """Commit or cancel an expression, which may be invalid. None of its keys may record a roll."""
        self.press_keys("Ctrl+4")
        field = self.window.workspace.expression_bar.field
        replace_text(self.window, field, self.random.choice([*EXPRESSION_RULES, "3 4", "2d6 + "]))
        wait_until(lambda: not field.is_calculating)
        self.type_keys(self.random.choice(["\n\x1b", "\n\n\x1b", "\x1b"]))

    def change_view(self):
        self.press_keys(self.random.choice(VIEW_SHORTCUTS))

    def press_simulation_key(self):
        self.press_keys(self.random.choice(SIMULATION_SHORTCUTS))
        if not self.context.simulator.is_running and self.random.random() < 0.3:
            wait_until(lambda: self.clock.advance_time(1) or not self.context.simulator.is_busy)

    def load_dice(self):
        if self.selection.experiment.supports_bias:
            rising = DiceBias(tuple(range(self.selection.experiment.side_count)))
            self.context.simulator.restart_simulation(
                bias=self.random.choice([NO_BIAS, rising, DiceBias(mystery_seed=12345)])
            )

    def advance_time(self):
        self.clock.advance_time(self.random.choice([0.1, 2]))
        time.sleep(0.02)

    def toggle_presenting(self):
        self.press_keys("F5")

    def choose_event(self):
        experiment, event_bar = self.selection.experiment, self.window.workspace.histogram.event_bar
        event = {self.create_roll(experiment).outcome for _ in range(2)}
        self.press_keys("Ctrl+K")
        self.type_keys(", ".join(map(str, event)) + "\n")
        self.expected_events[experiment] = event
        if self.random.random() < 0.2:
            click_button(event_bar, "✕")
            del self.expected_events[experiment]

    def compare_expression(self):
        """Compare the expression with one die, and check P(A > B) by enumeration."""
        self.press_keys("Ctrl+4")
        self.selection.select_panel(PanelId.COMPARE)
        panel, experiment, side_count = self.panel, self.selection.experiment, self.random.choice([4, 12])
        if len(self.lab.settings.comparisons) == MAX_COMPARISONS:
            panel.remove_buttons[0].click()
        letter = "BCDE"[len(self.lab.settings.comparisons)]
        replace_text(self.window, panel.field, f"d{side_count}\n")
        wait_until(lambda: not panel.field.text())
        if get_rule(experiment) and not self.context.view_options.hide_exact:
            outcomes = map(get_rule(experiment), product(*(die.faces for die in experiment.dice)))
            wins = [first > second for first, second in product(outcomes, range(1, side_count + 1))]
            wait_until(panel.table.isVisible)
            texts = {event: text for event, text, _ in panel.table.get_clipboard_rows()}
            assert Fraction(texts[f"P(A > {letter})"].split()[0]) == Fraction(sum(wins), len(wins))

    def draw_samples(self):
        """Draw samples. Each is counted once, and none becomes a trial of the simulation."""
        self.context.simulator.stop_simulation()
        self.selection.select_panel(PanelId.SAMPLES)
        panel, trial_count = self.panel, self.selection.simulation.trial_count
        if panel.isVisible():
            wait_for_tasks(panel)
            expected_count = panel.controller.run.sample_count + 1
            click_button(panel, "Draw 1")
            wait_for_tasks(panel)
            run = panel.controller.run
            assert run.sample_count == run.histogram.weights.sum() == expected_count
            assert run.config.simulation == self.selection.simulation.config
            assert self.selection.simulation.trial_count == trial_count

    def toggle_self_check(self):
        self.trigger_action("teams.self_check")

    def answer_mean(self):
        """Type a wrong mean, which stays hidden, and then the correct one."""
        field = self.window.workspace.statistics.self_check.fields["mean"]
        if field.isVisible():
            rolls = [roll for team in self.data_set.teams for roll in self.get_expected_team(team).rolls]
            outcomes = sorted(roll.outcome for roll in rolls)
            for answer, is_hidden in (IMPOSSIBLE_OUTCOME, True), (Fraction(sum(outcomes), len(rolls)), False):
                replace_text(self.window, field, f"{answer}\n")
                assert field.isVisible() == is_hidden
            self.answered_outcomes.append(outcomes)

    def paste_text(self, text, key=Qt.Key.Key_Return):
        """Paste `text`, and press `key` in any preview. Return whether there was a preview."""
        QApplication.clipboard().setText(text)
        self.trigger_action("edit.paste")
        previews = [each for each in self.window.findChildren(ImportDialog) if each.isVisible()]
        for preview in previews:
            QTest.keyClick(preview.focusWidget() or preview, key)
        self.activate_window()
        return bool(previews)

    def import_table(self):
        """Paste a row per roll of two new teams, and accept or cancel the preview."""
        experiment, names = self.selection.experiment, [next(self._names) for _ in range(2)]
        teams = {name: [TypedRoll(self.create_roll(experiment).outcome) for _ in range(8)] for name in names}
        rows = (
            f"{name}\t{number}\t{roll.outcome}\n"
            for name, rolls in teams.items()
            for number, roll in enumerate(rolls, 1)
        )
        key = self.random.choice([Qt.Key.Key_Return, Qt.Key.Key_Return, Qt.Key.Key_Escape])
        assert self.paste_text("Team\tTrial\tResult\n" + "".join(rows), key)
        if key is Qt.Key.Key_Return:
            self.record_undo_step().extend(map(ExpectedTeam, teams.values()))

    def paste_own_hand_in(self):
        """Paste the lab's own hand-in lines, which must add nothing."""
        if self.selection.teams:
            QApplication.clipboard().clear()
            self.trigger_action("teams.hand_in")
            self.paste_text(QApplication.clipboard().text())

    def toggle_collecting(self):
        if self.collected_experiment:
            self.trigger_action("teams.stop_collecting")
            self.collected_experiment = None
        else:
            self.collected_experiment = self.window.collector.active_experiment or self.selection.experiment
            self.trigger_action("teams.collect")
        self.phones.clear()

    def send_from_phone(self):
        """Send a roll and an impossible outcome. Then repeat the request, as after a lost response."""
        if not self.collected_experiment:
            self.toggle_collecting()
        experiment = self.collected_experiment
        if not self.phones or self.random.random() < 0.1:
            key = experiment, next(self._names)
            self.phones[key] = ApiClient(self.window.collector.service.collection.join_url).join_team(key[1])
            self.phone_teams[key] = ExpectedTeam()
        key, phone = self.random.choice(list(self.phones.items()))
        outcome, sequence = self.create_roll(experiment).outcome, phone.sequence
        for _ in range(2):
            phone.sequence = sequence
            phone.send_rolls(outcome, IMPOSSIBLE_OUTCOME)
        self.phone_teams[key].rolls.append(TypedRoll(outcome))

    def save_and_open(self):
        self.context.simulator.stop_simulation()
        self.press_keys("Ctrl+S")
        saved = self.lab.state
        self.press_keys("Ctrl+N")
        assert not self.lab.state.rosters
        self.press_keys("Ctrl+O")
        self.forget_session()
        assert self.lab.settings.comparisons == saved.settings.comparisons
        assert _count_trials(self.lab.state) == _count_trials(saved)

    def start_new_class(self):
        """Leave the class with Not Now. Then keep the new class, or continue the earlier one."""
        self.context.simulator.stop_simulation()
        previous = self.lab.state
        if not (self.window.isWindowModified() and previous.real_roll_count):
            return
        self.answer_dialog("Not Now", lambda: self.trigger_action("file.new_class"))
        self.forget_session()
        assert not self.lab.state.rosters
        assert not any(_count_trials(self.lab.state).values())
        assert self.lab.settings.comparisons == previous.settings.comparisons
        if self.random.random() < 0.5:
            self.get_recent_actions("Unsaved")[0].trigger()
        else:
            self.expected_teams, self.phone_teams, self.answered_outcomes = {}, {}, []

    def forget_session(self):
        """Remove from the model what ends when another lab is loaded."""
        self.undo_stack, self.redo_stack, self.phones, self.collected_experiment = [], [], {}, None


def _count_trials(state):
    return {experiment: simulation.trial_count for experiment, simulation in state.simulations.items()}
