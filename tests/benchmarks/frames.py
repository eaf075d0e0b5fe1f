"""Benchmarks of the window during a simulation."""

import sys
from functools import partial
from statistics import median, quantiles
from time import perf_counter, process_time, thread_time

import numpy as np
from PySide6.QtWidgets import QApplication

from dicelab.experiments import EXPRESSION_TOPIC, create_experiment
from dicelab.presentation.experiment_text import format_experiment_title, get_outcome_name
from tests.benchmarks.commands import time_command_line_trial
from tests.benchmarks.driver import Times, open_driver
from tests.benchmarks.measure import (
    BenchmarkResult,
    create_ratio_result,
    create_speedup_result,
    format_duration,
    measure_minimums,
    time_call,
)

EXPERIMENTS = [create_experiment(key) for key in ("sum", "min", "tenzi", "tenzi-game")]
_MAX_FRAME_SECONDS = 1 / 60
_FRAMES_PER_TEXT_UPDATE = 6  # as in a real run


def measure_full_speed():
    """The time per trial in the window, on all cores, against the command line on one core.

    Drawing holds the interpreter lock that the simulation needs between NumPy calls. So at full speed, the
    plots are redrawn only when N has grown by 2%, or four times a second; the tray rests between throws; and
    more than 20 dice do not tumble.
    """
    with open_driver() as driver:
        for experiment in EXPERIMENTS:
            driver.select_experiment(experiment)
            times = measure_minimums(
                2,
                partial(_time_window_trial, driver, 1.5),
                partial(time_command_line_trial, experiment, 300 * experiment.block_size),
            )
            yield create_speedup_result(format_experiment_title(experiment), *times, 1)


def measure_frames():
    """A whole frame, against matplotlib redrawing only a histogram of the same size, into memory.

    A frame takes new counts into both plots, moves the tumbling dice and paints it all. Every sixth also
    rewrites the statistics and the table; those are the slowest frames. Medians are CPU time of the GUI
    thread, and percentiles are wall-clock time.

    The largest cost is Qt's antialiased drawing of the tumbling cubes, which grows with their number, up to
    20. matplotlib draws no dice, and is fastest where there are few bars.
    """
    with open_driver() as driver:
        for experiment in *EXPERIMENTS, EXPRESSION_TOPIC.default_experiment, create_experiment("sum", 20):
            driver.select_experiment(experiment)
            yield from _compare_frames(driver, format_experiment_title(experiment))
        driver.select_experiment(EXPERIMENTS[0])
        driver.context.selection.select_event([7])
        driver.run_command("view.running_proportion")
        yield from _compare_frames(driver, "With an event and its running proportion")


def _compare_frames(driver, name):
    experiment = driver.context.selection.experiment
    redraw = _create_matplotlib_redraw(driver.window.workspace.histogram.size(), experiment)
    frames, baseline_times = [], []
    for _ in range(4):
        frames += _time_frames(driver, 78)
        baseline_times += [time_call(redraw, thread_time) for _ in range(7)]
    yield create_ratio_result(f"{name}: median", _get_median_cpu(frames), median(baseline_times), 0.33)
    seconds = quantiles([frame.wall for frame in frames], n=100)[-1]
    cpu_seconds = quantiles([frame.cpu for frame in frames], n=100)[-1]
    yield BenchmarkResult(
        f"{name}: 99th percentile",
        f"CPU {format_duration(cpu_seconds)}",
        format_duration(seconds),
        "≤ 16.7 ms",
        seconds <= _MAX_FRAME_SECONDS,
    )


def _get_median_cpu(frames):
    return median(frame.cpu for frame in frames)


def measure_billion_trials():
    """Each simulating thread keeps its own scratch arrays, so peak memory grows with cores, not with N."""
    with open_driver() as driver:
        context = driver.context
        driver.run_action(partial(context.simulator.add_trials, 10**5))
        small_simulation = context.selection.simulation
        _time_frames(driver, 120)
        baseline_memory = _get_peak_memory()
        driver.run_action(partial(context.simulator.add_trials, 10**9))
        large_simulation = context.selection.simulation

        def time_median_frame(simulation):
            context.lab.set_simulation(simulation)
            return _get_median_cpu(_time_frames(driver, 60, trials_per_frame=1))

        times = measure_minimums(
            5, partial(time_median_frame, large_simulation), partial(time_median_frame, small_simulation)
        )
        yield create_ratio_result("A frame after 10⁹ trials, against 10⁵", *times, 1.1)
        name = "Memory after 10⁹ trials, against 10⁵"
        yield create_ratio_result(name, _get_peak_memory(), baseline_memory, 1.1, _format_megabytes)


def measure_idle_cpu():
    """CPU time of the process over five seconds, after a simulation has ended."""
    with open_driver() as driver:
        driver.run_action(partial(driver.context.simulator.add_trials, 1000))
        driver.run_event_loop(3)
        cpu_fraction = time_call(partial(driver.run_event_loop, 5), process_time) / 5
        yield BenchmarkResult(
            "CPU use while idle", "", f"{cpu_fraction:.2%}", "≤ 0.1%", cpu_fraction <= 0.001
        )


def measure_long_run_memory():
    """Peak resident memory. This section runs only when it is named."""
    with open_driver() as driver:
        driver.start_full_speed()
        driver.run_event_loop(60)
        baseline_memory = _get_peak_memory()
        driver.run_event_loop(540)
        name = "Memory after ten minutes at full speed, against one"
        yield create_ratio_result(name, _get_peak_memory(), baseline_memory, 1.02, _format_megabytes)


def _time_window_trial(driver, run_seconds):
    """Simulate at full speed for `run_seconds`, and return the seconds per trial."""
    selection = driver.context.selection
    start_count, start_time = selection.simulation.trial_count, perf_counter()
    driver.start_full_speed()
    driver.run_event_loop(run_seconds)
    seconds_per_trial = (perf_counter() - start_time) / (selection.simulation.trial_count - start_count)
    driver.run_action(driver.context.simulator.stop_simulation)
    return seconds_per_trial


def _time_frames(driver, frame_count, trials_per_frame=997):
    """Return the `Times` of each frame: updating both plots, animating the dice, and painting."""
    context, tray = driver.context, driver.window.workspace.tray
    trial, frame_times = context.selection.simulation.config.replay_trial(0), []
    for index in range(frame_count):
        simulation = context.selection.simulation.add_trials(trials_per_frame)
        start_time = Times.read_clocks()
        if not tray.is_animating:
            context.latest_trial.throw_trial(trial, 0.5 * len(trial.frames))
        context.lab.set_simulation(simulation, is_intermediate=index % _FRAMES_PER_TEXT_UPDATE != 0)
        tray.update()
        QApplication.processEvents()
        frame_times.append(Times.read_clocks() - start_time)
    return frame_times


def _create_matplotlib_redraw(size, experiment):
    """Return a function that redraws a histogram of `size` pixels, with exact points, into memory."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    distribution, rng = experiment.get_distribution(), np.random.default_rng()
    outcomes = distribution.get_central_range(0.001)
    probabilities = np.array([float(distribution.get_probability([outcome])) for outcome in outcomes])
    canvas = FigureCanvasAgg(Figure((size.width() / 100, size.height() / 100), 100))
    axes = canvas.figure.subplots()
    axes.set(xlabel=get_outcome_name(experiment), ylabel="Count")
    bars = axes.bar(outcomes, 1000 * probabilities)
    axes.plot(outcomes, 1000 * probabilities, "o", color="tab:orange")

    def redraw():
        for bar, count in zip(bars, rng.binomial(1000, probabilities), strict=True):
            bar.set_height(count)
        canvas.draw()

    return redraw


def _get_peak_memory():
    import resource  # unavailable on Windows

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _format_megabytes(byte_count):
    return f"{byte_count / 1e6:.0f} MB"
