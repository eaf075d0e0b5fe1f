"""Sections: the periods or practical groups into which the teams of an experiment are divided.

A `section` argument is a section's name, "" for the teams without a section, or None for all teams.
"""

from collections.abc import Sequence

from dicelab.lab.rolls import Team
from dicelab.number_parsing import get_natural_sort_key


def list_sections(teams: Sequence[Team]) -> list[str]:
    """Return the sections of `teams` in natural order, with "" last. Empty if no team has a section."""
    sections = {team.section for team in teams}
    if not any(sections):
        return []
    return sorted(sections, key=lambda section: (not section, get_natural_sort_key(section), section))


def filter_by_section(teams: Sequence[Team], section: str | None) -> tuple[Team, ...]:
    return tuple(teams if section is None else (team for team in teams if team.section == section))
