import numpy as np
import pytest

from dicelab.experiments import create_experiment
from dicelab.experiments.simulation import Simulation
from dicelab.lab.data_set import DataSet
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.probability.dice_bias import DiceBias

SUM = create_experiment("sum")
OWLS = Team("Owls", Rolls.from_rolls(SUM, [Roll(4, (1, 3)), Roll(6)]))
FOXES = Team("Foxes", Rolls.from_arrays(SUM, [12]))


def test_the_class_pools_only_the_teams_that_are_not_left_out():
    data_set = DataSet.from_class(
        SUM, [OWLS, Team("Out", Rolls.from_arrays(SUM, [2]), is_pooled=False), FOXES]
    )
    assert (data_set.trial_count, data_set.ordered_outcomes.tolist()) == (3, [4, 6, 12])
    assert [data_set.count_event([result]) for result in (1, 2, 4, 13)] == [0, 0, 1, 0]
    assert data_set.face_counts.tolist() == [1, 0, 1, 0, 0, 0]
    assert [part.tolist() for part in data_set.running_mean] == [[1, 2, 3], [4, 5, 22 / 3]]


@pytest.mark.parametrize(
    "data_set", [DataSet.from_class(SUM, []), DataSet.from_simulation(Simulation.create_empty(SUM))]
)
def test_an_empty_data_set(data_set):
    assert (
        data_set.trial_count,
        data_set.ordered_outcomes.size,
        data_set.running_mean[0].size,
        data_set.fair_distribution.mean,
    ) == (0, 0, 0, 7)


def test_the_running_mean_of_a_class_omits_only_its_tallies():
    tally = Team("Tally", Rolls.from_arrays(SUM, [7], frequencies=[9]))
    data_set = DataSet.from_class(SUM, [OWLS, tally, FOXES])
    assert (data_set.trial_count, data_set.tally_trial_count, data_set.ordered_outcomes) == (12, 9, None)
    assert [array.tolist() for array in data_set.running_mean] == [[1, 2, 3], [4, 5, 22 / 3]]
    assert DataSet.from_team(tally).running_mean is None


@pytest.mark.parametrize("trial_count", [1, 100, 101, 9_999])
def test_the_running_mean_is_thinned_and_ends_at_the_last_trial(trial_count):
    simulation = Simulation.create_empty(SUM, 1).add_trials(trial_count)
    team = Team("Same", Rolls.from_arrays(SUM, simulation.recent_outcomes))
    for data_set in DataSet.from_simulation(simulation), DataSet.from_team(team):
        trial_numbers, means = data_set.running_mean
        assert trial_numbers[-1] == trial_count
        assert trial_numbers.size < 200
        assert np.array_equal(
            means, simulation.recent_outcomes.cumsum()[trial_numbers.astype(int) - 1] / trial_numbers
        )


def test_mystery_weights_are_hidden_until_revealed():
    simulation = Simulation.create_empty(SUM, 1, DiceBias(mystery_seed=2))
    hidden, revealed = DataSet.from_simulation(simulation), DataSet.from_simulation(simulation.reveal_bias())
    assert (hidden.face_weights, hidden.biased_distribution) == ((), None)
    assert revealed.biased_distribution.mean > revealed.fair_distribution.mean == 7
