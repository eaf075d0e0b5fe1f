import csv

import numpy as np
import pytest

from dicelab.errors import InputError
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.simulation import Simulation
from dicelab.lab.data_set import DataSet
from dicelab.lab.editor import LabState
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.storage.csv_export import write_csv
from dicelab.storage.experiment_code import parse_experiment_code
from dicelab.storage.hand_in import format_hand_in_line, parse_hand_in_lines
from dicelab.storage.lab_file import read_lab, write_lab
from dicelab.storage.numpy_script import generate_numpy_script
from tests.script_runner import run_script


def create_team(text):
    experiment = ExpressionExperiment.from_text(text)
    rolls = [Roll(experiment.support[0]), Roll(experiment.support[-1])]
    if experiment.is_single_throw:
        rolls.append(Roll.from_faces(experiment, [1] * experiment.dice_count))
    return Team("Owls", Rolls.from_rolls(experiment, rolls))


@pytest.fixture(
    params=[
        "dF",
        "d{-70000,3..9} * 2d6",
        "let end = [d4, coin]; max(end) - nth_lowest(end, 1) <= --1",
        "until(d6 = 6) - 9",
    ]
)
def team(request):
    return create_team(request.param)


def test_lab_file_round_trip(team, tmp_path):
    experiment = team.rolls.experiment
    simulation = Simulation.create_empty(experiment, 1).add_trials(20_000)
    write_lab(tmp_path / "a.dicelab", LabState({experiment: (team,)}, {experiment: simulation}))
    state = read_lab(tmp_path / "a.dicelab")
    assert state.rosters == {experiment: (team,)}
    assert np.array_equal(state.simulations[experiment].add_trials(5).counts, simulation.add_trials(5).counts)


def test_hand_in_line_round_trip_after_wrapping(team):
    line = format_hand_in_line(team)
    assert set(line).isdisjoint("*_<>[];")
    assert parse_hand_in_lines("> " + line.replace(" ", "\n> ")).teams == [team]


def test_csv_holds_face_values_and_expression(team, tmp_path):
    experiment = team.rolls.experiment
    write_csv(tmp_path / "a.csv", DataSet.from_team(team))
    _, *rows = csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [int(row[1]) for row in rows] == team.rolls.outcomes.tolist()
    assert parse_experiment_code(rows[-1][-1]) == experiment
    assert rows[-1][2:-1] == [str(die.faces[0]) for die in experiment.dice if experiment.is_single_throw]


def test_script_reproduces_statistics(team):
    variables = run_script(generate_numpy_script(DataSet.from_team(team)))
    assert variables["mean"] == pytest.approx(team.rolls.statistics.mean)
    assert variables["counts"].sum() == team.rolls.trial_count
    assert variables["counts"].size < 1000


def test_impossible_outcome_is_refused_in_lab_file_and_line(tmp_path):
    team, path = create_team("product(2d6)"), tmp_path / "a.dicelab"
    write_lab(path, LabState({team.rolls.experiment: (team,)}, {}))
    path.write_bytes(path.read_bytes().replace(b"36", b"7"))
    with pytest.raises(InputError, match="cannot give 7"):
        read_lab(path)
    result = parse_hand_in_lines(format_hand_in_line(team).replace(" 36 ", " 7 "))
    assert not result.teams
    assert "not a possible result" in result.errors[0]
