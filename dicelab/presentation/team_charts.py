"""Charts that compare teams. With `show_exact` false, they contain no exact values."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicelab.i18n import gettext
from dicelab.lab.data_set import DataSet
from dicelab.lab.rolls import Team
from dicelab.lab.team_comparison import MeanInterval
from dicelab.presentation import chart_spec as charts
from dicelab.presentation.chart_axes import compute_data_range
from dicelab.presentation.chart_spec import Axis, ChartSpec, ColorRole, Marker, Scale
from dicelab.presentation.common_scale import CommonScale
from dicelab.presentation.experiment_text import format_experiment_title
from dicelab.presentation.formatting import elide_text
from dicelab.presentation.lab_text import get_data_set_title, get_section_label
from dicelab.statistics.descriptive import SampleStatistics

_MAX_AXIS_NAME_LENGTH = 14
_MAX_TEAMS_WITH_MARKERS = 80


def build_team_thumbnail(
    team: Team, scale: CommonScale, marker_radius: float, *, show_exact: bool
) -> ChartSpec:
    """Return the histogram of `team` on `scale`, without axes."""
    color = ColorRole.BAR if team.is_pooled else ColorRole.FAINT
    heights = scale.get_proportions(team.rolls.counts)
    series: list[charts.Series] = [
        charts.Bars(scale.bins.centers, heights, width=0.84 * scale.bins.width, color=color)
    ]
    if show_exact:
        series.append(_build_exact_line(scale, marker_radius))
    return ChartSpec(
        series,
        Axis(limits=scale.x_range, is_visible=False),
        Axis(limits=(0, scale.max_height), is_visible=False),
    )


def build_team_and_class_chart(
    team: Team, pooled: DataSet, scale: CommonScale, *, show_exact: bool
) -> ChartSpec:
    """Return the histograms of `team` and of `pooled`, whose bars differ in width as well as color."""
    series: list[charts.XYSeries] = [
        charts.Bars(
            scale.bins.centers + offset * scale.bins.width,
            scale.get_proportions(counts),
            width=width * scale.bins.width,
            name=name,
            color=color,
        )
        for name, counts, offset, width, color in (
            (team.display_name, team.rolls.counts, -0.14, 0.54, ColorRole.BAR),
            (get_data_set_title(pooled), pooled.counts, 0.3, 0.22, ColorRole.MUTED),
        )
    ]
    if show_exact:
        series.append(replace(_build_exact_line(scale, 4.5), name=gettext("Exact")))
    top = 1.06 * max(0.01, *(float(np.asarray(each.y).max()) for each in series))
    y_title = scale.experiment.select_by_unit(roll=gettext("Share of rolls"), game=gettext("Share of games"))
    return ChartSpec(
        series,
        Axis(format_experiment_title(scale.experiment), Scale.DISCRETE, limits=scale.x_range),
        Axis(y_title, Scale.PERCENT, limits=(0, top)),
        description=gettext("Two histograms: {team} and {data_set}.").format(
            team=team.display_name, data_set=get_data_set_title(pooled)
        ),
    )


def build_means_chart(
    samples: Sequence[tuple[str, SampleStatistics]], pooled: DataSet, *, show_exact: bool
) -> ChartSpec:
    """Return the mean and interval of each named sample from the top down, above `pooled` at y = 0."""
    exact, support = pooled.fair_distribution, pooled.experiment.support
    top = len(samples) - 1 + max(len(samples) / 14, 1.3)
    rows = [(top - index, name, statistics) for index, (name, statistics) in enumerate(samples)]
    rows.append((0, get_section_label(pooled.section), pooled.statistics))
    # Keyed by (is the whole class, misses the exact mean).
    groups: dict[tuple[bool, bool], list[tuple[float, float, float, float]]] = {}
    for y, _, statistics in rows:
        if interval := MeanInterval.from_statistics(statistics, exact):
            key = y == 0, show_exact and interval.contains_exact_mean is False
            groups.setdefault(key, []).append((y, interval.low, interval.mean, interval.high))

    series: list[charts.Series] = [charts.Line((), (), name=gettext("Interval"), color=ColorRole.OBSERVED)]
    for (is_class, is_miss), group in groups.items():
        positions, lows, means, highs = zip(*group, strict=True)
        color = ColorRole.ALERT if is_miss else ColorRole.OBSERVED
        series.append(
            charts.Intervals(
                positions, lows, highs, color=color, width=3 if is_class else 2, is_horizontal=True
            )
        )
        if is_class or len(samples) <= _MAX_TEAMS_WITH_MARKERS:
            marker = Marker.HOLLOW_CIRCLE if is_miss else Marker.CIRCLE
            radius = 7 if is_class else min(6, 140 / len(samples))
            series.append(charts.Points(means, positions, color=color, marker=marker, radius=radius))
    if show_exact:
        series.append(
            charts.ReferenceLine(
                float(exact.mean), is_vertical=True, name=gettext("Exact mean"), color=ColorRole.EXACT
            )
        )
        series.append(
            charts.Points(
                (), (), name=gettext("Hollow dot: a miss"), color=ColorRole.ALERT, marker=Marker.HOLLOW_CIRCLE
            )
        )

    low, high = np.clip(compute_data_range(series, is_vertical=False), support[0], support[-1]).tolist()
    x_padding, y_padding = (high - low) / 12 or 1, max(len(samples) / 30, 0.6)
    ticks = [(y, elide_text(name, _MAX_AXIS_NAME_LENGTH)) for y, name, _ in rows]
    return ChartSpec(
        series,
        Axis(gettext("Mean ± 2·s/√N"), limits=(low - x_padding, high + x_padding)),
        Axis(scale=Scale.DISCRETE, limits=(-y_padding, rows[0][0] + y_padding), ticks=ticks),
    )


def _build_exact_line(scale: CommonScale, marker_radius: float) -> charts.Line:
    return charts.Line(
        scale.bins.centers,
        scale.exact_proportions,
        color=ColorRole.EXACT,
        width=1,
        marker=Marker.CIRCLE,
        radius=marker_radius,
    )
