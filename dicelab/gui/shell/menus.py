"""The table of all commands, with their IDs, labels, shortcuts and enabled states."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QKeySequence

from dicelab.experiments import TOPICS
from dicelab.gui.collect.controller import CollectController
from dicelab.gui.document.controller import DocumentController
from dicelab.gui.shell.actions import Command, MenuItem, Submenu
from dicelab.gui.shell.language import populate_language_menu
from dicelab.gui.shell.report_commands import ReportCommands
from dicelab.gui.shell.side_panels import PANEL_SPECS
from dicelab.gui.shell.window_commands import WindowCommands
from dicelab.gui.simulation.simulation_card import BATCH_SIZES
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.selection import PanelId
from dicelab.gui.state.simulation_controller import MAX_SPEED
from dicelab.gui.teams.commands import TeamCommands
from dicelab.gui.transfer.commands import TransferCommands
from dicelab.i18n import format_count, gettext
from dicelab.presentation.experiment_text import get_topic_title

_SPEED_STEP = 10


@dataclass(frozen=True)
class MenuTable:
    context: AppContext
    window: WindowCommands
    document: DocumentController
    transfer: TransferCommands
    report: ReportCommands
    teams: TeamCommands
    collector: CollectController

    def build_menus(self) -> dict[str, list[MenuItem]]:
        return {
            gettext("&File"): self._build_file_menu(),
            gettext("&Edit"): self._build_edit_menu(),
            gettext("&Simulate"): self._build_simulate_menu(),
            gettext("&Teams"): self._build_teams_menu(),
            gettext("&View"): self._build_view_menu(),
            gettext("&Help"): [
                Command("help.manual", gettext("Manual and Keys"), self.window.show_help, ("F1",)),
                Command("help.about", gettext("About Dice Lab"), self.window.show_about),
            ],
        }

    def _build_file_menu(self) -> list[MenuItem]:
        document, transfer, selection = self.document, self.transfer, self.context.selection
        return [
            Command("file.new", gettext("New"), document.start_new_lab, ("Ctrl+N",)),
            Command("file.new_class", gettext("New Class"), document.start_new_class, ("Ctrl+Shift+N",)),
            Command("file.open", gettext("Open…"), document.open_lab, ("Ctrl+O",)),
            Submenu(gettext("Open Recent"), document.populate_recent_menu),
            Command(
                "file.open_example", gettext("Open Example: Wolf’s 20,000 Throws"), self.window.show_example
            ),
            Command("file.save", gettext("Save"), document.save_lab, ("Ctrl+S",)),
            Command("file.save_as", gettext("Save As…"), document.save_lab_as, ("Ctrl+Shift+S",)),
            Command("file.save_template", gettext("Save as Template…"), document.save_template),
            None,
            Command("file.import", gettext("Import Rolls…"), transfer.import_files, ("Ctrl+I",)),
            Command(
                "file.export",
                gettext("Export Rolls…"),
                transfer.export_rolls,
                is_enabled=lambda: selection.data_set.trial_count,
            ),
            None,
            Command(
                "file.save_report", gettext("Save Report as PDF…"), self.report.save_report, ("Ctrl+Shift+P",)
            ),
            Command("file.print_report", gettext("Print Report…"), self.report.print_report, ("Ctrl+P",)),
            Command(
                "file.print_teams",
                gettext("Print All Teams to PDF…"),
                self.report.save_team_reports,
                is_enabled=lambda: selection.teams,
            ),
            Command("file.save_worksheet", gettext("Save Worksheet…"), self.report.save_worksheet),
            Command(
                "file.save_answer_key",
                gettext("Save Answer Key…"),
                partial(self.report.save_worksheet, with_answers=True),
            ),
            Command("file.save_histogram", gettext("Save Histogram…"), transfer.save_histogram),
            None,
            Command("file.quit", gettext("Quit"), self.window.close_window, ("Ctrl+Q",)),
        ]

    def _build_edit_menu(self) -> list[MenuItem]:
        lab, entry, transfer = self.context.lab, self.context.roll_entry, self.transfer
        redo_key, paste_key = QKeySequence.StandardKey.Redo, QKeySequence.StandardKey.Paste
        return [
            Command(
                "edit.undo",
                gettext("Undo"),
                entry.undo_edit,
                ("Ctrl+Z",),
                is_enabled=lambda: lab.next_undo or entry.has_input,
            ),
            Command(
                "edit.redo",
                gettext("Redo"),
                self.context.commands.redo_edit,
                (redo_key,),
                is_enabled=lambda: lab.next_redo,
            ),
            None,
            Command("edit.paste", gettext("Paste Rolls or Teams"), transfer.paste_rolls, (paste_key,)),
            Command(
                "edit.copy_statistics",
                gettext("Copy Statistics"),
                transfer.copy_statistics,
                ("Ctrl+Shift+C",),
            ),
            Command("edit.copy_script", gettext("Copy as Python"), transfer.copy_script),
            Command("edit.copy_histogram", gettext("Copy Histogram"), transfer.copy_histogram),
            None,
            Command(
                "edit.entry_mode",
                gettext("Switch Between Results and Each Die"),
                entry.toggle_entry_mode,
                ("Ctrl+D",),
            ),
        ]

    def _build_simulate_menu(self) -> list[MenuItem]:
        lab, simulator = self.context.lab, self.context.simulator
        return [
            Command(
                "simulate.roll", gettext("Roll Once"), simulator.roll_once, ("Ctrl+R",), auto_repeat=True
            ),
            Command(
                "simulate.run",
                gettext("Run or Pause"),
                simulator.toggle_running,
                ("Ctrl+Return", "Ctrl+Enter"),
            ),
            *(
                Command(
                    f"simulate.add_{size}",
                    gettext("Add {count}").format(count=format_count(size)),
                    partial(simulator.add_trials, size),
                    (f"F{number}",),
                )
                for number, size in enumerate(BATCH_SIZES, 6)
            ),
            None,
            Command(
                "simulate.faster",
                gettext("Faster"),
                partial(simulator.step_speed, _SPEED_STEP),
                ("Ctrl+Up",),
                is_enabled=lambda: lab.settings.speed < MAX_SPEED,
                auto_repeat=True,
            ),
            Command(
                "simulate.slower",
                gettext("Slower"),
                partial(simulator.step_speed, -_SPEED_STEP),
                ("Ctrl+Down",),
                is_enabled=lambda: lab.settings.speed > 0,
                auto_repeat=True,
            ),
            Command("simulate.reset", gettext("Reset"), simulator.restart_simulation, ("Ctrl+Shift+R",)),
        ]

    def _build_teams_menu(self) -> list[MenuItem]:
        teams, selection, lab = self.teams, self.context.selection, self.context.lab
        team_command = partial(Command, is_enabled=lambda: selection.teams)
        select = teams.select_adjacent_data_set
        return [
            Command("teams.add", gettext("New Team"), self.context.commands.add_team, ("Ctrl+T",)),
            team_command("teams.rename", gettext("Rename Team…"), teams.rename_team, ("Ctrl+Shift+T",)),
            team_command(
                "teams.leave_out",
                gettext("Leave Out of the Pool"),
                teams.toggle_pooled,
                is_checked=teams.is_left_out,
            ),
            team_command("teams.assign_section", gettext("Assign to Section…"), teams.assign_section),
            team_command("teams.remove", gettext("Remove Team"), teams.remove_teams),
            Command("teams.set_goal", gettext("Set Goal…"), teams.set_goal),
            Command(
                "teams.self_check",
                gettext("Try First, Then Check"),
                lambda: lab.update_settings(self_check_enabled=not lab.settings.self_check_enabled),
                is_checked=lambda: lab.settings.self_check_enabled,
            ),
            None,
            *self._build_collect_commands(),
            None,
            team_command(
                "teams.hand_in",
                gettext("Copy for Instructor"),
                self.transfer.copy_hand_in_lines,
                ("Ctrl+Shift+I",),
            ),
            None,
            Command(
                "teams.next", gettext("Next Data Set"), partial(select, 1), ("Ctrl+Right",), auto_repeat=True
            ),
            Command(
                "teams.previous",
                gettext("Previous Data Set"),
                partial(select, -1),
                ("Ctrl+Left",),
                auto_repeat=True,
            ),
        ]

    def _build_collect_commands(self) -> list[Command]:
        collector = self.collector
        return [
            Command(
                "teams.collect", gettext("Collect from Phones"), collector.start_collecting, ("Ctrl+Shift+K",)
            ),
            Command(
                "teams.close_joining",
                gettext("Close Joining"),
                collector.toggle_joining,
                is_checked=collector.is_joining_closed,
                is_enabled=lambda: collector.service,
            ),
            Command(
                "teams.release",
                gettext("Move Team to Another Phone"),
                collector.release_team,
                is_enabled=collector.can_release_team,
            ),
            Command(
                "teams.stop_collecting",
                gettext("Stop Collecting"),
                collector.stop_collecting,
                is_enabled=lambda: collector.active_experiment,
            ),
        ]

    def _build_view_menu(self) -> list[MenuItem]:
        window, options, selection = self.window, self.context.view_options, self.context.selection
        preferences = window.preferences
        return [
            *(
                Command(
                    f"topic.{topic.key}",
                    get_topic_title(topic),
                    partial(selection.select_topic, topic),
                    (f"Ctrl+{number}",),
                )
                for number, topic in enumerate(TOPICS, 1)
            ),
            None,
            *(self._build_panel_command(panel, number) for number, panel in enumerate(PanelId, 1)),
            None,
            Command("view.event", gettext("Choose Event…"), window.event_edit_requested.emit, ("Ctrl+K",)),
            Command(
                "view.running_proportion",
                gettext("Running Proportion of the Event"),
                window.toggle_running_proportion,
                ("Ctrl+G",),
                is_checked=lambda: options.plots_proportion and bool(self.context.displayed_event),
            ),
            Command(
                "view.cumulative",
                gettext("Exactly, At Least or At Most"),
                window.cycle_cumulative_mode,
                ("Ctrl+U",),
            ),
            None,
            Command(
                "view.present",
                gettext("Presenter Mode"),
                window.toggle_presenting,
                ("F5", "Shift+F5"),
                is_checked=lambda: options.is_presenting,
            ),
            Command(
                "view.hide_exact",
                gettext("Hide Exact Values"),
                lambda: options.set_hide_exact(not options.hide_exact),
                ("Ctrl+E",),
                is_checked=lambda: options.hide_exact,
            ),
            Command(
                "view.whiskers",
                gettext("Show Whiskers"),
                lambda: options.set_show_whiskers(not options.show_whiskers),
                is_checked=lambda: options.show_whiskers,
            ),
            Command(
                "view.animate",
                gettext("Animate Dice"),
                window.toggle_animation,
                is_checked=lambda: preferences.animation_enabled,
            ),
            Command(
                "view.dark_theme",
                gettext("Dark Theme"),
                preferences.toggle_dark_theme,
                is_checked=lambda: preferences.is_dark_theme,
            ),
            Command(
                "view.larger_text",
                gettext("Larger Text"),
                partial(window.step_text_scale, 1),
                ("Ctrl++", "Ctrl+="),
            ),
            Command(
                "view.smaller_text", gettext("Smaller Text"), partial(window.step_text_scale, -1), ("Ctrl+-",)
            ),
            Submenu(gettext("Language"), partial(populate_language_menu, self.context.notify)),
        ]

    def _build_panel_command(self, panel: PanelId, number: int) -> Command:
        return Command(
            f"panel.{panel}",
            gettext(PANEL_SPECS[panel].menu_label),
            partial(self.window.toggle_panel, panel),
            (f"Alt+{number}", "Ctrl+L") if panel is PanelId.LESSON else (f"Alt+{number}",),
            is_enabled=lambda: panel in self.context.selection.available_panels,
        )
