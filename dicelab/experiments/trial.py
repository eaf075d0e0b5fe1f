"""The dice of one trial."""

from dataclasses import dataclass

from dicelab.expressions.throw_kind import ThrowKind
from dicelab.probability.die import Die


@dataclass(frozen=True)
class DiceFrame:
    """The face numbers after one throw. Marked dice determine the outcome, held dice were not thrown, and
    dropped dice do not count.

    Only an expression's frames have `dice`, one for each face; their number can change between frames.
    """

    faces: tuple[int, ...]
    caption: str = ""  # set by the presentation layer
    marked_indices: frozenset[int] = frozenset()
    held_indices: frozenset[int] = frozenset()
    dropped_indices: frozenset[int] = frozenset()
    dice: tuple[Die, ...] = ()
    throw_kind: ThrowKind = ThrowKind.FIRST
    attempt_number: int = 0


@dataclass(frozen=True)
class Trial:
    """An outcome and its frames: one per roll, or none if the faces were not recorded."""

    outcome: int
    frames: tuple[DiceFrame, ...] = ()
    working: str = ""  # an expression with the rolled values in place of its dice
