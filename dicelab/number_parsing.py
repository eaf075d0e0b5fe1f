"""Parsers for typed numbers."""

import re
from fractions import Fraction

from dicelab.errors import InputError
from dicelab.i18n import get_language, gettext

_GROUPED_INTEGER_PATTERN = re.compile(r"\d{1,3}(,\d{3}){1,8}")
_SPACED_INTEGER_PATTERN = re.compile(r"^\d{1,3}([\s_'’]\d{3})+(?!\d)")
_DECIMAL_PATTERN = re.compile(r"\d{1,30}(\.\d{0,30})?|\.\d{1,30}")
_SWAPPED_SEPARATORS = str.maketrans(".,", ",.")
_FRACTION_PATTERN = re.compile(r"\d{1,13}(\.\d{0,9})?|\.\d{1,9}|\d{1,9}/[1-9]\d{0,8}")
_INTEGER_PATTERN = re.compile(r"\d{1,30}((\.\d{1,12})?[eE]\+?\d{1,2})?")
_SIGNED_INTEGER_PATTERN = re.compile(r"[-−]?\d{1,18}")
_GROUPED_DECIMAL_PATTERN = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def parse_signed_integer(text: str) -> int | None:
    """Parse ungrouped digits with an optional minus sign. Return None for other `text`."""
    return int(text.replace("−", "-")) if _SIGNED_INTEGER_PATTERN.fullmatch(text) else None


def parse_decimal(text: str) -> Fraction:
    """Parse '2.5', '2,5', '-1 000' or '1,000.5' exactly. Raise `ValueError` for malformed `text`.

    The active language's decimal separator is always read as one. The other of point and comma separates
    groups if it can, and else decimals. With a decimal comma, '2.917' could be either: raise `InputError`.
    """
    text = text.strip()
    sign = -1 if text.startswith(("-", "−")) else 1
    digits = _remove_group_spaces(text[1:] if text.startswith(("-", "−", "+")) else text)
    if get_language().decimal_separator == ",":
        if re.fullmatch(r"[1-9]\d{0,2}\.(?!000)\d{3}", digits):
            message = gettext("{text} can be read in two ways. Type {decimal} or {integer}.")
            raise InputError(
                message.format(text=text, decimal=text.replace(".", ","), integer=text.replace(".", ""))
            )
        digits = digits.translate(_SWAPPED_SEPARATORS)
    digits = digits.replace(",", "" if _GROUPED_DECIMAL_PATTERN.fullmatch(digits) else ".")
    if not _DECIMAL_PATTERN.fullmatch(digits):
        raise ValueError(f"text={text[:30]!r} is not a decimal number")
    return sign * Fraction(digits)


def parse_fraction(text: str) -> Fraction | None:
    """Parse '3', '0.25' or '1/4' exactly. Return None for other `text`."""
    return Fraction(text) if _FRACTION_PATTERN.fullmatch(text.strip()) else None


def parse_integer(text: str) -> int:
    """Parse '1000', '1,000', '1 000', '1e9' or '2.5e6' and, with a decimal comma, also '1.000' or '2,5e6'."""
    digits = _remove_group_spaces(text.strip().removeprefix("+"))
    if get_language().decimal_separator == ",":
        digits = digits.replace(",", ".") if "e" in digits.lower() else digits.replace(".", ",")
    if _GROUPED_INTEGER_PATTERN.fullmatch(digits):
        digits = re.sub(r"\D", "", digits)
    if not _INTEGER_PATTERN.fullmatch(digits) or Fraction(digits).denominator != 1:
        message = gettext("“{text}” is not a whole number from 0 up, such as 500, 20000 or 1e9.")
        raise InputError(message.format(text=text[:30]))
    return int(Fraction(digits))


def _remove_group_spaces(text: str) -> str:
    """Remove the spaces, underscores or apostrophes between the digit groups at the start of `text`."""
    return _SPACED_INTEGER_PATTERN.sub(lambda match: re.sub(r"\D", "", match[0]), text)


def get_natural_sort_key(text: str) -> list[str]:
    """Return a case-insensitive sort key under which 'Team 2' precedes 'Team 10'."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", text.casefold())]
