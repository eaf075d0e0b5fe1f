"""The sheets of an xlsx, xls or ods workbook as grids."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from datetime import date, timedelta
from io import BytesIO, StringIO
from itertools import chain, repeat
from xml.etree import ElementTree
from zipfile import ZipFile

lazy import python_calamine as calamine
lazy import xlrd

from dicelab import limits
from dicelab.errors import InputError, quote_text
from dicelab.i18n import format_count, gettext
from dicelab.importing.cells import UNEVALUATED_FORMULA
from dicelab.importing.grid import Grid, GridStyle, batch_rows, create_grid, validate_cell_count
from dicelab.progress import ProgressCallback

SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')
_XLSX_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) (?=[^>]*\bhidden="(?:1|true)")([^>]*)>')
_XLSX_UNEVALUATED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*>\s*<f\b[^>]*(?:/>|>[^<]*</f>)\s*(?:<v ?/>|<v></v>)?\s*</c>'
)
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table-(row|col|cell)(?:umn)?(?=[ />])([^>]*)>")


@dataclass
class _Markup:
    """What calamine does not report of a sheet. It also allocates every cell up to the farthest one."""

    cell_count: int = 0
    hidden: list[tuple[bytes, slice]] = field(default_factory=list)  # spans of "row" or "col"
    unevaluated: dict[int, list[int]] = field(default_factory=dict)  # columns by row


def read_workbook(data: bytes, progress: ProgressCallback) -> tuple[dict[str, Grid], list[str]]:
    """Return the visible sheets by title, and a warning for each hidden one."""
    try:
        markups = list(_inspect_archive(data) if data.startswith(b"PK") else _inspect_xls(data))
        validate_cell_count(sum(markup.cell_count for markup in markups))
        book, grids, warnings = calamine.load_workbook(BytesIO(data)), {}, []
        for metadata, markup in zip(book.sheets_metadata, chain(markups, repeat(_Markup())), strict=False):
            if metadata.visible != calamine.SheetVisibleEnum.Visible:
                message = gettext("Left out: hidden sheet {name}.")
                warnings.append(message.format(name=quote_text(metadata.name)))
            elif metadata.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(metadata.name, load_merged_cells=False)
                grids[metadata.name] = _read_sheet(sheet, markup, b"opendocument" in data[:200], progress)
        return grids, warnings
    except InputError, CancelledError, KeyboardInterrupt:
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        if isinstance(error, OverflowError) and b"xl/styles.xml" in data:
            # A number is too large for its date format. Without the styles, every date reads as a number.
            return read_workbook(data.replace(b"xl/styles.xml", b"xl/unused.xml"), progress)
        is_encrypted = _ENCRYPTED_STREAM in data or "encrypted" in str(error)
        if is_encrypted or isinstance(error, calamine.PasswordError):
            raise InputError(gettext("It is protected by a password. Save a copy without one.")) from error
        raise InputError(gettext("It is damaged, or is not a workbook that Dice Lab can open.")) from error


def _read_sheet(
    sheet: calamine.CalamineSheet, markup: _Markup, is_ods: bool, progress: ProgressCallback
) -> Grid:
    height, width = (1 + each for each in sheet.end or (-1, -1))
    height, warnings = max(height, max(markup.unevaluated, default=-1) + 1), set[str]()

    def format_cell(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:.15g}"
        # Excel counts a February 29, 1900, so its serial numbers 59 and 60 give one date, which stays a date.
        if type(cell) is date and cell.year in (1900, 1904) and (is_ods or cell != date(1900, 2, 28)):
            epoch = date(1899, 12, 30 if is_ods or cell.month > 2 else 31)
            cell = cell - (epoch if cell.year == 1900 else date(1904, 1, 1))
        if isinstance(cell, timedelta) and not cell.seconds:
            warnings.add(gettext("Some numbers are formatted as dates or times. They are read as numbers."))
            return str(cell.days)
        return str(getattr(cell, "value", cell)).removesuffix(" 00:00:00")  # an error has a value: #DIV/0!

    def read_rows() -> Iterator[list[str]]:
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True) if sheet.end else iter(())
        for index in range(height):
            progress(0.5 * index / height)
            row = next(rows, ())
            texts = [""] * (width - len(row)) + [format_cell(cell) for cell in row]
            for column in markup.unevaluated.get(index, ()):
                texts[column : column + 1] = [""] * (column - len(texts)) + [UNEVALUATED_FORMULA]
            yield texts

    grid = create_grid(batch_rows(read_rows(), width + 1), GridStyle.SHEET, progress)
    for tag, span in markup.hidden:
        if (codes := grid.codes[span] if tag == b"row" else grid.codes[:, span]).any():
            codes.fill(0)
            row_message = gettext("Left out: hidden rows. Show them to import them.")
            column_message = gettext("Left out: hidden columns. Show them to import them.")
            warnings.add(row_message if tag == b"row" else column_message)
    grid.warnings.extend(sorted(warnings))
    return grid


def _inspect_xls(data: bytes) -> Iterator[_Markup]:
    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=StringIO())
    for sheet in book.sheets():
        axes = (b"row", sheet.rowinfo_map), (b"col", sheet.colinfo_map)
        hidden = [(tag, slice(i, i + 1)) for tag, infos in axes for i, info in infos.items() if info.hidden]
        yield _Markup(hidden=hidden)


def _inspect_archive(data: bytes) -> Iterator[_Markup]:
    archive = ZipFile(BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_FILE_BYTES:
        message = gettext("Unpacked, it is larger than {size} MB, which is the most that one file may hold.")
        raise InputError(message.format(size=format_count(limits.MAX_FILE_BYTES // 10**6)))
    if "content.xml" in archive.namelist():
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise calamine.PasswordError
        yield from map(_inspect_ods_sheet, re.split(rb"<table:table[ >]", archive.read("content.xml"))[1:])
        return
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {each.get("Id"): re.sub("^/?(xl/)?", "xl/", each.get("Target", "")) for each in relations}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        paths = [targets[value] for key, value in sheet.items() if key.endswith("}id")]
        yield _inspect_xlsx_sheet(b"".join(map(archive.read, paths)))


def _inspect_xlsx_sheet(xml: bytes) -> _Markup:
    columns, height = set(), 0
    for cell in _XLSX_CELL.finditer(xml):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    markup = _Markup(height * max(map(_parse_column_letters, columns), default=0))
    for tag, attributes in _XLSX_HIDDEN.findall(xml) if b'hidden="' in xml else ():
        if numbers := [int(number) for number in re.findall(rb'\b(?:r|min|max)="(\d+)"', attributes)]:
            markup.hidden.append((tag, slice(min(numbers) - 1, max(numbers))))
    for letters, row in _XLSX_UNEVALUATED.findall(xml) if b"<f" in xml else ():
        markup.unevaluated.setdefault(int(row) - 1, []).append(_parse_column_letters(letters) - 1)
    return markup


def _parse_column_letters(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _inspect_ods_sheet(xml: bytes) -> _Markup:
    markup, row, column, width = _Markup(), 0, 0, 0
    for tag, attributes in (match.groups() for match in _ODS_TAG.finditer(xml)):
        count = int(match[1]) if (match := re.search(rb'-repeated="(\d{1,12})"', attributes)) else 1
        if re.search(rb'visibility="(collapse|filter)"', attributes):
            markup.hidden.append((tag, slice(start := row if tag == b"row" else column, start + count)))
        row, column = (row + count, 0) if tag == b"row" else (row, column + count)
        if b"value-type" in attributes or b"table:formula" in attributes:
            width = max(width, column)
            markup.cell_count = row * width
            if b"value-type" not in attributes and attributes.endswith(b"/"):
                markup.unevaluated.setdefault(row - 1, []).append(column - 1)
    return markup
