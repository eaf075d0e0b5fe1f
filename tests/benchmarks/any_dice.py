"""The longest stall of each feature of the Any dice tab."""

from functools import partial

from tests.benchmarks.driver import open_driver

# Each expression, with one to compare it with. The last has 100,000 results, which is the limit.
_EXPRESSION_PAIRS = {
    "4d6dl1": "3d6",
    "40d6dl10": "30d6",
    "10000 * d10 + 100 * d100 + d100": "d100 * d100 * d10",
}


def measure_any_dice():
    """The gallery, the preview after each key, and Compare. The value is the longest stall.

    The gallery creates, lays out and paints all its cards in one pass when it is first opened. An entry with
    a comparison changes the experiment, the event and the panel in one pass.
    """
    with open_driver() as driver:
        measure = driver.measure_actions
        yield driver.measure_commands("Open the tab", "topic.expressions")
        bar = driver.window.workspace.expression_bar
        yield driver.measure_clicks("Show and hide the grid", bar, "Show grid", "Hide grid")
        yield driver.measure_clicks("Open the gallery", bar, "Gallery")
        yield measure("Choose each gallery entry", *(card.click for card in bar.gallery_dialog.cards))
        for text, other_text in _EXPRESSION_PAIRS.items():
            driver.run_action(partial(driver.context.lab.update_settings, comparisons=()))
            driver.run_command("panel.deviations")
            driver.run_action(partial(_focus_field, bar.field))
            yield driver.measure_keys(f"{text}: type, with the preview", *text, "\n")
            assert driver.context.selection.experiment.text == text
            yield driver.measure_commands(f"{text}: add 100,000 trials", "simulate.add_100000")
            yield driver.measure_panels(f"{text}: each panel")
            driver.run_command("panel.compare")
            driver.run_action(partial(_focus_field, driver.panel.field))
            yield driver.measure_keys(f"{text}: compare with {other_text}", *other_text, "\n")
            assert len(driver.context.lab.settings.comparisons) == 1
            yield measure(f"{text}: full speed", driver.start_full_speed, min_seconds=0.6)
            driver.run_action(driver.context.simulator.stop_simulation)


def _focus_field(field):
    field.window().activateWindow()
    field.setFocus()
    field.selectAll()
