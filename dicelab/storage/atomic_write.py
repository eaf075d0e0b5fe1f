"""Writes a file so that a crash, a power cut or a full disk leaves either the old content or the new."""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from dicelab.errors import InputError
from dicelab.i18n import N_, gettext

# On Windows, antivirus and sync clients hold a new file open briefly, which makes renaming fail.
_REPLACE_RETRY_DELAYS_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
_REASONS = frozendict(
    {
        errno.ENOSPC: N_("The disk is full."),
        errno.EDQUOT: N_("Your share of the disk is full."),
        errno.EROFS: N_("The disk is read-only."),
        errno.EACCES: N_("The folder is read-only, or another program has the file open."),
        errno.EPERM: N_("The folder is read-only, or another program has the file open."),
        errno.ENOENT: N_("The folder does not exist."),
        errno.ENOTDIR: N_("The folder does not exist."),
    }
)
_PDF_SIGNATURE = b"%PDF-"


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the content of `path` with `data`, keeping its permissions and any symbolic link to it."""
    try:
        _write_and_rename(Path(os.path.realpath(path)), data)
    except OSError as error:
        reason = gettext(_REASONS[error.errno]) if error.errno in _REASONS else error.strerror or error
        message = gettext("“{file_name}” could not be saved in {directory}. {reason}")
        raise InputError(
            message.format(file_name=path.name or path, directory=path.parent, reason=reason)
        ) from error


def validate_pdf_output_path(path: Path, input_paths: Iterable[Path] = ()) -> None:
    """Raise `InputError` if writing `path` would replace one of `input_paths`, or a file that is no PDF."""
    if not path.is_file():
        return
    if any(input_path.exists() and path.samefile(input_path) for input_path in input_paths):
        message = gettext("“{file_name}” is one of the input files. Choose another name for the PDF.")
        raise InputError(message.format(file_name=path.name))
    signature = None
    with suppress(OSError), path.open("rb") as file:
        signature = file.read(len(_PDF_SIGNATURE))
    if signature not in (b"", _PDF_SIGNATURE):
        message = gettext("“{file_name}” exists and is not a PDF. Choose another name for the PDF.")
        raise InputError(message.format(file_name=path.name))


def _write_and_rename(target: Path, data: bytes) -> None:
    permissions = _get_writable_permissions(target)
    temporary_path = target.with_name(f".{target.name[:40]}.{token_hex(4)}.tmp")
    try:
        with temporary_path.open("xb") as file:
            if permissions is not None:
                with suppress(OSError):  # FAT file systems have no permissions
                    temporary_path.chmod(permissions)
            file.write(data)
            file.flush()
            _sync_descriptor(file.fileno())
        _replace_with_retries(temporary_path, target)
    except BaseException:
        with suppress(OSError):
            temporary_path.unlink()
        raise
    _sync_directory(target.parent)


def _replace_with_retries(source: Path, target: Path) -> None:
    for delay_seconds in _REPLACE_RETRY_DELAYS_SECONDS if sys.platform == "win32" else ():
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(delay_seconds)
    source.replace(target)


def _get_writable_permissions(target: Path) -> int | None:
    """Return the mode of `target`, or None if it is missing. Raise `OSError` unless it is a writable file.

    A rename would succeed even on a read-only file, so this check is explicit.
    """
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise OSError(gettext("That name belongs to a folder or a device."))
    if not (mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(gettext("The file is read-only."))
    return stat.S_IMODE(mode)


def _sync_descriptor(descriptor: int) -> None:
    """Flush `descriptor` to the storage medium. On macOS, `fsync` alone stops at the drive's cache."""
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # network file systems do not support it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _sync_directory(directory: Path) -> None:
    with suppress(OSError):  # unsupported on Windows and some network drives; the rename has succeeded
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            _sync_descriptor(descriptor)
        finally:
            os.close(descriptor)
