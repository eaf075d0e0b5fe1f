"""Builders of the table specs that the window, the report and the terminal share."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial

import numpy as np

from dicelab.i18n import format_count, gettext, pgettext
from dicelab.lab.data_set import DataSet
from dicelab.presentation.cumulative import CumulativeMode, sum_weights
from dicelab.presentation.experiment_text import get_outcome_name
from dicelab.presentation.formatting import (
    format_decimal,
    format_expected_count,
    format_number,
    format_probability,
    format_range,
    format_scientific,
    format_signed,
)
from dicelab.presentation.lab_text import get_team_label
from dicelab.presentation.table_spec import ColumnSpec, TableSpec
from dicelab.probability.distribution import Distribution
lazy from dicelab.lab.team_comparison import TeamComparison
lazy from dicelab.presentation.fairness_text import format_chi_square_value, get_level_label
lazy from dicelab.statistics.chi_square import ChiSquareTest

_MAX_CELL_LENGTH = 11


def build_exact_table(
    data: DataSet, exact: Distribution, mode: CumulativeMode = CumulativeMode.EXACTLY
) -> TableSpec:
    """Build the table whose row i is outcome `exact.support[i]`. Approximate weights are omitted."""
    is_cumulative = mode is not CumulativeMode.EXACTLY

    def get_indices(row: int, row_mode: CumulativeMode = mode) -> slice[int, int, None]:
        return row_mode.get_indices(exact.support, exact.support[row], exact.support[row])

    def get_weight(row: int) -> int:
        return sum_weights(exact, get_indices(row))

    def get_probability(row: int, row_mode: CumulativeMode = mode) -> Fraction:
        indices = get_indices(row, row_mode)
        # The weights of the other outcomes may have underflowed, which must not make the row certain.
        is_uncertain = exact.is_approximate and indices.stop - indices.start < len(exact.support)
        return Fraction(
            min(sum_weights(exact, indices), exact.total_weight - is_uncertain), exact.total_weight
        )

    def format_decimal_probability(probability: Fraction) -> str:
        return format_probability(probability) if probability or not exact.is_approximate else "< 1e-300"

    total_length = len(format_weight(exact.total_weight))
    weight_columns = [
        ColumnSpec(
            "ways", pgettext("narrow heading", "Ways"), get_weight, format_weight, max_length=total_length
        ),
        ColumnSpec(
            "fraction",
            gettext("Fraction"),
            lambda row: str(get_probability(row)),
            _elide_long_text,
            max_length=min(2 * total_length + 1, _MAX_CELL_LENGTH),
        ),
    ]
    columns = [
        ColumnSpec(
            "outcome",
            mode.label if is_cumulative else get_outcome_name(data.experiment),
            exact.support.__getitem__,
        ),
        *([] if exact.is_approximate else weight_columns),
        # Translators: A heading: the value as a decimal number.
        ColumnSpec("probability", gettext("Decimal"), get_probability, format_decimal_probability),
        ColumnSpec(
            "cumulative",
            gettext("Cumulative"),
            lambda row: get_probability(row, CumulativeMode.AT_MOST),
            format_decimal_probability,
        ),
        ColumnSpec(
            "expected",
            gettext("Expected"),
            lambda row: get_probability(row) * data.trial_count,
            format_expected_count,
        ),
        ColumnSpec("observed", gettext("Observed"), lambda row: int(data.counts[get_indices(row)].sum())),
    ]
    columns = [column for column in columns if not (is_cumulative and column.id == "cumulative")]
    observed_row_count = int(np.flatnonzero(data.counts).max(initial=0)) + 1
    return TableSpec(columns, max(exact.support.index(exact.listed_outcomes[-1]) + 1, observed_row_count))


def format_weight(weight: int) -> str:
    """Format a number of ways, in scientific notation if it is too long for a cell."""
    text = format_count(weight)
    return text if len(text) <= _MAX_CELL_LENGTH else format_scientific(weight, 3)


def _elide_long_text(text: str) -> str:
    return text if len(text) <= _MAX_CELL_LENGTH else "…"


def build_deviation_table(data: DataSet) -> TableSpec:
    """Build the table with a row for each of `data.ordered_outcomes`."""
    outcomes = () if data.ordered_outcomes is None else data.ordered_outcomes
    first_number = data.trial_count - len(outcomes) + 1
    get_deviation: Callable[[int], Fraction] = cache(data.statistics.get_deviation)
    heading = data.experiment.select_by_unit(roll=gettext("Roll"), game=gettext("Game"))
    columns = [
        ColumnSpec("trial", heading, lambda row: first_number + row),
        ColumnSpec("outcome", get_outcome_name(data.experiment), lambda row: int(outcomes[row])),
        ColumnSpec(
            "deviation", gettext("Deviation"), lambda row: get_deviation(int(outcomes[row])), format_signed
        ),
        ColumnSpec(
            "squared", gettext("Squared"), lambda row: get_deviation(int(outcomes[row])) ** 2, format_number
        ),
    ]
    return TableSpec(columns, len(outcomes))


def build_grouped_deviation_table(data: DataSet) -> TableSpec:
    """Build the table with a row for each observed outcome."""
    indices = np.flatnonzero(data.counts)
    counts = data.counts[indices].tolist()

    def get_outcome(row: int) -> int:
        return data.experiment.support[int(indices[row])]

    def get_deviation(row: int) -> Fraction:
        return data.statistics.get_deviation(get_outcome(row))

    columns = [
        ColumnSpec("outcome", get_outcome_name(data.experiment), get_outcome),
        ColumnSpec("count", gettext("Count"), counts.__getitem__),
        ColumnSpec("deviation", gettext("Deviation"), get_deviation, format_signed),
        ColumnSpec(
            "squared",
            # Translators: Count × squared deviation.
            gettext("Count × sq."),
            lambda row: counts[row] * get_deviation(row) ** 2,
            format_number,
        ),
    ]
    return TableSpec(columns, len(counts))


def build_chi_square_table(test: ChiSquareTest, first_heading: str) -> TableSpec:
    """Build the table with a row for each bin of `test`."""

    def format_bin(row: int) -> str:
        outcomes = test.get_bin(row).outcomes
        return format_range(outcomes[0], outcomes[-1])

    columns = [
        ColumnSpec("outcomes", first_heading, format_bin, str),
        ColumnSpec("observed", gettext("Observed"), test.observed.item),
        ColumnSpec("expected", gettext("Expected"), test.expected.item, partial(format_decimal, decimals=1)),
        ColumnSpec("contribution", gettext("Adds to χ²"), test.contributions.item, format_chi_square_value),
    ]
    return TableSpec(columns, test.observed.size)


def build_team_table(comparison: TeamComparison, decimals: int = 3) -> TableSpec:
    """Build the table with a row for each of `comparison.summaries`."""
    summaries, format_value = comparison.summaries, partial(format_decimal, decimals=decimals)

    columns = [
        ColumnSpec(
            "name", gettext("Team"), lambda row: get_team_label(summaries[row].team), str, is_text=True
        ),
        ColumnSpec(
            "verdict",
            # Translators: Evidence that the dice are biased.
            gettext("Sign of loading"),
            lambda row: get_level_label(summaries[row].verdict.level),
            str,
            is_text=True,
        ),
        ColumnSpec("count", gettext("N"), lambda row: summaries[row].statistics.trial_count),
        ColumnSpec("mean", gettext("Mean"), lambda row: summaries[row].statistics.mean, format_value),
        ColumnSpec(
            "variance", gettext("Variance"), lambda row: summaries[row].statistics.variance, format_value
        ),
    ]
    return TableSpec(columns, len(summaries))
