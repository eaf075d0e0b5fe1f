"""Steps on the probabilities of two dice: the outcome grid, the triangle and streaks."""

from dataclasses import replace
from fractions import Fraction
from itertools import cycle, islice

import numpy as np

from dicelab.errors import InputError
from dicelab.experiments.sums import Sum
from dicelab.experiments.trial import DiceFrame
from dicelab.i18n import format_count, gettext, ngettext
from dicelab.lessons.figures import DiceRowsFigure, FormulaFigure, TableFigure
from dicelab.lessons.question import Question
from dicelab.lessons.sampling import count_streak_continuations, simulate_outcomes
from dicelab.lessons.step import LessonContext, StepContent
from dicelab.lessons.sums.two_dice import (
    DISTRIBUTION,
    EXACT_STEMS,
    HALF_WIDTH,
    HALF_WIDTH_ARROW,
    MODE,
    MODE_PROBABILITY,
    PROBABILITIES,
    SUMS,
    TRIANGLE_LEFT,
    TRIANGLE_RIGHT,
    TWO_DICE,
    build_sum_axis,
    build_triangle,
    count_combinations,
)
from dicelab.lessons.text import format_addition, format_superscript
from dicelab.presentation.chart_spec import Axis, Bars, ChartSpec, ColorRole, Intervals, ReferenceLine, Scale
from dicelab.presentation.formatting import format_exact, join_numbers
from dicelab.presentation.outcome_grid import OutcomeGrid

MIDDLE_SUMS = range(5, 10)
_STREAK_LENGTH = 10
_MAX_SIMULATED_STREAK_LENGTH = 6  # each additional seven needs six times as many rolls
_STREAK_BLOCK_COUNT, _STREAK_BLOCK_SIZE = 30, 1_000_000
_SECONDS_PER_DAY = 24 * 60 * 60
_GRID, _BLANK_GRID = OutcomeGrid(Sum(2)), OutcomeGrid(Sum(2), is_blank=True)
_OUTLINED_BARS = Bars(SUMS, PROBABILITIES, color=ColorRole.TEXT, width=1, is_outlined=True)


def _grade_bet(total: Fraction) -> str:
    if total.denominator != 1 or int(total) not in SUMS:
        raise InputError(gettext("Two dice add up to a whole number from 2 to 12."))
    count = count_combinations(int(total))
    template = (
        gettext("You bet on {total}: the best bet!")
        if total == MODE
        else ngettext(
            "You bet on {total}: it wins {count} time in 36.",
            "You bet on {total}: it wins {count} times in 36.",
            count,
        )
    )
    return template.format(total=total, count=count)


def build_best_bet(context: LessonContext) -> StepContent:
    explanation = gettext(
        "The dice can land in 36 equally likely ways, and 6 of them make 7. No other sum has as many: a sum "
        "of 2 has only 1 way."
    )
    return StepContent(
        gettext("Roll two dice and add them. Which sum would you bet on?"),
        (_BLANK_GRID,),
        Question(str(MODE), explanation, MODE, figures=(_GRID,), custom_grader=_grade_bet),
    )


def build_combinations(context: LessonContext) -> StepContent:
    text = gettext(
        "Each cell is one way for the dice to land; 1-2 and 2-1 are different ways. Choose a bar or a cell "
        "to highlight its sum. Then roll: the latest roll gets a ring."
    )
    return StepContent(text, (OutcomeGrid(Sum(2, context.experiment.side_count)),))


def build_ideal_rolls(context: LessonContext) -> StepContent:
    text = gettext(
        "If each combination came up exactly once, 36 rolls would give the outlined bars: {counts}. Dice "
        "almost never do that. How near did these come?"
    ).format(counts=join_numbers(map(str, DISTRIBUTION.weights)))
    return StepContent(text, overlay=(replace(_OUTLINED_BARS, name=gettext("Ideal 36 rolls")),))


def build_total_probability(context: LessonContext) -> StepContent:
    total = DISTRIBUTION.get_probability(SUMS)
    chart = ChartSpec(
        (EXACT_STEMS,), build_sum_axis(), Axis(scale=Scale.PERCENT), title=gettext("The chance of each sum")
    )
    labeled_chart = replace(
        chart,
        title=gettext("The chance of each sum, and its ways out of 36"),
        series=(replace(EXACT_STEMS, labels=tuple(map(str, DISTRIBUTION.weights))),),
    )
    explanation = gettext(
        "The ways add up to 36 out of 36. Every roll has exactly one sum, so it is certain that one of them "
        "comes up."
    )
    return StepContent(
        gettext("Add up the chances of all the sums from 2 to 12. What do you get?"),
        (chart,),
        Question(format_exact(total), explanation, total, figures=(labeled_chart,)),
    )


def build_middle_range(context: LessonContext) -> StepContent:
    probability = DISTRIBUTION.get_probability(MIDDLE_SUMS)
    counts = list(map(count_combinations, MIDDLE_SUMS))
    explanation = gettext(
        "A roll cannot have two sums, so add their ways: {terms} = {total} of the 36 cells."
    ).format(terms=format_addition(counts), total=sum(counts))
    return StepContent(
        gettext("What is the chance of a sum from 5 to 9, both included?"),
        (_BLANK_GRID,),
        Question.from_probability(probability, format_exact(probability), explanation, _GRID),
    )


def build_triangle_formula(context: LessonContext) -> StepContent:
    denominator, domain = HALF_WIDTH / MODE_PROBABILITY, gettext("from {first} to {last}")
    lines = (
        (f"P(x) = (x − {TRIANGLE_LEFT}) / {denominator}", domain.format(first=TRIANGLE_LEFT, last=MODE)),
        (f"P(x) = ({TRIANGLE_RIGHT} − x) / {denominator}", domain.format(first=MODE, last=TRIANGLE_RIGHT)),
    )
    text = gettext(
        "The exact chances lie on a triangle. It is zero at 1 and 13, and peaks at 7, where the chance is "
        "1/6. The distance from the middle to either end is its half-width, a = 6."
    )
    return StepContent(
        text,
        (FormulaFigure(lines),),
        overlay=(
            replace(build_triangle(), is_filled=False),
            replace(HALF_WIDTH_ARROW, is_double_headed=True),
        ),
    )


def build_triangle_area(context: LessonContext) -> StepContent:
    base = TRIANGLE_RIGHT - TRIANGLE_LEFT
    area = base * MODE_PROBABILITY / 2
    height_label = gettext("height {height}").format(height=MODE_PROBABILITY)
    triangle = replace(build_triangle(), labels=("", height_label, ""))
    chart = ChartSpec((triangle, HALF_WIDTH_ARROW), build_sum_axis(), title=gettext("The triangle"))
    base_arrow = replace(
        HALF_WIDTH_ARROW,
        start=TRIANGLE_LEFT,
        label=gettext("base {base}").format(base=base),
        is_double_headed=True,
    )
    bars = replace(_OUTLINED_BARS, name=gettext("Chance of each sum"))
    formula = f"½ × {base} × {MODE_PROBABILITY} = {area}", gettext("half of base × height")
    explanation = gettext(
        "It matches the total of the chances. Each bar is 1 wide, and the corner that sticks out of the "
        "triangle just fills a gap inside it."
    )
    answer_figures = replace(chart, series=(triangle, bars, base_arrow)), FormulaFigure((formula,))
    return StepContent(
        gettext("What is the area under the triangle?"),
        (chart,),
        Question(format_exact(area), explanation, area, figures=answer_figures),
    )


def _build_streak_rows(seven_count: int) -> DiceRowsFigure:
    """Return `seven_count` rolls of seven, padded with blank dice to the streak length."""
    rolls = [*islice(cycle(_GRID.get_combinations([MODE])), seven_count)]
    rolls += [(0, 0)] * (_STREAK_LENGTH - seven_count)
    return DiceRowsFigure(
        tuple(
            (gettext("Roll {number}").format(number=number), DiceFrame(faces, caption=""))
            for number, faces in enumerate(rolls, 1)
        )
    )


def _format_one_in(probability: Fraction) -> str:
    return gettext("1 in {count}").format(count=format_count(int(1 / probability)))


def build_streak_probability(context: LessonContext) -> StepContent:
    probability = MODE_PROBABILITY**_STREAK_LENGTH
    rows = [
        (str(n), f"({MODE_PROBABILITY}){format_superscript(n)}", _format_one_in(MODE_PROBABILITY**n))
        for n in range(1, _STREAK_LENGTH + 1)
    ]
    table = TableFigure((gettext("Sevens"), gettext("Multiply"), gettext("Chance")), rows)
    explanation = gettext(
        "No roll affects the next, so each extra seven multiplies the chance by 1/6. At one try a second, "
        "day and night, it would happen about once in {count} days."
    ).format(count=format_count(round(1 / probability / _SECONDS_PER_DAY)))
    return StepContent(
        gettext("What is the chance that the next 10 rolls are all sevens?"),
        (_build_streak_rows(_STREAK_LENGTH),),
        Question.from_probability(probability, _format_one_in(probability), explanation, table),
    )


def build_gamblers_fallacy(context: LessonContext) -> StepContent:
    roll_counts, seven_counts = np.sum(
        [
            count_streak_continuations(
                simulate_outcomes(TWO_DICE, context.seed, _STREAK_BLOCK_SIZE, block) == MODE,
                _MAX_SIMULATED_STREAK_LENGTH,
            )
            for block in range(_STREAK_BLOCK_COUNT)
        ],
        axis=0,
    ).T
    lengths, proportions, p = range(len(roll_counts)), seven_counts / roll_counts, float(MODE_PROBABILITY)
    margins = 2 * np.sqrt(p * (1 - p) / roll_counts)
    low, high = tuple(proportions - margins), tuple(proportions + margins)
    chart = ChartSpec(
        (
            Bars(lengths, tuple(proportions), name=gettext("Simulated")),
            Intervals(lengths, low, high, name=gettext("95% error bar")),
            ReferenceLine(
                p, name=gettext("Exact: {value}").format(value=MODE_PROBABILITY), color=ColorRole.EXACT
            ),
        ),
        Axis(gettext("Sevens in a row just before"), Scale.DISCRETE),
        Axis(scale=Scale.PERCENT, include=(1.5 * p,)),
        title=gettext("How often a seven came next, in {count} rolls").format(
            count=format_count(int(roll_counts[0]))
        ),
    )
    explanation = gettext(
        "Dice have no memory. Thinking that another sum is “due” is the gambler’s fallacy. Long streaks are "
        "rare: the last bar is based on only {count} rolls, so its error bar is the longest."
    ).format(count=format_count(int(roll_counts[-1])))
    return StepContent(
        gettext("You have just rolled 9 sevens in a row with fair dice. What is the chance of another?"),
        (_build_streak_rows(_STREAK_LENGTH - 1),),
        Question.from_probability(MODE_PROBABILITY, format_exact(MODE_PROBABILITY), explanation, chart),
    )
