"""Limits and ticks of a chart's axes. Lengths are in ems of the chart's font."""

from collections.abc import Iterator, Sequence
from math import ceil, floor, log10

import numpy as np

from dicelab.i18n import gettext
from dicelab.presentation import chart_spec as charts
from dicelab.presentation.chart_spec import Axis, ChartSpec, Scale, Values
from dicelab.presentation.ticks import Ticks, compute_ticks, format_compact

type Limits = tuple[float, float]

_LINE_HEIGHT = 1.25
_DIGIT_WIDTH = 0.7


def compute_x_limits(spec: ChartSpec) -> Limits:
    """Return the explicit limits of the x axis, or else the padded range of the data."""
    if spec.x_axis.limits:
        return spec.x_axis.limits
    low, high = _compute_nonempty_range(spec, spec.x_axis, is_vertical=False)
    if spec.x_axis.scale is Scale.LOG:
        return low / 1.25, high * 1.8
    padding = max(0.04 * (high - low), 0.6 if spec.x_axis.scale is Scale.DISCRETE else 0)
    return low - padding, high + padding


def compute_y_limits(spec: ChartSpec, length: float) -> Limits:
    """Return the explicit limits of the y axis, or else the data range with space for markers and labels."""
    if spec.y_axis.limits:
        return spec.y_axis.limits
    low, high = _compute_nonempty_range(spec, spec.y_axis, is_vertical=True)
    if spec.y_axis.scale is Scale.LOG:
        return low / 1.25, high * 1.25
    has_labels = any(isinstance(series, charts.XYSeries) and series.labels for series in spec.series)
    em = (high - low) / max(length, 3)
    return low - 0.4 * em, high + (2.6 if has_labels else 1.1) * em


def compute_axis_ticks(axis: Axis, limits: Limits, length: float, *, is_vertical: bool) -> Ticks:
    """Return as many labeled ticks as are legible along `length`."""
    low, high = limits
    if not axis.is_visible:
        return ()
    if axis.ticks is not None:
        longest = max((len(label) for _, label in axis.ticks), default=0)
        spacing = _LINE_HEIGHT if is_vertical else _DIGIT_WIDTH * longest + 0.5
        stride = max(ceil(len(axis.ticks) * spacing / max(length, 1)), 1)
        return [*axis.ticks[: max(len(axis.ticks) - ceil(stride / 2), 0) : stride], *axis.ticks[-1:]]
    if axis.scale is Scale.LOG:
        stride = ceil(log10(high / low) / max(length // 4.5, 1))
        powers = range(ceil(log10(low) - 1e-9), floor(log10(high) + 1e-9) + 1, stride)
        return [(10.0**power, format_compact(10.0**power, 10.0**power)) for power in powers]
    if is_vertical:
        max_count = int(min(max(length / 5, 6), length / 1.1, 10))
    elif axis.scale is Scale.DISCRETE:
        low, high = ceil(low), floor(high)
        label_width = _DIGIT_WIDTH * max(len(format_compact(low)), len(format_compact(high)))
        max_count = int(length / (label_width + (0.5 if high - low < 30 else 1.5)))
    else:
        max_count = int(min(length / max(3, len(format_compact(high)) + 1.5), 10))
    if axis.scale is Scale.PERCENT:
        ticks = compute_ticks(100 * low, 100 * high, max_count)
        return [(value / 100, gettext("{number}%").format(number=label)) for value, label in ticks]
    return compute_ticks(low, high, max_count, integers_only=axis.scale is not Scale.LINEAR)


def compute_data_range(series: Sequence[charts.Series], include: Values = (), *, is_vertical: bool) -> Limits:
    """Return the smallest and largest of `include` and the y (`is_vertical`) or x values of `series`."""
    parts = [part for each in series for part in _iterate_coordinates(each, is_vertical)]
    values = np.concatenate([np.asarray(part, float) for part in (include, *parts)])
    return (float(values.min()), float(values.max())) if values.size else (1, 1)


def _compute_nonempty_range(spec: ChartSpec, axis: Axis, *, is_vertical: bool) -> Limits:
    low, high = compute_data_range(spec.series, axis.include, is_vertical=is_vertical)
    return (low, high) if high - low > 1e-9 or axis.scale is Scale.LOG else (low - 0.5, high + 0.5)


def _iterate_coordinates(series: charts.Series, is_vertical: bool) -> Iterator[Values]:
    """Yield the coordinates of `series` that the y axis (`is_vertical`) or the x axis must cover."""
    match series:
        case charts.Bars() if not is_vertical and series.width > 1:
            yield from (np.asarray(series.x, float) + side * series.width / 2 for side in (-1, 1))
        case charts.Bars() | charts.Points(has_stems=True) if is_vertical:
            yield from (series.y, [0])
        case charts.XYSeries():
            yield series.y if is_vertical else series.x
        case charts.Band():
            yield from (series.low, series.high) if is_vertical else (series.x,)
        case charts.Intervals():
            yield from (
                (series.positions,) if series.is_horizontal == is_vertical else (series.low, series.high)
            )
        case charts.ReferenceLine() if series.is_vertical != is_vertical:
            yield [series.value]
        case charts.Arrow():
            yield [series.y] if is_vertical else [series.start, series.end]
