"""Input limits. resources/help/limits.md states the same figures."""

from dicelab.errors import InputError
from dicelab.i18n import format_count, gettext

DICE_COUNT_RANGE = range(1, 201)
SIDE_COUNT_RANGE = range(2, 101)
SEED_RANGE = range(10**18)
MAX_TRIALS = 10**12
WORKSHEET_TRIAL_COUNT_RANGE = range(2, 61)  # what the grid on one page holds
MAX_TEAMS = 1_000
MAX_COMPARISONS = 4  # distributions beside that of the selected expression
MAX_NAME_LENGTH = 80
MAX_WEIGHT_TOTAL = 10**6
MAX_FILE_BYTES = 50_000_000
MAX_FILE_CELLS = 5_000_000


def validate_team_count(count: int) -> None:
    if count > MAX_TEAMS:
        message = gettext("A setup holds {limit} teams at most, and this would make {count}.")
        raise InputError(message.format(limit=format_count(MAX_TEAMS), count=format_count(count)))
