"""The Any dice lesson: de Méré's bets, waiting for a six, sample means, intervals and power."""

from dicelab.i18n import N_
from dicelab.lessons.expressions import bet_steps, inference_steps
from dicelab.lessons.expressions.bet_steps import FIRST_BET, SECOND_BET, WAIT_FOR_SIX
from dicelab.lessons.step import LessonStep, StepPrecondition, create_recap_step

_ONE_DIE, _TWO_DICE = StepPrecondition(inference_steps.ONE_DIE), StepPrecondition(inference_steps.TWO_DICE)

STEPS = (
    LessonStep(
        N_("De Méré’s first bet"),
        bet_steps.build_first_bet,
        StepPrecondition(FIRST_BET, 0),
        StepPrecondition(FIRST_BET, 10_000, frozenset({1})),
        keeps_histogram=True,
    ),
    LessonStep(
        N_("De Méré’s second bet"),
        bet_steps.build_second_bet,
        StepPrecondition(SECOND_BET, 0),
        StepPrecondition(SECOND_BET, 100_000, frozenset({1})),
        keeps_histogram=True,
    ),
    LessonStep(
        N_("Waiting for a six"),
        bet_steps.build_likeliest_wait,
        StepPrecondition(WAIT_FOR_SIX, 0),
        StepPrecondition(WAIT_FOR_SIX, 10_000, frozenset({1})),
    ),
    LessonStep(
        N_("The mean of N dice"), inference_steps.build_mean_shape, _ONE_DIE, reroll_label=N_("Roll again")
    ),
    LessonStep(
        N_("Four times the dice"), inference_steps.build_mean_spread, _ONE_DIE, reroll_label=N_("Roll again")
    ),
    LessonStep(
        N_("The mean wait"),
        inference_steps.build_skewed_mean,
        StepPrecondition(WAIT_FOR_SIX),
        reroll_label=N_("Roll again"),
    ),
    LessonStep(N_("What “95%” means"), inference_steps.build_coverage, _TWO_DICE, reroll_label=N_("Repeat")),
    LessonStep(
        N_("Small samples"), inference_steps.build_small_sample_coverage, _TWO_DICE, reroll_label=N_("Repeat")
    ),
    LessonStep(N_("How many rolls?"), inference_steps.build_required_rolls, _ONE_DIE),
    create_recap_step(
        N_("Here is what we found. Does it hold for an expression of your own? Try the Samples panel."),
        (N_("Chances do not simply add"), N_("for “at least one”, multiply the chances of missing")),
        (N_("Means form a bell"), N_("and its spread is σ/√N")),
        (N_("About 1 interval in 20 misses"), N_("and more do when the sample is small")),
        (N_("No sign is no proof"), N_("catching loaded dice takes many rolls")),
    ),
)
