"""The chart of power against the number of trials."""

from collections.abc import Sequence

from dicelab.experiments.experiment import Experiment
from dicelab.i18n import format_count, gettext
from dicelab.presentation import chart_spec as charts
from dicelab.presentation.chart_spec import Axis, ChartSpec, ColorRole, LineStyle, Marker, Scale
from dicelab.presentation.experiment_text import get_trials_heading
from dicelab.presentation.power_text import format_power, format_target_power, get_curve_names
from dicelab.presentation.ticks import Ticks, format_compact
from dicelab.statistics.power import DEFAULT_TARGET_POWER, PowerCurve

_MAX_TICK_COUNT = 8
_CURVE_STYLES = (
    (ColorRole.EXACT, LineStyle.SOLID, Marker.CIRCLE),
    (ColorRole.LOADED, LineStyle.DASHED, Marker.DIAMOND),
)


def _get_log_ticks(trial_counts: Sequence[int]) -> Ticks | None:
    """Return ticks at 1, 2 and 5 times the powers of ten, or None if the powers alone are enough."""
    values = [factor * 10**power for power in range(13) for factor in (1, 2, 5)]
    ticks = [
        (value, format_compact(value, value))
        for value in values
        if trial_counts[0] <= value <= trial_counts[-1]
    ]
    return ticks if len(ticks) <= _MAX_TICK_COUNT else None


def build_power_chart(
    experiment: Experiment, curves: Sequence[PowerCurve], current: tuple[int, float] | None = None
) -> ChartSpec:
    """Return the chart of `curves`. `current` is the trial count and power of the data set."""
    target = DEFAULT_TARGET_POWER
    series: list[charts.Series] = [
        charts.ReferenceLine(
            target, name=format_target_power(target), color=ColorRole.MUTED, style=LineStyle.DOTTED
        )
    ]
    for curve, name, (color, style, marker) in zip(curves, get_curve_names(), _CURVE_STYLES, strict=False):
        series.append(charts.Line(curve.trial_counts, curve.powers, name=name, color=color, style=style))
        if count := curve.required_trial_count:
            power = curve.powers[curve.trial_counts.index(count)]
            labels = (format_count(count),)
            series.append(charts.Points((count,), (power,), labels=labels, color=color, marker=marker))
    if current and curves[0].trial_counts[0] <= current[0] <= curves[0].trial_counts[-1]:
        series.append(
            charts.Points(
                current[:1],
                current[1:],
                name=gettext("So far: {percent}").format(percent=format_power(current[1])),
                color=ColorRole.OBSERVED,
                marker=Marker.SQUARE,
                has_stems=True,
            )
        )
    return ChartSpec(
        series,
        Axis(get_trials_heading(experiment), Scale.LOG, ticks=_get_log_ticks(curves[0].trial_counts)),
        Axis(gettext("Power"), Scale.PERCENT, limits=(0, 1.04)),
        title=gettext("The chance of catching the loaded dice"),
    )
