"""The page object of the Any dice tab."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests import support


class ExpressionPage:
    def __init__(self, app):
        app.press_keys("Ctrl+4")
        self.app, self.workspace = app, app.window.workspace
        self.bar = self.workspace.expression_bar
        self.field = self.bar.field

    @property
    def status(self):
        return self.bar.status.label.text()

    @property
    def preview_title(self):
        """The expression that is previewed, or None if the preview is hidden."""
        return self.bar.preview.spec.x_axis.title if self.bar.preview.isVisible() else None

    def type_text(self, text):
        """Type `text` over the field's text, and wait for its evaluation."""
        support.replace_text(self.app.window, self.field, text)
        support.wait_until(lambda: not self.field.is_calculating)
        self.app.wait_until_idle()

    def commit_expression(self, text):
        """Commit `text`, and leave the field."""
        self.type_text(text + "\n")
        assert self.field.error is None
        self.app.type_keys("\x1b")

    def select_gallery_entry(self, entry_id):
        self.app.click_button("Gallery")
        (card,) = (card for card in self.bar.gallery_dialog.cards if card.entry.id == entry_id)
        QTest.mouseClick(card, Qt.MouseButton.LeftButton)
        self.app.wait_until_idle()
