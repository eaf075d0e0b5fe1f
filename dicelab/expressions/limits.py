"""The limits on an expression. The manual's page on expressions states the same figures."""

from dicelab.expressions.errors import ExpressionError, Span
from dicelab.i18n import gettext

MAX_TEXT_LENGTH = 500
MAX_NESTING_DEPTH = 20
MAX_EXPONENT = 50
MAX_INTERMEDIATE_VALUE = 10**15
MAX_OUTCOME = 10**9
MAX_LISTED_OUTCOMES = 100_000
MAX_MEAN_ROLL_COUNT = 1_000_000  # dice in a trial, including rerolls and attempts
MAX_CALCULATION_SECONDS = 10
MAX_UNCERTAIN_SECONDS = 0.7  # for a calculation whose outcomes may turn out to exceed the limits
MAX_CALCULATION_BYTES = 10**9


def validate_magnitude(low: int, high: int, span: Span) -> None:
    """Raise `ExpressionError` if `low` or `high` exceeds `MAX_INTERMEDIATE_VALUE` in magnitude."""
    if max(-low, high) > MAX_INTERMEDIATE_VALUE:
        raise ExpressionError(gettext("This value can exceed the limit of ±10¹⁵."), span)
