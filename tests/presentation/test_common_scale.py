import numpy as np
import pytest

from dicelab.experiments import create_experiment
from dicelab.lab.rolls import Rolls, Team
from dicelab.presentation.common_scale import CommonScale


def create_scale(experiment, *rolls):
    return CommonScale.from_teams(
        experiment, [Team("A", Rolls.from_arrays(experiment, each)) for each in rolls]
    )


def get_proportions(scale, outcomes):
    return scale.get_proportions(Rolls.from_arrays(scale.experiment, outcomes).counts)


def test_teams_of_different_sizes_share_one_scale():
    samples = [2, 7, 7, 12] * 3, [2, 7, 7, 12] * 50, []
    scale = create_scale(create_experiment("sum"), *samples)
    small, large, empty = (get_proportions(scale, outcomes).tolist() for outcomes in samples)
    assert small == large == [0.25, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.25]
    assert not any(empty)
    assert (scale.x_range, scale.max_height) == ((1.5, 12.5), 0.5)


def test_a_team_that_has_hardly_begun_does_not_flatten_the_others():
    assert create_scale(create_experiment("sum"), [5], [6, 7, 8, 9] * 9).max_height == 0.25
    assert create_scale(create_experiment("sum"), [5]).max_height == 1


@pytest.mark.parametrize("rolls", [[200, 10_100, 20_000], [10_100, 20_000], [9_999]])
def test_a_wide_range_is_gathered_into_few_bars_and_loses_no_roll(rolls):
    scale = create_scale(create_experiment("sum", 200, 100), rolls)
    expected, _ = np.histogram(rolls, len(scale.bins.centers), scale.x_range)
    assert len(scale.bins.centers) <= 32
    assert get_proportions(scale, rolls) * len(rolls) == pytest.approx(expected)
    assert scale.exact_proportions.sum() > 0.99
