"""The chart specs, against values calculated by hand."""

import numpy as np
import pytest

from dicelab.experiments import create_experiment
from dicelab.lab.data_set import DataSet
from dicelab.lab.rolls import Rolls, Team
from dicelab.presentation.chart_axes import compute_axis_ticks
from dicelab.presentation.chart_spec import Arrow, Axis, Band, Bars, ColorRole, Intervals, Line, Note, Scale
from dicelab.presentation.histogram_chart import build_histogram
from dicelab.presentation.running_mean_chart import build_running_mean_chart
from dicelab.presentation.team_charts import build_means_chart

SUM = create_experiment("sum")
WAYS = [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]


def create_team(outcomes, name="Team A", frequencies=None):
    return Team(name, Rolls.from_arrays(SUM, outcomes, frequencies=frequencies))


def find_series(spec, series_type):
    return [series for series in spec.series if isinstance(series, series_type)]


@pytest.mark.parametrize(("show_proportions", "total"), [(False, 72), (True, 1)])
def test_bars_exact_values_and_overlays_share_one_scale(show_proportions, total):
    data = DataSet.from_team(create_team([2] * 18 + [7] * 54))
    spec = build_histogram(data, show_proportions=show_proportions, overlays=[Arrow(7, 13, 0.5)])
    bars, exact, arrow = spec.series
    assert bars.y / total == pytest.approx([0.25, 0, 0, 0, 0, 0.75, 0, 0, 0, 0, 0])
    assert exact.y / total * 36 == pytest.approx(WAYS)
    assert arrow.y == total / 2
    assert spec.x_axis.limits[1] > 13
    assert spec.y_axis.limits[1] > 0.75 * total


def test_histogram_without_exact_values_has_only_bars():
    spec = build_histogram(DataSet.from_team(create_team([2, 3])), show_fair=False)
    assert [type(series) for series in spec.series] == [Bars]


def test_running_mean_without_exact_values_is_not_centered_on_them():
    spec = build_running_mean_chart(DataSet.from_team(create_team([2, 4, 3, 5])), None)
    assert find_series(spec, Line)[0].y == pytest.approx([2, 3, 3, 3.5])
    assert not find_series(spec, Band)
    assert spec.y_axis.limits == pytest.approx((1.85, 5.15))


def test_running_mean_states_that_tallies_are_omitted():
    teams = [create_team([2, 4]), create_team([12], "Team B", frequencies=[30])]
    spec = build_running_mean_chart(DataSet.from_class(SUM, teams), SUM.get_distribution())
    assert find_series(spec, Line)[0].y == pytest.approx([2, 3])
    assert "Tallies" in find_series(spec, Note)[0].text


@pytest.mark.parametrize("show_exact", [True, False])
def test_an_interval_is_marked_as_a_miss_only_with_exact_values(show_exact):
    teams = [create_team([5, 9]), create_team([11, 12], "Team B")]
    spec = build_means_chart(
        [(team.name, team.rolls.statistics) for team in teams],
        DataSet.from_class(SUM, teams),
        show_exact=show_exact,
    )
    misses = [(each.low, each.high) for each in find_series(spec, Intervals) if each.color is ColorRole.ALERT]
    assert misses == ([((10.5,), (12.5,))] if show_exact else [])


@pytest.mark.parametrize(
    ("scale", "limits", "expected"),
    [
        (Scale.LOG, (0.8, 2e5), ["1", "10", "100", "1,000", "10k", "100k"]),
        (Scale.PERCENT, (0, 0.041), ["0%", "0.5%", "1.0%", "1.5%", "2.0%", "2.5%", "3.0%", "3.5%", "4.0%"]),
        (Scale.DISCRETE, (-2.7, 1.7), ["−2", "−1", "0", "1"]),
        (Scale.COUNT, (0, 2.2), ["0", "1", "2"]),
    ],
)
def test_tick_labels(scale, limits, expected):
    ticks = compute_axis_ticks(Axis(scale=scale), limits, 60, is_vertical=False)
    assert [label for _, label in ticks] == expected


def test_crowded_explicit_ticks_are_thinned_but_keep_the_last():
    axis = Axis(ticks=[(index, str(index)) for index in range(100)])
    values = [value for value, _ in compute_axis_ticks(axis, (0, 100), 25, is_vertical=True)]
    assert (values[0], values[-1]) == (0, 99)
    assert np.diff(values).min() >= 3
