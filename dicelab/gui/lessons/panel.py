"""The Lesson panel: shows one step at a time, and supplies its figures to the workspace."""

from collections.abc import Callable
from functools import partial
from typing import override

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QSizePolicy, QWidget

from dicelab.gui.charts.export import set_export_caption
from dicelab.gui.lessons.figure_stack import FigureStack
from dicelab.gui.lessons.question_box import QuestionBox
from dicelab.gui.lessons.race_view import RaceView
from dicelab.gui.lessons.tab_adapter import LessonTabAdapter
from dicelab.gui.lessons.text_pane import LessonTextPane
from dicelab.gui.state.context import AppContext
from dicelab.gui.state.panel import Panel
from dicelab.gui.state.selection import PanelId
from dicelab.gui.widgets.background_task import BackgroundTask
from dicelab.gui.widgets.combo_box import create_combo_box
from dicelab.gui.widgets.controls import (
    ALIGN_CENTER,
    announce_text,
    create_button,
    create_column,
    create_label,
    create_wrapping_row,
    set_role,
)
from dicelab.gui.widgets.dice_editor import DiceEditor
from dicelab.gui.widgets.fitted_text import NoteLabel
from dicelab.gui.widgets.focus_ring import NO_FOCUS_RING_PROPERTY
from dicelab.i18n import gettext
from dicelab.lessons import has_lesson, load_lesson
from dicelab.lessons.step import StepContent
from dicelab.lessons.step_state import StepState
lazy from dicelab.lessons.tenzi import RACE_STEP

_REVEAL_GROWTH_SECONDS = 3
_RACE_KEYS = Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right


class LessonPanel(Panel):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._states: dict[str, StepState] = {}  # by topic key
        self.state = StepState((), 0)
        self._content_key: object = None  # the inputs of the latest content task
        self._announced: tuple[StepState, bool] | None = None  # a state, and whether it had content
        self._queued_input: list[Callable[[], object]] = []  # received while the state had no content
        self._content_task = BackgroundTask(self)
        self._tab = LessonTabAdapter(context)
        self.figure_stack = FigureStack(context, self)
        set_export_caption(self.figure_stack, lambda: gettext(self.state.step.title))
        self.setProperty(NO_FOCUS_RING_PROPERTY, True)
        self._create_widgets()
        # Deferred, because the window moves the focus after it has changed mode.
        context.view_options.presenting_changed.connect(lambda: QTimer.singleShot(0, self, self._focus_input))

    def go_forward(self) -> None:
        """Perform the next action: set up the tab, reveal the answer, run the race, or open the next step."""
        state, race_view = self.state, self._race_view
        if not state.content:
            self._queued_input.append(self.go_forward)
        elif not state.is_prepared:
            self._prepare_tab()
        elif state.pending_question:
            self._reveal_answer()
        elif race_view and not race_view.shows_winner:
            race_view.advance_race()
        elif not state.is_last:
            self._open_next_step()

    def go_back(self) -> None:
        if self.state.index:
            self._navigate_to(self.state.restore_previous(self.context.generate_seed()))

    def open_step(self, index: int, previous: StepState | None = None) -> None:
        """Open step `index` with a new seed and an unanswered question."""
        self._set_state(StepState(self.state.steps, self.context.generate_seed(), index, previous))

    def show_race(self) -> None:
        """Open the race step. The Tenzi tab must be selected."""
        self.refresh_view()
        if self.state.step is not RACE_STEP:
            self.open_step(self.state.steps.index(RACE_STEP))
        self._focus_input()

    @override
    def refresh_view(self) -> None:
        selection, topic = self.context.selection, self.context.selection.topic
        if topic.key not in self._states:
            if not has_lesson(topic):
                return
            self._states[topic.key] = StepState(load_lesson(topic), self.context.generate_seed())
        state = self._states[topic.key]
        if state is not self.state:
            self._enter_state(state)
        precondition = state.precondition
        if not state.is_prepared and (not precondition or precondition.is_satisfied(selection.simulation)):
            state.is_prepared = True
            if precondition:
                self._tab.select_event(precondition)
        content_key = selection.experiment, state.seed, state.step.follows_rolls and selection.data_set
        if content_key != self._content_key:
            self._content_key = content_key
            task = partial(state.step.build_content, self._tab.create_lesson_context(state.seed))
            self._content_task.submit_task(task, self._receive_content)
        self._update_widgets()

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._announced, self._queued_input = None, []
            self._tab.set_exact_hidden(False)
            self.context.view_options.set_overlay_series()

    @override
    def handle_window_key(self, event: QKeyEvent) -> bool:
        """Take the keys that are input for the step, before the window enters them as real rolls."""
        key, text = event.key(), event.text()
        if key == Qt.Key.Key_Escape or isinstance(QApplication.focusWidget(), QLineEdit):
            return False
        is_guarded_digit = self.context.roll_entry.is_roll_prefix(text) and self._guards_digits
        if (text and not self.state.content) or (self._race_view and (text.isdecimal() or key in _RACE_KEYS)):
            self._forward_key(key, text, event.isAutoRepeat())
        elif is_guarded_digit and self.state.pending_question:
            self._forward_key(key, text)
        elif is_guarded_digit:
            self.context.notify(gettext("This step takes no number. To type real rolls, close the lesson."))
        else:
            return False
        return True

    def _create_widgets(self) -> None:
        self.step_selector = create_combo_box(gettext("Lesson step"), self.open_step)
        self.step_selector.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.step_selector.setMaxVisibleItems(20)
        self.step_selector.setStyleSheet("font-weight: 600")
        self.question_box = QuestionBox(self._confirm_prediction)
        self.reroll_button = create_button("", self._reroll_step, "link")
        self.fairness_button = create_button(gettext("Test the rolls"), self._open_fairness_panel, "link")
        self._repeat_setup_button = create_button(gettext("Set up again"), self._prepare_tab, "link")
        links = create_wrapping_row(self.reroll_button, self.fairness_button, self._repeat_setup_button, None)
        self.changes_label = create_label(role="small", wrap=True)
        self.text_pane = LessonTextPane(self.question_box, links, None, self.changes_label)
        self.text_pane.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.back_button = create_button(gettext("Back"), self.go_back, "", gettext("Page Up"))
        self._position_label = NoteLabel(ALIGN_CENTER)
        # Translators: The name of a key, as printed on keyboards in this language.
        self.action_button = create_button("", self.go_forward, "primary", gettext("Page Down"))
        self.next_button = create_button(gettext("Next"), self._open_next_step)
        buttons = create_wrapping_row(
            self.back_button, self._position_label, self.action_button, self.next_button
        )
        self.dice_editor = DiceEditor()  # for presenter mode, which hides the tab's own editor
        self.dice_editor.counts_changed.connect(self.context.selection.select_dice)
        self.dice_editor.value_rejected.connect(self.context.notify)
        self.dice_editor.focus_released.connect(self._focus_input)
        self.setLayout(create_column(self.step_selector, (self.text_pane, 1), self.dice_editor, buttons))

    @property
    def _race_view(self) -> RaceView | None:
        views = self.figure_stack.views if self.figure and self.state.content else ()
        return next((view for view in views if isinstance(view, RaceView)), None)

    @property
    def _input_widget(self) -> QWidget | None:
        return self.question_box.input_widget if self.state.pending_question else self._race_view

    @property
    def _guards_digits(self) -> bool:
        """Whether digits must not become real rolls: on a projector, they are late or early predictions."""
        return self.context.view_options.is_presenting and not self.state.step.accepts_rolls

    def _forward_key(self, key: int, text: str, is_repeat: bool = False) -> None:
        if not self.state.content:
            self._queued_input.append(partial(self._forward_key, key, text))
        elif widget := self._input_widget:
            widget.setFocus()
            modifiers = Qt.KeyboardModifier.NoModifier
            widget.keyPressEvent(QKeyEvent(QEvent.Type.KeyPress, key, modifiers, text, is_repeat))

    def _focus_input(self) -> None:
        """Move the focus to the step's input, or at least out of the roll entry field."""
        if self.isVisible() and (self._input_widget or self._guards_digits or not self.state.content):
            (self._input_widget or self).setFocus()

    def _open_next_step(self) -> None:
        self._navigate_to(self.state.create_next(self.context.generate_seed()))

    def _navigate_to(self, state: StepState) -> None:
        """Open `state`, and apply its precondition if that discards nothing of the user's."""
        precondition = state.precondition
        if (
            precondition
            and not precondition.is_satisfied(self.context.selection.simulation)
            and self._tab.can_apply_silently(precondition)
        ):
            self._tab.apply_precondition(precondition)
            state.is_prepared = True
        self._set_state(state)

    def _set_state(self, state: StepState) -> None:
        self._states[self.context.selection.topic.key] = state
        self.refresh_view()

    def _enter_state(self, state: StepState) -> None:
        if state.steps is not self.state.steps:
            self.step_selector.clear()
            self.step_selector.addItems(
                [f"{number}. {gettext(step.title)}" for number, step in enumerate(state.steps, 1)]
            )
        self.state, self._content_key, self._queued_input = state, None, []
        self.step_selector.setCurrentIndex(state.index)
        self.text_pane.reset_input()

    def _receive_content(self, content: StepContent) -> None:
        self.state.content = content
        if not self.isVisible():
            return
        was_loading, focused = self._announced == (self.state, False), QApplication.focusWidget()
        self._update_widgets()
        if was_loading and isinstance(focused, QLineEdit) and not self.isAncestorOf(focused):
            focused.setFocus()  # the user chose this field while the step was loading
        actions, self._queued_input = self._queued_input, []
        for action in actions:
            action()

    def _prepare_tab(self) -> None:
        self.state.is_prepared, self._announced = True, None
        if self.state.precondition:
            self._tab.apply_precondition(self.state.precondition)
        self.refresh_view()

    def _confirm_prediction(self) -> None:
        if not self.state.is_prepared:
            self._prepare_tab()
        self._reveal_answer()

    def _reveal_answer(self) -> None:
        state, question = self.state, self.state.pending_question
        if not question or (feedback := self.question_box.grade_input(question)) is None:
            return
        state.graded_question, state.feedback = question, feedback
        if state.step.reveal_precondition:
            self._tab.apply_precondition(state.step.reveal_precondition, _REVEAL_GROWTH_SECONDS)
        self.refresh_view()
        self._focus_input()
        announce_text(self, f"{question.answer}. {feedback} {question.explanation}")

    def _reroll_step(self) -> None:
        if self.state.step.reroll_resets_question:
            self.open_step(self.state.index, self.state.previous)
        else:
            self.state.seed = self.context.generate_seed()
            self.refresh_view()

    def _open_fairness_panel(self) -> None:
        selection = self.context.selection
        if selection.teams:
            selection.select_class()
        selection.select_panel(PanelId.FAIRNESS)

    def _update_widgets(self) -> None:
        state, content = self.state, self.state.content
        self._update_buttons(state)
        self._update_links(state)
        experiment = self.context.selection.pending_experiment
        is_presenting = self.context.view_options.is_presenting
        self.dice_editor.set_counts(experiment.dice_count, experiment.side_count)
        self.dice_editor.setVisible(is_presenting and state.step.follows_dice)
        self.text_pane.show_step(state, is_presenting=is_presenting)
        if content:
            self._update_tab(state, content)
        # Once per step, so that a refresh never takes the focus from another field.
        if (state, bool(content)) != self._announced:
            self._announced = state, bool(content)
            announce_text(self, f"{gettext(state.step.title)}. {self.text_pane.text_label.text()}")
            self._focus_input()

    def _update_buttons(self, state: StepState) -> None:
        if not state.is_prepared:
            # Translators: A button that prepares the dice for a lesson step.
            label, precondition = gettext("Set up"), state.precondition
        elif state.pending_question:
            label, precondition = gettext("Reveal"), state.step.reveal_precondition
        else:
            label, precondition = "", None
        self.action_button.setText(label)
        self.action_button.setVisible(bool(label))
        set_role(self.next_button, "" if label else "primary")
        self.next_button.setEnabled(not state.is_last)
        # The presenter's large text leaves space for three items in the row.
        self.next_button.setVisible(not (label and self.context.view_options.is_presenting))
        self.back_button.setEnabled(state.index > 0)
        self._position_label.setText(f"{state.index + 1}/{len(state.steps)}")
        changes = " ".join(self._tab.describe_changes(precondition)) if precondition else ""
        self.changes_label.setText(gettext("{button}: {changes}").format(button=label, changes=changes))
        self.changes_label.setVisible(bool(changes))

    def _update_links(self, state: StepState) -> None:
        step, experiment = state.step, self.context.selection.experiment
        is_answered = bool(state.content and not state.pending_question)
        self.reroll_button.setText(step.reroll_label and gettext(step.reroll_label))
        self.reroll_button.setVisible(bool(step.reroll_label) and is_answered)
        self.fairness_button.setVisible(
            step.links_to_fairness
            and is_answered
            and state.is_prepared
            and not self.context.view_options.is_presenting
        )
        precondition = step.precondition
        is_repeatable = precondition and (
            precondition.trial_count or precondition.resolve_experiment(experiment) != experiment
        )
        self._repeat_setup_button.setVisible(bool(state.is_prepared and is_repeatable))

    def _update_tab(self, state: StepState, content: StepContent) -> None:
        step, is_pending = state.step, state.pending_question is not None
        figures = content.get_figures(is_revealed=not is_pending)
        if figures:
            self.figure_stack.set_figures(figures)
        self.set_figure(
            self.figure_stack if figures else None, beside=step.keeps_histogram and not is_pending
        )
        self._tab.set_exact_hidden(is_pending or step.hides_exact)
        is_applicable = (
            step.precondition and step.precondition.experiment == self.context.selection.experiment
        )
        self.context.view_options.set_overlay_series(content.overlay if is_applicable else ())
