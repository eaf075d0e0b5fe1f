"""`dicelab power`: the number of trials that the verdict needs to flag loaded dice."""

import json
from argparse import Namespace
from textwrap import fill

from dicelab.cli.arguments import get_experiment_and_bias
from dicelab.cli.summary import format_heading
from dicelab.cli.text_table import format_table
from dicelab.presentation.experiment_text import get_trials_heading
from dicelab.presentation.power_text import (
    describe_face_gain,
    describe_power,
    describe_required_trials,
    format_power,
    get_curve_names,
)
from dicelab.presentation.table_spec import ColumnSpec, TableSpec
from dicelab.statistics.power import PowerModel


def run_command(options: Namespace) -> None:
    experiment, bias = get_experiment_and_bias(options)
    model = PowerModel(experiment, bias.weights, options.teams)
    if options.json:
        face_trial_count = experiment.can_test_faces and model.find_trial_count(options.power, has_faces=True)
        trial_count = model.find_trial_count(options.power)
        print(json.dumps({"trials": trial_count, "trials_with_faces": face_trial_count or None}))
        return
    curves = model.compute_curves(options.power)
    trial_counts = curves[0].trial_counts
    columns = [ColumnSpec("trials", get_trials_heading(experiment), trial_counts.__getitem__)] + [
        ColumnSpec(f"power_{index}", get_curve_names()[index], curve.powers.__getitem__, format_power)
        for index, curve in enumerate(curves)
    ]
    print(format_heading(experiment, bias.weights), end="\n\n")
    print(describe_required_trials(experiment, curves[0], options.power))
    print(fill(f"{describe_face_gain(experiment, curves)} {describe_power(options.teams)}".strip(), 100))
    print("\n" + format_table(TableSpec(columns, len(trial_counts))))
