"""Steps on sample means, their intervals, and the power of the verdict."""

from dataclasses import replace

from dicelab.experiments.experiment import Experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.i18n import format_count, gettext, pgettext
from dicelab.lessons.expressions.bet_steps import WAIT_FOR_SIX
from dicelab.lessons.question import Question
from dicelab.lessons.sampling import build_coverage_content, draw_samples
from dicelab.lessons.step import LessonContext, StepContent
from dicelab.presentation.chart_spec import Axis, Bars, ChartSpec, ColorRole, Scale
from dicelab.presentation.formatting import format_decimal, format_percent
from dicelab.presentation.power_chart import build_power_chart
from dicelab.presentation.power_text import format_power
from dicelab.presentation.sampling_charts import build_interval_chart, build_sampling_chart
from dicelab.statistics.power import PowerModel

ONE_DIE, TWO_DICE = map(ExpressionExperiment.from_text, ("d6", "2d6"))
_DOUBLE_SIX_WEIGHTS = 1, 1, 1, 1, 1, 2
_SAMPLE_COUNT = 10_000
_SMALL_SAMPLE_COUNT = 100_000


def _build_mean_chart(
    experiment: Experiment, seed: int, size: int, title: str, *, show_normal: bool = False
) -> ChartSpec:
    run = draw_samples(experiment, seed, size, _SAMPLE_COUNT)
    spec = build_sampling_chart(run, show_normal=show_normal)
    return replace(spec, title=title, x_axis=replace(spec.x_axis, title="", short_title=""))


def _build_dice_mean_chart(seed: int, dice_count: int, *, show_normal: bool = False) -> ChartSpec:
    """Return the chart of the mean of `dice_count` dice, on an axis that is the same for every count."""
    title = (
        gettext("The mean of {count} dice").format(count=dice_count) if dice_count > 1 else gettext("One die")
    )
    spec = _build_mean_chart(ONE_DIE, seed, dice_count, title, show_normal=show_normal)
    return replace(spec, x_axis=Axis(scale=Scale.COUNT, limits=(0.4, 6.6)))


def build_mean_shape(context: LessonContext) -> StepContent:
    text = gettext(
        "One die gives a flat histogram. Now roll 10 dice and take their mean, again and again. What shape "
        "will the histogram of the means have?"
    )
    choices = (gettext("Flat"), False), (gettext("A bell"), True), (gettext("A valley"), False)
    explanation = gettext(
        "A mean near 1 or 6 needs nearly all the dice to agree, but there are many ways to land near the "
        "middle. High and low dice cancel."
    )
    one_die, ten_dice = (_build_dice_mean_chart(context.seed, count) for count in (1, 10))
    return StepContent(text, (one_die,), Question.from_choices(choices, explanation, (one_die, ten_dice)))


def build_mean_spread(context: LessonContext) -> StepContent:
    standard_error_4, standard_error_16 = (
        ONE_DIE.get_distribution().standard_deviation / count**0.5 for count in (4, 16)
    )
    text = gettext(
        "The means of 4 dice have a spread (standard deviation) of {spread}. What is the spread of the means "
        "of 16 dice?"
    ).format(spread=format_decimal(standard_error_4, 2))
    explanation = gettext(
        "The spread of a mean is σ/√N, where σ is the spread of one die. Four times the dice give only half "
        "the spread."
    )
    chart_of_4, chart_of_16 = (
        _build_dice_mean_chart(context.seed, count, show_normal=True) for count in (4, 16)
    )
    question = Question(
        format_decimal(standard_error_16, 2),
        explanation,
        standard_error_16,
        figures=(chart_of_4, chart_of_16),
    )
    return StepContent(text, (chart_of_4,), question)


def build_skewed_mean(context: LessonContext) -> StepContent:
    text = gettext(
        "The wait for a six is far from symmetric. Take the mean of 100 waits, again and again. What shape "
        "will the histogram of the means have?"
    )
    choices = (
        (pgettext("shape of a histogram", "The same"), False),
        (gettext("Flat"), False),
        (gettext("A bell"), True),
    )
    explanation = gettext(
        "This is the central limit theorem: means of enough results form nearly a normal curve, whatever "
        "the shape for one result. A skewed shape only needs a larger N."
    )
    one_wait = _build_mean_chart(WAIT_FOR_SIX, context.seed, 1, gettext("One wait for a six"))
    means = _build_mean_chart(
        WAIT_FOR_SIX, context.seed, 100, gettext("The mean of 100 waits"), show_normal=True
    )
    return StepContent(text, (one_wait,), Question.from_choices(choices, explanation, (one_wait, means)))


def build_coverage(context: LessonContext) -> StepContent:
    return build_coverage_content(TWO_DICE, context.seed)


def build_small_sample_coverage(context: LessonContext) -> StepContent:
    run = draw_samples(TWO_DICE, context.seed, 5, _SMALL_SAMPLE_COUNT)
    coverage, t_coverage = (run.get_coverage(confidence) or 0 for confidence in (None, 95))
    text = gettext(
        "Now each sample has only 5 rolls of two dice. How often will mean ± 2·s/√N contain the exact mean?"
    )
    explanation = gettext(
        "That is in {count} samples. Five rolls often give too small an s. Student’s t allows for that with "
        "wider intervals, which reach {percent}."
    ).format(count=format_count(run.sample_count), percent=format_percent(t_coverage, 0))
    question = Question.from_probability(
        coverage, format_percent(coverage, 0), explanation, build_interval_chart(run)
    )
    return StepContent(text, (build_interval_chart(run, show_exact=False),), question)


def build_required_rolls(context: LessonContext) -> StepContent:
    model = PowerModel(ONE_DIE, _DOUBLE_SIX_WEIGHTS)
    curves = model.compute_curves()
    roll_count = curves[0].required_trial_count or 0
    text = gettext(
        "This die is loaded: its 6 is twice as likely as each other face. How many rolls does the test for "
        "fairness need to catch it 80% of the time?"
    )
    explanation = gettext(
        "With 36 rolls the test catches it only {percent} of the time. So “no clear sign” after a few rolls "
        "does not show that a die is fair."
    ).format(percent=format_power(model.compute_power(36)))
    loaded = ONE_DIE.get_distribution(_DOUBLE_SIX_WEIGHTS)
    chart = ChartSpec(
        (Bars(tuple(loaded.support), tuple(loaded.probabilities.tolist()), color=ColorRole.LOADED),),
        Axis(gettext("Face"), Scale.DISCRETE),
        Axis(scale=Scale.PERCENT),
        title=gettext("The chances of the loaded die"),
    )
    answer = gettext("About {value}").format(value=format_count(roll_count))
    question = Question(answer, explanation, roll_count, figures=(build_power_chart(ONE_DIE, curves),))
    return StepContent(text, (chart,), question)
