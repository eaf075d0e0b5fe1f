"""The page object of the Lesson panel."""

from PySide6.QtWidgets import QApplication

from dicelab.gui.state.selection import PanelId
from tests.support import click_button, wait_for_tasks


class LessonPage:
    """Opens the lesson of `topic_key` in the `WindowPage` `app`, at the step with `step_title`."""

    def __init__(self, app, topic_key, step_title=None):
        self.app = app
        app.context.simulator.animation_enabled = False
        app.trigger_action(f"topic.{topic_key}")
        self.panel = app.open_panel(PanelId.LESSON)
        self.question_box = self.panel.question_box
        if step_title:
            self.panel.open_step([step.title for step in self.panel.state.steps].index(step_title))
        self.wait_until_idle()

    @property
    def step_title(self):
        return self.panel.step_selector.currentText()

    @property
    def views(self):
        return self.panel.figure_stack.views if self.panel.figure else []

    @property
    def text(self):
        """The step's text, and the accessible descriptions of its figures."""
        texts = [
            self.panel.text_pane.text_label.text(),
            *(view.accessibleDescription() for view in self.views),
        ]
        return "\n".join(texts).replace("\N{NO-BREAK SPACE}", " ")

    @property
    def answer(self):
        return _get_visible_text(self.question_box.answer_label)

    @property
    def feedback(self):
        return _get_visible_text(self.question_box.feedback_label)

    @property
    def action_label(self):
        return _get_visible_text(self.panel.action_button)

    @property
    def announced_changes(self):
        return _get_visible_text(self.panel.changes_label)

    def wait_until_idle(self):
        self.app.wait_until_idle()
        wait_for_tasks(self.panel)
        QApplication.processEvents()  # Qt shows a view that was added to a layout in a queued call

    def press_keys(self, *keys):
        for key in keys:
            self.app.press_keys(key)
            self.wait_until_idle()

    def type_keys(self, text):
        self.app.type_keys(text)
        self.wait_until_idle()

    def click_button(self, label):
        click_button(self.panel, label)
        self.wait_until_idle()

    def select_experiment(self, experiment):
        self.app.select_experiment(experiment)
        self.wait_until_idle()


def _get_visible_text(widget):
    return widget.text() if widget.isVisible() else ""
