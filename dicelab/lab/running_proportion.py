"""The proportion of trials in an event, after each trial."""

from functools import lru_cache
from math import ceil

import numpy as np
from numpy.typing import NDArray

from dicelab.experiments.simulation import SimulationConfig
from dicelab.lab.data_set import DataSet
from dicelab.probability.arrays import OUTCOME_TYPE, CountArray, FloatArray, OutcomeArray
from dicelab.probability.counting import compute_checkpoint_totals
from dicelab.probability.support import Support

# After this many trials, the 95% band has 0.3% of its first width, so the path is within a pixel of a line.
REPLAYED_TRIAL_COUNT = 100_000


@lru_cache(maxsize=4)
def get_event_mask(support: Support, event: frozenset[int]) -> NDArray[np.bool_]:
    """Return whether each outcome of `support` is in `event`."""
    return np.isin(support.outcomes, list(event))


def replay_event_totals(config: SimulationConfig, event: frozenset[int]) -> CountArray:
    """Return the count of `event` at each checkpoint up to `REPLAYED_TRIAL_COUNT`.

    A simulation keeps only its latest outcomes, so the first are generated again from the seed.
    """
    return compute_checkpoint_totals(_mark_event(config.experiment.support, _replay_outcomes(config), event))


def compute_running_proportion(
    data: DataSet, event: frozenset[int], replayed_totals: CountArray
) -> tuple[FloatArray, FloatArray] | None:
    """Return trial numbers and the proportion of `event` up to each, like `DataSet.running_mean`.

    `replayed_totals` is used only for a simulation. It is from `replay_event_totals`, or empty.
    """
    if data.simulation:
        return data.compute_running_average(replayed_totals, data.count_event(event))
    marks = _mark_event(data.experiment.support, data.get_untallied_outcomes(), event)
    return data.compute_running_average(compute_checkpoint_totals(marks), int(marks.sum()))


def _mark_event(support: Support, outcomes: OutcomeArray, event: frozenset[int]) -> OutcomeArray:
    return get_event_mask(support, event)[support.get_indices(outcomes)].astype(OUTCOME_TYPE)


@lru_cache(maxsize=1)
def _replay_outcomes(config: SimulationConfig) -> OutcomeArray:
    block_count = ceil(REPLAYED_TRIAL_COUNT / config.experiment.block_size)
    return np.concat([*map(config.simulate_block, range(block_count))])[:REPLAYED_TRIAL_COUNT].copy()
