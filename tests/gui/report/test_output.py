import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QLocale, QTimer
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from dicelab.errors import InputError
from dicelab.experiments import create_experiment
from dicelab.experiments.simulation import Simulation
from dicelab.gui.report.output import build_document, save_report, write_pdf
from dicelab.gui.report.preview import PrintPreviewDialog, show_print_preview
from dicelab.lab.data_set import DataSet
from dicelab.lab.examples import create_wolf_data_set
from dicelab.lab.rolls import Rolls, Team
from dicelab.probability.dice_bias import DiceBias
from tests.support import click_button

SUM = create_experiment("sum")
WIDE = create_experiment("sum", 200, 100)


def create_team(experiment, roll_count, name="Team A", seed=0):
    faces = np.random.default_rng(seed).integers(
        1, experiment.side_count + 1, (roll_count, experiment.dice_count), np.uint8
    )
    return Team(name, Rolls.from_arrays(experiment, experiment.evaluate_faces(faces.T), True, faces))


def create_data_set(outcomes, experiment=SUM, frequencies=None, name="Team A"):
    return DataSet.from_team(Team(name, Rolls.from_arrays(experiment, outcomes, frequencies=frequencies)))


def extract_text(path, *options):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    return subprocess.check_output(["pdftotext", "-enc", "UTF-8", *options, path, "-"], encoding="utf-8")


@pytest.fixture
def create_pdf(qapp, tmp_path):
    def write_report(data):
        write_pdf(data, tmp_path / "report.pdf")
        return tmp_path / "report.pdf"

    return write_report


@pytest.fixture
def get_report_text(create_pdf):
    return lambda data: " ".join(extract_text(create_pdf(data), "-layout").split())


@pytest.fixture
def parent(qtbot, profile):
    qtbot.addWidget(widget := QWidget())
    return widget


@pytest.fixture(params=[("en_US", b"612"), ("en_GB", b"595")], ids=["Letter", "A4"])
def paper_width(request):
    original_locale = QLocale()
    QLocale.setDefault(QLocale(request.param[0]))
    yield request.param[1]
    QLocale.setDefault(original_locale)


def test_the_page_shows_the_calculation(get_report_text):
    text = get_report_text(create_data_set([4, 6, 12]))
    for part in (
        "Sum of 2 dice",
        "Team A Names 3 real rolls",
        "17.333 35/6 ≈ 5.833",
        "1 4 −3.333 11.111",
        "3 12 +4.667 21.778",
        "22 / 3 = 7.333",
        "34.667 / (3 − 1) = 17.333",
        "Too few rolls",
        "np.array([4, 6, 12])",
    ):
        assert part in text


@pytest.mark.parametrize(
    "experiment",
    [SUM, create_experiment("tenzi"), create_experiment("min"), create_experiment("sum", 6, 24), WIDE],
    ids=str,
)
def test_36_rolls_fit_one_page_of_vectors(create_pdf, paper_width, experiment):
    data = create_pdf(DataSet.from_team(create_team(experiment, 36))).read_bytes()
    assert len(re.findall(rb"/Type /Page\b", data)) == 1
    assert b"/MediaBox [0 0 " + paper_width in data
    assert b"/Subtype /Image" not in data


def test_faces_are_listed_where_they_fit(get_report_text):
    team = create_team(create_experiment("tenzi"), 36)
    assert "".join(map(str, team.rolls.faces[35])) in get_report_text(DataSet.from_team(team))
    assert "too many to print" in get_report_text(DataSet.from_team(create_team(WIDE, 36)))


def test_the_example_has_its_credit_and_its_published_figures(get_report_text):
    text = get_report_text(create_wolf_data_set())
    for part in "Rudolf Wolf", "χ² = 87.77, 10 df", "p = 1.5e-14", "p = 0.7760", "7 3,318 −0.080":
        assert part in text


def test_a_class_report_lists_every_team_under_a_heading_on_each_page(create_pdf):
    teams = [create_team(SUM, 36, f"Group{number:03}", number) for number in range(120)]
    data = DataSet.from_class(SUM, [*teams, *create_data_set([7] * 36, name="Sevens").teams])
    pages = [" ".join(page.split()) for page in extract_text(create_pdf(data), "-layout").split("\f")]
    assert re.findall(r"Group\d+", " ".join(pages)) == [team.name for team in teams]
    assert all("N Mean Variance" in page for page in pages if "Group" in page)
    assert "Sevens stands out" in pages[0]


def test_merged_rows_still_add_up(get_report_text):
    outcomes = list(range(1000, 1300))
    rows = re.findall(
        r"[\d,]+–[\d,]+ (\d+) [+−][\d,.]+ ([\d,.]+)", get_report_text(create_data_set(outcomes, WIDE))
    )
    assert sum(int(count) for count, _ in rows) == 300
    assert sum(float(squares.replace(",", "")) for _, squares in rows) == pytest.approx(
        300 * np.var(outcomes)
    )


def test_mystery_dice_are_not_revealed(get_report_text):
    bias = next(each for n in range(1, 99) if 2 in (each := DiceBias(mystery_seed=n)).get_true_weights(6))
    simulation = Simulation.create_empty(SUM, 1, bias).add_trials(5)
    hidden, shown = (
        get_report_text(DataSet.from_simulation(each)) for each in (simulation, simulation.reveal_bias())
    )
    assert "5 simulated rolls" in hidden
    assert "35/6" in hidden
    assert hidden.lower().count("loaded") == hidden.count("Are these dice loaded?") == 1
    assert "These dice are loaded" in shown


def test_a_name_is_not_markup(get_report_text):
    assert "<b>A&B</b>" in get_report_text(create_data_set([7], name="<b>A&B</b>"))


@pytest.mark.parametrize(
    "data",
    [
        create_data_set([]),
        create_data_set([7], name="W" * 80),
        create_data_set([2, 7], frequencies=[1, 10**12 - 1]),
        create_data_set([200, 20_000], WIDE, [5 * 10**11] * 2),
        create_data_set([1, 9_999], create_experiment("tenzi-game", 200, 100, "declared")),
        DataSet.from_class(SUM, []),
        DataSet.from_class(WIDE, create_data_set([200, 20_000], WIDE, [5 * 10**11] * 2, "W" * 80).teams),
        DataSet.from_class(create_experiment("tenzi", 1), [create_team(create_experiment("tenzi", 1), 2)]),
    ],
)
def test_extremes_stay_within_the_margins(create_pdf, data):
    boxes = extract_text(create_pdf(data), "-bbox")
    width = float(re.search(r'page width="([\d.]+)', boxes)[1])
    edges = [float(edge) for edge in re.findall(r'xM(?:in|ax)="([-\d.]+)', boxes)]
    assert 30 < min(edges) < max(edges) < width - 30
    assert not re.search(r">(nan|inf)<", boxes)


def test_a_report_needs_no_display_and_no_application(tmp_path):
    code = (
        "import sys, pathlib; from dicelab.gui.report.output import write_pdf;"
        "from dicelab.lab.examples import create_wolf_data_set;"
        "write_pdf(create_wolf_data_set(), pathlib.Path(sys.argv[1]))"
    )
    environment = {name: value for name, value in os.environ.items() if not re.search("DISPLAY|QT_QPA", name)}
    subprocess.run([sys.executable, "-c", code, tmp_path / "out.pdf"], env=environment, check=True)
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")


def test_an_unwritable_path_is_reported(parent, tmp_path, monkeypatch):
    path = tmp_path / "gone" / "report.pdf"
    with pytest.raises(InputError, match="folder does not exist"):
        write_pdf(create_wolf_data_set(), path)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    assert save_report(parent, create_wolf_data_set()) is None
    assert "folder does not exist" in parent.findChild(QMessageBox).text()


def test_saving_adds_the_suffix_and_counts_the_chosen_event(parent, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "lab 3.2"), ""))
    assert save_report(parent, create_wolf_data_set(), frozenset(range(5, 10))) == tmp_path / "lab 3.2.pdf"
    assert "5–9 (probability 2/3" in " ".join(extract_text(tmp_path / "lab 3.2.pdf").split())


def test_printing_shows_a_preview_and_then_prints_it(parent, tmp_path, monkeypatch):
    pages = []

    def click_print():
        if (preview := parent.findChild(PrintPreviewDialog)) and preview.isVisible():
            pages.append(len(preview.page_labels))
            click_button(parent, "Print…")

    def redirect_to_file(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return True

    monkeypatch.setattr(QPrintDialog, "exec", redirect_to_file)
    timer = QTimer(parent, interval=10, timeout=click_print)
    timer.start()
    data = DataSet.from_team(create_team(SUM, 36))
    show_print_preview(parent, lambda: build_document(data, frozenset(), data.teams))
    timer.stop()
    assert pages == [1]
    assert "36 real rolls" in extract_text(tmp_path / "printed.pdf")


@pytest.mark.parametrize("team_count", range(10, 50, 8))
def test_no_page_break_splits_a_section(create_pdf, team_count):
    teams = [create_team(SUM, 36, f"Group{number}", number) for number in range(team_count)]
    for page in extract_text(create_pdf(DataSet.from_class(SUM, teams)), "-layout").split("\f"):
        assert ("Are these dice loaded?" in page) == ("the verdict allows for that" in page)
        assert ("The same numbers in Python" in page) == ("print(" in page)
        assert ("grouped by result" in page) == ("Count × squared" in page)


def test_a_name_in_the_team_table_is_not_markup(get_report_text):
    teams = [create_team(SUM, 36, name) for name in ("<img src=0>", "</table>&amp;")]
    text = get_report_text(DataSet.from_class(SUM, teams))
    assert "<img src=0> No sign 36" in text
    assert "</table>&amp; No sign 36" in text


def test_a_team_report_allows_for_the_number_of_teams(qapp, tmp_path):
    data = create_data_set([7] * 36)
    others = [create_team(SUM, 36, f"Group{number}", number) for number in range(11)]
    write_pdf(data, tmp_path / "report.pdf", [*data.teams, *others])
    assert "If 12 teams all had fair dice" in extract_text(tmp_path / "report.pdf")
