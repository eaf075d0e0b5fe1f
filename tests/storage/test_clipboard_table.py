from fractions import Fraction

import pytest

from dicelab.storage.clipboard_table import format_clipboard_table


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (None, ""),
        (-1234, "-1234"),
        (Fraction(10**20), "100000000000000000000"),
        (Fraction(-5, 2), "-2.5"),
        (Fraction(1, 3), "0.333333333333333"),
        (1e-30, "1e-30"),
        ("+1", "'+1"),
        ("1/6", "'1/6"),
        ("3-4", "'3-4"),
        ("10:30", "'10:30"),
        ("=1+1", "'=1+1"),
        ("a\tb", '"a\tb"'),
    ],
)
def test_cell_pastes_as_its_value(value, expected):
    assert format_clipboard_table([["x", value]]) == f"x\t{expected}\n"
