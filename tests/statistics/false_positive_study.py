"""A seeded study of how often a class with fair dice has a flagged team.

Run it with `python -m tests.statistics.false_positive_study`. Teams are independent, so the rate for a class
of k teams is 1 − (1 − r)ᵏ, where r is the proportion of simulated teams that would be flagged among k.
"""

import numpy as np

from dicelab.experiments import create_experiment
from dicelab.statistics.chi_square import get_bin_starts
from dicelab.statistics.chi_square_tail import compute_upper_tail
from dicelab.statistics.verdict import CLASS_SIGNIFICANCE_LEVEL

EXPERIMENTS = [
    ("sum", 1, 2),
    ("sum", 1, 6),
    ("sum", 2, 6),
    ("sum", 10, 6),
    ("min", 3, 6),
    ("min", 20, 6),
    ("max", 2, 20),
    ("tenzi", 3, 6),
    ("tenzi", 10, 6),
    ("tenzi-game", 10, 6, "keep"),
    ("tenzi-game", 10, 6, "switch"),
    ("tenzi-game", 10, 6, "declared"),
]
TRIAL_COUNTS = (10, 20, 36, 100, 200, 1000)
TEAM_COUNTS = np.array([2, 12, 100, 1000])
BATCH_SIZE = 100_000


def compute_calibrated_p_values(samples, probabilities):
    """Return `ChiSquareTest.calibrated_p_value` for each row of `samples`, which all have the same total.

    The p-values are 1 if that total is too small for two bins.
    """
    expected = probabilities * int(samples[0].sum())
    starts = get_bin_starts(expected)
    if starts.size < 2:
        return np.ones(len(samples))
    observed, expected = np.add.reduceat(samples, starts, axis=1), np.add.reduceat(expected, starts)
    return compute_upper_tail(((observed - expected) ** 2 / expected).sum(1), expected)


def estimate_flag_rates(probabilities, trial_count, levels, sample_count, seed):
    """Return the proportion of fair samples whose calibrated p-value is below each of `levels`."""
    generator = np.random.default_rng(seed)
    binned = np.add.reduceat(probabilities, get_bin_starts(probabilities * trial_count))
    flagged_counts = np.zeros(levels.shape)
    for _ in range(sample_count // BATCH_SIZE):
        samples = generator.multinomial(trial_count, binned / binned.sum(), BATCH_SIZE)
        flagged_counts += np.searchsorted(np.sort(compute_calibrated_p_values(samples, binned)), levels)
    return flagged_counts / sample_count


def estimate_class_rates(experiment, trial_count, team_counts, sample_count):
    """Return the false positive rate for each of `team_counts`: without faces, then a bound with faces.

    With faces, each of two tests has half the level. The sum of their rates bounds the rate of either.
    """
    levels = 1 - (1 - CLASS_SIGNIFICANCE_LEVEL) ** (1 / np.outer([1, 2], team_counts))
    probabilities = experiment.get_distribution().probabilities
    rates = estimate_flag_rates(probabilities, trial_count, levels, sample_count, [trial_count, 0])
    if experiment.is_single_throw and experiment.dice_count > 1:
        face_probabilities = np.full(experiment.side_count, 1 / experiment.side_count)
        face_count = trial_count * experiment.dice_count
        rates[1] += estimate_flag_rates(
            face_probabilities, face_count, levels[1], sample_count, [trial_count, 1]
        )
    else:
        rates[1] = rates[0]
    return 1 - (1 - rates) ** team_counts


def main():
    print(
        f"Percent of fair classes with a flagged team, for {TEAM_COUNTS} teams: results only, then with faces"
    )
    max_rate = 0
    for arguments in EXPERIMENTS:
        for trial_count in TRIAL_COUNTS:
            rates = estimate_class_rates(create_experiment(*arguments), trial_count, TEAM_COUNTS, 4_000_000)
            print(arguments, f"N={trial_count}", *(100 * rates).round(2), flush=True)
            max_rate = max(max_rate, rates.max())
    print(f"Maximum: {max_rate:.2%}")


if __name__ == "__main__":
    main()
