"""Observed and exact statistics as text, shared by the window, the clipboard, the report and the terminal."""

from fractions import Fraction
from typing import NamedTuple

from dicelab.i18n import format_count, gettext, pgettext
from dicelab.lab.data_set import DataSet
from dicelab.lab.self_check import Quantities, Quantity
from dicelab.presentation.experiment_text import format_experiment_title, format_trial_count
from dicelab.presentation.formatting import (
    MAX_FRACTION_LENGTH,
    format_decimal,
    format_exact,
    format_magnitude,
    format_number,
    format_ungrouped,
    join_numbers,
)
from dicelab.presentation.lab_text import get_data_set_title
from dicelab.presentation.self_check_text import HIDDEN_VALUE_TEXT
from dicelab.probability.distribution import Distribution
from dicelab.statistics.descriptive import SampleStatistics


class SummaryRow(NamedTuple):
    """One statistic. Presenter mode displays `short_name`, and `observed_value`, which has no margin."""

    id: str
    name: str
    observed: str
    exact: str
    short_name: str
    observed_value: str
    is_defined: bool

    @property
    def cells(self) -> tuple[str, str, str]:
        return self.name, self.observed, self.exact


def build_summary_rows(
    statistics: SampleStatistics,
    exact: Distribution,
    decimals: int = 3,
    *,
    hidden: Quantities = frozenset(),
    round_to_margin: bool = True,
) -> list[SummaryRow]:
    """Return the rows, without any value that would reveal one of `hidden`.

    With `round_to_margin`, the mean and its margin end at the second significant digit of the margin.
    """

    def create_row(
        row_id: str, name: str, observed: str, exact_text: str, min_trial_count: int
    ) -> SummaryRow:
        is_defined = statistics.trial_count >= min_trial_count
        return SummaryRow(row_id, name, observed, exact_text, name, observed, is_defined)

    mean_decimals = max(get_margin_decimals(statistics), decimals)
    mean_row = create_row(
        "mean",
        gettext("Mean"),
        format_decimal(statistics.mean, mean_decimals),
        format_exact(exact.mean, max(mean_decimals, 4), rounded=exact.is_approximate),
        1,
    )
    if statistics.margin_of_error is not None and Quantity.VARIANCE not in hidden:
        observed = format_mean_with_margin(statistics, None if round_to_margin else mean_decimals)
        mean_row = mean_row._replace(observed=observed)
    rows = [
        mean_row,
        create_row(
            "variance",
            gettext("Variance (N − 1)"),
            format_decimal(statistics.variance, decimals),
            format_exact(exact.variance, decimals, rounded=exact.is_approximate),
            2,
        )._replace(short_name=gettext("Variance")),
        create_row(
            "standard_deviation",
            gettext("Std deviation"),
            format_decimal(statistics.standard_deviation, decimals),
            format_magnitude(exact.standard_deviation, decimals),
            2,
        ),
        create_row(
            "deviation_sum", gettext("Sum of deviations"), format_number(statistics.sum_of_deviations), "0", 1
        ),
        create_row(
            "extremes",
            gettext("Smallest, largest"),
            join_numbers(format_ungrouped(statistics.observed_range[end]) for end in (0, -1))
            if statistics.trial_count
            else format_number(None),
            join_numbers(
                gettext("no limit") if is_unlimited else format_ungrouped(exact.nonzero_range[end])
                for is_unlimited, end in ((exact.is_unbounded_below, 0), (exact.is_unbounded, -1))
            ),
            1,
        ),
    ]
    return [_mask_row(row, hidden) for row in rows]


def _mask_row(row: SummaryRow, hidden: Quantities) -> SummaryRow:
    if (Quantity.VARIANCE if row.id == "standard_deviation" else row.id) not in hidden:
        return row
    exact = HIDDEN_VALUE_TEXT if row.id == Quantity.DEVIATION_SUM else row.exact  # equals the observed sum
    return row._replace(observed=HIDDEN_VALUE_TEXT, observed_value=HIDDEN_VALUE_TEXT, exact=exact)


def get_margin_decimals(statistics: SampleStatistics) -> int:
    """Return the number of decimals that shows two significant digits of the margin; −1 rounds to tens."""
    if not statistics.margin_of_error:
        return 3
    # The exponent is that of the rounded margin: 0.0996 becomes 0.10.
    return 1 - int(f"{statistics.margin_of_error:.1e}".partition("e")[2])


def format_mean_with_margin(statistics: SampleStatistics, decimals: int | None = None) -> str:
    """Format as '6.97 ± 0.82'. `decimals` defaults to `get_margin_decimals`."""
    decimals = get_margin_decimals(statistics) if decimals is None else decimals
    values = (round_half_up(value or 0, decimals) for value in (statistics.mean, statistics.margin_of_error))
    return " ± ".join(format_decimal(value, max(decimals, 0)) for value in values)


def round_half_up(value: Fraction | float, decimals: int) -> Fraction:
    unit = Fraction(10) ** -decimals
    return (2 * abs(Fraction(value)) + unit) // (2 * unit) * (unit if value > 0 else -unit)


def describe_coverage(
    statistics: SampleStatistics, exact: Distribution, hidden: Quantities = frozenset()
) -> str:
    if hidden:
        return gettext("Try first, then check: calculate each hidden value yourself.")
    if statistics.variance is None:
        return gettext("Mean ± 2·s/√N needs N of 2 or more.")
    if not statistics.variance:
        return gettext("All results are alike, so there is no interval.")
    if statistics.interval_contains(exact.mean):
        return gettext("Mean ± 2·s/√N covers the exact mean.")
    return gettext("Mean ± 2·s/√N misses the exact mean.")


def format_variance_calculation(statistics: SampleStatistics, hidden: Quantities = frozenset()) -> str:
    if Quantity.VARIANCE in hidden:
        return f"s² = {HIDDEN_VALUE_TEXT} / ({format_count(statistics.trial_count)} − 1)"
    if statistics.variance is None:
        return gettext("s² is not defined until N is 2.")
    numerator = format_number(statistics.sum_of_squared_deviations)
    count = format_count(statistics.trial_count)
    return f"s² = {numerator} / ({count} − 1) = {format_decimal(statistics.variance)}"


def format_data_set_caption(data: DataSet) -> str:
    """Format as 'Sum of 2 dice: Team A, N = 36'."""
    return gettext("{experiment}: {data_set}, N = {count}").format(
        experiment=format_experiment_title(data.experiment),
        data_set=get_data_set_title(data),
        count=format_count(data.trial_count),
    )


def format_summary_text(data: DataSet, exact: Distribution | None, hidden: Quantities = frozenset()) -> str:
    """Format the statistics for the clipboard. If `exact` is None, list only the observed values."""
    lines = [
        pgettext("summary title", "{experiment}: {data_set}, {trials}").format(
            experiment=format_experiment_title(data.experiment),
            data_set=get_data_set_title(data),
            trials=format_trial_count(data.experiment, data.trial_count),
        )
    ]
    template = gettext("{name}: {value} (exact: {exact})") if exact else gettext("{name}: {value}")
    for row in build_summary_rows(
        data.statistics, exact or data.fair_distribution, hidden=hidden, round_to_margin=False
    ):
        lines.append(template.format(name=row.name, value=row.observed, exact=row.exact))
    if exact:
        lines.append(describe_coverage(data.statistics, exact, hidden))
        for template, value in (
            (gettext("Exact mean in full: {value}"), exact.mean),
            (gettext("Exact variance in full: {value}"), exact.variance),
        ):
            if not exact.is_approximate and len(str(value)) > MAX_FRACTION_LENGTH:
                lines.append(template.format(value=value))
        lines.append(
            gettext("Exact values are for fair dice.")
            if exact is data.fair_distribution
            else gettext("Exact values are for the loaded dice.")
        )
    return "\n".join(lines) + "\n"
