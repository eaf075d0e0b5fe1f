"""Number formatting for display."""

from collections.abc import Iterable, Sequence
from decimal import Context
from fractions import Fraction
from textwrap import shorten

import numpy as np

from dicelab.i18n import format_count, get_language, gettext, localize_number, pgettext

MAX_FRACTION_LENGTH = 13  # characters; a longer fraction is displayed as a decimal only
_MIN_DISPLAYED_P_VALUE = 1e-300

type Number = Fraction | float


def format_decimal(value: Number | None, decimals: int = 3) -> str:
    """Format `value` with a fixed number of `decimals`, rounding halves away from zero."""
    if value is None:
        return gettext("not defined")
    numerator, denominator = value.as_integer_ratio()
    scale = 10**decimals
    integer_part, fractional_part = divmod(
        (2 * abs(numerator) * scale + denominator) // (2 * denominator), scale
    )
    sign = "−" if numerator < 0 and (integer_part or fractional_part) else ""
    text = sign + format_count(integer_part)
    return f"{text}{get_language().decimal_separator}{fractional_part:0{decimals}}" if decimals else text


def format_number(value: Number | None, decimals: int = 3) -> str:
    """Format like `format_decimal`, but an integer without decimals."""
    return format_decimal(value, 0 if value is not None and value == int(value) else decimals)


def format_signed(value: Number) -> str:
    return ("+" if value > 0 else "") + format_number(value)


def format_ungrouped(value: int | Fraction) -> str:
    """Format `value` as it is typed: without digit grouping, but with a true minus sign."""
    return str(value).replace("-", "−")


def format_scientific(value: Number, significant_digits: int = 2) -> str:
    """Format as '7.5e-32' or '1.34e31', also outside the range of a float."""
    rounded = Context(prec=significant_digits).divide(*value.as_integer_ratio())
    return localize_number(f"{rounded:.{significant_digits - 1}e}".replace("e+", "e"))


def format_magnitude(value: Number, decimals: int = 4) -> str:
    """Format a nonnegative `value`, keeping the magnitude of a small one: '7.5e-32', never '0.0000'."""
    return format_number(value, decimals) if value == 0 or value >= 0.001 else format_scientific(value)


def format_probability(probability: Number, decimals: int = 4, *, rounded: bool = False) -> str:
    """Format as '0.1667', '7.5e-32' or '> 0.9999'. Only an impossible event is 0, and a certain one 1."""
    return _format_bound(probability, decimals, rounded) or format_magnitude(probability, decimals)


def _format_bound(probability: Number, decimals: int, is_rounded: bool) -> str:
    """Return an inequality if `probability` would wrongly read as 0 or 1, else ''.

    With `is_rounded`, even 0 and 1 may result from underflow or from a truncated tail.
    """
    resolution = Fraction(1, 10**decimals)
    if probability in (0, 1) and not is_rounded:
        return ""
    if probability >= 1 - resolution / 2:
        return f"> {format_decimal(1 - resolution, decimals)}"
    return "" if probability else f"< {format_decimal(resolution, decimals)}"


def format_exact(value: Fraction, decimals: int = 4, *, rounded: bool = False) -> str:
    """Format as '49/24 ≈ 2.0417'. A `rounded` value came from floats, so its fraction is omitted."""
    text = format_magnitude(value, decimals) if 0 < value < 1 else format_number(value, decimals)
    if rounded or not _is_short_fraction(value):
        return text
    fraction = format_ungrouped(value)
    is_terminating = (value * 10**decimals).denominator == 1
    return (
        f"{fraction} = {text.rstrip('0')}" if is_terminating and "e" not in text else f"{fraction} ≈ {text}"
    )


def format_exact_probability(probability: Fraction, decimals: int = 4, *, rounded: bool = False) -> str:
    """Format like `format_exact`, but as '46655/46656 > 0.9999' where `format_probability` gives a bound."""
    if not (bound := _format_bound(probability, decimals, rounded)):
        return format_exact(probability, decimals, rounded=rounded)
    return f"{probability} {bound}" if not rounded and _is_short_fraction(probability) else bound


def _is_short_fraction(value: Fraction) -> bool:
    return value.denominator > 1 and len(str(value)) <= MAX_FRACTION_LENGTH


def format_equation(name: str, value: str) -> str:
    """Format as 'p = 0.04' or, if `value` is a bound, 'p > 0.9999'."""
    return f"{name} {value}" if value.startswith(("<", ">")) else f"{name} = {value}"


def format_expected_count(count: Number) -> str:
    return format_magnitude(count, 3) if count < 1 else format_number(count, 2 if count < 10**4 else 0)


def format_percent(probability: Number, decimals: int = 1, *, rounded: bool = False) -> str:
    """Format as '4.0%'. Only an impossible event is 0%, and only a certain one is 100%."""
    resolution = Fraction(1, 10 ** (decimals + 2))
    if probability in (0, 1) and not rounded:
        prefix, decimals = "", 0
    elif probability < resolution:
        prefix, probability = "< ", resolution
    elif probability > 1 - resolution:
        prefix, probability = "> ", 1 - resolution
    else:
        prefix = ""
    # Translators: A percentage. Add a no-break space before % if the language has one.
    return prefix + gettext("{number}%").format(number=format_decimal(100 * probability, decimals))


def format_p_value(p_value: float) -> str:
    """Format as '0.0401', '1.5e-78' or '< 1e-300'."""
    return f"< {_MIN_DISPLAYED_P_VALUE}" if p_value < _MIN_DISPLAYED_P_VALUE else format_probability(p_value)


def format_p_equation(p_value: float) -> str:
    """Format as 'p = 0.0401' or 'p < 1e-300'."""
    return format_equation("p", format_p_value(p_value))


def format_frequency(probability: float) -> str:
    """Format as 'about 38% of the time', 'about 1 time in 250' or 'less than 1 time in a million'."""
    if probability >= 0.995:
        return gettext("nearly every time")
    if probability >= 0.095:
        return gettext("about {percent} of the time").format(percent=format_percent(probability, 0))
    if probability < 1e-6:
        return gettext("less than 1 time in a million")
    return gettext("about 1 time in {count}").format(count=format_decimal(float(f"{1 / probability:.2g}"), 0))


def format_range(first: int, last: int) -> str:
    """Format an inclusive range as '7', '5–9' or, where a dash would meet a minus sign, '−2 to 2'."""
    if first == last:
        return format_count(first)
    # Translators: A range of numbers: “−2 to 2”.
    template = gettext("{first} to {last}") if first < 0 else "{first}–{last}"
    return template.format(first=format_count(first), last=format_count(last))


def format_progress(count: int, total: int) -> str:
    return gettext("{count} of {total}").format(count=format_count(count), total=format_count(total))


def format_labeled_value(name: str, value: object) -> str:
    """Format as 'name: value', with the punctuation of the language."""
    return gettext("{name}: {value}").format(name=name, value=value)


def join_names(names: Iterable[str]) -> str:
    # Translators: Between the items of a list: “A, B, C”.
    return pgettext("between names", ", ").join(names)


def join_numbers(numbers: Iterable[str]) -> str:
    """Join as '5, 9' or, where that would read as a decimal, '5; 9'."""
    if get_language().decimal_separator == ",":
        return pgettext("between numbers that have a decimal comma", "; ").join(numbers)
    return join_names(numbers)


def format_list(items: Sequence[str]) -> str:
    """Join `items` as 'A', 'A and B' or 'A, B and C'."""
    if len(items) < 2:
        return "".join(items)
    # Translators: The end of a list: “A, B and C”.
    return gettext("{items} and {last_item}").format(items=join_names(items[:-1]), last_item=items[-1])


def join_sentences(*sentences: str) -> str:
    """Join the nonempty `sentences` with spaces."""
    return " ".join(filter(None, sentences))


def elide_text(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else text[: max_length - 1] + "…"


def format_event(event: Iterable[int], support: Sequence[int] = ()) -> str:
    """Format as '2, 5–9' or '−2..2', which `parse_event` accepts, so digits are ungrouped.

    A range continues across the gaps of `support`, if that is given.
    """
    outcomes = np.sort(np.fromiter(frozenset(event), np.int64))  # np.unique imports numpy.ma, in 12 ms
    positions = np.searchsorted(support, outcomes) if support else outcomes
    is_end = np.diff(positions, append=positions[-1:] + 2) > 1
    ranges = zip(outcomes[np.roll(is_end, 1)].tolist(), outcomes[is_end].tolist(), strict=True)
    terms = (
        str(start) if start == end else f"{start}{'..' if start < 0 else '–'}{end}" for start, end in ranges
    )
    return ", ".join(terms).replace("-", "−")


def format_short_event(event: Iterable[int], support: Sequence[int], max_length: int = 60) -> str:
    """Format like `format_event`, ending in an ellipsis after `max_length` characters."""
    return shorten(format_event(event, support), max_length, placeholder=" …")


def format_ratio(value: Fraction) -> str:
    """Format `value` without loss, as `parse_threshold` accepts it: '3', '0.25' or '1/3'."""
    decimal = f"{value:.9f}".rstrip("0").removesuffix(".")
    return localize_number(decimal) if Fraction(decimal) == value else str(value)
