import statistics
from collections import Counter

import numpy as np
import pytest

from dicelab.experiments import create_experiment
from dicelab.experiments.simulation import Simulation
from dicelab.lab.data_set import DataSet
from dicelab.lab.rolls import Rolls, Team
from dicelab.probability.dice_bias import DiceBias
from dicelab.storage.numpy_script import generate_numpy_script, is_non_team_script
from tests.script_runner import run_script

SUM = create_experiment("sum")


def create_data_set(outcomes, experiment=SUM, frequencies=None, name="Team A"):
    return DataSet.from_team(Team(name, Rolls.from_arrays(experiment, outcomes, frequencies=frequencies)))


def run_generated_script(data_set):
    return run_script(generate_numpy_script(data_set))


def get_bar_heights(variables):
    centers = (variables["bins"][:-1] + variables["bins"][1:]) / 2
    return {center: count for center, count in zip(centers, variables["counts"], strict=True) if count}


def test_the_script_prints_the_numbers(capsys):
    run_generated_script(create_data_set([4, 6, 12]))
    summary, deviations = capsys.readouterr().out.splitlines()
    assert deviations == "deviations: [-3.333, -1.333, 4.667]  sum: 0.0"
    n, mean, variance, counts = (part.split(": ")[1] for part in summary.split("  "))
    assert (int(n), float(mean), float(variance)) == pytest.approx((3, 22 / 3, 52 / 3))
    assert counts == "[0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1]"


@pytest.mark.parametrize("n", [2, 36, 200, 201, 5000])
@pytest.mark.parametrize(
    "experiment", [SUM, create_experiment("sum", 200, 100), create_experiment("tenzi-game")], ids=str
)
def test_each_result_has_its_own_bar_and_the_statistics_match(experiment, n):
    outcomes = np.random.default_rng(n).choice(experiment.support[-30:], n).tolist()
    variables = run_generated_script(create_data_set(outcomes, experiment))
    assert get_bar_heights(variables) == Counter(outcomes)
    assert variables["n"] == n
    assert variables["mean"] == pytest.approx(statistics.mean(outcomes))
    assert variables["variance"] == pytest.approx(statistics.variance(outcomes))


def test_a_huge_tally_is_not_expanded():
    data_set = create_data_set([2, 12], frequencies=[5 * 10**11] * 2)
    variables = run_generated_script(data_set)
    assert len(generate_numpy_script(data_set)) < 800
    assert (variables["n"], variables["mean"], variables["variance"]) == (10**12, 7, pytest.approx(25))
    assert get_bar_heights(variables) == {2: 5 * 10**11, 12: 5 * 10**11}


@pytest.mark.parametrize("frequencies", [False, True])
@pytest.mark.parametrize(("outcomes", "mean"), [([], None), ([9], 9)])
def test_too_few_rolls_give_none_and_no_warning(outcomes, mean, frequencies):
    variables = run_generated_script(
        create_data_set(outcomes, frequencies=[1] * len(outcomes) if frequencies else None)
    )
    assert (variables["n"], variables["mean"], variables["variance"]) == (len(outcomes), mean, None)


@pytest.mark.parametrize("name", ["coding: nonsense", "x\nraise SystemExit", "Zoë {mean} \\", '"""'])
def test_a_name_stays_a_comment(name):
    assert run_generated_script(create_data_set([4, 6], name=name))["mean"] == 5


def test_a_simulation_is_tagged_and_omits_the_mystery_seed():
    simulation = Simulation.create_empty(SUM, 5, DiceBias(mystery_seed=123456789012345)).add_trials(20_000)
    script = generate_numpy_script(DataSet.from_simulation(simulation))
    assert is_non_team_script(script)
    assert "123456789012345" not in script
    assert (
        run_generated_script(DataSet.from_simulation(simulation))["counts"].tolist()
        == simulation.counts.tolist()
    )


def test_a_team_name_cannot_mark_a_script_as_simulated():
    assert not is_non_team_script(generate_numpy_script(create_data_set([7], name="Owls (simulated dice)")))
