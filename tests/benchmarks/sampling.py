"""Repeated samples against tuned NumPy, and the response of the Samples panel."""

import tracemalloc
from functools import partial
from time import process_time

import numpy as np

from dicelab.cli.arguments import parse_experiment
from dicelab.experiments.simulation import SimulationConfig
from dicelab.probability.dice_bias import DiceBias
from dicelab.statistics.sampling import SampleRun, SamplingConfig
from tests.benchmarks.driver import open_driver
from tests.benchmarks.measure import (
    create_ratio_result,
    create_speedup_result,
    measure_minimums,
    time_call,
)
from tests.benchmarks.samples import create_teams

_SAMPLE_COUNT, _SAMPLE_SIZE = 10**6, 36
_CHUNK_SAMPLE_COUNT = 1 << 12
_EVALUATORS = {"sum": lambda faces: faces[0] + faces[1], "min": lambda faces: faces.min(0)}


def measure_sampling():
    """CPU time against NumPy that also keeps each sample's total, variance and interval, one byte per die."""
    for key in _EVALUATORS:
        times = measure_minimums(
            5,
            partial(time_call, partial(_draw_samples, key, _SAMPLE_COUNT), process_time),
            partial(time_call, partial(_draw_samples_with_numpy, key), process_time),
        )
        yield create_speedup_result(f"A million samples of 36: {key}", *times, 3)
    peaks = [_measure_peak_bytes(count) for count in (20 * _SAMPLE_COUNT, _SAMPLE_COUNT)]
    yield create_ratio_result(
        "Peak allocation for 20 million samples, and for one",
        *peaks,
        1.1,
        lambda size: f"{size / 1e6:.1f} MB",
    )


def measure_sampling_window():
    """The Samples panel beside 12 teams. The value is the longest stall."""
    with open_driver() as driver:
        context, measure = driver.context, driver.measure_actions
        driver.run_action(partial(driver.set_teams, create_teams(context.selection.experiment, 12, 36)))
        yield driver.measure_commands("Open Samples", "panel.samples")
        panel = driver.panel
        yield measure("Draw one sample", panel.draw_samples, min_seconds=0.7)
        for count in 100_000, _SAMPLE_COUNT:
            yield measure(f"Draw {count:,} samples", partial(panel.controller.add_samples, count))
        yield driver.measure_clicks("Each statistic of them", panel, "Variance", "Count", "Intervals", "Mean")
        for text in "tenzi-game", "product(3d6)", "until(d6 = 6)", "tenzi", "sum":
            driver.select_experiment(parse_experiment(text))
            resizes = [partial(panel.size_field.setValue, size) for size in (1, 10_000, 360, 36)]
            yield measure(f"Sample sizes up to 10,000: {text}", *resizes)
        loadings = [
            partial(context.simulator.restart_simulation, 1, DiceBias((1, 1, 1, 1, 1, last)))
            for last in (2, 3)
        ]
        yield measure("Change the loading", *loadings)


def _draw_samples(key, sample_count):
    experiment = parse_experiment(key)
    config = SamplingConfig(SimulationConfig(experiment, 1), experiment.get_distribution(), _SAMPLE_SIZE)
    return SampleRun.create_empty(config).add_samples(sample_count)


def _draw_samples_with_numpy(key):
    """Return the histogram of totals, the sum of variances and the coverage count, with one byte per die."""
    experiment, rng = parse_experiment(key), np.random.default_rng()
    exact_mean = float(experiment.get_distribution().mean)
    counts, variance_total, covering_count = np.zeros(512, np.int64), 0.0, 0
    for _ in range(_SAMPLE_COUNT // _CHUNK_SAMPLE_COUNT):
        faces = rng.integers(1, 7, (experiment.dice_count, _SAMPLE_SIZE, _CHUNK_SAMPLE_COUNT), dtype=np.uint8)
        outcomes = _EVALUATORS[key](faces)
        totals, squares = outcomes.sum(0, dtype=np.uint16), (outcomes * outcomes).sum(0, dtype=np.uint16)
        means = totals / _SAMPLE_SIZE
        variances = (squares - totals * means) / (_SAMPLE_SIZE - 1)
        counts += np.bincount(totals, minlength=counts.size)
        variance_total += variances.sum()
        covering_count += np.count_nonzero((means - exact_mean) ** 2 * _SAMPLE_SIZE <= 4 * variances)
    return counts, variance_total, covering_count


def _measure_peak_bytes(sample_count):
    tracemalloc.start()
    _draw_samples("sum", sample_count)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak_bytes
