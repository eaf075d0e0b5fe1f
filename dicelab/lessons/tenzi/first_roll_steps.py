"""Steps on Tenzi's first roll, with three dice, ten dice and any number of dice."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from operator import mul

from dicelab import limits
from dicelab.experiments.tenzi import TenziFirstRoll
from dicelab.experiments.tenzi_hand import TenziHand
from dicelab.i18n import format_count, format_plural, gettext
from dicelab.lessons.figures import DiceRowsFigure, TableFigure
from dicelab.lessons.question import Question
from dicelab.lessons.sampling import build_example_rows, simulate_outcomes, summarize_outcomes
from dicelab.lessons.step import LessonContext, StepContent
from dicelab.lessons.tenzi.race import create_hand_frame, format_kept_count
from dicelab.presentation.chart_spec import Axis, ChartSpec, ColorRole, Line, LineStyle, Marker, Points, Scale
from dicelab.presentation.dice_text import format_dice
from dicelab.presentation.formatting import format_decimal, format_exact, format_labeled_value, format_number
from dicelab.probability.largest_group import compute_largest_group_weights
from dicelab.statistics.descriptive import SampleStatistics

THREEZI, TENZI = TenziFirstRoll(3), TenziFirstRoll(10)
TRIAL_COUNT = 1_000
_QUESTION_DICE_COUNT = 100


def build_threezi_counts(context: LessonContext) -> StepContent:
    distribution = THREEZI.get_distribution()
    names = gettext("All different"), gettext("A pair"), gettext("All alike")
    hands = [TenziHand.from_first_roll(faces) for faces in ((2, 5, 6), (4, 4, 1), (3, 3, 3))]
    count_templates = (
        gettext("6 × 5 × 4 = {count} ways"),
        gettext("6 × 5 × 3 places = {count} ways"),
        gettext("6 faces = {count} ways"),
    )

    def build_rows(captions: Iterable[str]) -> DiceRowsFigure:
        frames = map(create_hand_frame, hands, captions, strict=True)
        return DiceRowsFigure(tuple(zip(names, frames, strict=True)))

    weights = distribution.weights
    answer_captions = (
        text.format(count=weight) for text, weight in zip(count_templates, weights, strict=True)
    )
    return StepContent(
        gettext("Start small: Threezi has 3 dice. Which kind of first roll is the most common?"),
        (build_rows(map(format_kept_count, THREEZI.support)),),
        Question.from_choices(
            zip(names, (weight == max(weights) for weight in weights), strict=True),
            gettext(
                "Count the 216 equally likely rolls. For all different, each die has one face fewer to pick "
                "from than the last. For a pair, pick its face, the other face, and which die shows that."
            ),
            (build_rows(answer_captions),),
        ),
    )


def build_threezi_mean(context: LessonContext) -> StepContent:
    distribution = THREEZI.get_distribution()
    products = list(map(mul, THREEZI.support, distribution.weights, strict=True))
    rows = [tuple(map(str, row)) for row in zip(THREEZI.support, distribution.weights, products, strict=True)]
    rows.append((gettext("Total"), str(distribution.total_weight), str(sum(products))))
    # Translators: A heading: the number of dice that are kept.
    headings = gettext("Set aside"), gettext("Ways"), gettext("Dice in all")
    explanation = gettext(
        "Imagine each of the 216 rolls coming up once. Together they set aside {total} dice, and "
        "{total} ÷ 216 is the average. We call it the expected value."
    ).format(total=sum(products))
    table = TableFigure(headings, rows, has_total_row=True)
    return StepContent(
        gettext("On average, how many dice does Threezi’s first roll set aside?"),
        (replace(table, headings=headings[:2], rows=[row[:2] for row in rows]),),
        Question(format_exact(distribution.mean), explanation, distribution.mean, figures=(table,)),
    )


def build_tenzi_mean(context: LessonContext) -> StepContent:
    distribution = TENZI.get_distribution()
    explanation = gettext(
        "The same counting works, but there are {count} possible rolls, so the computer does it. The most "
        "common result is {mode}. Do the simulated bars agree?"
    ).format(count=format_count(distribution.total_weight), mode=distribution.mode)
    return StepContent(
        gettext("Now the real game, with 10 dice. On average, how many does the first roll set aside?"),
        (build_example_rows(TENZI, context.seed, 4),),
        Question(format_exact(distribution.mean), explanation, distribution.mean, figures=()),
    )


@lru_cache(maxsize=8)
def _compute_exact_means(side_count: int) -> frozendict[int, Fraction]:
    """Return the expected number of dice set aside, by dice count."""
    weights = compute_largest_group_weights(limits.DICE_COUNT_RANGE[-1], side_count)
    return frozendict(
        (n, Fraction(sum(map(mul, range(n + 1), weights[n], strict=False)), side_count**n))
        for n in limits.DICE_COUNT_RANGE
    )


@lru_cache(maxsize=1)
def _simulate_statistics(experiment: TenziFirstRoll, seed: int) -> SampleStatistics:
    return summarize_outcomes(experiment, simulate_outcomes(experiment, seed, TRIAL_COUNT))


def build_mean_curve(context: LessonContext) -> StepContent:
    n, side_count = context.experiment.dice_count, context.experiment.side_count
    experiment, means = TenziFirstRoll(n, side_count), _compute_exact_means(side_count)
    uses_tab_simulation = context.experiment == experiment and context.simulation.trial_count
    sample = (
        context.simulation.statistics
        if uses_tab_simulation
        else _simulate_statistics(experiment, context.seed)
    )
    x, answer = tuple(means), means[_QUESTION_DICE_COUNT]
    baseline = Line(x, [count / side_count for count in x], name=f"N/{side_count}", style=LineStyle.DASHED)
    chart = ChartSpec(
        (baseline,),
        Axis(gettext("Number of dice, N"), Scale.COUNT),
        Axis(scale=Scale.COUNT, include=(0, float(means[x[-1]]))),
        title=gettext("Dice set aside by the first roll"),
    )
    sample_name = format_plural(
        "Mean of {count} simulated roll: {mean}",
        "Mean of {count} simulated rolls: {mean}",
        sample.trial_count,
        mean=format_decimal(sample.mean),
    )
    sample_mean = sample.total / sample.trial_count
    ring_name = format_labeled_value(f"N = {n}", format_decimal(means[n]))
    answer_series = (
        baseline,
        Line(x, tuple(means.values()), name=gettext("Exact mean"), color=ColorRole.EXACT, width=3),
        Points([_QUESTION_DICE_COUNT], [answer], color=ColorRole.EXACT, labels=[format_decimal(answer, 1)]),
        Points([n], [means[n]], name=ring_name, color=ColorRole.EXACT, marker=Marker.RING),
        Points([n], [sample_mean], name=sample_name, color=ColorRole.OBSERVED, marker=Marker.DIAMOND),
    )
    text = gettext(
        "Roll {dice}, and each face shows about {count} times. On average, how many dice would the first "
        "roll set aside?"
    ).format(
        dice=format_dice(_QUESTION_DICE_COUNT, side_count),
        count=format_number(Fraction(_QUESTION_DICE_COUNT, side_count), 1),
    )
    explanation = gettext(
        "You keep whichever face was luckiest, so on average you beat N/{sides}. The ring marks your {dice}: "
        "change the dice or sides, and it follows."
    ).format(sides=side_count, dice=format_dice(n))
    question = Question(
        format_decimal(answer), explanation, answer, figures=(replace(chart, series=answer_series),)
    )
    return StepContent(text, (chart,), question)
