"""Random actions on the window, with the rules of the product checked after each.

DICELAB_RANDOM_USERS=100-150 runs those seeds instead of the default ones.
"""

import json
import os
import re
import shutil
import socket
import statistics
import threading
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from dicelab.cli import main
from dicelab.experiments.simulation import Simulation, SimulationConfig
from dicelab.gui.dice.painting import BLANK_FACE
from dicelab.gui.document.autosave import AutosaveFile
from dicelab.gui.state.selection import PanelId
from dicelab.lab.data_set import DataSetKind
from dicelab.presentation.cumulative import CumulativeMode
from dicelab.storage.lab_file import read_lab
from tests.gui.fairness.test_verdict_agreement import HEADLINES, normalize_text, read_pdf
from tests.gui.shell.random_user import ExpectedTeam, RandomUser, compute_outcome
from tests.support import wait_until

FIRST_SEED, LAST_SEED = map(int, os.environ.get("DICELAB_RANDOM_USERS", "0-3").split("-"))
ACTION_COUNT = 200
SLOW_CHECK_INTERVAL = 40  # actions
MAX_PLOTTED_POINTS = 1000


class RuleChecker:
    """Compares the window with the model of `user`. `counts` says how often each conditional check ran."""

    def __init__(self, user, directory, monkeypatch):
        self.user, self.directory, self.counts = user, directory, Counter()
        self.workspace = user.window.workspace
        self._listeners, self._peers, self._calling_threads = [], [], []
        self._record_calls(
            monkeypatch, socket.socket, "listen", lambda sock, *_: self._listeners.append(sock)
        )
        self._record_calls(monkeypatch, socket.socket, "connect", self._record_peer)
        for owner, name in (SimulationConfig, "simulate_block"), (AutosaveFile, "write_snapshot"):
            self._record_calls(monkeypatch, owner, name, self._record_thread)

    def check_quick_rules(self):
        self.check_gui_thread_is_free()
        self.check_rolls(self.user.lab.state)
        self.check_data_set()
        self.check_plots()
        self.check_event()
        self.check_tray()
        self.check_sockets()

    def check_slow_rules(self):
        self.user.context.simulator.stop_simulation()
        self.user.wait_until_idle()
        self.check_autosave()
        self.check_phones_agree()
        self.check_outputs_agree()
        self.check_gui_thread_is_free()
        self.check_seeds()

    def check_rolls(self, state):
        """No real roll is lost, counted twice, impossible, or in another team or class."""
        user, local_teams, phone_teams = self.user, {}, {}
        for experiment, teams in state.rosters.items():
            for team in teams:
                if (experiment, team.name) in user.phone_teams:
                    phone_teams[experiment, team.name] = ExpectedTeam.from_team(team)
                else:
                    local_teams.setdefault(experiment, []).append(ExpectedTeam.from_team(team))
        assert local_teams == {key: teams for key, teams in user.expected_teams.items() if teams}
        assert phone_teams == user.phone_teams

    def check_autosave(self):
        """A crash would lose no roll."""
        user = self.user
        wait_until(lambda: user.document.get_autosaved_state().rosters == user.lab.state.rosters, 10)
        if user.lab.state.rosters:
            (lock_path,) = self.directory.rglob("autosave/*.lock")
            self.check_rolls(read_lab(lock_path.with_suffix(".dicelab")))

    def list_expected_outcomes(self):
        """Return the real outcomes that the selected data set must consist of."""
        user, selection = self.user, self.user.selection
        if selection.is_team_shown:
            return [roll.outcome for roll in user.get_expected_team(selection.team).rolls]
        teams = map(user.get_expected_team, selection.teams)
        pooled = (team for team in teams if team.is_pooled and selection.section in (None, team.section))
        return [roll.outcome for team in pooled for roll in team.rolls]

    def check_data_set(self):
        """The data set holds only its own trials, and the statistics are theirs unless they are hidden."""
        user, selection, data_set = self.user, self.user.selection, self.user.data_set
        assert data_set.experiment == selection.experiment == selection.pending_experiment
        assert not re.search("nan|inf|e-1", str(user.statistics))
        if data_set.kind is DataSetKind.SIMULATION:
            assert np.array_equal(data_set.counts, selection.simulation.counts)
            return
        outcomes = self.list_expected_outcomes()
        assert data_set.ordered_outcomes.tolist() == outcomes
        if len(outcomes) < 2 or not self.workspace.statistics.isVisible():
            return
        mean_text, variance_text = (
            row.observed_label.text() for row in self.workspace.statistics.statistic_rows[:2]
        )
        if (
            user.lab.settings.self_check_enabled
            and sum(bool(len(team.rolls)) for team in data_set.teams) == 1
        ):
            assert variance_text == "?"
            assert mean_text == "?" or sorted(outcomes) in user.answered_outcomes
            self.counts["self-check"] += 1
        else:
            assert parse_number(variance_text) == pytest.approx(statistics.variance(outcomes), abs=0.00051)

    def check_plots(self):
        """The bars add up to N, and the cost of a frame does not grow with N."""
        plot, trial_count = self.workspace.histogram.plot, self.user.data_set.trial_count
        if not (plot.isVisible() and trial_count):
            return
        if self.user.context.view_options.cumulative_mode is CumulativeMode.EXACTLY:
            expected = 1 if self.user.lab.settings.show_proportions else trial_count
            assert sum(plot.spec.series[0].y) == pytest.approx(expected)
        if (running_plot := self.workspace.running_mean.plot).isVisible():
            point_counts = [len(getattr(series, "x", ())) for series in running_plot.spec.series]
            assert max(point_counts, default=0) <= MAX_PLOTTED_POINTS

    def check_event(self):
        user, label = self.user, self.workspace.histogram.event_bar.observed_label
        assert user.lab.settings.events == user.expected_events
        event = user.expected_events.get(user.selection.experiment)
        is_shown = label.isVisible() and user.selection.event_outcomes == event  # a lesson selects its own
        if is_shown and user.data_set.teams and (outcomes := self.list_expected_outcomes()):
            count = sum(outcome in event for outcome in outcomes)
            assert label.text().startswith(f"Observed {count} of {len(outcomes)}:")
            self.counts["event"] += 1

    def check_tray(self):
        """The dice show the last typed roll, or the last counted trial, whose outcome follows from them."""
        data_set, faces = self.user.data_set, self.user.tray_faces
        if self.user.context.simulator.is_busy or data_set.kind is DataSetKind.CLASS:
            return
        if not data_set.trial_count:
            assert set(faces) == {BLANK_FACE}
        elif data_set.simulation:
            assert faces == data_set.simulation.config.replay_trial(data_set.trial_count - 1).frames[-1].faces
            if data_set.experiment.is_single_throw:
                assert compute_outcome(data_set.experiment, faces) == data_set.ordered_outcomes[-1]
            self.counts["simulated dice"] += 1
        else:
            assert faces == self.user.get_expected_team(self.user.selection.team).rolls[-1].faces

    def check_seeds(self):
        """Any mix of speeds, batches, tabs and saved files gives the trials of one batch from the seed."""
        for experiment, simulation in self.user.lab.state.simulations.items():
            empty = Simulation.create_empty(experiment, simulation.config.seed, simulation.config.bias)
            assert np.array_equal(simulation.counts, empty.add_trials(simulation.trial_count).counts)
        self._calling_threads.clear()

    def check_gui_thread_is_free(self):
        """No dialog is left open, and the GUI thread neither simulates nor autosaves a typed roll."""
        assert QApplication.activeModalWidget() is None
        assert threading.main_thread() not in self._calling_threads

    def check_sockets(self):
        """A port is open only while collecting, and the only connections are those of the phones."""
        hosts = [sock.getsockname()[0] for sock in set(self._listeners) if sock.fileno() >= 0]
        assert hosts == ["127.0.0.1"] * bool(self.user.collected_experiment)
        assert not self._peers

    def check_phones_agree(self):
        user = self.user
        for key, phone in user.phones.items():
            outcomes = [roll.outcome for roll in user.phone_teams[key].rolls]
            rows = phone.wait_for_view(lambda view: not view["has_stale_results"])["results"]["statistics"][
                "rows"
            ]
            assert rows[0][1] == str(len(outcomes))
            if len(outcomes) > 1 and rows[2][1] != "?":
                assert parse_number(rows[2][1]) == pytest.approx(statistics.variance(outcomes), abs=0.00051)
                self.counts["phone"] += 1

    def check_outputs_agree(self):
        """The terminal and the PDF give the numbers and the verdict that the window shows for a team."""
        user, experiment = self.user, self.user.selection.experiment
        if not (teams := [team for team in user.selection.teams if len(team.rolls)]):
            return
        user.selection.select_team(teams[0].id)
        user.selection.select_panel(PanelId.FAIRNESS)
        user.trigger_action("file.save", "file.save_report")
        options = ["--experiment", experiment.key, "--dice", experiment.dice_count]
        options += [
            "--sides",
            experiment.side_count,
            *["--strategy", experiment.strategy] * experiment.is_game,
        ]
        options = [f"--experiment={experiment.text}"] if experiment.key == "expression" else options
        with redirect_stdout(StringIO()) as output, redirect_stderr(StringIO()):
            assert main(["analyze", str(user.document.path), "--json", *map(str, options)]) == 0
        summaries = json.loads(output.getvalue())["teams"]
        assert [summary["n"] for summary in summaries] == [len(team.rolls) for team in teams]
        outcomes = self.list_expected_outcomes()
        assert summaries[0]["mean"] == pytest.approx(statistics.mean(outcomes))
        headline = HEADLINES[summaries[0]["fairness"]["level"]]
        if user.panel.isVisible() and not experiment.is_game:
            assert user.panel.verdict_box.headline.text() == headline
            if shutil.which("pdftotext") and not user.lab.settings.self_check_enabled:
                pdf_text = read_pdf(self.directory / "lab.pdf")
                assert normalize_text(headline) in pdf_text
                assert (
                    normalize_text(self.workspace.statistics.statistic_rows[1].observed_label.text())
                    in pdf_text
                )
                self.counts["report"] += 1

    def _record_peer(self, _, address):
        if not threading.current_thread().name.startswith("ThreadPoolExecutor"):  # that of `ApiClient`
            self._peers.append(address)

    def _record_thread(self, *_):
        self._calling_threads.append(threading.current_thread())

    def _record_calls(self, monkeypatch, owner, name, record):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: record(*arguments) or original(*arguments))


def parse_number(text):
    return float(text.replace(",", ""))


@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
def test_rules_hold_under_random_actions(window, tmp_path, monkeypatch, seed):
    def get_path(parent, title, suggestion, name_filter):
        return str(tmp_path / ("lab.pdf" if ".pdf" in name_filter else "lab.dicelab")), ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", get_path)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", get_path)
    monkeypatch.setattr("dicelab.gui.collect.service.DEFAULT_PORT", 0)  # `open_window` offers only loopback
    user = RandomUser(window, seed)
    checker = RuleChecker(user, tmp_path, monkeypatch)
    for number in range(1, ACTION_COUNT + 1):
        print(number, user.perform_action())  # pytest shows the sequence after a failure
        checker.check_quick_rules()
        if number % SLOW_CHECK_INTERVAL == 0:
            checker.check_slow_rules()
    print(checker.counts)
    assert checker.counts["simulated dice"]
