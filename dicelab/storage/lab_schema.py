"""The schema of a lab file. README.md in this directory describes each field.

Unknown fields are rejected, so that a misspelled one cannot silently drop rolls. Version 2 only adds optional
fields to version 1, so their defaults are the whole migration. A field added after a release needs a new
version.
"""

from typing import Annotated

from msgspec import Meta, Struct, field

from dicelab import limits

FORMAT_NAME = "dicelab"
FORMAT_VERSION = 2

NonNegativeInt = Annotated[int, Meta(ge=0, le=10**18)]
SignedInt = Annotated[int, Meta(ge=-(10**18), le=10**18)]
Identifier = Annotated[str, Meta(max_length=40)]
PositiveFraction = Annotated[str, Meta(pattern=r"\A[1-9][0-9]{0,30}(/[1-9][0-9]{0,30})?\Z")]


class FormatHeader(Struct):
    """The two fields that every version has."""

    format: str = ""
    version: int = 0


class _Record(Struct, forbid_unknown_fields=True, omit_defaults=True, frozen=True):
    pass


class ExperimentRecord(_Record, frozen=True):
    key: Identifier = field(name="experiment")
    dice_count: NonNegativeInt = field(name="dice")
    side_count: NonNegativeInt = field(name="sides")
    strategy: Identifier = ""
    expression: str = ""


class TeamRecord(_Record, frozen=True):
    name: str
    outcomes: list[SignedInt] = field(name="results")
    frequencies: list[NonNegativeInt] | None = field(default=None, name="counts")
    faces: list[NonNegativeInt] = []
    has_faces: str | None = None
    is_pooled: bool = field(default=True, name="pooled")
    section: str = ""
    persistent_id: Annotated[str, Meta(pattern=r"\A[0-9a-z]{0,32}\Z")] = field(default="", name="id")
    revision: Annotated[int, Meta(ge=0, le=10**15)] = 0


class RosterRecord(_Record, frozen=True):
    experiment: ExperimentRecord = field(name="setup")
    teams: Annotated[list[TeamRecord], Meta(max_length=limits.MAX_TEAMS)]
    current_team: str = field(default="", name="current")


class SimulationRecord(_Record, frozen=True):
    experiment: ExperimentRecord = field(name="setup")
    seed: NonNegativeInt
    outcomes: list[SignedInt] = field(name="results")
    counts: list[NonNegativeInt]
    recent_outcomes: list[SignedInt] = field(name="recent")
    checkpoint_totals: list[SignedInt] = field(name="totals")
    weights: tuple[NonNegativeInt, ...] = ()
    mystery_seed: NonNegativeInt = field(default=0, name="secret")
    is_revealed: bool = field(default=False, name="revealed")


class EventRecord(_Record, frozen=True):
    experiment: ExperimentRecord = field(name="setup")
    outcomes: list[int] = field(name="results")


class SettingsRecord(_Record, frozen=True):
    """Each field is copied to and from the `LabSettings` field of the same name.

    A field whose type differs between the two also needs an entry in `lab_records._SETTING_CODECS`.
    """

    recent_experiments: list[ExperimentRecord] = field(name="setups")
    target_roll_count: Annotated[int, Meta(ge=1, le=10**9)] = field(name="goal")
    speed: Annotated[int, Meta(ge=0, le=100)]
    show_proportions: bool = field(name="proportions")
    face_entry_modes: dict[Identifier, bool] = field(default_factory=dict, name="each_die")
    events: list[EventRecord] = []
    comparisons: Annotated[list[ExperimentRecord], Meta(max_length=limits.MAX_COMPARISONS)] = []
    absolute_threshold: PositiveFraction | None = None
    relative_threshold: PositiveFraction | None = None
    sigma_threshold: PositiveFraction | None = None
    self_check_enabled: bool = False
    revealed_quantities: dict[str, str] = {}


class OriginRecord(_Record, frozen=True):
    """An autosave's link to its lab file: its URL, its SHA-256, and whether the lab differs from it."""

    url: str = ""
    digest: str = ""
    modified: bool = False


class MemberRecord(_Record, frozen=True):
    token: str
    team_name: str = field(name="team")
    sequence: NonNegativeInt


class CollectionRecord(_Record, frozen=True):
    """Only an autosave has these records, because they hold credentials."""

    experiment: ExperimentRecord = field(name="setup")
    host: str
    port: Annotated[int, Meta(ge=0, le=65535)]
    join_code: Annotated[str, Meta(pattern=r"\A[0-9]{6}\Z")] = field(name="code")
    secret: str
    is_active: bool = field(name="active")
    is_joining_open: bool = field(name="open")
    members: list[MemberRecord]


class LabRecord(_Record, frozen=True):
    format: str
    version: int
    origin: OriginRecord | None = None
    settings: SettingsRecord | None = None
    rosters: list[RosterRecord] = []
    simulations: list[SimulationRecord] = []
    is_template: bool = field(default=False, name="template")
    collections: list[CollectionRecord] = []
