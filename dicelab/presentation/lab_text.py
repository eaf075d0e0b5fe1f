"""Display text for data sets, edits and team merges."""

from collections.abc import Sequence

from dicelab.i18n import N_, format_count, gettext
from dicelab.lab.data_set import DataSet, DataSetKind
from dicelab.lab.editor import EditKind, UndoCommand
from dicelab.lab.rolls import Team
from dicelab.lab.team_merge import MergeNotice, MergeNoticeKind, MergeResult, ReplacementCandidate
from dicelab.lab.team_names import translate_team_name
from dicelab.presentation.experiment_text import format_roll_count, format_team_count, format_trial_count
from dicelab.presentation.formatting import join_names

_MAX_LISTED_NAMES = 3

_TEAM_EDIT_MESSAGES = frozendict(
    {
        # Translators: Follows “Undone:” or “Redone:”. Use an infinitive or a noun.
        EditKind.ADD_TEAM: N_("add {name}"),
        EditKind.RENAME_TEAM: N_("rename {name}"),
        EditKind.REMOVE_TEAM: N_("remove {name}"),
        # Translators: Include a team in the whole class.
        EditKind.INCLUDE_TEAM: N_("pool {name}"),
        EditKind.EXCLUDE_TEAM: N_("leave out {name}"),
        EditKind.ASSIGN_SECTION: N_("change the section of {name}"),
        EditKind.IMPORT_TEAMS: N_("import {name}"),
    }
)
_MERGE_MESSAGES = frozendict(
    {
        MergeNoticeKind.DUPLICATE: N_("Skipped {incoming}: those results are already here, in {existing}."),
        MergeNoticeKind.OUTDATED: N_("Skipped {incoming}: a later version is already here, in {existing}."),
        MergeNoticeKind.CLASS_TOTAL: N_("Skipped {incoming}: it is all the other teams put together."),
        MergeNoticeKind.REPLACED: N_("Updated {existing}: {trials} in place of {old_count}."),
        MergeNoticeKind.SIMILAR: N_("{incoming} and {existing} are too alike for chance. Both are kept."),
    }
)


def get_section_title(section: str | None) -> str:
    """Return the title of the class when it is narrowed to `section`."""
    if section is None:
        return gettext("Whole class")
    return gettext("Section: {name}").format(name=section) if section else gettext("No section")


def get_section_label(section: str | None) -> str:
    """Like `get_section_title`, but with only the name of a named section."""
    return section or get_section_title(section)


def get_team_label(team: Team) -> str:
    """Return the name of `team`, with a note if it is not pooled."""
    name = team.display_name
    return name if team.is_pooled else gettext("{team} (left out)").format(team=name)


def get_data_set_title(data_set: DataSet) -> str:
    if data_set.kind is DataSetKind.CLASS:
        return get_section_title(data_set.section)
    is_simulation = data_set.kind is DataSetKind.SIMULATION
    return gettext("Simulation") if is_simulation else translate_team_name(data_set.name)


def format_edit(command: UndoCommand) -> str:
    """Return a phrase that names `command` after 'Undone:', such as 'rename Team A'."""
    edit, experiment = command.description, command.experiment
    match edit.kind:
        case EditKind.ADD_ROLLS if edit.count != 1:
            return gettext("add {trials}").format(trials=format_trial_count(experiment, edit.count))
        case EditKind.ADD_ROLLS:
            # Translators: Follows “Undone:” or “Redone:”. Use an infinitive or a noun.
            message = gettext("type {outcome}")
        case EditKind.CORRECT_ROLL:
            message = experiment.select_by_unit(
                # Translators: Follows “Undone:” or “Redone:”. Use an infinitive or a noun.
                roll=gettext("correct roll {number}"),
                game=gettext("correct game {number}"),
            )
        case EditKind.DELETE_ROLL:
            message = experiment.select_by_unit(
                roll=gettext("delete roll {number}"), game=gettext("delete game {number}")
            )
        case _:
            message = gettext(_TEAM_EDIT_MESSAGES[edit.kind])
    return message.format(
        name=translate_team_name(edit.team_name) if edit.count == 1 else format_team_count(edit.count),
        outcome=format_count(edit.outcome),
        number=format_count(edit.row + 1),
    )


def format_merge_notices(result: MergeResult) -> list[str]:
    """Return one sentence for each notice, and a single one for all renamed teams."""
    lines = [_format_merge_notice(notice) for notice in result.notices if notice.kind in _MERGE_MESSAGES]
    if names := [
        notice.incoming.display_name for notice in result.notices if notice.kind is MergeNoticeKind.RENAMED
    ]:
        listed_names = join_names(names if len(names) <= _MAX_LISTED_NAMES else [names[0], "…", names[-1]])
        lines.append(
            gettext("Added under a new name, as theirs was in use: {names}.").format(names=listed_names)
        )
    return lines


def _format_merge_notice(notice: MergeNotice) -> str:
    incoming, existing = notice.incoming, notice.existing or notice.incoming
    return gettext(_MERGE_MESSAGES[notice.kind]).format(
        incoming=incoming.display_name,
        existing=existing.display_name,
        trials=format_trial_count(incoming.rolls.experiment, incoming.rolls.trial_count),
        old_count=format_count(existing.rolls.trial_count),
    )


def format_replacement_offer(candidate: ReplacementCandidate) -> str:
    """Return the label of the check box that accepts `candidate`."""
    incoming, existing = candidate.incoming.rolls, candidate.existing.rolls
    message = gettext(
        "Replace {name} with this version ({trials} in place of {old_count}), rather than keep both"
    )
    return message.format(
        name=candidate.existing.display_name,
        trials=format_trial_count(incoming.experiment, incoming.trial_count),
        old_count=format_count(existing.trial_count),
    )


def format_teams_size(teams: Sequence[Team]) -> str:
    """Return '36 rolls' for one team, and '72 rolls in 2 teams' for several."""
    count = sum(team.rolls.trial_count for team in teams)
    experiments = {team.rolls.experiment for team in teams}
    trials = (
        format_trial_count(experiments.pop(), count) if len(experiments) == 1 else format_roll_count(count)
    )
    if len(teams) == 1:
        return trials
    return gettext("{trials} in {teams}").format(trials=trials, teams=format_team_count(len(teams)))
