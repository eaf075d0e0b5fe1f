"""The experiment that a dice expression defines."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import override
from weakref import WeakValueDictionary

import numpy as np

from dicelab.errors import InputError
from dicelab.experiments.experiment import DICE_PER_BLOCK, Experiment
from dicelab.experiments.trial import DiceFrame, Trial
from dicelab.expressions.errors import ExpressionError
from dicelab.i18n import gettext
from dicelab.probability.arrays import FaceArray, OutcomeArray
from dicelab.probability.dice_bias import Weights, get_fair_weights
from dicelab.probability.die import Die
from dicelab.probability.distribution import Distribution
from dicelab.probability.face_sampler import FaceSampler
from dicelab.probability.support import Support
lazy from dicelab.expressions.evaluator import FaceSource
lazy from dicelab.expressions.exact import ExactEvaluator
lazy from dicelab.expressions.expression import Expression
lazy from dicelab.expressions.planning import CancellationCheck
lazy from dicelab.expressions.trace import Trace, TraceFrame
lazy from dicelab.expressions.weight_table import WeightTable

_MAX_BLOCK_SIZE = 1 << 20  # bounds the memory of intermediate values
_MAX_UNSUPPORTED_PROBABILITY = 1e-18  # of loaded dice exceeding the truncated support of fair dice
_MAX_LOADED_ROLL_RATIO = 20  # blocks are sized for fair dice
_MAX_TRUNCATED_END_PROBABILITY = 1e-30

type _LazyExpression = Expression  # `dataclass` would resolve a lazy import in the annotation of a field

_live_experiments = WeakValueDictionary[str, "ExpressionExperiment"]()


@dataclass(frozen=True, kw_only=True)
class ExpressionExperiment(Experiment):
    """Equal if the canonical text is equal. `side_count` is that of the largest die. Use `from_text`."""

    expression: _LazyExpression
    fair_distribution: Distribution = field(compare=False, repr=False)
    mean_roll_count: float = field(compare=False, repr=False)

    key = "expression"
    enters_faces_by_default = False

    @classmethod
    def from_text(cls, text: str, check_cancelled: CancellationCheck = lambda: None) -> ExpressionExperiment:
        """Parse `text` and compute its exact distribution, or raise `ExpressionError`.

        This can take seconds. `check_cancelled` is called often, and abandons the work by raising.
        """
        expression = Expression.from_text(text)
        if (experiment := _live_experiments.get(expression.text)) is None:
            table, mean_roll_count = expression.compute_table((), check_cancelled)
            experiment = _live_experiments[expression.text] = cls(
                len(expression.dice),
                max(die.side_count for die in expression.dice),
                expression=expression,
                fair_distribution=_create_distribution(table, Support(table.values)),
                mean_roll_count=mean_roll_count,
            )
        return experiment

    @property
    def text(self) -> str:
        """The canonical text."""
        return self.expression.text

    @cached_property
    @override
    def dice(self) -> tuple[Die, ...]:
        return self.expression.dice

    @cached_property
    @override
    def support(self) -> Support:
        return self.fair_distribution.support

    @property
    @override
    def supports_bias(self) -> bool:
        return len(self.die_kinds) == 1

    @property
    @override
    def is_single_throw(self) -> bool:
        return self.expression.has_fixed_dice

    @property
    @override
    def is_sum(self) -> bool:
        return self.expression.is_sum

    @property
    @override
    def block_size(self) -> int:
        return min(DICE_PER_BLOCK // round(self.mean_roll_count), _MAX_BLOCK_SIZE)

    @override
    def validate_face_weights(self, weights: Weights) -> None:
        super().validate_face_weights(weights)
        if weights == get_fair_weights(self.side_count):
            return
        try:
            mean_roll_count = ExactEvaluator(self.expression.root, weights).mean_roll_count
            if mean_roll_count > _MAX_LOADED_ROLL_RATIO * self.mean_roll_count:
                raise _create_long_trial_error()
            if self.expression.root.is_unbounded:
                self.get_distribution(weights)
        except ExpressionError as error:
            message = gettext("These weights cannot be used with this expression. {cause}")
            raise InputError(message.format(cause=error.cause)) from error

    @override
    def estimate_distribution_seconds(self, weights: Weights) -> float:
        return ExactEvaluator(self.expression.root, weights).estimated_seconds

    @override
    def compute_distribution(self, weights: Weights) -> Distribution:
        if weights == get_fair_weights(self.side_count):
            return self.fair_distribution
        return _create_distribution(self.expression.compute_table(weights)[0], self.support)

    @override
    def evaluate_faces(self, faces: FaceArray) -> OutcomeArray:
        return self.expression.evaluate_faces(faces)

    @override
    def simulate_trials(self, sampler: FaceSampler, trial_count: int) -> OutcomeArray:
        return self.expression.simulate_trials(self._create_face_source(sampler), trial_count)

    @override
    def replay_trial(self, sampler: FaceSampler, trial_count: int, index: int) -> Trial:
        return _create_trial(
            self.expression.trace_trial(self._create_face_source(sampler), trial_count, index)
        )

    @override
    def create_trial(self, faces: Sequence[int]) -> Trial:
        return _create_trial(self.expression.trace_faces(faces))

    def _create_face_source(self, sampler: FaceSampler) -> FaceSource:
        """Return a source with an independent stream of faces for each number of sides."""
        get_sampler = cache(sampler.create_child)
        return lambda die, dice_count, trial_count: get_sampler(die.side_count).sample_faces(
            dice_count, trial_count
        )


def _create_long_trial_error() -> InputError:
    return InputError(gettext("With these weights, a trial would take too many rolls."))


def _create_distribution(table: WeightTable, support: Support) -> Distribution:
    """Return `table` as a distribution on `support`, which may omit only a negligible part of it."""
    is_supported = support.contains_each(table.values)
    if table.weights[~is_supported].sum() / table.total_weight > _MAX_UNSUPPORTED_PROBABILITY:
        raise _create_long_trial_error()
    weights = np.zeros(len(support), object)
    weights[support.get_indices(table.values[is_supported])] = table.weights[is_supported]
    is_unbounded_below, is_unbounded = (
        table.is_approximate and table.weights[end] / table.total_weight < _MAX_TRUNCATED_END_PROBABILITY
        for end in (0, -1)
    )
    return Distribution(support, tuple(weights), table.is_approximate, is_unbounded, is_unbounded_below)


def _create_trial(trace: Trace) -> Trial:
    return Trial(trace.outcome, tuple(map(_create_frame, trace.frames)), trace.working)


def _create_frame(frame: TraceFrame) -> DiceFrame:
    return DiceFrame(
        tuple(traced.die.faces.index(traced.value) + 1 for traced in frame.dice),
        "",
        held_indices=frozenset(index for index, traced in enumerate(frame.dice) if traced.is_held),
        dropped_indices=frozenset(index for index, traced in enumerate(frame.dice) if traced.is_dropped),
        dice=tuple(traced.die for traced in frame.dice),
        throw_kind=frame.kind,
        attempt_number=frame.attempt_number,
    )
