import numpy as np
import pytest
from scipy import stats

from dicelab.experiments import create_experiment
from dicelab.experiments.simulation import Simulation
from dicelab.lab.data_set import DataSet
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.lab.team_comparison import assess_fairness
from dicelab.presentation.dice_text import describe_loaded_dice
from dicelab.presentation.fairness_text import describe_simulated_dice, describe_verdict
from dicelab.probability.dice_bias import DiceBias
from dicelab.probability.die import Die
from dicelab.statistics.verdict import Verdict, VerdictLevel

SUMS = create_experiment("sum")
HEAVY_SIX = (1, 1, 1, 1, 1, 3)
MYSTERIES = [DiceBias(mystery_seed=10**14 + step) for step in range(20)]


def assess_faces(experiment, face_rows):
    rolls = Rolls.from_rolls(
        experiment, [Roll(experiment.create_trial(faces).outcome, faces) for faces in face_rows]
    )
    return assess_data_set(DataSet.from_team(Team("A", rolls)))


def assess_simulation(bias, trial_count, seed=1):
    return assess_data_set(
        DataSet.from_simulation(Simulation.create_empty(SUMS, seed, bias).add_trials(trial_count))
    )


def assess_data_set(data):
    return assess_fairness(data, data.teams)


def test_face_test_detects_bias_that_the_outcome_test_misses():
    """These are the ideal 36 sums, but each is made with a 1 or a 6."""
    sums = [a + b for a in range(1, 7) for b in range(1, 7)]
    assessment = assess_faces(SUMS, [(1, total - 1) if total < 8 else (6, total - 6) for total in sums])
    assert assessment.tests.outcome_test.p_value == pytest.approx(1)
    [face_test] = assessment.tests.face_tests.values()
    assert face_test.p_value == pytest.approx(stats.chisquare([22, 7, 7, 7, 7, 22]).pvalue)
    assert assessment.verdict.p_value == pytest.approx(1 - (1 - face_test.calibrated_p_value) ** 2)
    assert assessment.verdict.level == VerdictLevel.STRONG


def test_one_die_is_not_tested_twice():
    assessment = assess_faces(create_experiment("sum", 1), [(face,) for face in range(1, 6)] * 12)
    assert not assessment.tests.face_tests
    assert assessment.tests.outcome_test.p_value == pytest.approx(0.034788, abs=1e-6)
    assert assessment.verdict.p_value == assessment.tests.outcome_test.calibrated_p_value


def test_two_tests_together_raise_no_more_false_alarms_than_one():
    def is_flagged(faces):
        rolls = Rolls.from_arrays(SUMS, faces.sum(1), True, faces)
        return assess_data_set(DataSet.from_team(Team("A", rolls))).verdict.is_flagged

    assert (
        0.03
        < np.mean([is_flagged(faces) for faces in np.random.default_rng(3).integers(1, 7, (3000, 36, 2))])
        < 0.06
    )


@pytest.mark.parametrize(
    ("p_value", "team_count", "level"),
    [
        (None, 1, VerdictLevel.TOO_FEW),
        (1.0, 12, VerdictLevel.NO_SIGN),
        (0.05, 1, VerdictLevel.NO_SIGN),
        (0.049, 1, VerdictLevel.UNUSUAL),
        (0.049, 2, VerdictLevel.MAY_BE_LUCK),
        (0.00085, 12, VerdictLevel.MAY_BE_LUCK),
        (0.00083, 12, VerdictLevel.UNUSUAL),
        (0.0009, 1, VerdictLevel.STRONG),
        (0.0009, 1000, VerdictLevel.MAY_BE_LUCK),
        (1e-305, 1000, VerdictLevel.STRONG),
    ],
)
def test_a_verdict_allows_for_the_number_of_teams(p_value, team_count, level):
    assert Verdict(p_value, team_count).level == level


def test_a_verdict_gives_its_reason_and_never_proves_dice_fair():
    assert describe_verdict(Verdict(0.38)).explanation == (
        "Fair dice stray at least this far from the expected counts about 38% of the time. "
        "That does not prove that these dice are fair."
    )
    assert "If 12 teams all had fair dice" in describe_verdict(Verdict(0.04, 12)).explanation
    assert "about 39% of the time" in describe_verdict(Verdict(0.04, 12)).explanation


def test_loaded_dice_are_tested_against_fair_ones():
    assert describe_simulated_dice(assess_simulation(DiceBias(HEAVY_SIX), 5)).endswith("not caught them yet.")
    assert describe_simulated_dice(assess_simulation(DiceBias(HEAVY_SIX), 1000)) == (
        "These dice are loaded: face 6 is 3 times as likely as any other face. The test has caught them."
    )


def test_false_positive_on_simulated_fair_dice_is_reported():
    false_positive = next(
        candidate
        for seed in range(500)
        if (candidate := assess_simulation(DiceBias(), 36, seed)).verdict.is_flagged
    )
    assert "false alarm" in describe_simulated_dice(false_positive)


def test_mystery_dice_are_described_only_once_revealed():
    for mystery in MYSTERIES:
        simulation = Simulation.create_empty(SUMS, 1, mystery)
        assert describe_simulated_dice(assess_data_set(DataSet.from_simulation(simulation))) == ""
        description = describe_simulated_dice(
            assess_data_set(DataSet.from_simulation(simulation.reveal_bias()))
        )
        assert ("are loaded" in description) == (2 in mystery.get_true_weights(6))


def test_weights_in_words():
    assert describe_loaded_dice(Die((1, 2, 3)), (6, 5, 5)).endswith(
        "face 1 is 1.2 times as likely as any other face."
    )
    assert describe_loaded_dice(Die((1, 2)), (0, 1)).endswith("the faces have weights 0, 1.")
    assert describe_loaded_dice(Die.from_side_count(100), tuple(range(1, 101))).endswith("11, 12, ….")
