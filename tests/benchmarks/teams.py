"""The longest stall of each feature that works on a class of teams."""

from functools import partial

from dicelab import limits
from tests.benchmarks.driver import open_driver
from tests.benchmarks.samples import create_teams

_QUESTION_LABELS = "Event", "Close enough?", "Histogram"


def measure_teams():
    """Teams of 36 rolls each, in sections of 12. The value is the longest stall.

    Opening Teams creates the panel and draws every visible team's histogram in one pass.
    """
    with open_driver() as driver:
        selection, measure = driver.context.selection, driver.measure_actions
        for team_count in 12, 120, limits.MAX_TEAMS:
            name, teams = f"{team_count:,} teams", create_teams(selection.experiment, team_count, 36)
            yield measure(f"{name}: add, with the team board", partial(driver.set_teams, teams))
            yield driver.measure_commands(f"{name}: open Fair?", "panel.fairness")
            yield driver.measure_clicks(f"{name}: power curves", driver.panel, "How many?")
            yield driver.measure_clicks(f"{name}: other questions", driver.panel, *_QUESTION_LABELS)
            yield driver.measure_commands(f"{name}: open Teams", "panel.teams")
            page_labels = ["Team and class", "Means", *["Sections"] * (team_count > 12), "All teams"]
            yield driver.measure_clicks(f"{name}: each comparison", driver.panel.figure, *page_labels)
            if team_count > 12:
                selections = (partial(selection.select_class, section) for section in ("Period 2", None))
                yield measure(f"{name}: one section, then all", *selections)
            driver.run_action(driver.window.workspace.setFocus)
            yield driver.measure_keys(f"{name}: type a roll, with Teams open", *["7\n"] * 3)
            driver.run_action(selection.select_class)
            driver.run_command("panel.deviations")
            yield driver.measure_saving(f"{name}: save", "file.save_as", "lab.dicelab")
            open_lab = partial(driver.window.document.open_path, driver.directory / "lab.dicelab")
            yield measure(f"{name}: open the lab", open_lab)
