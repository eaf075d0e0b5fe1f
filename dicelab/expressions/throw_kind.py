"""Why a die was thrown. It has its own module, so that the built-in experiments load no evaluator."""

from enum import Enum, auto


class ThrowKind(Enum):
    FIRST = auto()
    REROLL = auto()
    EXPLOSION = auto()
    ATTEMPT = auto()
