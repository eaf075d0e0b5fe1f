"""Tables and the chart for the count of one event and the "close enough" criteria."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import ceil, log10

import numpy as np

from dicelab.experiments.experiment import Experiment
from dicelab.i18n import N_, format_count, gettext
from dicelab.lab.editor import LabSettings
from dicelab.presentation.chart_spec import (
    Axis,
    ChartSpec,
    ColorRole,
    Line,
    LineStyle,
    Points,
    ReferenceLine,
    Scale,
    Series,
)
from dicelab.presentation.experiment_text import get_trials_heading
from dicelab.presentation.formatting import (
    format_expected_count,
    format_number,
    format_p_value,
    format_percent,
    format_range,
)
from dicelab.presentation.table_spec import TableSpec
from dicelab.statistics.binomial import Binomial
from dicelab.statistics.event import EventCount
from dicelab.statistics.tolerance import ToleranceCriterion

type TitledCounts = Sequence[tuple[str, EventCount]]
type _RowFormatters = Sequence[tuple[str, Callable[[EventCount], str]]]

_MAX_INLINE_COUNT = 10_000  # a range of larger counts does not fit one cell
_MIN_PLOTTED_TRIALS = 10
_MIN_DECADES = 5
_CURVE_POINT_COUNT = 60
_CRITERION_NAMES = frozendict(
    # Translators: A rule that allows a constant difference from the expected count.
    absolute=N_("Fixed gap"),
    relative=N_("Share of expected"),
    sigma=N_("Standard deviations"),
)
_CRITERION_TEMPLATES = frozendict(
    absolute=N_("Off by less than {threshold}"),
    relative=N_("Off by less than {threshold} × expected"),
    sigma=N_("Off by less than {threshold} SD"),
)
_CRITERION_STYLES = frozendict(
    absolute=(ColorRole.ALERT, LineStyle.SOLID),
    relative=(ColorRole.LOADED, LineStyle.DASHED),
    sigma=(ColorRole.SUCCESS, LineStyle.DOTTED),
)


def get_criterion_name(criterion: ToleranceCriterion) -> str:
    return gettext(_CRITERION_NAMES[criterion.key])


def get_criterion_template(criterion: ToleranceCriterion) -> str:
    """Return the statement of `criterion`, with a `{threshold}` field."""
    return gettext(_CRITERION_TEMPLATES[criterion.key])


def apply_threshold_setting(criterion: ToleranceCriterion, settings: LabSettings) -> ToleranceCriterion:
    """Return `criterion` with its threshold from `settings`, if one is stored there."""
    return replace(
        criterion, threshold=getattr(settings, f"{criterion.key}_threshold") or criterion.threshold
    )


def build_event_table(experiment: Experiment, counts: TitledCounts) -> TableSpec:
    """Build the table of observed against expected count, with a column for each of `counts`."""
    rows: _RowFormatters = [
        (get_trials_heading(experiment), lambda count: format_count(count.trial_count)),
        (gettext("Observed"), lambda count: format_count(count.observed)),
        (gettext("Expected"), lambda count: format_expected_count(count.expected)),
        # Translators: A heading: the difference from the expected count.
        (gettext("Off by"), lambda count: format_number(abs(count.difference), 2)),
        # Translators: One standard deviation.
        (gettext("One SD"), lambda count: format_number(count.null_distribution.standard_deviation, 2)),
        (gettext("Binomial p"), lambda count: format_p_value(count.p_value)),
    ]
    return _build_transposed_table(counts, rows)


def build_criterion_table(criterion: ToleranceCriterion, counts: TitledCounts) -> TableSpec:
    """Build the table of what `criterion` accepts, with a column for each of `counts`."""

    def format_accepted(count: EventCount, part: slice = slice(None)) -> str:
        accepted = criterion.get_accepted_counts(count.null_distribution)[part]
        # Translators: The rule accepts no count.
        return format_range(accepted[0], accepted[-1]) if accepted else gettext("nothing")

    # Translators: A heading: the counts that a rule accepts.
    range_rows: _RowFormatters = [(gettext("Allows"), format_accepted)]
    if any(
        criterion.get_accepted_counts(count.null_distribution).stop > _MAX_INLINE_COUNT for _, count in counts
    ):
        range_rows = [
            (gettext("Allows from"), lambda count: format_accepted(count, slice(1))),
            (gettext("Allows up to"), lambda count: format_accepted(count, slice(-1, None))),
        ]
    rows: _RowFormatters = [
        *range_rows,
        (
            gettext("Close enough?"),
            lambda count: gettext("✓ Yes") if criterion.accepts_count(count) else gettext("✗ No"),
        ),
        (
            # Translators: A heading: how often fair dice fail this rule.
            gettext("Fair dice fail"),
            lambda count: format_percent(criterion.get_false_positive_rate(count.null_distribution)),
        ),
    ]
    return _build_transposed_table(counts, rows)


def _build_transposed_table(counts: TitledCounts, rows: _RowFormatters) -> TableSpec:
    cells = [[name, *(format_cell(count) for _, count in counts)] for name, format_cell in rows]
    return TableSpec.from_text_rows(["", *(title for title, _ in counts)], cells)


def build_criteria_chart(
    experiment: Experiment, criteria: Sequence[ToleranceCriterion], counts: TitledCounts
) -> ChartSpec:
    """Plot the false positive rate of each criterion against N, marking the N of each of `counts`.

    The rate is a sawtooth in N, so each marked N is a point of the curve, never interpolated.
    """
    probability = counts[0][1].probability
    marked_counts = tuple(count.trial_count for _, count in counts)
    decades = max(ceil(log10(max(marked_counts))), _MIN_DECADES)
    sampled_counts = (
        np.geomspace(_MIN_PLOTTED_TRIALS, 10**decades, _CURVE_POINT_COUNT).round().astype(int).tolist()
    )
    trial_counts = tuple(sorted({*sampled_counts, *marked_counts}))
    series: list[Series] = [
        ReferenceLine(trial_count, is_vertical=True, color=ColorRole.FAINT, style=LineStyle.SOLID, width=1)
        for trial_count in marked_counts
    ]
    descriptions = []
    for criterion in criteria:
        name, (color, style) = get_criterion_name(criterion), _CRITERION_STYLES[criterion.key]
        rates = {count: _get_cached_rate(criterion, probability, count) for count in trial_counts}
        series.append(Line(trial_counts, tuple(rates.values()), name=name, color=color, style=style))
        series.append(
            Points(marked_counts, tuple(rates[count] for count in marked_counts), color=color, radius=4)
        )
        descriptions += [
            gettext("{criterion}: {percent} at N = {count}.").format(
                criterion=name, percent=format_percent(rates[count]), count=format_count(count)
            )
            for count in (*marked_counts, trial_counts[-1])
        ]
    x_title = experiment.select_by_unit(
        roll=gettext("Number of rolls, N"), game=gettext("Number of games, N")
    )
    return ChartSpec(
        tuple(series),
        Axis(x_title, Scale.LOG),
        Axis(gettext("Fair dice fail"), Scale.PERCENT, include=(0, 1)),
        description=" ".join(descriptions),
    )


@lru_cache(maxsize=512)
def _get_cached_rate(criterion: ToleranceCriterion, probability: Fraction, trial_count: int) -> float:
    return criterion.get_false_positive_rate(Binomial(trial_count, probability))
