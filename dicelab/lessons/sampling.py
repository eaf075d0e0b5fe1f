"""Simulations that lesson steps run independently of the tab's simulation."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dicelab.experiments.experiment import Experiment
from dicelab.experiments.simulation import SimulationConfig
from dicelab.experiments.trial import DiceFrame
from dicelab.i18n import format_plural, gettext
from dicelab.lessons.figures import DiceRowsFigure
from dicelab.lessons.question import Question
from dicelab.lessons.step import StepContent
from dicelab.presentation.experiment_text import add_captions
from dicelab.presentation.sampling_charts import build_interval_chart
from dicelab.probability.arrays import CountArray, OutcomeArray
from dicelab.probability.counting import count_outcomes
from dicelab.statistics.descriptive import SampleStatistics
from dicelab.statistics.sampling import MAX_RECENT_SAMPLES, SampleRun, SamplingConfig, Statistic

_COVERAGE_SAMPLE_SIZE = 100
_EXPECTED_MISS_COUNT = 5


def simulate_outcomes(experiment: Experiment, seed: int, trial_count: int, stream: int = 0) -> OutcomeArray:
    """Simulate fair dice. Each `stream` of one `seed` is independent of the others."""
    return experiment.simulate_trials(SimulationConfig(experiment, seed).create_sampler(stream), trial_count)


def simulate_samples(experiment: Experiment, seed: int, sample_count: int, size: int) -> list[CountArray]:
    """Return the outcome counts of `sample_count` samples of `size` trials."""
    samples = simulate_outcomes(experiment, seed, sample_count * size).reshape(sample_count, size)
    return [count_outcomes(sample, experiment.support) for sample in samples]


def draw_samples(
    experiment: Experiment, seed: int, size: int, sample_count: int, statistic: Statistic = Statistic.MEAN
) -> SampleRun:
    """Draw samples of fair dice, as the Samples panel does."""
    config = SamplingConfig(
        SimulationConfig(experiment, seed), experiment.get_distribution(), size, statistic
    )
    return SampleRun.create_empty(config).add_samples(sample_count)


def build_coverage_content(experiment: Experiment, seed: int) -> StepContent:
    """Ask how many of 100 intervals, each from 100 trials, miss the exact mean."""
    run = draw_samples(experiment, seed, _COVERAGE_SAMPLE_SIZE, MAX_RECENT_SAMPLES)
    explanation = (
        format_plural(
            "This time {count} missed. In the long run, 95% of intervals contain the exact mean. Looking at "
            "just one, you cannot tell whether it does.",
            "This time {count} missed. In the long run, 95% of intervals contain the exact mean. Looking at "
            "just one, you cannot tell whether it does.",
            run.get_miss_count(),
        )
        if run.get_recent_intervals().margins.all()
        else format_plural(
            "This time {count} missed. The rule needs results that vary, and with this many dice they hardly "
            "do. Try fewer dice.",
            "This time {count} missed. The rule needs results that vary, and with this many dice they hardly "
            "do. Try fewer dice.",
            run.get_miss_count(),
        )
    )
    return StepContent(
        gettext(
            "Here are 100 small experiments, each with its own 95% interval. How many would you expect to "
            "miss the exact mean?"
        ),
        (build_interval_chart(run, show_exact=False),),
        Question(
            gettext("Usually about {count}").format(count=_EXPECTED_MISS_COUNT),
            explanation,
            _EXPECTED_MISS_COUNT,
            figures=(build_interval_chart(run),),
        ),
    )


def build_captioned_frame(experiment: Experiment, faces: Sequence[int]) -> DiceFrame:
    return add_captions(experiment, experiment.create_trial(faces)).frames[0]


def build_example_rows(experiment: Experiment, seed: int, row_count: int) -> DiceRowsFigure:
    """Simulate one single-throw trial for each row."""
    faces = (
        SimulationConfig(experiment, seed).create_sampler(0).sample_faces(experiment.dice_count, row_count)
    )
    return DiceRowsFigure(
        tuple(
            (gettext("Example {number}").format(number=number), build_captioned_frame(experiment, row))
            for number, row in enumerate(faces.T.tolist(), 1)
        )
    )


def summarize_outcomes(experiment: Experiment, outcomes: OutcomeArray | Sequence[int]) -> SampleStatistics:
    counts = count_outcomes(np.asarray(outcomes), experiment.support)
    return SampleStatistics.from_counts(experiment.support, counts)


def count_streak_continuations(hits: NDArray[np.bool], max_length: int) -> list[tuple[int, int]]:
    """Return (trials that follow a streak, hits among them) for each streak length 0…`max_length`."""
    next_indices = np.flatnonzero(hits[:-1]) + 1
    counts = [(hits.size, int(np.count_nonzero(hits)))]
    for _ in range(max_length):
        hit_indices = next_indices[hits[next_indices] > 0]
        counts.append((next_indices.size, hit_indices.size))
        next_indices = hit_indices[hit_indices < hits.size - 1] + 1
    return counts
