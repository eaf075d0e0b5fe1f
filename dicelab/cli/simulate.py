"""`dicelab simulate`: the summary of simulated trials."""

import json
import sys
from argparse import Namespace
from contextlib import closing
from time import monotonic

from dicelab.cli.arguments import get_event, get_experiment_and_bias
from dicelab.cli.summary import build_summary_json, format_summary
from dicelab.experiments.simulation import Simulation
from dicelab.i18n import format_count, gettext
from dicelab.lab.data_set import DataSet
from dicelab.presentation.experiment_text import format_trial_count

_PROGRESS_INTERVAL_SECONDS = 0.25


def run_command(options: Namespace) -> None:
    experiment, bias = get_experiment_and_bias(options)
    event = get_event(options, experiment)
    simulation = Simulation.create_empty(experiment, options.seed, bias)
    try:
        with closing(_ProgressLine(options.trials)) as progress:
            for simulation in simulation.run_trials(options.trials, options.threads):  # noqa: B020
                progress.show_progress(simulation)
    except KeyboardInterrupt:
        message = gettext("Stopped after {count} of {total}.")
        total = format_trial_count(experiment, options.trials)
        print(message.format(count=format_count(simulation.trial_count), total=total), file=sys.stderr)
        _print_summary(simulation, event, options)
        raise
    _print_summary(simulation, event, options)


def _print_summary(simulation: Simulation, event: frozenset[int], options: Namespace) -> None:
    data = DataSet.from_simulation(simulation)
    print(
        json.dumps({**build_summary_json(data, event=event), "seed": simulation.config.seed})
        if options.json
        else format_summary(data, event=event)
    )


class _ProgressLine:
    """A terminal line that is rewritten during the simulation and erased by `close`."""

    def __init__(self, total_count: int) -> None:
        self._total_count = total_count
        self._start_time = self._update_time = monotonic()
        self._width = 0

    def show_progress(self, simulation: Simulation) -> None:
        if monotonic() - self._update_time < _PROGRESS_INTERVAL_SECONDS:
            return
        self._update_time, done_count = monotonic(), simulation.trial_count
        minutes, seconds = divmod(
            round((self._update_time - self._start_time) * (self._total_count / done_count - 1)), 60
        )
        completed = format_trial_count(simulation.config.experiment, done_count)
        line = gettext("{percent}%  {completed}  {time} left  Ctrl+C stops")
        self._write_line(
            line.format(
                percent=100 * done_count // self._total_count,
                completed=completed,
                time=f"{minutes}:{seconds:02}",
            )
        )

    def close(self) -> None:
        if self._width:
            self._write_line("")

    def _write_line(self, line: str) -> None:
        if sys.stderr.isatty():
            self._width = max(self._width, len(line) + len("^C"))
            print(f"\r{line:{self._width}}\r{line}", end="", file=sys.stderr, flush=True)
