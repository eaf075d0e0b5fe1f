"""The state of collecting rolls from phones, which is autosaved atomically with the rolls."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from secrets import randbelow, token_hex

JOIN_CODE_LENGTH = 6


class Conflict(Enum):
    """The reason why a valid operation could not be applied to a team's current rolls."""

    ROLL_CHANGED = auto()
    TEAM_FULL = auto()


@dataclass(frozen=True)
class Member:
    """A phone's link to a team. `sequence` numbers the last operation that was processed."""

    team_id: int
    sequence: int = 0
    conflicts: Mapping[int, Conflict] = frozendict()  # of the latest request, by sequence number; not stored


@dataclass(frozen=True)
class Collection:
    """The collection for one experiment. `is_active` stays true after a crash, until the teacher stops it."""

    host: str
    port: int
    join_code: str = field(default_factory=lambda: f"{randbelow(10**JOIN_CODE_LENGTH):0{JOIN_CODE_LENGTH}}")
    secret: str = field(default_factory=token_hex)  # the key from which tokens are derived
    is_active: bool = True
    is_joining_open: bool = True
    members: Mapping[str, Member] = frozendict()  # by token
    released_team_ids: frozenset[int] = frozenset()  # teams that a phone may take over; not stored

    @property
    def join_url(self) -> str:
        """The page's address. The code is in the fragment, which a browser does not send."""
        return f"http://{self.host}:{self.port}/#{self.join_code}"

    @property
    def team_ids(self) -> set[int]:
        return {member.team_id for member in self.members.values()}
