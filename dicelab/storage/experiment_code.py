"""The short code of an experiment in hand-in lines and exported tables, such as 'sum 2d6'.

An expression's code is 'expression' followed by its canonical text.
"""

import re

from dicelab.experiments import create_experiment
from dicelab.experiments.experiment import Experiment
from dicelab.experiments.expression import ExpressionExperiment

EXPERIMENT_HEADING = "Setup"

_CODE_PATTERN = re.compile(r"([a-z-]+) (\d{1,9})d(\d{1,9})(?: ([a-z-]+))?")


def format_experiment_code(experiment: Experiment) -> str:
    if isinstance(experiment, ExpressionExperiment):
        return f"{experiment.key} {experiment.text}"
    return f"{experiment.key} {experiment.dice_count}d{experiment.side_count} {experiment.strategy}".rstrip()


def parse_experiment_code(text: str) -> Experiment | None:
    """Return None if `text` is not a code. Raise `InputError` if it names an invalid experiment."""
    key, _, expression_text = text.partition(" ")
    if key.lower() == ExpressionExperiment.key and expression_text:
        return ExpressionExperiment.from_text(expression_text)
    match = _CODE_PATTERN.fullmatch(text.lower())
    return create_experiment(match[1], int(match[2]), int(match[3]), match[4] or "") if match else None
