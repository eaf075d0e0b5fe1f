"""The state owners, observed through the real window."""

import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from dicelab.experiments.sums import Sum
from dicelab.lab.data_set import DataSetKind
from dicelab.lab.editor import LabState
from dicelab.lab.rolls import Roll, Rolls
from tests.support import wait_until


def append_remote_roll(app, experiment, outcome):
    """Add a team with one roll, as a source other than the local user does."""

    def apply_edit(editor):
        editor.append_rolls(editor.add_team(experiment), Rolls.from_rolls(experiment, [Roll(outcome)]))

    assert app.lab.edit_teams(apply_edit)


def start_run(app):
    app.press_keys(*["Ctrl+Up"] * 6, "Ctrl+Return")
    wait_until(lambda: app.data_set.trial_count)


@pytest.mark.parametrize("experiment", [Sum(2), Sum(3)])
def test_appending_rolls_neither_navigates_nor_stops_a_run(app, experiment):
    start_run(app)
    append_remote_roll(app, experiment, 9)
    assert (app.selection.experiment, app.data_set.kind) == (Sum(2), DataSetKind.SIMULATION)
    trial_count = app.data_set.trial_count
    wait_until(lambda: app.data_set.trial_count > trial_count)
    assert app.context.simulator.is_running


def test_appending_rolls_keeps_the_shown_team_and_half_typed_input(app):
    app.type_keys("8,1")
    append_remote_roll(app, Sum(2), 9)
    team = app.selection.team
    app.lab.edit_teams(lambda editor: editor.append_rolls(team, Rolls.from_rolls(Sum(2), [Roll(5)])))
    assert (app.entry.text, app.entry.counter) == ("1", "Team A · 2 of 36")
    app.type_keys("2\n")
    assert app.team_outcomes == [[8, 5, 12], [9]]


def test_run_pauses_on_another_tab_and_resumes_on_return(app):
    start_run(app)
    app.trigger_action("topic.minimum")
    app.wait_until_idle()
    assert app.data_set.trial_count == 0
    paused_count = app.lab.get_simulation(Sum(2)).trial_count
    app.trigger_action("topic.sums")
    wait_until(lambda: app.data_set.trial_count > paused_count)
    app.trigger_action("simulate.run", "topic.minimum", "topic.sums")
    assert not app.context.simulator.is_running


def test_run_does_not_resume_after_a_change_of_dice(app):
    start_run(app)
    app.dice.enter_dice_count(3)
    app.wait_until_idle()
    app.dice.enter_dice_count(2)
    app.selection.wait_until_ready()
    assert not app.context.simulator.is_running


def test_run_does_not_resume_in_another_lab(app):
    start_run(app)
    app.trigger_action("topic.minimum")
    app.lab.load_state(LabState())
    assert (app.selection.experiment, app.context.simulator.is_running) == (Sum(2), False)


def test_entry_mode_and_event_are_restored_from_the_lab(app):
    app.trigger_action("edit.entry_mode")
    app.selection.select_event([10, 11])
    app.selection.select_event([2], is_user_choice=False)
    state = app.lab.state
    app.lab.load_state(LabState())
    assert app.selection.event_outcomes == {7}
    app.type_keys("5,6,")
    assert app.team_outcomes == [[5, 6]]
    app.lab.load_state(state)
    app.type_keys("5,6,4,4,")
    assert (app.team_outcomes, app.selection.event_outcomes) == ([[11, 8]], {10, 11})


def test_commit_records_valid_input_of_every_team_and_keeps_the_rest(app):
    app.type_keys("2,2,11")
    app.trigger_action("teams.add")
    app.type_keys("1")
    app.context.roll_entry.commit_pending_input()
    app.context.roll_entry.commit_pending_input()
    assert (app.team_outcomes, app.entry.text) == ([[2, 2, 11], []], "1")
    app.type_keys("2\n")
    assert app.team_outcomes == [[2, 2, 11], [12]]


def test_the_event_loop_runs_without_a_dialog_while_a_command_waits_for_exact_values(app):
    release_event, results = threading.Event(), []
    app.selection.start_preparation(lambda: release_event.wait(10), results.append)
    QTimer.singleShot(0, lambda: (results.append(QApplication.activeModalWidget()), release_event.set()))
    app.press_keys("Ctrl+T")
    assert (results, app.team_outcomes) == ([None, True], [[]])


def test_seeds_come_from_the_injected_source(app):
    assert app.selection.simulation.config.seed == 1001
    app.trigger_action("simulate.reset")
    assert app.selection.simulation.config.seed == 1002
