import random
import statistics
from dataclasses import replace

import pytest

from dicelab.errors import InputError
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.sums import Sum
from dicelab.lab.data_set import DataSet
from dicelab.lab.editor import LabSettings
from dicelab.lab.rolls import Rolls, Team
from dicelab.lab.self_check import (
    Diagnosis,
    Quantity,
    add_revealed_quantity,
    check_answer,
    get_data_set_hidden_quantities,
    get_hidden_quantities,
)

TWO_DICE = Sum(2, 6)
# Total 52, mean 52/7 = 7.4286, sum of squared deviations 65.714, variance 10.952.
ROLLS = Rolls.from_arrays(TWO_DICE, [2, 5, 7, 7, 9, 10, 12])
ENABLED = LabSettings(self_check_enabled=True)


@pytest.mark.parametrize(
    ("quantity", "texts", "expected"),
    [
        ("mean", ["7.43", "7,43", "7,429", " 7.42 ", "52/7", "+7.428571"], "correct"),
        ("mean", ["7.4"], "too_few_digits"),
        ("mean", ["7", "7,0"], "exact_value"),
        ("mean", ["8.67"], "divided_by_n_minus_one"),
        ("mean", ["52"], "not_divided"),
        ("mean", ["7.5", "-7.43", "743", "9"], "incorrect"),
        ("deviation_sum", ["0", "0,00", "−0"], "correct"),
        ("deviation_sum", ["−0.01", "0.2", ",06"], "rounding_remainder"),
        ("deviation_sum", ["3"], "deviations_from_exact_mean"),
        ("deviation_sum", ["17.43"], "signs_dropped"),
        ("deviation_sum", ["65.71"], "squared_deviations"),
        ("deviation_sum", ["1", "0.4"], "incorrect"),
        ("variance", ["10.95", "10,952", "230/21"], "correct"),
        ("variance", ["9.39", "9,388", "9.4"], "divided_by_n"),
        ("variance", ["3.31", "3.06"], "standard_deviation"),
        ("variance", ["11.17", "9.57"], "deviations_from_exact_mean"),
        ("variance", ["65.71"], "not_divided"),
        ("variance", ["35/6"], "exact_value"),
    ],
)
def test_answer_gets_diagnosis(quantity, texts, expected):
    assert [check_answer(ROLLS, Quantity(quantity), text) for text in texts] == [expected] * len(texts)


@pytest.mark.parametrize("text", ["", "x", "1/0", "1.2.3", ",", "-", "1e999999", "nan", "9" * 5000])
def test_non_number_is_rejected(text):
    with pytest.raises(InputError, match="Type a number"):
        check_answer(ROLLS, Quantity.MEAN, text)


@pytest.mark.parametrize("text", ["2d6", "d6 - d8", "1000 * d6", "d6 == 6"])
def test_rounded_values_are_correct_for_any_expression(text):
    experiment, generator = ExpressionExperiment.from_text(text), random.Random(1)
    for _ in range(40):
        outcomes = generator.choices(list(experiment.support), k=generator.randint(2, 60))
        rolls = Rolls.from_arrays(experiment, outcomes)
        for quantity, function in (Quantity.MEAN, statistics.mean), (Quantity.VARIANCE, statistics.variance):
            assert check_answer(rolls, quantity, f"{function(outcomes):,.4f}") is Diagnosis.CORRECT


def test_reveal_applies_to_one_team_and_its_current_rolls():
    team, twin = Team("A", ROLLS, persistent_id="a"), Team("B", ROLLS, persistent_id="b")
    settings = replace(ENABLED, revealed_quantities=add_revealed_quantity(ENABLED, team, Quantity.MEAN))
    assert get_hidden_quantities(settings, replace(team, name="C")) == {"deviation_sum", "variance"}
    assert get_hidden_quantities(settings, twin) == set(Quantity)
    assert get_hidden_quantities(settings, replace(team, rolls=ROLLS.slice_rows(0, 5))) == set(Quantity)
    assert not get_hidden_quantities(LabSettings(), twin)


def test_class_is_hidden_only_while_it_equals_one_team():
    teams = [Team("A", ROLLS), Team("Empty", Rolls.from_rolls(TWO_DICE)), Team("B", ROLLS)]
    assert get_data_set_hidden_quantities(ENABLED, DataSet.from_class(TWO_DICE, teams[:2])) == set(Quantity)
    assert not get_data_set_hidden_quantities(ENABLED, DataSet.from_class(TWO_DICE, teams))
