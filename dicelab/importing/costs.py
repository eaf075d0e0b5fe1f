"""How well each kind of column explains some numbers.

A cost is the negative logarithm of the probability of those numbers, so costs add, and the lowest is best.
A difference of `MARGIN` is odds of 150 to 1. Where the difference is smaller, the user is asked.
"""

from collections.abc import Sequence
from math import lgamma, log

import numpy as np

from dicelab.experiments.experiment import Experiment
from dicelab.importing.cells import Values, is_outcome

MARGIN = 5.0
INVALID = 12.0  # of a cell that its column cannot hold


def get_number_costs(numbers: Values) -> Values:
    """Return the cost of each number when nothing is known of it, except that small integers are common."""
    return 2 * np.log(abs(numbers) + 5) - log(5) + 4 * (numbers % 1 != 0) + 2 * (numbers < 0)


def get_unrelated_cost(numbers: Values) -> float:
    """Return the cost of `numbers` that have nothing to do with dice, and may repeat as a group's does."""
    changes = numbers[np.diff(numbers, prepend=np.nan) != 0]
    run_cost = lgamma(len(numbers) + 1) - lgamma(len(changes) or 1) - lgamma(len(numbers) - len(changes) + 1)
    return run_cost + float(get_number_costs(changes).sum())


def get_index_cost(numbers: Values) -> float:
    """Return the cost of `numbers` as a running index, which may restart for each team."""
    start = numbers[:1].clip(0, 1)
    jump_costs = np.where(numbers == start, 4, get_number_costs(numbers) + 5)
    return float(np.where(np.diff(numbers, prepend=start - 1) == 1, 0.05, jump_costs).sum())


def get_probabilities(experiment: Experiment, numbers: Values, uniform_share: float = 0.05) -> Values:
    """Return the probability of each result, or 0. `uniform_share` keeps loaded dice from seeming absurd."""
    support, exact = experiment.support, experiment.get_distribution().probabilities
    exact = exact[support.outcomes.searchsorted(numbers).clip(max=len(support) - 1)]
    return is_outcome(experiment, numbers) * ((1 - uniform_share) * exact + uniform_share / len(support))


def _get_draw_cost(probabilities: Values, counts: Values, outcome_count: float) -> float:
    """Return the cost of one order of the counted draws from a Pólya urn, which adapts to loaded dice."""
    size = 5 * outcome_count
    pairs = zip((size * probabilities[counts > 0]).tolist(), counts[counts > 0].tolist(), strict=True)
    return lgamma(size + counts.sum()) - lgamma(size) - sum(lgamma(a + n) - lgamma(a) for a, n in pairs)


def get_results_cost(experiment: Experiment, numbers: Values) -> float:
    """Return the cost of `numbers` as results of `experiment`."""
    is_valid, exact = is_outcome(experiment, numbers), experiment.get_distribution().probabilities
    outcomes, counts = np.unique(numbers[is_valid], return_counts=True)
    cost = _get_draw_cost(get_probabilities(experiment, outcomes), counts * 1.0, 1 / (exact @ exact))
    return cost + float((get_number_costs(numbers[~is_valid]) + 6).sum())


def get_keys_cost(experiment: Experiment, numbers: Values) -> float:
    """Return the cost of `numbers` as the results of a tally, which ascend or descend with few gaps."""
    ranks = experiment.support.outcomes.searchsorted(numbers)
    probabilities = get_probabilities(experiment, numbers)
    jump_costs = np.where(probabilities, 2 - np.log(probabilities.clip(1e-9)), get_number_costs(numbers) + 6)
    totals = []
    for ordered_ranks in ranks, len(experiment.support) - 1 - ranks:
        steps = np.diff(ordered_ranks, prepend=-1) * (probabilities > 0)
        totals.append(np.select([steps == 1, steps == 2, steps == 3], [0.2, 2, 3], jump_costs).sum())
    return float(min(totals))


def get_total_cost(counts: Values) -> float:
    """Return the cost of the number of trials in a tally."""
    return float(get_number_costs(counts.sum(keepdims=True))[0])


def _get_log_order_count(counts: Values) -> float:
    """Return the logarithm of the number of sequences that have these `counts`."""
    return lgamma(counts.sum() + 1) - sum(map(lgamma, counts + 1))


def get_counts_cost(probabilities: Values, counts: Values) -> float:
    """Return the cost of `counts`, given their total. A tally may list only some of the results."""
    probabilities = probabilities.clip(1e-4)
    coverage, total = probabilities.sum(), counts.sum()
    shares, log_order_count = probabilities / coverage, _get_log_order_count(counts)
    omission_cost = min(7, -total * log(min(coverage, 1)))
    return float(_get_draw_cost(shares, counts, 1 / (shares @ shares)) - log_order_count + omission_cost)


def get_coincidence_cost(experiment: Experiment, keys: Values, counts: Values) -> float:
    """Return the cost of fair dice giving exactly `counts`, which is lowest for the expected ones."""
    probabilities = get_probabilities(experiment, keys, uniform_share=0)
    return float(-counts @ np.log(probabilities.clip(1e-9)) - _get_log_order_count(counts))


def are_expected_counts(
    experiment: Experiment, keys: Values, counts: Values, totals: Sequence[float]
) -> bool:
    """Return whether `counts` are the exact distribution times some N, rounded.

    Rounded counts need not add up to their N, so the `totals` of other counts are tried too.
    """
    probabilities = get_probabilities(experiment, keys, uniform_share=0)
    if probabilities.sum() < 0.9 or counts.sum() < 2:
        return False
    exact = np.outer([counts.sum() / probabilities.sum(), 100, *totals[:50]], probabilities)
    # Every half is rounded by one rule, or else any counts of 0 and 1 would match 0.5 throughout.
    roundings = np.round(exact), np.floor(exact + 0.5 + 1e-9)
    matches = abs(exact - counts) < 0.5 - 1e-9, *(rounded == counts for rounded in roundings)
    return any(match.all(axis=1).any() for match in matches)
