"""Descriptions of a histogram and its bars, for tooltips and screen readers."""

from collections.abc import Sequence
from fractions import Fraction

from dicelab.i18n import format_count, gettext
from dicelab.lab.data_set import DataSet
from dicelab.presentation.cumulative import CumulativeMode, sum_weights
from dicelab.presentation.experiment_text import format_experiment_title, format_trial_count, get_outcome_name
from dicelab.presentation.formatting import (
    format_exact_probability,
    format_expected_count,
    format_labeled_value,
    format_range,
)
from dicelab.presentation.lab_text import get_data_set_title
from dicelab.probability.distribution import Distribution


def describe_histogram(data: DataSet) -> str:
    """Return a summary of the histogram for screen readers."""
    template = (
        gettext("{experiment}, {data_set}: {trials}. The tallest bar is {mode}.")
        if data.trial_count
        else format_labeled_value("{experiment}, {data_set}", "{trials}.")
    )
    return template.format(
        experiment=format_experiment_title(data.experiment),
        data_set=get_data_set_title(data),
        trials=format_trial_count(data.experiment, data.trial_count),
        mode=format_count(data.mode),
    )


def describe_bar(
    data: DataSet, exact: Distribution | None, outcomes: Sequence[int], mode: CumulativeMode
) -> str:
    """Return the count of the bar of `outcomes` and, with `exact`, its expected count and probability."""
    first, last = outcomes[0], outcomes[-1]
    indices = mode.get_indices(data.experiment.support, first, last)
    outcome_text = {
        CumulativeMode.EXACTLY: format_range(first, last),
        CumulativeMode.AT_LEAST: f"≥ {format_count(first)}",
        CumulativeMode.AT_MOST: f"≤ {format_count(last)}",
    }[mode]
    text = gettext("{outcome_name} {outcome}: {trials}").format(
        outcome_name=get_outcome_name(data.experiment),
        outcome=outcome_text,
        trials=format_trial_count(data.experiment, int(data.counts[indices].sum())),
    )
    if exact is None:
        return text
    probability = Fraction(
        sum_weights(exact, mode.get_indices(exact.support, first, last)), exact.total_weight
    )
    details = gettext("Expected: {count}\nProbability: {probability}").format(
        count=format_expected_count(probability * data.trial_count),
        probability=format_exact_probability(probability, rounded=exact.is_approximate),
    )
    return f"{text}\n{details}"
