"""The File menu's commands for labs, and what happens to unsaved work at start-up and exit."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMenu, QWidget

from dicelab.errors import InputError
from dicelab.gui.document.autosave import AutosaveFile
from dicelab.gui.document.document import Document
from dicelab.gui.document.recent_files import add_recent_file, get_recent_files, set_recent_files
from dicelab.gui.document.recovery import OrphanedAutosave, read_orphans, select_crashed_orphan
from dicelab.gui.document.recovery_bar import RecoveryBar
from dicelab.gui.document.snapshot import DocumentSnapshot, read_document, write_document
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.background_task import run_with_progress
from dicelab.gui.widgets.controls import escape_mnemonics
from dicelab.gui.widgets.dialogs import DialogAnswer, ask_open_path, ask_question, ask_save_path, show_warning
from dicelab.i18n import format_plural, gettext
from dicelab.lab.editor import LabState
from dicelab.lab.templates import create_empty_lab, create_new_class, create_template
from dicelab.storage.lab_file import LAB_SUFFIX

_MAX_REPORTED_ERRORS = 3
_MAX_SEARCHED_LABS = 10  # for unsaved changes to an opened file; older ones are only under Open Recent


class DocumentController(QObject):
    def __init__(self, context: AppContext, window: QWidget) -> None:
        super().__init__(window)
        self._context, self._window = context, window
        self._document = Document(context, window)
        self._error_messages: list[str] = []
        self.flush_autosave = self._document.flush_autosave
        self.get_autosaved_state = self._document.autosaver.get_written_state
        self.recovery_bar = RecoveryBar(context)
        self.recovery_bar.continue_requested.connect(self._continue_autosave)

    @property
    def path(self) -> Path | None:
        return self._document.path

    def restore_autosave(self, *, has_input_paths: bool = False) -> None:
        """Start with an empty lab and the last settings, and offer the latest unsaved lab.

        Only after a crash, and without `has_input_paths`, is a lab restored without asking.
        """
        files = AutosaveFile.list_orphans()
        crashed_files = [file for file in files if file.was_locked and not has_input_paths]
        crashed = select_crashed_orphan(read_orphans(crashed_files, self._queue_error))
        if crashed and crashed.file.acquire_lock():
            files.remove(crashed.file)
            self._load_orphan(crashed)
            if count := crashed.snapshot.state.real_roll_count:
                message = format_plural(
                    "Dice Lab did not close normally. Restored {count} roll.",
                    "Dice Lab did not close normally. Restored {count} rolls.",
                    count,
                )
                self._context.notify(message)
        for index, orphan in enumerate(read_orphans(files, self._queue_error)):
            if not (index or crashed):
                settings = orphan.snapshot.state.settings
                self._document.load_snapshot(DocumentSnapshot(create_empty_lab(settings)))
            if orphan.snapshot.has_unsaved_work():
                self.recovery_bar.show_offer(orphan)
                break  # start-up time must not grow with the number of unsaved labs
            orphan.file.delete_file()

    def start_new_lab(self) -> None:
        if self._confirm_leave():
            self._document.load_snapshot(DocumentSnapshot(LabState()))

    def start_new_class(self) -> None:
        if self._confirm_leave(keeps_settings=True):
            self._document.load_snapshot(DocumentSnapshot(create_new_class(self._context.lab.state)))
            self._context.notify(gettext("New class: the same settings, and no rolls."))

    def open_lab(self) -> None:
        # Translators: A file type. A lab is the saved document.
        filters = f"{gettext('Labs')} (*{LAB_SUFFIX});;{gettext('All files')} (*)"
        if path := ask_open_path(self._window, gettext("Open Lab"), filters):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        """Show the lab file at `path` as it was saved, and offer any unsaved work."""
        try:
            opened = run_with_progress(
                self._window, gettext("Opening the lab…"), partial(read_document, path)
            )
        except InputError as error:
            show_warning(self._window, str(error))
            return
        previous_origin = self._document.origin
        if opened is None or not self._confirm_leave():
            return
        add_recent_file(path)
        origin = self._document.origin
        if origin is not previous_origin and origin.url == opened.origin.url:
            return  # the open lab has just been saved to `path`
        self._document.load_snapshot(opened)
        unsaved = list(islice(self._read_unsaved_labs(), _MAX_SEARCHED_LABS))
        changes = [orphan for orphan in unsaved if opened.origin.url and orphan.snapshot.path == opened.path]
        if offers := changes or (unsaved if not self._window.isVisible() else []):
            self.recovery_bar.show_offer(offers[0])

    def save_lab(self) -> bool:
        """Save to the lab's file. Return False if that fails or is cancelled."""
        path = self.path
        if path is None or not path.parent.is_dir():
            return self.save_lab_as()
        if path.exists() and not self._document.get_snapshot().is_file_unchanged():
            question = gettext(
                "“{file_name}” has been changed since you opened it, perhaps in another window."
            )
            detail = gettext("Replacing it loses those changes. Save under another name to keep both.")
            answer = ask_question(
                self._window,
                question.format(file_name=path.name),
                detail,
                [DialogAnswer.SAVE_AS, DialogAnswer.REPLACE],
            )
            if answer is not DialogAnswer.REPLACE:
                return answer is DialogAnswer.SAVE_AS and self.save_lab_as()
        return self._write_file(path)

    def save_lab_as(self) -> bool:
        # Translators: The name of the file type.
        suggestion = self.path if self.path and not self._is_file_prepared() else gettext("Dice lab")
        path = ask_save_path(self._window, gettext("Save Lab"), suggestion, {LAB_SUFFIX: gettext("Labs")})
        return path is not None and self._write_file(path)

    def save_template(self) -> None:
        title, suggestion = gettext("Save as Template"), gettext("Dice lab template")
        if path := ask_save_path(self._window, title, suggestion, {LAB_SUFFIX: gettext("Labs")}):
            self._write_file(path, is_template=True)

    def populate_recent_menu(self, menu: QMenu) -> None:
        menu.clear()
        paths, unsaved = get_recent_files(), list(self._read_unsaved_labs())
        for path in paths:
            menu.addAction(escape_mnemonics(f"{path.stem} — {path.parent}"), partial(self.open_path, path))
        menu.addSeparator()
        for orphan in unsaved:
            label = orphan.format_message(gettext("Unsaved: {title}, {time}: {teams}, {rolls}"))
            menu.addAction(escape_mnemonics(label), partial(self._continue_autosave, orphan.file))
        menu.addSeparator()
        menu.addAction(gettext("Clear Recent Files"), lambda: set_recent_files([])).setEnabled(bool(paths))
        if unsaved:
            menu.addAction(gettext("Delete Unsaved Labs…"), partial(self._delete_unsaved_labs, unsaved))

    def confirm_close(self) -> bool:
        """Return whether the window may close. An untitled lab is left in its autosave without a question."""
        self._context.roll_entry.commit_pending_input()
        document = self._document
        answer = self._ask_about_unsaved_work() if self.path and document.has_edits else DialogAnswer.KEEP
        if answer is DialogAnswer.DISCARD:
            document.write_autosave(DocumentSnapshot(create_empty_lab(self._context.lab.settings)))
        elif answer is DialogAnswer.CANCEL or not self._secure_unsaved_work():
            return False
        document.close_autosave()
        return True

    def _confirm_leave(self, *, keeps_settings: bool = False) -> bool:
        """Return whether the open lab may be replaced, after asking what to do with its unsaved work."""
        self._context.roll_entry.commit_pending_input()
        snapshot = self._document.get_snapshot()
        if not (snapshot.has_unsaved_work() or (snapshot.origin.modified and not keeps_settings)):
            return True
        answer = self._ask_about_unsaved_work()
        if answer is DialogAnswer.KEEP:
            if not self._secure_unsaved_work():
                return False
            self._document.autosaver.close_file()
        return answer is not DialogAnswer.CANCEL

    def _ask_about_unsaved_work(self) -> DialogAnswer:
        """Ask, and save if that is the answer. Return CANCEL if saving fails."""
        snapshot = self._document.get_snapshot()
        count = snapshot.state.real_roll_count
        if snapshot.path and not self._is_file_prepared():
            question = gettext("Save your changes to “{file_name}”?").format(file_name=snapshot.path.name)
            answers = [DialogAnswer.SAVE, DialogAnswer.DISCARD]
        else:
            message = format_plural("Save your {count} real roll?", "Save your {count} real rolls?", count)
            question = message if count else gettext("Save this lab’s settings?")
            answers = [DialogAnswer.SAVE_AS, DialogAnswer.DISCARD]
        detail = gettext("What is not saved will be lost.")
        if snapshot.has_unsaved_work():
            answers.append(DialogAnswer.KEEP)
            detail = gettext("Not Now keeps this work on this computer only, under File ▸ Open Recent.")
        with self._context.lab.defer_remote_edits():  # Discard applies only to the rolls in `question`
            answer = ask_question(self._window, question, detail, answers)
        if answer in (DialogAnswer.SAVE, DialogAnswer.SAVE_AS):
            is_saved = self.save_lab() if answer is DialogAnswer.SAVE else self.save_lab_as()
            return answer if is_saved else DialogAnswer.CANCEL
        return answer

    def _is_file_prepared(self) -> bool:
        """Return whether rolls were added to a file that has none, and so probably serves as a template."""
        baseline = self._document.baseline
        return bool(baseline and not baseline.real_roll_count and self._context.lab.state.real_roll_count)

    def _secure_unsaved_work(self) -> bool:
        """Write the autosave, or ask if that fails and work would be lost. Return False to cancel."""
        reason = self._document.write_autosave()
        if not reason or not self._document.get_snapshot().has_unsaved_work():
            return True
        question = gettext(
            "Your latest changes could not be autosaved, and will be lost unless you save them."
        )
        answer = ask_question(self._window, question, reason, [DialogAnswer.SAVE_AS, DialogAnswer.DISCARD])
        return answer is DialogAnswer.DISCARD or (answer is DialogAnswer.SAVE_AS and self.save_lab_as())

    def _write_file(self, path: Path, *, is_template: bool = False) -> bool:
        self._context.roll_entry.commit_pending_input()
        state = create_template(self._context.lab.state) if is_template else self._context.lab.state
        write = partial(write_document, path, state, is_template=is_template)
        try:
            with self._context.lab.defer_remote_edits():  # the lab may be closed once `state` is written
                origin = run_with_progress(self._window, gettext("Saving the lab…"), write, cancellable=False)
        except InputError as error:
            advice = gettext("Your lab is still open. Use Save As to save it somewhere else.")
            show_warning(self._window, str(error), advice)
            return False
        assert origin is not None
        add_recent_file(path)
        if is_template:
            message = gettext("Saved {file_name} without rolls. It opens as an untitled copy.")
        else:
            message = gettext("Saved {file_name}")
            self._document.mark_saved(state, origin)
        self._context.notify(message.format(file_name=path.name))
        return True

    def _read_unsaved_labs(self) -> Iterator[OrphanedAutosave]:
        own_path = self._document.autosaver.file.path  # which has no lock if the disk is full
        files = (file for file in AutosaveFile.list_orphans() if file.path != own_path)
        return (each for each in read_orphans(files, self._queue_error) if each.snapshot.has_unsaved_work())

    def _queue_error(self, message: str) -> None:
        """Show `message`, with any that follow it, once the event loop runs."""
        if not self._error_messages:
            QTimer.singleShot(0, self, self._show_errors)
        self._error_messages.append(message)

    def _show_errors(self) -> None:
        messages, self._error_messages = self._error_messages, []
        show_warning(self._window, "\n\n".join(messages[:_MAX_REPORTED_ERRORS]))

    def _delete_unsaved_labs(self, orphans: list[OrphanedAutosave]) -> None:
        question = format_plural("Delete {count} unsaved lab?", "Delete {count} unsaved labs?", len(orphans))
        detail = gettext("Rolls that are not in a lab file will be lost. The open lab is not affected.")
        answers = [DialogAnswer.CANCEL, DialogAnswer.DELETE]
        if ask_question(self._window, question, detail, answers) is DialogAnswer.DELETE:
            self.recovery_bar.withdraw_offer()
            for orphan in orphans:
                if orphan.file.acquire_lock():
                    orphan.file.delete_file()

    def _continue_autosave(self, file: AutosaveFile) -> None:
        if not self._confirm_leave():
            return
        try:
            if not (file.acquire_lock() and file.path.exists()):
                raise InputError(gettext("That lab has been opened in another window, or deleted."))
            self._load_orphan(OrphanedAutosave(file, file.read_snapshot()))
        except InputError as error:
            file.release_lock()
            show_warning(self._window, str(error))

    def _load_orphan(self, orphan: OrphanedAutosave) -> None:
        """Open `orphan`, and delete its file once the lab is in this window's own autosave."""
        state, origin = orphan.snapshot
        path, baseline = orphan.snapshot.path, None
        if path and orphan.snapshot.is_file_unchanged():
            baseline = read_document(path).state if origin.modified else state
        self._document.load_state(state, origin, baseline if path else create_empty_lab(state.settings))
        # At start-up, a progress dialog would appear before the window.
        is_visible, document = self._window.isVisible(), self._document
        is_written = not document.write_autosave() if is_visible else document.flush_autosave()
        (orphan.file.delete_file if is_written else orphan.file.release_lock)()
