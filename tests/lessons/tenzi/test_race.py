from collections import Counter

import pytest
from scipy.stats import chisquare

from dicelab.experiments.tenzi import TenziGame
from dicelab.lessons.tenzi.race import TIE, Race, RaceProbabilities, simulate_races

MIXED_GAMES = [TenziGame(4, 3, strategy) for strategy in ("keep", "switch", "declared")]


def compute_fit_p_value(tally, games):
    probabilities = RaceProbabilities.from_games(games).probabilities
    return chisquare(
        [tally[player] for player in probabilities], [p * tally.total() for p in probabilities.values()]
    ).pvalue


def test_exact_probabilities_match_reference_values():
    two_players, four_players = (
        RaceProbabilities.from_games([TenziGame(10)] * 2),
        RaceProbabilities.from_games([TenziGame(10)] * 4),
    )
    assert two_players.probabilities[TIE] == pytest.approx(0.04887564, abs=1e-8)
    assert two_players.probabilities[0] == pytest.approx((1 - 0.04887564) / 2)
    assert (two_players.mean_roll_count, four_players.mean_roll_count) == pytest.approx((11.729477, 9.430850))


def test_one_die_finishes_on_first_roll_unless_declared():
    exact = RaceProbabilities.from_games([TenziGame(1), TenziGame(1, 6, "declared")])
    assert exact.probabilities == pytest.approx({0: 5 / 6, 1: 0, TIE: 1 / 6})
    assert exact.mean_roll_count == pytest.approx(1)


def test_batch_races_fit_exact_probabilities():
    assert compute_fit_p_value(simulate_races(MIXED_GAMES, 1, 50_000), MIXED_GAMES) > 0.01


def test_stepwise_races_fit_exact_probabilities_for_any_tied_target():
    tally = Counter()
    for seed in range(2_000):
        race = Race(MIXED_GAMES, seed)
        while race.outcome is None:
            for player in range(len(MIXED_GAMES)):
                race.set_target(player, max(race.get_target_options(player), default=0))
            race.roll_dice()
        tally[race.outcome] += 1
    assert compute_fit_p_value(tally, MIXED_GAMES) > 0.01


def test_only_tied_faces_can_be_picked_and_only_before_the_next_roll():
    for seed in range(100):
        race = Race([TenziGame(10), TenziGame(10)], seed)
        race.roll_dice()
        face_counts = Counter(race.hands[0].faces)
        tied_faces = sorted(face for face in face_counts if face_counts[face] == max(face_counts.values()))
        assert race.get_target_options(0) == (tied_faces if len(tied_faces) > 1 else [])
        race.set_target(0, tied_faces[-1])
        race.set_target(0, min(set(range(1, 7)) - set(tied_faces)))
        race.roll_dice()
        assert (race.get_target(0), race.get_target_options(0)) == (tied_faces[-1], [])
