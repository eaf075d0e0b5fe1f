"""The syntax tree.

Every node evaluates to a pool of `pool_size` numbers. A plain number is a pool of size 1, and a larger
pool is summed where a number is required.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, override

from dicelab.expressions.errors import Span
from dicelab.probability.die import Die

type Intervals = tuple[tuple[int, int], ...]  # inclusive, ascending and disjoint


@dataclass(frozen=True, kw_only=True)
class Node:
    """A subexpression. `span` locates it in the source text and does not affect equality."""

    children: tuple[Node, ...] = ()
    span: Span = field(default=(0, 0), compare=False, repr=False)

    @property
    def pool_size(self) -> int:
        return 1

    def is_pool_operand(self, child_index: int) -> bool:
        """Return whether the child at `child_index` is used as a pool, as opposed to its sum."""
        return False

    def iter_nodes(self) -> Iterator[Node]:
        """Yield this node and its descendants in source order."""
        yield self
        for child in self.children:
            yield from child.iter_nodes()

    def iter_uses(self, name: str) -> Iterator[tuple[Node, int]]:
        """Yield the parent and the child index of each occurrence of `name` below this node."""
        for parent in self.iter_nodes():
            for index, child in enumerate(parent.children):
                if isinstance(child, Name) and child.name == name:
                    yield parent, index

    @cached_property
    def dice(self) -> tuple[Die, ...]:
        """The dice of one evaluation in source order, before rerolls and further attempts."""
        own_dice = (self.die,) * self.count if isinstance(self, Dice) else ()
        child_dice = tuple(die for child in self.children for die in child.dice)
        return own_dice + child_dice * (self.count if isinstance(self, Repeat) else 1)

    @cached_property
    def free_names(self) -> frozenset[str]:
        """The names that are used here and bound outside."""
        if isinstance(self, Name):
            return frozenset([self.name])
        names = frozenset[str]().union(*(child.free_names for child in self.children))
        return names - {self.name} if isinstance(self, Let) else names

    @cached_property
    def is_unbounded(self) -> bool:
        """Whether the value depends on `!`, `until` or `collect`."""
        return (
            isinstance(self, Until | Collect)
            or (isinstance(self, Dice) and self.explodes)
            or any(child.is_unbounded for child in self.children)
        )


class PoolConsumer(Node):
    """A node whose first child is used as a pool."""

    @override
    def is_pool_operand(self, child_index: int) -> bool:
        return child_index == 0


@dataclass(frozen=True)
class Number(Node):
    value: int


@dataclass(frozen=True)
class Name(Node):
    name: str
    bound_pool_size: int = 1

    @property
    @override
    def pool_size(self) -> int:
        return self.bound_pool_size


class Reroll(NamedTuple):
    """Reroll a die while (`is_repeated`) or if `value <operator> threshold`."""

    operator: str
    threshold: int
    is_repeated: bool


@dataclass(frozen=True)
class Dice(Node):
    """`count` dice of one kind. `reroll` also applies to the extra rolls of an exploding die."""

    count: int
    die: Die
    reroll: Reroll | None = None
    explodes: bool = False

    @property
    @override
    def pool_size(self) -> int:
        return self.count


@dataclass(frozen=True)
class Pool(Node):
    """The concatenation of the children's pools."""

    @property
    @override
    def pool_size(self) -> int:
        return sum(child.pool_size for child in self.children)

    @override
    def is_pool_operand(self, child_index: int) -> bool:
        return True


@dataclass(frozen=True)
class Repeat(Node):
    """A pool of `count` independent results of the child."""

    count: int

    @property
    @override
    def pool_size(self) -> int:
        return self.count


@dataclass(frozen=True)
class Keep(PoolConsumer):
    """The child's pool after one `rule`: kh, kl, dh or dl."""

    rule: str
    count: int

    @property
    def rank_slice(self) -> slice:
        """The kept part of the pool in ascending order."""
        count = self.count
        slices = {
            "kh": slice(-count, None),
            "kl": slice(count),
            "dh": slice(-count),
            "dl": slice(count, None),
        }
        return slices[self.rule]

    @property
    @override
    def pool_size(self) -> int:
        return len(range(self.children[0].pool_size)[self.rank_slice])


@dataclass(frozen=True)
class Reduction(PoolConsumer):
    """A `function` from a pool to a number. `rank` is the k of nth_highest and nth_lowest."""

    function: str
    rank: int = 1

    @property
    def rank_slice(self) -> slice | None:
        """The one element of the ascending pool that an order statistic selects, or None."""
        if self.function in ("min", "nth_lowest"):
            return slice(self.rank - 1, self.rank)
        if self.function in ("max", "nth_highest"):
            return slice(-self.rank, 1 - self.rank or None)
        return None


@dataclass(frozen=True)
class Count(PoolConsumer):
    """How many elements of a pool are "in" `intervals`, or compare with the second child by `operator`."""

    operator: str
    intervals: Intervals = ()


@dataclass(frozen=True)
class Chain(Node):
    """Left-associative arithmetic or logic, with `operators` of one precedence between the children."""

    operators: tuple[str, ...]


@dataclass(frozen=True)
class Comparison(Node):
    """1 if each of `operators` holds between the adjacent children, else 0."""

    operators: tuple[str, ...]


@dataclass(frozen=True)
class Membership(Node):
    intervals: Intervals


@dataclass(frozen=True)
class Unary(Node):
    """`operator` is "-", "not" or "abs"."""

    operator: str


@dataclass(frozen=True)
class Power(Node):
    exponent: int


@dataclass(frozen=True)
class Conditional(Node):
    """The children are the condition and the two branches. The dice of both branches are rolled."""


@dataclass(frozen=True)
class Let(Node):
    """Binds `name` to the first child within the second."""

    name: str

    @property
    @override
    def pool_size(self) -> int:
        return self.children[1].pool_size

    @override
    def is_pool_operand(self, child_index: int) -> bool:
        return True


@dataclass(frozen=True)
class Until(Node):
    """The number of evaluations of the child up to and including the first non-zero one."""


@dataclass(frozen=True)
class Collect(Node):
    """The number of rolls of the child, a single die, until every value has appeared."""
