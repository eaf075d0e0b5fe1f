import pytest
from PySide6.QtWidgets import QFileDialog, QWidget

from dicelab.gui.widgets.dialogs import ask_save_path


@pytest.fixture
def parent(qtbot, profile):
    qtbot.addWidget(widget := QWidget())
    return widget


def test_a_teams_name_becomes_a_file_name_in_the_last_directory(parent, tmp_path, monkeypatch):
    suggested_paths = []
    dialog_result = str(tmp_path / "first.PDF"), ""
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *args: suggested_paths.append(args[2]) or dialog_result
    )
    for _ in range(2):
        assert ask_save_path(parent, "Save", "../A/B: <c>?", {".pdf": "PDF"}) == tmp_path / "first.PDF"
    assert suggested_paths[1] == str(tmp_path / "A B c.pdf")
