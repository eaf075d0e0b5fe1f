"""Immutable sequences of real rolls, and the teams that own them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dicelab import limits
from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.experiments.trial import Trial
from dicelab.i18n import N_, format_count, gettext
from dicelab.lab.team_names import translate_team_name
from dicelab.probability.arrays import OUTCOME_TYPE, CountArray, FaceArray, OutcomeArray
from dicelab.probability.counting import count_outcomes
from dicelab.probability.support import Support
from dicelab.statistics.descriptive import SampleStatistics

_INVALID_OUTCOME = N_("{value} is not a possible result: it must be from {minimum} to {maximum}.")
_INVALID_FACE = N_("{value} is not a possible face: it must be from {minimum} to {maximum}.")
_INVALID_FREQUENCY = N_("{value} is not a possible count: it must be from {minimum} to {maximum}.")


class Roll(NamedTuple):
    """One real trial. `faces` holds 1-based face numbers, and is empty if only the outcome was recorded."""

    outcome: int
    faces: tuple[int, ...] = ()

    @classmethod
    def from_faces(cls, experiment: Experiment, faces: Sequence[int]) -> Roll:
        return cls(experiment.create_trial(faces).outcome, tuple(faces))

    def to_trial(self, experiment: Experiment) -> Trial:
        return experiment.create_trial(self.faces) if self.faces else Trial(self.outcome)


@dataclass(frozen=True, eq=False)
class Rolls:
    """Immutable rows of outcomes. `faces` has one row for each true element of `has_faces`.

    A tally has `frequencies`, the number of trials in each row, and its row order is meaningless.
    """

    experiment: Experiment
    outcomes: OutcomeArray
    has_faces: NDArray[np.bool_]
    faces: FaceArray
    frequencies: CountArray | None = None

    @classmethod
    def from_rolls(cls, experiment: Experiment, rolls: Iterable[Roll] = ()) -> Rolls:
        rows = list(rolls)
        faces = [roll.faces for roll in rows if roll.faces]
        return cls.from_arrays(
            experiment, [roll.outcome for roll in rows], [bool(roll.faces) for roll in rows], faces
        )

    @classmethod
    def from_arrays(
        cls,
        experiment: Experiment,
        outcomes: ArrayLike,
        has_faces: ArrayLike = False,
        faces: ArrayLike = (),
        frequencies: ArrayLike | None = None,
    ) -> Rolls:
        """Build rolls from integers. Raise `InputError` if `experiment` cannot produce them."""
        outcomes = _validate_range(outcomes, experiment.support.span, _INVALID_OUTCOME).astype(OUTCOME_TYPE)
        if (impossible_outcomes := outcomes[~experiment.support.contains_each(outcomes)]).size:
            raise InputError(gettext("These dice cannot give {value}.").format(value=impossible_outcomes[0]))
        faces = _validate_range(faces, range(1, experiment.side_count + 1), _INVALID_FACE).astype(np.uint8)
        mask = np.asarray(has_faces, bool) if np.ndim(has_faces) else np.full(outcomes.size, has_faces, bool)
        if mask.size != outcomes.size or faces.size != np.count_nonzero(mask) * experiment.dice_count:
            raise InputError(gettext("Each result needs one face for every die, or none."))
        faces = faces.reshape(-1, experiment.dice_count)
        if len(experiment.die_kinds) > 1:
            for die, column in zip(experiment.dice, faces.T, strict=True):
                _validate_range(column, range(1, die.side_count + 1), _INVALID_FACE)
        if faces.size and not (
            experiment.is_single_throw and np.array_equal(experiment.evaluate_faces(faces.T), outcomes[mask])
        ):
            raise InputError(gettext("The faces do not give the results that are stated with them."))
        if frequencies is None:
            return cls(experiment, outcomes, mask, faces)
        return cls(experiment, outcomes, mask, faces, _validate_frequencies(frequencies, outcomes.size))

    def __len__(self) -> int:
        """Return the row count, which for a tally differs from `trial_count`."""
        return self.outcomes.size

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Rolls):
            return self is other
        return (
            self.experiment == other.experiment
            and len(self) == len(other)
            and self._to_bytes() == other._to_bytes()
        )

    def _to_bytes(self) -> list[bytes | None]:
        """Return each array as bytes, which compare many times faster than small arrays."""
        arrays = self.outcomes, self.has_faces, self.faces, self.frequencies
        return [None if array is None else array.tobytes() for array in arrays]

    @property
    def is_ordered(self) -> bool:
        return self.frequencies is None

    @cached_property
    def trial_count(self) -> int:
        return len(self) if self.frequencies is None else int(self.frequencies.sum())

    @cached_property
    def counts(self) -> CountArray:
        """The number of trials with each outcome, indexed like `experiment.support`."""
        support = self.experiment.support
        if self.frequencies is None:
            return count_outcomes(self.outcomes, support)
        return np.bincount(support.get_indices(self.outcomes), self.frequencies, len(support)).astype(
            np.int64
        )

    @cached_property
    def face_counts(self) -> CountArray:
        """The number of occurrences of each distinct value of each of `die_kinds`, in one flat array."""
        if not self.faces.size:
            return np.zeros(self.experiment.face_value_count, np.int64)
        sections = []
        for kind in self.experiment.die_kinds:
            is_of_kind = np.array([die == kind for die in self.experiment.dice])
            faces = (self.faces if is_of_kind.all() else self.faces[:, is_of_kind]).ravel()
            if self.frequencies is None:
                counts = count_outcomes(faces, Support.from_bounds(1, kind.side_count))
            else:
                weights = np.repeat(self.frequencies[self.has_faces], np.count_nonzero(is_of_kind))
                counts = np.bincount(faces - 1, weights, kind.side_count).astype(np.int64)
            sections.append(np.bincount(np.searchsorted(kind.distinct_values, kind.faces), counts))
        return np.concatenate(sections).astype(np.int64)

    @cached_property
    def statistics(self) -> SampleStatistics:
        return SampleStatistics.from_counts(self.experiment.support, self.counts)

    def get_roll(self, row: int) -> Roll:
        faces = self.faces[self._get_face_row(row)].tolist() if self.has_faces[row] else ()
        return Roll(int(self.outcomes[row]), tuple(faces))

    def slice_rows(self, start: int, stop: int) -> Rolls:
        """Return a view of rows `start` to `stop`."""
        rows = slice(start, stop)
        faces = self.faces[self._get_face_row(start) : self._get_face_row(stop)]
        frequencies = None if self.frequencies is None else self.frequencies[rows]
        return Rolls(self.experiment, self.outcomes[rows], self.has_faces[rows], faces, frequencies)

    def splice_rows(self, start: int, stop: int, replacement: Rolls) -> Rolls:
        """Return a copy in which `replacement` replaces rows `start` to `stop`."""
        return concatenate_rolls([self.slice_rows(0, start), replacement, self.slice_rows(stop, len(self))])

    def _get_face_row(self, row: int) -> int:
        return int(np.count_nonzero(self.has_faces[:row]))


def concatenate_rolls(parts: Sequence[Rolls]) -> Rolls:
    """Copy `parts` into one `Rolls`, which is a tally if any part is."""
    frequencies = None
    if not all(part.is_ordered for part in parts):
        arrays = [
            np.ones(len(part), np.int64) if part.frequencies is None else part.frequencies for part in parts
        ]
        frequencies = _validate_frequencies(np.concatenate(arrays), sum(map(len, parts)))
    outcomes, has_faces, faces = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("outcomes", "has_faces", "faces")
    )
    return Rolls(parts[0].experiment, outcomes, has_faces, faces, frequencies)


@dataclass(frozen=True)
class Team:
    """A named set of rolls. Equality compares content and ignores the three identity fields.

    `id` is unique within the process and is not saved. `persistent_id` is random and travels in lab files
    and hand-in lines. `LabEditor` assigns it with the first roll, so teams that start from copies of one
    empty team get different IDs. `revision` counts the rows ever added, removed or corrected: it is 0 for
    imported rolls that were never edited, and two revisions differ by at least their edit distance.
    """

    name: str
    rolls: Rolls
    is_pooled: bool = True
    section: str = ""
    persistent_id: str = field(default="", compare=False)
    revision: int = field(default=0, compare=False)
    id: int = field(default_factory=count(1).__next__, compare=False)

    @property
    def display_name(self) -> str:
        """The name that users read. A default name is translated."""
        return translate_team_name(self.name)


def _validate_range(numbers: ArrayLike, valid_range: range, message: str) -> NDArray[Any]:
    """Return `numbers` as a flat array. Raise `InputError` with `message` if one is outside `valid_range`."""
    values = np.asarray(numbers).ravel()
    for extreme in (values.min(), values.max()) if values.size else ():
        if not valid_range.start <= extreme < valid_range.stop:
            minimum, maximum = format_count(valid_range[0]), format_count(valid_range[-1])
            raise InputError(gettext(message).format(value=extreme, minimum=minimum, maximum=maximum))
    return values


def _validate_frequencies(numbers: ArrayLike, row_count: int) -> CountArray:
    frequencies = _validate_range(numbers, range(limits.MAX_TRIALS + 1), _INVALID_FREQUENCY).astype(np.int64)
    if frequencies.size != row_count:
        raise InputError(gettext("A tally needs one count for each result."))
    if frequencies.sum(dtype=float) > limits.MAX_TRIALS:
        message = gettext("A tally may count {limit} trials at most.")
        raise InputError(message.format(limit=format_count(limits.MAX_TRIALS)))
    return frequencies
