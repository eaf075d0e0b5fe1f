"""The distribution of the length of a Tenzi game: a Markov chain on the number of dice set aside."""

from itertools import accumulate

import numpy as np

from dicelab.probability.arrays import FloatArray
from dicelab.probability.distribution import Distribution
from dicelab.probability.largest_group import compute_largest_group_weights
from dicelab.probability.support import Support


def compute_game_length_distribution(
    dice_count: int, side_count: int, strategy: str, support: Support
) -> Distribution:
    transitions = _build_transition_matrix(dice_count, side_count, strategy)
    initial_probabilities = (
        transitions[0]
        if strategy == "declared"
        else _compute_group_probabilities(dice_count, side_count)[dice_count]
    )
    transient_matrix, absorption_probabilities = (
        transitions[:dice_count, :dice_count],
        transitions[:dice_count, dice_count],
    )
    # Row r holds the probability of each unfinished state after r + 1 rolls; each pass doubles the rows.
    states = initial_probabilities[None, :dice_count]
    while len(states) < len(support):
        states = np.vstack([states, states[: len(support) - len(states)] @ transient_matrix])
        transient_matrix = transient_matrix @ transient_matrix
    return Distribution.from_floats(
        support, np.append(initial_probabilities[dice_count], states[:-1] @ absorption_probabilities)
    )


def _build_transition_matrix(dice_count: int, side_count: int, strategy: str) -> FloatArray:
    """Return the matrix whose entry [a, b] is the probability that a roll takes a kept dice to b."""
    transitions = np.zeros((dice_count + 1, dice_count + 1))
    other_group_probabilities = (
        _compute_group_probabilities(dice_count, side_count - 1) if strategy == "switch" else None
    )
    sizes = np.arange(dice_count + 1)
    for kept_count in range(dice_count):
        match_probabilities = _compute_match_probabilities(dice_count - kept_count, side_count)
        if other_group_probabilities is None:
            transitions[kept_count, kept_count:] = match_probabilities
        else:
            # For each number of matches, the other dice may show a larger group than the target's.
            joint_probabilities = (
                match_probabilities[:, None] * other_group_probabilities[dice_count - kept_count :: -1]
            )
            next_states = np.maximum(sizes[kept_count:, None], sizes)
            transitions[kept_count] = np.bincount(next_states.ravel(), joint_probabilities.ravel())
    return transitions


def _compute_match_probabilities(dice_count: int, side_count: int) -> FloatArray:
    """Return the binomial probabilities that 0, 1, 2… of `dice_count` dice show the target face."""
    total = side_count**dice_count

    def get_next_weight(weight: int, match_count: int) -> int:
        return weight * (dice_count - match_count) // ((match_count + 1) * (side_count - 1))

    return np.array(
        [
            weight / total
            for weight in accumulate(
                range(dice_count), get_next_weight, initial=(side_count - 1) ** dice_count
            )
        ]
    )


def _compute_group_probabilities(dice_count: int, side_count: int) -> FloatArray:
    totals = (side_count**n for n in range(dice_count + 1))
    rows = zip(compute_largest_group_weights(dice_count, side_count), totals, strict=True)
    return np.array([[weight / total for weight in row] for row, total in rows])
