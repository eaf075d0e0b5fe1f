"""Measures how improbable it is that two independent teams roll sequences as alike as two given ones.

Evidence is the negative natural logarithm of an upper bound on that probability, for fair dice.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, lgamma, log
from typing import NamedTuple

import numpy as np

from dicelab.lab.rolls import Rolls

_MAX_COMPARED_SYMBOLS = 256  # a longer sequence is represented by its prefix
_MAX_INDEXED_SYMBOLS = 64
_MAX_EXACT_DISTANCE_LENGTH = 20_000  # the exact algorithm takes quadratic time
_NGRAM_COLLISION_PROBABILITY = 2e-5
_MIN_PROBABILITY = 1e-300


class Similarity(NamedTuple):
    evidence: float
    edit_fraction: float  # edits per symbol of the shorter sequence


@dataclass(frozen=True)
class _SymbolSequence:
    symbols: list[int]
    surprisals: list[float]  # -log(probability) of each symbol, in ascending order
    ngram_length: int


class Fingerprint:
    """The comparable form of a `Rolls`: its counts, and its sequences of outcomes and of faces."""

    def __init__(self, rolls: Rolls) -> None:
        self.rolls = rolls
        self.sequences: dict[str, _SymbolSequence] = {}
        experiment = rolls.experiment
        probabilities = experiment.get_distribution().probabilities
        observed = np.flatnonzero(rolls.counts)
        self._counts = rolls.counts[observed]
        self._surprisals = -np.log(np.maximum(probabilities[observed], _MIN_PROBABILITY))
        if rolls.is_ordered:
            outcomes = rolls.outcomes[:_MAX_COMPARED_SYMBOLS]
            surprisals = self._surprisals[np.searchsorted(np.unique(rolls.outcomes), outcomes)]
            self._add_sequence(
                "outcomes", outcomes.tolist(), surprisals.tolist(), float(probabilities @ probabilities)
            )
            if faces := rolls.faces.ravel()[:_MAX_COMPARED_SYMBOLS].tolist():
                probability = max(
                    max(die.value_multiplicities) / die.side_count for die in experiment.die_kinds
                )
                self._add_sequence("faces", faces, [-log(probability)] * len(faces), probability)

    def _add_sequence(
        self, kind: str, symbols: list[int], surprisals: list[float], collision_probability: float
    ) -> None:
        ngram_length = ceil(log(_NGRAM_COLLISION_PROBABILITY) / log(min(collision_probability, 0.5)))
        self.sequences[kind] = _SymbolSequence(symbols, sorted(surprisals), ngram_length)

    @cached_property
    def count_evidence(self) -> float:
        """The evidence of equal counts: their multinomial surprisal."""
        orderings = lgamma(self.rolls.trial_count + 1) - sum(lgamma(n + 1) for n in self._counts.tolist())
        return float(self._counts @ self._surprisals) - orderings

    @cached_property
    def max_evidence(self) -> float:
        """The evidence of an exact copy."""
        return max([self.count_evidence, *(sum(each.surprisals) for each in self.sequences.values())])

    def generate_keys(self, *, overlapping: bool) -> Iterator[Hashable]:
        """Yield index keys: the counts, and n-grams from the start of each sequence.

        Index with `overlapping` n-grams and query with disjoint ones. An edit changes at most one disjoint
        n-gram, so a corrected copy shares a key with its original, while unrelated sequences seldom do.
        """
        yield hash(self.rolls.counts.tobytes())
        for kind, sequence in self.sequences.items():
            symbols, length = sequence.symbols[:_MAX_INDEXED_SYMBOLS], sequence.ngram_length
            for start in range(0, len(symbols) - length + 1, 1 if overlapping else length):
                yield kind, *symbols[start : start + length]


def measure_similarity(first: Fingerprint, second: Fingerprint) -> Similarity:
    """Compare sequences by edit distance, ignoring rolls appended to the longer, and tallies by counts."""
    kinds = first.sequences.keys() & second.sequences.keys()
    if kinds:
        return max(_compare_sequences(first.sequences[kind], second.sequences[kind]) for kind in kinds)
    differences = first.rolls.counts - second.rolls.counts
    edit_count = max(int(differences.clip(min=0).sum()), -int(differences.clip(max=0).sum()))
    edit_choices = (np.count_nonzero(first.rolls.counts + second.rolls.counts) + 1) ** 2
    evidence = min(first.count_evidence, second.count_evidence) - edit_count * log(edit_choices)
    return Similarity(evidence, edit_count / min(first.rolls.trial_count, second.rolls.trial_count))


def _compare_sequences(first: _SymbolSequence, second: _SymbolSequence) -> Similarity:
    """Bound the probability by the number of edit scripts times that of the symbols which must match."""
    shorter, longer = sorted((first, second), key=lambda sequence: len(sequence.symbols))
    length = len(shorter.symbols)
    distance = min(generate_prefix_distances(shorter.symbols, longer.symbols))
    positions = lgamma(length + distance + 1) - lgamma(length + 1) - lgamma(distance + 1)
    evidence = sum(shorter.surprisals[: length - distance]) - positions - distance * log(3)
    return Similarity(evidence, distance / length)


def compute_edit_distance(first: Rolls, second: Rolls) -> int:
    """Return the edit distance between the outcome rows, or an upper bound if a long span differs."""
    shorter, longer = sorted((first.outcomes, second.outcomes), key=len)
    for _ in range(2):  # remove the common prefix, then the common suffix
        mismatches = np.flatnonzero(shorter != longer[: shorter.size])
        start = mismatches[0] if mismatches.size else shorter.size
        shorter, longer = shorter[start:][::-1], longer[start:][::-1]
    if not shorter.size or longer.size > _MAX_EXACT_DISTANCE_LENGTH:
        return int(np.count_nonzero(shorter != longer[: shorter.size])) + longer.size - shorter.size
    *_, distance = generate_prefix_distances(shorter.tolist(), longer.tolist())
    return distance


def generate_prefix_distances(pattern: Sequence[int], text: Sequence[int]) -> Iterator[int]:
    """Yield the Levenshtein distance from a non-empty `pattern` to each prefix of `text`, shortest first.

    This is Myers' bit-vector algorithm (1999). Each bit holds a +1 or -1 difference between adjacent cells.
    """
    match_masks: dict[int, int] = {}
    for index, symbol in enumerate(pattern):
        match_masks[symbol] = match_masks.get(symbol, 0) | 1 << index
    distance, last_bit, all_bits = len(pattern), 1 << len(pattern) - 1, (1 << len(pattern)) - 1
    vertical_plus, vertical_minus = all_bits, 0
    yield distance
    for symbol in text:
        matches = match_masks.get(symbol, 0) | vertical_minus
        diagonal_zero = ((matches & vertical_plus) + vertical_plus) ^ vertical_plus | matches
        horizontal_plus = vertical_minus | ~(diagonal_zero | vertical_plus)
        horizontal_minus = vertical_plus & diagonal_zero
        distance += bool(horizontal_plus & last_bit) - bool(horizontal_minus & last_bit)
        horizontal_plus = horizontal_plus << 1 | 1
        vertical_plus = (horizontal_minus << 1 | ~(diagonal_zero | horizontal_plus)) & all_bits
        vertical_minus = horizontal_plus & diagonal_zero & all_bits
        yield distance


def is_prefix(part: Rolls, whole: Rolls) -> bool:
    """Return whether `whole` starts with `part`, in any order of dice. A tally needs equal counts."""
    if not (part.is_ordered and whole.is_ordered):
        return part.trial_count == whole.trial_count and np.array_equal(part.counts, whole.counts)
    if whole.outcomes[: len(part)].tobytes() != part.outcomes.tobytes():
        return False
    prefix = whole.slice_rows(0, len(part))
    both_have_faces = part.has_faces & prefix.has_faces
    return np.array_equal(
        np.sort(part.faces[both_have_faces[part.has_faces]]),
        np.sort(prefix.faces[both_have_faces[prefix.has_faces]]),
    )
