"""Start-up time to the first paint, and shutdown time from closing the window to process exit."""

from functools import partial
from tempfile import TemporaryDirectory
from time import time

from dicelab.experiments import create_experiment
from dicelab.presentation.experiment_text import format_experiment_title
from tests.benchmarks.driver import open_driver
from tests.benchmarks.measure import (
    BenchmarkResult,
    create_ratio_result,
    format_duration,
    measure_minimums,
    run_python,
    time_call,
)

_MAX_STARTUP_RATIO = 1.2


def measure_startup():
    """From starting the process to the first paint, against a bare pyqtgraph window with two plots.

    A change of language takes effect at the next start, so the second row is also the cost of that.
    Dice Lab removes PySide's import hook, which reads the source of every module. The bare window keeps it.
    """
    english_seconds, german_seconds, baseline_seconds = measure_minimums(
        5,
        partial(_time_startup, "dicelab"),
        partial(_time_startup, "dicelab", "--language", "de"),
        partial(_time_startup, "baseline"),
    )
    yield create_ratio_result("Start", english_seconds, baseline_seconds, _MAX_STARTUP_RATIO)
    yield create_ratio_result("Start in German", german_seconds, baseline_seconds, _MAX_STARTUP_RATIO)


def measure_shutdown():
    """From closing the window during a run until the process has exited."""
    for arguments in ("sum", 2, 6, ""), ("tenzi-game", 200, 100, "switch"):
        close_time = float(
            run_python("-c", f"from {__name__} import close_during_run; close_during_run{arguments}")
        )
        seconds = time() - close_time
        name = f"Full speed: {format_experiment_title(create_experiment(*arguments))}"
        yield BenchmarkResult(name, "", format_duration(seconds), "≤ 1 s", seconds <= 1)


def close_during_run(*experiment_arguments):
    """Simulate at full speed, print the time, and close the window."""
    with open_driver() as driver:
        driver.select_experiment(create_experiment(*experiment_arguments))
        driver.start_full_speed()
        driver.run_event_loop(1)
        print(time())


def _time_startup(application_name, *options):
    with TemporaryDirectory() as profile_directory:
        arguments = "-m", "tests.benchmarks.first_paint", application_name, profile_directory, *options
        return time_call(partial(run_python, *arguments))
