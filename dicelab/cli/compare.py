"""`dicelab compare`: two exact distributions, and the first against an independent second."""

import json
from argparse import Namespace

from dicelab.cli.arguments import parse_experiment
from dicelab.cli.exact import build_distribution_json, format_distribution
from dicelab.cli.text_table import align_rows
from dicelab.presentation.experiment_text import format_experiment_title
from dicelab.presentation.formatting import format_exact_probability, format_labeled_value


def run_command(options: Namespace) -> None:
    experiments = [parse_experiment(text) for text in (options.first, options.second)]
    first, second = (experiment.get_distribution() for experiment in experiments)
    comparison, is_approximate = first.compare_with(second), first.is_approximate or second.is_approximate
    if options.json:
        encode = float if is_approximate else str
        probabilities = {key: encode(value) for key, value in comparison._asdict().items()}
        distributions = {"first": build_distribution_json(first), "second": build_distribution_json(second)}
        print(json.dumps(probabilities | distributions))
        return
    for label, experiment in zip("AB", experiments, strict=True):
        print(format_labeled_value(label, format_experiment_title(experiment)), end="\n\n")
        print(format_distribution(experiment, experiment.get_distribution()), end="\n\n")
    rows = [
        (f"P(A {symbol} B)", format_exact_probability(probability, 6, rounded=is_approximate))
        for symbol, probability in zip(">=<", comparison, strict=True)
    ]
    print(align_rows(rows, [True, True]))
