"""Steps on deviations, their squares, and the variance."""

from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from math import copysign
from random import Random

import numpy as np

from dicelab.i18n import gettext
from dicelab.lessons.figures import FormulaFigure, NumericText, TableFigure
from dicelab.lessons.question import Question
from dicelab.lessons.sampling import draw_samples, simulate_samples
from dicelab.lessons.step import LessonContext, StepContent
from dicelab.lessons.sums.two_dice import (
    COMBINATION_COUNT,
    DISTRIBUTION,
    EXACT_STEMS,
    HALF_WIDTH_ARROW,
    SUMS,
    TRIANGLE_VARIANCE,
    TWO_DICE,
    build_sum_axis,
    build_triangle,
)
from dicelab.lessons.text import format_addition
from dicelab.presentation.chart_spec import (
    Arrow,
    Axis,
    Bars,
    ChartSpec,
    ColorRole,
    Marker,
    Points,
    ReferenceLine,
    Scale,
)
from dicelab.presentation.formatting import format_decimal, format_exact, format_number, format_signed
from dicelab.presentation.sampling_charts import build_sampling_chart
from dicelab.presentation.sampling_text import build_variance_rows
from dicelab.probability.arrays import CountArray
from dicelab.statistics.descriptive import SampleStatistics
from dicelab.statistics.sampling import Statistic

_EXAMPLE_ROLLS = (4, 6, 12)
_SAMPLE_SIZE = len(_EXAMPLE_ROLLS)
_MEAN = Fraction(sum(_EXAMPLE_ROLLS), _SAMPLE_SIZE)
_DEVIATIONS = [roll - _MEAN for roll in _EXAMPLE_ROLLS]
_SUM_OF_SQUARES = sum((deviation**2 for deviation in _DEVIATIONS), Fraction())
_ARROW_GAP = 0.15  # x units between an arrow's tip and its roll, so that the marker does not hide the tip
_SAMPLE_COUNT = 100_000
_CANDIDATE_TEAM_COUNT = 40  # enough for the extreme variances to differ visibly


def _format_deviation(deviation: Fraction) -> str:
    """Format as an unreduced fraction, because rounded decimals would not add up to zero."""
    return f"{format_signed(deviation * _SAMPLE_SIZE)}/{_SAMPLE_SIZE}"


def _format_square(square: Fraction) -> str:
    return NumericText(square, f"{square * _SAMPLE_SIZE**2}/{_SAMPLE_SIZE**2}")


def _build_number_line(*, has_labels: bool) -> ChartSpec:
    rows = range(_SAMPLE_SIZE, 0, -1)
    arrows = (
        Arrow(
            float(_MEAN),
            roll - copysign(_ARROW_GAP, roll - _MEAN),
            row,
            _format_deviation(roll - _MEAN) if has_labels else "",
        )
        for roll, row in zip(_EXAMPLE_ROLLS, rows, strict=True)
    )
    mean_name = gettext("Mean {value}").format(value=format_exact(_MEAN, 2))
    return ChartSpec(
        (
            ReferenceLine(float(_MEAN), name=mean_name, is_vertical=True),
            *arrows,
            Points(
                _EXAMPLE_ROLLS, rows, name=gettext("Rolls"), color=ColorRole.OBSERVED, marker=Marker.DIAMOND
            ),
        ),
        replace(build_sum_axis(), include=(SUMS[0], SUMS[-1])),
        Axis(include=(0.3, _SAMPLE_SIZE + 0.8), is_visible=False),
        title=gettext("Deviations from the mean"),
    )


def _build_deviation_table(column_count: int) -> TableFigure:
    rows: list[tuple[str, ...]] = [
        (
            NumericText(roll),
            NumericText(deviation, f"{roll} − {_MEAN} = {_format_deviation(deviation)}"),
            _format_square(deviation**2),
        )
        for roll, deviation in zip(_EXAMPLE_ROLLS, _DEVIATIONS, strict=True)
    ]
    rows.append((gettext("Total"), NumericText(sum(_DEVIATIONS)), _format_square(_SUM_OF_SQUARES)))
    headings = gettext("Roll"), gettext("Deviation"), gettext("Squared")
    return TableFigure(headings[:column_count], [row[:column_count] for row in rows], has_total_row=True)


def build_deviations(context: LessonContext) -> StepContent:
    total = sum(_DEVIATIONS)
    text = gettext(
        "The mean of these 3 rolls is ({terms}) ÷ 3. A roll’s deviation is the roll minus the mean. What do "
        "the deviations add up to?"
    ).format(terms=format_addition(_EXAMPLE_ROLLS))
    explanation = gettext(
        "This happens with any rolls. Taking the mean away 3 times takes away their whole total, {total}. "
        "The mean is the point where the rolls balance."
    ).format(total=sum(_EXAMPLE_ROLLS))
    answer_figures = _build_number_line(has_labels=True), _build_deviation_table(2)
    question = Question(format_number(total), explanation, total, figures=answer_figures)
    return StepContent(text, (_build_number_line(has_labels=False),), question)


def build_squared_deviations(context: LessonContext) -> StepContent:
    variance = format_decimal(_SUM_OF_SQUARES / (_SAMPLE_SIZE - 1), 2)
    formula = FormulaFigure(
        ((f"s² = {_format_square(_SUM_OF_SQUARES)} ÷ {_SAMPLE_SIZE - 1} ≈ {variance}", ""),)
    )
    text = gettext(
        "Deviations cancel, so their total cannot measure spread. Squares are never negative, and distant "
        "rolls count the most. For N rolls, add the squares and divide by N − 1. That is the variance, s²."
    )
    return StepContent(text, (_build_number_line(has_labels=True), _build_deviation_table(3), formula))


def build_bessel_correction(context: LessonContext) -> StepContent:
    run = draw_samples(TWO_DICE, context.seed, _SAMPLE_SIZE, _SAMPLE_COUNT, Statistic.VARIANCE)
    variance = DISTRIBUTION.variance
    biased_mean = variance * (_SAMPLE_SIZE - 1) / _SAMPLE_SIZE
    chart = build_sampling_chart(run)
    unbiased_bars, *_, exact_line = chart.series
    table = TableFigure(("", gettext("Average"), gettext("Exact")), build_variance_rows(run, 2))
    choices = (
        (gettext("Too small"), biased_mean < variance),
        (gettext("Just right"), biased_mean == variance),
        (gettext("Too large"), biased_mean > variance),
    )
    explanation = gettext(
        "A sample sits closer to its own mean than to the true mean, 7, so its squares are too small. "
        "Dividing by N averages only {biased}. Dividing by N − 1 averages exactly {exact}."
    ).format(biased=biased_mean, exact=variance)
    return StepContent(
        gettext(
            "Take many samples of N = 3 rolls. If we divided by N instead of N − 1, how would their "
            "variances compare with the exact one, on average?"
        ),
        (replace(chart, series=(unbiased_bars, exact_line)),),
        Question.from_choices(choices, explanation, (chart, table)),
    )


def build_variance_comparison(context: LessonContext) -> StepContent:
    ideal = SampleStatistics.from_counts(SUMS, np.array(DISTRIBUTION.weights))
    sum_of_squares = ideal.sum_of_squared_deviations
    rows = [
        (
            gettext("Two dice"),
            f"{sum_of_squares} ÷ {COMBINATION_COUNT}",
            format_exact(DISTRIBUTION.variance, 2),
        ),
        (gettext("The triangle"), "a² ÷ 6", format_number(TRIANGLE_VARIANCE)),
        (
            gettext("Ideal 36 rolls"),
            f"{sum_of_squares} ÷ {COMBINATION_COUNT - 1}",
            format_number(ideal.variance),
        ),
    ]
    chart = ChartSpec(
        (build_triangle(), replace(EXACT_STEMS, name=gettext("Two dice")), HALF_WIDTH_ARROW),
        build_sum_axis(),
        title=gettext("Whole numbers, or a smooth triangle"),
    )
    text = gettext(
        "Handouts often say the variance is a²/6 = {triangle}. That is for the smooth triangle, which allows "
        "sums like {decimal}. Dice have 36 combinations, whose squared deviations total {total}. That makes "
        "it {exact}, or {sample} if you divide by N − 1."
    ).format(
        triangle=TRIANGLE_VARIANCE,
        decimal=format_number(7.3, 1),
        total=sum_of_squares,
        exact=DISTRIBUTION.variance,
        sample=ideal.variance,
    )
    # Translators: A noun: the steps of a calculation.
    return StepContent(text, (chart, TableFigure(("", gettext("Working"), gettext("Variance")), rows)))


def _compute_variance(counts: CountArray) -> Fraction:
    return SampleStatistics.from_counts(SUMS, counts).variance or Fraction()


def build_variance_ranking(context: LessonContext) -> StepContent:
    candidates = simulate_samples(TWO_DICE, context.seed, _CANDIDATE_TEAM_COUNT, COMBINATION_COUNT)
    candidates.sort(key=_compute_variance)
    selected = [candidates[0], candidates[len(candidates) // 2], candidates[-1]]
    Random(context.seed).shuffle(selected)
    teams = dict(zip("ABC", selected, strict=True))
    variances = {letter: _compute_variance(counts) for letter, counts in teams.items()}

    def build_histograms(title: str) -> tuple[ChartSpec, ...]:
        return tuple(
            ChartSpec(
                (Bars(SUMS, counts.tolist()),),
                Axis(scale=Scale.DISCRETE),
                Axis(scale=Scale.COUNT, include=(int(np.max(selected)),)),
                title=title.format(letter=letter, variance=format_decimal(variances[letter], 2)),
            )
            for letter, counts in teams.items()
        )

    choices = (
        ("".join(order), [variances[letter] for letter in order] == sorted(variances.values()))
        for order in permutations(teams)
    )
    explanation = gettext(
        "Look at the ends, not at how uneven the bars are. Rolls far from the middle have the largest "
        "squares, so they raise the variance most."
    )
    answer_figures = build_histograms(gettext("Simulated team {letter}: variance {variance}"))
    return StepContent(
        gettext("Each team rolled fair dice 36 times. Order them from the smallest variance to the largest."),
        build_histograms(gettext("Simulated team {letter}")),
        Question.from_choices(choices, explanation, answer_figures),
    )
