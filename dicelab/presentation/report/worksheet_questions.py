"""The lessons' questions in a form for paper: for any experiment, and without reference to the screen."""

from fractions import Fraction
from typing import NamedTuple

from dicelab.experiments.experiment import Experiment
from dicelab.i18n import format_count, gettext
from dicelab.presentation.dice_text import format_dice
from dicelab.presentation.experiment_text import format_trial_count
from dicelab.presentation.formatting import (
    format_equation,
    format_exact,
    format_exact_probability,
    format_expected_count,
    format_number,
    format_probability,
    format_range,
    format_scientific,
)
from dicelab.probability.distribution import Distribution
from dicelab.statistics.binomial import Binomial
from dicelab.statistics.tolerance import StandardDeviationTolerance

_STREAK_LENGTH = 10


class WorksheetQuestion(NamedTuple):
    text: str
    answer: str


def build_questions(
    experiment: Experiment, exact: Distribution, trial_count: int, *, is_fair: bool
) -> list[WorksheetQuestion]:
    """Return the questions. They name the quartiles of `exact`, because its mode is an answer."""
    central_range = exact.get_central_range(0.25)
    outcome, outcomes = central_range[0], exact.support.select_range(central_range)
    probability, range_probability = exact.get_probability([outcome]), exact.get_probability(outcomes)
    binomial, streak = Binomial(trial_count, probability), probability**_STREAK_LENGTH
    accepted = StandardDeviationTolerance(Fraction(2)).get_accepted_counts(binomial) or [round(binomial.mean)]
    fields = {
        "outcome": format_count(outcome),
        "first": format_count(outcomes[0]),
        "last": format_count(outcomes[-1]),
        "length": format_count(_STREAK_LENGTH),
        "trials": format_trial_count(experiment, trial_count),
        "count": format_count(trial_count),
        "p_equation": format_equation(
            "p", format_exact_probability(probability, rounded=exact.is_approximate)
        ),
        "range_probability": format_exact_probability(range_probability, rounded=exact.is_approximate),
        "streak_probability": format_scientific(streak, 3) if streak < 0.999 else format_probability(streak),
        "expected": format_expected_count(binomial.mean),
        "spread": format_number(binomial.standard_deviation, 2),
        "accepted": format_range(accepted[0], accepted[-1]),
    }
    templates = [
        (
            gettext("Add up the chances of all the results. What do you get, and why?"),
            gettext("The total is 1. Every trial has exactly one result, so one of them is certain."),
        ),
        (
            gettext("What is the chance of a result from {first} to {last}, both included?"),
            gettext("{range_probability}. A trial cannot have two results, so add their chances."),
        ),
        (
            gettext(
                "What is the chance that the next {length} results are all {outcome}? "
                "If that has just happened, what is the chance of one more?"
            ),
            gettext(
                "One has the chance {p_equation}. Multiply {length} factors of p: {streak_probability}. "
                "One more still has the chance p, because dice have no memory."
            ),
        ),
        (
            gettext("How many results of {outcome} do you expect in {trials}? Is your count close enough?"),
            gettext(
                "N·p = {expected}, with a standard deviation of √(N·p·(1 − p)) = {spread}. "
                "Within two standard deviations: {accepted}."
            ),
        ),
        (
            gettext("Would other results give another sum of deviations? Explain."),
            gettext("No, it is always 0. Taking the mean away N times takes away the whole total."),
        ),
        (
            gettext(
                "If you divided by N instead of N − 1, is the variance too small or too large on average?"
            ),
            gettext("Too small. A sample lies closer to its own mean than to the exact mean."),
        ),
    ]
    if len(outcomes) == 1:
        del templates[1]
    questions = [
        WorksheetQuestion(text.format(**fields), answer.format(**fields)) for text, answer in templates
    ]
    return [*(_build_topic_questions(experiment) if is_fair else ()), *questions]


def _build_topic_questions(experiment: Experiment) -> list[WorksheetQuestion]:
    side_count, dice = experiment.side_count, format_dice(experiment.dice_count, experiment.side_count)
    face_count = side_count // 2
    fields = {
        "dice": dice,
        "sides": format_count(side_count),
        "faces": format_count(face_count),
        "dice_count": format_count(experiment.dice_count),
        "threshold": format_count(side_count - face_count + 1),
        "probability": format_exact(Fraction(face_count, side_count) ** experiment.dice_count),
        "share": format_number(Fraction(experiment.dice_count, side_count), 2),
    }
    match experiment.key:
        case "min":
            text = gettext("With {dice}, what is the chance that the lowest is {threshold} or more?")
            answer = gettext(
                "Every die must be, so multiply: ({faces}/{sides})^{dice_count} = {probability}."
            )
        case "max":
            text = gettext("With {dice}, what is the chance that the highest is {faces} or less?")
            answer = gettext(
                "Every die must be, so multiply: ({faces}/{sides})^{dice_count} = {probability}."
            )
        case "tenzi":
            text = gettext("Each face shows {share} times on average. Why is your mean different?")
            answer = gettext("You keep whichever face was luckiest, so you never set aside fewer than that.")
        case "tenzi-game":
            text = gettext("One die is left to match. How many rolls does it take, on average?")
            answer = gettext("{sides}, because each roll matches with the chance 1/{sides}.")
        case _:
            return []
    return [WorksheetQuestion(text.format(**fields), answer.format(**fields))]
