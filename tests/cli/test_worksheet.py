import pytest

from dicelab.cli import main
from tests.gui.report.test_output import extract_text


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["sum", "--dice", "3", "--trials", "20"], "Record 20 rolls"),
        (["abs(d6 - d6)", "--answers"], "35/18"),
        (["max", "--dice", "1", "--weights", "1,1,1,1,1,3", "--answers"], "33/8"),
    ],
)
def test_worksheet_follows_the_options(qapp, tmp_path, arguments, expected):
    assert main(["worksheet", *arguments, "--output", str(tmp_path / "out.pdf")]) == 0
    assert expected in extract_text(tmp_path / "out.pdf")


@pytest.mark.parametrize("name", ["rolls.csv", "rolls.pdf"])
def test_output_never_replaces_another_file_type(tmp_path, capsys, name):
    (path := tmp_path / name).write_text("7,8,9")
    assert main(["worksheet", "sum", "--output", str(path)]) == 2
    assert "is not a PDF" in capsys.readouterr().err
    assert path.read_text() == "7,8,9"
