"""Inputs in the shapes of real classroom files. `fixtures/import-cases/README.md` describes the format."""

import csv
import io
import json
import re
import shlex
from pathlib import Path

import pytest

from dicelab.cli import main

CASE_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "import-cases"
CASES = json.loads((CASE_DIRECTORY / "cases.json").read_text("utf-8"))
SAVE_FORMATS = [(";", "cp1252", "\r\n"), ("\t", "utf-16", "\r\n"), (",", "utf-8-sig", "\r")]


def run_analyze(capsys, path, options):
    """Return the summary of `path`, or None if it is refused, and the options that are suggested."""
    status = main(["analyze", str(path), *options, "--json"])
    output, errors = capsys.readouterr()
    if status:
        assert (status, output) == (2, "")
        return None, [shlex.split(line) for line in re.findall(r"^  (--.*?)   ", errors, re.M)]
    report = json.loads(output)
    total = sum(int(outcome) * count for outcome, count in report["pooled"]["counts"].items())
    names = [team["name"] for team in report["teams"]]
    return {"n": report["pooled"]["n"], "sum": total, "teams": len(names), "names": names}, []


def assert_reading(capsys, path, case):
    summary, suggestions = run_analyze(capsys, path, case["options"])
    alternatives = [run_analyze(capsys, path, case["options"] + options)[0] for options in suggestions]
    assert None not in alternatives
    if case["expected"] is None:
        assert summary is None
    else:
        summaries = [summary] if summary else alternatives * case.get("may_ask", False)
        assert case["expected"] in [{key: each[key] for key in case["expected"]} for each in summaries]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case_is_read_correctly(capsys, case):
    assert_reading(capsys, CASE_DIRECTORY / case["file"], case)


@pytest.mark.parametrize("case", [c for c in CASES if "xlsx" not in c["file"]], ids=lambda case: case["file"])
def test_case_is_read_correctly_when_saved_again(capsys, tmp_path, case):
    text, path = (CASE_DIRECTORY / case["file"]).read_text("utf-8"), tmp_path / case["file"]
    rows = list(csv.reader(io.StringIO(text), delimiter=";" if ";" in text else ","))
    for delimiter, encoding, line_end in SAVE_FORMATS:
        output = io.StringIO()
        csv.writer(output, delimiter=delimiter, lineterminator=line_end).writerows(rows)
        saved = output.getvalue() if path.suffix == ".csv" else text.replace("\n", line_end)
        path.write_bytes(saved.encode(encoding))
        assert_reading(capsys, path, case)


def test_a_suggestion_describes_the_table_in_question(capsys, tmp_path):
    path = tmp_path / "rolls.csv"
    path.write_text("Roll,Sum\n1,7\n2,8\n3,4\n\nTeam A,Blue\n3,4\n2,5\n")
    assert main(["analyze", str(path)])
    assert re.search(r"--layout teams +A column for each team", capsys.readouterr().err)
