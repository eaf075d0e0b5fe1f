"""Messages, questions and file dialogs. Text is always plain, because it may contain users' names."""

import re
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import override

from PySide6.QtCore import QFileInfo, QSettings, QStandardPaths, Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QMessageBox, QProgressBar, QProgressDialog, QWidget

from dicelab.i18n import N_, gettext


class DialogAnswer(Enum):
    SAVE = auto()
    SAVE_AS = auto()
    KEEP = auto()  # leave the work in an autosave
    DISCARD = auto()
    REPLACE = auto()
    DELETE = auto()
    CONTINUE = auto()
    CANCEL = auto()


_PROGRESS_STEP_COUNT = 1_000
_PROGRESS_INTERVAL_MS = 15
_Role = QMessageBox.ButtonRole
_BUTTONS = frozendict(
    {
        DialogAnswer.SAVE: (N_("Save"), _Role.AcceptRole),
        DialogAnswer.SAVE_AS: (N_("Save As…"), _Role.AcceptRole),
        DialogAnswer.KEEP: (N_("Not Now"), _Role.ActionRole),
        DialogAnswer.DISCARD: (N_("Discard"), _Role.DestructiveRole),
        DialogAnswer.REPLACE: (N_("Replace"), _Role.DestructiveRole),
        DialogAnswer.DELETE: (N_("Delete"), _Role.DestructiveRole),
        DialogAnswer.CONTINUE: (N_("Continue Without It"), _Role.DestructiveRole),
        DialogAnswer.CANCEL: (N_("Cancel"), _Role.RejectRole),
    }
)


class ProgressDialog(QProgressDialog):
    """Polls a task while shown, and accepts once it `is_finished`. A progress of None shows a busy bar."""

    def __init__(
        self,
        parent: QWidget | None,
        label: str,
        get_progress: Callable[[], float | None],
        is_finished: Callable[[], bool],
    ) -> None:
        super().__init__(label, gettext("Cancel"), 0, 0, parent)
        self.setWindowTitle("Dice Lab")
        self._get_progress, self._is_finished = get_progress, is_finished
        self._timer = QTimer(self, interval=_PROGRESS_INTERVAL_MS)
        self._timer.timeout.connect(self._poll_task)

    @override
    def exec(self) -> int:
        self._timer.start()
        result = super().exec()
        self._timer.stop()
        return result

    def _poll_task(self) -> None:
        if self._is_finished():
            self.accept()
        elif (progress := self._get_progress()) is not None and (bar := self.findChild(QProgressBar)):
            bar.setMaximum(_PROGRESS_STEP_COUNT)  # QProgressDialog.setValue would process events
            bar.setValue(round(_PROGRESS_STEP_COUNT * progress))


def show_warning(window: QWidget, headline: str, detail: str = "", *, is_modal: bool = True) -> QMessageBox:
    """Show a warning and return at once. Unless `is_modal`, it takes no focus."""
    box = _create_message_box(window, headline, detail)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not is_modal)
    box.setWindowModality(Qt.WindowModality.WindowModal if is_modal else Qt.WindowModality.NonModal)
    box.show()
    return box


def ask_question(
    window: QWidget, question: str, detail: str, answers: Sequence[DialogAnswer]
) -> DialogAnswer:
    """Return the chosen one of `answers`, or CANCEL. The first is the default, and must lose no data."""
    box = _create_message_box(window, question, detail)
    buttons = {
        answer: box.addButton(gettext(_BUTTONS[answer][0]), _BUTTONS[answer][1])
        for answer in dict.fromkeys([*answers, DialogAnswer.CANCEL])
    }
    box.setDefaultButton(buttons[answers[0]])
    box.setEscapeButton(buttons[DialogAnswer.CANCEL])
    box.exec()
    box.deleteLater()
    return next(
        (answer for answer, button in buttons.items() if button is box.clickedButton()), DialogAnswer.CANCEL
    )


def ask_open_path(window: QWidget, title: str, name_filter: str) -> Path | None:
    selected, _ = QFileDialog.getOpenFileName(window, title, str(_get_last_directory()), name_filter)
    return _store_last_directory(Path(selected)) if selected else None


def ask_open_paths(window: QWidget, title: str, name_filter: str) -> list[Path]:
    selected, _ = QFileDialog.getOpenFileNames(window, title, str(_get_last_directory()), name_filter)
    return [_store_last_directory(Path(name)) for name in selected]


def ask_save_path(
    window: QWidget, title: str, suggestion: str | Path, file_types: Mapping[str, str]
) -> Path | None:
    """Ask for a path with a suffix in `file_types`, which maps suffixes to their descriptions.

    A `suggestion` of type str is converted to a valid file name in the last used directory.
    """
    filters = {f"{name} (*{suffix})": suffix for suffix, name in file_types.items()}
    if isinstance(suggestion, str):
        stem = re.sub(r'[\s<>:"/\\|?*]+', " ", suggestion).strip(" .")[:60]
        # With a suffix already in the name, choosing another file type would have no effect.
        suggestion = _get_last_directory() / (stem + (next(iter(file_types)) if len(file_types) == 1 else ""))
    selected, selected_filter = QFileDialog.getSaveFileName(
        window, title, str(suggestion), ";;".join(filters)
    )
    if not selected:
        return None
    path = Path(selected)
    if path.suffix.lower() not in file_types:
        path = Path(selected + filters.get(selected_filter, next(iter(file_types))))
        if QFileInfo(path).exists():
            question = gettext("“{file_name}” already exists.").format(file_name=path.name)
            answer = ask_question(
                window, question, gettext("Replace it?"), (DialogAnswer.CANCEL, DialogAnswer.REPLACE)
            )
            if answer is DialogAnswer.CANCEL:
                return None
    return _store_last_directory(path)


def _create_message_box(window: QWidget, headline: str, detail: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "Dice Lab", "", parent=window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{headline}\n\n{detail}".strip())
    return box


def _get_last_directory() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    candidates = Path(str(QSettings().value("folder", documents))), Path(documents)
    return next((directory for directory in candidates if QFileInfo(directory).isDir()), Path.home())


def _store_last_directory(path: Path) -> Path:
    QSettings().setValue("folder", str(path.parent))
    return path
