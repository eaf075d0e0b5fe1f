"""Steps on repeated attempts: de Méré's two bets, and waiting for a six."""

from fractions import Fraction

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.i18n import format_count, gettext, pgettext
from dicelab.lessons.figures import FormulaFigure
from dicelab.lessons.question import Question
from dicelab.lessons.sampling import build_example_rows
from dicelab.lessons.step import LessonContext, StepContent
from dicelab.lessons.text import format_superscript
from dicelab.presentation.formatting import format_percent

FIRST_BET = ExpressionExperiment.from_text("count(4d6 = 6) >= 1")
SECOND_BET = ExpressionExperiment.from_text("repeat(24, 2d6 = 12) >= 1")
WAIT_FOR_SIX = ExpressionExperiment.from_text("until(d6 = 6)")
_WAIT_CHOICES = 1, 3, 6


def _get_win_probability(bet: ExpressionExperiment) -> Fraction:
    return bet.get_distribution().get_probability([1])


def _build_complement_formula(miss_probability: Fraction, attempt_count: int) -> FormulaFigure:
    probability = format_percent(1 - miss_probability**attempt_count)
    formula = f"1 − ({miss_probability}){format_superscript(attempt_count)} ≈ {probability}"
    return FormulaFigure(((formula, gettext("1 minus the chance of missing every time")),))


def build_first_bet(context: LessonContext) -> StepContent:
    probability = _get_win_probability(FIRST_BET)
    text = gettext(
        "In the 1650s the Chevalier de Méré bet on at least one six in 4 rolls of a die. Is his chance "
        "4 × 1/6? What do you think it is?"
    )
    explanation = gettext(
        "Adding 1/6 four times counts games with several sixes more than once. He loses only if all 4 rolls "
        "miss, so he wins a little more than half the time."
    )
    question = Question.from_probability(
        probability, format_percent(probability), explanation, _build_complement_formula(Fraction(5, 6), 4)
    )
    return StepContent(text, (build_example_rows(FIRST_BET, context.seed, 3),), question)


def build_second_bet(context: LessonContext) -> StepContent:
    probability, first_probability = map(_get_win_probability, (SECOND_BET, FIRST_BET))
    text = gettext(
        "A double six is 6 times as rare, so he allowed 6 times as many rolls: at least one double six in "
        "24 rolls of two dice. How does this bet compare?"
    )
    choices = (
        (gettext("Better"), probability > first_probability),
        (pgettext("neither better nor worse", "The same"), probability == first_probability),
        (gettext("Worse"), probability < first_probability),
    )
    explanation = gettext(
        "He wins {second} of these bets, against {first} of the first kind. Just under half is enough to "
        "lose money in the long run."
    ).format(second=format_percent(probability), first=format_percent(first_probability))
    reasoning = FormulaFigure(
        (
            ("4 × 1/6 = 2/3", gettext("his rule for one die")),
            ("24 × 1/36 = 2/3", gettext("his rule for two dice")),
        )
    )
    answer_figures = (_build_complement_formula(Fraction(35, 36), 24),)
    return StepContent(text, (reasoning,), Question.from_choices(choices, explanation, answer_figures))


def build_likeliest_wait(context: LessonContext) -> StepContent:
    mode = WAIT_FOR_SIX.get_distribution().mode
    text = gettext(
        "Roll a die until it shows a six. On average that takes 6 rolls. On which roll is the first six "
        "most likely to come?"
    )
    choices = (
        (gettext("Roll {number}").format(number=format_count(number)), number == mode)
        for number in _WAIT_CHOICES
    )
    explanation = gettext(
        "A later roll counts only if all the earlier ones missed, so each bar is 5/6 of the one before. A "
        "few very long waits pull the mean up to 6."
    )
    figure = FormulaFigure(((WAIT_FOR_SIX.text, gettext("the number of rolls, up to the first six")),))
    return StepContent(text, (figure,), Question.from_choices(choices, explanation, ()))
