"""The Two-dice sums lesson: probabilities, variance, observed rolls against theory, and Catan."""

from dicelab.i18n import N_
from dicelab.lessons.step import LessonStep, StepPrecondition, create_recap_step
from dicelab.lessons.sums import comparison_steps, probability_steps, variance_steps
from dicelab.lessons.sums.two_dice import MODE, TWO_DICE

_FAIR_DICE = StepPrecondition(TWO_DICE)

STEPS = (
    LessonStep(
        N_("The best bet"),
        probability_steps.build_best_bet,
        _FAIR_DICE,
        StepPrecondition(TWO_DICE, 360, frozenset({MODE})),
        keeps_histogram=True,
    ),
    LessonStep(
        N_("Every combination"), probability_steps.build_combinations, _FAIR_DICE, keeps_histogram=True
    ),
    LessonStep(
        N_("The ideal 36 rolls"),
        probability_steps.build_ideal_rolls,
        StepPrecondition(TWO_DICE, 36, frozenset()),
    ),
    LessonStep(N_("All the chances"), probability_steps.build_total_probability),
    LessonStep(
        N_("From 5 to 9"),
        probability_steps.build_middle_range,
        _FAIR_DICE,
        StepPrecondition(TWO_DICE, event=frozenset(probability_steps.MIDDLE_SUMS)),
        keeps_histogram=True,
    ),
    LessonStep(
        N_("The triangle"),
        probability_steps.build_triangle_formula,
        StepPrecondition(TWO_DICE, 3_600, frozenset()),
        keeps_histogram=True,
    ),
    LessonStep(N_("The triangle’s area"), probability_steps.build_triangle_area),
    LessonStep(N_("Ten sevens in a row"), probability_steps.build_streak_probability),
    LessonStep(
        N_("After nine sevens"), probability_steps.build_gamblers_fallacy, reroll_label=N_("Roll again")
    ),
    LessonStep(N_("Mean and deviations"), variance_steps.build_deviations, StepPrecondition(TWO_DICE, 0)),
    LessonStep(N_("Why square?"), variance_steps.build_squared_deviations),
    LessonStep(N_("Why N − 1?"), variance_steps.build_bessel_correction, reroll_label=N_("Roll again")),
    LessonStep(N_("Two variances"), variance_steps.build_variance_comparison),
    LessonStep(
        N_("Variance by eye"),
        variance_steps.build_variance_ranking,
        reroll_label=N_("New teams"),
        reroll_resets_question=True,
    ),
    LessonStep(
        N_("Team against class"), comparison_steps.build_team_comparison, _FAIR_DICE, follows_rolls=True
    ),
    LessonStep(
        N_("Close enough?"),
        comparison_steps.build_tolerance,
        _FAIR_DICE,
        StepPrecondition(TWO_DICE, 36, frozenset({MODE})),
        links_to_fairness=True,
    ),
    LessonStep(N_("Catan"), comparison_steps.build_spot_comparison),
    LessonStep(
        N_("Pick your spot"),
        comparison_steps.build_spot_editor,
        _FAIR_DICE,
        follows_rolls=True,
        accepts_rolls=True,
    ),
    create_recap_step(
        N_("Here is what we found. Which of these surprised you most? Explain it in your own words."),
        (N_("Count the ways"), N_("6 of the 36 combinations make 7; only one makes 2")),
        (N_("Dice have no memory"), N_("after any streak, the chance of a seven is 1/6")),
        (N_("Variance measures spread"), N_("add the squared deviations, and divide by N − 1")),
        (N_("More rolls come closer"), N_("four times the rolls, about half the gaps")),
    ),
)
