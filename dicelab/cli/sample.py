"""`dicelab sample`: how the statistics of simulated samples vary."""

import json
from argparse import Namespace
from dataclasses import replace
from functools import partial

from dicelab.cli.arguments import get_event, get_experiment_and_bias
from dicelab.cli.summary import format_heading
from dicelab.cli.text_table import align_rows, format_table
from dicelab.experiments.simulation import Simulation
from dicelab.i18n import gettext
from dicelab.presentation.formatting import format_number, format_probability
from dicelab.presentation.sampling_text import (
    build_statistic_rows,
    build_variance_rows,
    describe_run_coverage,
    format_interval_method,
    format_run_size,
    format_statistic_title,
)
from dicelab.presentation.table_spec import ColumnSpec, TableSpec
from dicelab.statistics.sampling import SampleRun, SamplingConfig, Statistic


def run_command(options: Namespace) -> None:
    experiment, bias = get_experiment_and_bias(options)
    event = get_event(options, experiment)
    simulation = Simulation.create_empty(experiment, options.seed, bias).config
    config = SamplingConfig(simulation, experiment.get_distribution(bias.weights), options.size)
    configs = [config, *([replace(config, statistic=Statistic.COUNT, event=event)] if event else [])]
    runs = [SampleRun.create_empty(config).add_samples(options.samples) for config in configs]
    if options.json:
        print(json.dumps(_build_json(runs, options.confidence)))
        return
    means = runs[0]
    rows = [row for run in runs for row in build_statistic_rows(run, 4)] + build_variance_rows(means, 4)
    print(format_heading(experiment, bias.get_visible_weights(experiment.side_count)))
    print(gettext("Seed {seed}: {samples}").format(seed=simulation.seed, samples=format_run_size(means)))
    if means.sample_count:
        print("\n" + _format_histogram(runs[-1]))
    print("\n" + align_rows([("", gettext("Observed"), gettext("Exact")), *rows], [True, False, False]))
    if coverage := describe_run_coverage(means, options.confidence):
        print(f"\n{format_interval_method(options.confidence)}\n{coverage}")


def _build_json(runs: list[SampleRun], confidence: int | None) -> dict[str, object]:
    means, counts = runs[0], runs[-1]
    event_fields = {"mean_of_counts": counts.statistic_mean, "variance_of_counts": counts.statistic_variance}
    return {
        "size": means.config.size,
        "samples": means.sample_count,
        "seed": means.config.simulation.seed,
        "mean_of_means": means.statistic_mean,
        "variance_of_means": means.statistic_variance,
        "mean_of_variances": means.get_mean_variance(),
        "mean_of_biased_variances": means.get_mean_variance(is_biased=True),
        "coverage": means.get_coverage(),
        **({"t_coverage": means.get_coverage(confidence)} if confidence else {}),
        **({"event": event_fields} if counts is not means else {}),
    }


def _format_histogram(run: SampleRun) -> str:
    """Format the occupied bins, by their centers."""
    histogram, exact = run.histogram, run.config.exact_histogram
    probabilities = dict(zip(exact.indices.tolist(), exact.weights.tolist(), strict=True)) if exact else {}
    indices, counts = histogram.indices.tolist(), histogram.weights.astype(int).tolist()
    columns = [
        ColumnSpec(
            "value",
            format_statistic_title(run.config),
            histogram.centers.round(9).tolist().__getitem__,
            partial(format_number, decimals=4),
        ),
        ColumnSpec("count", gettext("Samples"), counts.__getitem__),
        ColumnSpec(
            "proportion",
            gettext("Proportion"),
            lambda row: counts[row] / run.sample_count,
            format_probability,
        ),
        ColumnSpec(
            "exact", gettext("Exact"), lambda row: probabilities.get(indices[row], 0), format_probability
        ),
    ]
    return format_table(TableSpec(columns, len(indices)))
