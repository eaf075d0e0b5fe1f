"""Plain text and CSV as a grid."""

import csv
import re
from collections.abc import Iterator
from statistics import multimode

import numpy as np
lazy import chardet

from dicelab.errors import InputError
from dicelab.i18n import format_plural, gettext
from dicelab.importing import prose
from dicelab.importing.grid import Batch, Grid, GridStyle, Rows, batch_rows, create_grid, validate_cell_count
from dicelab.importing.headings import is_team_name
from dicelab.progress import ProgressCallback

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
_CHUNK_LENGTH = 1 << 15  # no single call on a chunk blocks the GUI thread
_CHUNK = re.compile(rf"(?s).{{1,{_CHUNK_LENGTH}}}[^\n]*\n?")
_MAX_QUOTED_LENGTH = 1 << 20
# A comment is not a heading such as "#" or "# of rolls", a spreadsheet error, or the output of R Markdown.
_COMMENT = re.compile(
    r"(?m)^[ \t]*(#(?![,;|\t\d]| \||( of [\w ]+| +)[,;|\t]|[A-Z][A-Z/0]+[!?]|N/A|#[\[\]\d ]+$)"
    r"|//|% (?![\w ]+[,;|\t] ?\d)).*"
)
_MARKUP = re.compile(  # Markdown, and the prompts and position markers of R, IPython and MATLAB
    r"(?m)^ *(```.*|~~~.*|\|[-:| ]+\| *$|##( \[\d+\])?(?=[\d ]+$)|\[\d+\] +(?=-?\d)|(In |Out)\[\d+\]: *"
    r"|>>+ [^\[{\n]*\w\(.*|Columns? \d+( through \d+)?:? *$|\w+ = *$)"
)
_UNIT = re.compile(r"(?im)(?<=\d) (?:rolls?|throws?|dice|pips?|spots?|dots?|points?)(?=[,;\t]\S| *$)")
_LABEL = re.compile(  # "Owls: 7", "#1 7" and "1. 7"
    r"(?m)^ *(?:([^\W\d][^\n,;\t|:=\"]{0,80}?) ?(?:[:=] +|(?<!\d):)|(?:#|(?=\d+[.):]))(\d+)[.):]? +)(?=-?\d)"
)
_BAR = re.compile(r"(?<=\d) ?[:|] *+[*#█]++ ++(?=\d)")  # of a printed histogram: "7: ***** 5"
_THREE_DECIMALS = re.compile(r'(?<![^;\n"])(\d{1,3}),(\d{3})(?![^;\n"])')
_SPACED_ITEM = re.compile(rf'"[^"]*"|{prose.NUMBERED_NAME}|\S+(?: [-+–=] \S+)*')


def decode_text(data: bytes) -> str:
    if data.isascii() and b"\0" not in data:  # loading chardet would be a tenth of `dicelab analyze`
        return data.decode("ascii")
    if encoding := chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]:
        return data.decode(encoding, "replace")
    raise InputError(gettext("It is neither text nor a workbook that Dice Lab can open."))


def parse_text(text: str, progress: ProgressCallback) -> Grid:
    validate_cell_count(max(map(text.count, "\n\r")))
    chunks, comment_count = _split_chunks(text, progress)
    delimiter, body = _detect_delimiter(chunks), "".join(chunks)
    validate_cell_count(sum(chunk.count(delimiter or " ") - 2 * chunk.count("  ") for chunk in chunks))
    rows = prose.parse_program_lists(body)
    if not rows and len(body) < _CHUNK_LENGTH:
        rows = prose.parse_sentences(body) or prose.parse_message(body)
    style = GridStyle.DELIMITED if delimiter and not rows else GridStyle.ITEMS
    batches = batch_rows(rows, row_length=1) if rows else _parse_chunks(chunks, delimiter, progress)
    try:
        grid = create_grid(batches, style, progress)
    except csv.Error as error:
        raise InputError(gettext("A cell is too long to read. Is a quotation mark left open?")) from error
    note = format_plural("Left out: {count} comment line.", "Left out: {count} comment lines.", comment_count)
    grid.notes.extend([note] if comment_count else [])
    return grid


def _split_chunks(text: str, progress: ProgressCallback) -> tuple[list[str], int]:
    """Return `text` without comments and markup, cut between records, and the number of comments."""
    chunks, comment_count = list[str](), 0
    for match in _CHUNK.finditer(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")):
        progress(0)
        if any(mark in (chunk := match[0]) for mark in ("#", "% ", "//")):
            chunk, count = _COMMENT.subn("", chunk)
            comment_count += count
        chunk = _MARKUP.sub("", chunk) if any(mark in chunk for mark in "`~|[=>#") else chunk
        is_in_quotes = bool(chunks) and chunks[-1].count('"') % 2 and len(chunks[-1]) < _MAX_QUOTED_LENGTH
        chunks.append(chunks.pop() + chunk if is_in_quotes else chunk)
    return chunks, comment_count


def _detect_delimiter(chunks: list[str]) -> str:
    """Return the delimiter of the most lines of data, or "" if more lines are separated by spaces."""
    sample = re.sub(r'"[^"]*"', "0q", "".join(chunks[:1] + chunks[1:][-1:])[: 4 * _CHUNK_LENGTH])
    lines = [line for line in sample.split("\n") if line.strip()]
    lines = lines[:200] + lines[200:][-200:]
    data = [line for line in lines if re.search(r"\d(?!.*[^\W\d]{2} [^\W\d]+ [^\W\d])", line[:500])] or lines
    best = max("\t;|,", key=lambda mark: sum(mark in line for line in data + lines))  # ; wins in "Zoë;7,0"
    spaced_count = sum(best not in line and bool(re.search(r"\d +-?\d", line)) for line in data)
    has_decimal_commas = all(re.fullmatch(r"\d+,0+", line.strip()) for line in lines if best in line)
    is_delimited = sum(best in line for line in data) >= max(spaced_count, 1)
    return best if is_delimited and not has_decimal_commas else ""


def _parse_chunks(chunks: list[str], delimiter: str, progress: ProgressCallback) -> Iterator[Batch]:
    start = "".join(chunks[:1])[:_CHUNK_LENGTH]
    first_lines = [line for line in start.split("\n")[:50] if re.search(r"\d *$", line)]
    has_units = len(_UNIT.findall(start)) > max(1, start.count("\n") / 2)  # a lone "36 rolls" is a title
    width = max(multimode(len(_split_spaced_line(line)) for line in first_lines), default=1)
    is_indexed = [line.split()[0] for line in first_lines[:3]] == ["1", "2", "3"]
    for index, chunk in enumerate(chunks):
        progress(0.5 * index / len(chunks))
        chunk = _UNIT.sub("", chunk) if has_units else chunk
        chunk = _BAR.sub(": ", chunk) if any(mark in chunk for mark in "*#█") else chunk
        if delimiter == ";" and "," in chunk:  # there a comma is a decimal mark, and 33,333 no count
            chunk = _THREE_DECIMALS.sub(r"\1.\2", chunk)
        if any(mark in chunk for mark in (":", "= ", ". ", ") ", "#")):
            chunk = _LABEL.sub(rf'"\1\2"{delimiter or " "}', chunk)
        lines = chunk.removesuffix("\n").split("\n")
        indexes = {line: index for index, line in enumerate(dict.fromkeys(lines))}  # each is split once
        if delimiter:  # the empty line reveals a quotation mark that is open at the end
            rows = list(csv.reader([*indexes, ""], delimiter=delimiter, skipinitialspace=True))[:-1]
        else:
            rows = [_split_spaced_line(line, width, is_indexed) for line in indexes]
        if len(rows) == len(indexes):
            yield rows, np.fromiter(map(indexes.__getitem__, lines), np.intp)
        else:
            yield _split_multiline_records(lines, delimiter), slice(None)


def _split_multiline_records(lines: list[str], delimiter: str) -> Rows:
    """Split `lines` whose cells hold line breaks. Empty rows keep each record at its line number."""
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    rows: list[list[str]] = []
    for row in reader:
        rows += [row] + [[]] * (reader.line_num - len(rows) - 1)
    return rows


def _split_spaced_line(line: str, width: int = 1, is_indexed: bool = False) -> list[str]:
    """Split at spaces. Words stay together as a title or name, unless they fill `width` columns."""
    if line.replace(" ", "").isdecimal():
        return line.split()
    items = [item.strip('"') for item in _SPACED_ITEM.findall(line)]
    is_number = [bool(re.match(r"\W?\d(?!\d*(s|st|nd|rd|th)$)", item)) for item in items]
    if not any(is_number):
        splits = items, re.split(r" {2,}", line.strip()), line.split()
        is_aligned = '" "' in line or "  " in line.rstrip() or (is_indexed and all(map(is_team_name, items)))
        sizes = width, width - (width > 2 and is_aligned)  # R and pandas omit the corner
        headers = (cells for size in sizes for cells in splits if len(cells) == size)
        return [" ".join(items)] if ": " in line else next(headers, [" ".join(items)])
    first, count = is_number.index(True), sum(is_number)
    is_phrase = 2 * count <= len(items) != width and (first > 0 or count == 1)
    if not is_number[-1] and (is_phrase or (count == 1 and min(map(len, items[first + 1 :])) > 2)):
        return [" ".join(items)]
    return [" ".join(items[:first]), *items[first:]] if first and len(items) != width else items
