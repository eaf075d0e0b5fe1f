"""Questions, and the feedback on a prediction."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from dicelab.errors import InputError
from dicelab.i18n import gettext, localize_number, pgettext
from dicelab.lessons.figures import LessonFigure, LessonFigures
from dicelab.number_parsing import parse_decimal
from dicelab.presentation.formatting import Number

_NUMBER_PATTERN = r"(\d(?:[\d.,'’]| (?=\d{3})){0,24}|[.,]\d{1,24})"
_VERY_CLOSE_RELATIVE_ERROR, _CLOSE_RELATIVE_ERROR = Fraction(1, 50), Fraction(1, 8)


class Choice(NamedTuple):
    label: str
    is_correct: bool


@dataclass(frozen=True)
class Question:
    """Asks for one of `choices` or, if there are none, for the number `value`."""

    answer: str
    explanation: str
    value: Number = 0
    choices: tuple[Choice, ...] = ()
    figures: LessonFigures | None = None  # replace the step's figures once the answer is revealed
    is_probability: bool = False
    custom_grader: Callable[[Fraction], str] | None = None  # replaces grading by relative error

    @classmethod
    def from_choices(
        cls, choices: Iterable[tuple[str, bool]], explanation: str, figures: LessonFigures | None = None
    ) -> Question:
        options = tuple(map(Choice._make, choices))
        separator = pgettext("between alternatives", " or ")
        answer = separator.join(choice.label for choice in options if choice.is_correct)
        return cls(answer, explanation, choices=options, figures=figures)

    @classmethod
    def from_probability(
        cls, value: Number, answer: str, explanation: str, *figures: LessonFigure
    ) -> Question:
        """Ask for the probability `value`, and reveal it as `answer` with `figures`."""
        return cls(answer, explanation, value, figures=figures, is_probability=True)

    @property
    def solution(self) -> tuple[Number, tuple[bool, ...]]:
        """What a prediction is graded against. Feedback is valid only while this is unchanged."""
        return self.value, tuple(choice.is_correct for choice in self.choices)

    def grade_choice(self, index: int | None) -> str:
        """Return the feedback on choice `index`, or an empty string if it is None."""
        if index is None:
            return ""
        template = (
            gettext("You said “{choice}”: right!")
            if self.choices[index].is_correct
            else gettext("You said “{choice}”: not this time.")
        )
        return template.format(choice=self.choices[index].label)

    def grade_prediction(self, text: str) -> str:
        """Return the feedback on a typed prediction, or an empty string if `text` is blank."""
        if not text.strip():
            return ""
        prediction, value = parse_prediction(text), Fraction(self.value)
        if self.custom_grader:
            return self.custom_grader(prediction)
        if self.is_probability and not 0 <= prediction <= 1:
            raise InputError(gettext("A chance is from 0 to 1. For a percentage, add %."))
        error = abs(prediction - value)
        if error == 0:
            template = gettext("You said {prediction}: right!")
        elif error <= _VERY_CLOSE_RELATIVE_ERROR * abs(value):
            template = gettext("You said {prediction}: very close!")
        elif error <= _CLOSE_RELATIVE_ERROR * abs(value):
            template = gettext("You said {prediction}: close.")
        elif prediction > value:
            template = gettext("You said {prediction}: too high.")
        else:
            template = gettext("You said {prediction}: too low.")
        return template.format(prediction=text.strip())


def parse_prediction(text: str) -> Fraction:
    """Parse '2.5', '2,5', '1/6', '17%' or '1 in 1,000'. Raise `InputError` for anything else."""
    ratio_words = pgettext("typed ratio: 1 in 4", "in"), pgettext("typed ratio: 1 out of 4", "out of")
    ratio_pattern = "|".join(map(re.escape, ("/", *ratio_words)))
    pattern = rf"([-−]?){_NUMBER_PATTERN} ?(?:(%)|(?:{ratio_pattern}) ?{_NUMBER_PATTERN})?"
    message = gettext("Type a number, such as 3, {decimal}, 1/4 or 25%.")
    error = InputError(message.format(decimal=localize_number("2.5")))
    match = re.fullmatch(pattern, " ".join(text.lower().split()))
    if not match:
        raise error
    minus_sign, numerator, percent_sign, denominator = match.groups()
    try:
        number = parse_decimal(numerator) / (100 if percent_sign else parse_decimal(denominator or "1"))
    except ValueError, ZeroDivisionError:
        raise error from None
    return -number if minus_sign else number
