from itertools import product
from math import exp, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelab.experiments import create_experiment
from dicelab.lab.rolls import Rolls
from dicelab.lab.similarity import (
    Fingerprint,
    compute_edit_distance,
    generate_prefix_distances,
    measure_similarity,
)

SUM = create_experiment("sum")
OUTCOMES = st.lists(st.integers(2, 5), max_size=80)


def compute_reference_distances(pattern, text):
    """Return the last row of the Wagner-Fischer table."""
    row = list(range(len(text) + 1))
    for row_index, symbol in enumerate(pattern, 1):
        previous, row = row, [row_index]
        for index, other in enumerate(text):
            row.append(min(row[-1] + 1, previous[index + 1] + 1, previous[index] + (symbol != other)))
    return row


@given(OUTCOMES, OUTCOMES)
def test_edit_distances_equal_those_of_dynamic_programming(first, second):
    expected = compute_reference_distances(first, second)
    assert (
        compute_edit_distance(Rolls.from_arrays(SUM, first), Rolls.from_arrays(SUM, second)) == expected[-1]
    )
    if first:
        assert list(generate_prefix_distances(first, second)) == expected


def test_distant_corrections_in_a_very_long_sequence_are_counted():
    outcomes = np.random.default_rng(1).integers(3, 13, 200_000)
    corrected = np.concatenate([[2], outcomes[1:-1], [2]])
    assert compute_edit_distance(Rolls.from_arrays(SUM, outcomes), Rolls.from_arrays(SUM, corrected)) == 2


@pytest.mark.parametrize("outcomes", [[3] * 6, [2, 4, 2, 2, 4, 4], [3, 2, 3, 4, 3, 3]])
def test_evidence_bounds_the_exact_probability_of_a_match_as_close(outcomes):
    coins, probabilities = create_experiment("sum", 2, 2), {2: 0.25, 3: 0.5, 4: 0.25}
    fingerprint = Fingerprint(Rolls.from_arrays(coins, outcomes))
    comparisons = [
        (
            measure_similarity(fingerprint, Fingerprint(Rolls.from_arrays(coins, other))),
            prod(map(probabilities.get, other)),
        )
        for other in product(probabilities, repeat=len(outcomes))
    ]
    for similarity in {similarity for similarity, _ in comparisons}:
        exact = sum(p for other, p in comparisons if other.edit_fraction <= similarity.edit_fraction)
        assert exact <= exp(-similarity.evidence) * (1 + 1e-9)
