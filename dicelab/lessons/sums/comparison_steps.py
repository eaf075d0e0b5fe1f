"""Steps that compare rolls with theory: team against class, the tolerance, and Catan."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from dicelab.experiments.simulation import Simulation
from dicelab.i18n import format_plural, gettext
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lessons.figures import SettlementsFigure
from dicelab.lessons.question import Question
from dicelab.lessons.sampling import simulate_samples
from dicelab.lessons.step import LessonContext, StepContent
from dicelab.lessons.sums import catan
from dicelab.lessons.sums.two_dice import (
    COMBINATION_COUNT,
    DISTRIBUTION,
    EXACT_STEMS,
    MODE,
    MODE_PROBABILITY,
    PROBABILITIES,
    SUMS,
    TWO_DICE,
    build_sum_axis,
)
from dicelab.presentation.chart_spec import Axis, Bars, ChartSpec, ColorRole, Line, Marker, Points, Scale
from dicelab.presentation.experiment_text import format_roll_count
from dicelab.presentation.formatting import format_decimal, format_labeled_value, format_percent, format_range
from dicelab.probability.arrays import CountArray
from dicelab.statistics.binomial import Binomial
from dicelab.statistics.tolerance import StandardDeviationTolerance

_SPOTS = (5, 5, 8), (4, 9, 10)


def _select_team_and_class(context: LessonContext) -> list[tuple[str, CountArray]]:
    """Return (name, counts) for one team and for the class: simulated, unless two real teams have rolls."""
    teams = [team for team in context.whole_class.teams if team.rolls.trial_count]
    if context.experiment != TWO_DICE or len(teams) < 2:
        samples = simulate_samples(TWO_DICE, context.seed, 12, COMBINATION_COUNT)
        return [
            (gettext("One simulated team"), samples[0]),
            (gettext("12 simulated teams"), np.sum(samples, 0)),
        ]
    data = context.selected_data
    team = data.teams[0] if data.kind is DataSetKind.TEAM and data.trial_count else teams[0]
    return [
        (team.display_name, team.rolls.counts),
        (
            format_plural("{count} team together", "{count} teams together", len(teams)),
            context.whole_class.counts,
        ),
    ]


def _explain_errors(team_error: Fraction, class_error: Fraction) -> str:
    if team_error == class_error:
        template = gettext(
            "Both worst bars are off by {team} percentage points. A tie can happen, but usually more rolls "
            "come closer: four times as many make the gaps about half as large."
        )
    elif team_error < class_error:
        template = gettext(
            "The team’s worst bar is off by {team} percentage points, the class’s by {pooled}. That can "
            "happen, but with fair dice more rolls usually come closer."
        )
    else:
        template = gettext(
            "The team’s worst bar is off by {team} percentage points, the class’s by {pooled}. Luck matters "
            "less with more rolls: four times as many make the gaps about half as large."
        )
    # Unequal errors get enough decimals to be displayed as unequal.
    difference = 100 * abs(team_error - class_error)
    decimals = next((count for count in range(1, 9) if difference >= Fraction(1, 10**count)), 1)
    return template.format(
        team=format_decimal(100 * team_error, decimals), pooled=format_decimal(100 * class_error, decimals)
    )


def build_team_comparison(context: LessonContext) -> StepContent:
    groups = _select_team_and_class(context)
    proportions = [tuple(Fraction(int(count), int(counts.sum())) for count in counts) for _, counts in groups]
    team_error, class_error = (
        max(abs(observed - exact) for observed, exact in zip(row, PROBABILITIES, strict=True))
        for row in proportions
    )
    exact_line = Line(SUMS, PROBABILITIES, name=gettext("Exact"), color=ColorRole.EXACT, marker=Marker.CIRCLE)
    team_chart, class_chart = (
        ChartSpec(
            (Bars(SUMS, row, name=gettext("Observed")), exact_line),
            Axis(scale=Scale.DISCRETE),
            Axis(scale=Scale.PERCENT, include=(0, float(max(map(max, proportions))))),
            title=format_labeled_value(name, format_roll_count(int(counts.sum()))),
        )
        for (name, counts), row in zip(groups, proportions, strict=True)
    )
    choices = (
        (gettext("The team"), team_error < class_error),
        (gettext("The class"), class_error < team_error),
        (gettext("A tie"), team_error == class_error),
    )
    return StepContent(
        gettext(
            "Here is one team. Now pool the rolls of every team. Whose bars will lie closer to the exact "
            "chances?"
        ),
        (team_chart, replace(class_chart, series=(exact_line,))),
        Question.from_choices(choices, _explain_errors(team_error, class_error), (team_chart, class_chart)),
    )


def build_tolerance(context: LessonContext) -> StepContent:
    binomial = Binomial(COMBINATION_COUNT, MODE_PROBABILITY)
    expected_count = int(binomial.mean)
    accepted = StandardDeviationTolerance(Fraction(2)).get_accepted_counts(binomial)
    pmf = [
        1 - binomial.get_probability_outside(range(count, count + 1)) for count in range(accepted.stop + 4)
    ]
    rejected = [count for count in range(len(pmf)) if count not in accepted]
    coverage = format_percent(1 - binomial.get_probability_outside(accepted))
    accepted_name = format_labeled_value(format_range(accepted[0], accepted[-1]), coverage)
    expected_chart = ChartSpec(
        (
            replace(EXACT_STEMS, y=DISTRIBUTION.weights),
            Points([MODE], [expected_count], color=ColorRole.EXACT, marker=Marker.RING),
        ),
        build_sum_axis(),
        Axis(scale=Scale.COUNT),
        title=gettext("Expected counts in 36 rolls"),
    )
    binomial_chart = ChartSpec(
        (
            replace(EXACT_STEMS, x=accepted, y=[pmf[count] for count in accepted], name=accepted_name),
            Points(
                rejected, [pmf[count] for count in rejected], name=gettext("Unusual"), marker=Marker.CROSS
            ),
        ),
        Axis(gettext("Sevens in 36 rolls"), Scale.DISCRETE),
        Axis(scale=Scale.PERCENT),
        title=gettext("What fair dice do"),
    )
    explanation = gettext(
        "So most teams will not get exactly 6. Fair dice give {first} to {last} sevens {percent} of the "
        "time. “Close enough” means no further off than fair dice usually are."
    ).format(first=accepted[0], last=accepted[-1], percent=coverage)
    probability = pmf[expected_count]
    return StepContent(
        gettext("In 36 rolls we expect 6 sevens. What is the chance that fair dice give exactly 6?"),
        (expected_chart,),
        Question.from_probability(probability, format_percent(probability), explanation, binomial_chart),
    )


def build_spot_comparison(context: LessonContext) -> StepContent:
    probabilities = list(map(catan.get_payout_probability, _SPOTS))
    choices = ((catan.get_spot_name(index), p == max(probabilities)) for index, p in enumerate(probabilities))
    explanation = gettext(
        "A token’s dots are its ways out of 36. A repeated number comes up no more often, so count its dots "
        "once. But it pays two cards, and {spot} earns more cards in the long run."
    ).format(spot=catan.get_spot_name(_SPOTS.index(max(_SPOTS, key=catan.get_expected_cards))))
    board = SettlementsFigure(_SPOTS)
    return StepContent(
        gettext(
            "In Catan, a settlement gets a card from each hexagon beside it whose number is rolled. Which of "
            "these spots gets paid more often?"
        ),
        (board,),
        Question.from_choices(choices, explanation, (board, catan.build_comparison_table(_SPOTS))),
    )


def build_spot_editor(context: LessonContext) -> StepContent:
    rolls = context.selected_data
    if context.experiment != TWO_DICE:
        rolls = DataSet.from_simulation(Simulation.create_empty(TWO_DICE, context.seed))
    text = gettext(
        "Choose a hexagon, then a token for it. Then simulate some rolls or type in a real game’s, and see "
        "what each spot would have been paid. Does the better spot always win?"
    )
    return StepContent(text, (SettlementsFigure(_SPOTS, rolls),))
