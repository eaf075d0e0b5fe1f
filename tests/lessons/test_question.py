from fractions import Fraction

import pytest

from dicelab.errors import InputError
from dicelab.lessons.question import Question, parse_prediction


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("3", "3"),
        (" 2.5 ", "5/2"),
        ("2,5", "5/2"),
        ("0,125", "1/8"),
        (".5", "1/2"),
        ("1 / 6", "1/6"),
        ("17 %", "17/100"),
        ("1 in 60,466,176", "1/60466176"),
        ("24 out of 36", "2/3"),
        ("−2", "-2"),
    ],
)
def test_parse_prediction_accepts_common_notations(text, number):
    assert parse_prediction(text) == Fraction(number)


@pytest.mark.parametrize("text", ["seven", "1/0", "1.2.3", "1e999999", "9" * 5000, "%", "1/", "1 1/2", "3 4"])
def test_parse_prediction_rejects_invalid_text(text):
    with pytest.raises(InputError, match="Type a number"):
        parse_prediction(text)


@pytest.mark.parametrize(
    ("prediction", "feedback"),
    [
        ("24/36", "right!"),
        ("0.67", "very close!"),
        ("60%", "close."),
        ("1/2", "too low."),
        ("1", "too high."),
    ],
)
def test_feedback_depends_on_relative_error(prediction, feedback):
    question = Question("", "", Fraction(2, 3), is_probability=True)
    assert question.grade_prediction(prediction) == f"You said {prediction}: {feedback}"


def test_probability_above_one_is_rejected():
    with pytest.raises(InputError, match="add %"):
        Question("", "", Fraction(2, 3), is_probability=True).grade_prediction("67")


def test_all_tied_choices_are_correct():
    question = Question.from_choices([("Keep", True), ("Switch", True), ("Declared", False)], "")
    assert question.answer == "Keep or Switch"
    assert question.grade_choice(1).endswith("right!")
    assert question.grade_choice(2).endswith("not this time.")
    assert question.grade_choice(None) == ""
