"""The verdict on a large class, which is computed off the GUI thread."""

import threading

import pytest

from dicelab.experiments import create_experiment
from dicelab.gui.state.selection import PanelId
from dicelab.lab import team_comparison
from dicelab.lab.rolls import Rolls, Team
from tests.support import wait_for_tasks

SUMS = create_experiment("sum")
IDEAL = [a + b for a in range(1, 7) for b in range(1, 7)]


@pytest.fixture
def release_event(app, monkeypatch):
    """Open the panel on 40 teams. Return an event on which every test of real rolls waits."""
    event, run_tests = threading.Event(), team_comparison.run_fairness_tests

    def run_tests_when_released(experiment, counts, face_counts):
        if counts.any():
            assert threading.current_thread() is not threading.main_thread()
            assert event.wait(30)
        return run_tests(experiment, counts, face_counts)

    teams = tuple(Team(f"Team {number}", Rolls.from_arrays(SUMS, IDEAL)) for number in range(40))
    app.lab.edit_teams(lambda editor: editor.set_rosters({SUMS: teams}))
    app.selection.select_class()
    monkeypatch.setattr(team_comparison, "run_fairness_tests", run_tests_when_released)
    app.open_panel(PanelId.FAIRNESS)
    yield event
    event.set()


def test_the_verdict_follows_edits_that_arrive_while_it_is_computed(app, release_event):
    headline = app.panel.verdict_box.headline
    assert headline.text() == "Comparing the teams…"
    team = app.selection.teams[3]
    app.lab.edit_teams(lambda editor: editor.append_rolls(team, Rolls.from_arrays(SUMS, [12] * 30)))
    release_event.set()
    wait_for_tasks(app.panel)
    assert headline.text() == "Team 3 stands out"


def test_a_late_result_does_not_replace_the_verdict_on_another_data_set(app, release_event):
    app.click_button("Simulation")
    release_event.set()
    wait_for_tasks(app.panel)
    assert app.panel.verdict_box.headline.text() == "Too few rolls to tell"
