"""The tests of outcome counts and face counts against fair dice, on which every verdict rests."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dicelab.experiments.experiment import Experiment
from dicelab.probability.arrays import CountArray
from dicelab.probability.die import Die
from dicelab.statistics.chi_square import ChiSquareTest, run_chi_square_test
from dicelab.statistics.chi_square_tail import compute_lower_tail
from dicelab.statistics.p_value import apply_sidak_correction

_TOO_CLOSE_LEVEL = 0.01


@dataclass(frozen=True)
class FairnessTests:
    """A test is absent if there are too few trials for it, or if it does not apply."""

    outcome_test: ChiSquareTest | None
    face_tests: Mapping[Die, ChiSquareTest] = frozendict()  # by kind of die

    @property
    def performed_tests(self) -> list[ChiSquareTest]:
        return [test for test in (self.outcome_test, *self.face_tests.values()) if test]

    @cached_property
    def deciding_test(self) -> ChiSquareTest | None:
        """The test with the smallest calibrated p-value."""
        return min(self.performed_tests, key=lambda test: test.calibrated_p_value, default=None)

    @cached_property
    def p_value(self) -> float | None:
        """The calibrated p-value of `deciding_test`, corrected for the number of tests."""
        if self.deciding_test is None:
            return None
        return apply_sidak_correction(self.deciding_test.calibrated_p_value, len(self.performed_tests))

    @property
    def is_too_close(self) -> bool:
        """Whether the outcome counts are closer to expectation than in 99% of samples of fair dice."""
        test = self.outcome_test
        return test is not None and compute_lower_tail(test.statistic, test.expected) < _TOO_CLOSE_LEVEL


def run_fairness_tests(experiment: Experiment, counts: CountArray, face_counts: CountArray) -> FairnessTests:
    """Test the outcome `counts` and the `face_counts` (zeros if no faces were recorded) against fair dice."""
    outcome_test = run_chi_square_test(
        experiment.support, counts, experiment.get_distribution().probabilities
    )
    die_kinds = experiment.die_kinds
    if not experiment.can_test_faces or not face_counts.any():
        return FairnessTests(outcome_test)
    face_tests = {}
    section_ends = np.cumsum([len(die.distinct_values) for die in die_kinds])
    for die, value_counts in zip(die_kinds, np.split(face_counts, section_ends[:-1]), strict=True):
        probabilities = np.divide(die.value_multiplicities, die.side_count)
        if test := run_chi_square_test(die.distinct_values, value_counts, probabilities):
            face_tests[die] = test
    return FairnessTests(outcome_test, face_tests)
