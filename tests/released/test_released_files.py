"""Files written by version 1.0.0 (commit 20bf4be) still load, and exports still match them byte for byte."""

import json
import os
import shutil
from pathlib import Path

import pytest

from dicelab.experiments.experiment import Experiment
from dicelab.experiments.simulation import Simulation
from dicelab.lab.data_set import DataSet
from dicelab.lab.editor import LabState
from dicelab.lab.rolls import Team
from dicelab.storage.csv_export import write_csv
from dicelab.storage.hand_in import format_hand_in_line, parse_hand_in_lines
from dicelab.storage.lab_file import read_lab, write_lab
from tests.support import press_keys

DATA_DIRECTORY = Path(__file__).parent / "data"
LAB_PATH, AUTOSAVE_PATH = DATA_DIRECTORY / "class.dicelab", DATA_DIRECTORY / "autosave.dicelab"
HAND_IN_TEXT = (DATA_DIRECTORY / "hand-ins.txt").read_text("utf-8")


def load_json(path):
    return json.loads(path.read_text("utf-8"))


def omit_defaults(**fields):
    return {key: value for key, value in fields.items() if value}


def describe_experiment(experiment: Experiment):
    return omit_defaults(
        experiment=experiment.key,
        dice=experiment.dice_count,
        sides=experiment.side_count,
        strategy=experiment.strategy,
    )


def assert_team_matches(team: Team, record):
    rolls = team.rolls
    has_faces = record.get("has_faces", str(int("faces" in record)) * len(record["results"]))
    assert (team.name, team.is_pooled) == (record["name"], record.get("pooled", True))
    assert rolls.outcomes.tolist() == record["results"]
    assert rolls.faces.ravel().tolist() == record.get("faces", [])
    assert rolls.has_faces.tolist() == [flag == "1" for flag in has_faces]
    assert (None if rolls.frequencies is None else rolls.frequencies.tolist()) == record.get("counts")


def assert_simulation_matches(simulation: Simulation, record):
    config = simulation.config
    counts = dict(zip(config.experiment.support, simulation.counts.tolist(), strict=True))
    assert (describe_experiment(config.experiment), config.seed) == (record["setup"], record["seed"])
    assert {result: count for result, count in counts.items() if count} == dict(
        zip(record["results"], record["counts"], strict=True)
    )
    assert (simulation.recent_outcomes.tolist(), simulation.checkpoint_totals.tolist()) == (
        record["recent"],
        record["totals"],
    )
    assert list(config.bias.weights) == record.get("weights", [])
    assert config.bias.mystery_seed == record.get("secret", 0)
    assert config.bias.is_revealed == record.get("revealed", False)
    next_results = load_json(DATA_DIRECTORY / "continued-simulations.json")[str(record["seed"])]
    assert simulation.add_trials(50).recent_outcomes[-50:].tolist() == next_results


def assert_lab_matches(state: LabState, record):
    settings = state.settings
    assert [describe_experiment(each) for each in settings.recent_experiments] == record["settings"]["setups"]
    assert (settings.target_roll_count, settings.speed, settings.show_proportions) == (40, 35, True)
    for (experiment, teams), roster_record in zip(state.rosters.items(), record["rosters"], strict=True):
        assert describe_experiment(experiment) == roster_record["setup"]
        assert settings.current_teams.get(experiment) == roster_record.get("current")
        for team, team_record in zip(teams, roster_record["teams"], strict=True):
            assert_team_matches(team, team_record)
    for simulation, simulation_record in zip(state.simulations.values(), record["simulations"], strict=True):
        assert_simulation_matches(simulation, simulation_record)


@pytest.mark.parametrize("path", [LAB_PATH, AUTOSAVE_PATH], ids=["lab", "autosave"])
def test_version_1_file_loads_completely_and_survives_saving(path, tmp_path):
    assert_lab_matches(read_lab(path), load_json(path))
    write_lab(tmp_path / "copy.dicelab", read_lab(path))
    assert_lab_matches(read_lab(tmp_path / "copy.dicelab"), load_json(path))


@pytest.mark.parametrize("was_killed", [True, False])
def test_version_1_autosave_is_restored_after_a_kill_and_otherwise_offered(profile, open_window, was_killed):
    (profile / "autosave").mkdir(parents=True)
    path = Path(shutil.copy(AUTOSAVE_PATH, profile / "autosave" / "2026-12-01-0badcafe.dicelab"))
    if was_killed:
        path.with_suffix(".lock").touch()
        os.utime(path.with_suffix(".lock"), (0, 10**9))
    window = open_window()
    if not was_killed:
        assert not window.context.lab.state.rosters
        press_keys(window, "F9")
    assert window.windowTitle().startswith("Period 3")
    assert window.isWindowModified()
    assert list(window.context.lab.state.rosters.values()) == list(read_lab(AUTOSAVE_PATH).rosters.values())


def test_hand_in_lines_are_written_as_recorded():
    teams = [team for roster in read_lab(LAB_PATH).rosters.values() for team in roster]
    assert [format_hand_in_line(team) for team in teams] == HAND_IN_TEXT.splitlines()


def test_recorded_hand_in_lines_are_parsed_with_their_faces():
    records = [team for roster in load_json(LAB_PATH)["rosters"] for team in roster["teams"]]
    for team, record in zip(parse_hand_in_lines(HAND_IN_TEXT).teams, records, strict=True):
        assert_team_matches(team, record | {"pooled": True})


def test_csv_exports_are_written_as_recorded(tmp_path):
    state = read_lab(LAB_PATH)
    rosters = list(state.rosters.items())
    exports = {str(index): (DataSet.from_class(*roster), ",") for index, roster in enumerate(rosters)}
    exports["team"] = DataSet.from_team(rosters[0][1][1]), ";"
    exports["simulation"] = DataSet.from_simulation(next(iter(state.simulations.values()))), ","
    for name, (data_set, delimiter) in exports.items():
        path = tmp_path / f"export-{name}.csv"
        write_csv(path, data_set, delimiter)
        assert path.read_bytes() == (DATA_DIRECTORY / path.name).read_bytes(), name
