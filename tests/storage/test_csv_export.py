import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelab.experiments import create_experiment
from dicelab.experiments.simulation import Simulation
from dicelab.importing.sources import read_paths
from dicelab.lab.data_set import DataSet
from dicelab.lab.examples import create_wolf_data_set
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.storage.csv_export import write_csv
from tests.team_strategies import generate_rosters

SUM = create_experiment("sum")


def export_and_import(path, data_set, delimiter=","):
    write_csv(path, data_set, delimiter)
    (source,) = read_paths([path], create_experiment("max", 7))
    return source


@settings(max_examples=300)
@given(generate_rosters(), st.sampled_from(",;"))
def test_any_class_imports_back_unchanged_into_its_own_experiment(tmp_path, teams, delimiter):
    source = export_and_import(
        tmp_path / "class.csv", DataSet.from_class(teams[0].rolls.experiment, teams), delimiter
    )
    assert source.result.teams == teams
    assert source.is_plain


def test_the_table_is_one_that_excel_opens_properly(tmp_path):
    teams = [
        Team("Zoë", Rolls.from_rolls(SUM, [Roll(7, (3, 4)), Roll(11)])),
        Team("=1+1", Rolls.from_arrays(SUM, [8], frequencies=[5])),
    ]
    write_csv(tmp_path / "class.csv", DataSet.from_class(SUM, teams))
    assert (tmp_path / "class.csv").read_bytes().decode() == (
        "\ufeffTeam,Sum,Die 1,Die 2,Count,Setup\r\n"
        '"Zoë",7,3,4,,sum 2d6\r\n'
        '"Zoë",11,,,,sum 2d6\r\n'
        '"\'=1+1",8,,,5,sum 2d6\r\n'
    )


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "3-4", "007", "TRUE", "May 1"])
def test_a_name_never_becomes_a_formula_a_number_or_a_date(tmp_path, name):
    write_csv(tmp_path / "team.csv", DataSet.from_team(Team(name, Rolls.from_arrays(SUM, [7]))))
    rows = list(csv.reader((tmp_path / "team.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1][0] == "'" + name


def test_a_simulation_comes_back_labeled_and_out_of_the_pool(tmp_path):
    data_set = DataSet.from_simulation(Simulation.create_empty(SUM, 11).add_trials(1000))
    source = export_and_import(tmp_path / "simulation.csv", data_set)
    (team,) = source.result.teams
    assert (team.name, team.is_pooled, team.rolls.is_ordered) == ("Simulation with seed 11", False, False)
    assert team.rolls.counts.tolist() == data_set.counts.tolist()
    assert not source.is_plain


def test_an_example_keeps_its_faces(tmp_path):
    (team,) = export_and_import(tmp_path / "wolf.csv", create_wolf_data_set()).result.teams
    assert team.rolls.trial_count == 20_000
    assert team.rolls.face_counts.tolist() == create_wolf_data_set().face_counts.tolist()


def test_a_long_team_keeps_its_order(tmp_path):
    team = Team(
        "Owls",
        Rolls.from_rolls(SUM, [Roll(7, (n % 6 + 1, 6 - n % 6)) if n % 7 else Roll(9) for n in range(12_000)]),
    )
    assert export_and_import(tmp_path / "owls.csv", DataSet.from_team(team)).result.teams == [team]


def test_sections_are_exported_and_imported(tmp_path):
    teams = [
        Team(name, Rolls.from_arrays(SUM, [7, outcome]), section=section)
        for name, outcome, section in [("Owls", 2, "3"), ("Foxes", 3, "=A1"), ("Bats", 4, "")]
    ]
    assert export_and_import(tmp_path / "class.csv", DataSet.from_class(SUM, teams)).result.teams == teams
