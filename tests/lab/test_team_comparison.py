from dataclasses import replace

import numpy as np
import pytest

from dicelab.experiments import create_experiment
from dicelab.lab.rolls import Rolls, Team
from dicelab.lab.team_comparison import TeamComparison
from dicelab.presentation.fairness_text import (
    describe_comparison,
    describe_interval_coverage,
    describe_pooling_gain,
)
from dicelab.statistics.verdict import VerdictLevel

SUMS = create_experiment("sum")
IDEAL_SUMS = [a + b for a in range(1, 7) for b in range(1, 7)]
OUTLIER_SUMS = [7] * 13 + [4, 10] * 4 + [6] * 8 + [8] * 7  # p = 0.0395


def create_teams(*rolls):
    return [
        Team(f"Team {number}", Rolls.from_arrays(SUMS, outcomes)) for number, outcomes in enumerate(rolls, 1)
    ]


def test_one_outlier_among_twelve_teams_is_not_flagged():
    assert (
        describe_comparison(TeamComparison.from_teams(SUMS, create_teams(OUTLIER_SUMS, []))).headline
        == "Team 1 stands out"
    )
    comparison = TeamComparison.from_teams(SUMS, create_teams(OUTLIER_SUMS, *[IDEAL_SUMS] * 11))
    assert comparison.summaries[0].verdict.level == VerdictLevel.MAY_BE_LUCK
    assert describe_comparison(comparison).headline == "No team stands out"
    assert describe_comparison(comparison).explanation.startswith("1 team looks odd, but")


def test_loaded_teams_are_named_the_most_unusual_first():
    comparison = TeamComparison.from_teams(SUMS, create_teams(IDEAL_SUMS, [12] * 20, [12] * 36))
    assert describe_comparison(comparison).headline == "Team 3 and Team 2 stand out"
    assert (
        describe_comparison(TeamComparison.from_teams(SUMS, create_teams(*[[12] * 36] * 4))).headline
        == "4 teams stand out"
    )


def test_about_one_fair_class_in_a_hundred_has_a_flagged_team():
    classes = np.random.default_rng(5).integers(1, 7, (600, 12, 36, 2)).sum(3)
    assert (
        0.002
        < np.mean(
            [
                bool(TeamComparison.from_teams(SUMS, create_teams(*rolls)).flagged_summaries)
                for rolls in classes
            ]
        )
        < 0.025
    )


def test_excluded_team_is_tested_but_not_pooled():
    fair, loaded = create_teams(IDEAL_SUMS, [12] * 36)
    comparison = TeamComparison.from_teams(SUMS, [fair, replace(loaded, is_pooled=False)])
    assert describe_comparison(comparison).headline == "Team 2 stands out"
    assert comparison.pooled.trial_count == 36


def test_cached_tests_never_give_a_stale_verdict():
    outlier, *others = create_teams(OUTLIER_SUMS, IDEAL_SUMS, IDEAL_SUMS)
    earlier = TeamComparison.from_teams(SUMS, [outlier, *others])
    assert not earlier.flagged_summaries
    assert TeamComparison.from_teams(SUMS, [outlier]).flagged_summaries
    assert not TeamComparison.from_teams(SUMS, [replace(outlier, rolls=others[0].rolls)]).flagged_summaries


def test_too_few_rolls():
    assert (
        describe_comparison(TeamComparison.from_teams(SUMS, create_teams([7], []))).headline
        == "Too few rolls to tell"
    )


def test_pooling_nine_teams_makes_the_interval_a_third_as_wide():
    comparison = TeamComparison.from_teams(SUMS, create_teams(*[IDEAL_SUMS] * 9, [12, 11], [7], []))
    assert comparison.summaries[0].interval == pytest.approx((7 - 2 / 6**0.5, 7, 7 + 2 / 6**0.5, True))
    assert describe_interval_coverage(comparison).startswith(
        "The exact mean is inside 9 of 10 team intervals"
    )
    assert "3.0 times as wide" in describe_pooling_gain(comparison)
