"""The commands that save and print reports and worksheets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from dicelab.gui.state.context import AppContext
from dicelab.i18n import gettext
from dicelab.lab.data_set import DataSet
from dicelab.lab.editor import LabSettings, Roster
lazy from dicelab.gui.collect.report_queue import ReportBackend
lazy from dicelab.gui.report.output import (
    build_document,
    generate_pdf,
    save_report,
    save_team_reports,
    save_worksheet,
)
lazy from dicelab.gui.report.preview import show_print_preview
lazy from dicelab.gui.report.slices import SlicedTask


def create_report_backend() -> ReportBackend:
    """Return the functions that make a team's PDF for its phone."""
    build = build_document  # resolves the lazy import here, because Qt classes must load on the GUI thread
    task = SlicedTask()
    return ReportBackend(
        lambda team, teams, settings: build(
            DataSet.from_team(team),
            settings.lab.events.get(team.rolls.experiment, frozenset()),
            teams,
            settings.lab,
            hide_exact=settings.hide_exact,
        ),
        lambda document, on_result, on_error: task.submit_task(
            generate_pdf(document.title, [lambda: document]), on_result, on_error
        ),
    )


class ReportCommands:
    """`confirm` returns whether to continue although a roll is half typed."""

    def __init__(self, context: AppContext, window: QWidget, confirm: Callable[[], bool]) -> None:
        self._context, self._window, self._confirm = context, window, confirm

    def save_report(self) -> None:
        if self._confirm():
            self._notify_saved(save_report(self._window, *self._get_report_arguments()))

    def print_report(self) -> None:
        if self._confirm():
            show_print_preview(self._window, partial(build_document, *self._get_report_arguments()))

    def save_team_reports(self) -> None:
        selection, settings = self._context.selection, self._context.lab.settings
        if self._confirm():
            self._notify_saved(
                save_team_reports(
                    self._window, selection.teams, selection.event_outcomes, settings, selection.section
                )
            )

    def save_worksheet(self, *, with_answers: bool = False) -> None:
        selection, trial_count = self._context.selection, self._context.lab.settings.target_roll_count
        selection.wait_until_ready()
        self._notify_saved(
            save_worksheet(self._window, selection.experiment, trial_count, with_answers=with_answers)
        )

    def _get_report_arguments(self) -> tuple[DataSet, frozenset[int], Roster, LabSettings]:
        selection = self._context.selection
        return selection.data_set, selection.event_outcomes, selection.teams, self._context.lab.settings

    def _notify_saved(self, path: Path | None) -> None:
        if path:
            self._context.notify(gettext("Saved {file_name}.").format(file_name=path.name))
