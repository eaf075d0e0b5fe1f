"""Round values for an axis, and their labels."""

from collections.abc import Sequence
from math import ceil, floor, log10

from dicelab.i18n import N_, gettext, localize_number
from dicelab.presentation.formatting import format_decimal

type Ticks = Sequence[tuple[float, str]]

_TOLERANCE = 1e-9
_LIMIT_STEP_COUNT = 14
_COMPACT_TEMPLATES = (
    # Translators: A short axis label for a multiple of 10¹².
    (1e12, N_("{number}T")),
    # Translators: A short axis label for a multiple of 10⁹.
    (1e9, N_("{number}B")),
    # Translators: A short axis label for millions.
    (1e6, N_("{number}M")),
    # Translators: A short axis label for thousands.
    (1e3, N_("{number}k")),
)


def get_round_step(span: float, max_count: int) -> float:
    """Return the smallest of 1, 2 or 5 times a power of ten that covers `span` in `max_count` steps."""
    min_step = span / max(max_count, 1)
    power = 10.0 ** floor(log10(min_step))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= min_step * (1 - _TOLERANCE))


def round_up_limit(value: float) -> float:
    """Return a round axis limit above `value`. It moves in steps, so that axes are seldom laid out again."""
    step = get_round_step(value, _LIMIT_STEP_COUNT)
    return step * (value // step + 1)


def compute_ticks(low: float, high: float, max_count: int, *, integers_only: bool = False) -> Ticks:
    """Return the round values from `low` to `high`, in at most `max_count` steps, with their labels."""
    step = get_round_step(high - low or 1, max_count)
    step = max(step, 1) if integers_only else step
    indices = range(ceil(low / step - _TOLERANCE), floor(high / step + _TOLERANCE) + 1)
    return [(index * step, format_compact(index * step, step)) for index in indices]


def format_compact(value: float, step: float = 1) -> str:
    """Format the label of a tick on an axis with ticks `step` apart: '2,500', '40k', '3M', '1.5B'."""
    for magnitude, template in _COMPACT_TEMPLATES:
        if abs(value) >= magnitude and step >= max(magnitude / 100, 5_000):
            return gettext(template).format(number=localize_number(f"{value / magnitude:g}"))
    return format_decimal(value, max(-floor(log10(step) + _TOLERANCE), 0) if value else 0)
