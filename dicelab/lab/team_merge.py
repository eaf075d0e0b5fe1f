"""Merges imported teams into a lab, so that no roll is counted twice or overwritten.

A team is matched by its persistent ID first, and otherwise by rolls that are too alike for chance.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import count
from math import comb, log

import numpy as np

from dicelab import limits
from dicelab.experiments.experiment import Experiment
from dicelab.lab.editor import Roster, Rosters
from dicelab.lab.rolls import Team
from dicelab.lab.similarity import (
    Fingerprint,
    Similarity,
    compute_edit_distance,
    is_prefix,
    measure_similarity,
)

# The accepted probabilities that an independent team matches any other team, any team of its name, or a
# team of another batch with which it shares a rare name that someone chose.
_FALSE_MATCH_RATE = 1e-5
_SAME_NAME_FALSE_MATCH_RATE = 1e-4
_CHOSEN_NAME_FALSE_MATCH_RATE = 1e-2
_REPEATED_BATCH_FALSE_MATCH_RATE = 1e-3
_MAX_CORRECTED_FRACTION = 0.2  # of the rolls, for a replacement that is accepted by default
_MAX_DELETED_ROLLS = 3  # likewise
_MAX_SAME_NAME_COMPARISONS = 3  # a name that more teams share does not identify a team
_COPY_SUFFIX = re.compile(r"( ?\(\d+\)| - copy| copy( \d+)?)+$")
_GENERIC_NAME = re.compile(r"^$|\b\w$|\d$")  # ends with a letter or number, as default names do
_MAX_NUMBER_SUFFIX_LENGTH = len(f" ({limits.MAX_TEAMS})")


class MergeNoticeKind(Enum):
    DUPLICATE = auto()  # skipped, because `existing` has these rolls
    OUTDATED = auto()  # skipped, because `existing` is a later revision
    CLASS_TOTAL = auto()  # skipped, because it is the sum of the other teams
    REPLACED = auto()  # its rolls replaced those of `existing`
    SIMILAR = auto()  # added, although its rolls are much like those of `existing`
    RENAMED = auto()  # added under a new name, because `existing` has its name


@dataclass(frozen=True, eq=False)
class MergeNotice:
    kind: MergeNoticeKind
    incoming: Team
    existing: Team | None = None


@dataclass(frozen=True, eq=False)
class ReplacementCandidate:
    """`incoming` may be a later version of `existing`. `is_likely` is the default answer."""

    existing: Team
    incoming: Team
    is_likely: bool


@dataclass
class MergeResult:
    """`rosters` has only the experiments that change, and `teams` the teams that were added or replaced."""

    rosters: dict[Experiment, Roster] = field(default_factory=dict)
    teams: list[Team] = field(default_factory=list)
    notices: list[MergeNotice] = field(default_factory=list)
    replacement_candidates: list[ReplacementCandidate] = field(default_factory=list)


def merge_teams(
    rosters: Rosters,
    batches: Iterable[Sequence[Team]],
    accept: Callable[[ReplacementCandidate], bool] = lambda candidate: candidate.is_likely,
) -> MergeResult:
    """Merge `batches` into `rosters`, in order. `accept` decides each replacement that an ID does not.

    A batch is one table or lab file. Within it, teams with different names are distinct by default.
    """
    result, mergers = MergeResult(), dict[Experiment, _TeamMerger]()
    for batch in batches:
        teams_by_experiment = defaultdict[Experiment, list[Team]](list)
        for team in batch:
            if team.rolls.trial_count:
                teams_by_experiment[team.rolls.experiment].append(team)
        for experiment, teams in teams_by_experiment.items():
            if experiment not in mergers:
                mergers[experiment] = _TeamMerger(rosters.get(experiment, ()), result, accept)
            mergers[experiment].merge_batch(teams)
    for experiment, merger in mergers.items():
        if merger.changed_ids:
            result.rosters[experiment] = tuple(merger.teams.values())
            result.teams += [merger.teams[team_id] for team_id in merger.changed_ids]
    return result


class _TeamMerger:
    """The teams of one experiment, indexed so that an incoming team is compared with only a few of them.

    Dictionaries with None values are ordered sets of `Team.id`.
    """

    def __init__(
        self, roster: Roster, result: MergeResult, accept: Callable[[ReplacementCandidate], bool]
    ) -> None:
        self._result, self._accept = result, accept
        self.teams: dict[int, Team] = {}
        self.changed_ids: dict[int, None] = {}
        self._fingerprints: dict[int, Fingerprint] = {}
        self._ids_by_name: dict[str, int] = {}
        self._ids_by_base_name = defaultdict[str, dict[int, None]](dict)
        self._ids_by_key = defaultdict[Hashable, dict[int, None]](dict)  # persistent IDs and fingerprint keys
        self._name_suffixes = defaultdict[str, "count[int]"](lambda: count(2))
        self._batch_trial_counts: dict[int, int] = {}
        self._trial_counts: dict[int, int] = {}
        for team in roster:
            self._store_team(team, Fingerprint(team.rolls))

    def merge_batch(self, teams: Sequence[Team]) -> None:
        self._batch_trial_counts = {}
        fingerprints = [Fingerprint(team.rolls) for team in teams]
        originals = self._find_repeated_batch(teams, fingerprints)
        for index, (team, fingerprint) in enumerate(zip(teams, fingerprints, strict=True)):
            if index in originals:
                self._add_notice(MergeNoticeKind.DUPLICATE, team, originals[index])
            elif not (self._merge_by_id(team, fingerprint) or self._merge_by_content(team, fingerprint)):
                self._add_team(team, fingerprint)

    def _find_repeated_batch(
        self, teams: Sequence[Team], fingerprints: Sequence[Fingerprint]
    ) -> dict[int, Team]:
        """Return the existing copy of each team by index, if together they are too alike for chance.

        This detects a table that is imported again, even if each team has too few rolls to be matched alone.
        """
        originals: dict[int, Team] = {}
        matched_ids: set[int] = set()
        for index, team in enumerate(teams if len(teams) > 1 else ()):
            same_name_ids = self._ids_by_base_name[_get_base_name(team.name)]
            for team_id in self._ids_by_key[hash(team.rolls.counts.tobytes())]:
                existing = self.teams[team_id]
                if (
                    team_id in same_name_ids
                    and team_id not in matched_ids
                    and not team.revision
                    and existing.rolls == team.rolls
                ):
                    originals[index] = existing
                    matched_ids.add(team_id)
                    break
        evidence = sum(
            fingerprints[index].max_evidence - log(len(self._ids_by_base_name[_get_base_name(team.name)]))
            for index, team in originals.items()
        )
        is_repeated = evidence - log(comb(len(teams), len(originals))) > -log(
            _REPEATED_BATCH_FALSE_MATCH_RATE
        )
        return originals if is_repeated else {}

    def _merge_by_id(self, incoming: Team, fingerprint: Fingerprint) -> bool:
        """Skip `incoming` or replace its earlier revision. Return False if the lab has no revision of it.

        Copies of a lab file with rolls share IDs. If they were edited separately, their edit distance
        exceeds the difference of their revisions, and neither replaces the other.
        """
        for existing in self._get_teams(self._ids_by_key[incoming.persistent_id]):
            revision_gap = incoming.revision - existing.revision
            if not revision_gap and is_prefix(incoming.rolls, existing.rolls):
                self._add_notice(MergeNoticeKind.DUPLICATE, incoming, existing)
            elif not revision_gap or compute_edit_distance(existing.rolls, incoming.rolls) > abs(
                revision_gap
            ):
                continue
            elif revision_gap < 0:
                self._add_notice(MergeNoticeKind.OUTDATED, incoming, existing)
            else:
                self._replace_team(existing, incoming, fingerprint)
            return True
        return False

    def _merge_by_content(self, incoming: Team, fingerprint: Fingerprint) -> bool:
        """Skip `incoming` or replace a similar team. Return False if it must be added as a new team."""
        matches = self._find_similar_teams(incoming, fingerprint)
        for existing, _ in matches:
            # A prefix that is only slightly shorter may be a later version, whose last rolls were deleted.
            is_equal_length = incoming.rolls.trial_count == existing.rolls.trial_count
            if (
                (is_equal_length or _is_much_shorter(incoming, existing))
                and self._may_be_same_team(existing, incoming)
                and is_prefix(incoming.rolls, existing.rolls)
            ):
                self._add_notice(MergeNoticeKind.DUPLICATE, incoming, existing)
                return True
        if self._is_class_total(incoming, fingerprint):
            self._add_notice(MergeNoticeKind.CLASS_TOTAL, incoming)
            return True
        candidate = self._find_replacement_candidate(incoming, matches)
        if candidate:
            self._result.replacement_candidates.append(candidate)
            if self._accept(candidate):
                self._replace_team(candidate.existing, incoming, fingerprint)
                return True
        if matches:
            self._add_notice(MergeNoticeKind.SIMILAR, incoming, matches[0][0])
        return False

    def _find_similar_teams(self, incoming: Team, fingerprint: Fingerprint) -> list[tuple[Team, Similarity]]:
        """Return the teams whose rolls are too like those of `incoming` for chance, the most alike first."""
        base_name, threshold = _get_base_name(incoming.name), get_match_threshold(len(self.teams))
        same_name_ids = self._ids_by_base_name[base_name]
        is_rare_name = len(same_name_ids) <= _MAX_SAME_NAME_COMPARISONS
        is_chosen_name = (
            is_rare_name
            and not _GENERIC_NAME.search(base_name)
            and self._batch_trial_counts.keys().isdisjoint(same_name_ids)
        )
        rate = _CHOSEN_NAME_FALSE_MATCH_RATE if is_chosen_name else _SAME_NAME_FALSE_MATCH_RATE
        same_name_threshold = log(max(len(same_name_ids), 1) / rate)
        if fingerprint.max_evidence <= same_name_threshold:
            return []
        team_ids = dict(same_name_ids) if is_rare_name else {}
        for key in fingerprint.generate_keys(overlapping=False):
            team_ids |= self._ids_by_key.get(key, {})
        matches = []
        for existing in self._get_teams(team_ids):
            required_evidence = same_name_threshold if existing.id in same_name_ids else threshold
            if self._fingerprints[existing.id].max_evidence > required_evidence:
                similarity = measure_similarity(self._fingerprints[existing.id], fingerprint)
                if similarity.evidence > required_evidence:
                    matches.append((existing, similarity))
        return sorted(matches, key=lambda match: match[1].evidence, reverse=True)

    def _find_replacement_candidate(
        self, incoming: Team, matches: Sequence[tuple[Team, Similarity]]
    ) -> ReplacementCandidate | None:
        for existing, similarity in matches:
            if not _have_different_ids(existing, incoming):
                is_likely = (
                    self._may_be_same_team(existing, incoming)
                    and similarity.edit_fraction <= _MAX_CORRECTED_FRACTION
                    and not _is_much_shorter(incoming, existing)
                )
                return ReplacementCandidate(existing, incoming, is_likely)
        # A tally that has grown cannot be recognized by its content, only by its name.
        same_name_ids = self._ids_by_base_name[_get_base_name(incoming.name)]
        for existing in self._get_teams(same_name_ids if len(same_name_ids) == 1 else ()):
            old, new = existing.rolls, incoming.rolls
            has_grown = new.trial_count > old.trial_count and (new.counts >= old.counts).all()
            has_tally = not (old.is_ordered and new.is_ordered)
            if has_tally and has_grown and not _have_different_ids(existing, incoming):
                return ReplacementCandidate(existing, incoming, is_likely=False)
        return None

    def _may_be_same_team(self, existing: Team, incoming: Team) -> bool:
        """Return False if IDs distinguish the two teams, or their names within one batch do."""
        return not _have_different_ids(existing, incoming) and (
            existing.id not in self._batch_trial_counts
            or _get_base_name(existing.name) == _get_base_name(incoming.name)
        )

    def _is_class_total(self, incoming: Team, fingerprint: Fingerprint) -> bool:
        """Return whether `incoming` sums the earlier teams of its batch, or else all teams."""
        trial_counts = self._batch_trial_counts or self._trial_counts
        return (
            len(trial_counts) > 1
            and not incoming.revision
            and incoming.rolls.trial_count == sum(trial_counts.values())
            and fingerprint.count_evidence > get_match_threshold(len(self.teams))
            and np.array_equal(
                sum(team.rolls.counts for team in self._get_teams(trial_counts)), incoming.rolls.counts
            )
        )

    def _get_teams(self, team_ids: Iterable[int]) -> list[Team]:
        return [self.teams[team_id] for team_id in team_ids]

    def _replace_team(self, existing: Team, incoming: Team, fingerprint: Fingerprint) -> None:
        """Give `existing` the rolls of `incoming`. It keeps its position, pooling and any chosen name."""
        self._add_notice(MergeNoticeKind.REPLACED, incoming, existing)
        identity = incoming if incoming.persistent_id else existing
        takes_name = (
            _GENERIC_NAME.search(_get_base_name(existing.name))
            and not _GENERIC_NAME.search(_get_base_name(incoming.name))
            and incoming.name.casefold() not in self._ids_by_name
        )
        team = replace(
            existing,
            name=incoming.name if takes_name else existing.name,
            rolls=incoming.rolls,
            section=existing.section or incoming.section,
            persistent_id=identity.persistent_id,
            revision=identity.revision,
        )
        self._change_team(team, fingerprint)

    def _add_team(self, incoming: Team, fingerprint: Fingerprint) -> None:
        existing = self.teams.get(self._ids_by_name.get(incoming.name.casefold(), 0))
        if existing and not existing.rolls.trial_count:  # an empty team of this name receives the rolls
            section = incoming.section or existing.section
            self._change_team(replace(incoming, id=existing.id, section=section), fingerprint)
            return
        limits.validate_team_count(len(self.teams) + 1)
        name = self._create_unique_name(incoming.name) if existing else incoming.name
        team = Team(  # with a new `id`, since one object may be merged more than once
            name,
            incoming.rolls,
            incoming.is_pooled,
            incoming.section,
            incoming.persistent_id,
            incoming.revision,
        )
        if existing:
            self._add_notice(MergeNoticeKind.RENAMED, team, existing)
        self._change_team(team, fingerprint)

    def _create_unique_name(self, name: str) -> str:
        stem = re.sub(r" \(\d+\)$", "", name)[: limits.MAX_NAME_LENGTH - _MAX_NUMBER_SUFFIX_LENGTH].rstrip()
        names = (f"{stem} ({number})" for number in self._name_suffixes[stem.casefold()])
        return next(name for name in names if name.casefold() not in self._ids_by_name)

    def _change_team(self, team: Team, fingerprint: Fingerprint) -> None:
        self._store_team(team, fingerprint)
        self.changed_ids[team.id] = None
        self._batch_trial_counts[team.id] = team.rolls.trial_count

    def _store_team(self, team: Team, fingerprint: Fingerprint) -> None:
        self.teams[team.id], self._ids_by_name[team.name.casefold()] = team, team.id
        if not team.rolls.trial_count:
            return
        self._fingerprints[team.id], self._trial_counts[team.id] = fingerprint, team.rolls.trial_count
        self._ids_by_base_name[_get_base_name(team.name)][team.id] = None
        for key in fingerprint.generate_keys(overlapping=True):
            self._ids_by_key[key][team.id] = None
        if team.persistent_id:
            self._ids_by_key[team.persistent_id][team.id] = None

    def _add_notice(self, kind: MergeNoticeKind, incoming: Team, existing: Team | None = None) -> None:
        self._result.notices.append(MergeNotice(kind, incoming, existing))


def get_match_threshold(team_count: int) -> float:
    """Return the evidence above which a match with one of `team_count` teams is too close for chance."""
    return log(max(team_count, 1) / _FALSE_MATCH_RATE)


def _have_different_ids(first: Team, second: Team) -> bool:
    """Return whether IDs prove two teams distinct. An ID at revision 0 was assigned on import, and cannot."""
    return bool(first.revision and second.revision) and first.persistent_id != second.persistent_id


def _is_much_shorter(incoming: Team, existing: Team) -> bool:
    missing_count = existing.rolls.trial_count - incoming.rolls.trial_count
    return missing_count > _MAX_DELETED_ROLLS


def _get_base_name(name: str) -> str:
    """Return `name` without case or copy suffix: 'Team A (2)' and 'team a - Copy' both give 'team a'."""
    return _COPY_SUFFIX.sub("", name.casefold())
