"""Dice expressions: exact distributions against icepool, and simulation against tuned NumPy."""

import random
import tracemalloc
from collections import deque
from functools import partial
from statistics import geometric_mean
from time import process_time

import numpy as np

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.simulation import Simulation
from tests.benchmarks import baselines
from tests.benchmarks.engine import time_in_new_process
from tests.benchmarks.measure import (
    BenchmarkResult,
    create_ratio_result,
    create_speedup_result,
    measure_minimums,
    time_call,
)

_ICEPOOL_SETUP = "from icepool import d, d_pool"
_EXPRESSION_SETUP = (
    "from dicelab.experiments.expression import ExpressionExperiment\nExpressionExperiment.from_text('2d2')"
)


def measure_exact_expressions():
    """CPU time against icepool, on expressions whose numbers of dice are drawn anew in each run.

    Each side runs in a new process, so no cache is warm. Imports and building the parser are excluded.
    """
    speedups = []
    for text, icepool_code in _draw_exact_expressions().items():
        seconds, icepool_seconds = measure_minimums(
            2,
            partial(time_in_new_process, _EXPRESSION_SETUP, f"ExpressionExperiment.from_text({text!r})"),
            partial(time_in_new_process, _ICEPOOL_SETUP, icepool_code),
        )
        speedups.append(icepool_seconds / seconds)
        yield create_speedup_result(text, seconds, icepool_seconds, 5)
    yield _create_mean_result("Geometric mean", speedups, 20)


def measure_simulated_expressions():
    """CPU time per trial against tuned NumPy, on five fixed expressions and nine of newly drawn sizes.

    A product of two dice is the slowest kind, and can fall just below 2×: its wide range of results is
    counted by `np.bincount` on both sides, which takes over a third of Dice Lab's time.
    """
    for title, cases in ("fixed", baselines.EXPRESSIONS), ("drawn", _draw_simulated_expressions()):
        speedups = []
        for text, evaluate in cases.items():
            experiment = ExpressionExperiment.from_text(text)
            trial_count = 32 * experiment.block_size
            simulate_baseline = partial(baselines.simulate_expression_tuned, evaluate, trial_count // 4)
            seconds, baseline_seconds = measure_minimums(
                3,
                partial(time_call, partial(_run_trials, experiment, trial_count), process_time),
                partial(time_call, simulate_baseline, process_time),
            )
            speedups.append(4 * baseline_seconds / seconds)
            yield create_speedup_result(text, seconds / trial_count, 4 * baseline_seconds / trial_count, 2)
        yield _create_mean_result(f"Geometric mean of the {title} expressions", speedups, 4)
    experiment = ExpressionExperiment.from_text("4d6dl1")
    peaks = (_measure_peak_bytes(experiment, trial_count) for trial_count in (10**9, 10**7))
    name = "Peak allocation for 10⁹ trials of 4d6dl1, against 10⁷"
    yield create_ratio_result(name, *peaks, 1.1, lambda byte_count: f"{byte_count / 1e6:.1f} MB")


def _draw_exact_expressions():
    """Return expressions with their icepool code. Each number of dice varies by up to 20%."""

    def draw_counts(*counts):
        return [round(count * random.uniform(0.8, 1.2)) for count in counts]

    return {
        text.format(*counts): code.format(*counts)
        for text, code, counts in (
            ("{}d20kh{}", "d(20).highest({}, {})", draw_counts(50, 25)),
            ("{}d12dl{}", "d(12).pool({})[{}:].sum()", draw_counts(60, 15)),
            ("{}d100kl{}", "d(100).lowest({}, {})", draw_counts(30, 6)),
            ("{}d20dl{}dh{}", "d(20).pool({})[{}:-{}].sum()", draw_counts(40, 12, 12)),
            (
                "[{}d8, {}d12, {}d20]kh{}",
                "d_pool({{8: {}, 12: {}, 20: {}}}).highest({}).sum()",
                draw_counts(20, 20, 20, 20),
            ),
            (
                "[{}d8, {}d12, {}d20]kl{}",
                "d_pool({{8: {}, 12: {}, 20: {}}}).lowest({}).sum()",
                draw_counts(15, 15, 15, 15),
            ),
            ("{}d6 + {}d12 + {}d20", "{} @ d(6) + {} @ d(12) + {} @ d(20)", draw_counts(70, 55, 40)),
            ("{}d100 - {}d30", "{} @ d(100) - {} @ d(30)", draw_counts(20, 30)),
            ("count({}d10 >= 7)", "d(10).pool({}).keep_outcomes([7, 8, 9, 10]).size()", draw_counts(100)),
            (
                "count({}d20 in {{1,7,20}})",
                "d(20).pool({}).keep_outcomes([1, 7, 20]).size()",
                draw_counts(70),
            ),
            ("distinct({}d20)", "d(20).pool({}).unique().size()", draw_counts(50)),
            ("matches({}d12)", "d(12).pool({}).largest_count()", draw_counts(60)),
            ("straight({}d20)", "d(20).pool({}).largest_straight()", draw_counts(30)),
            ("repeat({}, 4d8dl1)", "{} @ d(8).highest(4, 3)", draw_counts(41)),
            ("repeat({}, d10 * d10)", "{} @ (d(10) * d(10))", draw_counts(20)),
        )
    }


def _draw_simulated_expressions():
    """Return expressions of new random sizes on every run, each with its equivalent in tuned NumPy."""

    def draw_dice():
        return random.randint(3, 12), random.choice([4, 6, 8, 10, 12, 20])

    def sort_dice(roll, dice):
        return np.sort(roll(*dice), axis=0)

    def sum_dice(faces):
        return faces.sum(0, dtype=np.int16)

    a, b, c, d, e, f, g, h, i, j = (draw_dice() for _ in range(10))
    kept_count = random.randint(2, a[0] - 1)
    return {
        "{}d{}kl{}".format(*a, kept_count): lambda roll: sum_dice(sort_dice(roll, a)[:kept_count]),
        "{}d{}dh1dl1".format(*b): lambda roll: sum_dice(x := roll(*b)) - x.min(0) - x.max(0),
        "count({}d{} >= 3)".format(*c): lambda roll: (roll(*c) >= 3).sum(0, dtype=np.int8),
        "{}d{} + {}d{}".format(*d, *e): lambda roll: sum_dice(roll(*d)) + sum_dice(roll(*e)),
        "{}d{} mod 3".format(*f): lambda roll: sum_dice(roll(*f)) % 3,
        "distinct({}d{})".format(*g): lambda roll: sum_dice(np.diff(sort_dice(roll, g), axis=0) > 0) + 1,
        f"let a = 4d{h[1]}; max(a) - min(a)": lambda roll: np.ptp(roll(4, h[1]), axis=0),
        f"product(2d{i[1]})": lambda roll: roll(2, i[1]).prod(0, dtype=np.int16),
        "{}d{}ro1".format(*j): lambda roll: sum_dice(np.where((x := roll(*j)) == 1, roll(*j), x)),
    }


def _create_mean_result(name, speedups, min_speedup):
    mean = geometric_mean(speedups)
    return BenchmarkResult(name, "", f"{mean:.2f}×", f"≥ {min_speedup}×", mean >= min_speedup)


def _run_trials(experiment, trial_count):
    deque(Simulation.create_empty(experiment).run_trials(trial_count, thread_count=1), maxlen=0)


def _measure_peak_bytes(experiment, trial_count):
    tracemalloc.start()
    _run_trials(experiment, trial_count)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak_bytes
