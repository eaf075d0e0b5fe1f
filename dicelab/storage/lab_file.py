"""Reads and writes `.dicelab` files."""

import re
from codecs import BOM_UTF8
from pathlib import Path
from typing import NamedTuple

import msgspec

from dicelab.errors import InputError, quote_text
from dicelab.i18n import N_, format_count, gettext
from dicelab.lab.editor import LabState
from dicelab.storage.atomic_write import write_atomically
from dicelab.storage.lab_records import decode_state, encode_state
from dicelab.storage.lab_schema import FORMAT_NAME, FORMAT_VERSION, FormatHeader, LabRecord, OriginRecord

LAB_SUFFIX = ".dicelab"
MAX_LAB_BYTES = 500_000_000  # holds many imports of the maximum size; applies to both reading and writing

_NOT_A_LAB = N_("“{file_name}” is not a lab file.")
_INVALID_JSON = N_("“{file_name}” is damaged: its text was changed and can no longer be read.")
# msgspec reports the offending field only in its message. The first pattern that matches applies.
_VALIDATION_MESSAGES = (
    (
        r"^Object missing required field `(\w+)`",
        N_("“{file_name}” is damaged: the entry {entry} is missing."),
    ),
    (
        r"^Object contains unknown field `([^`]*)",
        N_("“{file_name}” is damaged: it has an unknown entry, {entry}."),
    ),
    (r"\.(\w+)[\[\].\d]*`$", N_("“{file_name}” is damaged: the entry {entry} has an impossible value.")),
)


class DecodedLab(NamedTuple):
    state: LabState
    origin: OriginRecord
    is_template: bool


def read_lab(path: Path) -> LabState:
    return decode_lab(read_lab_bytes(path), path.name).state


def write_lab(
    path: Path, state: LabState, origin: OriginRecord | None = None, *, is_template: bool = False
) -> bytes:
    """Write `state` to `path`, and return the content of the file."""
    data = encode_lab(state, origin, is_template=is_template)
    write_atomically(path, data)
    return data


def read_lab_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_LAB_BYTES:
            message = N_("“{file_name}” is too large: a lab file holds {limit} MB at most.")
            raise _create_error(message, path.name, limit=format_count(MAX_LAB_BYTES // 10**6))
        if not path.is_file():
            raise _create_error(_NOT_A_LAB, path.name)
        return path.read_bytes()
    except OSError as error:
        message = N_("“{file_name}” could not be opened: {reason}.")
        raise _create_error(message, path.name, reason=str(error.strerror).lower()) from error


def encode_lab(state: LabState, origin: OriginRecord | None = None, *, is_template: bool = False) -> bytes:
    data = msgspec.json.encode(encode_state(state, origin, is_template))
    # Start a line at each experiment and team. These bytes cannot occur in a name, where quotes are escaped.
    data = data.replace(b'{"setup":', b'\n{"setup":').replace(b'{"name":', b'\n  {"name":') + b"\n"
    if len(data) > MAX_LAB_BYTES:
        message = gettext("This lab is too large to save: a lab file holds {limit} MB at most.")
        raise InputError(message.format(limit=format_count(MAX_LAB_BYTES // 10**6)))
    return data


def decode_lab(data: bytes, file_name: str) -> DecodedLab:
    """Decode a lab of any supported version. For any other `data`, raise `InputError` naming `file_name`."""
    data = data.removeprefix(BOM_UTF8)
    _validate_header(data, file_name)
    try:
        record = msgspec.json.decode(data, type=LabRecord)
        return DecodedLab(decode_state(record), record.origin or OriginRecord(), record.is_template)
    except InputError as error:
        raise _create_error(N_("“{file_name}” is damaged. {reason}"), file_name, reason=str(error)) from error
    except (msgspec.DecodeError, UnicodeError) as error:
        for pattern, message in _VALIDATION_MESSAGES:
            if match := re.search(pattern, str(error)):
                raise _create_error(message, file_name, entry=quote_text(match[1])) from error
        raise _create_error(_INVALID_JSON, file_name) from error


def _validate_header(data: bytes, file_name: str) -> None:
    if not data:
        raise _create_error(N_("“{file_name}” is empty."), file_name)
    try:
        header = msgspec.json.decode(data, type=FormatHeader)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        if f'"{FORMAT_NAME}"'.encode() not in data:
            message = N_("“{file_name}” is not a lab file, or is badly damaged.")
        elif "truncated" in str(error):
            message = N_("“{file_name}” is incomplete: its end is missing.")
        else:
            message = _INVALID_JSON
        raise _create_error(message, file_name) from error
    if header.format != FORMAT_NAME or header.version < 1:
        raise _create_error(_NOT_A_LAB, file_name)
    if header.version > FORMAT_VERSION:
        message = N_("“{file_name}” was saved by a newer version of Dice Lab. Update Dice Lab to open it.")
        raise _create_error(message, file_name)


def _create_error(message: str, file_name: str, **fields: str) -> InputError:
    return InputError(gettext(message).format(file_name=file_name, **fields))
