"""The worksheet, the answer key, the team report's additions, and the PDF of all teams."""

import re
import subprocess
import sys
from fractions import Fraction
from functools import partial

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QProgressDialog

from dicelab.cli.arguments import parse_experiment
from dicelab.gui.report.output import build_document, save_team_reports, save_worksheet, write_document
from dicelab.lab.data_set import DataSet
from dicelab.lab.editor import LabSettings
from dicelab.presentation.report.markup import PrintDocument, build_paragraph
from dicelab.presentation.report.worksheet import build_worksheet
from tests.gui.report import test_output
from tests.gui.report.test_output import SUM, WIDE, create_data_set, create_team, extract_text

paper_width, parent = test_output.paper_width, test_output.parent

EXPRESSIONS = "tenzi", "tenzi-game", "min", "max", "d20 - 2d6", "d6!", "4d6kh3", "d6 * 0", "1000000 * d100"


def read_pages(path):
    return [" ".join(page.split()) for page in extract_text(path, "-layout").split("\f")[:-1]]


@pytest.fixture
def render_pages(qapp, tmp_path):
    def render_document(function, *arguments, **options):
        write_document(tmp_path / "out.pdf", partial(function, *arguments, **options))
        return read_pages(tmp_path / "out.pdf")

    return render_document


@pytest.fixture
def output_path(tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "saved.pdf"), ""))
    return tmp_path / "saved.pdf"


def test_only_the_key_has_the_answers(render_pages, paper_width):
    worksheet, key = (
        " ".join(render_pages(build_worksheet, SUM, 36, with_answers=each)) for each in (False, True)
    )
    for prompt in "Names", "Roll 2 dice.", "Predict", "Record 36 rolls", "Tally", "from 5 to 9":
        assert prompt in worksheet
    for answer in "Most likely: 7", "1 2 3 4 5 6 5 4 3 2 1", "5/36", "/ 36 = 7", "35/6", "2/3", "2.87e-10":
        assert answer in key
        assert answer not in worksheet


@pytest.mark.parametrize(
    "experiment", [WIDE, *map(parse_experiment, EXPRESSIONS)], ids=["wide", *EXPRESSIONS]
)
def test_any_worksheet_has_two_pages_and_its_key_at_most_two(render_pages, experiment):
    assert len(render_pages(build_worksheet, experiment, 1000)) == 2
    assert len(render_pages(build_worksheet, experiment, 36, with_answers=True)) <= 2


def test_saving_refuses_to_replace_another_file_type(parent, output_path):
    output_path.write_text("Team,Sum")
    assert save_worksheet(parent, SUM, 36, with_answers=False) is None
    assert "is not a PDF" in parent.findChild(QMessageBox).text()
    assert output_path.read_text() == "Team,Sum"


def test_team_report_applies_the_criteria_to_team_and_class(render_pages):
    data = create_data_set([7] * 9 + [2] * 27)
    teams = [*data.teams, *create_data_set([7] * 3 + [4] * 33, name="B").teams]
    [page] = render_pages(
        build_document, data, frozenset(), teams, LabSettings(relative_threshold=Fraction(1))
    )
    assert "Names" in page
    assert "Rule Off by less than 3 Off by less than 1 × expected" in page
    assert "This team: 9 observed, 6 expected No: it allows 4–8 Yes: it allows 1–11" in page
    assert "Whole class: 12 observed, 12 expected Yes: it allows 10–14 Yes: it allows 1–23" in page
    assert "Whole class" not in render_pages(build_document, data, frozenset(), data.teams)[0]


def test_printed_script_draws_the_histogram_and_prints_the_deviations(render_pages, tmp_path):
    render_pages(build_document, create_data_set([4, 6, 12, 4]), frozenset(), ())
    text = extract_text(tmp_path / "out.pdf", "-layout")
    script = "\n".join(map(str.strip, re.search(r"import numpy.*plt\.show\(\)", text, re.S)[0].splitlines()))
    code = (
        f"import matplotlib; matplotlib.use('agg')\n{script}\nprint(plt.gca().patches[0].get_data().values)"
    )
    output = subprocess.check_output([sys.executable, "-W", "ignore", "-c", code], text=True)
    assert output.splitlines()[1:] == [
        "deviations: [-2.5, -0.5, 5.5, -2.5]  sum: 0.0",
        "[0 0 2 0 1 0 0 0 0 0 1]",
    ]


def test_empty_team_report_has_no_answers(render_pages):
    [page] = render_pages(build_document, create_data_set([]), frozenset(), ())
    assert not re.search("not defined|35/6", page)


@pytest.mark.parametrize("frequencies", [None, [1] * 3])
@pytest.mark.parametrize("other_count", [None, 0, 1])
def test_report_omits_hidden_quantities(render_pages, frequencies, other_count):
    data = create_data_set([4, 6, 12], frequencies=frequencies)
    if other_count is not None:
        data = DataSet.from_class(SUM, [*data.teams, *[create_team(SUM, 36, "B")] * other_count])
    shown, hidden = (
        " ".join(render_pages(build_document, data, frozenset(), (), LabSettings(self_check_enabled=each)))
        for each in (False, True)
    )
    assert "7.333" in shown
    assert not re.search(r"7\.3|4\.163|34\.667|3\.333|21\.778", hidden)


def test_all_teams_get_one_page_each(parent, output_path):
    teams = [create_team(SUM, count, f"Group{count}") for count in (0, 1, 36, 60, 200, 5000)]
    assert save_team_reports(parent, teams, frozenset(), LabSettings()) == output_path
    assert [re.search(r"Group\d+", page)[0] for page in read_pages(output_path)] == [
        each.name for each in teams
    ]


def test_cancelling_writes_no_file(parent, output_path):
    QTimer.singleShot(30, parent, lambda: parent.findChild(QProgressDialog).reject())
    assert save_team_reports(parent, [create_team(SUM, 36)] * 500, frozenset(), LabSettings()) is None
    assert not output_path.exists()


def test_block_taller_than_a_page_loses_no_line(render_pages):
    lines = [build_paragraph(f"Line{index}") for index in range(150)]
    pages = render_pages(PrintDocument, "Title", [build_paragraph("Line"), t"{lines}"])
    assert re.findall(r"Line(\d+)", " ".join(pages)) == list(map(str, range(150)))


@pytest.mark.parametrize(
    ("command_id", "expected_texts"),
    [
        ("file.save_worksheet", ["Worksheet", "6. Questions"]),
        ("file.save_answer_key", ["Answer key"]),
        ("file.print_teams", ["Team A", "Team B"]),
    ],
)
def test_menu_entry_saves_its_pages(app, output_path, command_id, expected_texts):
    app.type_keys("4,6,")
    app.press_keys("Ctrl+T")
    app.type_keys("7,")
    action = app.window.action_registry.actions[command_id]
    app.press_keys("Alt+F")
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    for page, text in zip(read_pages(output_path), expected_texts, strict=True):
        assert text in page
        assert "Sum of 2 dice" in page
    assert app.notices[-1] == "Saved saved.pdf."


def test_team_page_keeps_readable_text(render_pages, paper_width, tmp_path):
    def measure_title_height(data):
        [_] = render_pages(build_document, data, frozenset(), ())
        word = re.search(r'yMin="(.*?)".*yMax="(.*?)">Sum<', extract_text(tmp_path / "out.pdf", "-bbox"))
        return float(word[2]) - float(word[1])

    full_size = measure_title_height(create_data_set([]))
    team = create_team(SUM, 36)
    assert measure_title_height(create_data_set(team.rolls.outcomes)) > 0.92 * full_size
    assert measure_title_height(DataSet.from_team(team)) > 0.86 * full_size
