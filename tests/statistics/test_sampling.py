import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from dicelab.cli.arguments import parse_experiment
from dicelab.errors import InputError
from dicelab.experiments.simulation import SimulationConfig
from dicelab.probability.counting import count_outcomes
from dicelab.probability.dice_bias import DiceBias
from dicelab.statistics.descriptive import SampleStatistics
from dicelab.statistics.sampling import SampleRun, SamplingConfig, Statistic


def create_run(text="sum", size=36, statistic=Statistic.MEAN, event=(), weights=(), seed=1):
    experiment = parse_experiment(text)
    simulation = SimulationConfig(experiment, seed, DiceBias(weights))
    exact = experiment.get_distribution(weights)
    return SampleRun.create_empty(SamplingConfig(simulation, exact, size, statistic, frozenset(event)))


@pytest.mark.parametrize(
    ("size", "expected"), [(2, 0.747), (5, 0.877), (10, 0.921), (36, 0.947), (100, 0.951)]
)
def test_coverage_matches_the_reference_values(size, expected):
    assert create_run(size=size).add_samples(200_000).get_coverage() == pytest.approx(expected, abs=0.004)


@pytest.mark.parametrize("text", ["sum", "d6 - 200 * d6", "d6^10 - d6", "999999990 + d6", "tenzi-game"])
@pytest.mark.parametrize("size", [2, 5])
def test_summaries_equal_those_of_the_single_samples(text, size):
    run, samples = create_run(text, size), []
    for _ in range(120):
        run = run.add_samples(1)
        samples.append(run.latest_outcomes)
    values, exact = np.array(samples), run.config.exact
    assert run.statistic_mean == pytest.approx(values.mean())
    assert run.statistic_variance == pytest.approx(values.mean(1).var(ddof=1))
    assert run.get_mean_variance() == pytest.approx(values.var(1, ddof=1).mean())
    assert run.get_mean_variance(is_biased=True) == pytest.approx(values.var(1).mean())
    is_miss = [
        not SampleStatistics.from_counts(
            exact.support, count_outcomes(sample, exact.support)
        ).interval_contains(exact.mean)
        for sample in samples
    ]
    assert run.get_miss_count() == sum(is_miss)
    assert run.get_recent_intervals().is_miss.tolist() == is_miss[-100:]
    margins = stats.t.ppf(0.95, size - 1) * values.std(1, ddof=1) / size**0.5
    assert run.get_recent_intervals(90).margins == pytest.approx(margins[-100:])
    assert run.get_miss_count(90) == np.sum(abs(values.mean(1) - float(exact.mean)) > margins)
    batch = create_run(text, size).add_samples(120)
    assert np.array_equal(batch.histogram.weights, run.histogram.weights)
    assert np.array_equal(batch.latest_outcomes, samples[-1])


@pytest.mark.parametrize(
    ("text", "size", "options"),
    [
        ("sum", 36, {}),
        ("sum", 1_000, {"weights": (1, 1, 1, 1, 1, 3)}),
        ("until(d6 = 6)", 3, {}),
        ("product(3d6)", 2, {}),
        ("d6^10 + d6", 5, {}),
        ("sum", 36, {"statistic": Statistic.COUNT, "event": [7]}),
    ],
)
def test_simulated_histogram_follows_the_exact_one(text, size, options):
    run = create_run(text, size, **options).add_samples(20_000)
    exact = run.config.exact_histogram
    assert run.histogram.weights.sum() == 20_000
    observed = dict(zip(run.histogram.indices, run.histogram.weights, strict=True))
    for index, expected in zip(exact.indices, 20_000 * exact.weights, strict=True):
        assert abs(observed.get(index, 0) - expected) < 4.5 * expected**0.5 + 3
    assert run.statistic_variance**0.5 == pytest.approx(run.config.standard_error, rel=0.03)


def test_count_distribution_is_binomial():
    exact = create_run(statistic=Statistic.COUNT, event=[7]).config.exact_histogram
    assert exact.weights == pytest.approx(stats.binom.pmf(exact.centers, 36, 1 / 6), abs=1e-12)
    assert exact.weights[exact.centers == 6] == pytest.approx(0.175872, abs=1e-6)


def test_dividing_by_n_underestimates_the_variance():
    run = create_run(size=5, statistic=Statistic.VARIANCE).add_samples(200_000)
    assert run.config.expected_value == Fraction(35, 6)
    assert run.get_mean_variance() == pytest.approx(35 / 6, rel=0.005)
    assert run.get_mean_variance(is_biased=True) == pytest.approx(35 / 6 * 4 / 5, rel=0.005)
    assert run.statistic_variance**0.5 == pytest.approx(run.config.standard_error, rel=0.01)
    assert run.biased_histogram.weights.sum() == 200_000


@pytest.mark.parametrize("statistic", Statistic)
def test_one_trial_has_no_variance_or_interval(statistic):
    run = create_run(size=1, statistic=statistic).add_samples(10)
    assert (run.get_mean_variance(), run.get_coverage(95)) == (None, None)
    assert not run.get_recent_intervals().means.size


def test_a_constant_outcome_is_always_covered():
    assert create_run("0 * d6 + 3").add_samples(10).get_coverage() == 1


def test_a_sample_longer_than_a_block_has_distinct_parts():
    run = create_run("until(4d6 = 24)", 1_700).add_samples(1)
    block_size = run.config.simulation.experiment.block_size
    assert block_size < 850
    assert not np.array_equal(*run.latest_outcomes[: 2 * block_size].reshape(2, -1))


def test_memory_does_not_grow_with_the_sample_count():
    peaks = []
    for sample_count in 200_000, 1_000_000:
        tracemalloc.start()
        create_run(seed=sample_count).add_samples(sample_count)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.parametrize("size", [0, 10_001])
def test_sample_size_is_limited(size):
    with pytest.raises(InputError, match="from 1 to 10,000"):
        create_run(size=size)
