"""Cost control for exact calculations.

Each step states its cost before it runs. Steps run at once while they are cheap, so that later estimates use
real sizes. Costly steps are deferred, so that an oversized expression is refused before any long work starts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from dicelab.expressions import limits
from dicelab.expressions.errors import ExpressionError, Span
from dicelab.expressions.weight_table import PRECISION_BITS, WeightTable
from dicelab.i18n import gettext

type CancellationCheck = Callable[[], object]  # raises to abandon the calculation

_MAX_EAGER_SECONDS = 0.3
_STEP_OVERHEAD_SECONDS = 1e-4


class TableShape(NamedTuple):
    """Bounds on a table: its length, the bits of its total weight, its values and their spacing."""

    size: int
    bit_count: int
    low: int
    high: int
    stride: int = 1

    def get_dense_size(self, stride: int) -> int:
        """Return the number of values from `low` to `high` in steps of `stride`."""
        return (self.high - self.low) // stride + 1


class Step(NamedTuple):
    """A calculation with its estimated cost. `compute_table` may call `get_table` on the input plans."""

    shape: TableShape
    seconds: float
    compute_table: Callable[[], WeightTable]
    byte_count: float = 0

    @property
    def is_feasible(self) -> bool:
        table_bytes = 2 * self.shape.size * estimate_integer_bytes(self.shape.bit_count)
        return (
            self.seconds <= limits.MAX_CALCULATION_SECONDS
            and self.byte_count + table_bytes <= limits.MAX_CALCULATION_BYTES
        )


@dataclass(eq=False)
class Plan:
    """A table that may not be computed yet. Once it is, `shape` is exact."""

    shape: TableShape
    is_approximate: bool
    compute_table: Callable[[], WeightTable]
    table: WeightTable | None = None

    def get_table(self) -> WeightTable:
        if self.table is None:
            table = self.compute_table()
            self.table = table = table.round_weights() if self.is_approximate else table
            self.shape = TableShape(
                len(table), table.total_weight.bit_length(), table.low, table.high, table.stride
            )
        return self.table


class DiceGroup(NamedTuple):
    """`size` independent values with the distribution of `plan`."""

    plan: Plan
    size: int = 1

    @property
    def bit_count(self) -> int:
        return self.size * self.plan.shape.bit_count


class Budget:
    """Accumulates the estimated cost of one calculation."""

    def __init__(self, check_cancelled: CancellationCheck) -> None:
        self.check_cancelled = check_cancelled
        self.total_seconds = 0.0
        self._eager_seconds = 0.0
        self._deferred_plans: list[Plan] = []

    def schedule_step(self, step: Step, inputs: list[Plan], span: Span, is_approximate: bool = False) -> Plan:
        """Return the plan for `step`, or raise `ExpressionError` at `span` if it exceeds the limits."""
        self.check_cancelled()
        seconds = step.seconds + _STEP_OVERHEAD_SECONDS
        self.total_seconds += seconds
        if not step.is_feasible or self.total_seconds > limits.MAX_CALCULATION_SECONDS:
            raise create_cost_error(span)
        limits.validate_magnitude(step.shape.low, step.shape.high, span)
        is_approximate |= any(plan.is_approximate for plan in inputs)
        size = min(step.shape.size, step.shape.get_dense_size(step.shape.stride or 1))
        bit_count = PRECISION_BITS if is_approximate else step.shape.bit_count
        plan = Plan(step.shape._replace(size=size, bit_count=bit_count), is_approximate, step.compute_table)
        is_cheap = self._eager_seconds + seconds <= _MAX_EAGER_SECONDS or seconds < 5 * _STEP_OVERHEAD_SECONDS
        if is_cheap and all(plan.table is not None for plan in inputs):
            self._eager_seconds += seconds
            plan.get_table()
        else:
            self._deferred_plans.append(plan)
        return plan

    def compute_table(self, plan: Plan) -> WeightTable:
        """Return the table of `plan`, running the deferred steps in order if it needs them."""
        while plan.table is None:
            self.check_cancelled()
            self._deferred_plans.pop(0).get_table()
        return plan.table


def create_cost_error(span: Span) -> ExpressionError:
    cause = gettext("The exact distribution would take too long to calculate. Use fewer dice or fewer faces.")
    return ExpressionError(cause, span)


def estimate_operation_seconds(bit_count: float, factor_bit_count: float = 30) -> float:
    """Return the time to multiply integers of these sizes and add the product to another."""
    return 7e-8 + bit_count / 30 * (1 + factor_bit_count / 30) * 1.5e-9


def estimate_integer_bytes(bit_count: float) -> float:
    """Return the memory for one entry of a table with weights of `bit_count` bits."""
    return 48 + bit_count / 7.5
