"""The histogram of a data set, with the exact distribution over it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from math import ceil

import numpy as np

from dicelab.experiments.experiment import Experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.i18n import format_count, gettext
from dicelab.lab.data_set import DataSet
from dicelab.presentation import chart_spec as charts
from dicelab.presentation.binning import OutcomeBins
from dicelab.presentation.chart_axes import compute_data_range
from dicelab.presentation.chart_spec import Axis, ChartSpec, ColorRole, LineStyle, Marker, Scale
from dicelab.presentation.comparison import COMPARISON_STYLES, ComparisonStyle
from dicelab.presentation.cumulative import CumulativeMode
from dicelab.presentation.event_text import format_event_legend
from dicelab.presentation.experiment_text import format_experiment_title, get_outcome_name, get_trials_heading
from dicelab.presentation.formatting import format_labeled_value
from dicelab.presentation.ticks import round_up_limit
from dicelab.probability.distribution import Distribution
from dicelab.probability.support import Support
from dicelab.statistics.bands import compute_count_band

_MAX_UNTRIMMED_OUTCOMES = 30
_TRIMMED_TAIL_PROBABILITY = 5e-4
_MAX_UNBINNED_SPAN = 220  # fits the product of three dice
_MAX_EXACT_POINTS = 120
_MAX_LEGEND_TITLE_LENGTH = 24
_MAX_PRINTED_MARKERS = 45
_MAX_THUMBNAIL_BARS = 40


def build_histogram(
    data: DataSet,
    *,
    show_proportions: bool = False,
    show_fair: bool = True,
    show_loaded: bool = True,
    show_whiskers: bool = True,
    selected: frozenset[int] = frozenset(),
    overlays: Sequence[charts.Series] = (),
    comparisons: Sequence[Experiment] = (),
    mode: CumulativeMode = CumulativeMode.EXACTLY,
    is_print: bool = False,
) -> ChartSpec:
    """Return the histogram of `data`. The y values of `overlays` are proportions.

    The exact distributions of `comparisons` are drawn in the same bins.
    With `is_print`, the exact distributions differ in line style, because there is no color.
    """
    experiment, trial_count, bins = data.experiment, data.trial_count, get_plotted_bins(data, comparisons)
    show_proportions = show_proportions or not trial_count
    total_height = 1.0 if show_proportions else float(trial_count)
    trial_height = total_height / max(trial_count, 1)
    selected_centers = _get_selected_centers(bins, mode, selected)
    overlays = overlays if mode is CumulativeMode.EXACTLY else ()
    bars = charts.Bars(
        bins.centers,
        mode.sum_bins(bins, data.counts) * trial_height,
        name=gettext("Observed") if trial_count or not is_print else "",
        width=0.8 * bins.width,
        selected=selected_centers,
    )

    indices = np.flatnonzero(bins.is_possible)
    if not isinstance(experiment, ExpressionExperiment):  # the curve is smooth, so it can be thinned
        indices = indices[:: ceil(indices.size / _MAX_EXACT_POINTS)]
    x = bins.centers[indices]
    probabilities = mode.sum_bins(bins, data.fair_distribution.probabilities)[indices]
    loaded = data.biased_distribution if show_loaded else None
    lines: list[charts.Line] = []
    bands: list[charts.Series] = []
    if show_fair:
        name = gettext("Fair") if loaded else gettext("Exact, fair dice") if is_print else gettext("Exact")
        if comparisons:
            name = _format_legend_name(COMPARISON_STYLES[0], experiment)
        lines.append(
            charts.Line(
                x,
                probabilities * total_height,
                name=name,
                short_name=COMPARISON_STYLES[0].letter if comparisons else "",
                color=ColorRole.EXACT,
                marker=Marker.CIRCLE,
                width=1.6,
            )
        )
    if loaded:
        lines.append(
            charts.Line(
                x,
                mode.sum_bins(bins, loaded.probabilities)[indices] * total_height,
                name=gettext("Loaded"),
                color=ColorRole.LOADED,
                marker=Marker.HOLLOW_CIRCLE if is_print else Marker.DIAMOND,
                style=LineStyle.DASHED if is_print else LineStyle.SOLID,
                width=1.6,
            )
        )
    if is_print:
        lines = [
            replace(line, radius=4, marker=line.marker if x.size <= _MAX_PRINTED_MARKERS else None)
            for line in lines
        ]
    # Error bars and overlays together are illegible.
    if show_whiskers and show_fair and trial_count and not (overlays or comparisons):
        low, high = compute_count_band(trial_count, np.minimum(probabilities, 1))
        band = charts.Band(
            x,
            low * trial_height,
            high * trial_height,
            name=gettext("Where fair dice land 95% of the time"),
            short_name=gettext("Fair 95% range"),
            as_error_bars=True,
        )
        bands.append(_convert_to_intervals(band) if _has_gaps(bins) else band)
    exact_series = [_disconnect_across_gaps(line, bins) for line in lines]
    for other, style in zip(comparisons, COMPARISON_STYLES[1:], strict=False):
        other_bins = replace(bins, support=other.support)
        line = charts.Line(
            other_bins.centers[other_bins.is_possible],
            mode.sum_bins(other_bins, other.get_distribution().probabilities)[other_bins.is_possible]
            * total_height,
            name=_format_legend_name(style, other),
            short_name=style.letter,
            color=style.color,
            marker=style.marker,
            radius=4.5,  # smaller than the first marker, which stays visible behind an equal value
            style=LineStyle.DASHED,
            width=1.4,
        )
        exact_series.append(_disconnect_across_gaps(line, other_bins))
    series = [bars, *exact_series, *(_scale_heights(overlay, total_height) for overlay in overlays), *bands]

    left, right = compute_data_range(series, is_vertical=False)
    max_height = compute_data_range(series, is_vertical=True)[1] or 1
    top = round_up_limit(max_height * (1.03 if trial_count else 1.2))
    title_template = gettext("{title}, in bins of {width}") if bins.width > bins.stride else "{title}"
    x_title, short_x_title = (
        title_template.format(title=mode.format_title(title), width=format_count(bins.width))
        for title in (format_experiment_title(experiment), get_outcome_name(experiment))
    )
    x_axis = Axis(
        x_title,
        Scale.DISCRETE,
        limits=(left - 0.7 * bins.width, right + 0.7 * bins.width),
        short_title=short_x_title,
    )
    if show_proportions:
        y_axis = Axis(gettext("Proportion"), limits=(0, min(top, 1.09)))
    else:
        y_axis = Axis(get_trials_heading(experiment), Scale.COUNT, limits=(0, top))
    if selected_centers:  # an empty series, for its legend entry
        name = format_event_legend(data.fair_distribution, selected)
        series.append(charts.Bars((), (), name=name, color=ColorRole.OBSERVED))
    return ChartSpec(series, x_axis, y_axis)


def _get_selected_centers(bins: OutcomeBins, mode: CumulativeMode, event: frozenset[int]) -> frozenset[float]:
    if not event:
        return frozenset()
    is_selected = bins.sum_values(mode.mark_event(bins.support, event).astype(int)) > 0
    return frozenset(bins.centers[is_selected].tolist())


def get_plotted_bins(data: DataSet, comparisons: Sequence[Experiment] = ()) -> OutcomeBins:
    """Return a bin for each bar. Only an expression, whose support can be of any width, has wider bins."""
    support, span = data.experiment.support, _get_plotted_range(data)
    if comparisons:
        support = _merge_supports(data.experiment, *comparisons)
        for other in (_get_likely_range(each.get_distribution()) for each in comparisons):
            span = range(min(span.start, other.start), max(span.stop, other.stop))
    is_binned = isinstance(data.experiment, ExpressionExperiment) and len(span) > _MAX_UNBINNED_SPAN
    bins = OutcomeBins.from_span(support, span, _MAX_EXACT_POINTS if is_binned else len(span))
    return replace(bins, support=data.experiment.support)


def compute_thumbnail_heights(exact: Distribution) -> list[float]:
    """Return the bars of a small histogram of `exact`, scaled so that the tallest is 1."""
    bins = OutcomeBins.from_span(exact.support, _get_likely_range(exact), _MAX_THUMBNAIL_BARS)
    heights = bins.sum_values(exact.probabilities)
    return list(heights / heights.max())


@lru_cache(maxsize=1)
def _merge_supports(*experiments: Experiment) -> Support:
    outcomes = np.sort(np.concat([experiment.support.outcomes for experiment in experiments]))
    return Support(
        outcomes[np.diff(outcomes, prepend=outcomes[0] - 1) > 0]
    )  # faster than np.unique's hashing


def _format_legend_name(style: ComparisonStyle, experiment: Experiment) -> str:
    title = format_experiment_title(experiment)
    return (
        style.letter if len(title) > _MAX_LEGEND_TITLE_LENGTH else format_labeled_value(style.letter, title)
    )


def _has_gaps(bins: OutcomeBins) -> bool:
    return bool((np.diff(np.flatnonzero(bins.is_possible)) > 1).any())


def _convert_to_intervals(band: charts.Band) -> charts.Intervals:
    """Return a segment for each point of `band`, whose area would also cover impossible outcomes."""
    return charts.Intervals(band.x, band.low, band.high, name=band.name, short_name=band.short_name, width=1)


def _disconnect_across_gaps(line: charts.Line, bins: OutcomeBins) -> charts.XYSeries:
    """Return only the markers if `bins` has gaps: a line would suggest that their outcomes are possible."""
    if not _has_gaps(bins):
        return line
    radius = min(line.radius, max(_MAX_PRINTED_MARKERS * 3 / len(line.x), 2.5))
    marker = line.marker or Marker.CIRCLE
    return charts.Points(
        line.x,
        line.y,
        name=line.name,
        short_name=line.short_name,
        color=line.color,
        marker=marker,
        radius=radius,
    )


def _get_plotted_range(data: DataSet) -> range:
    """Return a narrow support whole, or else the range of the likely and the observed outcomes."""
    if len(data.experiment.support) <= _MAX_UNTRIMMED_OUTCOMES:
        return data.experiment.support.span
    ranges = [
        _get_likely_range(exact) for exact in (data.fair_distribution, data.biased_distribution) if exact
    ]
    ranges += [data.statistics.observed_range] if data.trial_count else []
    return range(min(each.start for each in ranges), max(each.stop for each in ranges))


@lru_cache(maxsize=8)
def _get_likely_range(exact: Distribution) -> range:
    return exact.get_central_range(_TRIMMED_TAIL_PROBABILITY)


def _scale_heights(series: charts.Series, factor: float) -> charts.Series:
    if isinstance(series, charts.XYSeries):
        return replace(series, y=np.asarray(series.y, float) * factor)
    return replace(series, y=series.y * factor) if isinstance(series, charts.Arrow) else series
