"""Simulated trials, in constant memory.

A seed defines an infinite sequence of trials, generated in fixed-size blocks that are seeded by their index.
Neither the batch size nor the thread count can change a trial.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from random import SystemRandom
from typing import NamedTuple

import numpy as np

from dicelab import limits
from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.experiments.trial import Trial
from dicelab.i18n import format_count, gettext
from dicelab.probability.arrays import OUTCOME_TYPE, CountArray, OutcomeArray
from dicelab.probability.counting import compute_checkpoint_totals, count_outcomes
from dicelab.probability.dice_bias import NO_BIAS, DiceBias
from dicelab.probability.face_sampler import FaceSampler

MAX_RECENT_OUTCOMES = 10_000
_MAX_THREADS = 8  # more would only contend for the GIL


@dataclass(frozen=True)
class SimulationConfig:
    """The parameters that determine the sequence of trials."""

    experiment: Experiment
    seed: int
    bias: DiceBias = NO_BIAS

    def __post_init__(self) -> None:
        if self.seed not in limits.SEED_RANGE:
            raise InputError(gettext("A seed is a whole number from 0 up, of at most 18 digits."))
        if self.bias != NO_BIAS and not self.experiment.supports_bias:
            raise InputError(
                gettext("Only dice that are all alike can be loaded.")
                if len(self.experiment.die_kinds) > 1
                else gettext("The {key} experiment uses fair dice only.").format(key=self.experiment.key)
            )
        self.experiment.validate_face_weights(self.bias.get_true_weights(self.experiment.side_count))

    def create_sampler(self, block_index: int) -> FaceSampler:
        seed = [*divmod(self.seed, 2**32), block_index, self.bias.mystery_seed]
        return FaceSampler(seed, self.bias.get_true_weights(self.experiment.side_count))

    def simulate_block(self, block_index: int) -> OutcomeArray:
        return self.experiment.simulate_trials(self.create_sampler(block_index), self.experiment.block_size)

    def replay_trial(self, index: int) -> Trial:
        """Return the dice of the trial at the 0-based `index`."""
        block_index, offset = divmod(index, self.experiment.block_size)
        return self.experiment.replay_trial(
            self.create_sampler(block_index), self.experiment.block_size, offset
        )


class _BlockResult(NamedTuple):
    counts: CountArray
    recent_outcomes: OutcomeArray
    checkpoint_totals: CountArray


@dataclass(frozen=True, eq=False)
class Simulation:
    """An immutable snapshot: outcome counts, the latest outcomes, and their sum at each checkpoint."""

    config: SimulationConfig
    counts: CountArray
    recent_outcomes: OutcomeArray
    checkpoint_totals: CountArray

    @classmethod
    def create_empty(
        cls, experiment: Experiment, seed: int | None = None, bias: DiceBias = NO_BIAS
    ) -> Simulation:
        config = SimulationConfig(
            experiment, SystemRandom().randrange(1, 100_000) if seed is None else seed, bias
        )
        return cls(
            config,
            np.zeros(len(experiment.support), np.int64),
            np.empty(0, OUTCOME_TYPE),
            np.empty(0, np.int64),
        )

    @cached_property
    def trial_count(self) -> int:
        return int(self.counts.sum())

    def reveal_bias(self) -> Simulation:
        """Return the same trials with the mystery dice revealed."""
        return replace(self, config=replace(self.config, bias=replace(self.config.bias, is_revealed=True)))

    def add_trials(self, trial_count: int) -> Simulation:
        return deque(self.run_trials(trial_count), maxlen=1).pop() if trial_count else self

    def run_trials(self, trial_count: int, thread_count: int | None = None) -> Generator[Simulation]:
        """Add `trial_count` trials, yielding a snapshot after each block."""
        max_trial_count = self.config.experiment.max_trial_count
        if not 0 <= trial_count <= max_trial_count - self.trial_count:
            raise InputError(
                gettext("A simulation holds from 0 to {limit} trials.").format(
                    limit=format_count(max_trial_count)
                )
            )
        simulation = self
        for block_result in _iter_block_results(
            self.config,
            self.trial_count,
            self.trial_count + trial_count,
            thread_count or get_default_thread_count(),
        ):
            simulation = simulation._append_block_result(block_result)
            yield simulation

    def _append_block_result(self, block_result: _BlockResult) -> Simulation:
        checkpoint_totals = self.checkpoint_totals
        if block_result.checkpoint_totals.size:
            support = self.config.experiment.support
            checkpoint_totals = np.append(
                checkpoint_totals,
                block_result.checkpoint_totals + self.counts @ support.outcomes,
            )
        recent_outcomes = np.concatenate([self.recent_outcomes, block_result.recent_outcomes])[
            -MAX_RECENT_OUTCOMES:
        ]
        return Simulation(self.config, self.counts + block_result.counts, recent_outcomes, checkpoint_totals)


def get_default_thread_count() -> int:
    return min(os.process_cpu_count() or 1, _MAX_THREADS)


def _iter_block_results(
    config: SimulationConfig, start: int, stop: int, thread_count: int
) -> Iterator[_BlockResult]:
    block_size = config.experiment.block_size
    block_indices = range(start // block_size, -(-stop // block_size)) if stop > start else range(0)
    return _run_in_order(
        (partial(_simulate_block_range, config, block_index, start, stop) for block_index in block_indices),
        thread_count,
    )


def _run_in_order(tasks: Iterator[Callable[[], _BlockResult]], thread_count: int) -> Iterator[_BlockResult]:
    """Yield task results in order. The calling thread runs tasks too, which avoids wake-up latency."""
    pool = ThreadPoolExecutor(max(thread_count - 1, 1), "dice")
    pending: deque[Callable[[], _BlockResult]] = deque()
    try:
        for task_index, task in enumerate(tasks):
            pending.append(pool.submit(task).result if task_index % thread_count else task)
            if len(pending) > 4 * (thread_count - 1):
                yield pending.popleft()()
        yield from (get_result() for get_result in pending)
    finally:
        pool.shutdown(cancel_futures=True)


def _simulate_block_range(config: SimulationConfig, block_index: int, start: int, stop: int) -> _BlockResult:
    """Simulate the trials of one block whose indices are in `range(start, stop)`."""
    block_size = config.experiment.block_size
    first, last = max(start - block_index * block_size, 0), min(stop - block_index * block_size, block_size)
    outcomes = (
        config.simulate_block(block_index)
        if last - first == block_size
        else _get_cached_block(config, block_index)
    )[first:last]
    checkpoint_totals = compute_checkpoint_totals(outcomes, block_index * block_size + first)
    return _BlockResult(
        count_outcomes(outcomes, config.experiment.support),
        outcomes[-MAX_RECENT_OUTCOMES:].astype(OUTCOME_TYPE),
        checkpoint_totals,
    )


# Caches partly consumed blocks, so that a single roll does not regenerate its block.
_get_cached_block = lru_cache(maxsize=2)(SimulationConfig.simulate_block)
