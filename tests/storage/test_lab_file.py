import json
from contextlib import suppress
from dataclasses import fields, replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelab.errors import InputError
from dicelab.experiments import EXPERIMENT_TYPES, create_experiment
from dicelab.experiments.simulation import Simulation, SimulationConfig
from dicelab.lab.data_set import DataSet
from dicelab.lab.editor import LabSettings, LabState, normalize_team_name
from dicelab.lab.rolls import Roll, Rolls, Team
from dicelab.probability.dice_bias import NO_BIAS, DiceBias
from dicelab.storage import lab_file
from dicelab.storage.lab_file import decode_lab, encode_lab, read_lab, write_lab
from dicelab.storage.lab_schema import SettingsRecord

FIXTURE = Path(__file__).parents[1] / "fixtures" / "version-1.dicelab"
SUM = create_experiment("sum")


def get_comparable_values(state):
    simulations = {
        experiment: (
            each.config,
            each.counts.tolist(),
            each.recent_outcomes.tolist(),
            each.checkpoint_totals.tolist(),
        )
        for experiment, each in state.simulations.items()
    }
    return dict(state.rosters), simulations, state.settings


def encode_and_decode(state):
    return decode_lab(encode_lab(state), "lab")[0]


@st.composite
def generate_experiments(draw):
    key = draw(st.sampled_from(list(EXPERIMENT_TYPES)))
    strategy = draw(st.sampled_from(EXPERIMENT_TYPES[key].strategies or ("",)))
    return create_experiment(key, draw(st.integers(1, 200)), draw(st.integers(2, 100)), strategy)


@st.composite
def generate_rolls(draw, experiment):
    kinds = st.sampled_from(experiment.support).map(Roll)
    if experiment.is_single_throw:
        faces = st.integers(0, 999).map(
            lambda seed: np.random.default_rng(seed).random(experiment.dice_count)
        )
        faces = faces.map(
            lambda fractions: tuple((fractions * experiment.side_count + 1).astype(int).tolist())
        )
        kinds |= faces.map(lambda faces: Roll(experiment.create_trial(faces).outcome, faces))
    rows = Rolls.from_rolls(experiment, draw(st.lists(kinds, max_size=8)))
    frequencies = draw(st.none() | st.lists(st.integers(0, 10**11), min_size=len(rows), max_size=len(rows)))
    return Rolls.from_arrays(experiment, rows.outcomes, rows.has_faces, rows.faces, frequencies)


@st.composite
def generate_simulations(draw):
    experiment = create_experiment(draw(st.sampled_from(list(EXPERIMENT_TYPES))), draw(st.integers(1, 3)), 3)
    biases = [
        NO_BIAS,
        DiceBias((0, 1, 5)),
        DiceBias(mystery_seed=10**14),
        DiceBias(mystery_seed=10**14, is_revealed=True),
    ]
    bias = draw(st.sampled_from(biases)) if experiment.supports_bias else NO_BIAS
    trials = draw(st.sampled_from([0, 1, 99, 100, 101, 9_999, 10_000, 10_001, 31_623]))
    return Simulation.create_empty(experiment, draw(st.integers(0, 10**18 - 1)), bias).add_trials(trials)


@st.composite
def generate_labs(draw):
    names = (
        (st.text() | st.sampled_from(['{"name":', '{"setup":', "\\"])).map(normalize_team_name).filter(bool)
    )
    rosters = {
        experiment: tuple(
            Team(name, draw(generate_rolls(experiment)), draw(st.booleans()))
            for name in draw(st.lists(names, min_size=1, max_size=3, unique=True))
        )
        for experiment in draw(st.lists(generate_experiments(), max_size=3))
    }
    simulated = {each.config.experiment: each for each in draw(st.lists(generate_simulations(), max_size=1))}
    lab_settings = LabSettings(
        tuple(rosters), draw(st.integers(1, 9999)), draw(st.integers(0, 100)), draw(st.booleans())
    )
    return LabState(rosters, simulated, lab_settings)


@settings(max_examples=60)
@given(generate_labs())
def test_any_lab_survives_a_round_trip(state):
    assert get_comparable_values(encode_and_decode(state)) == get_comparable_values(state)


def test_a_version_1_file_opens_without_rolling_a_die(monkeypatch):
    monkeypatch.delattr(SimulationConfig, "create_sampler")
    state = read_lab(FIXTURE)
    first, tally, empty = state.rosters[SUM]
    assert [first.rolls.get_roll(row) for row in range(3)] == [Roll(4), Roll(6, (1, 5)), Roll(12)]
    assert first.rolls.statistics.variance == Fraction(52, 3)
    assert (tally.name, tally.is_pooled, tally.rolls.trial_count, empty.rolls.trial_count) == (
        "Zoë’s tally",
        False,
        10**11 + 4,
        0,
    )
    assert state.rosters[create_experiment("min")][0].rolls.get_roll(2) == Roll(4, (5, 5, 4))
    assert state.rosters[create_experiment("tenzi-game", strategy="switch")][0].rolls.outcomes.tolist() == [
        12,
        31,
    ]
    assert state.simulations[SUM].config == SimulationConfig(SUM, 11, DiceBias((1, 1, 1, 1, 1, 3)))
    assert state.simulations[create_experiment("max", 2, 20)].config.bias.is_hidden
    assert [each.trial_count for each in state.simulations.values()] == [12, 3, 12_000]
    assert state.settings == LabSettings((create_experiment("min"), SUM), 50, 30, True)


def test_a_reopened_simulation_resumes_where_it_stopped():
    start = Simulation.create_empty(SUM, 4)
    resumed = (
        encode_and_decode(LabState({}, {SUM: start.add_trials(20_000)})).simulations[SUM].add_trials(5_000)
    )
    assert get_comparable_values(LabState({}, {SUM: resumed})) == get_comparable_values(
        LabState({}, {SUM: start.add_trials(25_000)})
    )


def test_fair_and_loaded_mysteries_look_alike():
    mysteries = [DiceBias(mystery_seed=10**14 + each) for each in range(8)]
    assert len({bias.get_true_weights(6) for bias in mysteries}) > 1
    saved = [encode_lab(LabState({}, {SUM: Simulation.create_empty(SUM, 1, bias)})) for bias in mysteries]
    assert (
        len(
            {
                data.replace(b"%d" % each.mystery_seed, b"")
                for data, each in zip(saved, mysteries, strict=True)
            }
        )
        == 1
    )


def test_many_rolls_take_a_few_bytes_each(tmp_path):
    faces = np.random.default_rng(1).integers(1, 7, (120_000, 2))
    state = LabState({SUM: (Team("Many", Rolls.from_arrays(SUM, faces.sum(1), True, faces)),)})
    write_lab(tmp_path / "many.dicelab", state)
    assert (tmp_path / "many.dicelab").stat().st_size < 7 * len(faces)
    assert read_lab(tmp_path / "many.dicelab").rosters == state.rosters


def test_a_file_that_an_editor_has_reformatted_still_opens():
    text = json.dumps(json.loads(FIXTURE.read_bytes()), indent=2, sort_keys=True).replace("\n", "\r\n")
    assert get_comparable_values(decode_lab(text.encode("utf-8-sig"), "lab")[0]) == get_comparable_values(
        read_lab(FIXTURE)
    )


def encode_with_value(key_path, value):
    document = parent = json.loads(FIXTURE.read_bytes())
    for key in key_path[:-1]:
        parent = parent[key]
    parent[key_path[-1]] = value
    return json.dumps(document).encode()


TEAM, TALLY, SIMULATION = ("rosters", 0, "teams", 0), ("rosters", 0, "teams", 1), ("simulations", 0)


@pytest.mark.parametrize(
    ("key_path", "value", "expected_message"),
    [
        (("version",), 3, "newer version"),
        (("format",), "other", "not a lab file"),
        ((*TEAM, "results", 0), 13, "Team A: 13 is not a possible result"),
        ((*TEAM, "results", 0), 65536 + 7, "not a possible result"),
        ((*TEAM, "results", 0), 7.5, "“results” has an impossible value"),
        ((*TEAM, "faces", 0), 2, "faces do not give"),
        ((*TEAM, "has_faces"), "0x0", "only 0 and 1"),
        ((*TEAM, "has_faces"), "01", "one face for every die"),
        ((*TEAM, "cuonts"), [1, 2, 3], "unknown entry, “cuonts”"),
        ((*TEAM, "id"), "a b", "“id” has an impossible value"),
        (("settings",), {"setups": []}, "the entry “goal” is missing"),
        (("settings", "sigma_threshold"), "1/0", "“sigma_threshold” has an impossible value"),
        (("settings", "each_die"), {"sum": 3}, "“each_die” has an impossible value"),
        ((*TALLY, "name"), "Team A", "two teams with the same name"),
        ((*TALLY, "counts"), [10**12] * 3, "trials at most"),
        ((*TALLY, "counts"), [1], "one count for each"),
        (("rosters", 0, "setup", "dice"), 201, "from 1 to 200"),
        (("rosters", 0, "setup", "experiment"), "poker", "no experiment"),
        (("rosters", 1), {"setup": {"experiment": "sum", "dice": 2, "sides": 6}, "teams": []}, "twice"),
        ((*SIMULATION, "counts", 0), 99, "do not agree"),
        ((*SIMULATION, "recent", 0), 2, "do not agree"),
        ((*SIMULATION, "totals", 5), 0, "do not agree"),
        (("simulations", 2, "totals", 5), 500, "do not agree"),
        ((*SIMULATION, "weights"), [1, 2], "need 6 weights"),
    ],
)
def test_impossible_data_is_rejected_with_the_reason(key_path, value, expected_message):
    with pytest.raises(InputError, match=f"“lab” .*{expected_message}") as error:
        decode_lab(encode_with_value(key_path, value), "lab")
    assert not set("`$") & set(str(error.value))


def test_a_file_that_is_truncated_anywhere_is_refused():
    data = FIXTURE.read_bytes().rstrip()
    for end in (*range(20, 1500), len(data) - 1):
        with pytest.raises(InputError, match="its end is missing"):
            decode_lab(data[:end], "lab")


@pytest.mark.parametrize("data", [b"", b"\0" * 99, b"[]", b"4, 6, 12", b"\xff\xfe", b'{"a":' * 100_000])
def test_other_files_are_refused(data):
    with pytest.raises(InputError, match=r"not a lab file|is empty"):
        decode_lab(data, "lab")


def test_a_missing_file_or_a_directory_is_refused(tmp_path):
    for path in (tmp_path / "gone.dicelab", tmp_path):
        with pytest.raises(InputError, match=path.name):
            read_lab(path)


def test_what_is_too_large_to_open_is_not_saved(monkeypatch):
    state = read_lab(FIXTURE)
    monkeypatch.setattr(lab_file, "MAX_LAB_BYTES", 1000)
    with pytest.raises(InputError, match="too large"):
        read_lab(FIXTURE)
    with pytest.raises(InputError, match="too large"):
        encode_lab(state)


SMALL_LAB = encode_lab(replace(lab := read_lab(FIXTURE), simulations={SUM: lab.simulations[SUM]}))
REPLACEMENTS = [
    b"",
    b"0",
    b"9" * 18,
    b"9" * 30,
    b"-",
    b"null",
    b"[]",
    b"{}",
    b'""',
    b"\\ud800",
    b"1e999",
    b"true",
]


@settings(max_examples=500)
@given(
    st.integers(0, len(SMALL_LAB)), st.integers(0, 6), st.sampled_from(REPLACEMENTS) | st.binary(max_size=2)
)
def test_a_damaged_file_is_refused_or_gives_a_usable_lab(start, length, replacement):
    state = LabState()
    with suppress(InputError):
        state = decode_lab(SMALL_LAB[:start] + replacement + SMALL_LAB[start + length :], "lab")[0]
    assert get_comparable_values(encode_and_decode(state)) == get_comparable_values(state)
    for simulation in state.simulations.values():
        assert (
            DataSet.from_simulation(simulation.add_trials(1)).running_mean[0][-1]
            == simulation.trial_count + 1
        )


def test_the_documented_example_opens():
    page = (Path(__file__).parents[2] / "dicelab/storage/README.md").read_text("utf-8")
    state = decode_lab(page.split("```json")[1].split("```")[0].encode(), "lab").state
    assert state.real_roll_count == 9


def test_a_version_1_file_migrates_to_version_2_with_defaults_for_the_new_fields():
    original = json.loads(FIXTURE.read_bytes())
    assert original["version"] == 1
    assert json.loads(encode_lab(read_lab(FIXTURE))) == original | {"version": 2}
    assert {(team.persistent_id, team.revision, team.section) for team in read_lab(FIXTURE).rosters[SUM]} == {
        ("", 0, "")
    }


def test_identity_and_section_are_stored_but_an_empty_team_has_no_id():
    teams = tuple(
        Team(name, Rolls.from_arrays(SUM, outcomes), section="Period 3", persistent_id="0a1b", revision=5)
        for name, outcomes in [("Owls", [7]), ("Foxes", [])]
    )
    loaded = encode_and_decode(LabState({SUM: teams})).rosters[SUM]
    assert [(team.section, team.persistent_id, team.revision) for team in loaded] == [
        ("Period 3", "0a1b", 5),
        ("Period 3", "", 0),
    ]


def test_entry_modes_events_and_thresholds_are_stored():
    lab_settings = LabSettings(
        face_entry_modes={"sum": True, "min": False},
        events={SUM: frozenset({2, 12})},
        absolute_threshold=Fraction(5),
        relative_threshold=Fraction(1, 3),
    )
    assert encode_and_decode(LabState(settings=lab_settings)).settings == lab_settings


def test_every_setting_has_a_stored_field():
    stored_with_rosters = {"current_teams"}
    assert {field.name for field in fields(LabSettings)} == {
        *SettingsRecord.__struct_fields__,
        *stored_with_rosters,
    }
