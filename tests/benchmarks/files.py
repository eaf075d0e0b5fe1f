"""The longest stall of imports, exports, reports and worksheets."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from dicelab import limits
from dicelab.experiments import create_experiment
from dicelab.gui.report.preview import PrintPreviewDialog
from dicelab.gui.transfer.import_dialog import ImportDialog
from dicelab.lab.editor import LabState
from tests.benchmarks.driver import open_driver
from tests.benchmarks.features import AUTOSAVE_SECONDS
from tests.benchmarks.samples import create_teams, write_roll_file

_MAX_PRINTED_TEAM_COUNT = 120


def measure_files():
    """CSV files with two faces and their sum in each row. The value is the longest stall."""
    with open_driver() as driver:
        window, measure = driver.window, driver.measure_actions
        for file_count, row_count in (12, 36), (120, 36), (1, 360), (1, 1_000_000):
            name = f"{file_count} × {row_count:,} rows"
            paths = [write_roll_file(driver.directory, row_count, seed) for seed in range(file_count)]
            driver.run_action(partial(driver.context.lab.load_state, LabState()))
            yield measure(f"{name}: import", partial(window.transfer.import_paths, paths))
            if dialog := window.findChild(ImportDialog):
                yield measure(f"{name}: accept the preview", dialog.accept)
            assert driver.context.selection.data_set.trial_count == file_count * row_count
            yield driver.measure_commands(f"{name}: undo and redo", "edit.undo", "edit.redo")
            yield driver.measure_saving(f"{name}: export", "file.export", "rolls.csv")
        yield driver.measure_keys(f"{name}: autosave", "7\n", min_seconds=AUTOSAVE_SECONDS)
        yield driver.measure_panels(f"{name}: each panel")
        yield driver.measure_commands(f"{name}: copy as Python", "edit.copy_script")
        yield driver.measure_saving(f"{name}: save the histogram", "file.save_histogram", "plot.png")
        yield driver.measure_saving(f"{name}: report", "file.save_report", "team.pdf")
        yield driver.measure_saving(f"{name}: save", "file.save_as", "lab.dicelab")
        yield measure(f"{name}: open", partial(window.document.open_path, driver.directory / "lab.dicelab"))


def measure_reports():
    """PDF files and the print preview, for teams of 36 rolls. The value is the longest stall."""
    with open_driver() as driver:
        measure, experiment = driver.measure_saving, driver.context.selection.experiment
        preview_timer = QTimer(interval=50, timeout=_close_print_preview)
        preview_timer.start()
        for team_count in 1, 12, _MAX_PRINTED_TEAM_COUNT, limits.MAX_TEAMS:
            name = f"A class of {team_count:,}"
            driver.run_action(partial(driver.set_teams, create_teams(experiment, team_count, 36)))
            yield measure(f"{name}: report", "file.save_report", "class.pdf")
            yield driver.measure_commands(f"{name}: print preview", "file.print_report")
            if 1 < team_count <= _MAX_PRINTED_TEAM_COUNT:
                yield measure(f"{name}: print all teams", "file.print_teams", "teams.pdf")
        for dice_count in 2, 20:
            driver.select_experiment(create_experiment("sum", dice_count))
            yield measure(f"{dice_count} dice: worksheet", "file.save_worksheet", "worksheet.pdf")
            yield measure(f"{dice_count} dice: answer key", "file.save_answer_key", "answers.pdf")


def _close_print_preview():
    if isinstance(dialog := QApplication.activeModalWidget(), PrintPreviewDialog):
        dialog.reject()
