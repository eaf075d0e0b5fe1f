"""Simulated dice against the exact distributions, and the dice shown against the results counted."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from dicelab.experiments import EXPERIMENT_TYPES, create_experiment
from dicelab.experiments.simulation import Simulation, SimulationConfig
from dicelab.presentation.experiment_text import add_captions
from dicelab.probability.dice_bias import DiceBias

SIGNIFICANCE_LEVEL = 1e-4
EXPERIMENT_VARIANTS = [
    (key, strategy)
    for key, experiment_type in EXPERIMENT_TYPES.items()
    for strategy in experiment_type.strategies or [""]
]
BIASABLE_KEYS = [key for key in EXPERIMENT_TYPES if create_experiment(key).supports_bias]


def compute_fit_p_value(simulation, distribution):
    """Return Pearson's p-value over at most 20 bins of about equal probability."""
    assert not simulation.counts[np.array([not weight for weight in distribution.weights])].any()
    midpoints = distribution.probabilities.cumsum() - distribution.probabilities / 2
    bins = np.minimum(20 * midpoints, 19).astype(int)
    expected = np.bincount(bins, distribution.probabilities) * simulation.trial_count
    observed = np.bincount(bins, simulation.counts)
    is_tested = expected > 1
    assert observed[~is_tested].sum() < 10
    statistic = ((observed[is_tested] - expected[is_tested]) ** 2 / expected[is_tested]).sum()
    return stats.chi2.sf(statistic, is_tested.sum() - 1) if is_tested.sum() > 1 else 1


@pytest.mark.parametrize(("key", "strategy"), EXPERIMENT_VARIANTS)
@pytest.mark.parametrize(
    ("dice_count", "side_count"),
    [(None, 6), (1, 6), (1, 2), (2, 2), (4, 7), (5, 100), (23, 17), (200, 6), (200, 100)],
)
def test_fair_dice_fit_the_exact_distribution(key, strategy, dice_count, side_count):
    experiment = create_experiment(key, dice_count, side_count, strategy)
    simulation = Simulation.create_empty(experiment, 11).add_trials(experiment.block_size)
    assert compute_fit_p_value(simulation, experiment.get_distribution()) > SIGNIFICANCE_LEVEL


@pytest.mark.parametrize("key", BIASABLE_KEYS)
@pytest.mark.parametrize("dice_count", [1, 3, 200])
@pytest.mark.parametrize("weights", [(1, 1, 1, 1, 1, 3), (0, 4, 0, 1, 1, 2, 0), (700, 1), (2, 2, 2)])
def test_loaded_dice_fit_their_exact_distribution(key, dice_count, weights):
    experiment = create_experiment(key, dice_count, len(weights))
    simulation = Simulation.create_empty(experiment, 12, DiceBias(weights)).add_trials(experiment.block_size)
    assert compute_fit_p_value(simulation, experiment.get_distribution(weights)) > SIGNIFICANCE_LEVEL


def test_fit_distinguishes_the_closest_strategies():
    keep, switch = (create_experiment("tenzi-game", 5, 6, strategy) for strategy in ("keep", "switch"))
    assert (
        compute_fit_p_value(
            Simulation.create_empty(switch, 11).add_trials(switch.block_size), keep.get_distribution()
        )
        < SIGNIFICANCE_LEVEL
    )


@pytest.mark.parametrize(
    ("key", "evaluate"),
    [("sum", sum), ("min", min), ("max", max), ("tenzi", lambda faces: max(Counter(faces).values()))],
)
@pytest.mark.parametrize(("dice_count", "side_count"), [(1, 2), (3, 6), (200, 100)])
def test_the_dice_shown_give_the_result_counted(key, evaluate, dice_count, side_count):
    experiment = create_experiment(key, dice_count, side_count)
    simulation = Simulation.create_empty(experiment, 13).add_trials(experiment.block_size + 3)
    for offset in range(1, 7):
        trial = simulation.config.replay_trial(simulation.trial_count - offset)
        (frame,) = trial.frames
        assert len(frame.faces) == dice_count
        assert evaluate(frame.faces) == trial.outcome == simulation.recent_outcomes[-offset]


@pytest.mark.parametrize("strategy", ["keep", "switch", "declared"])
@pytest.mark.parametrize(("dice_count", "side_count"), [(1, 6), (2, 2), (5, 6), (10, 6), (6, 20), (200, 3)])
def test_replayed_games_obey_the_rules_and_take_the_rolls_counted(strategy, dice_count, side_count):
    experiment = create_experiment("tenzi-game", dice_count, side_count, strategy)
    config, game_count = SimulationConfig(experiment, 14), 25
    for index, roll_count in enumerate(experiment.simulate_trials(config.create_sampler(0), game_count)):
        trial = experiment.replay_trial(config.create_sampler(0), game_count, index)
        assert trial.outcome == len(trial.frames) == roll_count
        assert add_captions(experiment, trial).frames[-1].caption.startswith("Tenzi!")
        assert_valid_game(trial.frames, strategy, dice_count)


def assert_valid_game(frames, strategy, dice_count):
    assert [len(frame.marked_indices) == dice_count for frame in frames] == [False] * (len(frames) - 1) + [
        True
    ]
    assert not frames[0].held_indices
    for frame in frames:
        bins = Counter(frame.faces)
        targets = {frame.faces[index] for index in frame.marked_indices}
        assert len(targets) <= 1
        assert len(frame.marked_indices) == sum(bins[target] for target in targets)
        if strategy == "switch" or (strategy == "keep" and frame is frames[0]):
            assert len(frame.marked_indices) == max(bins.values())
    for previous, current in pairwise(frames):
        assert current.held_indices == previous.marked_indices
        assert all(current.faces[index] == previous.faces[index] for index in current.held_indices)
        if not previous.marked_indices <= current.marked_indices:
            assert strategy == "switch"
            assert len(current.marked_indices) > current.faces.count(
                previous.faces[min(previous.marked_indices)]
            )


def test_a_game_from_a_later_block_replays_too():
    experiment = create_experiment("tenzi-game")
    simulation = Simulation.create_empty(experiment, 15).add_trials(experiment.block_size + 200)
    longest = int(simulation.recent_outcomes[-200:].argmax())
    assert (
        simulation.config.replay_trial(experiment.block_size + longest).outcome
        == simulation.recent_outcomes[-200:].max()
    )


def test_rerolled_dice_show_every_face_equally_often():
    experiment = create_experiment("tenzi-game", 200, 6, "declared")
    frames = [
        frame
        for seed in range(5)
        for frame in experiment.replay_trial(
            SimulationConfig(experiment, seed).create_sampler(0), 1, 0
        ).frames[1:]
    ]
    faces = Counter(
        face for frame in frames for index, face in enumerate(frame.faces) if index not in frame.held_indices
    )
    assert sorted(faces) == [1, 2, 3, 4, 5, 6]
    assert stats.chisquare(list(faces.values())).pvalue > SIGNIFICANCE_LEVEL
