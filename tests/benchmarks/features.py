"""The longest stall of typing, the View menu, the dice, events and lessons."""

from functools import partial

from PySide6.QtWidgets import QMenu

from dicelab import limits
from dicelab.experiments import EXPERIMENT_TYPES, TOPICS, create_experiment
from dicelab.gui.shell.language import populate_language_menu
from dicelab.lessons import has_lesson, load_lesson
from dicelab.probability.dice_bias import DiceBias
from tests.benchmarks.driver import PRELOAD_SECONDS, open_driver
from tests.benchmarks.samples import create_rolls

AUTOSAVE_SECONDS = 2.5
_KEY_REPEAT_SECONDS = 0.03
_RESTYLE_SECONDS = 0.2  # presenter mode changes the text size after a delay


def measure_typing():
    """One team's rolls of two dice. The value is the longest stall."""
    with open_driver(waits_for_preloading=False) as driver:
        context = driver.context
        yield driver.measure_actions("While modules are preloaded", lambda: None, min_seconds=PRELOAD_SECONDS)
        for count in 36, 360, 100_000:
            name, rolls = f"{count:,} rolls", create_rolls(context.selection.experiment, count)
            driver.run_command("teams.add")
            driver.run_action(partial(context.commands.add_rolls, rolls))
            yield driver.measure_keys(f"{name}: type a roll", *["7\n"] * 10)
            yield driver.measure_commands(f"{name}: undo", *["edit.undo"] * 5)
            yield driver.measure_panels(f"{name}: each panel")
        yield driver.measure_keys(f"{name}: autosave", "7\n", min_seconds=AUTOSAVE_SECONDS)


def measure_view_commands():
    """The View and Help menus, with 1,000 simulated trials. The value is the longest stall.

    A new theme or text size, and so presenter mode, sets the window's style sheet. In that one call, Qt
    restyles every widget, hidden panels included; the whole window is then laid out and painted. A change of
    language takes effect at the next start.
    """
    with open_driver() as driver:
        measure = driver.measure_commands
        driver.run_action(partial(driver.context.simulator.add_trials, 1000))
        yield measure("Each tab, first use", *(f"topic.{topic.key}" for topic in TOPICS))
        yield measure("Each tab, again", *(f"topic.{topic.key}" for topic in TOPICS), "topic.sums")
        yield from _measure_restyling(driver, "")
        for panel_id in reversed(driver.context.selection.available_panels):
            yield measure(f"Open the panel: {panel_id}", f"panel.{panel_id}")
        yield from _measure_restyling(driver, ", after every panel was opened")
        yield measure("Hide and show exact values", *["view.hide_exact"] * 2)
        menu = QMenu()
        yield driver.measure_actions(
            "List the languages, and choose one",
            partial(populate_language_menu, driver.context.notify, menu),
            lambda: menu.actions()[-1].trigger(),
        )
        yield measure("Open the example", "file.open_example")
        yield measure("Open the manual", "help.manual")


def measure_dice_changes():
    """Changing the dice and simulating them, up to the limit of 200 d100. The value is the longest stall.

    At full speed, the GUI thread shares the interpreter lock and the cores with the simulating threads, so
    opening a panel takes longer than its CPU time.
    """
    with open_driver() as driver:
        context, measure = driver.context, driver.measure_actions
        yield from _measure_simulation(driver, "2 d6 sum")
        for key in "sum", "tenzi-game":
            driver.select_experiment(create_experiment(key, 1))
            steps = [driver.window.workspace.dice_card.editor.dice_field.stepUp] * 19
            name = f"Hold the arrow from 1 to 20 dice: {key}"
            yield measure(name, *steps, until=lambda: True, min_seconds=_KEY_REPEAT_SECONDS)
        dice = limits.DICE_COUNT_RANGE[-1], limits.SIDE_COUNT_RANGE[-1]
        for key, experiment_type in EXPERIMENT_TYPES.items():
            experiment = create_experiment(key, *dice, next(reversed(experiment_type.strategies), ""))
            yield measure(f"200 d100 {key}: select", partial(context.selection.select_experiment, experiment))
            yield from _measure_simulation(driver, f"200 d100 {key}")
        driver.select_experiment(create_experiment("sum", *dice))
        rising_bias = DiceBias(tuple(range(1, 101)))
        yield measure(
            "200 d100 sum: load the dice", partial(context.simulator.restart_simulation, 1, rising_bias)
        )
        yield from _measure_simulation(driver, "200 d100 sum, loaded")


def measure_events():
    """The event bar, the running proportion and the cumulative plots. The value is the longest stall."""
    with open_driver() as driver:
        for dice, event_text in ((2, 6), "10+"), ((20, 6), "60-80"), ((200, 100), "even"):
            name = "{} d{} sum".format(*dice)
            driver.select_experiment(create_experiment("sum", *dice))
            driver.run_command("simulate.add_100000")
            yield driver.measure_commands(f"{name}: open the event bar", "view.event")
            yield driver.measure_keys(f"{name}: type {event_text}", *event_text)
            assert driver.context.displayed_event
            yield driver.measure_commands(
                f"{name}: running proportion, at least and at most",
                "view.running_proportion",
                *["view.cumulative"] * 3,
            )
            yield driver.measure_actions(f"{name}: full speed", driver.start_full_speed, min_seconds=0.5)
            driver.run_action(driver.context.simulator.stop_simulation)
            driver.run_command("view.running_proportion")


def measure_lessons():
    """Every step of each lesson, with its set-up and its answer. The value is the longest stall."""
    with open_driver() as driver:
        for topic in filter(has_lesson, TOPICS):
            driver.run_command(f"topic.{topic.key}")
            yield driver.measure_commands(f"{topic.key}: open the lesson", "panel.lesson")
            panel, step_count = driver.panel, len(load_lesson(topic))
            click_action = partial(_click_if_visible, panel.action_button)  # Set up, then Reveal
            actions = [
                action
                for index in range(step_count)
                for action in (partial(panel.open_step, index), click_action, click_action)
            ]
            yield driver.measure_actions(f"{topic.key}: all {step_count} steps", *actions)
            driver.run_command("panel.deviations")


def _measure_restyling(driver, suffix):
    measure = driver.measure_commands
    yield measure(f"Presenter mode, on and off{suffix}", *["view.present"] * 2, min_seconds=_RESTYLE_SECONDS)
    yield measure(f"Dark theme, on and off{suffix}", *["view.dark_theme"] * 2)
    yield measure(f"Larger and smaller text{suffix}", "view.larger_text", "view.smaller_text")


def _measure_simulation(driver, name):
    simulator, tray = driver.context.simulator, driver.window.workspace.tray
    yield driver.measure_actions(f"{name}: roll once", simulator.roll_once, until=lambda: tray.is_animating)
    yield driver.measure_actions(f"{name}: full speed", driver.start_full_speed, min_seconds=0.6)
    yield driver.measure_panels(f"{name}: each panel at full speed", min_seconds=0.2, until=lambda: True)
    driver.run_action(simulator.stop_simulation)


def _click_if_visible(button):
    if button.isVisible():
        button.click()
