from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelab.cli import main
from dicelab.errors import InputError
from dicelab.i18n import format_count, set_language, use_language
from dicelab.i18n.language import find_language
from dicelab.lessons.question import parse_prediction
from dicelab.number_parsing import parse_decimal, parse_integer
from dicelab.presentation.formatting import format_decimal, format_exact, format_p_value, format_ratio
from dicelab.presentation.ticks import format_compact
from dicelab.statistics.tolerance import parse_threshold
from dicelab.storage.clipboard_table import format_clipboard_table

pytestmark = pytest.mark.usefixtures("small_catalogs")


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("en", "−1,234,567.5"),
        *((tag, "−1\u202f234\u202f567,5") for tag in ("de", "fr", "es", "es-AR", "de-XX")),
        ("es_MX.UTF-8", "−1,234,567.5"),
    ],
)
def test_separators_follow_the_language_and_region(tag, expected):
    set_language(find_language(tag))
    assert format_decimal(-1234567.5, 1) == expected


def test_every_format_has_a_decimal_comma():
    set_language(find_language("de"))
    texts = format_exact(Fraction(1, 4)), format_p_value(1.5e-9), format_ratio(Fraction(1, 4))
    assert texts == ("1/4 = 0,25", "1,5e-9", "0,25")
    assert [format_compact(0.25, 0.05), format_compact(1.5e6, 5e5)] == ["0,25", "1,5M"]


@pytest.mark.parametrize("tag", ["en", "de", "de-CH", "fr", "es", "es-MX"])
def test_displayed_numbers_can_be_typed_back(tag):
    @given(st.integers(1, 10**12), st.integers(0, 4))
    def check_round_trip(numerator, decimals):
        value = Fraction(numerator, 10**decimals)
        text = format_decimal(value, decimals)
        assert parse_prediction(text) == parse_threshold(text) == -parse_decimal(f"−{text}") == value
        assert parse_threshold(format_ratio(value)) == value
        assert parse_integer(format_count(numerator)) == numerator

    with use_language(find_language(tag)):
        check_round_trip()


@pytest.mark.parametrize(
    ("text", "english", "german"),
    [
        ("2,5", "2.5", "2.5"),
        ("2.5", "2.5", "2.5"),
        ("0.125", "0.125", "0.125"),
        ("1,000", "1000", "1"),
        ("1.000", "1", "1000"),
        ("1 000,5", "1000.5", "1000.5"),
    ],
)
def test_point_and_comma_are_read_by_language(text, english, german):
    assert parse_prediction(text) == Fraction(english)
    set_language(find_language("de"))
    assert parse_prediction(text) == parse_threshold(text) == Fraction(german)


def test_ambiguous_point_is_refused_with_both_readings():
    set_language(find_language("de"))
    with pytest.raises(InputError, match="Type 2,917 or 2917"):
        parse_prediction("2.917")


def test_integer_fields_accept_either_grouping_with_a_decimal_comma():
    set_language(find_language("de"))
    assert {parse_integer(text) for text in ("2.500", "2,500", "2 500", "2,5e3", "2.5e3")} == {2500}
    with pytest.raises(InputError):
        parse_integer("2,5")


def test_comma_still_separates_typed_rolls(open_window):
    from tests.pages import WindowPage

    set_language(find_language("de"))
    app = WindowPage(open_window())
    app.type_keys("7,5,")
    assert app.team_outcomes == [[7, 5]]


def test_copied_table_has_the_spreadsheets_separator():
    assert format_clipboard_table([["a.b", 7.5, 1000]], ",") == "a.b\t7,5\t1000\n"


def test_extremes_do_not_read_as_a_decimal(capsys):
    assert main(["simulate", "sum", "--trials", "1000", "--seed", "1", "--language", "de"]) == 0
    assert capsys.readouterr().out.count("2; 12") == 2
