"""The card in which real rolls are typed."""

from typing import override

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from dicelab.experiments.experiment import Experiment
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.gui.state.roll_entry_controller import RollEntryController
from dicelab.gui.widgets.controls import (
    ALIGN_LEFT,
    ENTER_KEYS,
    announce_text,
    create_button,
    create_card,
    create_column,
    create_label,
    create_wrapping_row,
    set_accessible_name,
    set_optional_text,
    set_role,
)
from dicelab.gui.widgets.fitted_text import NoteLabel, NumberLabel
from dicelab.gui.widgets.line_edit import FittedLineEdit
from dicelab.gui.widgets.segmented_control import SegmentedControl
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import format_count, format_plural, gettext, ngettext
from dicelab.lab.roll_entry import ENTER, FaceEntry, RollEntry, accepts_joined_faces, has_single_digit_faces
from dicelab.lab.rolls import Team
from dicelab.presentation.formatting import format_progress

_RECENT_ROLL_COUNT = 8
_ERROR_HIGHLIGHT_ROLL_COUNT = 3  # skipped input stays red for this many rolls
_MAX_PLACEHOLDER_COUNT = 12
_MAX_TEAM_NAME_WIDTH = 120  # pixels, at text scale 1
_MAX_QUOTED_LENGTH = 20


def get_typed_text(event: QKeyEvent) -> str:
    """Return the characters that `event` types on any keyboard layout. A shortcut types none."""
    alt_gr = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier  # as Windows reports it
    modifiers = event.modifiers() & (alt_gr | Qt.KeyboardModifier.MetaModifier)
    return event.text() if event.text().isprintable() and (not modifiers or modifiers == alt_gr) else ""


class RollEntryField(FittedLineEdit):
    """Displays the controller's text and forwards keys to it, so the text can change only at its end."""

    focus_released = Signal()

    def __init__(self, controller: RollEntryController) -> None:
        super().__init__(gettext("Type real rolls"), "entry")
        self.setAcceptDrops(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._controller = controller

    @override
    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ShortcutOverride:  # the window handles undo, paste and Ctrl+D
            event.ignore()
            return True
        return super().event(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS or event.text() == ENTER:
            self._controller.type_character(ENTER)
        elif event.key() == Qt.Key.Key_Backspace:
            self._controller.delete_backward(is_auto_repeat=event.isAutoRepeat())
        elif event.key() == Qt.Key.Key_Escape:
            self.focus_released.emit()
        else:
            self._type_text(get_typed_text(event))

    @override
    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._type_text(event.commitString())

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.end(False)  # not calling the base class also disables middle-click paste

    def _type_text(self, text: str) -> None:
        for character in text:
            self._controller.type_character(character)


class EntryCard(Panel):
    rename_requested = Signal()
    print_requested = Signal()
    hand_in_requested = Signal()

    def __init__(self, context: AppContext) -> None:
        super().__init__(context, context.roll_entry.input_changed)
        self._controller = controller = context.roll_entry
        self.field = RollEntryField(controller)
        self.counter = NoteLabel()
        self.recent_label = NumberLabel("", ALIGN_LEFT)
        self.error_label = create_label(role="small_error", wrap=True)
        self._goal_bar = set_accessible_name(QProgressBar(textVisible=False), gettext("Progress to the goal"))
        self._mode_control = SegmentedControl(gettext("Typing mode"), self._select_mode, "small", spacing=3)
        self._undo_button = create_button(gettext("Undo"), controller.undo_edit, "link", gettext("Ctrl+Z"))
        self._goal_links = QWidget()  # shown once the team has reached its goal
        self._goal_links.setLayout(
            create_wrapping_row(
                create_button(gettext("Name the team"), self.rename_requested.emit, "link"),
                None,
                # Translators: A verb.
                create_button(gettext("Print"), self.print_requested.emit, "link"),
                None,
                # Translators: A short link that copies the team’s rolls for the teacher.
                create_button(gettext("Hand in"), self.hand_in_requested.emit, "link"),
                spacing=2,
            )
        )
        card = create_card(
            create_wrapping_row(create_label(gettext("Type real rolls"), "title"), self.counter),
            self.field,
            self._goal_bar,
            self.recent_label,
            self.error_label,
            self._goal_links,
            create_wrapping_row(self._mode_control, None, self._undo_button),
            spacing=5,
        )
        self.setLayout(create_column(card))
        self.field.focus_released.connect(controller.dismiss_skipped_text)
        controller.announcement_requested.connect(self._announce_text)

    @override
    def refresh_view(self) -> None:
        context, entry = self.context, self._controller.entry
        experiment, team = context.selection.experiment, context.selection.team
        enters_faces = isinstance(entry, FaceEntry)
        modes = [(gettext("Results"), False), (gettext("Each die"), True)]
        self._mode_control.set_options(modes, enters_faces)
        self._mode_control.setVisible(experiment.is_single_throw)
        self._undo_button.setEnabled(bool(context.lab.next_undo or self._controller.has_input))
        is_rejected = bool(entry.error_message) and not entry.pending_text
        self.field.setText(entry.rejected_text if is_rejected else _format_pending_text(entry))
        if is_rejected:  # a digit replaces all of it, and one Backspace deletes all of it
            self.field.selectAll()
        set_role(self.field, "error" if is_rejected else "entry")
        self.field.setPlaceholderText(_get_prompt(experiment, enters_faces))
        goal = context.lab.settings.target_roll_count
        has_reached_goal = team is not None and team.rolls.trial_count >= goal
        self._update_error(entry, has_reached_goal)
        self._update_progress(team, goal)
        self._goal_links.setVisible(
            has_reached_goal and context.selection.is_team_shown and not context.view_options.is_presenting
        )

    def _update_error(self, entry: RollEntry, has_reached_goal: bool) -> None:
        text = ""
        if entry.error_message:
            template = (
                gettext("“{text}” was not recorded. {reason} Press Enter to continue.")
                if isinstance(entry, FaceEntry) and entry.is_blocked
                else gettext("“{text}” was not recorded. {reason}")
            )
            text = template.format(text=entry.rejected_text[-_MAX_QUOTED_LENGTH:], reason=entry.error_message)
        elif entry.skipped_text and not has_reached_goal:  # a user who is watching the dice sees it later
            count = entry.rolls_since_skip
            text = entry.experiment.select_by_unit(
                roll=ngettext(
                    "Not recorded: “{text}”, {count} roll ago.",
                    "Not recorded: “{text}”, {count} rolls ago.",
                    count,
                ),
                game=ngettext(
                    "Not recorded: “{text}”, {count} game ago.",
                    "Not recorded: “{text}”, {count} games ago.",
                    count,
                ),
            ).format(text=entry.skipped_text[-_MAX_QUOTED_LENGTH:], count=format_count(count))
        is_highlighted = entry.error_message or entry.rolls_since_skip <= _ERROR_HIGHLIGHT_ROLL_COUNT
        set_role(self.error_label, "small_error" if is_highlighted else "small")
        set_optional_text(self.error_label, text)
        self.recent_label.setVisible(not entry.error_message)

    def _update_progress(self, team: Team | None, goal: int) -> None:
        count = team.rolls.trial_count if team else 0
        progress = " · " + format_progress(count, goal)
        metrics = self.counter.fontMetrics()
        name_width = theme.scale_pixels(_MAX_TEAM_NAME_WIDTH)
        self.counter.setText(
            metrics.elidedText(team.display_name, Qt.TextElideMode.ElideRight, name_width) + progress
            if team
            else ""
        )
        self._goal_bar.setValue(min(100 * count // goal, 100))
        recent = team.rolls.outcomes[-_RECENT_ROLL_COUNT:].tolist() if team and team.rolls.is_ordered else []
        self.recent_label.setText(
            "… " * (len(recent) < count) + "  ".join(map(str, recent)) if recent else ""
        )

    def _select_mode(self, enters_faces: bool) -> None:
        if enters_faces != isinstance(self._controller.entry, FaceEntry):
            self._controller.toggle_entry_mode()
        self.field.setFocus()

    def _announce_text(self, text: str) -> None:
        announce_text(self.field, text)


def _format_pending_text(entry: RollEntry) -> str:
    """Return the half-typed text, followed by a placeholder for each die that is still missing."""
    if not isinstance(entry, FaceEntry) or not entry.pending_text:
        return entry.pending_text
    dice_count, typed_count = entry.experiment.dice_count, len(entry.faces) + bool(entry.digits)
    if dice_count <= _MAX_PLACEHOLDER_COUNT:
        return entry.pending_text + " _" * (dice_count - typed_count)
    return f"{entry.pending_text}  ({format_progress(typed_count, dice_count)})"


def _get_prompt(experiment: Experiment, enters_faces: bool) -> str:
    dice_count = experiment.dice_count
    if enters_faces and not has_single_digit_faces(experiment):
        return gettext("Each die, then Space")
    if enters_faces and all(die.is_coin for die in experiment.die_kinds):
        return gettext("Each coin: 1 heads, 0 tails")
    if enters_faces and dice_count <= _MAX_PLACEHOLDER_COUNT:
        # Translators: {placeholders} is “_ _”, one for each die.
        return gettext("Each die: {placeholders}").format(placeholders=" ".join("_" * dice_count))
    if enters_faces:
        return format_plural("Each die: {count} key", "Each die: {count} keys", dice_count)
    has_example_faces = all(die.is_standard and die.side_count >= 4 for die in experiment.die_kinds)
    if accepts_joined_faces(experiment) and dice_count == 2 and has_example_faces:
        return gettext("{outcome}  or  3+4, then Enter").format(
            outcome=experiment.create_trial((3, 4)).outcome
        )
    return gettext("Each result, then Enter")
