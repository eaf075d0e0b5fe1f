"""The Tenzi lesson: the first roll by counting, whole games, and a race."""

from dicelab.i18n import N_
from dicelab.lessons.step import LessonStep, StepPrecondition, create_recap_step
from dicelab.lessons.tenzi import first_roll_steps, game_steps
from dicelab.lessons.tenzi.first_roll_steps import TENZI, THREEZI, TRIAL_COUNT
from dicelab.lessons.tenzi.game_steps import GAME

RACE_STEP = LessonStep(N_("Race!"), game_steps.build_race, follows_dice=True)

STEPS = (
    LessonStep(N_("The rules"), game_steps.build_rules, hides_exact=True, reroll_label=N_("New game")),
    LessonStep(
        # Translators: An invented name: Tenzi with three dice.
        N_("Threezi"),
        first_roll_steps.build_threezi_counts,
        StepPrecondition(THREEZI, 0),
        hides_exact=True,
    ),
    LessonStep(
        N_("Threezi’s average"),
        first_roll_steps.build_threezi_mean,
        StepPrecondition(THREEZI, 0),
        StepPrecondition(THREEZI, TRIAL_COUNT),
        keeps_histogram=True,
    ),
    LessonStep(
        N_("Ten dice"),
        first_roll_steps.build_tenzi_mean,
        StepPrecondition(TENZI, 0),
        StepPrecondition(TENZI, TRIAL_COUNT),
    ),
    LessonStep(
        N_("What about N dice?"),
        first_roll_steps.build_mean_curve,
        StepPrecondition(TENZI, keeps_dice=True),
        follows_rolls=True,
        follows_dice=True,
    ),
    LessonStep(
        N_("How long is a game?"),
        game_steps.build_game_length,
        StepPrecondition(GAME, 0),
        StepPrecondition(GAME, 10 * TRIAL_COUNT),
    ),
    LessonStep(N_("Three strategies"), game_steps.build_strategy_comparison, follows_dice=True),
    LessonStep(N_("A tie"), game_steps.build_tie_probability, follows_dice=True),
    RACE_STEP,
    create_recap_step(
        N_("Here is what we found with ordinary dice. Which of these surprised you most?"),
        (N_("Start small, and count"), N_("3 dice have only 216 equally likely rolls")),
        (N_("Expected value"), N_("the average of the results in the long run")),
        (N_("The last die is the slowest"), N_("a few long games pull the mean up")),
        (N_("Luck matters more than strategy"), N_("switching saves less than one roll in a game")),
    ),
)
