"""Rolling, batches and runs, through the window's keys and buttons."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from dicelab.experiments import create_experiment
from dicelab.experiments.simulation import Simulation
from dicelab.presentation.chart_spec import ColorRole
from dicelab.probability.dice_bias import DiceBias
from tests.support import click_button, wait_until


def simulate_in_one_batch(app):
    simulation = app.selection.simulation
    return (
        Simulation.create_empty(simulation.config.experiment, simulation.config.seed)
        .add_trials(simulation.trial_count)
        .counts
    )


@pytest.mark.parametrize("tab", ["Ctrl+1", "Ctrl+2", "Ctrl+3"])
def test_the_dice_rest_on_the_trial_that_is_counted(app, tab):
    app.clock.freeze_time()
    durations = []
    app.context.latest_trial.thrown.connect(lambda _, seconds: durations.append(seconds))
    app.press_keys(tab, "Space")
    wait_until(lambda: any(durations))
    app.clock.advance_time(0.99 * durations[-1])
    QTest.qWait(50)
    assert app.data_set.trial_count == 0  # not before the animation ends
    app.clock.advance_time(0.02 * durations[-1])
    app.wait_until_idle()
    faces = app.tray_faces
    rule = {"Ctrl+1": max(map(faces.count, faces)), "Ctrl+2": sum(faces), "Ctrl+3": min(faces)}
    assert app.data_set.ordered_outcomes.tolist() == [rule[tab]]


def test_a_game_plays_out_roll_by_roll(app):
    app.trigger_action("view.animate")
    app.press_keys("Ctrl+1")
    app.click_button("Whole game")
    app.press_keys("Ctrl+R")
    app.wait_until_idle()
    frames = app.window.workspace.tray.frames
    assert not app.window.workspace.tray.is_animating
    assert app.data_set.ordered_outcomes.tolist() == [len(frames)]
    assert len(set(frames[-1].faces)) == 1


def test_a_seed_gives_the_same_trials_at_any_speed(app):
    app.simulation.enter_seed("11")
    app.type_keys("   ")
    app.click_button("+36")
    app.wait_until_idle()
    assert (
        app.selection.simulation.config.seed,
        app.data_set.trial_count,
    ) == (11, 39)
    app.press_keys(*["Ctrl+Up"] * 6, "Ctrl+Return")
    wait_until(lambda: app.data_set.trial_count > 200)
    app.press_keys(*["Ctrl+Up"] * 4)
    wait_until(lambda: app.data_set.trial_count > 5_000_000)
    app.press_keys(*["Ctrl+Down"] * 3)
    before = app.data_set.trial_count
    wait_until(lambda: app.data_set.trial_count > before)
    app.click_button("Pause")
    app.wait_until_idle()
    assert np.array_equal(app.data_set.counts, simulate_in_one_batch(app))
    assert sum(app.tray_faces) == app.data_set.ordered_outcomes[-1]


def test_a_long_batch_shows_progress_and_stops(app):
    app.simulation.enter_batch_size("1e12")
    wait_until(lambda: app.simulation.card.run_button.text().startswith("Stop") and app.data_set.trial_count)
    app.simulation.click_run_button()
    app.wait_until_idle()
    assert 0 < app.data_set.trial_count < 10**12
    assert np.array_equal(app.data_set.counts, simulate_in_one_batch(app))


@pytest.mark.parametrize(("text", "reason"), [("2e12", "at most"), ("lots", "not a whole number")])
def test_a_bad_batch_is_refused(app, text, reason):
    app.simulation.enter_batch_size(text)
    app.wait_until_idle()
    assert app.data_set.trial_count == 0
    assert reason in app.notices[-1]


def test_reset_draws_a_fresh_seed(app):
    app.simulation.enter_seed("123456789")
    app.click_button("+1,000")
    app.wait_until_idle()
    app.click_button("Reset")
    app.wait_until_idle()
    assert app.data_set.trial_count == 0
    assert app.simulation.card.seed_field.text() not in ("", "123456789")


def test_a_run_adds_no_trials_to_another_experiment(app):
    app.press_keys(*["Ctrl+Up"] * 10, "Ctrl+Return")
    wait_until(lambda: app.data_set.trial_count)
    app.press_keys("Ctrl+3")
    app.wait_until_idle()
    assert app.data_set.trial_count == 0
    app.press_keys("Ctrl+2")
    assert app.data_set.trial_count > 0


def test_the_exact_column_says_which_dice_it_is_for(app):
    app.context.simulator.restart_simulation(bias=DiceBias((1, 1, 1, 1, 1, 3)))
    app.wait_until_idle()
    assert (app.context.exact_title, app.statistics["Mean"][1]) == (
        "Exact, loaded",
        "33/4 = 8.25",
    )
    click_button(app.window.workspace.histogram, "Fair")
    assert (app.context.exact_title, app.statistics["Mean"][1]) == ("Exact, fair", "7")
    assert ColorRole.LOADED not in [
        series.color for series in app.window.workspace.histogram.plot.spec.series
    ]
    click_button(app.window.workspace.histogram, "Loaded")
    app.type_keys("7\n")
    assert app.statistics["Mean"][1] == "7"  # real teams are always compared with fair dice


@pytest.mark.parametrize("key", ["sum", "min", "tenzi", "tenzi-game"])
@pytest.mark.parametrize(("dice", "sides"), [(1, 2), (200, 100)])
def test_the_bars_add_up_to_n_at_the_limits(app, key, dice, sides):
    app.selection.select_experiment(create_experiment(key, dice, sides))
    app.press_keys("F6")
    app.wait_until_idle()
    app.window.grab()
    assert sum(app.window.workspace.histogram.plot.spec.series[0].y) == 36


def test_a_command_uses_the_seed_that_is_displayed(app):
    app.simulation.card.seed_field.setFocus()
    app.simulation.card.seed_field.selectAll()
    app.type_keys("42")
    app.press_keys("F7")
    app.wait_until_idle()
    assert (
        app.selection.simulation.config.seed,
        app.data_set.trial_count,
    ) == (42, 1000)


def test_a_refused_seed_still_counts_the_animating_trial(app):
    app.press_keys("Space")
    app.simulation.enter_seed("9" * 19)
    app.wait_until_idle()
    assert app.data_set.trial_count == 1
