"""Imports files and pasted text into the lab, through the preview where one is needed."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from dicelab.gui.state.context import AppContext
from dicelab.gui.transfer.import_dialog import ImportDialog
from dicelab.gui.transfer.import_plan import ImportPlan, SourceReader
from dicelab.gui.widgets import dialogs
from dicelab.gui.widgets.background_task import report_progress, run_with_progress
from dicelab.i18n import format_count, gettext, ngettext
from dicelab.importing.sources import SUFFIXES, read_paths, read_text
from dicelab.lab.data_set import DataSetKind

_MAX_NOTICES = 3
_MAX_ERRORS = 10


class ImportController(QObject):
    def __init__(self, context: AppContext, window: QWidget) -> None:
        super().__init__(window)
        self._context, self._window = context, window

    def choose_files(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        filters = f"{gettext('Rolls')} ({patterns});;{gettext('All files')} (*)"
        if paths := dialogs.ask_open_paths(self._window, gettext("Import Rolls"), filters):
            self.import_paths(paths)

    def import_paths(self, paths: Sequence[Path]) -> None:
        self._start_import(lambda experiment: read_paths(map(Path, paths), experiment, report_progress))

    def import_text(self, text: str) -> None:
        self._start_import(lambda experiment: read_text(text, experiment, report_progress), is_pasted=True)

    def _start_import(self, read_sources: SourceReader, *, is_pasted: bool = False) -> None:
        context, selection = self._context, self._context.selection
        selection.wait_until_ready()
        context.simulator.stop_simulation()
        draft = ImportPlan(
            context.lab.state.rosters,
            read_sources,
            selection.experiment,
            may_append=is_pasted and selection.data_set.kind is not DataSetKind.CLASS,
            current_team=selection.team,
        )
        plan = run_with_progress(
            self._window,
            gettext("Reading rolls…"),
            lambda: draft.read_as(draft.experiment).compute_cached_values(),
        )
        if not plan or not plan.sources:
            return
        first = plan.sources[0]
        if plan.error:
            dialogs.show_warning(self._window, gettext("Nothing was added."), plan.error)
        elif len(plan.sources) == 1 and not first.result.teams and not first.mapping:
            errors = "\n".join(first.result.errors[:_MAX_ERRORS])
            if is_pasted and not first.result.are_separate:  # an accidental Ctrl+V opens no dialog
                context.notify(gettext("Nothing was pasted. {error}").format(error=errors))
            else:
                headline = gettext("{source}: nothing was added.").format(source=first.label)
                dialogs.show_warning(self._window, headline, errors)
        elif plan.needs_preview:
            dialog = ImportDialog(plan, self._window)
            dialog.accepted.connect(lambda: self._apply_plan(dialog.plan))
            dialog.open()
        else:
            self._apply_plan(plan)

    def _apply_plan(self, plan: ImportPlan) -> None:
        context = self._context
        if context.lab.state.rosters is not plan.rosters:  # the teams changed while the preview was open
            plan = replace(plan, rosters=context.lab.state.rosters, current_team=context.selection.team)
        if plan.appended_rolls:
            context.commands.add_rolls(plan.appended_rolls)
        elif plan.merge_result.teams:
            self._add_teams(plan)
        notes = [] if plan.needs_preview else [note for source in plan.sources for note in source.notes]
        lines = [*([] if plan.appended_rolls else plan.notices), *dict.fromkeys(notes)]
        if (count := len(lines) - _MAX_NOTICES) > 1:
            message = ngettext("And {count} more like these.", "And {count} more like these.", count)
            lines[_MAX_NOTICES:] = [message.format(count=format_count(count))]
        context.notify("\n".join([plan.format_additions(is_done=True), *lines]))

    def _add_teams(self, plan: ImportPlan) -> None:
        selection, rosters = self._context.selection, plan.merge_result.rosters
        experiment = selection.experiment if selection.experiment in rosters else next(iter(rosters))
        roster = rosters[experiment]
        only_team_id = roster[0].id if len(roster) == 1 else None
        self._context.lab.edit_teams(
            lambda editor: editor.set_rosters({experiment: roster, **rosters}, only_team_id)
        )
        selection.select_experiment(experiment)
        if only_team_id is None:
            selection.select_class()
        else:
            selection.select_team(only_team_id)
