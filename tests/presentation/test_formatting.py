from fractions import Fraction

import pytest

from dicelab.i18n import format_count
from dicelab.presentation.formatting import (
    format_decimal,
    format_exact,
    format_frequency,
    format_list,
    format_number,
    format_p_equation,
    format_percent,
    format_probability,
    format_range,
    format_ratio,
    format_signed,
)
from dicelab.statistics.p_value import clamp_p_value


def test_counts_are_grouped_and_signed():
    assert [format_count(count) for count in (0, 1000, -3)] == ["0", "1,000", "−3"]


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [
        (None, 3, "not defined"),
        (Fraction(22, 3), 3, "7.333"),
        (Fraction(1, 8), 2, "0.13"),
        (Fraction(-5, 2), 0, "−3"),
        (Fraction(-1, 10_000), 3, "0.000"),
        (999.9996, 3, "1,000.000"),
        (Fraction(10**20 + 1), 1, "100,000,000,000,000,000,001.0"),
    ],
)
def test_halves_are_rounded_away_from_zero(value, decimals, text):
    assert format_decimal(value, decimals) == text


def test_whole_numbers_have_no_point():
    assert [format_number(value) for value in (Fraction(3), 2.5, None)] == ["3", "2.500", "not defined"]
    assert [format_signed(value) for value in (2, 0, Fraction(-10, 3))] == ["+2", "0", "−3.333"]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (1, "1"),
        (1 / 6, "0.1667"),
        (0.001, "0.0010"),
        (1.5306e-78, "1.5e-78"),
        (9.96e-5, "1.0e-4"),
        (Fraction(1, 100**200), "1.0e-400"),
    ],
)
def test_small_probability_keeps_its_magnitude(value, text):
    assert format_probability(value) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("7", "7"),
        ("49/24", "49/24 ≈ 2.0417"),
        ("33/4", "33/4 = 8.25"),
        ("1/60466176", "1/60466176 ≈ 1.7e-8"),
        ("17357555/5038848", "3.4447"),
    ],
)
def test_exact_values_show_a_readable_fraction_and_a_decimal(value, text):
    assert format_exact(Fraction(value)) == text


def test_a_value_that_came_from_floats_shows_no_fraction():
    assert format_exact(Fraction(1, 4), rounded=True) == "0.2500"


@pytest.mark.parametrize(
    ("p_value", "text"),
    [(1, "p = 1"), (0.040055, "p = 0.0401"), (1.5306e-78, "p = 1.5e-78"), (0, "p < 1e-300")],
)
def test_a_p_value_never_reads_as_zero(p_value, text):
    assert format_p_equation(clamp_p_value(p_value)) == text


@pytest.mark.parametrize(
    ("probability", "text"),
    [
        (0.999, "nearly every time"),
        (0.384, "about 38% of the time"),
        (0.04, "about 1 time in 25"),
        (1.5699e-4, "about 1 time in 6,400"),
        (1e-78, "less than 1 time in a million"),
    ],
)
def test_frequencies_in_words(probability, text):
    assert format_frequency(probability) == text


def test_only_the_impossible_is_0_percent_and_only_the_certain_100():
    texts = [format_percent(probability) for probability in (0, 1e-9, 0.0401, 1 - 1e-9, 1)]
    assert texts == ["0%", "< 0.1%", "4.0%", "> 99.9%", "100%"]


def test_ranges_lists_and_ratios():
    assert [format_range(*bounds) for bounds in ((7, 7), (5, 1000), (-2, 2))] == ["7", "5–1,000", "−2 to 2"]
    assert [format_list(list(text)) for text in ("", "A", "AB", "ABC")] == ["", "A", "A and B", "A, B and C"]
    ratios = [format_ratio(Fraction(text)) for text in ("30", "1/4", "1/3", "1234567.001")]
    assert ratios == ["30", "0.25", "1/3", "1234567.001"]
