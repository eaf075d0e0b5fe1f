"""Converts between `LabState` and the records of a lab file, and rejects impossible data."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, cast

import msgspec
import numpy as np
from numpy.typing import NDArray

from dicelab.errors import InputError, quote_text
from dicelab.experiments import create_experiment
from dicelab.experiments.experiment import Experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.simulation import MAX_RECENT_OUTCOMES, Simulation, SimulationConfig
from dicelab.i18n import gettext
from dicelab.lab.collection import Collection, Member
from dicelab.lab.editor import LabSettings, LabState, Roster, normalize_team_name
from dicelab.lab.rolls import Rolls, Team
from dicelab.lab.team_names import UNNAMED_TEAM_NAME
from dicelab.presentation.experiment_text import format_experiment_title
from dicelab.presentation.formatting import format_labeled_value
from dicelab.probability.counting import CHECKPOINTS, compute_checkpoint_totals, count_outcomes
from dicelab.probability.dice_bias import DiceBias
from dicelab.statistics.descriptive import SampleStatistics
from dicelab.storage.lab_schema import (
    FORMAT_NAME,
    FORMAT_VERSION,
    CollectionRecord,
    EventRecord,
    ExperimentRecord,
    LabRecord,
    MemberRecord,
    OriginRecord,
    RosterRecord,
    SettingsRecord,
    SimulationRecord,
    TeamRecord,
)

_CHUNK_SIZE = 50_000  # numbers per conversion call, during which the GUI thread waits for the GIL


def encode_state(state: LabState, origin: OriginRecord | None, is_template: bool) -> LabRecord:
    rosters = [
        RosterRecord(
            _encode_experiment(experiment),
            [_encode_team(team) for team in roster],
            state.settings.current_teams.get(experiment, ""),
        )
        for experiment, roster in state.rosters.items()
    ]
    simulations = [_encode_simulation(simulation) for simulation in state.simulations.values()]
    settings = _encode_settings(state.settings)
    collections = [_encode_collection(state, experiment) for experiment in state.collections if origin]
    return LabRecord(
        FORMAT_NAME, FORMAT_VERSION, origin, settings, rosters, simulations, is_template, collections
    )


def decode_state(record: LabRecord) -> LabState:
    """Return the state in `record`. Raise `InputError` if dice could not have produced it."""
    rosters = _index_by_experiment((each.experiment, _decode_roster(each)) for each in record.rosters)
    simulations = _index_by_experiment(
        (each.experiment, _decode_simulation(each)) for each in record.simulations
    )
    current_teams = _index_by_experiment(
        (each.experiment, each.current_team) for each in record.rosters if each.current_team
    )
    collections = _index_by_experiment((each.experiment, each) for each in record.collections)
    settings = _decode_settings(record.settings) if record.settings else LabSettings()
    return LabState(
        {experiment: roster for experiment, roster in rosters.items() if roster},
        simulations,
        replace(settings, current_teams=current_teams),
        {key: _decode_collection(each, rosters.get(key, ())) for key, each in collections.items()},
    )


def _encode_experiment(experiment: Experiment) -> ExperimentRecord:
    text = experiment.text if isinstance(experiment, ExpressionExperiment) else ""
    return ExperimentRecord(
        experiment.key, experiment.dice_count, experiment.side_count, experiment.strategy, text
    )


def _decode_experiment(record: ExperimentRecord) -> Experiment:
    experiment = (
        ExpressionExperiment.from_text(record.expression)
        if record.key == ExpressionExperiment.key
        else create_experiment(record.key, record.dice_count, record.side_count, record.strategy)
    )
    if record.expression and (record.key, record.dice_count, record.side_count, record.strategy) != (
        ExpressionExperiment.key,
        experiment.dice_count,
        experiment.side_count,
        "",
    ):
        message = gettext("The setup of the expression {text} names other dice.")
        raise InputError(message.format(text=quote_text(record.expression)))
    return experiment


def _encode_events(events: Mapping[Experiment, frozenset[int]]) -> list[EventRecord]:
    return [
        EventRecord(_encode_experiment(experiment), sorted(event)) for experiment, event in events.items()
    ]


def _decode_events(records: list[EventRecord]) -> dict[Experiment, frozenset[int]]:
    events = _index_by_experiment((record.experiment, record.outcomes) for record in records)
    return {
        experiment: frozenset(Rolls.from_arrays(experiment, outcomes).outcomes.tolist())
        for experiment, outcomes in events.items()
    }


class _Codec(NamedTuple):
    encode: Callable[[Any], Any]
    decode: Callable[[Any], Any]


_IDENTITY_CODEC = _Codec(lambda value: value, lambda value: value)
_FRACTION_CODEC = _Codec(lambda value: value and str(value), lambda text: text and Fraction(text))
_EXPERIMENTS_CODEC = _Codec(
    lambda experiments: list(map(_encode_experiment, experiments)),
    lambda records: tuple(map(_decode_experiment, records)),
)
_SETTING_CODECS = frozendict(
    recent_experiments=_EXPERIMENTS_CODEC,
    comparisons=_EXPERIMENTS_CODEC,
    face_entry_modes=_Codec(dict, dict),
    revealed_quantities=_Codec(dict, dict),
    events=_Codec(_encode_events, _decode_events),
    absolute_threshold=_FRACTION_CODEC,
    relative_threshold=_FRACTION_CODEC,
    sigma_threshold=_FRACTION_CODEC,
)


def _encode_settings(settings: LabSettings) -> SettingsRecord:
    names = SettingsRecord.__struct_fields__
    return SettingsRecord(
        **{name: _SETTING_CODECS.get(name, _IDENTITY_CODEC).encode(getattr(settings, name)) for name in names}
    )


def _decode_settings(record: SettingsRecord) -> LabSettings:
    values = msgspec.structs.asdict(record).items()
    return LabSettings(
        **{name: _SETTING_CODECS.get(name, _IDENTITY_CODEC).decode(value) for name, value in values}
    )


def _encode_team(team: Team) -> TeamRecord:
    """An empty team is stored without its ID, so that copies of the file start distinct teams."""
    rolls = team.rolls
    has_some_faces = rolls.has_faces.any() and not rolls.has_faces.all()
    return TeamRecord(
        team.name,
        _encode_array(rolls.outcomes),
        None if rolls.frequencies is None else _encode_array(rolls.frequencies),
        _encode_array(rolls.faces.ravel()) if rolls.faces.size else [],
        (rolls.has_faces + np.uint8(ord("0"))).tobytes().decode() if has_some_faces else None,
        team.is_pooled,
        team.section,
        *((team.persistent_id, team.revision) if len(rolls) else ("", 0)),
    )


def _decode_roster(record: RosterRecord) -> Roster:
    experiment = _decode_experiment(record.experiment)
    if len({team.name for team in record.teams}) < len(record.teams):
        message = gettext("“{title}” has two teams with the same name.")
        raise InputError(message.format(title=format_experiment_title(experiment)))
    return tuple(_decode_team(experiment, team) for team in record.teams)


def _decode_team(experiment: Experiment, record: TeamRecord) -> Team:
    name = normalize_team_name(record.name) or UNNAMED_TEAM_NAME
    try:
        has_faces: NDArray[np.bool_] | bool = bool(record.faces)
        if record.has_faces is not None:
            if record.has_faces.strip("01"):
                raise InputError(gettext("“has_faces” may hold only 0 and 1."))
            has_faces = np.frombuffer(record.has_faces.encode(), np.uint8) == ord("1")
        frequencies = None if record.frequencies is None else _decode_array(record.frequencies)
        outcomes, faces = _decode_array(record.outcomes), _decode_array(record.faces)
        rolls = Rolls.from_arrays(experiment, outcomes, has_faces, faces, frequencies)
    except InputError as error:
        raise InputError(format_labeled_value(name, error)) from error
    section, revision = normalize_team_name(record.section), record.revision if record.persistent_id else 0
    return Team(name, rolls, record.is_pooled, section, record.persistent_id, revision)


def _encode_collection(state: LabState, experiment: Experiment) -> CollectionRecord:
    collection = state.collections[experiment]
    names = {team.id: team.name for team in state.rosters.get(experiment, ())}
    members = [
        MemberRecord(token, names[member.team_id], member.sequence)
        for token, member in collection.members.items()
        if member.team_id in names
    ]
    return CollectionRecord(
        _encode_experiment(experiment), collection.host, collection.port, collection.join_code,
        collection.secret, collection.is_active, collection.is_joining_open, members,
    )  # fmt: skip


def _decode_collection(record: CollectionRecord, roster: Roster) -> Collection:
    team_ids = {team.name: team.id for team in roster}
    members = {
        member.token: Member(team_ids[member.team_name], member.sequence)
        for member in record.members
        if member.team_name in team_ids
    }
    return Collection(
        record.host,
        record.port,
        record.join_code,
        record.secret,
        record.is_active,
        record.is_joining_open,
        members,
    )


def _encode_simulation(simulation: Simulation) -> SimulationRecord:
    config, indices = simulation.config, np.flatnonzero(simulation.counts)
    return SimulationRecord(
        _encode_experiment(config.experiment),
        config.seed,
        _encode_array(config.experiment.support.outcomes[indices]),
        _encode_array(simulation.counts[indices]),
        _encode_array(simulation.recent_outcomes),
        _encode_array(simulation.checkpoint_totals),
        config.bias.weights,
        config.bias.mystery_seed,
        config.bias.is_revealed,
    )


def _decode_simulation(record: SimulationRecord) -> Simulation:
    experiment = _decode_experiment(record.experiment)
    bias = DiceBias(record.weights, record.mystery_seed, record.is_revealed)
    simulation = Simulation(
        SimulationConfig(experiment, record.seed, bias),
        Rolls.from_arrays(experiment, record.outcomes, frequencies=record.counts).counts,
        Rolls.from_arrays(experiment, record.recent_outcomes).outcomes,
        _decode_array(record.checkpoint_totals),
    )
    if not _is_consistent(simulation):
        message = gettext("The numbers of the simulation “{title}” do not agree with each other.")
        raise InputError(message.format(title=format_experiment_title(experiment)))
    return simulation


def _is_consistent(simulation: Simulation) -> bool:
    """Return whether one sequence of trials can have the counts, recent outcomes and checkpoint totals."""
    support = simulation.config.experiment.support
    recent, totals = simulation.recent_outcomes, simulation.checkpoint_totals
    statistics = SampleStatistics.from_counts(support, simulation.counts)
    trial_count = statistics.trial_count
    checkpoints = CHECKPOINTS[: np.searchsorted(CHECKPOINTS, trial_count, "right")]
    if trial_count > simulation.config.experiment.max_trial_count:
        return False
    if recent.size != min(trial_count, MAX_RECENT_OUTCOMES) or totals.size != checkpoints.size:
        return False
    interval_lengths = np.diff(checkpoints, prepend=0, append=trial_count)
    interval_totals = np.diff(totals, prepend=0, append=statistics.total)
    earlier_total = statistics.total - int(recent.sum())
    recent_totals = compute_checkpoint_totals(recent, trial_count - recent.size) + earlier_total
    return bool(
        np.all(count_outcomes(recent, support) <= simulation.counts)
        and np.all(interval_lengths * (statistics.minimum or 0) <= interval_totals)
        and np.all(interval_totals <= interval_lengths * (statistics.maximum or 0))
        and np.array_equal(totals[totals.size - recent_totals.size :], recent_totals)
    )


def _index_by_experiment[T](pairs: Iterable[tuple[ExperimentRecord, T]]) -> dict[Experiment, T]:
    values: dict[Experiment, T] = {}
    for record, value in pairs:
        experiment = _decode_experiment(record)
        if experiment in values:
            message = gettext("“{title}” is listed twice.")
            raise InputError(message.format(title=format_experiment_title(experiment)))
        values[experiment] = value
    return values


def _encode_array(numbers: NDArray[Any]) -> list[int]:
    """Return `numbers` as raw JSON, encoded in chunks. It is typed as the list that it substitutes for."""
    chunks = (numbers[start : start + _CHUNK_SIZE] for start in range(0, numbers.size, _CHUNK_SIZE))
    text = b",".join(
        (_encode_full_chunk if chunk.size == _CHUNK_SIZE else _encode_chunk)(chunk.tobytes(), chunk.dtype)
        for chunk in chunks
    )
    return cast(list[int], msgspec.Raw(b"[%b]" % text))


def _encode_chunk(buffer: bytes, dtype: np.dtype[Any]) -> bytes:
    return msgspec.json.encode(np.frombuffer(buffer, dtype).tolist())[1:-1]


# Appending a roll to a very large team leaves its full chunks unchanged.
_encode_full_chunk = lru_cache(maxsize=256)(_encode_chunk)


def _decode_array(numbers: list[int]) -> NDArray[np.int64]:
    array = np.empty(len(numbers), np.int64)
    for start in range(0, len(numbers), _CHUNK_SIZE):
        array[start : start + _CHUNK_SIZE] = numbers[start : start + _CHUNK_SIZE]
    return array
