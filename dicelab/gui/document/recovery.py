"""Reads the autosaves that no running process owns."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from typing import NamedTuple

from PySide6.QtCore import QFileInfo

from dicelab.errors import InputError
from dicelab.gui.document.autosave import AutosaveFile
from dicelab.gui.document.snapshot import DocumentSnapshot
from dicelab.i18n import gettext
from dicelab.presentation.experiment_text import format_roll_count, format_team_count


class OrphanedAutosave(NamedTuple):
    file: AutosaveFile
    snapshot: DocumentSnapshot

    def format_message(self, message: str) -> str:
        """Fill the fields {title}, {time}, {teams} and {rolls} of `message`."""
        state = self.snapshot.state
        time = datetime.fromtimestamp(max(QFileInfo(self.file.path).lastModified().toSecsSinceEpoch(), 0))
        return message.format(
            title=self.snapshot.title,
            time=f"{time:%H:%M}" if time.date() == date.today() else f"{time:%Y-%m-%d %H:%M}",
            teams=format_team_count(state.team_count),
            rolls=format_roll_count(state.real_roll_count),
        )


def read_orphans(
    files: Iterable[AutosaveFile], report_error: Callable[[str], object]
) -> Iterator[OrphanedAutosave]:
    """Read each of `files` on demand. Quarantine an unreadable one, and pass a message to `report_error`."""
    for file in files:
        try:
            yield OrphanedAutosave(file, file.read_snapshot())
        except InputError as error:
            if file.path.exists():  # otherwise it has been quarantined, or continued in another window
                message = gettext("An autosaved lab could not be restored. {reason}\n\nIt is kept as {path}")
                report_error(message.format(reason=error, path=file.quarantine_file()))


def select_crashed_orphan(orphans: Iterable[OrphanedAutosave]) -> OrphanedAutosave | None:
    """Return the first of `orphans` that has content, preferring one with real rolls."""
    nonempty = (
        orphan
        for orphan in orphans
        if orphan.snapshot.path or orphan.snapshot.state.rosters or orphan.snapshot.state.simulations
    )
    return max(nonempty, key=lambda orphan: orphan.snapshot.state.real_roll_count > 0, default=None)
