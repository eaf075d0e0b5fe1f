"""Evaluates a syntax tree for many trials at once, rolling every die."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicelab.expressions import syntax
from dicelab.expressions.operations import (
    COMPARATORS,
    Batch,
    IntegerArray,
    apply_operation,
    broadcast_columns,
    get_integer_type,
    sum_pool,
)
from dicelab.expressions.syntax import Node
from dicelab.expressions.throw_kind import ThrowKind
from dicelab.probability.arrays import FaceArray
from dicelab.probability.die import Die

type FaceSource = Callable[[Die, int, int], FaceArray]  # (die, dice_count, trial_count) -> face numbers
type IndexArray = NDArray[np.intp]

# These sizes determine which faces go to which trial, so changing them changes the trials of a seed.
_MIN_ATTEMPT_COUNT = 1 << 10
_MAX_ATTEMPT_DICE = 1 << 20


class Throw(NamedTuple):
    """The `values` rolled for the ascending flat `indices` of a batch, or for all of it if None."""

    kind: ThrowKind
    indices: IndexArray | None
    values: IntegerArray


@dataclass
class Evaluation:
    """The value of `node`. The other fields are filled only by a recording evaluator."""

    node: Node
    batch: Batch
    inputs: list[Evaluation] = field(default_factory=list)
    throws: list[Throw] = field(default_factory=list)


class Evaluator:
    """Evaluates nodes with faces from `face_source`. If `is_recording`, it retains all that a trace needs."""

    def __init__(self, face_source: FaceSource, is_recording: bool = False) -> None:
        self._face_source = face_source
        self._is_recording = is_recording

    def evaluate_node(
        self, node: Node, trial_count: int, scope: Mapping[str, Batch] = frozendict()
    ) -> Evaluation:
        """Return `trial_count` independent values of `node`, whose free names are bound in `scope`."""
        inputs: list[Evaluation] = []
        throws: list[Throw] = []
        match node:
            case syntax.Name(name):
                batch = scope[name]
            case syntax.Dice():
                batch = self._roll_dice(node, trial_count, throws)
            case syntax.Collect(children=[syntax.Dice(die=die)]):
                batch = self._collect_values(die, trial_count, throws)
            case syntax.Until(children=[condition]):
                batch = self._count_attempts(condition, trial_count, inputs)
            case syntax.Repeat(count, children=[body]):
                inputs.append(self.evaluate_node(body, count * trial_count))
                totals = sum_pool(inputs[0].batch, body.span)
                batch = totals._replace(rows=totals.rows.reshape(count, trial_count))
            case syntax.Let(name, children=[value, body]):
                inputs.append(self.evaluate_node(value, trial_count, scope))
                inputs.append(self.evaluate_node(body, trial_count, {**scope, name: inputs[0].batch}))
                batch = inputs[1].batch._replace(rows=broadcast_columns([child.batch for child in inputs])[1])
            case _:
                inputs.extend(self.evaluate_node(child, trial_count, scope) for child in node.children)
                batch = apply_operation(node, [child.batch for child in inputs])
        return Evaluation(node, batch, inputs, throws) if self._is_recording else Evaluation(node, batch)

    def _sample_values(self, die: Die, dice_count: int, trial_count: int) -> IntegerArray:
        """Return the values that `dice_count` × `trial_count` dice show, as a flat array."""
        numbers = self._face_source(die, dice_count, trial_count).reshape(-1).view(np.int8)
        if die.is_standard:
            return numbers
        dtype = get_integer_type(*die.faces)
        if die.is_consecutive:
            return np.add(numbers, die.faces[0] - 1, dtype=dtype)
        return np.array((0, *die.faces), dtype).take(numbers)

    def _record_throw(self, throws: list[Throw], throw: Throw) -> None:
        if self._is_recording:
            throws.append(throw._replace(values=throw.values.copy()))

    def _roll_dice(self, dice: syntax.Dice, trial_count: int, throws: list[Throw]) -> Batch:
        low, high = dice.die.distinct_values[0], dice.die.distinct_values[-1]
        values = self._sample_values(dice.die, dice.count, trial_count)
        self._apply_rerolls(dice, Throw(ThrowKind.FIRST, None, values), throws)
        if not dice.explodes:
            return Batch(values.reshape(dice.count, trial_count), low, high)
        indices = np.flatnonzero(values == high)
        roll_count = 1
        while indices.size:
            extra_values = self._sample_values(dice.die, 1, indices.size)
            self._apply_rerolls(dice, Throw(ThrowKind.EXPLOSION, indices, extra_values), throws)
            roll_count += 1
            values = values.astype(get_integer_type(low * roll_count, high * roll_count), copy=False)
            values[indices] = extra_values.astype(values.dtype) + high * (roll_count - 1)
            indices = indices.compress(extra_values == high)
        return Batch.from_array(values.reshape(dice.count, trial_count))

    def _apply_rerolls(self, dice: syntax.Dice, throw: Throw, throws: list[Throw]) -> None:
        """Record `throw`, then replace its values in place as `dice.reroll` requires."""
        self._record_throw(throws, throw)
        if dice.reroll is None:
            return
        compare = COMPARATORS[dice.reroll.operator]
        positions = np.flatnonzero(compare(throw.values, dice.reroll.threshold))
        while positions.size:
            throw.values[positions] = values = self._sample_values(dice.die, 1, positions.size)
            indices = positions if throw.indices is None else throw.indices[positions]
            self._record_throw(throws, Throw(ThrowKind.REROLL, indices, values))
            if not dice.reroll.is_repeated:
                break
            positions = positions.compress(compare(values, dice.reroll.threshold))

    def _count_attempts(self, condition: Node, trial_count: int, inputs: list[Evaluation]) -> Batch:
        """Evaluate `condition` as one stream of attempts, in which each success ends a trial."""
        successes = [np.array([-1])]
        success_count = attempt_count = 0
        max_chunk_size = _MAX_ATTEMPT_DICE // len(condition.dice)
        min_chunk_size = 1 if condition.is_unbounded else _MIN_ATTEMPT_COUNT  # such an attempt can be long
        while success_count < trial_count:
            estimate = (trial_count - success_count) * (attempt_count + 1) // (success_count + 1)
            chunk_size = min(max(estimate, min_chunk_size), max_chunk_size)
            attempts = self.evaluate_node(condition, chunk_size)
            if self._is_recording:
                inputs.append(attempts)
            successes.append(
                np.flatnonzero(sum_pool(attempts.batch, condition.span).rows != 0) + attempt_count
            )
            success_count += successes[-1].size
            attempt_count += chunk_size
        return Batch.from_array(np.diff(np.concatenate(successes)[None, : trial_count + 1]))

    def _collect_values(self, die: Die, trial_count: int, throws: list[Throw]) -> Batch:
        """Roll `die` for each trial until its bit set of missing values is empty."""
        value_count = len(die.distinct_values)
        dtype = np.min_scalar_type((1 << min(value_count, 64)) - 1)
        face_bits = np.zeros((-(-value_count // 64), die.side_count + 1), dtype)
        for number, value in enumerate(die.faces, 1):
            word, bit = divmod(die.distinct_values.index(value), 64)
            face_bits[word, number] = 1 << bit
        missing = np.bitwise_or.reduce(face_bits, 1, keepdims=True).repeat(trial_count, 1)
        indices, roll_counts = np.arange(trial_count), np.zeros(trial_count, np.int32)
        is_active, active_roll_counts = np.ones(trial_count, bool), roll_counts.copy()
        while indices.size:
            numbers = self._face_source(die, 1, indices.size)[0]
            if self._is_recording:
                throws.append(Throw(ThrowKind.ATTEMPT, indices, np.array(die.faces)[numbers - 1]))
            active_roll_counts += is_active
            missing &= (~face_bits).take(numbers, 1)
            is_active = np.bitwise_or.reduce(missing) != 0
            if 2 * np.count_nonzero(is_active) <= indices.size:  # compacting sooner costs more than it saves
                roll_counts[indices] = active_roll_counts
                kept = np.flatnonzero(is_active)
                indices, missing = indices[kept], missing.take(kept, 1)
                is_active, active_roll_counts = is_active[kept], active_roll_counts[kept]
        return Batch.from_array(roll_counts[None])
