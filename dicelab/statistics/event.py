"""The observed frequency of one event, such as a seven, and its binomial test."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from dicelab.errors import InputError, quote_text
from dicelab.i18n import gettext
from dicelab.probability.arrays import CountArray
from dicelab.probability.distribution import Distribution
from dicelab.probability.support import Support
from dicelab.statistics.binomial import Binomial
from dicelab.statistics.p_value import SIGNIFICANCE_LEVEL

_NUMBER = r"-?\d{1,10}"
_TERM_PATTERN = re.compile(
    rf"(?:(?P<first>{_NUMBER})(?: ?(?:\.\.|to|-) ?(?P<last>{_NUMBER})|(?P<is_open>\+))?"
    rf"|(?P<operator>[<>]=?) ?(?P<threshold>{_NUMBER})|(?P<word>[^\W\d]+))(?:[ ,;]+|$)"
)
_SYMBOL_TABLE = str.maketrans({"–": "-", "−": "-", "≤": "<=", "≥": ">="})


@dataclass(frozen=True)
class EventCount:
    """The `observed` count of an event, and the distribution of that count for fair dice."""

    observed: int
    null_distribution: Binomial

    @classmethod
    def from_counts(cls, distribution: Distribution, counts: CountArray, event: Iterable[int]) -> EventCount:
        """Count `event` in `counts`, which is indexed like the support of the fair `distribution`."""
        outcomes = set(event)
        observed = int(counts[distribution.support.find_indices(outcomes)].sum())
        return cls(observed, Binomial(int(counts.sum()), distribution.get_probability(outcomes)))

    @property
    def trial_count(self) -> int:
        return self.null_distribution.trial_count

    @property
    def probability(self) -> Fraction:
        return self.null_distribution.probability

    @property
    def expected(self) -> Fraction:
        return self.null_distribution.mean

    @property
    def difference(self) -> Fraction:
        return self.observed - self.expected

    @cached_property
    def p_value(self) -> float:
        return self.null_distribution.compute_p_value(self.observed)

    @property
    def is_significant(self) -> bool:
        return self.p_value < SIGNIFICANCE_LEVEL


def parse_event(text: str, support: Support) -> frozenset[int]:
    """Parse terms such as '7', '5-9', '-2..2', '10+', '<4', 'even' or '2, 12' into a subset of `support`."""
    text = " ".join(text.translate(_SYMBOL_TABLE).lower().split()).strip(" ,;")
    if support[0] < 0:
        text = re.sub(r"(?<=\d) -(?=\d)", ",-", text)  # '1 -1' is two outcomes
    is_selected, position = np.zeros(len(support), bool), 0
    while position < len(text):
        term = _TERM_PATTERN.match(text, position)
        # Translators: “even” and “odd” are typed as events. Use one lowercase word for each.
        parities = {"even": 0, "odd": 1, gettext("even"): 0, gettext("odd"): 1}
        if not term or (term["word"] and term["word"] not in parities):
            raise InputError(gettext("Type results as whole numbers, like 7 or 5-9 or 2, 12 or 10+ or even."))
        if term["word"]:
            is_selected |= support.outcomes % 2 == parities[term["word"]]
        else:
            is_selected[_get_term_indices(term, support)] = True
        position = term.end()
    if text and not is_selected.any():
        raise InputError(gettext("No possible result matches {text}.").format(text=quote_text(text)))
    return frozenset(support.outcomes[is_selected].tolist())


def _get_term_indices(term: re.Match[str], support: Support) -> slice:
    if operator := term["operator"]:
        index = support.count_below(int(term["threshold"]) + (operator in (">", "<=")))
        return slice(index) if operator.startswith("<") else slice(index, None)
    first, last = sorted((int(term["first"]), int(term["last"] or term["first"])))
    if first not in support.span or last not in support.span:
        message = gettext("A result must be from {first} to {last}.")
        raise InputError(message.format(first=support[0], last=support[-1]))
    if not (term["last"] or term["is_open"] or first in support):
        raise InputError(gettext("These dice cannot give {value}.").format(value=first))
    return slice(support.count_below(first), None if term["is_open"] else support.count_below(last + 1))
