"""Writes reports and worksheets to PDF files, or sends a report to a printer."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QDate, QLocale
from PySide6.QtGui import QPdfWriter
from PySide6.QtWidgets import QApplication, QWidget

from dicelab import __version__, process_tuning
from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.gui.report.pages import DocumentBuilder, print_documents, set_up_page
from dicelab.gui.report.slices import Steps, run_in_slices, run_to_completion
from dicelab.gui.widgets.background_task import run_with_progress
from dicelab.gui.widgets.dialogs import ask_save_path, show_warning
from dicelab.i18n import get_language, gettext, pgettext
from dicelab.lab.data_set import DataSet
from dicelab.lab.editor import LabSettings
from dicelab.lab.rolls import Team
from dicelab.lab.sections import filter_by_section
from dicelab.presentation.experiment_text import format_experiment_title
from dicelab.presentation.formatting import format_labeled_value
from dicelab.presentation.lab_text import get_data_set_title, get_section_title
from dicelab.presentation.report.lab_report import build_report
from dicelab.presentation.report.markup import PrintDocument
from dicelab.presentation.report.worksheet import build_worksheet, get_worksheet_name
from dicelab.storage.atomic_write import validate_pdf_output_path, write_atomically
from dicelab.storage.numpy_script import generate_numpy_script

_DEFAULT_SETTINGS = LabSettings()


def write_pdf(
    data: DataSet, path: Path, teams: Sequence[Team] = (), event: frozenset[int] = frozenset()
) -> None:
    """Write the report of `data` to `path`, without a display. `teams` are all teams of the experiment."""
    write_document(path, partial(build_document, data, event, teams))


def write_document(path: Path, build: DocumentBuilder) -> None:
    """Write the document that `build` returns to `path`, without a display."""
    if not QApplication.instance():
        process_tuning.remove_pyside_import_hook()
        process_tuning.defer_qt_class_creation()
        # Qt's offscreen platform finds the system's fonts only on Linux, and is needed only there.
        options = ["-platform", "offscreen", "-platformtheme", "generic"] if sys.platform == "linux" else []
        QApplication(["dicelab", *options])
    write_atomically(path, render_pdf(build()))


def save_report(
    window: QWidget,
    data: DataSet,
    event: frozenset[int] = frozenset(),
    teams: Sequence[Team] = (),
    settings: LabSettings = _DEFAULT_SETTINGS,
) -> Path | None:
    """Ask for a path and write the report there. Return the path if a file was written."""
    builder = partial(build_document, data, event, teams, settings)
    return _save_pdf(window, gettext("Save Report"), get_data_set_title(data), data.experiment, [builder])


def save_team_reports(
    window: QWidget,
    teams: Sequence[Team],
    event: frozenset[int],
    settings: LabSettings,
    section: str | None = None,
) -> Path | None:
    """Like `save_report`, with one page for each of `teams` that is in `section`."""

    def build_page(team: Team) -> PrintDocument:
        return build_document(DataSet.from_team(team), event, teams, settings, is_single_page=True)

    builders = [partial(build_page, team) for team in filter_by_section(teams, section)]
    name = gettext("All teams") if section is None else get_section_title(section)
    return _save_pdf(window, gettext("Print All Teams"), name, teams[0].rolls.experiment, builders)


def save_worksheet(
    window: QWidget, experiment: Experiment, trial_count: int, *, with_answers: bool
) -> Path | None:
    name = get_worksheet_name(with_answers=with_answers)
    builder = partial(build_worksheet, experiment, trial_count, with_answers=with_answers)
    return _save_pdf(window, name, name, experiment, [builder])


def build_document(
    data: DataSet,
    event: frozenset[int],
    teams: Sequence[Team],
    settings: LabSettings = _DEFAULT_SETTINGS,
    *,
    is_single_page: bool = False,
    hide_exact: bool = False,
) -> PrintDocument:
    """Return the report of `data`. This may be called on any thread."""
    date = QLocale(get_language().code).toString(QDate.currentDate(), pgettext("QDate format", "d MMMM yyyy"))
    script = generate_numpy_script(data)
    return build_report(
        data,
        teams or data.teams,
        event,
        settings,
        script,
        date,
        is_single_page=is_single_page,
        hide_exact=hide_exact,
    )


def generate_pdf(title: str, builders: Sequence[DocumentBuilder]) -> Steps[bytes]:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator(f"Dice Lab {__version__}")
    set_up_page(writer)
    yield from print_documents(writer, builders)
    return bytes(buffer.data().data())


def render_pdf(document: PrintDocument) -> bytes:
    """Return the PDF of `document`, without processing events."""
    return run_to_completion(generate_pdf(document.title, [lambda: document]))


def _save_pdf(
    window: QWidget, dialog_title: str, name: str, experiment: Experiment, builders: Sequence[DocumentBuilder]
) -> Path | None:
    title, label = format_experiment_title(experiment), gettext("Making the PDF…")
    if not (path := ask_save_path(window, dialog_title, f"{name} - {title}", {".pdf": "PDF"})):
        return None
    try:
        validate_pdf_output_path(path)
        steps = generate_pdf(format_labeled_value(title, name), builders)
        if not (content := run_in_slices(window, label, steps)):
            return None
        run_with_progress(window, label, partial(write_atomically, path, content), cancellable=False)
    except InputError as error:
        show_warning(window, str(error))
        return None
    return path
