"""Command-line benchmarks, from process start to exit."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measure import BenchmarkResult, format_duration, measure_minimums, run_python, time_call
from tests.benchmarks.samples import write_roll_file

# Each command with the usual value of its size.
_COMMAND_SIZES = {
    "exact sum --dice {}": 2,
    "exact tenzi --dice {}": 10,
    "exact tenzi-game --dice {}": 10,
    "exact {}d6dl1": 4,
    "compare {}d6 d12": 2,
    "simulate sum --trials {}": 36,
    "simulate min --trials {}": 100_000_000,
    "simulate tenzi-game --trials {}": 1_000_000,
    "sample sum --samples {}": 10_000,
    "power sum --dice {} --weights 1,1,1,1,1,2": 2,
}


def measure_commands():
    """Elapsed time from process start to exit, at the usual size and at ten times it.

    Most of a short command is importing NumPy and, for a verdict, SciPy. A PDF adds Qt and pyqtgraph.
    """
    yield _measure_command("--version", "--version")
    for template, usual_size in _COMMAND_SIZES.items():
        for command in map(template.format, (usual_size, 10 * usual_size)):
            yield _measure_command(command, *command.split())
    for command in (
        "exact sum --dice 200 --sides 100 --json",
        "exact tenzi-game --dice 200 --sides 100 --strategy switch",
    ):
        yield _measure_command(command, *command.split())
    with TemporaryDirectory() as directory:
        pdf_path = Path(directory, "output.pdf")
        yield _measure_command("worksheet sum", "worksheet", "sum", "--output", pdf_path)
        for row_count in 36, 360, 1_000_000:
            arguments = "analyze", write_roll_file(Path(directory), row_count)
            yield _measure_command(f"analyze, {row_count:,} rows", *arguments)
            yield _measure_command(f"analyze --report, {row_count:,} rows", *arguments, "--report", pdf_path)


def time_command_line_trial(experiment, trial_count):
    """Return the seconds per trial on one core, excluding start-up and output."""

    def time_simulation(count):
        return _time_command("simulate", experiment.key, "--trials", count, "--threads", 1)

    (overhead_seconds,) = measure_minimums(2, partial(time_simulation, 1000))
    return (time_simulation(trial_count) - overhead_seconds) / trial_count


def _time_command(*arguments):
    return time_call(lambda: run_python("-m", "dicelab", *arguments))


def _measure_command(name, *arguments):
    return BenchmarkResult(
        name, "", format_duration(*measure_minimums(2, partial(_time_command, *arguments)))
    )
