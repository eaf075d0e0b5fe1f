"""Simulation against tuned NumPy, and exact distributions against icepool."""

import random
from collections import deque
from functools import partial
from statistics import median
from time import perf_counter, process_time

import numpy as np

from dicelab import limits
from dicelab.errors import InputError
from dicelab.experiments import create_experiment
from dicelab.experiments.simulation import Simulation, SimulationConfig
from dicelab.presentation.experiment_text import format_experiment_title
from dicelab.probability.dice_bias import DiceBias
from tests.benchmarks import baselines
from tests.benchmarks.commands import time_command_line_trial
from tests.benchmarks.measure import (
    BenchmarkResult,
    create_speedup_result,
    measure_minimums,
    run_python,
    time_call,
)

MIN_SPEEDUPS = {"sum": 4, "min": 4, "tenzi": 2, "tenzi-game": 2}
_CHUNK_SIZE = 1 << 16  # `simulate_tuned` is fastest on whole chunks


def measure_default_experiments():
    """Time per trial on one core, against tuned NumPy: a byte for each die, in chunks that fit the cache."""
    for key, min_speedup in MIN_SPEEDUPS.items():
        experiment = create_experiment(key)
        times = _compare_with_numpy(experiment, (), block_count=60, round_count=5)
        yield create_speedup_result(format_experiment_title(experiment), *times, min_speedup)
    for key, min_speedup in MIN_SPEEDUPS.items():
        experiment = create_experiment(key)
        times = measure_minimums(
            3,
            partial(time_command_line_trial, experiment, 300 * experiment.block_size),
            partial(_time_numpy_trial, experiment, (), 15 * experiment.block_size),
        )
        name = f"{format_experiment_title(experiment)}, on the command line"
        yield create_speedup_result(name, *times, min_speedup)


def measure_random_experiments():
    """CPU time per trial against tuned NumPy, on 40 setups that are drawn anew in each run.

    The numbers of dice and sides are log-uniform. Half of the setups that allow it have loaded dice, for
    which NumPy uses `Generator.choice`. Fair dice stay below 5×: generating and unpacking the random words,
    which version 1's seeds fix, already takes a fifth of the time of `Generator.integers`. With one or two
    dice of over 16 sides, both sides also spend about 1 ns per trial in `np.bincount`.
    """
    results, fair_speedups, speedups = [], [], []
    for _ in range(40):
        experiment, weights = _draw_experiment()
        seconds, baseline_seconds = _compare_with_numpy(experiment, weights, block_count=12, round_count=2)
        speedups.append(baseline_seconds / seconds)
        fair_speedups += [] if weights else speedups[-1:]
        name = f"Least: {format_experiment_title(experiment)}" + ", loaded" * bool(weights)
        results.append(create_speedup_result(name, seconds, baseline_seconds, 2))
    yield BenchmarkResult("Median", "", f"{median(speedups):.2f}×", "≥ 5×", median(speedups) >= 5)
    yield BenchmarkResult("Median of the fair dice", "", f"{median(fair_speedups):.2f}×")
    yield results[np.argmin(speedups)]


def measure_two_cores():
    """Elapsed time per trial on two threads against one. This needs two idle cores."""
    for experiment in map(create_experiment, MIN_SPEEDUPS):
        time_trial = partial(_time_engine_trial, experiment, (), 300 * experiment.block_size)
        times = measure_minimums(5, partial(time_trial, thread_count=2), partial(time_trial, thread_count=1))
        yield create_speedup_result(format_experiment_title(experiment), *times, 1.6)


def measure_exact_distributions():
    """CPU time against icepool. Each side runs in a new process, and imports are excluded."""
    for key, dice_count, side_count, icepool_code, round_count in (
        ("tenzi", 100, 6, "d(6).pool(100).largest_count()", 3),
        ("sum", 200, 6, "200 @ d(6)", 3),
        ("sum", 100, 100, "100 @ d(100)", 1),
    ):
        code = f"create_experiment({key!r}, {dice_count}, {side_count}).get_distribution()"
        times = measure_minimums(
            round_count,
            partial(time_in_new_process, "from dicelab.experiments import create_experiment", code),
            partial(time_in_new_process, "from icepool import d", icepool_code),
        )
        name = format_experiment_title(create_experiment(key, dice_count, side_count))
        yield create_speedup_result(name, *times, 20)


def _compare_with_numpy(experiment, weights, block_count, round_count):
    """Return the CPU seconds per trial on one core, for Dice Lab and for NumPy."""
    trial_count = block_count * experiment.block_size
    return measure_minimums(
        round_count,
        partial(_time_engine_trial, experiment, weights, trial_count, 1, process_time),
        partial(_time_numpy_trial, experiment, weights, max(trial_count // 4, _CHUNK_SIZE // 4)),
    )


def _time_engine_trial(experiment, weights, trial_count, thread_count, clock=perf_counter):
    snapshots = Simulation.create_empty(experiment, bias=DiceBias(weights)).run_trials(
        trial_count, thread_count
    )
    return time_call(lambda: deque(snapshots, 1), clock) / trial_count


def _time_numpy_trial(experiment, weights, trial_count):
    if weights:
        simulate = partial(_simulate_with_choice, experiment, weights)
    else:
        simulate = partial(
            baselines.simulate_tuned, experiment.key, experiment.dice_count, experiment.side_count
        )
    return time_call(partial(simulate, trial_count), process_time) / trial_count


def _simulate_with_choice(experiment, weights, trial_count):
    rng, probabilities = np.random.default_rng(), np.array(weights) / sum(weights)
    face_values = np.arange(1, experiment.side_count + 1, dtype=np.uint8)
    for start in range(0, trial_count, _CHUNK_SIZE):
        shape = experiment.dice_count, min(_CHUNK_SIZE, trial_count - start)
        faces = rng.choice(face_values, shape, p=probabilities)
        np.bincount(baselines.EVALUATORS[experiment.key](faces, experiment.side_count, rng))


def _draw_experiment():
    """Return a random experiment and face weights. The dice and side counts are log-uniform."""
    dice_count, side_count = (
        round(valid_range[0] * (valid_range[-1] / valid_range[0]) ** random.random())
        for valid_range in (limits.DICE_COUNT_RANGE, limits.SIDE_COUNT_RANGE)
    )
    experiment = create_experiment(random.choice(list(baselines.EVALUATORS)), dice_count, side_count)
    is_biased = experiment.supports_bias and random.random() < 0.5
    weights = tuple(random.choices(range(1, 20), k=side_count)) if is_biased else ()
    try:
        SimulationConfig(experiment, 0, DiceBias(weights))
    except InputError:  # a large Tenzi hand with many different weights
        return _draw_experiment()
    return experiment, weights


def time_in_new_process(setup_code, code):
    """Return the CPU seconds of `code`, in a process that has run only `setup_code`."""
    timed_code = f"start = process_time()\n{code}\nprint(process_time() - start)"
    return float(run_python("-c", f"{setup_code}\nfrom time import process_time\n{timed_code}"))
