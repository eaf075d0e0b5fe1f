"""Try first, then check: a team's statistics stay hidden until its own answer is correct or it gives up."""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum, auto
from fractions import Fraction
from math import sqrt
from typing import NamedTuple

import numpy as np

from dicelab.errors import InputError
from dicelab.i18n import gettext, localize_number
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.editor import LabSettings
from dicelab.lab.rolls import Rolls, Team
from dicelab.number_parsing import parse_decimal

_DECIMAL_PATTERN = re.compile(r"(\d{1,30}|(?=[.,]\d))(?:[.,](\d{0,20}))?")
_GROUPED_PATTERN = re.compile(r"[1-9]\d{0,2}(?:,\d{3}){1,9}(?:\.(\d{0,20}))?")
_FRACTION_PATTERN = re.compile(r"\d{1,30}/[1-9]\d{0,29}")


class Quantity(StrEnum):
    """A statistic that students calculate. The values are stored names, and the IDs of summary rows."""

    MEAN = auto()
    DEVIATION_SUM = auto()
    VARIANCE = auto()


type Quantities = frozenset[Quantity]


class Diagnosis(StrEnum):
    """The result of checking an answer. If several members apply, the earliest is reported."""

    CORRECT = auto()
    ROUNDING_REMAINDER = auto()  # a correct sum of deviations from a rounded mean
    DIVIDED_BY_N = auto()
    DIVIDED_BY_N_MINUS_ONE = auto()
    NOT_DIVIDED = auto()
    STANDARD_DEVIATION = auto()
    DEVIATIONS_FROM_EXACT_MEAN = auto()
    SIGNS_DROPPED = auto()
    SQUARED_DEVIATIONS = auto()
    EXACT_VALUE = auto()
    TOO_FEW_DIGITS = auto()
    INCORRECT = auto()

    @property
    def is_correct(self) -> bool:
        return self in (Diagnosis.CORRECT, Diagnosis.ROUNDING_REMAINDER)


class _Answer(NamedTuple):
    value: Fraction
    resolution: Fraction  # the unit of the last typed digit; 0 for a fraction

    def is_rounded_from(self, value: Fraction) -> bool:
        return 2 * abs(self.value - value) <= self.resolution

    def is_close_to(self, value: Fraction) -> bool:
        """Allow an error of 0.01, but at most 1% and at least 0.02% of `value`."""
        tolerance = max(min(Fraction(1), abs(value)) / 100, abs(value) / 5000)
        return abs(self.value - value) <= tolerance


def get_hidden_quantities(settings: LabSettings, team: Team) -> Quantities:
    """Return the quantities that `team` has yet to calculate. A change of its rolls hides all again."""
    if not settings.self_check_enabled:
        return frozenset()
    signature = _get_signature(team)
    return frozenset(
        quantity
        for quantity in Quantity
        if team.rolls.trial_count > (quantity is Quantity.VARIANCE)
        and settings.revealed_quantities.get(_get_key(team, quantity)) != signature
    )


def find_checked_team(data: DataSet) -> Team | None:
    """Return the team whose statistics equal those of `data`: itself, or the only one in a class."""
    teams = [team for team in data.teams if team.rolls.trial_count]
    return teams[0] if len(teams) == 1 and data.kind in (DataSetKind.TEAM, DataSetKind.CLASS) else None


def get_data_set_hidden_quantities(settings: LabSettings, data: DataSet) -> Quantities:
    team = find_checked_team(data) if settings.self_check_enabled else None
    return get_hidden_quantities(settings, team) if team else frozenset()


def add_revealed_quantity(settings: LabSettings, team: Team, quantity: Quantity) -> Mapping[str, str]:
    """Return `settings.revealed_quantities` with `quantity` revealed for the current rolls of `team`."""
    return frozendict({**settings.revealed_quantities, _get_key(team, quantity): _get_signature(team)})


def check_answer(rolls: Rolls, quantity: Quantity, text: str) -> Diagnosis:
    """Compare `text` with `quantity`. Raise `InputError` if `text` is no number or there are too few rolls.

    '6,972' is checked both with a decimal comma and with a thousands separator.
    """
    if rolls.trial_count <= (quantity is Quantity.VARIANCE):
        raise InputError(gettext("There are too few results to calculate this."))
    if not (answers := list(_parse_answers(text))):
        message = gettext("Type a number, like {decimal} or 251/36.")
        raise InputError(message.format(decimal=localize_number("6.97")))
    candidates = list(_iterate_candidates(rolls, quantity))
    return min((_diagnose_answer(answer, candidates) for answer in answers), key=list(Diagnosis).index)


def _get_key(team: Team, quantity: Quantity) -> str:
    return f"{quantity} {team.persistent_id or team.name}"


def _get_signature(team: Team) -> str:
    statistics = team.rolls.statistics
    return f"{statistics.trial_count} {statistics.total} {statistics.total_of_squares}"


def _parse_answers(text: str) -> Iterator[_Answer]:
    text = "".join(text.split())
    sign = -1 if text.startswith(("-", "−", "–")) else 1
    digits = text[1:] if sign < 0 else text.removeprefix("+")
    if match := _DECIMAL_PATTERN.fullmatch(digits):
        yield _Answer(sign * Fraction(digits.replace(",", ".")), Fraction(1, 10 ** len(match[2] or "")))
    if match := _GROUPED_PATTERN.fullmatch(digits):
        yield _Answer(sign * parse_decimal(digits), Fraction(1, 10 ** len(match[1] or "")))
    if _FRACTION_PATTERN.fullmatch(digits):
        yield _Answer(sign * Fraction(digits), Fraction(0))


def _diagnose_answer(answer: _Answer, candidates: Iterable[tuple[Diagnosis, Fraction]]) -> Diagnosis:
    """Return the first candidate that matches every typed digit, or else the first within tolerance."""
    (_, correct_value), *_ = candidates = list(candidates)
    close = [(diagnosis, value) for diagnosis, value in candidates if answer.is_close_to(value)]
    if matches := [each for each in close if answer.is_rounded_from(each[1])] or close:
        return matches[0][0]
    if answer.is_rounded_from(correct_value) and correct_value:
        return Diagnosis.TOO_FEW_DIGITS
    rounded = (diagnosis for diagnosis, value in candidates if answer.is_rounded_from(value))
    return next(
        (each for each in rounded if answer.resolution < 1 and not each.is_correct), Diagnosis.INCORRECT
    )


def _iterate_candidates(rolls: Rolls, quantity: Quantity) -> Iterator[tuple[Diagnosis, Fraction]]:
    """Yield the correct value, and then the value that each common mistake gives."""
    statistics, exact = rolls.statistics, rolls.experiment.get_distribution()
    count, total = statistics.trial_count, Fraction(statistics.total)
    mean = total / count
    squares = statistics.total_of_squares - total * mean
    match quantity:
        case Quantity.MEAN:
            yield Diagnosis.CORRECT, mean
            yield Diagnosis.EXACT_VALUE, exact.mean
            yield Diagnosis.DIVIDED_BY_N_MINUS_ONE, total / max(count - 1, 1)
            yield Diagnosis.NOT_DIVIDED, total
        case Quantity.DEVIATION_SUM:
            yield Diagnosis.CORRECT, Fraction(0)
            yield Diagnosis.DEVIATIONS_FROM_EXACT_MEAN, total - count * exact.mean
            for scale in 10, 100, 1000, 10_000:
                for scaled_mean in mean * scale // 1, -(-mean * scale // 1):
                    yield Diagnosis.ROUNDING_REMAINDER, total - count * Fraction(scaled_mean, scale)
            distances = np.abs(rolls.experiment.support.outcomes - float(mean))
            yield Diagnosis.SIGNS_DROPPED, Fraction(float(distances @ rolls.counts))
            yield Diagnosis.SQUARED_DEVIATIONS, squares
        case Quantity.VARIANCE:
            squares_from_exact_mean = squares + count * (mean - exact.mean) ** 2
            yield Diagnosis.CORRECT, squares / (count - 1)
            yield Diagnosis.DIVIDED_BY_N, squares / count
            for divisor in count - 1, count:
                yield Diagnosis.STANDARD_DEVIATION, Fraction(sqrt(squares / divisor))
                yield Diagnosis.DEVIATIONS_FROM_EXACT_MEAN, squares_from_exact_mean / divisor
            yield Diagnosis.NOT_DIVIDED, squares
            yield Diagnosis.EXACT_VALUE, exact.variance
