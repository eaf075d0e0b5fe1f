"""Steps that derive the exact distribution of the minimum, for the tab's dice."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from operator import mul

from dicelab import limits
from dicelab.experiments.extremes import Minimum
from dicelab.i18n import N_, gettext
from dicelab.lessons.figures import FormulaFigure, LessonFigures, NumericText, TableFigure
from dicelab.lessons.question import Question
from dicelab.lessons.step import LessonContext, StepContent
from dicelab.lessons.text import format_superscript
from dicelab.presentation.chart_spec import (
    Axis,
    ChartSpec,
    ColorRole,
    Line,
    Marker,
    Points,
    ReferenceLine,
    Scale,
)
from dicelab.presentation.dice_text import format_dice
from dicelab.presentation.formatting import (
    format_decimal,
    format_exact,
    format_labeled_value,
    format_number,
    format_probability,
)
from dicelab.presentation.summary import get_margin_decimals

_MAX_DISPLAYED_DENOMINATOR = 9_999
_MIN_PLOTTED_DICE_COUNT = 12
_COLUMN_HEADINGS = N_("P(min ≥ x)"), N_("P(min ≤ x)"), N_("P(x)"), N_("x·P(x)")
_CHART_TITLES = (
    N_("Chance that the lowest is at least x"),
    N_("Chance that the lowest is at most x (the CDF)"),
    N_("Chance that the lowest is exactly x"),
    N_("What each x adds to the mean"),
)


def get_minimum_experiment(context: LessonContext) -> Minimum:
    """Return the minimum of the tab's dice, also while the tab shows the maximum."""
    return Minimum(context.experiment.dice_count, context.experiment.side_count)


def compute_derivation_columns(experiment: Minimum) -> list[list[int]]:
    """Return P(min ≥ x), P(min ≤ x), P(x) and x·P(x), each multiplied by `side_count ** dice_count`."""
    survival = [faces**experiment.dice_count for faces in range(experiment.side_count, -1, -1)]
    cdf = [survival[0] - weight for weight in survival[1:]]
    pmf = [current - previous for previous, current in pairwise([0, *cdf])]
    return [survival[:-1], cdf, pmf, list(map(mul, experiment.support, pmf, strict=True))]


def _format_weight(weight: int, experiment: Minimum) -> str:
    total = experiment.side_count**experiment.dice_count
    value = Fraction(weight, total)
    is_long = total > _MAX_DISPLAYED_DENOMINATOR
    return NumericText(value, format_probability(value) if is_long else f"{weight}/{total}")


def _build_derivation_figures(experiment: Minimum, column_count: int) -> LessonFigures:
    """Return a table of the first `column_count` columns, under a chart of the last of them."""
    columns = compute_derivation_columns(experiment)[:column_count]
    rows = [
        (str(x), *(_format_weight(weight, experiment) for weight in row))
        for x, *row in zip(experiment.support, *columns, strict=True)
    ]
    if totals := [_format_weight(sum(column), experiment) for column in columns[2:]]:
        rows.append((gettext("Total"), "", "", *totals))
    values = [weight / experiment.side_count**experiment.dice_count for weight in columns[-1]]
    stems = Points(experiment.support, values, color=ColorRole.EXACT, has_stems=True)
    return (
        ChartSpec((stems,), Axis("x", Scale.DISCRETE), title=gettext(_CHART_TITLES[column_count - 1])),
        TableFigure(("x", *map(gettext, _COLUMN_HEADINGS[:column_count])), rows, bool(totals)),
    )


def build_survival(context: LessonContext) -> StepContent:
    experiment = get_minimum_experiment(context)
    dice_count, side_count = experiment.dice_count, experiment.side_count
    x = side_count // 2 + 1
    face_count = side_count + 1 - x
    probability = Fraction(face_count, side_count) ** dice_count
    text = gettext(
        "Now for the exact answer. You roll {dice}. What is the chance that the lowest is {x} or more?"
    ).format(dice=format_dice(dice_count, side_count), x=x)
    explanation = gettext(
        "Every die must show {x} or more. Each has a {chance} chance, so multiply: ({chance}){exponent} = "
        "{product}. The table does the same for every x."
    ).format(
        x=x,
        chance=f"{face_count}/{side_count}",
        exponent=format_superscript(dice_count),
        product=_format_weight(face_count**dice_count, experiment),
    )
    figures = _build_derivation_figures(experiment, 1)
    return StepContent(
        text,
        (),
        Question.from_probability(probability, format_exact(probability), explanation, *figures),
    )


def build_cdf(context: LessonContext) -> StepContent:
    text = gettext(
        "The lowest is either 2 or less, or 3 or more, so the two chances add up to 1:\n"
        "P(min ≤ 2) = 1 − P(min ≥ 3)\n"
        "Doing this for every x gives the cumulative distribution function, or CDF."
    )
    return StepContent(text, _build_derivation_figures(get_minimum_experiment(context), 2))


def build_pmf(context: LessonContext) -> StepContent:
    experiment = get_minimum_experiment(context)
    _, cdf, pmf, _ = compute_derivation_columns(experiment)
    upper, lower, difference = (_format_weight(weight, experiment) for weight in (cdf[1], cdf[0], pmf[1]))
    text = gettext(
        "Exactly 2 means 2 or less, but not 1 or less. So subtract neighbours in the CDF:\n"
        "{formula}\n"
        "The simulated bars had this same shape."
    ).format(formula=f"P(2) = {upper} − {lower} = {difference}")
    return StepContent(text, _build_derivation_figures(experiment, 3))


def _compare_with_simulation(context: LessonContext, exact_mean: Fraction) -> str:
    simulation, statistics = context.simulation, context.simulation.statistics
    is_comparable = context.experiment == get_minimum_experiment(context) and not simulation.face_weights
    if not is_comparable or statistics.margin_of_error is None:
        return gettext("Change the number of dice or sides, and the working follows.")
    template = (
        gettext("Our simulation’s interval, {mean} ± {margin}, contains it.")
        if statistics.interval_contains(exact_mean)
        else gettext("Our simulation’s interval, {mean} ± {margin}, misses it.")
    )
    decimals = get_margin_decimals(statistics)
    return template.format(
        mean=format_decimal(statistics.mean, decimals),
        margin=format_decimal(statistics.margin_of_error, decimals),
    )


def build_expected_value(context: LessonContext) -> StepContent:
    experiment = get_minimum_experiment(context)
    numerator = sum(compute_derivation_columns(experiment)[-1])
    denominator = experiment.side_count**experiment.dice_count
    mean = Fraction(numerator, denominator)
    formula = format_exact(mean)
    if mean.denominator < denominator <= _MAX_DISPLAYED_DENOMINATOR:
        formula = f"{numerator}/{denominator} = {formula}"
    text = gettext(
        "Multiply each x by its chance, and add them up. The total is the expected minimum: the mean in the "
        "long run."
    )
    formula_figure = FormulaFigure(((gettext("Mean = {value}").format(value=formula), ""),))
    return StepContent(
        f"{text} {_compare_with_simulation(context, mean)}",
        (*_build_derivation_figures(experiment, 4), formula_figure),
    )


def build_limit(context: LessonContext) -> StepContent:
    dice_count, side_count = context.experiment.dice_count, context.experiment.side_count
    dice_counts = limits.DICE_COUNT_RANGE[: max(_MIN_PLOTTED_DICE_COUNT, 2 * side_count, dice_count + 2)]
    means = [Minimum(k, side_count).compute_distribution((1,) * side_count).mean for k in dice_counts]
    curve = Line(dice_counts, means, name=gettext("Exact mean"), color=ColorRole.EXACT, marker=Marker.CIRCLE)
    mean = means[dice_count - 1]
    ring_name = format_labeled_value(f"k = {dice_count}", format_exact(mean))
    ring = Points([dice_count], [mean], name=ring_name, color=ColorRole.EXACT, marker=Marker.RING)
    chart = ChartSpec(
        (
            Points(
                [1], means[:1], name=curve.name, color=ColorRole.EXACT, labels=[format_number(means[0], 1)]
            ),
        ),
        Axis(gettext("Number of dice, k"), Scale.DISCRETE, include=(dice_counts[-1],)),
        Axis(include=(0,)),
        title=gettext("Expected minimum"),
    )
    explanation = gettext(
        "With many dice, at least one is almost sure to show 1, and none can show less. Each extra die "
        "lowers the mean by less than the one before."
    )
    return StepContent(
        gettext("Use more and more dice. Which number does the expected minimum get closer and closer to?"),
        (chart,),
        Question("1", explanation, 1, figures=(replace(chart, series=(ReferenceLine(1), curve, ring)),)),
    )
