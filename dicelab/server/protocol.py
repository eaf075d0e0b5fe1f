"""The JSON bodies that the page sends."""

from typing import Annotated

from msgspec import Meta, Struct

from dicelab.lab.self_check import Quantity
from dicelab.server import limits


class _Message(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class JoinRequest(_Message, frozen=True):
    """The page chooses `nonce` at random, and repeats it in a retry, which then returns the same token."""

    code: str
    name: str
    nonce: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]


class Entry(_Message, frozen=True):
    """One roll as typed: an outcome or a sum of faces or, if `is_faces`, face values separated by spaces."""

    text: Annotated[str, Meta(max_length=limits.MAX_ENTRY_LENGTH)]
    is_faces: bool = False


class Operation(_Message, frozen=True):
    """Replaces the roll `old` at `index` with `new`. Without `old` it inserts, and without `new` it deletes.

    A team numbers its operations consecutively from 1 in `sequence`. `index` defaults to the end.
    """

    sequence: Annotated[int, Meta(ge=1, le=10**15)]
    index: Annotated[int, Meta(ge=0, le=10**15)] = 10**15
    old: Entry | None = None
    new: Entry | None = None


class CheckRequest(_Message, frozen=True):
    """The team's own value of `quantity`. An `answer` of None gives up."""

    quantity: Quantity
    answer: Annotated[str, Meta(max_length=limits.MAX_ENTRY_LENGTH)] | None


class SyncRequest(_Message, frozen=True):
    operations: Annotated[list[Operation], Meta(max_length=limits.MAX_OPERATIONS)] = []
