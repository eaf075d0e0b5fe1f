import numpy as np
import pytest

from dicelab.limits import MAX_TRIALS
from dicelab.probability.counting import CHECKPOINTS, compute_checkpoint_totals, count_outcomes
from dicelab.probability.support import Support


@pytest.mark.parametrize("size", [0, 1, 37, 65_536, 300_003])
@pytest.mark.parametrize("width", [1, 2, 6, 11, 16, 17, 257])
@pytest.mark.parametrize("minimum", [0, 2, 245, 19_000])
def test_counts_agree_with_numpy(size, width, minimum):
    support = Support(range(max(minimum - 2, 0), minimum + width + 3))
    outcomes = np.random.default_rng(size).integers(minimum, minimum + width, size)
    narrow_outcomes = outcomes.astype(np.min_scalar_type(minimum + width - 1))
    expected = np.bincount(outcomes, minlength=support[-1] + 1)[support[0] :]
    assert np.array_equal(count_outcomes(narrow_outcomes, support), expected)
    assert np.array_equal(narrow_outcomes, outcomes)


@pytest.mark.parametrize("width", [11, 100])
def test_counts_non_contiguous_arrays(width):
    outcomes = np.random.default_rng(0).integers(0, width, 300_000, np.uint8)[::2]
    assert np.array_equal(count_outcomes(outcomes, Support(range(width))), np.bincount(outcomes))


def test_checkpoints_increase_up_to_max_trials():
    assert CHECKPOINTS[:100].tolist() == list(range(1, 101))
    assert (np.diff(CHECKPOINTS) > 0).all()
    assert CHECKPOINTS[-1] == MAX_TRIALS


@pytest.mark.parametrize("trial_offset", [0, 1, 99, 100, 5_000, 10**9 + 1])
@pytest.mark.parametrize("size", [0, 1, 3_000])
def test_totals_at_the_checkpoints(trial_offset, size):
    outcomes = np.random.default_rng(0).integers(200, 256, size, np.uint8)
    expected = [
        sum(outcomes[: checkpoint - trial_offset].tolist())
        for checkpoint in CHECKPOINTS
        if trial_offset < checkpoint <= trial_offset + size
    ]
    assert compute_checkpoint_totals(outcomes, trial_offset).tolist() == expected
