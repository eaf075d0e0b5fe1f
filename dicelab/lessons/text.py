"""Formula formatting that only the lessons use."""

import re
from collections.abc import Iterable

_SPACED_OPERATOR = re.compile(r" [−+×÷±≤≥] |(?<=\b[a-zN]) = ")
_SUPERSCRIPT_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_superscript(exponent: int) -> str:
    return str(exponent).translate(_SUPERSCRIPT_DIGITS)


def format_addition(terms: Iterable[object]) -> str:
    return " + ".join(map(str, terms))


def insert_nonbreaking_spaces(text: str) -> str:
    """Prevent a line break inside a short formula such as 'N − 1' or 'a = 6'."""
    return _SPACED_OPERATOR.sub(lambda match: match[0].replace(" ", "\N{NO-BREAK SPACE}"), text)
