"""The classification of a p-value into verdict levels. No level states that dice are fair."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from dicelab.statistics.p_value import SIGNIFICANCE_LEVEL, apply_sidak_correction

# Stricter than SIGNIFICANCE_LEVEL, at which one fair class in twenty would have a flagged team.
CLASS_SIGNIFICANCE_LEVEL = 0.01
STRONG_SIGNIFICANCE_LEVEL = 0.001


class VerdictLevel(IntEnum):
    """The lowercase names are the `level` values of the JSON output."""

    TOO_FEW = 0
    NO_SIGN = 1
    MAY_BE_LUCK = 2  # significant alone, but not after correction for the number of teams
    UNUSUAL = 3
    STRONG = 4


@dataclass(frozen=True)
class Verdict:
    """The verdict on one of `team_count` data sets. `p_value` is None if it has too few trials to test."""

    p_value: float | None
    team_count: int = 1

    @cached_property
    def adjusted_p_value(self) -> float | None:
        """The probability that at least one team reaches `p_value` if all have fair dice."""
        return None if self.p_value is None else apply_sidak_correction(self.p_value, self.team_count)

    @cached_property
    def level(self) -> VerdictLevel:
        p_value, adjusted_p_value = self.p_value, self.adjusted_p_value
        if p_value is None or adjusted_p_value is None:
            return VerdictLevel.TOO_FEW
        if adjusted_p_value < STRONG_SIGNIFICANCE_LEVEL:
            return VerdictLevel.STRONG
        if adjusted_p_value < (CLASS_SIGNIFICANCE_LEVEL if self.team_count > 1 else SIGNIFICANCE_LEVEL):
            return VerdictLevel.UNUSUAL
        return VerdictLevel.MAY_BE_LUCK if p_value < SIGNIFICANCE_LEVEL else VerdictLevel.NO_SIGN

    @property
    def is_flagged(self) -> bool:
        return self.level >= VerdictLevel.UNUSUAL
