"""Tenzi: roll all the dice, set aside the most frequent face, and reroll the rest until all match."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment, Topic
from dicelab.experiments.tenzi_game_length import compute_game_length_distribution
from dicelab.experiments.tenzi_hand import TenziHand
from dicelab.experiments.trial import DiceFrame, Trial
from dicelab.i18n import gettext
from dicelab.probability.arrays import FaceArray, OutcomeArray
from dicelab.probability.dice_bias import Weights
from dicelab.probability.distribution import Distribution
from dicelab.probability.face_sampler import FaceSampler
from dicelab.probability.largest_group import (
    compute_loaded_largest_group_weights,
    count_matching_dice,
    estimate_largest_group_seconds,
    get_largest_group_sizes,
)
from dicelab.probability.support import Support

MAX_GAME_LENGTH = 9_999  # rolls; even 200 dice with 100 sides exceed it less than once in 10⁴¹ games
_MAX_LOADED_SECONDS = 3
_MAX_GAMES_PER_BLOCK = 1 << 18
_MIN_BATCH_DICE = 1 << 19  # a smaller batch gets more rolls, to save NumPy calls


class TenziFirstRoll(Experiment):
    key = "tenzi"
    default_dice_count = 10
    sets_dice_aside = True

    @cached_property
    def support(self) -> Support:
        return Support.from_bounds(-(-self.dice_count // self.side_count), self.dice_count)

    def evaluate_faces(self, faces: FaceArray) -> OutcomeArray:
        return get_largest_group_sizes(faces, self.side_count)

    def create_frame(self, faces: tuple[int, ...], outcome: int) -> DiceFrame:
        return TenziHand.from_first_roll(faces).create_frame()

    def compute_distribution(self, weights: Weights) -> Distribution:
        group_weights = compute_loaded_largest_group_weights(self.dice_count, weights)
        return Distribution(self.support, tuple(group_weights[self.support[0] :]))

    def estimate_distribution_seconds(self, weights: Weights) -> float:
        return estimate_largest_group_seconds(self.dice_count, weights)

    def validate_face_weights(self, weights: Weights) -> None:
        super().validate_face_weights(weights)
        if self.estimate_distribution_seconds(weights) > _MAX_LOADED_SECONDS:
            raise InputError(
                gettext(
                    "The exact distribution would take too long. Use fewer dice or fewer different weights."
                )
            )


class _RollBatch(NamedTuple):
    """Consecutive rolls of many games. `faces` is indexed by roll, die and game.

    A game uses only as many dice as it had left, and each die only until it matches.
    """

    game_indices: NDArray[np.intp]
    faces: FaceArray
    roll_counts: OutcomeArray


class TenziGame(TenziFirstRoll):
    """Rolls to finish, the first included.

    Rerolled faces are relative to the target face, so 1 always means a match. That only permutes the
    sides of a fair die, and saves tracking each game's target.
    """

    key = "tenzi-game"
    is_game = True
    strategies = ("keep", "switch", "declared")
    enters_faces_by_default = False

    @cached_property
    def support(self) -> Support:
        ends_immediately = self.dice_count == 1 and self.strategy != "declared"
        return Support.from_bounds(1, 1 if ends_immediately else MAX_GAME_LENGTH)

    @property
    def supports_bias(self) -> bool:
        return False

    @property
    def is_single_throw(self) -> bool:
        return False

    @property
    def block_size(self) -> int:
        return min(super().block_size // self._rolls_per_batch, _MAX_GAMES_PER_BLOCK)

    @property
    def _rolls_per_batch(self) -> int:
        """The number of rolls sampled at once: enough for about 30% of the dice to match."""
        return max(self.side_count // 3, 1)

    def compute_distribution(self, weights: Weights) -> Distribution:
        return compute_game_length_distribution(self.dice_count, self.side_count, self.strategy, self.support)

    def simulate_trials(self, sampler: FaceSampler, trial_count: int) -> OutcomeArray:
        if len(self.support) == 1:  # a single die matches itself on the first roll
            return np.ones(trial_count, np.uint8)
        # Finished games are dropped, so each smaller array overrides the counts of the games that it keeps.
        counts_by_size = {
            game_indices.size: (game_indices, roll_counts)
            for game_indices, _, roll_counts in self._iter_roll_batches(sampler, trial_count)
        }
        _, outcomes = counts_by_size.pop(trial_count)
        for game_indices, roll_counts in counts_by_size.values():
            outcomes[game_indices] = roll_counts
        return outcomes

    def replay_trial(self, sampler: FaceSampler, trial_count: int, index: int) -> Trial:
        batches = (
            batch.faces[..., batch.game_indices.searchsorted(index)].tolist()
            for batch in self._iter_roll_batches(sampler, trial_count)
        )
        hands = [TenziHand.from_first_roll(next(batches)[0], declared_face=int(self.strategy == "declared"))]
        while hands[-1].remaining_count:
            active_dice: Sequence[int] = range(hands[-1].remaining_count)
            for faces in next(batches):
                if active_dice:
                    new_faces = (
                        (hands[-1].target_face + faces[die_index] - 2) % self.side_count + 1
                        for die_index in active_dice
                    )
                    hands.append(hands[-1].apply_reroll(new_faces, self.strategy))
                    active_dice = [die_index for die_index in active_dice if faces[die_index] != 1]
        return Trial(len(hands), tuple(hand.create_frame() for hand in hands))

    def _iter_roll_batches(self, sampler: FaceSampler, trial_count: int) -> Iterator[_RollBatch]:
        game_indices, roll_counts = np.arange(trial_count), np.ones(trial_count, np.uint16)
        faces = sampler.sample_faces(self.dice_count, trial_count)
        remaining_counts = self.dice_count - (
            count_matching_dice(faces, 1) if self.strategy == "declared" else self.evaluate_faces(faces)
        )
        yield _RollBatch(game_indices, faces[None], roll_counts)
        while active_count := np.count_nonzero(remaining_counts):
            if (
                3 * active_count < 2 * remaining_counts.size
            ):  # dropping only a few games would cost more than it saves
                unfinished_indices = np.flatnonzero(remaining_counts > 0)
                game_indices, roll_counts, remaining_counts = (
                    game_indices.take(unfinished_indices),
                    roll_counts.take(unfinished_indices),
                    remaining_counts.take(unfinished_indices),
                )
            max_remaining = int(remaining_counts.max())
            may_switch = (
                self.strategy == "switch" and 2 * max_remaining > self.dice_count
            )  # else no new group can be larger
            is_small = self._rolls_per_batch * max_remaining * remaining_counts.size < _MIN_BATCH_DICE
            batch_length = 1 if may_switch else self._rolls_per_batch * (4 if is_small else 1)
            faces = sampler.sample_faces(batch_length * max_remaining, remaining_counts.size).reshape(
                batch_length, max_remaining, -1
            )
            active_dice = _compute_active_mask(faces, remaining_counts)
            roll_counts += active_dice[:-1].max(1).sum(0, np.uint8)
            remaining_counts = active_dice[-1].sum(0, np.uint8)
            if may_switch:
                rolled_faces = np.maximum(faces[0] * active_dice[0], 1)
                remaining_counts = np.minimum(
                    remaining_counts, self.dice_count - get_largest_group_sizes(rolled_faces, self.side_count)
                )
            yield _RollBatch(game_indices, faces, roll_counts)


def _compute_active_mask(faces: FaceArray, remaining_counts: OutcomeArray) -> FaceArray:
    """Return 1 for each die that is unmatched before each roll of a batch, and after the last."""
    active_dice = np.empty((len(faces) + 1, *faces.shape[1:]), bool)
    np.less(np.arange(faces.shape[1], dtype=np.uint8)[:, None], remaining_counts, out=active_dice[0])
    np.not_equal(faces, 1, out=active_dice[1:])
    for previous, current in pairwise(active_dice):
        current &= previous
    return active_dice.view(np.uint8)


TOPIC = Topic("tenzi", (TenziFirstRoll, TenziGame))
