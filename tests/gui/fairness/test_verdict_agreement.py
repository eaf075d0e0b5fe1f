"""The window, the report and the terminal give the same verdict on random classes."""

import json
import shutil
import subprocess
import unicodedata

import numpy as np
import pytest

from dicelab.cli import main
from dicelab.experiments import create_experiment
from dicelab.gui.state.selection import PanelId
from dicelab.lab.editor import LabState
from dicelab.lab.rolls import Rolls, Team
from dicelab.storage.lab_file import write_lab

HEADLINES = {
    "too_few": "Too few rolls to tell",
    "no_sign": "No clear sign of loaded dice",
    "may_be_luck": "Odd, but it may well be luck",
    "unusual": "Unusual for fair dice",
    "strong": "Strong evidence of loaded dice",
}


def create_random_teams(experiment, generator):
    """Return teams of mixed size and bias, some with faces and some left out of the pool."""
    teams = []
    for index in range(generator.choice([2, 5, 9])):
        weights = np.array([1, 1, 1, 1, 1, generator.choice([1, 1, 2, 4])])
        shape = generator.choice([5, 36, 60]), experiment.dice_count
        faces = generator.choice(np.arange(1, 7, dtype=np.uint8), shape, p=weights / weights.sum())
        has_faces = generator.random() < 0.5
        outcomes = experiment.evaluate_faces(faces.T)
        rolls = Rolls.from_arrays(experiment, outcomes, has_faces, faces if has_faces else ())
        teams.append(Team(f"Team {index}", rolls, index == 0 or generator.random() < 0.8))
    return tuple(teams)


def normalize_text(text):
    """Remove whitespace, and decompose the ligatures that a PDF contains."""
    return "".join(unicodedata.normalize("NFKC", text).split())


def read_pdf(path):
    return normalize_text(subprocess.check_output(["pdftotext", "-raw", path, "-"], encoding="utf-8"))


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
@pytest.mark.parametrize("seed", range(6))
def test_window_report_and_terminal_agree(app, capsys, monkeypatch, tmp_path, seed):
    experiment = create_experiment(["sum", "min", "tenzi"][seed % 3])
    state = LabState({experiment: create_random_teams(experiment, np.random.default_rng(seed))})
    lab_path, pdf_path = tmp_path / "class.dicelab", tmp_path / "report.pdf"
    write_lab(lab_path, state)
    assert main(["analyze", str(lab_path), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert main(["analyze", str(lab_path), "--report", str(pdf_path)]) == 0
    terminal_text = normalize_text(capsys.readouterr().out)

    app.lab.load_state(state)
    app.select_experiment(experiment)
    verdict_box = app.open_panel(PanelId.FAIRNESS).verdict_box

    def get_window_verdict():
        return normalize_text(verdict_box.headline.text() + verdict_box.sentence.text())

    def save_report_from_window():
        pdf_path.unlink()
        app.trigger_action("file.save_report")
        return read_pdf(pdf_path)

    monkeypatch.setattr("dicelab.gui.report.output.ask_save_path", lambda *_, **__: pdf_path)
    app.selection.select_class()
    assert get_window_verdict() in terminal_text
    assert get_window_verdict() in read_pdf(pdf_path)
    assert get_window_verdict() in save_report_from_window()
    for name in report["pooled"]["flagged_teams"][:2]:
        assert normalize_text(name) in get_window_verdict()
    for team, summary in zip(app.selection.teams, report["teams"], strict=True):
        app.selection.select_team(team.id)
        assert verdict_box.headline.text() == HEADLINES[summary["fairness"]["level"]]
        if summary["fairness"]["level"] != "no_sign" or team is app.selection.teams[0]:
            assert get_window_verdict() in save_report_from_window()
