"""Cutting a grid into tables that are stacked or side by side, and joining those with equal headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from dicelab import limits
from dicelab.errors import InputError
from dicelab.i18n import gettext
from dicelab.importing.cells import Indexes, Kind, is_increasing, is_running
from dicelab.importing.grid import Grid, Positions
from dicelab.importing.headings import Heading, classify_heading, has_number
from dicelab.importing.preamble import MAX_COLUMNS, Row, has_header, parse_title, read_preamble
from dicelab.importing.table import Table, TeamLabel

_MAX_TEXT_ROWS = 20 * limits.MAX_TEAMS


def segment_grid(grid: Grid) -> list[Table]:
    """Return the tables of `grid`, and add to its warnings the rows that belong to none of them."""
    positions = np.arange(grid.codes.size, dtype=np.int32).reshape(grid.codes.shape)[:, :-1]
    groups, latest = list[list[Table]](), dict[str, list[Table]]()  # the latest group with each header
    for table in _segment_block(grid, positions, TeamLabel(), may_transpose=True):
        name, key = table.titles[0].name, "\0".join(table.headings).casefold() if table.has_header else ""
        if not (key or name) or classify_heading(name) in Heading.NOT_DATA | Heading.TOTAL:
            groups.append([table])
        elif key in latest and not table.has_other_title:
            latest[key].append(table)
        else:
            latest[key] = [table]
            groups.append(latest[key])
    return [_stack_tables(tables) if tables[1:] else tables[0] for tables in groups]


def _segment_block(grid: Grid, block: Positions, title: TeamLabel, may_transpose: bool) -> Iterator[Table]:
    """Cut `block` across at titles and headers, then down between tables, and recurse."""
    previous: Table | None = None
    for preamble, body in _split_rows(grid, block):
        if len(parts := _split_columns(grid, preamble, body)) > 1:
            section = np.vstack([*(row.positions for row in preamble), body])
            shared_title = title._replace(section=parse_title(preamble[:-1], title).section)
            for columns in parts:
                yield from _segment_block(grid, section[:, columns], shared_title, may_transpose)
            continue
        table = _create_table(grid, preamble, body, title)
        table.is_transposed = not may_transpose
        if may_transpose and _runs_across(table):
            yield from _segment_block(grid, table.positions.T, table.titles[0], may_transpose=False)
            continue
        if previous and not table.has_header and table.column_count > 1 and _has_like_cells(table, previous):
            table = replace(table, heading_positions=previous.heading_positions)
        titles = preamble[:-1] if table.has_header else preamble
        for row in titles:  # one with several numbers may hold rolls
            if len(re.findall(r"\b\d\d?\b(?![-/.:]\d)", " ".join(row.texts))) > (1 if previous else 3):
                grid.warnings.append(grid.format_omission(row.positions))
        previous, title = table, title._replace(section=table.titles[0].section)
        yield table


def _has_like_cells(first: Table, second: Table) -> bool:
    return np.array_equal(first.kinds[0] == Kind.TEXT, second.kinds[0] == Kind.TEXT)


def _split_rows(grid: Grid, block: Positions) -> Iterator[tuple[list[Row], Positions]]:
    """Yield the preamble (titles, details and header) and the body of each stacked table."""
    kinds = np.asfortranarray(grid.get_kinds(block))  # several times faster on a tall, narrow array
    numbers = np.flatnonzero(kinds.max(axis=1, initial=0) > Kind.MISSING)
    block, kinds = (block[numbers], kinds[numbers]) if len(numbers) < len(block) else (block, kinds)
    is_numeric = kinds >= (Kind.MALFORMED if (kinds > Kind.DATE).any() else Kind.DATE)
    is_data, follows_blank = is_numeric.any(axis=1), np.diff(numbers, prepend=numbers[:1]) > 1
    if np.count_nonzero(~is_data) > _MAX_TEXT_ROWS:
        raise InputError(gettext("It has too many lines of text among its numbers."))
    has_label, end = (kinds[:, :1] == Kind.TEXT).any(axis=1), np.flatnonzero(is_data).max(initial=-1) + 1
    candidates = np.flatnonzero(~is_data | (follows_blank & (has_label | np.roll(has_label, 1))))

    def is_boundary(index: int, first: int, preamble: Sequence[Row]) -> bool:
        """Return whether the row at `index` ends the body that starts at `first`."""
        row = Row(grid, block[index])
        if is_data[index]:  # another shape, or another table that runs across
            is_labeled_table = has_label[first] and preamble and len(preamble[-1].texts) > 1
            is_reshaped = has_label[index] != has_label[first] and not is_labeled_table
            return is_reshaped or row.types[0] in Heading.VARIABLE | Heading.NAMES | Heading.SECTION
        is_word, is_dated = row.kinds == Kind.TEXT, row.kinds[0] == kinds[first, 0] == Kind.DATE
        if not is_word.any() or Kind.MISSING in row.kinds or is_dated:
            return False  # a record with no numbers
        is_under_numbers = (is_word & is_numeric[first : min(index, first + 20)].any(axis=0)).any()
        is_number_word = row.types[0] is Heading.COUNT and has_number(row.texts[0])
        is_header = row.has_type(Heading.HEADER | Heading.TEAM_NAME) and not is_number_word
        is_heading = is_header or follows_blank[index]
        if len(row.texts) > 1:
            return bool(is_heading and is_under_numbers) or row.has_type(Heading.NAMES)
        is_name = (text := row.texts[0])[0].isupper() and len(text) > 1 and not is_number_word
        is_title = ":" in text or (is_name and (index >= end or parse_title(preamble, TeamLabel()).name))
        is_last = has_label[first] and not is_data[index + 1 : index + 2].any()
        return bool(is_last or ((is_under_numbers or is_word[0]) and (is_heading or is_title)))

    start = 0
    while start < end and (found := read_preamble(grid, block, is_data, start))[1] < len(block):
        preamble, first = found
        later = candidates[candidates.searchsorted(first, "right") :][:_MAX_TEXT_ROWS]
        start = next((index for index in map(int, later) if is_boundary(index, first, preamble)), len(block))
        yield preamble, block[first:start]
    grid.warnings.extend(grid.format_omission(row) for row in block[start : start + 3] if end)


def _split_columns(grid: Grid, preamble: Sequence[Row], body: Positions) -> list[Indexes]:
    """Return the columns of each table that lies side by side. A spacer column alone is no boundary."""
    if not 2 < (width := body.shape[1]) <= MAX_COLUMNS:
        return []
    kinds, values = grid.get_kinds(body[:500]), grid.get_values(body[:500])
    upper, header = ([[""] * width] * 2 + [grid.get_texts(row.positions) for row in preamble[-2:]])[-2:]
    if starts := _find_repeated_groups(header, upper):  # the columns before the first are shared
        return [np.r_[: starts[0], start:stop] for start, stop in pairwise([*starts, width])]
    heights = ((kinds > Kind.BLANK) * np.arange(1, len(kinds) + 1)[:, None]).max(axis=0)
    is_used, cuts = (heights > 0) | np.array(list(map(bool, header))), [0]
    for column in np.flatnonzero(is_used)[1:].tolist():
        left, has_partner = slice(cuts[-1], column), heights[column + 1 : column + 2].any()
        if is_used[column - 1]:
            is_key = has_partner and is_increasing(values[:, column], 7)
            is_cut = is_key and heights[column] != heights[left].max()
        else:
            is_key = has_partner and (is_increasing(values[:, column], 3) or Kind.TEXT in kinds[:, column])
            is_longer = heights[column] > heights[left].max() and is_used[left].sum() > 1
            is_cut = is_key or is_longer or header[column] in filter(None, header[left])
        cuts += [column] if is_cut and (kinds[:, left] > Kind.MALFORMED).any() else []
    return [np.arange(start, stop) for start, stop in pairwise([*cuts, width])]


def _find_repeated_groups(header: list[str], upper: list[str]) -> list[int]:
    """Return where each group of headings starts, as in 'Roll,Sum,Roll,Sum' or under the titles `upper`."""
    repeated = next((text for text in header[:5] if text and header.count(text) > 1), None)
    starts = [index for index, text in enumerate(header) if text == repeated]
    groups = [header[start:stop] for start, stop in pairwise([*starts, len(header)])]
    is_regular = all(len(group) == len(groups[0]) and all(group) for group in groups[:-1])
    is_periodic = bool(groups) and is_regular and min(map(len, groups)) > 1
    return starts if is_periodic or all(upper[start] for start in starts) else []


def _create_table(grid: Grid, preamble: list[Row], body: Positions, title: TeamLabel) -> Table:
    """Return the table of `body`. The last row of `preamble` may be its header, and the rest titles."""
    is_used, header = np.asfortranarray(grid.codes.take(body)).any(axis=0), grid.create_blanks(body.shape[1])
    if has_header(grid, preamble, body[:500, is_used]):
        *preamble, row = preamble
        has_upper = bool(preamble) and preamble[-1].is_text and len(preamble[-1].texts) > 1
        upper = preamble[-1].positions if has_upper else header
        header = np.where((row.kinds == Kind.BLANK) & is_used, upper, row.positions)  # merged cells
        is_used |= row.kinds > Kind.BLANK
    header, body = header[is_used], body if is_used.all() else body[:, is_used]
    lacks_corner = _has_labels(grid, body[1:]) and not _has_labels(grid, body[:1])
    if lacks_corner and not grid.codes.take(header).any() and is_increasing(grid.get_values(body[0]), 2):
        header, body = body[0], body[1:]  # ",2,3,4" or "2,3,4" above labeled rows
    if len(header) > MAX_COLUMNS:
        body = body[1:] if len(body) > 1 and is_running(grid.get_values(body[0])) else body
        labels = [body[:, 0].repeat(len(header) - 1)] if _has_labels(grid, body) else []
        body = np.column_stack([*labels, body[:, len(labels) :].ravel()])
        header = grid.create_blanks(body.shape[1])
    title, header = parse_title(preamble, title), _align_header(grid, header, body)
    is_other = not title.name and any(row.is_text and not has_number(row.texts[0]) for row in preamble)
    return Table(grid, body, header, np.zeros(len(body), np.intp), (title,), has_other_title=is_other)


def _has_labels(grid: Grid, body: Positions) -> bool:
    return len(body) > 0 and bool((grid.get_kinds(body[:, 0]) == Kind.TEXT).all())


def _align_header(grid: Grid, header: Positions, body: Positions) -> Positions:
    """Shift a header that lacks its corner cell, and extend 'Rolls' over the columns after it."""
    if not (texts := grid.get_texts(header))[0] or texts[-1]:
        return header
    is_full = (grid.codes.take(body[:, -1]) > 0).mean() > 0.5 or texts[0].isdecimal()
    is_keyed = _has_labels(grid, body) or is_running(grid.get_values(body[:, 0]))
    if is_full and is_keyed and all(texts[:-1]) and classify_heading(texts[0]) not in Heading.CORNER:
        return np.roll(header, 1)
    last = max(index for index, text in enumerate(texts) if text)
    is_list = _has_labels(grid, body) or texts[last].endswith(":")
    is_spanning = is_list and classify_heading(texts[last]) in Heading.RESULTS
    return header[np.arange(len(header)).clip(max=last)] if is_spanning else header


def _runs_across(table: Table) -> bool:
    """Return whether the first column holds the headings, as in 'Roll,1,2' above 'Sum,7,8'."""
    if table.has_header or not 1 < table.row_count <= MAX_COLUMNS or (table.kinds[:, 0] != Kind.TEXT).any():
        return False
    labels, lengths = table.grid.get_texts(table.positions[:, 0]), np.sort(np.count_nonzero(table.codes, 1))
    types = list(map(classify_heading, labels))
    is_folded = labels[0] in labels[2:] and is_running(table.values[table.codes[:, 0] == table.codes[0, 0]])
    are_lists = set(types) == {Heading.RESULT} and not is_increasing(table.values[0], 3)  # "Rolls: 7, 8"
    is_variable = types[0] in Heading.VARIABLE and not are_lists
    return labels[0] != labels[1] and (is_folded or is_variable) and bool(2 * lengths[-2] > lengths[-1])


def _stack_tables(tables: list[Table]) -> Table:
    """Join tables with the same headings. A table with no title continues the team of the one before it."""
    widest = max(tables, key=lambda table: table.column_count)
    lengths, blank = [table.row_count for table in tables], widest.grid.create_blanks(1)
    paddings = [((0, 0), (0, widest.column_count - table.column_count)) for table in tables]
    parts = [np.pad(t.positions, pad, constant_values=blank) for t, pad in zip(tables, paddings, strict=True)]
    titles = [table.titles[0] for table in tables]
    for index, title in enumerate(titles[1:], 1):
        if not title.name and title.section == titles[index - 1].section:
            titles[index] = titles[index - 1]
    title_indexes = np.arange(len(tables)).repeat(lengths)
    return replace(widest, positions=np.concatenate(parts), title_indexes=title_indexes, titles=tuple(titles))
