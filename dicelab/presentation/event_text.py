"""The selected event as text."""

from fractions import Fraction
from functools import lru_cache
from itertools import compress

import numpy as np

from dicelab.i18n import format_count, gettext
from dicelab.lab.data_set import DataSet
from dicelab.lab.running_proportion import get_event_mask
from dicelab.presentation.formatting import format_event, format_probability
from dicelab.probability.distribution import Distribution

_MAX_LISTED_PARITY_OUTCOMES = 3
_MAX_LEGEND_LENGTH = 20


@lru_cache(maxsize=4)
def get_event_probability(exact: Distribution, event: frozenset[int]) -> Fraction:
    return Fraction(
        sum(compress(exact.weights, get_event_mask(exact.support, event).tolist())), exact.total_weight
    )


def format_event_briefly(exact: Distribution, event: frozenset[int]) -> str:
    """Format `event` as `parse_event` accepts it, using 'even', 'odd' and '10+' where they are shorter."""
    parity = _get_parity(exact, event)
    if parity is None:
        return _format_ranges(exact, event)
    return gettext("odd") if parity else gettext("even")


def format_event_legend(exact: Distribution, event: frozenset[int]) -> str:
    text = format_event_briefly(exact, event)
    if len(text) > _MAX_LEGEND_LENGTH:
        text = text[: text.rfind(" ", 0, _MAX_LEGEND_LENGTH) + 1] + "…"
    return gettext("Event: {event}").format(event=text)


def describe_observed_proportion(data: DataSet, event: frozenset[int]) -> str:
    if not data.trial_count:
        return ""
    count = data.count_event(event)
    return gettext("Observed {count} of {total}: {proportion}").format(
        count=format_count(count),
        total=format_count(data.trial_count),
        proportion=format_probability(Fraction(count, data.trial_count)),
    )


@lru_cache(maxsize=4)
def _get_parity(exact: Distribution, event: frozenset[int]) -> int | None:
    """Return 0 or 1 if `event` is all the even or all the odd outcomes, and too long to list."""
    if not _MAX_LISTED_PARITY_OUTCOMES < len(event) < len(exact.support):
        return None
    parity = min(event) % 2
    is_parity = np.array_equal(get_event_mask(exact.support, event), exact.support.outcomes % 2 == parity)
    return parity if is_parity else None


@lru_cache(maxsize=4)
def _format_ranges(exact: Distribution, event: frozenset[int]) -> str:
    """Format the ranges of `event`. One that ends with a truncated support has no upper limit."""
    text = format_event(event, exact.support)
    if exact.is_unbounded and exact.support[-1] in event:
        excluded_indices = np.flatnonzero(~get_event_mask(exact.support, event))
        start = exact.support[excluded_indices.max(initial=-1) + 1]
        return format_event((outcome for outcome in event if outcome <= start), exact.support) + "+"
    return text
