"""The report's section of trials with their deviations, and the variance calculated from them."""

from collections.abc import Iterator
from fractions import Fraction
from string.templatelib import Template

import numpy as np

from dicelab.i18n import format_count, gettext
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.roll_entry import format_faces, has_single_digit_faces
from dicelab.lab.self_check import Quantities, Quantity
from dicelab.presentation.binning import OutcomeBins
from dicelab.presentation.experiment_text import get_outcome_name
from dicelab.presentation.formatting import format_decimal, format_number, format_range, format_signed
from dicelab.presentation.report.markup import build_flowed_tables, build_long_section, count_fitting_tables
from dicelab.presentation.self_check_text import HIDDEN_VALUE_TEXT, mask_deviation_table, mask_value
from dicelab.presentation.summary import format_variance_calculation
from dicelab.presentation.tables import build_deviation_table
from dicelab.probability.support import Support
from dicelab.statistics.descriptive import SampleStatistics

_MAX_LISTED_TRIALS = 200
_MAX_COMPACT_TRIALS = 60
_MAX_GROUPS = 60


def build_deviations_section(
    data: DataSet, hidden: Quantities, *, is_compact: bool = False
) -> list[Template]:
    """List the trials of `data`, or group them by outcome if they are pooled, unordered or too many."""
    if (
        data.kind is DataSetKind.CLASS
        or data.ordered_outcomes is None
        or data.trial_count > (_MAX_COMPACT_TRIALS if is_compact else _MAX_LISTED_TRIALS)
    ):
        return _build_grouped_section(data, hidden)
    return _build_listed_section(data, hidden)


def _build_listed_section(data: DataSet, hidden: Quantities) -> list[Template]:
    experiment, spec = data.experiment, mask_deviation_table(build_deviation_table(data), hidden)
    table = [spec.headings, *spec.format_rows()]
    note = gettext("deviation = result − mean")
    if data.face_counts.any():
        separator = "" if experiment.dice_count > 5 and has_single_digit_faces(experiment) else " "
        rolls = map(data.teams[0].rolls.get_roll, range(data.trial_count))
        faces = [gettext("Dice"), *(format_faces(experiment, roll.faces, separator) for roll in rolls)]
        with_faces = [[row[0], cell, *row[1:]] for row, cell in zip(table, faces, strict=True)]
        if count_fitting_tables(with_faces[0], with_faces[1:]) > 1:
            table = with_faces
        else:
            note = gettext(
                "deviation = result − mean; the faces are too many to print, but are in the exported rolls"
            )
    heading = experiment.select_by_unit(
        roll=gettext("The rolls and their deviations"), game=gettext("The games and their deviations")
    )
    blocks = [*build_flowed_tables(table[0], table[1:]), _build_variance_steps(data.statistics, hidden)]
    return build_long_section(heading, blocks, note)


def _build_grouped_section(data: DataSet, hidden: Quantities) -> list[Template]:
    groups, mean = list(_iterate_groups(data)), Fraction(data.statistics.total, data.trial_count)
    is_binned = any(len(outcomes) > 1 for outcomes, _ in groups)
    headings = [get_outcome_name(data.experiment), gettext("Count")]
    if is_binned:
        headings += gettext("Sum of deviations"), gettext("Sum of squares")
    else:
        headings += gettext("Deviation"), gettext("Count × deviation"), gettext("Count × squared")
    rows = [
        [
            format_range(outcomes[0], outcomes[-1]),
            format_count(group.trial_count),
            *([] if is_binned else [format_signed(outcomes[0] - mean)]),
            format_signed(group.total - group.trial_count * mean),
            format_number(group.total_of_squares - 2 * mean * group.total + group.trial_count * mean**2),
        ]
        for outcomes, group in groups
    ]
    if hidden:
        rows = [[*row[:2], *[HIDDEN_VALUE_TEXT] * len(row[2:])] for row in rows]
    heading = data.experiment.select_by_unit(
        roll=gettext("The rolls, grouped by result"), game=gettext("The games, grouped by result")
    )
    blocks = [
        *build_flowed_tables(headings, rows, max_parts=2),
        _build_variance_steps(data.statistics, hidden),
    ]
    return build_long_section(heading, blocks, gettext("deviation = result − mean"))


def _iterate_groups(data: DataSet) -> Iterator[tuple[Support, SampleStatistics]]:
    """Yield each observed outcome or, if there are more than `_MAX_GROUPS`, each nonempty bin."""
    support, indices = data.experiment.support, np.flatnonzero(data.counts).tolist()
    groups = [support[index : index + 1] for index in indices[: _MAX_GROUPS + 1]]
    if len(groups) > _MAX_GROUPS:
        bins = OutcomeBins.from_span(support, data.statistics.observed_range, _MAX_GROUPS)
        groups = [bins.get_outcomes(index) for index in np.flatnonzero(bins.sum_values(data.counts)).tolist()]
    for outcomes in groups:
        yield (
            outcomes,
            SampleStatistics.from_counts(outcomes, data.counts[support.get_indices(outcomes.outcomes)]),
        )


def _build_variance_steps(statistics: SampleStatistics, hidden: Quantities) -> Template:
    standard_deviation = format_decimal(statistics.standard_deviation)
    if statistics.variance is not None:
        standard_deviation = f"s = √{format_decimal(statistics.variance)} = {standard_deviation}"
    division = f"{format_count(statistics.total)} / {format_count(statistics.trial_count)}"
    mean = f"{division} = {format_decimal(statistics.mean)}"
    deviation_sum = format_number(statistics.sum_of_deviations)
    steps = {
        gettext("Mean = total / N"): mask_value(mean, Quantity.MEAN, hidden),
        gettext("Sum of deviations"): mask_value(deviation_sum, Quantity.DEVIATION_SUM, hidden),
        gettext("Variance = sum of squares / (N − 1)"): format_variance_calculation(statistics, hidden),
        gettext("Standard deviation"): mask_value(standard_deviation, Quantity.VARIANCE, hidden),
    }
    names = [t'<td class="label">{name}</td>' for name in steps]
    values = [t'<td class="step">{value}</td>' for value in steps.values()]
    return t'<table width="100%"><tr>{names}</tr><tr>{values}</tr></table>'
