"""`dicelab worksheet`: the worksheet of an experiment, or its answer key, as a PDF."""

from argparse import Namespace
from functools import partial

from dicelab.cli.arguments import get_experiment_and_bias
from dicelab.gui.report.output import write_document
from dicelab.presentation.report.worksheet import build_worksheet
from dicelab.storage.atomic_write import validate_pdf_output_path


def run_command(options: Namespace) -> None:
    validate_pdf_output_path(options.output)
    experiment, bias = get_experiment_and_bias(options)
    weights = bias.get_visible_weights(experiment.side_count)
    write_document(
        options.output,
        partial(build_worksheet, experiment, options.trials, weights, with_answers=options.answers),
    )
