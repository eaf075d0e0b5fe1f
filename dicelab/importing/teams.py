"""Which team each row and column of a table belongs to, and what that team is called."""

from collections.abc import Callable, Sequence
from unicodedata import normalize

import numpy as np

from dicelab import limits
from dicelab.importing import headings
from dicelab.importing.cells import Indexes
from dicelab.importing.headings import Heading
from dicelab.importing.mapping import Mapping, Reason, Role
from dicelab.importing.table import Table, TeamLabel
from dicelab.lab.editor import normalize_team_name
from dicelab.lab.rolls import Rolls, Team
from dicelab.lab.similarity import Fingerprint
from dicelab.lab.team_merge import get_match_threshold
from dicelab.lab.team_names import STUDENT_NAME_TEMPLATE, TEAM_NAME_TEMPLATE

_MIN_LIST_LENGTH = 10  # a row this long under a repeated name may be the same list sent again


def get_row_teams(
    table: Table, name_columns: Sequence[int], section_columns: Sequence[int], *, by_row: bool = False
) -> tuple[Indexes, list[TeamLabel]]:
    """Return the index of each row's team, and the teams. A blank name continues the one above.

    With `by_row`, each row is a team. Far beyond the limit on teams, rows are no longer told apart.
    """
    keys = np.column_stack([table.title_indexes, table.codes[:, [*name_columns, *section_columns]]])
    sources = np.arange(len(keys))
    if name_columns and not by_row:
        is_named = table.codes[:, name_columns].any(axis=1) | (np.diff(table.title_indexes, prepend=0) != 0)
        sources = np.maximum.accumulate(sources * is_named)
    combined = sources if by_row else np.zeros(len(keys), np.intp)
    for column in keys.T if keys.any() and not by_row else ():
        if column.any():
            combined = np.unique(combined * (column.max() + 1) + column[sources], return_inverse=True)[1]
    first_rows = np.zeros(combined.max(initial=-1) + 1, np.intp)
    first_rows[combined[::-1]] = sources[::-1]
    labels: dict[object, tuple[int, TeamLabel]] = {}
    indexes = np.zeros(len(first_rows), np.intp)
    for index in np.argsort(first_rows)[: 10 * limits.MAX_TEAMS].tolist():
        key = keys[first_rows[index]].tolist()
        title, texts = table.titles[key[0]], [table.grid.texts[code] for code in key[1:]]
        names, section = texts[: len(name_columns)], "".join(texts[len(name_columns) :])
        parts = [text for text in names if text and headings.mask_emails(text) == text]
        name = " ".join([text for text in parts if not text.isdecimal()] or parts)  # without a student ID
        label = TeamLabel(
            name or title.name, section or title.section, " ".join(names) or title.discriminator
        )
        if not table.has_header and headings.classify_heading(name) in Heading.RESULTS:
            label = title  # "Rolls: 7, 8" names no team
        identity = index if by_row else normalize("NFC", "\0".join(label)).casefold()
        indexes[index] = labels.setdefault(identity, (len(labels), label))[0]
    return indexes[combined], [label for _, label in labels.values()]


def create_teams(
    mapping: Mapping, rows: Indexes, columns: Indexes, create_rolls: Callable[[Indexes], Rolls]
) -> list[Team]:
    """Group the trials from `rows` and `columns` into teams. `create_rolls` takes the indexes of trials."""
    table, names, sections = mapping.table, mapping.get_columns(Role.NAME), mapping.get_columns(Role.SECTION)
    row_teams, labels = get_row_teams(table, names, sections)
    if by_row := _has_submissions(mapping, rows, len(labels)):
        row_teams, labels = get_row_teams(table, names, sections, by_row=True)
    has_key = Role.RESULT in mapping.roles or Role.DIE in mapping.roles
    team_columns = mapping.get_columns(Role.TEAM) or mapping.get_columns(Role.COUNT) * has_key
    ranks = np.zeros(table.column_count, np.intp)
    ranks[team_columns] = np.arange(1, len(team_columns) + 1)
    keys = row_teams[rows] * (len(team_columns) + 1) + ranks[columns]
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    limits.validate_team_count(len(starts))
    teams, student_numbers, anonymous_numbers = [], dict[str, int](), dict[bytes, int]()
    for number, indexes in enumerate(np.split(order, starts)[1:], 1):
        label, column = labels[row_teams[rows[indexes[0]]]], int(columns[indexes[0]])
        name, heading, rolls = label.name, table.headings[column], create_rolls(indexes)
        if ranks[column] and table.column_labels:
            name = (label := table.column_labels[column]).name
        elif ranks[column] and (Role.TEAM in mapping.roles or len(team_columns) > 1):
            is_counts = Role.COUNT in mapping.roles and table.heading_types[column] is Heading.COUNT
            name = headings.remove_count_words(heading) if is_counts else heading
            if not name or name.isdecimal():
                name = TEAM_NAME_TEMPLATE.format(label=name or ranks[column])
            name = f"{label.name} {name}" if names or len(labels) > 1 else name
        elif not (name or names or Role.DIE in mapping.roles) and mapping.roles.count(Role.RESULT) == 1:
            name = heading if len(heading) > 1 and headings.is_team_name(heading) else ""
        if headings.mask_emails(name) != name or (not name and label.discriminator):
            # One address keeps one name, so that a form that is sent twice can replace its first version.
            student_number = student_numbers.setdefault((name or label.discriminator).casefold(), number)
            name = STUDENT_NAME_TEMPLATE.format(label=student_number)
        elif not name and len(starts) > 1 and (by_row or table.column_labels):
            # An anonymous row that is sent twice keeps its name, so that merging skips the copy.
            key = (rolls.outcomes if rolls.is_ordered else rolls.counts).tobytes()
            original = anonymous_numbers.setdefault(key, number)
            is_copy = original < number and Fingerprint(rolls).max_evidence > get_match_threshold(len(starts))
            name = TEAM_NAME_TEMPLATE.format(label=original if is_copy else number)
        name, section = (normalize_team_name(text.removeprefix("'")) for text in (name, label.section))
        teams.append(Team(name, rolls, section=section))
    return teams


def _has_submissions(mapping: Mapping, rows: Indexes, name_count: int) -> bool:
    """Return whether each row is one student's whole submission, so that rows with one name stay apart."""
    table, names = mapping.table, mapping.get_columns(Role.NAME)
    row_length = len(rows) / int(np.count_nonzero(np.diff(rows)) + 1)
    if mapping.get_columns(Role.COUNT, Role.TEAM) or row_length < 2:
        return False
    is_roster = row_length >= _MIN_LIST_LENGTH or (table.has_header and name_count > 1)
    is_roster &= 2 * name_count >= table.row_count and bool(table.codes[:, names].any(axis=1).all())
    is_roster &= Reason.INDEX not in mapping.reasons.values()
    return is_roster or any(headings.matches_heading(text, "TIMESTAMP.*") for text in table.headings)
