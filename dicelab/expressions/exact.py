"""The exact evaluator: selects an algorithm for each node, within the budget."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, reduce
from itertools import pairwise
from math import gcd, prod

import numpy as np

from dicelab.expressions import limits, syntax, waiting_times
from dicelab.expressions.enumeration import create_enumeration_step
from dicelab.expressions.errors import ExpressionError, Span
from dicelab.expressions.operations import COMPARATORS
from dicelab.expressions.order_statistics import create_rank_sum_step
from dicelab.expressions.patterns import create_matches_step, create_mixed_matches_step, create_presence_step
from dicelab.expressions.planning import (
    Budget,
    CancellationCheck,
    DiceGroup,
    Plan,
    Step,
    TableShape,
    estimate_operation_seconds,
)
from dicelab.expressions.pool_listing import count_multisets
from dicelab.expressions.syntax import Node
from dicelab.expressions.weight_table import WeightTable
from dicelab.i18n import format_count, gettext
from dicelab.probability.dice_bias import Weights, get_fair_weights
from dicelab.probability.polynomials import raise_polynomial

# A longer or more irregular polynomial is raised to a power by repeated squaring.
_MAX_RECURRENCE_LENGTH = 128
_MAX_RECURRENCE_TERMS = 16
_MAX_COMPARED_PAIRS = 10_000  # for more, a comparison tests the difference
_MAX_SMALL_POOL_MULTISETS = 10_000  # enumerating these is faster than conditioning
_MAX_THRESHOLD_VALUES = 400  # each takes a plan of its own; for more, a count is enumerated


class ExactEvaluator:
    """Plans the distribution of `root` on construction, which raises `ExpressionError` if it is too costly.

    `face_weights` apply to every die; empty means fair. `check_cancelled` is called often and may raise.
    """

    def __init__(
        self, root: Node, face_weights: Weights = (), check_cancelled: CancellationCheck = lambda: None
    ) -> None:
        self._face_weights = face_weights
        self._check_cancelled = check_cancelled
        self._budget = Budget(check_cancelled)
        self._plans: dict[Node, Plan] = {}
        self._mean_attempt_counts: dict[Node, float] = {}
        self._root_plan = self._plan_sum(root)
        self.mean_roll_count = self._get_mean_roll_count(root)

    @property
    def estimated_seconds(self) -> float:
        return self._budget.total_seconds

    @property
    def shape(self) -> TableShape:
        """Bounds on the table of outcomes."""
        return self._root_plan.shape

    def compute_table(self) -> WeightTable:
        """Return the weights of the expression's outcomes."""
        return self._budget.compute_table(self._root_plan)

    def _get_mean_roll_count(self, node: Node) -> float:
        """Return the expected number of dice that one evaluation of `node` rolls."""
        if isinstance(node, syntax.Dice):
            count = node.count * self._mean_attempt_counts.get(replace(node, count=1), 1)
        else:
            repetitions = (
                node.count if isinstance(node, syntax.Repeat) else self._mean_attempt_counts.get(node, 1)
            )
            count = repetitions * sum(map(self._get_mean_roll_count, node.children))
        if count > limits.MAX_MEAN_ROLL_COUNT:
            cause = gettext("One trial would roll more than {limit} dice on average.")
            raise ExpressionError(cause.format(limit=format_count(limits.MAX_MEAN_ROLL_COUNT)), node.span)
        return count

    def _plan_sum(self, node: Node) -> Plan:
        """Return the plan for the sum of the pool `node`, which has no free names."""
        if node not in self._plans:
            self._plans[node] = self._plan_directly(node) or self._plan_by_enumeration(node)
        return self._plans[node]

    def _plan_directly(self, node: Node) -> Plan | None:
        """Return a plan that needs no enumeration of the node's inputs, if there is one."""
        span = node.span
        match node:
            case syntax.Dice(count=1):
                return self._plan_die(node)
            case syntax.Dice() | syntax.Repeat():
                return self._add_groups(self._get_groups(node), span)
            case syntax.Pool() | syntax.Reduction("sum"):
                return reduce(partial(self._add_plans, span=span), map(self._plan_sum, node.children))
            case syntax.Until():
                return self._plan_until(node)
            case syntax.Collect():
                return self._plan_collection(node)
            case syntax.Chain(operators, children=[first, *rest]):
                plan = self._plan_sum(first)
                for symbol, child in zip(operators, rest, strict=True):
                    plan = self._apply_binary(symbol, plan, self._plan_sum(child), child.span)
                return plan
            case syntax.Comparison([_], children=[first, second]):
                left, right = self._plan_sum(first), self._plan_sum(second)
                if left.shape.size * right.shape.size > _MAX_COMPARED_PAIRS:
                    difference = self._apply_binary("-", left, right, span)
                    return self._apply_operation(node, difference, self._plan_sum(syntax.Number(0)))
            case syntax.Keep() | syntax.Reduction(rank_slice=slice()):
                return self._plan_rank_sum(node)
            case syntax.Count() | syntax.Reduction() if groups := self._get_groups(node.children[0]):
                return self._plan_pool_function(node, groups)
        return None

    def _get_groups(self, pool: Node) -> list[DiceGroup]:
        """Return the elements of `pool` grouped by distribution, or nothing if they are not independent."""
        sizes = Counter[Plan]()
        match pool:
            case syntax.Dice(count):
                sizes[self._plan_sum(replace(pool, count=1))] = count
            case syntax.Repeat(count, children=[body]):
                sizes[self._plan_sum(body)] = count
            case syntax.Pool() if all(child_groups := list(map(self._get_groups, pool.children))):
                for groups in child_groups:
                    sizes.update(dict(groups))
            case _ if pool.pool_size == 1:
                sizes[self._plan_sum(pool)] = 1
        return [DiceGroup(*item) for item in sizes.items()]

    def _schedule_if_feasible(self, step: Step, groups: Iterable[DiceGroup], span: Span) -> Plan | None:
        inputs = [group.plan for group in groups]
        return self._budget.schedule_step(step, inputs, span) if step.is_feasible else None

    def _plan_table(self, table: WeightTable, span: Span) -> Plan:
        shape = TableShape(len(table), table.total_weight.bit_length(), table.low, table.high)
        return self._budget.schedule_step(Step(shape, 0, lambda: table), [], span)

    def _plan_die(self, dice: syntax.Dice) -> Plan:
        face_weights = self._face_weights or get_fair_weights(dice.die.side_count)
        roll = WeightTable.from_pairs(np.array(dice.die.faces), np.array(face_weights, object))
        mean_roll_count = 1.0
        if reroll := dice.reroll:
            is_kept = ~COMPARATORS[reroll.operator](roll.values, reroll.threshold)
            kept_weights, total_weight = roll.weights * is_kept, roll.total_weight
            rerolled_weight = total_weight - kept_weights.sum()
            if not reroll.is_repeated:
                mean_roll_count += rerolled_weight / total_weight
                kept_weights = kept_weights * total_weight + roll.weights * rerolled_weight
            elif rerolled_weight == total_weight:
                raise ExpressionError(gettext("Every face is rerolled, so the trial never ends."), dice.span)
            else:
                mean_roll_count = total_weight / (total_weight - rerolled_weight)
            roll = WeightTable.from_sorted(roll.values, kept_weights)
        self._mean_attempt_counts[dice] = mean_roll_count
        if not dice.explodes or roll.high < max(dice.die.faces):
            return self._plan_table(WeightTable(roll.values, roll.weights // gcd(*roll.weights)), dice.span)
        if len(roll) == 1:
            raise ExpressionError(
                gettext("This die explodes on every roll, so the trial never ends."), dice.span
            )
        self._mean_attempt_counts[dice] *= roll.total_weight / roll.weights[:-1].sum()
        step = waiting_times.create_explosion_step(roll)
        return self._budget.schedule_step(step, [], dice.span, is_approximate=True)

    def _plan_until(self, node: syntax.Until) -> Plan:
        condition = self._budget.compute_table(self._plan_sum(node.children[0]))
        success_weight = int(condition.weights[condition.values != 0].sum())
        if not success_weight:
            raise ExpressionError(
                gettext("This condition is never true, so the trial never ends."), node.span
            )
        step = waiting_times.create_until_step(success_weight, condition.total_weight)
        plan = self._budget.schedule_step(step, [], node.span, is_approximate=True)
        self._mean_attempt_counts[node] = condition.total_weight / success_weight
        return plan

    def _plan_collection(self, node: syntax.Collect) -> Plan:
        roll = self._budget.compute_table(self._plan_sum(node.children[0]))
        if len(roll) < len(node.dice[0].distinct_values):
            raise ExpressionError(gettext("A value has weight 0, so the trial never ends."), node.span)
        # An upper bound, which is exact for a fair die.
        self._mean_attempt_counts[node] = sum(
            roll.total_weight / weight for weight in np.sort(roll.weights).cumsum()
        )
        step = waiting_times.create_collection_step(roll, self._check_cancelled)
        return self._budget.schedule_step(step, [], node.span, is_approximate=True)

    def _plan_rank_sum(self, node: Node) -> Plan | None:
        pool = node
        rank_slices: list[slice] = []
        while isinstance(pool, syntax.Keep | syntax.Reduction) and pool.rank_slice:
            if rank_slices and isinstance(pool, syntax.Reduction):
                break
            rank_slices.append(pool.rank_slice)
            pool = pool.children[0]
        if not (groups := self._get_groups(pool)):
            return None
        ranks = reduce(
            lambda kept, rank_slice: kept[rank_slice], reversed(rank_slices), range(pool.pool_size)
        )
        if len(ranks) == pool.pool_size:
            return self._add_groups(groups, node.span)
        step = create_rank_sum_step(groups, ranks, self._check_cancelled)
        return self._schedule_if_feasible(step, groups, node.span)

    def _plan_pool_function(self, node: Node, groups: list[DiceGroup]) -> Plan | None:
        is_large = prod(map(count_multisets, groups)) > _MAX_SMALL_POOL_MULTISETS
        match node, groups:
            case syntax.Count(children=[_, *thresholds]), _ if not any(child.dice for child in thresholds):
                constants = list(map(self._plan_sum, thresholds))
                indicators = [
                    DiceGroup(self._apply_operation(node, plan, *constants), size) for plan, size in groups
                ]
                return self._add_groups(indicators, node.span)
            case syntax.Count(), _ if is_large:
                return self._plan_count_by_threshold(node)
            case syntax.Reduction("product"), _:
                factors = (plan for plan, size in groups for _ in range(size))
                return reduce(partial(self._apply_binary, "*", span=node.span), factors)
            case syntax.Reduction("matches"), [(plan, size)]:
                step = create_matches_step(self._budget.compute_table(plan), size, self._check_cancelled)
                return self._schedule_if_feasible(step, groups, node.span)
            case syntax.Reduction("matches"), _ if is_large:
                step = create_mixed_matches_step(groups, self._check_cancelled)
                return self._schedule_if_feasible(step, groups, node.span)
            case syntax.Reduction("distinct" | "straight" as function), _:
                step = create_presence_step(function, groups, self._check_cancelled)
                return self._schedule_if_feasible(step, groups, node.span)
        return None

    def _plan_count_by_threshold(self, node: Node) -> Plan | None:
        """Condition on each value of a random threshold, given which the dice count independently."""
        pool, threshold = node.children[0], self._plan_sum(node.children[1])
        if threshold.shape.size > _MAX_THRESHOLD_VALUES:
            return None
        table = self._budget.compute_table(threshold)
        plans = [
            self._plan_sum(replace(node, children=(pool, syntax.Number(value))))
            for value in table.values.tolist()
        ]
        bit_count = threshold.shape.bit_count + max(plan.shape.bit_count for plan in plans)
        step = Step(
            TableShape(pool.pool_size + 1, bit_count, 0, pool.pool_size),
            len(plans) * pool.pool_size * estimate_operation_seconds(bit_count, threshold.shape.bit_count),
            lambda: table.mix_tables([plan.get_table() for plan in plans]),
        )
        return self._budget.schedule_step(step, [threshold, *plans], node.span)

    def _add_groups(self, groups: list[DiceGroup], span: Span) -> Plan:
        totals = (self._add_copies(plan, size, span) for plan, size in groups)
        return reduce(partial(self._add_plans, span=span), totals)

    def _add_copies(self, plan: Plan, count: int, span: Span) -> Plan:
        """Return the plan for the sum of `count` independent values of `plan`."""
        if count == 1:
            return plan
        shape, stride = plan.shape, plan.shape.stride or 1
        length = shape.get_dense_size(stride)
        has_short_table = not plan.is_approximate and length <= _MAX_RECURRENCE_LENGTH
        weights = plan.table.to_polynomial(stride) if plan.table and has_short_table else []
        term_count = min(2 + 2 * sum(a != b for a, b in pairwise(weights)), length) + 2
        if not weights or term_count > _MAX_RECURRENCE_TERMS:
            half = self._add_copies(plan, count // 2, span)
            total = self._add_plans(half, half, span)
            return self._add_plans(total, plan, span) if count % 2 else total
        bit_count = count * shape.bit_count
        step = Step(
            TableShape(count * length, bit_count, count * shape.low, count * shape.high, stride),
            count * length * term_count * 2 * estimate_operation_seconds(bit_count, shape.bit_count),
            lambda: WeightTable.from_polynomial(count * shape.low, stride, raise_polynomial(weights, count)),
        )
        return self._budget.schedule_step(step, [plan], span)

    def _add_plans(self, left: Plan, right: Plan, span: Span) -> Plan:
        """Return the plan for the sum of independent values, by convolution or, if sparse, by pairs."""
        a, b = left.shape, right.shape
        stride = gcd(a.stride, b.stride) or 1
        length, bit_count = a.get_dense_size(stride) + b.get_dense_size(stride), a.bit_count + b.bit_count
        transform_size = length * (bit_count // 8 + 1)
        shape = TableShape(min(length, a.size * b.size), bit_count, a.low + b.low, a.high + b.high, stride)
        step = Step(
            shape,
            1.5e-7 * transform_size + 1e-6 * length,
            lambda: left.get_table().convolve_with(right.get_table()),
            50 * transform_size,
        )
        pair_seconds = 3 * estimate_operation_seconds(a.bit_count, b.bit_count)
        if step.is_feasible and step.seconds < a.size * b.size * pair_seconds + 2e-4:
            return self._budget.schedule_step(step, [left, right], span)
        return self._apply_operation(syntax.Chain(("+",), span=span), left, right)

    def _apply_binary(self, symbol: str, left: Plan, right: Plan, span: Span) -> Plan:
        if symbol not in ("+", "-"):
            return self._apply_operation(syntax.Chain((symbol,), span=span), left, right)
        if symbol == "-":
            subtrahend, shape = right, right.shape._replace(low=-right.shape.high, high=-right.shape.low)
            step = Step(shape, shape.size * 1e-7, lambda: subtrahend.get_table().negate_values())
            right = self._budget.schedule_step(step, [subtrahend], span)
        return self._add_plans(left, right, span)

    def _apply_operation(self, node: Node, *operands: Plan) -> Plan:
        """Return the plan for `node` with independent `operands` in place of its children."""
        groups = {f"#{index}": DiceGroup(plan) for index, plan in enumerate(operands)}
        children = tuple(syntax.Name(name, span=node.span) for name in groups)
        return self._schedule_enumeration(replace(node, children=children), groups)

    def _schedule_enumeration(self, node: Node, groups: dict[str, DiceGroup]) -> Plan:
        step = create_enumeration_step(node, groups, self._check_cancelled)
        return self._budget.schedule_step(step, [group.plan for group in groups.values()], node.span)

    def _plan_by_enumeration(self, root: Node) -> Plan:
        """Replace each largest independent part of `root` with a name, and enumerate their combinations."""
        groups: dict[str, DiceGroup] = {}

        def replace_with_name(node: Node, is_pool: bool) -> Node:
            is_pool &= node.pool_size > 1
            if isinstance(node, syntax.Number):
                return node
            if node.free_names or (is_pool and not isinstance(node, syntax.Dice | syntax.Repeat)):
                return _map_children(node, replace_with_name)
            group = self._get_groups(node)[0] if is_pool else DiceGroup(self._plan_sum(node))
            groups[name := f"#{len(groups)}"] = group
            return syntax.Name(name, group.size, span=node.span)

        return self._schedule_enumeration(_map_children(root, replace_with_name), groups)


def _map_children(node: Node, transform: Callable[[Node, bool], Node]) -> Node:
    """Return `node` with `transform(child, is_pool)` applied to each child."""
    node = _group_independent_terms(node)
    pool_flags = [node.is_pool_operand(index) for index in range(len(node.children))]
    if isinstance(node, syntax.Let):
        pool_flags[0] = any(parent.is_pool_operand(index) for parent, index in node.iter_uses(node.name))
    return replace(node, children=tuple(map(transform, node.children, pool_flags, strict=True)))


def _group_independent_terms(node: Node) -> Node:
    """Gather the terms of a sum that use no name into one, so that they combine by convolution."""
    if not (isinstance(node, syntax.Chain) and node.operators[0] in ("+", "-") and node.free_names):
        return node
    terms = list(zip(("+", *node.operators), node.children, strict=True))

    def create_sum(items: list[tuple[str, Node]]) -> Node:
        children = (syntax.Number(0), *(child for _, child in items))
        return syntax.Chain(tuple(symbol for symbol, _ in items), children=children, span=node.span)

    independent_sum = create_sum([term for term in terms if not term[1].free_names])
    dependent_terms = [term for term in terms if term[1].free_names]
    return create_sum([*dependent_terms, ("+", independent_sum)]) if independent_sum.dice else node
