"""The report's section that compares teams, each with its mean and interval on a common scale."""

from collections.abc import Sequence
from dataclasses import replace

from dicelab.i18n import format_count, gettext
from dicelab.lab.editor import LabSettings
from dicelab.lab.self_check import Quantity, get_data_set_hidden_quantities, get_hidden_quantities
from dicelab.lab.team_comparison import FairnessAssessment, TeamComparison
from dicelab.presentation import chart_spec as charts
from dicelab.presentation.chart_spec import Axis, ChartSpec, ColorRole, LineStyle
from dicelab.presentation.fairness_text import describe_comparison, get_level_label
from dicelab.presentation.formatting import format_decimal
from dicelab.presentation.lab_text import get_data_set_title
from dicelab.presentation.report.markup import (
    Content,
    Figure,
    build_long_section,
    build_paragraph,
    build_table,
    split_evenly,
)
from dicelab.presentation.self_check_text import HIDDEN_VALUE_TEXT, mask_value
from dicelab.presentation.tables import build_team_table
from dicelab.probability.distribution import Distribution
from dicelab.statistics.descriptive import SampleStatistics

_FIGURE_WIDTH = 400
_ROW_HEIGHT = 24
_AXIS_HEIGHT = 29
_MAX_MARGIN = 2  # exact standard deviations, so that a tiny team's interval does not compress the others
_MAX_BLOCK_ROWS = 22  # bounds the time to lay out one block
_NO_STATISTICS = SampleStatistics(0, 0, 0, None, None)
_Y_AXIS = Axis(limits=(-1, 1), is_visible=False)


def build_teams_section(
    comparison: TeamComparison, assessment: FairnessAssessment, settings: LabSettings
) -> Content:
    """Return the table of the teams, followed by the pool that `assessment` tested and the exact values."""
    data, exact, table = assessment.data, assessment.data.fair_distribution, build_team_table(comparison)
    pooled, hidden = data.statistics, get_data_set_hidden_quantities(settings, data)
    pooled_cells = (
        get_data_set_title(data),
        get_level_label(assessment.verdict.level),
        format_count(pooled.trial_count),
        mask_value(format_decimal(pooled.mean), Quantity.MEAN, hidden),
        mask_value(format_decimal(pooled.variance), Quantity.VARIANCE, hidden),
    )
    team_rows = [
        [
            HIDDEN_VALUE_TEXT if column_id in get_hidden_quantities(settings, summary.team) else cell
            for column_id, cell in zip(table.column_ids, row, strict=True)
        ]
        for summary, row in zip(comparison.summaries, table.format_rows(), strict=True)
    ]
    text_rows: list[Sequence[Content]] = [*team_rows, [t"<b>{cell}</b>" for cell in pooled_cells]]
    samples = [
        *(
            _NO_STATISTICS if get_hidden_quantities(settings, each.team) else each.statistics
            for each in comparison.summaries
        ),
        _NO_STATISTICS if hidden else pooled,
    ]
    x_axis = _build_mean_axis(samples, exact)
    rows = [
        [*cells, _build_interval_figure(sample, exact, x_axis)]
        for cells, sample in zip(text_rows, samples, strict=True)
    ]
    rows.append(
        [gettext("Exact, fair dice"), "", "", format_decimal(exact.mean), format_decimal(exact.variance)]
    )
    axis_figure = Figure(ChartSpec((), x_axis, _Y_AXIS), _FIGURE_WIDTH, _AXIS_HEIGHT)
    text = describe_comparison(comparison)
    verdict = build_paragraph(text.headline, "strong"), build_paragraph(text.explanation)
    note = gettext("each mean ± 2·s/√N; the upright line is the exact mean")
    tables = [
        build_table([*table.headings, axis_figure], block, label_columns=2, wrapped_columns=1)
        for block in split_evenly(rows, _MAX_BLOCK_ROWS)
    ]
    return build_long_section(gettext("The teams"), [[verdict, tables[0]], *tables[1:]], note)


def _build_mean_axis(samples: Sequence[SampleStatistics], exact: Distribution) -> Axis:
    """Return an axis that is centered on the exact mean and covers the intervals of `samples`."""
    center, max_margin = float(exact.mean), _MAX_MARGIN * exact.standard_deviation
    distances = [
        abs(float(sample.mean) - center) + min(sample.margin_of_error or 0, max_margin)
        for sample in samples
        if sample.mean is not None
    ]
    radius = 1.05 * max(distances, default=0) or 1
    return Axis(limits=(center - radius, center + radius))


def _build_interval_figure(statistics: SampleStatistics, exact: Distribution, x_axis: Axis) -> Figure:
    series: list[charts.Series] = [
        charts.ReferenceLine(
            float(exact.mean), is_vertical=True, style=LineStyle.SOLID, width=1, color=ColorRole.MUTED
        )
    ]
    if statistics.mean is not None:
        mean, margin = float(statistics.mean), statistics.margin_of_error or 0
        series.append(charts.Intervals([0], [mean - margin], [mean + margin], width=1.6, is_horizontal=True))
        series.append(charts.Points([mean], [0], radius=3.6))
    return Figure(ChartSpec(series, replace(x_axis, ticks=()), _Y_AXIS), _FIGURE_WIDTH, _ROW_HEIGHT)
