"""The Min of k lesson: estimate the mean of the lowest die, derive it, and interpret its interval."""

from dicelab.i18n import N_
from dicelab.lessons.minimum import derivation_steps, estimation_steps
from dicelab.lessons.minimum.estimation_steps import THREE_DICE, TRIAL_COUNT
from dicelab.lessons.step import LessonStep, StepPrecondition, create_recap_step

_ANY_DICE = StepPrecondition(THREE_DICE, keeps_dice=True)
_SIMULATED = StepPrecondition(THREE_DICE, TRIAL_COUNT)

STEPS = (
    LessonStep(N_("The lowest die"), estimation_steps.build_worked_example, hides_exact=True),
    LessonStep(
        N_("The long run"),
        estimation_steps.build_long_run_mean,
        StepPrecondition(THREE_DICE, 0),
        _SIMULATED,
        hides_exact=True,
    ),
    LessonStep(
        N_("How far off?"),
        estimation_steps.build_interval,
        _SIMULATED,
        keeps_histogram=True,
        hides_exact=True,
        follows_rolls=True,
    ),
    LessonStep(
        N_("At least x"), derivation_steps.build_survival, _ANY_DICE, hides_exact=True, follows_dice=True
    ),
    LessonStep(N_("At most x"), derivation_steps.build_cdf, _ANY_DICE, hides_exact=True, follows_dice=True),
    LessonStep(N_("Exactly x"), derivation_steps.build_pmf, _ANY_DICE, hides_exact=True, follows_dice=True),
    LessonStep(
        N_("The expected minimum"),
        derivation_steps.build_expected_value,
        _ANY_DICE,
        follows_rolls=True,
        follows_dice=True,
    ),
    LessonStep(N_("More dice"), derivation_steps.build_limit, follows_dice=True),
    LessonStep(
        N_("What “95%” means"), estimation_steps.build_coverage, follows_dice=True, reroll_label=N_("Repeat")
    ),
    create_recap_step(
        N_("Here is what we found. How would you find the exact mean of the highest die?"),
        (N_("A simulation estimates"), N_("report the mean ± 2·s/√N")),
        (N_("About 1 interval in 20 misses"), N_("and you cannot tell which one")),
        (N_("Start with “at least x”"), N_("multiply the dice’s chances, then subtract neighbours")),
        (N_("More dice, lower minimum"), N_("its mean gets closer and closer to 1")),
    ),
)
