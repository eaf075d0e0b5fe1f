from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelab.errors import InputError
from dicelab.experiments import create_experiment
from dicelab.lab.data_set import DataSet
from dicelab.lab.rolls import Rolls, Team
from dicelab.presentation.fairness_text import (
    describe_event_count,
)
from dicelab.presentation.formatting import format_event
from dicelab.probability.support import Support
from dicelab.statistics.event import EventCount, parse_event

SUMS = create_experiment("sum")


def test_event_is_counted_and_tested():
    data = DataSet.from_team(Team("A", Rolls.from_arrays(SUMS, [7] * 11 + [5] * 2 + [2] * 23)))
    central_count = EventCount.from_counts(data.fair_distribution, data.counts, range(5, 10))
    assert (central_count.probability, central_count.observed, central_count.expected) == (
        Fraction(2, 3),
        13,
        24,
    )
    assert describe_event_count(EventCount.from_counts(data.fair_distribution, data.counts, {7})) == (
        "11 times in 36 is unusual: fair dice give this count, or a rarer one, about 1 time in 25."
    )
    assert EventCount.from_counts(data.fair_distribution, data.counts, {1, 99}).observed == 0


@pytest.mark.parametrize(
    ("text", "event"),
    [
        ("7", {7}),
        (" 5 - 7 ", {5, 6, 7}),
        ("7 to 5", {5, 6, 7}),
        ("2,12", {2, 12}),
        ("2 11–12;", {2, 11, 12}),
        ("", set()),
    ],
)
def test_typed_events(text, event):
    assert parse_event(text, SUMS.support) == event


@pytest.mark.parametrize("text", ["1", "13", "5-99999999", "seven", "7.5", "-7", "5-", "2-3-4", "9" * 5000])
def test_invalid_events_are_rejected(text):
    with pytest.raises(InputError):
        parse_event(text, SUMS.support)


def test_consecutive_outcomes_are_formatted_as_ranges():
    assert format_event({9, 2, 5, 6, 7, 8}) == "2, 5–9"


@given(st.frozensets(st.integers(990, 1010)))
def test_format_and_parse_round_trip(event):
    assert parse_event(format_event(event), Support(range(2000))) == event


@pytest.mark.parametrize(
    ("text", "event"),
    [
        ("4+", {4, 9}),
        (">=3", {4, 9}),
        ("> 4", {9}),
        ("<0", {-3, -2}),
        ("≤ -3", {-3}),
        ("even", {-2, 0, 4}),
        ("Odd, 0", {-3, 0, 1, 9}),
        ("-2..2", {-2, 0, 1}),
        ("-3--2", {-3, -2}),
        ("1 -3", {1, -3}),
    ],
)
def test_events_on_a_signed_sparse_support(text, event):
    support = Support([-3, -2, 0, 1, 4, 9])
    assert parse_event(text, support) == event
    assert parse_event(format_event(event, support), support) == event


@pytest.mark.parametrize("text", ["2", "2..3", ">9", "prime", "1..", "10+"])
def test_impossible_events_are_rejected(text):
    with pytest.raises(InputError):
        parse_event(text, Support([-3, -2, 0, 1, 4, 9]))
