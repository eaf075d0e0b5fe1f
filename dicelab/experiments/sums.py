"""The sum of the faces."""

from functools import cached_property

import numpy as np

from dicelab.experiments.experiment import Experiment, Topic
from dicelab.probability.arrays import FaceArray, OutcomeArray
from dicelab.probability.dice_bias import Weights
from dicelab.probability.distribution import Distribution
from dicelab.probability.polynomials import raise_polynomial
from dicelab.probability.support import Support


class Sum(Experiment):
    key = "sum"
    default_dice_count = 2
    enters_faces_by_default = False

    @cached_property
    def support(self) -> Support:
        return Support.from_bounds(self.dice_count, self.dice_count * self.side_count)

    @property
    def is_sum(self) -> bool:
        return True

    def evaluate_faces(self, faces: FaceArray) -> OutcomeArray:
        return np.asarray(faces.sum(0, dtype=np.min_scalar_type(self.support[-1])))

    def estimate_distribution_seconds(self, weights: Weights) -> float:
        return len(self.support) * self.side_count * 2e-7

    def compute_distribution(self, weights: Weights) -> Distribution:
        first_index = next(index for index, weight in enumerate(weights) if weight)
        leading_zeros = [0] * (first_index * self.dice_count)
        return Distribution(
            self.support, (*leading_zeros, *raise_polynomial(weights[first_index:], self.dice_count))
        )


TOPIC = Topic("sums", (Sum,))
