from fractions import Fraction

import pytest

from dicelab.errors import InputError
from dicelab.number_parsing import get_natural_sort_key, parse_decimal, parse_integer, parse_signed_integer


@pytest.mark.parametrize("text", ["2500", "2,500", "2 500", " +2_500 ", "2.5e3"])
def test_parse_integer_accepts_common_notations(text):
    assert parse_integer(text) == 2500


@pytest.mark.parametrize("text", ["", "2,5", "2.5", "-1", "²", "1e999"])
def test_parse_integer_rejects_other_text(text):
    with pytest.raises(InputError):
        parse_integer(text)


def test_parse_signed_integer():
    assert [parse_signed_integer(text) for text in ("7", "-3", "−3")] == [7, -3, -3]
    assert {parse_signed_integer(text) for text in ("", "-", "3-", "²", "1,000", "9" * 5000)} == {None}


def test_parse_decimal_distinguishes_decimal_commas_from_grouping():
    values = [parse_decimal(text) for text in ("2,5", "0,125", "1,125", "1,000.5")]
    assert values == [Fraction(5, 2), Fraction(1, 8), 1125, Fraction(2001, 2)]


def test_natural_sort_orders_numbers_by_value_and_ignores_case():
    assert sorted(["Team 10", "team 2", "Owls"], key=get_natural_sort_key) == ["Owls", "team 2", "Team 10"]
