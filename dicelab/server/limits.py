"""The server's limits. resources/help/limits.md states the same figures.

The limits per address allow a lecture hall that reaches the server through one router.
"""

from typing import NamedTuple


class Rate(NamedTuple):
    """`burst` events are allowed at once, and `per_second` in the long run."""

    burst: int
    per_second: float


MAX_TEAM_ROLLS = 1_000
MAX_BODY_BYTES = 32_000
MAX_OPERATIONS = 25  # per request
MAX_ENTRY_LENGTH = 1_000  # characters: more than the faces of 200 standard dice need
MAX_CONNECTIONS = 3_000
MAX_ADDRESS_CONNECTIONS = 1_000
IDLE_TIMEOUT_SECONDS = 10

ADDRESS_REQUEST_RATE = Rate(3_000, 600)
ADDRESS_JOIN_RATE = Rate(400, 1 / 60)
ADDRESS_INVALID_CODE_RATE = Rate(20, 1 / 6)
TEAM_REQUEST_RATE = Rate(60, 15)
RESULTS_RATE = Rate(60, 40)  # over all teams: building a histogram and its tables takes about 1.5 ms
TEAM_REPORT_RATE = Rate(3, 1 / 20)
