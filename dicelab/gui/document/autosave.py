"""Autosave files. Each running process writes its own, and holds a lock on it.

A normal exit removes the lock file, so one that no process holds was left by a crash.
"""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from PySide6.QtCore import QDir, QLockFile, QStandardPaths

from dicelab.gui.document.snapshot import DocumentSnapshot
from dicelab.storage.lab_file import LAB_SUFFIX, decode_lab, read_lab_bytes, write_lab


def get_data_directory() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation))


class AutosaveFile:
    """One autosave file, and the lock that excludes other processes from it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock_path = path.with_suffix(".lock")
        self.was_locked = self._lock_path.exists()  # when this object was created
        self._lock = QLockFile(str(self._lock_path))
        # Age never breaks a lock that a live process holds. A short stale time immediately frees one that a
        # power cut left empty, or that names another computer.
        self._lock.setStaleLockTime(1)

    @classmethod
    def create_unique(cls) -> AutosaveFile:
        return cls(
            get_data_directory() / "autosave" / f"{datetime.now():%Y-%m-%d}-{token_hex(4)}{LAB_SUFFIX}"
        )

    @classmethod
    def list_orphans(cls) -> list[AutosaveFile]:
        """Return the files that no process holds, newest first. Delete stale locks and temporary files."""
        directory, orphans = get_data_directory() / "autosave", []
        for name in QDir(directory).entryList([f"*{LAB_SUFFIX}"], QDir.Filter.Files, QDir.SortFlag.Time):
            file = cls(directory / name)
            if file.was_locked:
                if not file.acquire_lock():
                    continue
                for temporary_path in directory.glob(f".{name}.*.tmp"):
                    with suppress(OSError):
                        temporary_path.unlink()
                file.release_lock()
            orphans.append(file)
        return orphans

    def acquire_lock(self) -> bool:
        """Return False only if another process holds the lock: a full disk must not hide the file."""
        if self._lock.isLocked() and not self._lock_path.exists():  # the data directory was deleted
            self._lock.unlock()
        is_locked = self._lock.isLocked() or self._lock.tryLock(0)
        return is_locked or self._lock.error() != QLockFile.LockError.LockFailedError

    def release_lock(self) -> None:
        self._lock.unlock()

    def read_snapshot(self) -> DocumentSnapshot:
        lab = decode_lab(read_lab_bytes(self.path), self.path.name)
        return DocumentSnapshot(lab.state, lab.origin)

    def write_snapshot(self, snapshot: DocumentSnapshot) -> None:
        write_lab(self.path, *snapshot)

    def delete_file(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release_lock()

    def quarantine_file(self) -> Path:
        """Move an unreadable file out of the autosave directory, and return its path."""
        with suppress(OSError):
            (directory := get_data_directory() / "kept aside").mkdir(exist_ok=True)
            return self.path.rename(directory / f"{self.path.stem}-{token_hex(2)}{LAB_SUFFIX}")
        return self.path
