"""Commands that import, export or copy data. Their modules load on first use, to keep start-up fast."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QLocale, QMimeData
from PySide6.QtWidgets import QApplication, QWidget

from dicelab.errors import InputError, quote_text
from dicelab.gui.charts import export as chart_export
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets import dialogs
from dicelab.gui.widgets.background_task import report_progress, run_with_progress
from dicelab.i18n import format_count, gettext
from dicelab.lab.data_set import DataSetKind
from dicelab.lab.rolls import Team
from dicelab.presentation.experiment_text import format_trial_count
from dicelab.presentation.lab_text import format_teams_size, get_data_set_title
from dicelab.presentation.summary import format_summary_text
lazy from dicelab.gui.transfer.import_controller import ImportController
lazy from dicelab.storage.csv_export import write_csv
lazy from dicelab.storage.hand_in import format_hand_in_line
lazy from dicelab.storage.numpy_script import generate_numpy_script

_MAX_HAND_IN_ROLLS = 20_000  # chat and email cannot carry more


class TransferCommands:
    def __init__(self, context: AppContext, histogram: QWidget) -> None:
        self._context, self._selection, self._histogram = context, context.selection, histogram

    @cached_property
    def _importer(self) -> ImportController:
        return ImportController(self._context, self._window)

    @property
    def _window(self) -> QWidget:
        return self._histogram.window()

    def import_files(self) -> None:
        self._importer.choose_files()

    def import_paths(self, paths: Sequence[Path]) -> None:
        self._importer.import_paths(paths)

    def paste_rolls(self) -> None:
        self.import_mime_data(QApplication.clipboard().mimeData())

    def import_mime_data(self, data: QMimeData | None) -> None:
        """Import the files or text that were pasted or dropped."""
        self._selection.wait_until_ready()
        if data and (paths := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]):
            self.import_paths(paths)
        elif data and data.text().strip():
            self._importer.import_text(data.text())
        else:
            self._context.notify(gettext("There is no text to paste."))

    def export_rolls(self) -> None:
        if not self.confirm_pending_input():
            return
        self._context.simulator.stop_simulation()
        data_set = self._selection.data_set
        if not data_set.trial_count:
            self._context.notify(gettext("There is nothing to export yet."))
            return
        title = get_data_set_title(data_set)
        trials = format_trial_count(data_set.experiment, data_set.trial_count)
        if not (path := dialogs.ask_save_path(self._window, gettext("Export Rolls"), title, {".csv": "CSV"})):
            return
        # Where the comma is the decimal mark, Excel expects semicolons.
        delimiter = ";" if QLocale.system().decimalPoint() == "," else ","

        def write_file() -> bool:
            write_csv(path, data_set, delimiter, report_progress)
            return True

        try:
            if run_with_progress(
                self._window, gettext("Exporting {trials}…").format(trials=trials), write_file
            ):
                message = (
                    gettext("Exported {trials} to {file_name}.")
                    if data_set.section is None
                    else gettext("Exported {trials} ({section}) to {file_name}.")
                )
                self._context.notify(message.format(trials=trials, section=title, file_name=path.name))
        except InputError as error:
            dialogs.show_warning(self._window, gettext("Nothing was exported."), str(error))

    def copy_hand_in_lines(self) -> None:
        """Copy the line of the current team, or of each team if the class is shown."""
        data_set, team = self._selection.data_set, self._selection.team
        if not self.confirm_pending_input(*([team] if team else [])):
            return
        shown = data_set.teams if data_set.kind is DataSetKind.CLASS else [team]
        teams = [team for team in shown if team and team.rolls.trial_count]
        if not teams:
            self._context.notify(
                data_set.experiment.select_by_unit(
                    roll=gettext("There are no real rolls to hand in yet."),
                    game=gettext("There are no real games to hand in yet."),
                )
            )
        elif sum(len(team.rolls) for team in teams) > _MAX_HAND_IN_ROLLS:
            message = gettext("A message holds {count} rolls at most. Use File ▸ Export Rolls.")
            self._context.notify(message.format(count=format_count(_MAX_HAND_IN_ROLLS)))
        else:
            message = gettext("Copied {size}. Paste that into a chat or an email.")
            self._copy_text(
                "\n".join(map(format_hand_in_line, teams)), message.format(size=format_teams_size(teams))
            )

    def copy_statistics(self) -> None:
        exact = None if self._context.view_options.hide_exact else self._context.exact_distribution
        self._copy_text(
            format_summary_text(self._selection.data_set, exact, self._context.hidden_quantities),
            gettext("Copied the statistics."),
        )

    def copy_script(self) -> None:
        self._copy_text(generate_numpy_script(self._selection.data_set), gettext("Copied a Python script."))

    def copy_histogram(self) -> None:
        chart_export.copy_plot(self._histogram)
        self._context.notify(gettext("Copied the histogram."))

    def save_histogram(self) -> None:
        chart_export.save_plot(self._window, self._histogram)

    def confirm_pending_input(self, *extra_teams: Team) -> bool:
        """Return whether to continue, after asking about any half-typed roll of the teams shown."""
        pending = self._context.roll_entry.get_pending_inputs((*self._selection.data_set.teams, *extra_teams))
        if not pending:
            return True
        team, text = pending[0]
        message = team.rolls.experiment.select_by_unit(
            roll=gettext("{team} has a half-typed roll: {text}."),
            game=gettext("{team} has a half-typed game: {text}."),
        )
        question = message.format(team=team.display_name, text=quote_text(text))
        detail = gettext("It is not counted until it is finished.")
        answers = dialogs.DialogAnswer.CANCEL, dialogs.DialogAnswer.CONTINUE
        if dialogs.ask_question(self._window, question, detail, answers) is dialogs.DialogAnswer.CONTINUE:
            return True
        self._selection.select_team(team.id)
        return False

    def _copy_text(self, text: str, notice: str) -> None:
        QApplication.clipboard().setText(text)
        self._context.notify(notice)
