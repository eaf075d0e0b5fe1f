"""The real dice of one trial, extracted from a recorded evaluation, as frames for the tray."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from dicelab.expressions import syntax
from dicelab.expressions.canonical import format_node
from dicelab.expressions.evaluator import Evaluation
from dicelab.expressions.syntax import Node
from dicelab.expressions.throw_kind import ThrowKind
from dicelab.probability.die import Die

MAX_TRACED_ATTEMPTS = 100  # of one `until`; earlier attempts are omitted
_MAX_WORKING_TERMS = 8


class TracedDie(NamedTuple):
    """A die showing `value`. `is_held` means that it was not thrown in this frame."""

    die: Die
    value: int
    is_held: bool = False
    is_dropped: bool = False


class TraceFrame(NamedTuple):
    """The dice at rest after one throw. `attempt_number` counts from 1 where `kind` is ATTEMPT."""

    dice: tuple[TracedDie, ...]
    kind: ThrowKind = ThrowKind.FIRST
    attempt_number: int = 0


class Trace(NamedTuple):
    """One trial. `working` is the expression with the rolled values in place of dice, such as "6 + 5 + 3"."""

    outcome: int
    frames: tuple[TraceFrame, ...]
    working: str


type _Timeline = list[TraceFrame]


def extract_trace(evaluation: Evaluation, trial_index: int) -> Trace:
    """Return the trial at `trial_index` of an `evaluation` from a recording evaluator."""
    frames = _merge_timelines(_trace_elements(evaluation, trial_index))
    working = format_node(_substitute_values(evaluation, trial_index, is_pool=False))
    return Trace(sum(_get_column(evaluation, trial_index)), tuple(frames), working)


def _get_column(evaluation: Evaluation, column: int) -> list[int]:
    rows = evaluation.batch.rows
    values: list[int] = rows[:, column if rows.shape[1] > 1 else 0].tolist()
    return values


def _trace_elements(evaluation: Evaluation, column: int) -> list[_Timeline]:
    """Return a timeline for each element of the pool. An element without dice has an empty timeline."""
    node, inputs = evaluation.node, evaluation.inputs
    trial_count = evaluation.batch.rows.shape[1]
    element_columns = range(column, node.pool_size * trial_count, trial_count)
    match node:
        case syntax.Dice(die=die):
            return [_trace_die(evaluation, die, flat_index) for flat_index in element_columns]
        case syntax.Repeat():
            return [_merge_timelines(_trace_elements(inputs[0], index)) for index in element_columns]
        case syntax.Until():
            return [_trace_attempts(evaluation, column)]
        case syntax.Collect(children=[syntax.Dice(die=die)]):
            return [_trace_collection(evaluation, die, column)]
    timelines = [timeline for child in inputs for timeline in _trace_elements(child, column)]
    match node:
        case syntax.Pool():
            return timelines
        case syntax.Keep(rank_slice=ranks) | syntax.Reduction(rank_slice=slice() as ranks):
            kept_indices = _select_indices(_get_column(inputs[0], column), ranks)
            for index, timeline in enumerate(timelines):
                if index not in kept_indices:
                    _drop_dice(timeline)
            return _group_by_element(timelines, kept_indices)
    first_index = max(len(timelines) - node.pool_size, 0)
    return _group_by_element(
        timelines or [[]] * node.pool_size, range(first_index, first_index + node.pool_size)
    )


def _select_indices(values: list[int], ranks: slice) -> list[int]:
    return sorted(sorted(range(len(values)), key=values.__getitem__)[ranks])


def _drop_dice(timeline: _Timeline) -> None:
    if timeline:
        dice = tuple(die._replace(is_dropped=True) for die in timeline[-1].dice)
        timeline[-1] = timeline[-1]._replace(dice=dice)


def _group_by_element(timelines: list[_Timeline], element_indices: Sequence[int]) -> list[_Timeline]:
    """Attach each timeline that is not an element to a neighbor that is, which preserves the dice order."""
    starts = [0, *element_indices[1:]]
    stops = [*element_indices[1:], len(timelines)]
    groups = [timelines[start:stop] for start, stop in zip(starts, stops, strict=True)]
    return [_merge_timelines(group) for group in groups]


def _hold_dice(dice: Sequence[TracedDie]) -> tuple[TracedDie, ...]:
    return tuple(die._replace(is_held=True) for die in dice)


def _merge_timelines(timelines: Sequence[_Timeline]) -> _Timeline:
    """Run `timelines` side by side. The dice of a finished timeline are held."""
    timelines = [timeline for timeline in timelines if timeline]
    if len(timelines) == 1:
        return timelines[0]
    held_dice = [_hold_dice(timeline[-1].dice) for timeline in timelines]
    frames = []
    for step in range(max(map(len, timelines), default=0)):
        dice = tuple(
            die
            for timeline, held in zip(timelines, held_dice, strict=True)
            for die in (timeline[step].dice if step < len(timeline) else held)
        )
        active_frames = (timeline[step] for timeline in timelines if step < len(timeline))
        frames.append(max(active_frames, key=lambda frame: frame.attempt_number)._replace(dice=dice))
    return frames


def _iter_throws(evaluation: Evaluation, flat_index: int) -> Iterator[tuple[ThrowKind, int]]:
    for kind, indices, values in evaluation.throws:
        position = flat_index if indices is None else int(indices.searchsorted(flat_index))
        if indices is None or (position < indices.size and indices[position] == flat_index):
            yield kind, int(values[position])


def _trace_die(evaluation: Evaluation, die: Die, flat_index: int) -> _Timeline:
    """A reroll replaces the latest die, and an explosion adds one."""
    frames = []
    dice: tuple[TracedDie, ...] = ()
    for kind, value in _iter_throws(evaluation, flat_index):
        dice = (*_hold_dice(dice[:-1] if kind is ThrowKind.REROLL else dice), TracedDie(die, value))
        frames.append(TraceFrame(dice, kind))
    return frames


def _trace_collection(evaluation: Evaluation, die: Die, column: int) -> _Timeline:
    """Each new value stays in the tray, and a repeated value is dropped."""
    frames = []
    collected: dict[int, TracedDie] = {}
    attempt_numbers = range(1, _get_column(evaluation, column)[0] + 1)
    for number, (kind, value) in zip(attempt_numbers, _iter_throws(evaluation, column), strict=False):
        thrown_die = TracedDie(die, value, is_dropped=value in collected)
        frames.append(TraceFrame((*collected.values(), thrown_die), kind, number))
        collected[value] = TracedDie(die, value, is_held=True)
    return frames


def _trace_attempts(evaluation: Evaluation, column: int) -> _Timeline:
    attempt_counts = evaluation.batch.rows[0]
    first_position, attempt_count = int(attempt_counts[:column].sum()), int(attempt_counts[column])
    frames = []
    chunks = iter(evaluation.inputs)
    chunk = next(chunks)
    for attempt_index in range(max(attempt_count - MAX_TRACED_ATTEMPTS, 0), attempt_count):
        while first_position + attempt_index >= (chunk_size := chunk.batch.rows.shape[1]):
            first_position -= chunk_size
            chunk = next(chunks)
        first, *rest = _merge_timelines(_trace_elements(chunk, first_position + attempt_index))
        frames += [TraceFrame(first.dice, ThrowKind.ATTEMPT, attempt_index + 1), *rest]
    return frames


def _substitute_values(evaluation: Evaluation, column: int, is_pool: bool) -> Node:
    """Return the node with constants in place of its dice and names."""
    node, inputs = evaluation.node, evaluation.inputs
    values = _get_column(evaluation, column)
    match node:
        case syntax.Let():
            return _substitute_values(inputs[1], column, is_pool)
        case syntax.Keep(rank_slice=ranks):
            pool = _get_column(inputs[0], column)
            values = [pool[index] for index in _select_indices(pool, ranks)]
        case syntax.Dice(count=1, explodes=True) if not is_pool:
            values = [die.value for die in _trace_elements(evaluation, column)[0][-1].dice]
        case (
            syntax.Dice()
            | syntax.Pool()
            | syntax.Repeat()
            | syntax.Name()
            | syntax.Until()
            | syntax.Collect()
        ):
            pass
        case _ if not (node.is_pool_operand(0) and node.children[0].pool_size > _MAX_WORKING_TERMS):
            children = (
                _substitute_values(child, column, node.is_pool_operand(index))
                for index, child in enumerate(inputs)
            )
            return replace(node, children=tuple(children))
    if is_pool:
        return syntax.Pool(children=tuple(map(syntax.Number, values)))
    if not 1 < len(values) <= _MAX_WORKING_TERMS:
        return syntax.Number(sum(values))
    operators = tuple("-" if value < 0 else "+" for value in values[1:])
    return syntax.Chain(operators, children=tuple(map(syntax.Number, [values[0], *map(abs, values[1:])])))
