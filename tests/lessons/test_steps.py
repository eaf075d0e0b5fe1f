import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from math import sqrt
from statistics import variance
from types import SimpleNamespace

import numpy as np
import pytest

from dicelab.errors import InputError
from dicelab.experiments import TOPICS
from dicelab.experiments.extremes import Maximum, Minimum
from dicelab.experiments.simulation import Simulation
from dicelab.experiments.sums import Sum
from dicelab.experiments.tenzi import TenziFirstRoll, TenziGame
from dicelab.lab.data_set import DataSet
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.lessons import has_lesson, load_lesson
from dicelab.lessons.minimum import derivation_steps, estimation_steps
from dicelab.lessons.sampling import count_streak_continuations
from dicelab.lessons.step import LessonContext
from dicelab.lessons.sums import comparison_steps, probability_steps, variance_steps
from dicelab.lessons.tenzi import first_roll_steps, game_steps

IDEAL_ROLLS = [first + second for first, second in product(range(1, 7), repeat=2)]


def create_context(experiment, seed=1, trial_count=0, teams=()):
    simulation = DataSet.from_simulation(Simulation.create_empty(experiment, 1).add_trials(trial_count))
    return LessonContext(simulation, simulation, DataSet.from_class(experiment, teams), seed)


def ask_team_comparison(**outcomes_by_name):
    teams = [
        Team(name, Rolls.from_rolls(Sum(2), map(Roll, outcomes)))
        for name, outcomes in outcomes_by_name.items()
    ]
    return comparison_steps.build_team_comparison(create_context(Sum(2), teams=teams)).question


def test_lesson_is_optional_for_a_topic():
    assert all(map(has_lesson, TOPICS[:3]))
    assert not has_lesson(SimpleNamespace(key="median"))


def test_lessons_are_imported_lazily():
    code = "import sys, dicelab.lessons; sys.exit('dicelab.lessons.step' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(("dice_count", "side_count"), [(1, 2), (2, 100), (200, 2), (200, 100)])
@pytest.mark.parametrize("topic", TOPICS[:3], ids=lambda topic: topic.key)
def test_every_step_is_short_and_has_an_answer_with_any_dice(topic, dice_count, side_count):
    context = create_context(topic.experiment_types[-1](dice_count, side_count), trial_count=2)
    for step in load_lesson(topic):
        content = step.build_content(context)
        assert len(content.text) < 220
        if content.question:
            assert content.question.answer
            assert len(content.question.explanation) < 200


def test_bet_is_graded_by_its_probability_and_not_by_its_size():
    question = probability_steps.build_best_bet(create_context(Sum(2))).question
    assert question.grade_prediction("6") == "You bet on 6: it wins 5 times in 36."
    assert question.grade_prediction("12") == "You bet on 12: it wins 1 time in 36."
    assert question.grade_prediction("7") == "You bet on 7: the best bet!"
    for text in "1", "13", "6.9":
        with pytest.raises(InputError, match="from 2 to 12"):
            question.grade_prediction(text)


def test_rules_show_a_complete_game():
    (figure,) = game_steps.build_rules(create_context(TenziFirstRoll(10))).figures
    first_frame, last_frame = figure.rows[0][1], figure.rows[-1][1]
    assert len(first_frame.marked_indices) == max(Counter(first_frame.faces).values())
    assert last_frame.faces == (first_frame.faces[0],) * 10


def test_mean_curve_marks_current_dice_count_and_simulated_mean():
    context = create_context(TenziFirstRoll(10), trial_count=50)
    baseline, curve, _, ring, simulated = (
        first_roll_steps.build_mean_curve(context).question.figures[0].series
    )
    assert list(curve.x) == list(range(1, 201))
    assert (curve.y[2], float(curve.y[99])) == (Fraction(53, 36), pytest.approx(21.996994222792793))
    assert (baseline.x[59], baseline.y[59]) == (60, 10)
    assert (ring.x, ring.y) == ([10], [Fraction(17357555, 5038848)])
    assert (simulated.x, simulated.y) == ([10], [context.simulation.ordered_outcomes.mean()])


def test_strategy_table_matches_reference_values():
    _, table = game_steps.build_strategy_comparison(create_context(TenziGame(10))).question.figures
    assert table.rows == [
        ("Keep", "15.348", "6.76", "14", "12"),
        ("Switch", "15.294", "6.75", "14", "12"),
        ("Declared", "16.565", "6.83", "15", "13"),
    ]
    assert (
        game_steps.build_strategy_comparison(create_context(TenziGame(2))).question.answer == "Keep or Switch"
    )


def test_streak_continuations_match_brute_force():
    hits = np.random.default_rng(1).integers(0, 2, 500).tolist()
    following = [[hits[i] for i in range(n, len(hits)) if all(hits[i - n : i])] for n in range(5)]
    assert count_streak_continuations(np.array(hits), 4) == [(len(rolls), sum(rolls)) for rolls in following]


def test_streak_bars_estimate_one_sixth_with_binomial_error_bars():
    question = probability_steps.build_gamblers_fallacy(create_context(Sum(2))).question
    bars, error_bars, _ = question.figures[0].series
    assert bars.y == pytest.approx([1 / 6] * 7, abs=0.04)
    assert len(set(bars.y)) == 7
    expected_margins = [2 * sqrt(5 / 36 / (30_000_000 / 6**length)) for length in range(7)]
    assert np.subtract(error_bars.high, bars.y) == pytest.approx(expected_margins, rel=0.06)
    assert np.subtract(bars.y, error_bars.low) == pytest.approx(expected_margins, rel=0.06)


def test_variance_is_unbiased_only_with_n_minus_one():
    chart, _ = variance_steps.build_bessel_correction(create_context(Sum(2))).question.figures
    *_, unbiased, biased, _ = chart.series
    assert (unbiased.value, biased.value) == pytest.approx((35 / 6, 35 / 9), abs=0.06)


def test_variance_comparison_matches_reference_values():
    _, table = variance_steps.build_variance_comparison(create_context(Sum(2))).figures
    assert [row[-1] for row in table.rows] == ["35/6 ≈ 5.83", "6", "6"]


def test_ranking_depends_on_seed_and_has_one_correct_order():
    answers = set()
    for seed in range(40):
        content = variance_steps.build_variance_ranking(create_context(Sum(2), seed))
        samples = (np.repeat(chart.series[0].x, chart.series[0].y).tolist() for chart in content.figures)
        variances = dict(zip("ABC", map(variance, samples), strict=True))
        assert list(content.question.answer) == sorted(variances, key=variances.get)
        answers.add(content.question.answer)
    assert len(answers) == 6


def test_team_comparison_uses_real_teams_or_labels_them_simulated():
    charts = ask_team_comparison(A=[7, 7], B=[2, 8]).figures
    assert [chart.title for chart in charts] == ["A: 2 rolls", "2 teams together: 4 rolls"]
    assert charts[1].series[0].y[5] == 0.5
    assert all("simulated" in chart.title for chart in ask_team_comparison(A=[7, 7]).figures)


@pytest.mark.parametrize(
    ("team", "other_team", "answer", "explanation"),
    [
        ([7, *IDEAL_ROLLS[1:]], [3, *IDEAL_ROLLS[1:]], "A tie", "A tie can happen"),
        ([7, *IDEAL_ROLLS[1:]], IDEAL_ROLLS, "The class", "Luck matters less"),
        (IDEAL_ROLLS, [7, *IDEAL_ROLLS[1:]], "The team", "That can happen"),
    ],
)
def test_team_comparison_explains_the_actual_winner(team, other_team, answer, explanation):
    question = ask_team_comparison(A=team, B=other_team)
    assert question.answer == answer
    assert explanation in question.explanation


@pytest.mark.parametrize(("dice_count", "side_count"), [(1, 2), (3, 6), (2, 20), (5, 3)])
def test_derivation_matches_brute_force(dice_count, side_count):
    faces = range(1, side_count + 1)
    minima = list(map(min, product(faces, repeat=dice_count)))
    assert derivation_steps.compute_derivation_columns(Minimum(dice_count, side_count)) == [
        [sum(minimum >= x for minimum in minima) for x in faces],
        [sum(minimum <= x for minimum in minima) for x in faces],
        [minima.count(x) for x in faces],
        [x * minima.count(x) for x in faces],
    ]


def test_expected_minimum_curve_matches_reference_values():
    _, curve, _ = derivation_steps.build_limit(create_context(Maximum(3))).question.figures[0].series
    assert curve.y[:5] == [Fraction(total, 6**k) for k, total in enumerate((21, 91, 441, 2275, 12201), 1)]


def test_intervals_are_classified_correctly_and_about_five_percent_miss():
    miss_count = 0
    for seed in range(30):
        question = estimation_steps.build_coverage(create_context(Minimum(3), seed)).question
        hits, misses, *_ = question.figures[0].series
        assert len(hits.positions) + len(misses.positions) == 100
        for intervals in hits, misses:
            for low, high in zip(intervals.low, intervals.high, strict=True):
                assert (low <= 49 / 24 <= high) == (intervals is hits)
        miss_count += len(misses.positions)
    assert 0.035 < miss_count / 3_000 < 0.07


def test_zero_width_intervals_are_explained():
    assert (
        "Try fewer dice" in estimation_steps.build_coverage(create_context(Minimum(200))).question.explanation
    )


def test_displayed_bounds_equal_displayed_mean_plus_or_minus_margin():
    for trial_count in range(50, 90):
        (formula,) = estimation_steps.build_interval(
            create_context(Minimum(3), trial_count=trial_count)
        ).figures
        (estimate, _), (bounds, _) = formula.lines
        mean, margin = map(Fraction, estimate.split(" ± "))
        assert [*map(Fraction, bounds.split(" to "))] == [mean - margin, mean + margin]


def test_displayed_deviations_and_squares_add_up_to_displayed_totals():
    _, table, _ = variance_steps.build_squared_deviations(create_context(Sum(2))).figures
    for column, expected in (1, 0), (2, Fraction(104, 3)):
        *terms, total = (Fraction(row[column].split("= ")[-1].replace("−", "-")) for row in table.rows)
        assert sum(terms) == total == expected


def test_tie_probability_depends_on_the_dice():
    content = game_steps.build_tie_probability(create_context(TenziGame(2, 12)))
    assert "2 dice with 12 sides" in content.text
    assert content.question.value == pytest.approx(1 / 23)  # p / (2 − p), for a game that ends with p = 1/12
