import pytest

from dicelab.gui.document.snapshot import parse_file_url, read_document, write_document
from dicelab.lab.editor import LabState


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("file://host%40SSL/DavWWWRoot/lab.dicelab", "//host@SSL/DavWWWRoot/lab.dicelab"),
        ("file://host@SSL@443/share/lab.dicelab", "//host@SSL@443/share/lab.dicelab"),
        ("file://wsl%24/Ubuntu/lab.dicelab", "//wsl$/Ubuntu/lab.dicelab"),
        ("file://localhost/share/lab.dicelab", "//localhost/share/lab.dicelab"),
        ("file:///C:/Users/Zo%C3%AB/lab%20%231.dicelab", "C:/Users/Zoë/lab #1.dicelab"),
        ("file:///home/a%2541/lab.dicelab", "/home/a%41/lab.dicelab"),
    ],
)
def test_a_file_url_keeps_its_host_and_characters(url, expected):
    assert parse_file_url(url) == expected


def test_a_document_finds_its_file_again(tmp_path):
    path = tmp_path / "Zoë #1 100%41.dicelab"
    write_document(path, LabState(), is_template=False)
    snapshot = read_document(path)
    assert (snapshot.path, snapshot.is_file_unchanged()) == (path.resolve(), True)
