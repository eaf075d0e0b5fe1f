"""The main window's tray, which shows the latest trial of the selected data set."""

from typing import override

from dicelab.experiments.trial import DiceFrame, Trial
from dicelab.gui.dice.painting import BLANK_FACE
from dicelab.gui.dice.tray import DiceTray
from dicelab.gui.state.context import AppContext
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import format_count, gettext
from dicelab.lab.data_set import DataSetKind
from dicelab.lab.roll_entry import FaceEntry
from dicelab.presentation.experiment_text import add_captions, get_outcome_name
from dicelab.presentation.formatting import format_labeled_value, format_progress


class LatestTrialTray(DiceTray):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        context.latest_trial.thrown.connect(self._show_trial)
        context.roll_entry.input_changed.connect(self._show_latest_trial)
        self._show_latest_trial()

    @property
    @override
    def background_color(self) -> str:
        return theme.colors.window

    def _show_latest_trial(self) -> None:
        if not self.is_animating:
            self._show_trial(self._context.latest_trial.trial, 0)

    def _show_trial(self, trial: Trial | None, seconds: float) -> None:
        selection, entry = self._context.selection, self._context.roll_entry.entry
        experiment, data_set = selection.experiment, selection.data_set
        typed_faces = entry.faces if isinstance(entry, FaceEntry) and selection.is_team_shown else []
        blank_faces = [BLANK_FACE] * (experiment.dice_count - len(typed_faces))
        if typed_faces:
            caption = format_progress(len(typed_faces), experiment.dice_count)
            self.play_frames(experiment, [DiceFrame((*typed_faces, *blank_faces), caption)])
        elif trial and trial.frames:
            self.play_frames(experiment, add_captions(experiment, trial).frames, seconds)
        elif trial:
            caption = format_labeled_value(get_outcome_name(experiment), format_count(trial.outcome))
            self.play_frames(experiment, [DiceFrame((), caption)], seconds)
        elif data_set.trial_count and not data_set.simulation:  # no single roll is the latest
            caption = gettext("Whole class") if data_set.kind is DataSetKind.CLASS else gettext("A tally")
            self.play_frames(experiment, [DiceFrame((), caption)])
        else:
            self.play_frames(experiment, [DiceFrame(tuple(blank_faces), "")])
