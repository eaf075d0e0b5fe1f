"""Charts of repeated samples: the sampling distribution and the stack of intervals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicelab.i18n import format_count, format_plural, gettext
from dicelab.lab.rolls import Team
from dicelab.presentation import chart_spec as charts
from dicelab.presentation.chart_spec import Axis, ChartSpec, ColorRole, LineStyle, Marker, Scale
from dicelab.presentation.experiment_text import format_team_count
from dicelab.presentation.formatting import elide_text, format_decimal
from dicelab.presentation.sampling_text import format_interval_method, format_statistic_title
from dicelab.presentation.ticks import round_up_limit
from dicelab.statistics.sampling import (
    MAX_RECENT_SAMPLES,
    ConfidencePercent,
    Histogram,
    SampleRun,
    SamplingConfig,
    Statistic,
)

_OMITTED_TAIL = 5e-4  # of the samples, at each end; a few outliers would compress the x axis
_MIN_TOP_COUNT = 4  # so that the first bars do not fill the plot
_MAX_MARKED_BINS = 45
_NORMAL_POINT_COUNT = 161
_LABEL_ROW_COUNT = 6
_LABEL_ROW_HEIGHT = 0.15  # of the y range
_LABEL_CHARACTER_WIDTH = 0.021  # of the x range, on a narrow plot
_MAX_LABEL_LENGTH = 14


def build_sampling_chart(
    run: SampleRun, *, teams: Sequence[Team] = (), show_exact: bool = True, show_normal: bool = False
) -> ChartSpec:
    """Return the histogram of the statistic, with a mark for each of `teams` that has the sample size."""
    config, width = run.config, run.histogram.width
    marks = get_team_values(config, teams)
    low, high = _get_plotted_range(run, [value for value, _ in marks])
    histogram = _crop_histogram(run.histogram, low, high)
    if config.statistic is Statistic.VARIANCE:
        series = _build_variance_series(run, low, high, show_exact)
    else:
        series = [
            charts.Bars(histogram.centers, histogram.weights, name=gettext("Samples"), width=0.8 * width)
        ]
        if show_exact:
            series += _build_exact_series(config, low, high, run.sample_count or 1, show_normal)
    heights = [
        np.max(np.asarray(each.y, float), initial=0) for each in series if isinstance(each, charts.XYSeries)
    ]
    top = round_up_limit(1.08 * max(*heights, _MIN_TOP_COUNT if run.sample_count else 0) or 1)
    if marks:
        series.append(_build_team_marks(marks, high - low + 2 * width, top))
    title = format_statistic_title(config)
    if omitted_count := round(run.histogram.weights.sum() - histogram.weights.sum()):
        title = format_plural(
            "{title} ({count} sample is beyond the plot)",
            "{title} ({count} samples are beyond the plot)",
            omitted_count,
            title=title,
        )
    x_scale = Scale.COUNT if config.statistic is Statistic.COUNT else Scale.LINEAR
    y_axis = Axis(gettext("Samples"), Scale.COUNT) if run.sample_count else Axis(gettext("Proportion"))
    return ChartSpec(
        series,
        Axis(title, x_scale, limits=(low - width, high + width), short_title=format_statistic_title(config)),
        replace(y_axis, limits=(0, top)),
        description=title,
    )


def mark_latest_sample(spec: ChartSpec, value: float, progress: float = 1) -> ChartSpec:
    """Add a marker at `value` to a sampling chart, `progress` of the way from the top to its bar."""
    bars, (low, high) = spec.series[0], spec.x_axis.limits or (value, value)
    if not (isinstance(bars, charts.Bars) and len(bars.x) and spec.y_axis.limits and low <= value <= high):
        return spec
    top, height = spec.y_axis.limits[1], float(bars.y[int(abs(np.asarray(bars.x, float) - value).argmin())])
    marker = charts.Points(
        (value,),
        (top + progress * (height - top),),
        name=gettext("Latest"),
        color=ColorRole.OBSERVED,
        marker=Marker.SQUARE,
    )
    return replace(spec, series=[*spec.series, marker])


def get_team_values(config: SamplingConfig, teams: Sequence[Team]) -> list[tuple[float, Team]]:
    """Return the statistic of each team that has exactly `config.size` trials."""
    matching_teams = (team for team in teams if team.rolls.trial_count == config.size)
    values = ((config.compute_statistic(team.rolls.counts), team) for team in matching_teams)
    return [(float(value), team) for value, team in values if value is not None]


def build_interval_chart(
    run: SampleRun, confidence: ConfidencePercent = None, *, show_exact: bool = True
) -> ChartSpec:
    """Return the latest intervals, stacked. Without `show_exact`, nothing reveals which ones miss."""
    numbers, means, margins, is_miss = run.get_recent_intervals(confidence)
    is_miss, exact_mean = is_miss & show_exact, float(run.config.exact.mean)
    series: list[charts.Series] = [
        charts.Intervals(
            numbers[mask],
            (means - margins)[mask],
            (means + margins)[mask],
            is_horizontal=True,
            color=color,
            width=width,
        )
        for mask, color, width in ((~is_miss, ColorRole.BAR, 2), (is_miss, ColorRole.ALERT, 3))
    ]
    series[0] = replace(
        series[0], name=gettext("Contains the exact mean") if show_exact else gettext("Interval")
    )
    series.append(
        charts.Points(
            means[~is_miss], numbers[~is_miss], name=gettext("Mean"), color=ColorRole.OBSERVED, radius=2.5
        )
    )
    description = format_interval_method(confidence)
    if show_exact:
        description = gettext("Misses: {count} of {total}").format(
            count=format_count(int(is_miss.sum())), total=format_count(numbers.size)
        )
        series += [
            charts.Points(
                means[is_miss], numbers[is_miss], name=description, color=ColorRole.ALERT, marker=Marker.CROSS
            ),
            charts.ReferenceLine(exact_mean, name=gettext("Exact"), is_vertical=True, color=ColorRole.EXACT),
        ]
    radius, last = 5 * run.config.standard_error, max(run.sample_count, MAX_RECENT_SAMPLES)
    include = (exact_mean - radius, exact_mean + radius) if show_exact else ()
    return ChartSpec(
        series,
        Axis(format_statistic_title(run.config), include=include),
        Axis(
            gettext("Sample"), Scale.COUNT, limits=(last - MAX_RECENT_SAMPLES - 1, last + 1.5), has_grid=False
        ),
        title=format_interval_method(confidence),
        description=description,
    )


def _get_plotted_range(run: SampleRun, values: Sequence[float]) -> tuple[float, float]:
    """Return the range of the likely values, nearly all the observed ones, and `values`."""
    ends = [*run.config.likely_range, *values]
    for histogram in run.histogram, run.biased_histogram:
        if histogram.weights.size:
            quantiles = _OMITTED_TAIL, 1 - _OMITTED_TAIL
            ends += np.quantile(
                histogram.centers, quantiles, weights=histogram.weights, method="inverted_cdf"
            ).tolist()
    return min(ends), max(ends)


def _crop_histogram(histogram: Histogram, low: float, high: float) -> Histogram:
    first, last = histogram.get_indices(np.array([low, high]))
    is_inside = (histogram.indices >= first) & (histogram.indices <= last)
    return histogram._replace(indices=histogram.indices[is_inside], weights=histogram.weights[is_inside])


def _build_exact_series(
    config: SamplingConfig, low: float, high: float, total_height: float, show_normal: bool
) -> list[charts.Series]:
    exact = _crop_histogram(config.exact_histogram or config.empty_histogram, low, high)
    x, y, name = exact.centers, exact.weights * total_height, gettext("Exact")
    radius = 5 if x.size <= _MAX_MARKED_BINS else 3
    series: list[charts.Series] = [
        charts.Line(x, y, name=name, color=ColorRole.EXACT, marker=Marker.CIRCLE, width=1.6, radius=radius)
        if (np.diff(exact.indices) == 1).all()  # a line across a gap would suggest possible values
        else charts.Points(x, y, name=name, color=ColorRole.EXACT, radius=radius)
    ]
    if show_normal and (standard_error := config.standard_error):
        x, center = np.linspace(low, high, _NORMAL_POINT_COUNT), float(config.expected_value)
        heights = config.compute_normal_heights(np.append(x, center + standard_error)) * total_height
        series.append(charts.Line(x, heights[:-1], name=gettext("Normal"), style=LineStyle.DASHED))
        if center + standard_error < high:
            template = "σ/√N = {value}" if config.statistic is Statistic.MEAN else "σ = {value}"
            label = template.format(value=format_decimal(standard_error))
            series.append(charts.Arrow(center, center + standard_error, float(heights[-1]), name=label))
    return series


def _build_variance_series(run: SampleRun, low: float, high: float, show_exact: bool) -> list[charts.Series]:
    """Return a pair of bars for each bin, and a line at the mean of each kind of variance."""
    bars: list[charts.Series] = []
    lines: list[charts.Series] = []
    for histogram, is_biased, name, mean_name, bar_color, line_color in (
        (
            run.histogram,
            False,
            gettext("÷ (N − 1)"),
            gettext("Mean, N − 1"),
            ColorRole.BAR,
            ColorRole.OBSERVED,
        ),
        (run.biased_histogram, True, gettext("÷ N"), gettext("Mean, N"), ColorRole.MUTED, ColorRole.TEXT),
    ):
        cropped, width = _crop_histogram(histogram, low, high), 0.42 * histogram.width
        x = cropped.centers + (-width if is_biased else width) / 2
        bars.append(
            charts.Bars(x, cropped.weights, name=name, color=bar_color, width=width, is_outlined=is_biased)
        )
        if (mean := run.get_mean_variance(is_biased=is_biased)) is not None:
            style = LineStyle.DOTTED if is_biased else LineStyle.SOLID
            lines.append(
                charts.ReferenceLine(mean, name=mean_name, is_vertical=True, color=line_color, style=style)
            )
    if show_exact:
        variance = float(run.config.exact.variance)
        lines.append(
            charts.ReferenceLine(
                variance, name=gettext("Exact"), is_vertical=True, color=ColorRole.EXACT, width=3
            )
        )
    return bars + lines


def _build_team_marks(marks: list[tuple[float, Team]], x_range: float, top: float) -> charts.Points:
    """Raise each mark to the lowest row where its label fits. The outermost marks have priority."""
    center = float(np.median([value for value, _ in marks]))
    marks = sorted(marks, key=lambda mark: -abs(mark[0] - center))
    rows: list[list[tuple[float, float]]] = [[] for _ in range(_LABEL_ROW_COUNT)]
    heights, labels = [], []
    for value, team in marks:
        label = elide_text(team.display_name, _MAX_LABEL_LENGTH)
        radius = (len(label) + 1) * _LABEL_CHARACTER_WIDTH * x_range / 2
        free_rows = (
            index
            for index, row in enumerate(rows)
            if all(abs(value - other) >= radius + other_radius for other, other_radius in row)
        )
        if (row_index := next(free_rows, None)) is not None:
            rows[row_index].append((value, radius))
        heights.append(top * (0.03 + _LABEL_ROW_HEIGHT * (row_index or 0)))
        labels.append("" if row_index is None else label)
    return charts.Points(
        tuple(value for value, _ in marks),
        tuple(heights),
        labels=labels,
        name=format_team_count(len(marks)),
        marker=Marker.TRIANGLE,
        radius=5,
    )
