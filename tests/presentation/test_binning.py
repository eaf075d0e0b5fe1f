import numpy as np
import pytest

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.simulation import Simulation
from dicelab.lab.data_set import DataSet
from dicelab.presentation.binning import OutcomeBins
from dicelab.presentation.chart_spec import Points
from dicelab.presentation.histogram_chart import build_histogram

WIDE_EXPRESSIONS = [
    "product(4d20)",
    "d100 * 1000 - 50007",
    "d{-1000000000,3,4,1000000000}",
    "d6!^3",
    "30d100",
]


def simulate_data_set(text, trial_count=5000):
    experiment = ExpressionExperiment.from_text(text)
    return DataSet.from_simulation(Simulation.create_empty(experiment, 1).add_trials(trial_count))


@pytest.mark.parametrize("text", WIDE_EXPRESSIONS)
def test_bars_of_a_wide_support_equal_a_numpy_histogram(text):
    data = simulate_data_set(text)
    bars = build_histogram(data).series[0]
    width = bars.x[1] - bars.x[0]
    expected, _ = np.histogram(data.ordered_outcomes, [*(bars.x - width / 2), bars.x[-1] + width / 2])
    assert len(bars.x) <= 121
    assert bars.y.tolist() == expected.tolist()
    assert bars.y.sum() == 5000


@pytest.mark.parametrize("text", WIDE_EXPRESSIONS)
def test_bins_partition_the_support(text):
    support = ExpressionExperiment.from_text(text).support
    bins = OutcomeBins.from_span(support, support.span, 30)
    indices = np.flatnonzero(bins.is_possible)
    assert [outcome for index in indices for outcome in bins.get_outcomes(index)] == list(support)
    for index in indices:
        assert (
            bins.find_bin(bins.get_outcomes(index)[0]) == bins.find_bin(bins.get_outcomes(index)[-1]) == index
        )


def test_axis_title_states_the_bin_width():
    assert build_histogram(simulate_data_set("d100 * d10")).x_axis.title == "d100 * d10, in bins of 10"


def test_impossible_outcomes_have_no_exact_points():
    _, exact, _ = build_histogram(simulate_data_set("product(2d6)")).series
    assert isinstance(exact, Points)
    assert set(exact.x) == {first * second for first in range(1, 7) for second in range(1, 7)}
