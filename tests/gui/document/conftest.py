import errno
import os

import pytest
from PySide6.QtWidgets import QFileDialog

from dicelab.gui.document import autosaver
from dicelab.gui.document.controller import DocumentController
from tests.gui.document.support import DocumentPage


@pytest.fixture
def start_app(open_window, monkeypatch):
    """Return a function that starts the app, with a lab file as its argument if one is given."""
    restore_autosave = DocumentController.restore_autosave

    def start_with_path(path=None):
        def restore_and_open(document):
            restore_autosave(document, has_input_paths=bool(path))
            if path:
                document.open_path(path)

        monkeypatch.setattr(DocumentController, "restore_autosave", restore_and_open)
        return DocumentPage(open_window())

    return start_with_path


@pytest.fixture
def app(start_app):
    return start_app()


@pytest.fixture
def path(tmp_path, monkeypatch):
    """The path that every file dialog returns."""
    path = tmp_path / "A&B lab.dicelab"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    return path


@pytest.fixture
def full_directories(monkeypatch):
    """A set of directories in which every write fails with ENOSPC."""
    directories, replace = set(), os.replace

    def replace_unless_full(source, target):
        if target.parent in directories:
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_full)
    monkeypatch.setattr(autosaver, "DEBOUNCE_MILLISECONDS", 10)
    return directories
