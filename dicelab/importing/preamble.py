"""The rows above a table: its titles, its details and its header."""

import re
from collections.abc import Sequence

from dicelab import limits
from dicelab.importing.cells import Kind, Mask, is_running
from dicelab.importing.grid import Grid, Positions
from dicelab.importing.headings import Heading, classify_heading, is_team_name, matches_heading
from dicelab.importing.table import TeamLabel

MAX_COLUMNS = 2 * limits.MAX_TEAMS  # a wider block holds a list in each row
_OWNER_WORDING = re.compile(r"['’]s? (rolls|results|data)$|^(rolls|results|data) (for|from) ", re.I)


class Row:
    """`kinds` has an element for each position. The other attributes describe only the filled cells."""

    def __init__(self, grid: Grid, positions: Positions) -> None:
        self.positions, self.kinds = positions, grid.get_kinds(positions)
        self.texts = grid.get_texts(positions[self.kinds > Kind.BLANK][:MAX_COLUMNS])
        self.types, self.is_text = list(map(classify_heading, self.texts)), self.kinds.max() == Kind.TEXT

    def has_type(self, types: Heading) -> bool:
        return any(each in types for each in self.types)

    @property
    def is_detail(self) -> bool:
        """Whether it holds only pairs such as 'Period, 3', which describe the table below."""
        types, pattern = Heading.NAMES | Heading.SECTION | Heading.NOT_DATA, r"DIE|n|(TOTAL|NUMBER) \w+"
        labels = self.texts[::2] if len(self.texts) in (2, 4, 6) and Kind.SEQUENCE not in self.kinds else [""]
        return all(classify_heading(label) in types or matches_heading(label, pattern) for label in labels)


def read_preamble(grid: Grid, block: Positions, is_data: Mask, start: int) -> tuple[list[Row], int]:
    """Return the last rows above the first record from `start`, and the index of that record."""
    rows: list[Row] = []
    header_end = 0  # below a header with names, a row with no numbers is that of an absent student
    for index in range(start, len(block)):
        row = Row(grid, block[index])
        is_date_list = grid.get_kinds(block[index : index + 2]).tolist() == [[Kind.DATE]] * 2
        is_headed = bool(rows) and rows[-1].types == [Heading.RESULT]
        is_faces = Kind.DATE in row.kinds and (is_date_list or is_headed)  # 3-4, as a spreadsheet saves it
        if is_faces or (is_data[index] and not row.is_detail):
            rows = rows[: header_end or None]
            return rows[-50:], start + len(rows)
        rows.append(row)
        if row.has_type(Heading.HEADER) or not row.kinds[0]:
            is_header = len(row.texts) > 2 or [each in Heading.HEADER for each in row.types] == [True, True]
            header_end = len(rows) if is_header and row.is_text and row.has_type(Heading.NAMES) else 0
    return [], len(block)


def has_header(grid: Grid, preamble: Sequence[Row], body: Positions) -> bool:
    """Return whether the last row of `preamble` heads the columns of `body`, and is not a title."""
    if not preamble or not (row := preamble[-1]).is_text:
        return False
    width, has_labels = body.shape[1], Kind.TEXT in grid.get_kinds(body[:500, 0])
    if len(row.texts) == 1:
        if width == 1 or (width == 2 and is_running(grid.get_values(body[:500, 0]))):
            return row.has_type(Heading.VARIABLE | Heading.TOTAL | Heading.EXTREME | Heading.STATISTIC)
        return row.texts[0].endswith(":") and row.types[0] is Heading.RESULT and not has_labels
    if len(row.texts) == 2 and row.types[0] in Heading.NAMES:  # it may state a name: "Team, Owls"
        if row.types[1] is Heading.UNKNOWN:
            return width == 2 and (len(preamble) == 1 or has_labels)
        return row.types[1] is not Heading.TEAM_NAME
    return 2 * len(row.texts) > width or row.has_type(Heading.CORNER)


def parse_title(rows: Sequence[Row], title: TeamLabel) -> TeamLabel:
    """Return `title` updated from `rows` such as 'Owls', 'Team: Owls' and 'Period 3'."""
    (name, section, names), stated_name = title, ""
    for row in rows:
        parts = [part.strip() for text in row.texts for part in text.split(":", 1) if part.strip()]
        if len(parts) == 1 and matches_heading(parts[0], r"SECTION (0|0 \w|\w)"):
            parts = parts[0].split()
        for label, value in zip(parts[::2], parts[1::2], strict=False):
            if len(parts) % 2 or classify_heading(value) in Heading.HEADER:
                break
            label_type = classify_heading(label)
            section = value if label_type is Heading.SECTION else section
            if label_type is Heading.TEAM or (label_type is Heading.PERSON and not stated_name):
                stated_name = f"{label} {value}" if value.isdecimal() else value
        if len(parts) == 1 and row.is_text:
            text = _OWNER_WORDING.sub("", parts[0])
            is_kept = row.has_type(Heading.EXAMPLE | Heading.STATISTIC | Heading.TOTAL | Heading.NUMBERED_DIE)
            name = text if is_kept or is_team_name(text) else name
        names += "" if name in names else name
    return TeamLabel(stated_name or name, section, "" if stated_name else names)
