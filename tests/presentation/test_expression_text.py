import re
from pathlib import Path
from random import Random

import pytest

from dicelab.experiments.expression import ExpressionExperiment
from dicelab.expressions.expression import Expression
from dicelab.presentation.experiment_text import add_captions
from dicelab.presentation.expression_text import describe_expression
from tests.expressions.expression_support import generate_sample


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("3d6 > 4", "1 if the sum of 3 dice is over 4, else 0"),
        ("count(3d6 > 4)", "the number of 3 dice that show more than 4"),
        ("4d6dl1", "the sum of all but the lowest 1 of 4 dice"),
        ("5 <= 2d6 <= 9", "1 if the sum of 2 dice is from 5 to 9, else 0"),
        ("2 * (d6 + 1)", "2 times (1 die plus 1)"),
        ("10 coins", "the number of heads on 10 coins"),
        ("until(d8 = 8)", "the number of attempts until 1 die with 8 sides equals 8"),
    ],
)
def test_reading(text, reading):
    assert describe_expression(Expression.from_text(text)) == reading


def test_different_expressions_have_different_readings():
    random = Random(0)
    expressions = {Expression.from_text(generate_sample(random).text) for _ in range(300)}
    assert len(set(map(describe_expression, expressions))) == len(expressions)


@pytest.mark.parametrize(
    ("text", "faces", "caption"),
    [
        ("4d6dl1", (6, 2, 5, 3), "6 + 5 + 3 = 14"),
        ("2d6 >= 7", (1, 2), "1 + 2 ≥ 7 → 0"),
        ("dF", (1,), "Result: −1"),
    ],
)
def test_last_caption_is_the_working(text, faces, caption):
    experiment = ExpressionExperiment.from_text(text)
    assert add_captions(experiment, experiment.create_trial(faces)).frames[-1].caption == caption


@pytest.mark.parametrize(("name", "min_example_count"), [("expressions", 40), ("notation", 25)])
def test_every_example_in_the_manual_works(name, min_example_count):
    page = (Path(__file__).parents[2] / f"resources/help/{name}.md").read_text(encoding="utf-8")
    examples = [text for text in re.findall(r"`([^`]+)`", page) if len(text) > 1]
    assert len(examples) > min_example_count
    for text in examples:
        assert describe_expression(ExpressionExperiment.from_text(text).expression)
