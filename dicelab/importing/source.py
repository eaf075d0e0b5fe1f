"""One table or file with its possible readings, and the reading that is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from dicelab.errors import InputError
from dicelab.i18n import gettext
from dicelab.importing.cells import Kind
from dicelab.importing.costs import MARGIN
from dicelab.importing.extraction import Extractor, ImportResult
from dicelab.importing.mapping import Layout, Mapping, format_ambiguity
from dicelab.importing.table import Table
from dicelab.lab.rolls import Team

_MAX_CHOICES = 6


@dataclass(frozen=True, eq=False)
class Source:
    """One table, or a file that needs no mapping. `result` is that of `mapping`, one of `mappings`."""

    label: str
    result: ImportResult
    default_name: str = ""  # for a team that the source does not name
    table: Table | None = None
    mappings: Sequence[Mapping] = ()
    mapping: Mapping | None = None
    question: str = ""  # set while the user has yet to choose or confirm the mapping
    is_real: bool = True  # False for a simulation or an example that Dice Lab wrote
    path: Path | None = None
    sheet: str = ""
    file_warnings: Sequence[str] = ()  # of what is left out of the file, whichever mapping is chosen
    file_notes: Sequence[str] = ()

    def with_mapping(self, mapping: Mapping) -> Source:
        try:
            result = Extractor(mapping).extract_teams()
        except InputError as error:
            result = ImportResult.from_error(error)
        if not self.is_real:
            warning = gettext("This is a simulation or an example, so it is left out of the whole class.")
            teams = [replace(team, is_pooled=False) for team in result.teams]
            result = replace(result, teams=teams, warnings=[*result.warnings, warning])
        return replace(self, mapping=mapping, result=result)

    def with_mappings(self, mappings: Sequence[Mapping]) -> Source:
        """Apply the best of `mappings`, with a question unless every close rival gives the same teams."""
        close = [self.with_mapping(m) for m in mappings[:_MAX_CHOICES] if m.cost < mappings[0].cost + MARGIN]
        is_ambiguous = len({reading._contents for reading in close}) > 1
        question = mappings[0].question or (format_ambiguity() if is_ambiguous else "")
        best = min(close, key=lambda reading: reading.result.has_many_errors)
        return replace(best, mappings=mappings, question=question)

    @property
    def _contents(self) -> object:
        return tuple((team.rolls.counts.tobytes(), team.rolls.is_ordered) for team in self.result.teams)

    @cached_property
    def choices(self) -> list[Source]:
        """The distinct readings that yield teams from nearly all their cells."""
        choices: dict[object, Source] = {}
        for mapping in self.mappings[: 2 * _MAX_CHOICES]:
            if mapping.cost < self.mappings[0].cost + 4 * MARGIN or len(choices) < 2:
                reading = self if mapping is self.mapping else self.with_mapping(mapping)
                if reading.result.teams and not reading.result.has_many_errors:
                    choices.setdefault(reading._contents, reading)
        return list(choices.values())[:_MAX_CHOICES]

    @property
    def warnings(self) -> list[str]:
        return [*self.result.warnings, *self.file_warnings]

    @property
    def notes(self) -> list[str]:
        return [*self.result.notes, *self.file_notes]

    @property
    def is_plain(self) -> bool:
        """Whether nothing in it needs a look: a plain list, hand-in lines, a lab file or an export."""
        if self.question or self.result.error_count or self.warnings:
            return False
        if not self.mapping or self.mapping.is_export:
            return True
        table, is_one_team = self.mapping.table, len(self.result.teams) == 1
        is_list = (self.mapping.layout is Layout.RESULTS or table.row_count == 1) and not table.has_header
        return (is_list and is_one_team) or int((table.kinds > Kind.MALFORMED).any(axis=0).sum()) <= 1

    @property
    def batches(self) -> list[list[Team]]:
        """The teams as `merge_teams` takes them. No team in a batch is a copy of another in it."""
        teams = [team if team.name else replace(team, name=self.default_name) for team in self.result.teams]
        return [[team] for team in teams] if self.result.are_separate else [teams]
