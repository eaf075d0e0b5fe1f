"""`dicelab exact`: the probability of every outcome."""

import json
from argparse import Namespace
from fractions import Fraction
from functools import partial
from itertools import accumulate

from dicelab.cli.arguments import get_event, get_experiment_and_bias
from dicelab.cli.summary import format_heading
from dicelab.cli.text_table import align_rows, create_outcome_column, format_table, get_row_outcomes
from dicelab.experiments.experiment import Experiment
from dicelab.i18n import gettext, pgettext
from dicelab.presentation.formatting import (
    MAX_FRACTION_LENGTH,
    format_equation,
    format_exact,
    format_exact_probability,
    format_number,
    format_probability,
    format_short_event,
)
from dicelab.presentation.table_spec import ColumnSpec, TableSpec
from dicelab.probability.distribution import Distribution

_DECIMALS = 6


def run_command(options: Namespace) -> None:
    experiment, bias = get_experiment_and_bias(options)
    event, distribution = get_event(options, experiment), experiment.get_distribution(bias.weights)
    if options.json:
        print(json.dumps(build_distribution_json(distribution, event)))
        return
    print(format_heading(experiment, bias.get_visible_weights(experiment.side_count)), end="\n\n")
    print(format_distribution(experiment, distribution))
    if event:
        probability = format_exact_probability(
            distribution.get_probability(event), _DECIMALS, rounded=distribution.is_approximate
        )
        print(format_equation(f"\nP({format_short_event(event, experiment.support)})", probability))


def format_distribution(experiment: Experiment, distribution: Distribution) -> str:
    """Format the table of probabilities, followed by the moments."""
    return f"{_format_probabilities(experiment, distribution)}\n\n{_format_moments(distribution)}"


def build_distribution_json(
    distribution: Distribution, event: frozenset[int] = frozenset()
) -> dict[str, object]:
    encode = float if distribution.is_approximate else str
    weights = dict(zip(distribution.support, distribution.weights, strict=True))
    return {
        "probabilities": {
            outcome: encode(Fraction(weights[outcome], distribution.total_weight))
            for outcome in distribution.listed_outcomes
        },
        "mean": encode(distribution.mean),
        "variance": encode(distribution.variance),
        **({"event": {"probability": encode(distribution.get_probability(event))}} if event else {}),
    }


def _format_probabilities(experiment: Experiment, distribution: Distribution) -> str:
    rows = get_row_outcomes(distribution)
    probabilities = [distribution.get_probability(row) for row in rows]
    format_value = partial(format_probability, decimals=_DECIMALS)
    columns = [create_outcome_column(experiment, distribution, rows)]
    if not distribution.is_approximate and all(
        len(str(value)) <= 2 * MAX_FRACTION_LENGTH for value in probabilities
    ):
        columns.append(ColumnSpec("fraction", gettext("Fraction"), probabilities.__getitem__, str))
    columns += [
        ColumnSpec("probability", gettext("Probability"), probabilities.__getitem__, format_value),
        ColumnSpec(
            "cumulative", gettext("Cumulative"), list(accumulate(probabilities)).__getitem__, format_value
        ),
    ]
    return format_table(TableSpec(columns, len(rows)))


def _format_moments(distribution: Distribution) -> str:
    format_value = partial(format_exact, decimals=_DECIMALS, rounded=distribution.is_approximate)
    rows = [
        (pgettext("of a distribution", "Mean"), format_value(distribution.mean)),
        (gettext("Variance"), format_value(distribution.variance)),
        (gettext("Standard deviation"), format_number(distribution.standard_deviation, _DECIMALS)),
    ]
    return align_rows(rows, [True, True])
