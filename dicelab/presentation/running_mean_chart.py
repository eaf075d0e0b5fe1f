"""The running mean or proportion on a logarithmic axis, inside the band that chance allows."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, inf, log10

import numpy as np

from dicelab.i18n import gettext
from dicelab.lab.data_set import DataSet
from dicelab.presentation import chart_spec as charts
from dicelab.presentation.chart_axes import compute_data_range
from dicelab.presentation.chart_spec import Axis, ChartSpec, ColorRole, Scale
from dicelab.probability.arrays import FloatArray
from dicelab.probability.distribution import Distribution
from dicelab.probability.support import Support
from dicelab.statistics.bands import compute_mean_band

_MAX_POINTS = 120
_BAND_POINTS = 30
_MAX_BAND_DECADES = 6  # beyond this, the band is thinner than a pixel
_MIN_TRIAL_COUNT = 36


type _Path = tuple[FloatArray, FloatArray]


def build_running_mean_chart(data: DataSet, exact: Distribution | None) -> ChartSpec:
    """Return the chart of the mean after each trial. Without `exact`, not even the y limits depend on it."""
    extremes = () if exact else (data.statistics.minimum or 0, data.statistics.maximum or 1)
    return _build_chart(data, data.running_mean, exact, extremes)


def build_running_proportion_chart(
    data: DataSet, path: _Path | None, probability: Fraction | None
) -> ChartSpec:
    """Return the chart of `path`, an event's proportion after each trial: the mean of a 0 or 1 outcome."""
    if probability is None:
        return _build_chart(data, path, None, (0, 1))
    return _build_chart(data, path, _create_indicator_distribution(probability), (0,), band_limits=(0, 1))


@lru_cache(maxsize=1)
def _create_indicator_distribution(probability: Fraction) -> Distribution:
    return Distribution(
        Support([0, 1]), (probability.denominator - probability.numerator, probability.numerator)
    )


def _build_chart(
    data: DataSet,
    path: _Path | None,
    exact: Distribution | None,
    included_values: Sequence[float],
    band_limits: tuple[float, float] = (-inf, inf),
) -> ChartSpec:
    # Quarter decades, so that the axes are seldom laid out again.
    decades = ceil(4 * log10(max(data.trial_count, _MIN_TRIAL_COUNT)) + 0.01) / 4
    series: list[charts.Series] = []
    if exact:
        trial_counts = np.logspace(0, min(decades, _MAX_BAND_DECADES), _BAND_POINTS)
        series.append(
            charts.Band(trial_counts, *np.clip(compute_mean_band(exact, trial_counts), *band_limits))
        )
        series.append(charts.ReferenceLine(float(exact.mean), color=ColorRole.EXACT))
    if path is None:
        series.append(charts.Note(gettext("A tally has no order, so it has no running plot.")))
    elif data.trial_count:
        trial_counts, means = path
        indices = np.linspace(0, means.size - 1, min(means.size, _MAX_POINTS)).round().astype(int)
        series.append(charts.Line(trial_counts[indices], means[indices], color=ColorRole.OBSERVED))
        series.append(charts.Points(trial_counts[-1:], means[-1:], color=ColorRole.OBSERVED, radius=3.5))
        if data.tally_trial_count:
            series.append(charts.Note(gettext("Tallies have no order, so they are not in this plot.")))
    low, high = compute_data_range(series, included_values, is_vertical=True)
    padding = 0.05 * (high - low) or 1
    return ChartSpec(
        series, Axis(scale=Scale.LOG, limits=(1, 10**decades)), Axis(limits=(low - padding, high + padding))
    )
