"""The server's protocol and guards, through HTTP requests to the real window."""

import socket
import statistics

import pytest

from dicelab.errors import InputError
from dicelab.experiments import create_experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.server import limits
from tests.gui.collect.support import ApiClient, on_worker_thread, read_autosaved_outcomes
from tests.gui.report.test_output import extract_text


def create_insertion(sequence, text):
    return {"sequence": sequence, "new": {"text": text}}


def get_statistics(view):
    return {name: cells for name, *cells in view["results"]["statistics"]["rows"]}


def is_exact_hidden(view):
    return "Exact" not in view["results"]["statistics"]["headings"]


def test_acknowledged_rolls_are_in_the_autosave(foxes, profile):
    outcomes = []
    for outcome in 4, 6, 12:
        outcomes.append(outcome)
        assert foxes.send_rolls(outcome)["sequence"] == len(outcomes)
        assert read_autosaved_outcomes(profile) == {"Foxes": outcomes}
    view = foxes.send_rolls()["view"]
    assert get_statistics(view)["Variance (N − 1)"][0] == f"{statistics.variance(outcomes):.3f}"
    assert view["results"]["deviations"]["cells"]["12"] == ["+4.667", "21.778"]


def test_roll_is_not_acknowledged_while_the_autosave_fails(app, foxes, profile, monkeypatch):
    def fail_write(*_):
        raise InputError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr("dicelab.gui.document.autosave.write_lab", fail_write)
        patch.setattr("dicelab.server.handler.SAVE_TIMEOUT_SECONDS", 0.4)
        response = foxes.send_rolls(7)
        assert (response["sequence"], response["view"]["rolls"]) == (0, [])
    assert foxes.send_rolls(7)["sequence"] == 1
    assert read_autosaved_outcomes(profile) == {"Foxes": [7]}


def test_duplicate_and_reordered_requests_apply_once_in_order(app, foxes):
    first, second, third = (create_insertion(*each) for each in enumerate("456", 1))
    batches = [second], [first], [first], [third], [third, first, second], [second, third]
    assert [foxes.send_operations(*batch)[1]["sequence"] for batch in batches] == [0, 1, 1, 1, 3, 3]
    assert app.team_outcomes == [[4, 5, 6]]


def test_invalid_roll_is_rejected_again_in_a_retry_and_blocks_nothing(app, foxes):
    for _ in range(2):
        _, response = foxes.send_operations(create_insertion(1, "13"), create_insertion(2, "3+4"))
        assert response["rejections"] == {"1": "It must be from 2 to 12."}
        assert response["view"]["rolls"] == [["7", "3 4"]]


def test_correction_of_a_roll_that_the_teacher_changed_is_rejected(app, foxes):
    foxes.send_rolls(4, 5)
    app.lab.edit_teams(lambda editor: editor.delete_roll(app.selection.teams[0], 0))
    _, response = foxes.send_operations({"sequence": 3, "index": 0, "old": {"text": "4"}})
    assert "teacher has changed" in response["rejections"]["3"]
    assert app.team_outcomes == [[5]]


@pytest.mark.parametrize(
    ("experiment", "text", "is_faces", "expected_roll", "has_outcome_keys"),
    [
        (create_experiment("tenzi", 5, 6, ""), "2 2 5 2 1", True, ["3", "2 2 5 2 1"], True),
        (create_experiment("tenzi-game", 10, 6, ""), "17", False, ["17", ""], False),
        (create_experiment("min", 3, 100, ""), "99 40 73", True, ["40", "99 40 73"], False),
        (ExpressionExperiment.from_text("d6 - d8"), "2 8", True, ["−6", "2 8"], True),
        (ExpressionExperiment.from_text("4dF"), "−1 0 −1 1", True, ["−1", "−1 0 −1 1"], True),
        (ExpressionExperiment.from_text("d6 * 1000"), "4", True, ["4000", "4"], True),
        (ExpressionExperiment.from_text("d6!"), "15", False, ["15", ""], False),
    ],
)
def test_each_kind_of_experiment(
    app, start_collecting, experiment, text, is_faces, expected_roll, has_outcome_keys
):
    app.select_experiment(experiment)
    view = ApiClient(start_collecting()).join_team("Foxes").send_rolls(text, is_faces=is_faces)["view"]
    assert view["rolls"] == [expected_roll]
    assert bool(view["keypad"]["outcomes"]) == has_outcome_keys
    assert sum(height > 0 for height in view["results"]["histogram"]["series"][0]["y"]) == 1


def test_token_reaches_only_its_own_team(app, url, foxes):
    foxes.send_rolls(4)
    owls = ApiClient(url).join_team("Owls")
    _, response = owls.send_operations({"sequence": 1, "index": 0, "old": {"text": "4"}})
    assert "Foxes" not in str(response)
    assert owls.send_operations({**create_insertion(2, "7"), "team": "Foxes"})[0] == 400
    for owls.token in "", foxes.token[:-1], url.partition("#")[2]:
        assert owls.send_operations(create_insertion(2, "7"))[0] == 401
        assert owls.send_request("GET", "/api/report")[0] == 401
    assert app.team_outcomes == [[4], []]


def test_repeated_join_returns_the_same_team_and_a_taken_name_is_refused(app, url):
    client = ApiClient(url)
    assert client.try_join("Foxes", nonce="a" * 32) == client.try_join("Foxes", nonce="a" * 32)
    assert client.try_join(" foxes ") == (409, {"error": "There is already a team called foxes."})
    assert [client.try_join(name)[0] for name in (" \n", "x" * 81, "x" * 80)] == [400, 400, 200]
    assert len(app.selection.teams) == 2


def test_wrong_codes_are_rate_limited_without_affecting_members(url, foxes):
    client = ApiClient(url)
    statuses = [
        client.try_join("Owls", code="wrong")[0] for _ in range(limits.ADDRESS_INVALID_CODE_RATE.burst + 5)
    ]
    assert (statuses[0], statuses[-1]) == (403, 429)
    assert foxes.send_rolls(7)["sequence"] == 1


def test_team_above_its_request_rate_does_not_affect_another(start_collecting, monkeypatch):
    monkeypatch.setattr(limits, "TEAM_REQUEST_RATE", limits.Rate(3, 0.001))
    url = start_collecting()
    foxes, owls = (ApiClient(url).join_team(name) for name in ("Foxes", "Owls"))
    assert [foxes.send_operations()[0] for _ in range(4)] == [200, 200, 200, 429]
    assert owls.send_rolls(7)["sequence"] == 1


def test_rolls_and_teams_above_the_limits_are_refused(app, url, foxes, monkeypatch):
    monkeypatch.setattr("dicelab.server.edits.MAX_TEAM_ROLLS", 2)
    monkeypatch.setattr("dicelab.limits.MAX_TEAMS", 1)
    assert list(foxes.send_rolls(2, 3, 4)["rejections"]) == ["3"]
    assert "teams at most" in ApiClient(url).try_join("Owls")[1]["error"]
    assert app.team_outcomes == [[2, 3]]


def test_connections_above_the_limit_are_closed(url, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ADDRESS_CONNECTIONS", 1)
    client = ApiClient(url)
    address = client.url.hostname, client.url.port
    with socket.create_connection(address), socket.create_connection(address, 10) as second:
        assert on_worker_thread(second.recv)(1) == b""


def test_malformed_requests_are_refused(app, foxes):
    for body, expected_status in (
        (b"{", 400),
        (b"\xff", 400),
        (b"[" * 20_000, 400),
        ({"operations": [create_insertion(0, "7")]}, 400),
        ({"operations": [create_insertion(1, "7")] * (limits.MAX_OPERATIONS + 1)}, 400),
        (b" " * (limits.MAX_BODY_BYTES + 1), 413),
    ):
        assert foxes.send_request("POST", "/api/sync", body)[0] == expected_status
    assert foxes.send_request("POST", "/api/sync", {}, **{"Content-Type": "text/plain"})[0] == 400
    assert list(foxes.send_rolls("", "9" * 1000, "+", "²")["rejections"]) == ["1", "2", "3", "4"]
    assert app.team_outcomes == [[]]


def test_only_fixed_assets_are_served_to_the_right_host(url):
    client = ApiClient(url)
    assert client.send_request("GET", "/")[0] == 200
    assert "default-src 'none'" in client.headers["Content-Security-Policy"]
    assert client.send_request("GET", "/", Host=f"dice.example:{client.url.port}")[0] == 421
    for path in "/style.qss", "/../pyproject.toml", "/phone/index.html", "/help/keys.md":
        assert client.send_request("GET", path)[0] == 404


def test_hidden_exact_values_are_not_sent(app, foxes, tmp_path):
    def get_report_text():
        (tmp_path / "report.pdf").write_bytes(foxes.send_request("GET", "/api/report")[1])
        return extract_text(tmp_path / "report.pdf").casefold()

    assert "35/6" in str(foxes.send_rolls(4, 6))
    exact_texts = "35/6", "2.415", "exact", "fair"
    text = get_report_text()
    assert all(each in text for each in exact_texts)
    app.trigger_action("view.hide_exact")
    view = foxes.wait_for_view(is_exact_hidden)
    assert "35/6" not in str(view)
    assert [series["name"] for series in view["results"]["histogram"]["series"]] == ["Observed"]
    text = get_report_text()
    assert "10 / 2 = 5" in text
    assert not any(each in text for each in exact_texts)


def test_results_lag_above_their_rate_but_rolls_and_hiding_do_not(app, start_collecting, monkeypatch):
    monkeypatch.setattr(limits, "RESULTS_RATE", limits.Rate(1, 0.001))
    foxes = ApiClient(start_collecting()).join_team("Foxes")
    views = [foxes.send_rolls(outcome)["view"] for outcome in (4, 5, 6)]
    assert [
        (len(view["rolls"]), get_statistics(view)["N"][0], view["has_stale_results"]) for view in views
    ] == [(1, "1", False), (2, "2", False), (3, "2", True)]
    app.trigger_action("view.hide_exact")
    assert not foxes.wait_for_view(is_exact_hidden)["has_stale_results"]


def test_report_omits_values_that_the_team_has_not_checked(app, foxes, tmp_path):
    foxes.send_rolls(4, 6, 12)
    for is_shown in True, False:
        (tmp_path / "report.pdf").write_bytes(foxes.send_request("GET", "/api/report")[1])
        assert ("7.333" in extract_text(tmp_path / "report.pdf")) is is_shown
        app.lab.update_settings(self_check_enabled=True)
