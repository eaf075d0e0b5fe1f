import numpy as np
import pytest
from scipy import stats

from dicelab.experiments import create_experiment
from dicelab.presentation.formatting import format_p_equation
from dicelab.presentation.tables import build_chi_square_table
from dicelab.statistics.chi_square import run_chi_square_test

DIE = create_experiment("sum", 1)


def run_test(experiment, counts):
    return run_chi_square_test(
        experiment.support, np.array(counts), experiment.get_distribution().probabilities
    )


def get_bin_labels(test):
    return [row[0] for row in build_chi_square_table(test, "").format_rows()]


def sample_fair_counts(experiment, trial_count, sample_count=None):
    probabilities = experiment.get_distribution().probabilities
    order = probabilities.argsort()  # the last category absorbs rounding error, so it must be the likeliest
    return np.random.default_rng(7).multinomial(trial_count, probabilities[order], sample_count)[
        ..., order.argsort()
    ]


@pytest.mark.parametrize(
    ("counts", "statistic", "p_value"),
    [
        ([12, 12, 12, 12, 12, 0], 12, 0.034788),
        ([77, 4, 2, 8, 6, 3], 263.48, 7.03e-55),
        ([53222, 52118, 52465, 52338, 52244, 53285], 24.7315, 1.5699e-4),  # Zacariah Labby's machine rolls
    ],
)
def test_known_counts_of_one_die(counts, statistic, p_value):
    test = run_test(DIE, counts)
    assert test.statistic == pytest.approx(statistic, abs=1e-4)
    assert test.degrees_of_freedom == 5
    assert test.p_value == pytest.approx(p_value, rel=1e-3, abs=0)


def test_sparse_results_are_merged_from_both_ends():
    test = run_test(create_experiment("sum"), [3, 2, 3, 4, 5, 6, 5, 4, 3, 1, 0])
    assert get_bin_labels(test) == ["2–4", "5–6", "7", "8–9", "10–12"]
    assert [test_bin.observed for test_bin in test.bins] == [8, 9, 6, 9, 4]
    assert [test_bin.contribution for test_bin in test.bins] == pytest.approx([4 / 6, 0, 0, 0, 4 / 6])


def test_bins_do_not_depend_on_observed_counts():
    skewed_test = run_test(create_experiment("sum"), [36] + [0] * 10)
    assert get_bin_labels(skewed_test) == ["2–4", "5–6", "7", "8–9", "10–12"]


def test_an_expected_count_of_exactly_five_is_enough():
    assert run_test(DIE, [5] * 6).degrees_of_freedom == 5
    assert run_test(DIE, [10, 0, 0, 0, 0, 0]).degrees_of_freedom == 1


@pytest.mark.parametrize(
    ("experiment", "trial_count"),
    [(DIE, 0), (DIE, 9), (create_experiment("min"), 10), (create_experiment("tenzi", 1), 1000)],
)
def test_too_few_trials_for_two_bins(experiment, trial_count):
    assert run_test(experiment, sample_fair_counts(experiment, trial_count)) is None


@pytest.mark.parametrize("trial_count", [36, 1000, 10**6, 10**12])
@pytest.mark.parametrize("arguments", [("sum",), ("max", 20), ("tenzi",), ("tenzi-game",), ("sum", 200, 100)])
def test_agrees_with_scipy_and_every_group_expects_five(arguments, trial_count):
    experiment = create_experiment(*arguments)
    counts = sample_fair_counts(experiment, trial_count)
    test = run_test(experiment, counts)
    if test is None:
        assert trial_count * (1 - experiment.get_distribution().probabilities.max()) < 5
        return
    assert [outcome for test_bin in test.bins for outcome in test_bin.outcomes] == list(experiment.support)
    bin_indices = [np.array(test_bin.outcomes) - experiment.support[0] for test_bin in test.bins]
    expected = [
        trial_count * experiment.get_distribution().probabilities[indices].sum() for indices in bin_indices
    ]
    assert min(expected) > 5 - 1e-6
    reference = stats.chisquare([counts[indices].sum() for indices in bin_indices], expected)
    assert (test.statistic, test.p_value) == pytest.approx((reference.statistic, reference.pvalue), rel=1e-6)
    assert test.p_value > 1e-3


@pytest.mark.parametrize("trial_count", [36, 100, 360])
@pytest.mark.parametrize("key", ["sum", "min", "tenzi"])
def test_fair_dice_are_flagged_about_one_time_in_twenty(key, trial_count):
    experiment = create_experiment(key)
    assert (
        0.03
        <= np.mean(
            [
                run_test(experiment, counts).p_value < 0.05
                for counts in sample_fair_counts(experiment, trial_count, 20_000)
            ]
        )
        <= 0.065
    )


def test_a_p_value_too_small_for_a_float_is_not_zero():
    test = run_test(DIE, [10**12, 0, 0, 0, 0, 0])
    assert test.p_value > 0
    assert format_p_equation(test.p_value) == "p < 1e-300"
