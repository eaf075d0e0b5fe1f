"""The interface to a dice expression."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dicelab.expressions import limits, syntax
from dicelab.expressions.canonical import format_canonical_text
from dicelab.expressions.errors import ExpressionError
from dicelab.expressions.evaluator import Evaluator, FaceSource
from dicelab.expressions.exact import ExactEvaluator
from dicelab.expressions.operations import IntegerArray, sum_pool
from dicelab.expressions.parser import parse_expression, validate_text_length
from dicelab.expressions.planning import CancellationCheck, create_cost_error
from dicelab.expressions.trace import Trace, extract_trace
from dicelab.expressions.weight_table import TAIL_BITS, WeightTable
from dicelab.i18n import format_count, gettext
from dicelab.probability.arrays import FaceArray
from dicelab.probability.dice_bias import Weights
from dicelab.probability.die import Die
from dicelab.probability.distribution import UNLISTED_TAIL, get_central_slice

_LISTED_TAIL_BITS = 40  # of `UNLISTED_TAIL`; a geometric tail is about as long as its number of bits


@dataclass(frozen=True)
class Expression:
    """A parsed expression, identified by its canonical `text`.

    Parsing checks only the form. Call `compute_table` before simulating: it refuses expressions that never
    end, can divide by 0 or exceed a limit. Error spans refer to the text as it was typed.
    """

    text: str
    root: syntax.Node = field(compare=False, repr=False)

    @classmethod
    def from_text(cls, text: str) -> Expression:
        """Parse `text`, or raise `ExpressionError`."""
        root = parse_expression(text)
        canonical_text = format_canonical_text(root)
        validate_text_length(canonical_text)
        return cls(canonical_text, root)

    @property
    def dice(self) -> tuple[Die, ...]:
        """The dice of a trial before rerolls and further attempts, in the order of typed faces."""
        return self.root.dice

    @cached_property
    def has_fixed_dice(self) -> bool:
        """Whether every trial rolls exactly `dice`, so that one face each determines the outcome."""
        has_rerolls = any(isinstance(node, syntax.Dice) and node.reroll for node in self.root.iter_nodes())
        return not (has_rerolls or self.root.is_unbounded)

    @property
    def is_sum(self) -> bool:
        """Whether the outcome is the sum of the values of `dice`."""
        return self.has_fixed_dice and all(
            isinstance(node, syntax.Dice | syntax.Pool | syntax.Repeat)
            or (isinstance(node, syntax.Chain) and set(node.operators) == {"+"})
            for node in self.root.iter_nodes()
        )

    def compute_table(
        self, face_weights: Weights = (), check_cancelled: CancellationCheck = lambda: None
    ) -> tuple[WeightTable, float]:
        """Return the weights of the outcomes and the mean number of dice in a trial."""
        evaluator = ExactEvaluator(self.root, face_weights, check_cancelled)
        if not face_weights:
            self._validate_plan(evaluator)
        table = evaluator.compute_table()
        if max(-table.low, table.high) > limits.MAX_OUTCOME:
            raise ExpressionError(gettext("A result can exceed the limit of ±10⁹."), self.root.span)
        if _count_listed_outcomes(table) > limits.MAX_LISTED_OUTCOMES:
            cause = gettext("There are more than {limit} possible results.")
            raise ExpressionError(
                cause.format(limit=format_count(limits.MAX_LISTED_OUTCOMES)), self.root.span
            )
        return table, evaluator.mean_roll_count

    def simulate_trials(self, face_source: FaceSource, trial_count: int) -> IntegerArray:
        """Return the outcomes of `trial_count` trials."""
        batch = Evaluator(face_source).evaluate_node(self.root, trial_count).batch
        return sum_pool(batch, self.root.span).rows.reshape(-1)

    def trace_trial(self, face_source: FaceSource, trial_count: int, index: int) -> Trace:
        """Return trial `index` of those that `simulate_trials` generates from an identical `face_source`."""
        evaluation = Evaluator(face_source, is_recording=True).evaluate_node(self.root, trial_count)
        return extract_trace(evaluation, index)

    def evaluate_faces(self, faces: FaceArray) -> IntegerArray:
        """Return the outcome of each column of face numbers, which has a row for each of `dice`."""
        return self.simulate_trials(self._create_fixed_source(faces), faces.shape[1])

    def trace_faces(self, faces: Sequence[int]) -> Trace:
        """Return the trial in which `dice` land on the face numbers `faces`."""
        return self.trace_trial(self._create_fixed_source(np.array(faces, np.uint8)[:, None]), 1, 0)

    def _validate_plan(self, evaluator: ExactEvaluator) -> None:
        """Raise `ExpressionError` for what could fail only after a long calculation or simulation."""
        if not self.root.is_unbounded:  # no trials, to check the simulation's looser bounds on values
            self.simulate_trials(
                lambda _, dice_count, trial_count: np.ones((dice_count, trial_count), np.uint8), 0
            )
        size, _, low, high, _ = evaluator.shape
        if self.root.is_unbounded:
            size //= TAIL_BITS // _LISTED_TAIL_BITS
        may_exceed_limits = size > limits.MAX_LISTED_OUTCOMES or max(-low, high) > limits.MAX_OUTCOME
        if may_exceed_limits and evaluator.estimated_seconds > limits.MAX_UNCERTAIN_SECONDS:
            raise create_cost_error(self.root.span)

    def _create_fixed_source(self, faces: FaceArray) -> FaceSource:
        row_indices = iter(_list_row_indices(self.root, np.zeros(1, np.intp)))
        return lambda *_: faces[next(row_indices)]


def _list_row_indices(node: syntax.Node, first_rows: IntegerArray) -> list[IntegerArray]:
    """Return, for each `Dice` node in evaluation order, the rows of `dice` that it reads.

    `first_rows` holds the node's first row in each repetition of the enclosing `repeat` calls.
    """
    if isinstance(node, syntax.Dice):
        return [np.add.outer(np.arange(node.count), first_rows).ravel()]
    if isinstance(node, syntax.Repeat):
        first_rows = np.add.outer(np.arange(node.count) * len(node.children[0].dice), first_rows).ravel()
    row_indices = []
    for child in node.children:
        row_indices += _list_row_indices(child, first_rows)
        first_rows = first_rows + len(child.dice)
    return row_indices


def _count_listed_outcomes(table: WeightTable) -> int:
    if not table.is_approximate:
        return len(table)
    probabilities = (table.weights / table.total_weight).astype(float)
    return table.values[get_central_slice(probabilities, UNLISTED_TAIL)].size
