"""The table and the chart that compare sections."""

from dicelab.i18n import gettext
from dicelab.lab.data_set import DataSet
from dicelab.lab.editor import LabSettings
from dicelab.lab.self_check import Quantity, get_data_set_hidden_quantities
from dicelab.lab.team_comparison import SectionComparison
from dicelab.presentation.chart_spec import ChartSpec
from dicelab.presentation.formatting import format_decimal
from dicelab.presentation.lab_text import get_section_label
from dicelab.presentation.table_spec import ColumnSpec, TableSpec
from dicelab.presentation.team_charts import build_means_chart


def build_section_table(comparison: SectionComparison, settings: LabSettings) -> TableSpec:
    """Return a row for each section and one for the whole class, without the values of a self-check."""
    rows = [*comparison.sections, comparison.whole_class]
    names = [get_section_label(data.section) for data in rows]
    hidden = [get_data_set_hidden_quantities(settings, data) for data in rows]

    def create_moment_column(quantity: Quantity, heading: str) -> ColumnSpec:
        return ColumnSpec(
            quantity,
            heading,
            lambda row: None if quantity in hidden[row] else getattr(rows[row].statistics, quantity),
            lambda value: "–" if value is None else format_decimal(value, 2),
        )

    columns = [
        ColumnSpec("section", gettext("Section"), names.__getitem__, str, is_text=True),
        ColumnSpec("teams", gettext("Teams"), lambda row: len(rows[row].teams)),
        ColumnSpec("count", gettext("N"), lambda row: rows[row].trial_count),
        create_moment_column(Quantity.MEAN, gettext("Mean")),
        create_moment_column(Quantity.VARIANCE, gettext("Variance")),
        # Translators: the heading of the number of teams whose dice look loaded.
        ColumnSpec("flagged", gettext("Stand out"), lambda row: comparison.flagged_counts[rows[row].section]),
    ]
    return TableSpec(columns, len(rows))


def build_section_chart(
    comparison: SectionComparison, settings: LabSettings, *, show_exact: bool
) -> ChartSpec:
    """Return the means and intervals, except under a self-check: an interval also reveals the variance."""
    samples = [
        (get_section_label(data.section), data.statistics)
        for data in comparison.sections
        if not get_data_set_hidden_quantities(settings, data)
    ]
    pooled = comparison.whole_class
    if get_data_set_hidden_quantities(settings, pooled):
        pooled = DataSet.from_class(pooled.experiment, ())
    return build_means_chart(samples, pooled, show_exact=show_exact)
