"""The minimum and the maximum of k dice."""

from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from dicelab.experiments.experiment import Experiment, Topic
from dicelab.experiments.trial import DiceFrame
from dicelab.probability.arrays import FaceArray, OutcomeArray
from dicelab.probability.dice_bias import Weights
from dicelab.probability.distribution import Distribution
from dicelab.probability.support import Support


class _Extreme(Experiment):
    default_dice_count = 3

    @cached_property
    def support(self) -> Support:
        return Support.from_bounds(1, self.side_count)

    def create_frame(self, faces: tuple[int, ...], outcome: int) -> DiceFrame:
        marked_indices = frozenset(index for index, face in enumerate(faces) if face == outcome)
        return DiceFrame(faces, marked_indices=marked_indices)

    def _compute_maximum_weights(self, weights: Weights) -> tuple[int, ...]:
        """Return the weights of the maximum, as differences of its cumulative weights."""
        cumulative_weights = (total**self.dice_count for total in accumulate(weights, initial=0))
        return tuple(current - previous for previous, current in pairwise(cumulative_weights))


class Minimum(_Extreme):
    key = "min"

    def evaluate_faces(self, faces: FaceArray) -> OutcomeArray:
        return np.asarray(faces.min(0))

    def compute_distribution(self, weights: Weights) -> Distribution:
        return Distribution(self.support, self._compute_maximum_weights(weights[::-1])[::-1])


class Maximum(_Extreme):
    key = "max"

    def evaluate_faces(self, faces: FaceArray) -> OutcomeArray:
        return np.asarray(faces.max(0))

    def compute_distribution(self, weights: Weights) -> Distribution:
        return Distribution(self.support, self._compute_maximum_weights(weights))


TOPIC = Topic("minimum", (Minimum, Maximum))
