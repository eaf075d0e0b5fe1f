"""The base class of experiments."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from dicelab import limits
from dicelab.errors import InputError
from dicelab.experiments.trial import DiceFrame, Trial
from dicelab.i18n import N_, gettext
from dicelab.probability.arrays import FaceArray, OutcomeArray
from dicelab.probability.dice_bias import Weights, get_fair_weights, validate_weights
from dicelab.probability.die import Die
from dicelab.probability.distribution import Distribution
from dicelab.probability.face_sampler import FaceSampler
from dicelab.probability.support import Support

DICE_PER_BLOCK = 1 << 22  # smaller blocks contend for the GIL; larger ones delay a single roll
_MAX_OUTCOME_TOTAL = 10**18


@dataclass(frozen=True)
class Experiment(ABC):
    """An experiment (the subclass) with its number of dice, sides and strategy."""

    dice_count: int
    side_count: int = 6
    strategy: str = ""

    key: ClassVar[str]  # its name on the command line and in files
    default_dice_count: ClassVar[int]
    strategies: ClassVar[tuple[str, ...]] = ()  # the first is the default
    is_game: ClassVar[bool] = False  # whether messages call one trial a "game" instead of a "roll"
    enters_faces_by_default: ClassVar[bool] = True  # the entry box's default mode
    sets_dice_aside: ClassVar[bool] = False  # whether marked dice slide aside in the tray

    def __post_init__(self) -> None:
        for message, count, valid_range in (
            (
                N_("The number of dice must be from {first} to {last}, not {count}."),
                self.dice_count,
                limits.DICE_COUNT_RANGE,
            ),
            (
                N_("The number of sides must be from {first} to {last}, not {count}."),
                self.side_count,
                limits.SIDE_COUNT_RANGE,
            ),
        ):
            if count not in valid_range:
                raise InputError(
                    gettext(message).format(first=valid_range[0], last=valid_range[-1], count=count)
                )
        if self.strategies and not self.strategy:
            object.__setattr__(self, "strategy", self.strategies[0])
        if self.strategy and self.strategy not in self.strategies:
            message = (
                gettext("The {key} experiment has no strategy “{strategy}”. Choose from {choices}.")
                if self.strategies
                else gettext("The {key} experiment has no strategy “{strategy}”.")
            )
            raise InputError(
                message.format(key=self.key, strategy=self.strategy, choices=", ".join(self.strategies))
            )

    @cached_property
    @abstractmethod
    def support(self) -> Support:
        """Every outcome of fair dice. Counts and probabilities are indexed like it."""

    @cached_property
    def dice(self) -> tuple[Die, ...]:
        """The dice of the first throw, in the order of a roll's faces."""
        return (Die.from_side_count(self.side_count),) * self.dice_count

    @cached_property
    def die_kinds(self) -> tuple[Die, ...]:
        """`dice` without repeats."""
        return tuple(dict.fromkeys(self.dice))

    @property
    def face_value_count(self) -> int:
        """The length of an array of face counts, which lists the distinct values of each of `die_kinds`."""
        return sum(len(die.distinct_values) for die in self.die_kinds)

    @property
    def supports_bias(self) -> bool:
        return True

    @property
    def is_single_throw(self) -> bool:
        """Whether one face per die determines the outcome."""
        return True

    @property
    def can_test_faces(self) -> bool:
        """Whether faces can be recorded, and their counts hold information that the outcome counts lack."""
        is_outcome_a_face = self.dice_count == 1 and len(self.support) == self.face_value_count
        return self.is_single_throw and not is_outcome_a_face

    @property
    def is_sum(self) -> bool:
        """Whether the outcome is the sum of the values of `dice`."""
        return False

    @property
    def max_trial_count(self) -> int:
        """The limit on the trials of a simulation, which keeps the sum of their outcomes within 64 bits."""
        return min(limits.MAX_TRIALS, _MAX_OUTCOME_TOTAL // max(-self.support[0], self.support[-1], 1))

    def validate_face_weights(self, weights: Weights) -> None:
        """Raise `InputError` if the dice cannot have `weights`."""
        validate_weights(weights, self.side_count)

    def estimate_distribution_seconds(self, weights: Weights) -> float:
        """Return the approximate running time of `compute_distribution` for loaded dice."""
        return 0

    def get_face_values(self, faces: FaceArray) -> NDArray[np.int64]:
        """Return the values that the face numbers `faces` show. Each row is a roll, with a column per die."""
        return np.stack([die.get_values(column) for die, column in zip(self.dice, faces.T, strict=True)], 1)

    def get_face_numbers(self, values: NDArray[Any]) -> FaceArray:
        """Invert `get_face_values`. The number is 0 where the die has no such value."""
        return np.stack(
            [die.get_face_numbers(column) for die, column in zip(self.dice, values.T, strict=True)], 1
        )

    @abstractmethod
    def evaluate_faces(self, faces: FaceArray) -> OutcomeArray:
        """Return the outcome of each column of `faces`."""

    def create_frame(self, faces: tuple[int, ...], outcome: int) -> DiceFrame:
        """Return the frame that displays `faces`, with the deciding dice marked."""
        return DiceFrame(faces)

    @abstractmethod
    def compute_distribution(self, weights: Weights) -> Distribution:
        """Compute the exact distribution. Callers use `get_distribution`, which caches it."""

    @property
    def block_size(self) -> int:
        """The number of trials per block. Changing it changes which trials a seed gives."""
        return DICE_PER_BLOCK // self.dice_count

    def select_by_unit[T](self, *, roll: T, game: T) -> T:
        """Return the variant of a message that names this experiment's trials correctly."""
        return game if self.is_game else roll

    def get_distribution(self, weights: Weights = ()) -> Distribution:
        return _get_cached_distribution(self, weights or get_fair_weights(self.side_count))

    def simulate_trials(self, sampler: FaceSampler, trial_count: int) -> OutcomeArray:
        return self.evaluate_faces(sampler.sample_faces(self.dice_count, trial_count))

    def replay_trial(self, sampler: FaceSampler, trial_count: int, index: int) -> Trial:
        """Return trial `index` of those that `simulate_trials` generates from an identical `sampler`."""
        return self.create_trial(sampler.sample_faces(self.dice_count, trial_count)[:, index].tolist())

    def create_trial(self, faces: Sequence[int]) -> Trial:
        outcome = int(self.evaluate_faces(np.array(faces, np.uint8)[:, None])[0])
        return Trial(outcome, (self.create_frame(tuple(faces), outcome),))


@dataclass(frozen=True)
class Topic:
    """One tab of the window."""

    key: str
    experiment_types: tuple[type[Experiment], ...]

    @property
    def default_experiment(self) -> Experiment:
        experiment_type = self.experiment_types[0]
        return experiment_type(experiment_type.default_dice_count)


@lru_cache(maxsize=24)
def _get_cached_distribution(experiment: Experiment, weights: Weights) -> Distribution:
    return experiment.compute_distribution(weights)
