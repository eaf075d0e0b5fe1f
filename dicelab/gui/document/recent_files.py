"""The list of recently opened or saved lab files."""

from collections.abc import Iterable
from pathlib import Path
from typing import cast

from PySide6.QtCore import QSettings

_SETTING = "recent"
_MAX_RECENT_FILES = 10


def get_recent_files() -> list[Path]:
    return [Path(name) for name in cast(list[str], QSettings().value(_SETTING, [], list))]


def add_recent_file(path: Path) -> None:
    set_recent_files([path.resolve(), *get_recent_files()])


def set_recent_files(paths: Iterable[Path]) -> None:
    QSettings().setValue(_SETTING, list(dict.fromkeys(map(str, paths)))[:_MAX_RECENT_FILES])
