import numpy as np
import pytest

from dicelab.cli.arguments import parse_experiment
from dicelab.experiments.simulation import SimulationConfig
from dicelab.lab.rolls import Rolls
from dicelab.probability.dice_bias import DiceBias
from dicelab.statistics.fairness import run_fairness_tests
from dicelab.statistics.power import PowerModel, find_missed_bias
from dicelab.statistics.verdict import Verdict

HEAVY = (1, 1, 1, 1, 1, 3)
DOUBLE = (1, 1, 1, 1, 1, 2)
SLIGHT = (5, 5, 5, 5, 5, 6)
SAMPLE_COUNT = 4_000  # 0.02 is 2.5 standard errors or more


def measure_flagged_share(model, trial_count, face_trial_count):
    """Roll loaded dice, and return how often the app's own verdict flags them."""
    experiment = model.experiment
    sampler = SimulationConfig(experiment, 7, DiceBias(model.weights)).create_sampler(0)
    flagged_count, has_faces = 0, np.arange(trial_count) < face_trial_count
    for _ in range(SAMPLE_COUNT):
        faces = sampler.sample_faces(experiment.dice_count, trial_count)
        outcomes = experiment.evaluate_faces(faces).astype(np.int64)
        rolls = Rolls(experiment, outcomes, has_faces, faces.T[has_faces])
        tests = run_fairness_tests(experiment, rolls.counts, rolls.face_counts)
        flagged_count += Verdict(tests.p_value, model.team_count).is_flagged
    return flagged_count / SAMPLE_COUNT


@pytest.mark.parametrize(
    ("text", "weights", "trial_count", "face_trial_count", "team_count"),
    [
        ("sum", HEAVY, 36, 0, 12),
        ("sum", HEAVY, 20, 20, 1),
        ("sum", DOUBLE, 100, 30, 1),
        ("sum", SLIGHT, 1_000, 1_000, 1),
        ("min", DOUBLE, 60, 60, 3),
        ("2d{1,2,2,3,3,4}", DOUBLE, 40, 40, 1),
        ("2d100", (1,) * 99 + (4,), 3_000, 0, 1),
    ],
)
def test_power_matches_real_verdicts(text, weights, trial_count, face_trial_count, team_count):
    model = PowerModel(parse_experiment(text), weights, team_count)
    power = model.compute_power(trial_count, face_trial_count)
    assert 0.1 < power < 0.9
    assert power == pytest.approx(measure_flagged_share(model, trial_count, face_trial_count), abs=0.02)


def test_one_die_matches_the_reference_values():
    model = PowerModel(parse_experiment("d6"), DOUBLE)
    assert model.find_trial_count() == pytest.approx(142, abs=3)
    assert model.compute_power(126) == pytest.approx(0.746, abs=0.01)
    assert len(model.compute_curves()) == 1


def test_too_few_trials_have_no_power():
    assert PowerModel(parse_experiment("sum"), HEAVY).compute_power(9) == 0


def test_only_faces_reveal_a_bias_that_leaves_the_results_unchanged():
    model = PowerModel(parse_experiment("d6 mod 2"), (1, 1, 1, 1, 3, 3))
    results, faces = model.compute_curves()
    assert results.required_trial_count is None
    assert max(results.powers) < 0.06
    trial_count = faces.required_trial_count
    assert measure_flagged_share(model, trial_count, trial_count) == pytest.approx(0.8, abs=0.025)


def test_missed_bias_gets_milder_with_more_trials():
    experiment = parse_experiment("sum")
    assert find_missed_bias(experiment, 36, 0, 12).weights == HEAVY
    assert find_missed_bias(experiment, 36).weights == DOUBLE
    assert find_missed_bias(experiment, 1_000).weights == SLIGHT
    assert find_missed_bias(experiment, 10**12) is None


@pytest.mark.parametrize("text", ["tenzi-game", "d6 + d8"])
def test_dice_that_cannot_be_loaded_have_no_missed_bias(text):
    assert find_missed_bias(parse_experiment(text), 36) is None
