"""Short, non-modal messages for the user."""

from PySide6.QtCore import QObject, Signal


class Notifier(QObject):
    message_posted = Signal(str)

    def post_message(self, message: str) -> None:
        self.message_posted.emit(message)
