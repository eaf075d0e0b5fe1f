import threading
from itertools import islice

import numpy as np
import pytest

from dicelab import limits
from dicelab.errors import InputError
from dicelab.experiments import EXPERIMENT_TYPES, create_experiment
from dicelab.experiments.simulation import MAX_RECENT_OUTCOMES, Simulation
from dicelab.probability.counting import CHECKPOINTS
from dicelab.probability.dice_bias import DiceBias

SUM = create_experiment("sum")
MANY_DICE = create_experiment("sum", 200)  # its blocks are short


def have_equal_trials(first, other):
    return all(
        np.array_equal(getattr(first, field_name), getattr(other, field_name))
        for field_name in ("counts", "recent_outcomes", "checkpoint_totals")
    )


def add_trials_in_steps(simulation, trial_count, step):
    for offset in range(0, trial_count, step):
        simulation = simulation.add_trials(min(step, trial_count - offset))
    return simulation


@pytest.mark.parametrize("key", EXPERIMENT_TYPES)
def test_a_seed_gives_the_same_trials_in_steps_of_any_size(key):
    experiment = create_experiment(key)
    initial, block_size = Simulation.create_empty(experiment, 7), experiment.block_size
    for step in 1, 7:
        assert have_equal_trials(add_trials_in_steps(initial, 150, step), initial.add_trials(150))
        assert have_equal_trials(
            add_trials_in_steps(initial.add_trials(block_size - 20), 40, step),
            initial.add_trials(block_size + 20),
        )
    assert have_equal_trials(
        add_trials_in_steps(initial, 2 * block_size + 5, 100_000), initial.add_trials(2 * block_size + 5)
    )


@pytest.mark.parametrize("key", EXPERIMENT_TYPES)
def test_threads_change_no_trial(key):
    experiment = create_experiment(key)
    initial, trial_count = Simulation.create_empty(experiment, 8).add_trials(3), 7 * experiment.block_size
    single_threaded = list(initial.run_trials(trial_count, 1))
    for thread_count in 2, 3, 16:
        assert all(
            have_equal_trials(*pair)
            for pair in zip(initial.run_trials(trial_count, thread_count), single_threaded, strict=True)
        )
    assert single_threaded[-1].trial_count == trial_count + 3


def test_counts_recent_outcomes_and_totals_describe_one_sequence():
    simulation = Simulation.create_empty(MANY_DICE, 9).add_trials(50_000)
    sequence = np.concatenate([simulation.config.simulate_block(block_index) for block_index in range(3)])[
        :50_000
    ]
    assert np.array_equal(simulation.counts, np.bincount(sequence, minlength=1201)[200:])
    assert np.array_equal(simulation.recent_outcomes, sequence[-MAX_RECENT_OUTCOMES:])
    assert np.array_equal(
        simulation.checkpoint_totals, sequence.cumsum()[CHECKPOINTS[CHECKPOINTS <= 50_000] - 1]
    )


def test_a_seed_gives_the_same_trials_on_every_machine():
    """Saved labs resume from their seed, so these may never change."""
    expected = {
        "sum": [12, 4, 7, 9, 6, 7],
        "min": [2, 1, 3, 4, 4, 1],
        "tenzi": [3, 3, 3, 3, 3, 3],
        "tenzi-game": [17, 11, 10, 7, 14, 25],
    }
    first = {
        key: Simulation.create_empty(create_experiment(key), 1).add_trials(6).recent_outcomes.tolist()
        for key in expected
    }
    assert first == expected


def test_no_two_seeds_or_blocks_share_their_trials():
    seeds = [0, 1, 2, 2**32, 2**32 + 1, limits.SEED_RANGE[-1]]
    configs = [Simulation.create_empty(MANY_DICE, seed).config for seed in seeds]
    assert (
        len({config.simulate_block(block_index).tobytes() for config in configs for block_index in range(3)})
        == 18
    )


def test_default_seeds_differ():
    assert len({Simulation.create_empty(SUM).config.seed for _ in range(10)}) > 5


def test_adding_trials_does_not_mutate_the_simulation():
    earlier = Simulation.create_empty(SUM, 1).add_trials(10)
    assert earlier.add_trials(10).trial_count == 20
    assert have_equal_trials(earlier, Simulation.create_empty(SUM, 1).add_trials(10))
    assert earlier.add_trials(0) is earlier


def test_closing_early_joins_threads_and_can_resume():
    initial_threads = set(threading.enumerate())
    initial = Simulation.create_empty(MANY_DICE, 2)
    snapshots = initial.run_trials(limits.MAX_TRIALS, 4)
    *_, stopped = islice(snapshots, 3)
    snapshots.close()
    assert set(threading.enumerate()) <= initial_threads
    assert have_equal_trials(stopped.add_trials(100), initial.add_trials(stopped.trial_count + 100))


def test_the_last_trials_before_the_limit():
    initial = Simulation.create_empty(SUM, 3)
    counts = initial.counts.copy()
    counts[5] = limits.MAX_TRIALS - 2
    full = Simulation(initial.config, counts, initial.recent_outcomes, initial.checkpoint_totals).add_trials(
        2
    )
    assert full.trial_count == limits.MAX_TRIALS
    assert full.checkpoint_totals[-1] == 7 * (limits.MAX_TRIALS - 2) + int(full.recent_outcomes.sum())
    with pytest.raises(InputError, match="1,000,000,000,000"):
        full.add_trials(1)


@pytest.mark.parametrize("trial_count", [-1, limits.MAX_TRIALS + 1])
def test_invalid_trial_counts_are_rejected(trial_count):
    with pytest.raises(InputError, match="from 0 to"):
        Simulation.create_empty(SUM).add_trials(trial_count)


@pytest.mark.parametrize(
    ("key", "seed", "weights", "message"),
    [
        ("sum", -1, (), "seed"),
        ("sum", 10**18, (), "seed"),
        ("sum", 1, (1, 2), "need 6 weights"),
        ("tenzi-game", 1, (1, 1, 1, 1, 1, 3), "fair dice only"),
    ],
)
def test_invalid_configs_are_rejected(key, seed, weights, message):
    with pytest.raises(InputError, match=message):
        Simulation.create_empty(create_experiment(key), seed, DiceBias(weights))


def test_fair_mystery_dice_differ_from_fair_dice_with_the_same_seed():
    bias = next(
        candidate
        for mystery_seed in range(1, 99)
        if max((candidate := DiceBias(mystery_seed=mystery_seed)).get_true_weights(6)) == 1
    )
    assert not have_equal_trials(
        Simulation.create_empty(SUM, 4, bias).add_trials(50),
        Simulation.create_empty(SUM, 4).add_trials(50),
    )


def test_revealing_a_mystery_changes_no_trial():
    hidden = Simulation.create_empty(SUM, 4, DiceBias(mystery_seed=123)).add_trials(50)
    assert not hidden.reveal_bias().config.bias.is_hidden
    assert have_equal_trials(hidden.reveal_bias().add_trials(50), hidden.add_trials(50))
