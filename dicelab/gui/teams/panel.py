"""The side panel that lists the teams with their statistics and verdicts."""

from functools import cached_property, partial
from time import sleep
from typing import override

from PySide6.QtWidgets import QMenu, QWidget

from dicelab.experiments.experiment import Experiment
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.gui.state.selection import ClassKey
from dicelab.gui.teams.commands import TeamCommands
from dicelab.gui.teams.comparison_view import TeamComparisonView
from dicelab.gui.teams.table import TeamsTable
from dicelab.gui.widgets.background_task import KeyedTask
from dicelab.gui.widgets.controls import create_button, create_column, create_paragraph, create_wrapping_row
from dicelab.gui.widgets.verdict_box import VerdictBox
from dicelab.i18n import gettext
from dicelab.lab.data_set import DataSetKind
from dicelab.lab.editor import Roster
from dicelab.lab.team_comparison import SectionComparison, TeamComparison
from dicelab.presentation.common_scale import CommonScale
from dicelab.presentation.experiment_text import format_team_count, format_trial_count
from dicelab.presentation.fairness_text import describe_comparison
from dicelab.presentation.lab_text import get_section_title
from dicelab.statistics.verdict import VerdictLevel

_MAX_UNDELAYED_TEAMS = 100
_COMPARISON_DELAY_SECONDS = 0.1
_SYNC_TIMEOUT_SECONDS = 0.02

type _Result = tuple[TeamComparison, SectionComparison, CommonScale]


class TeamsPanel(Panel):
    """Lists the teams of the section shown. The buttons act on the selected rows."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._commands = commands = TeamCommands(context, self)
        self._task = KeyedTask[ClassKey, _Result](self, self._update_widgets, ClassKey.has_same_source)
        self._is_figure_enabled = True
        self.verdict_box, self.total_label = VerdictBox(), create_paragraph(role="small")
        self.rename_button = create_button(
            gettext("Rename"), commands.rename_team, "link", gettext("Rename the selected team (F2)")
        )
        self.pool_button = create_button(
            # Translators: Exclude a team from the whole class.
            gettext("Leave out"),
            commands.toggle_pooled,
            "link",
            gettext("Whether it counts in the whole class"),
        )
        self.remove_button = create_button(
            gettext("Remove"), self._remove_teams, "link", gettext("Remove the selected teams (Delete)")
        )
        self.compare_button = create_button(
            gettext("Compare"), self._toggle_figure, "link", gettext("Plots of the teams, or the histogram")
        )
        self._team_buttons = self.rename_button, self.pool_button, self.remove_button
        self.table = TeamsTable(context.selection)
        self.table.sort_order_changed.connect(self._update_widgets)
        self.table.row_activated.connect(lambda _: commands.rename_team())
        self.table.row_delete_requested.connect(lambda _: self.remove_button.click())
        self.table.context_menu_requested.connect(self._populate_menu)
        self.table_section = QWidget()
        buttons = create_wrapping_row(*self._team_buttons, None, self.compare_button, spacing=10)
        self.table_section.setLayout(create_column((self.table, 1), self.total_label, buttons, spacing=3))
        self.setLayout(create_column(self.verdict_box, (self.table_section, 1), None))

    @override
    def refresh_view(self) -> None:
        selection = self.context.selection
        key, is_long = selection.class_key, len(selection.teams) > _MAX_UNDELAYED_TEAMS
        # The comparison holds the GIL. A long one is delayed, so that the window repaints first.
        delay = _COMPARISON_DELAY_SECONDS * (is_long and not self._task.get_result(key))
        compare = partial(_compare_teams, selection.experiment, key.teams, key.section, delay)
        self._task.request_result(key, compare, 0 if is_long else _SYNC_TIMEOUT_SECONDS)
        self._update_widgets()

    def _update_widgets(self) -> None:
        selection, team = self.context.selection, self.context.selection.team
        team = team or next(iter(selection.teams), None)  # there is no current team if all are on phones
        result = self._task.get_result(selection.class_key)
        if not (team and result and result[0].summaries):
            headline = gettext("Comparing the teams…") if team else gettext("No teams yet")
            hint = (
                "" if team else gettext("Type a roll to start a team, or paste or import the class’s rolls.")
            )
            self.verdict_box.show_verdict(VerdictLevel.TOO_FEW, headline, hint)
            self.table_section.hide()
            self.set_figure(None)
            return
        comparison, sections, scale = result
        self.table_section.show()
        self.table.settings = self.context.lab.settings
        self.table.set_teams(comparison.summaries)
        # Unless a team is shown, the buttons would act on a team that the user has not selected.
        for button in self._team_buttons:
            button.setEnabled(selection.is_team_shown)
        self.rename_button.setEnabled(selection.is_team_shown and len(selection.selected_teams) == 1)
        self.pool_button.setText(
            gettext("Put back") if self._commands.is_left_out() else gettext("Leave out")
        )
        self.compare_button.setVisible(len(selection.teams) > 1)
        self.total_label.setText(_describe_pool(comparison))
        self._update_figure(comparison, sections, scale)
        self.compare_button.setText(gettext("Hide plots") if self.figure else gettext("Compare"))
        text = describe_comparison(comparison)
        self.verdict_box.show_verdict(text.level, text.headline, "" if self.figure else text.explanation)

    def _update_figure(
        self, comparison: TeamComparison, sections: SectionComparison, scale: CommonScale
    ) -> None:
        shows_teams = self.context.selection.data_set.kind in (DataSetKind.TEAM, DataSetKind.CLASS)
        if not (self._is_figure_enabled and shows_teams and len(self.context.selection.teams) > 1):
            self.set_figure(None)
            return
        current_row = max(self.table.currentIndex().row(), 0)
        self._comparison_view.set_teams(comparison, sections, scale, self.table.summaries, current_row)
        self.set_figure(self._comparison_view)

    @cached_property
    def _comparison_view(self) -> TeamComparisonView:
        view = TeamComparisonView(self.context)
        view.page_changed.connect(self._update_widgets)
        return view

    def _toggle_figure(self) -> None:
        self._is_figure_enabled = not self.figure
        if self._is_figure_enabled and not self.context.selection.is_team_shown:
            self.context.selection.select_class(self.context.selection.section)
        self._update_widgets()

    def _populate_menu(self, menu: QMenu, _row: int) -> None:
        pool_label = gettext("Put Back") if self._commands.is_left_out() else gettext("Leave Out")
        for label, button in zip(
            (gettext("Rename"), pool_label, gettext("Remove")), self._team_buttons, strict=True
        ):
            menu.addAction(label, button.click).setEnabled(button.isEnabled())
        assign_action = menu.addAction(gettext("Assign to Section…"), self._commands.assign_section)
        assign_action.setEnabled(self.context.selection.is_team_shown)
        menu.addSeparator()
        self.table.add_sort_menu(menu)

    def _remove_teams(self) -> None:
        """Remove the selected teams, and select the next remaining row or else the previous one."""
        summaries, row = self.table.summaries, self.table.currentIndex().row()
        self._commands.remove_teams()
        remaining_ids = {team.id for team in self.context.selection.teams}
        for summary in (*summaries[row + 1 :], *reversed(summaries[:row])):
            if summary.team.id in remaining_ids:
                self.context.selection.select_team(summary.team.id)
                return


def _compare_teams(
    experiment: Experiment, teams: Roster, section: str | None, delay_seconds: float
) -> _Result:
    sleep(delay_seconds)
    return (
        TeamComparison.from_teams(experiment, teams, section).compute_cached_values(),
        SectionComparison.from_teams(experiment, teams),
        CommonScale.from_teams(experiment, teams),
    )


def _describe_pool(comparison: TeamComparison) -> str:
    pooled = comparison.pooled
    text = gettext("Pooled: {trials} from {teams}.").format(
        trials=format_trial_count(pooled.experiment, pooled.trial_count),
        teams=format_team_count(len(pooled.teams)),
    )
    if comparison.section is not None:
        text = f"{get_section_title(comparison.section)}. {text}"
    is_any_left_out = len(comparison.summaries) > len(pooled.teams)
    return f"{text} {gettext('A bracketed N is left out.')}" if is_any_left_out else text
