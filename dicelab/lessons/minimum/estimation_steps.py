"""Steps that estimate the mean of the minimum by simulation, and examine its 95% interval."""

from fractions import Fraction

from dicelab.experiments.extremes import Minimum
from dicelab.experiments.trial import DiceFrame
from dicelab.i18n import format_count, gettext
from dicelab.lessons.figures import DiceRowsFigure, FormulaFigure
from dicelab.lessons.minimum.derivation_steps import get_minimum_experiment
from dicelab.lessons.question import Question
from dicelab.lessons.sampling import build_captioned_frame, build_coverage_content, build_example_rows
from dicelab.lessons.step import LessonContext, StepContent
from dicelab.lessons.text import format_addition
from dicelab.presentation.formatting import format_decimal, format_exact, format_number
from dicelab.presentation.summary import format_mean_with_margin, get_margin_decimals, round_half_up

THREE_DICE = Minimum(3)
TRIAL_COUNT = 100_000
_EXAMPLE_TRIALS = (4, 6, 5), (1, 2, 1), (5, 5, 4)


def build_worked_example(context: LessonContext) -> StepContent:
    rows = tuple(
        (gettext("Trial {number}").format(number=number), build_captioned_frame(THREE_DICE, faces))
        for number, faces in enumerate(_EXAMPLE_TRIALS, 1)
    )
    outcomes = list(map(min, _EXAMPLE_TRIALS))
    mean = Fraction(sum(outcomes), len(outcomes))
    explanation = gettext("({terms}) ÷ 3 = {mean}. But so few trials say little about the long run.").format(
        terms=format_addition(outcomes), mean=format_number(mean)
    )
    return StepContent(
        gettext(
            "Roll 3 dice and keep only the lowest. Here are 3 trials. What is the mean of their results?"
        ),
        (DiceRowsFigure(tuple((heading, DiceFrame(frame.faces, caption="")) for heading, frame in rows)),),
        Question(format_exact(mean), explanation, mean, figures=(DiceRowsFigure(rows),)),
    )


def build_long_run_mean(context: LessonContext) -> StepContent:
    mean = THREE_DICE.get_distribution().mean
    text = gettext("One die averages {mean}. What will the lowest of 3 dice average over {count} trials?")
    explanation = gettext(
        "One low die is enough to pull the result down, so low results are far more common than high ones. "
        "But a simulation only estimates the mean. How far can we trust it?"
    )
    return StepContent(
        text.format(mean=format_decimal(3.5, 1), count=format_count(TRIAL_COUNT)),
        (build_example_rows(THREE_DICE, context.seed, 4),),
        Question(
            gettext("About {value}").format(value=format_decimal(mean, 2)), explanation, mean, figures=()
        ),
    )


def build_interval(context: LessonContext) -> StepContent:
    statistics = context.simulation.statistics
    if statistics.mean is None or statistics.margin_of_error is None:
        return StepContent(
            gettext(
                "A simulated mean is only an estimate. Simulate some trials to see how far off it may be."
            )
        )
    decimals = get_margin_decimals(statistics)
    # Rounded first, so that the displayed bounds equal the displayed mean ± the displayed margin.
    mean = round_half_up(statistics.mean, decimals)
    margin = round_half_up(statistics.margin_of_error, decimals)
    estimate = format_mean_with_margin(statistics)
    bounds = gettext("{first} to {last}").format(
        first=format_decimal(mean - margin, decimals), last=format_decimal(mean + margin, decimals)
    )
    text = gettext(
        "These N = {count} trials have a spread (standard deviation) of s = {spread}. Go 2·s/√N each side of "
        "their mean. With many trials, an interval like this contains the exact mean about 95% of the time."
    ).format(count=format_count(statistics.trial_count), spread=format_decimal(statistics.standard_deviation))
    lines = (estimate, gettext("mean ± 2·s/√N")), (bounds, gettext("the 95% interval"))
    return StepContent(text, (FormulaFigure(lines),))


def build_coverage(context: LessonContext) -> StepContent:
    return build_coverage_content(get_minimum_experiment(context), context.seed)
