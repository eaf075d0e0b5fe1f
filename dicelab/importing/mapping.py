"""A mapping assigns a role to each column of a table."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto

from dicelab.experiments.experiment import Experiment
from dicelab.i18n import N_, gettext
from dicelab.importing.table import Table


class Layout(StrEnum):
    """The values of `--layout`."""

    RESULTS = auto()
    DICE = auto()
    TEAMS = auto()
    TALLY = auto()


class Role(Enum):
    RESULT = auto()  # results of the row's team; beside counts, the result that is counted
    TEAM = auto()  # results of the team that the heading names
    DIE = auto()  # every die, if it is the only such column
    NAME = auto()
    SECTION = auto()
    COUNT = auto()
    IGNORED = auto()


class Reason(Enum):
    """Why a column holds no data. The value is the untranslated message that says so."""

    TEXT = N_("Left out: {columns} (no numbers).")
    INDEX = N_("Left out: {columns} (a running number).")
    DERIVED = N_("Left out: {columns} (calculated from other numbers).")
    EXPECTED = N_("Left out: {columns} (the expected counts).")
    HEADING = N_("Left out: {columns} (not rolls, according to the heading).")
    IMPOSSIBLE = N_("Left out: {columns} (numbers that these dice cannot give).")
    UNSELECTED = N_("Left out: {columns} (not chosen).")


@dataclass(frozen=True, eq=False)
class Mapping:
    layout: Layout
    table: Table
    experiment: Experiment
    roles: tuple[Role, ...]
    cost: float = 0
    question: str = ""  # set if the user must confirm this mapping, however low its cost
    reasons: dict[int, Reason] = field(default_factory=dict)
    is_export: bool = False

    def get_columns(self, *roles: Role) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]

    @property
    def data_columns(self) -> list[int]:
        """The columns that `--columns` would select."""
        return self.get_columns(Role.COUNT) or self.get_columns(Role.RESULT, Role.TEAM, Role.DIE)

    @property
    def description(self) -> str:
        match self.layout:
            case Layout.RESULTS if Role.NAME in self.roles:
                return gettext("Team names and their results")
            case Layout.RESULTS:
                return gettext("One team's results")
            case Layout.DICE if self.table.row_count == 1 and len(self.data_columns) > 1:
                return gettext("The faces of one roll")
            case Layout.DICE:
                return gettext("The faces of one roll in each row")
            case Layout.TEAMS if Role.TEAM in self.roles and not self.table.is_transposed:
                return gettext("A column for each team")
            case Layout.TEAMS:
                return gettext("A row for each team")
            case Layout.TALLY:
                return gettext("Counts of how often each result came up")


def format_ambiguity() -> str:
    return gettext("It can be read in more than one way.")
