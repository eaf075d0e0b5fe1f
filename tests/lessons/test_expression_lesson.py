from fractions import Fraction

import pytest

from dicelab.experiments import EXPRESSION_TOPIC
from dicelab.lessons import load_lesson
from dicelab.lessons.expressions import bet_steps, inference_steps
from tests.lessons.test_steps import create_context


@pytest.fixture(scope="module")
def context():
    return create_context(EXPRESSION_TOPIC.default_experiment)


def test_every_step_but_the_recap_asks_a_short_question(context):
    for step in load_lesson(EXPRESSION_TOPIC)[:-1]:
        content = step.build_content(context)
        assert len(content.text) < 220
        assert content.question.answer
        assert len(content.question.explanation) < 200


def test_bets_match_the_reference_values(context):
    first, second = (
        build(context).question for build in (bet_steps.build_first_bet, bet_steps.build_second_bet)
    )
    assert first.value == Fraction(671, 1296)
    assert first.figures[0].lines[0][0] == "1 − (5/6)⁴ ≈ 51.8%"
    assert (second.answer, second.figures[0].lines[0][0]) == ("Worse", "1 − (35/36)²⁴ ≈ 49.1%")
    assert "49.1%" in second.explanation
    assert bet_steps.build_likeliest_wait(context).question.answer == "Roll 1"


@pytest.mark.parametrize(
    ("build_content", "expected", "tolerance"),
    [
        (inference_steps.build_mean_spread, (35 / 12 / 16) ** 0.5, 1e-9),
        (inference_steps.build_small_sample_coverage, 0.877, 0.005),
        (inference_steps.build_required_rolls, 142, 3),
    ],
)
def test_answers_match_the_reference_values(context, build_content, expected, tolerance):
    assert build_content(context).question.value == pytest.approx(expected, abs=tolerance)
