"""Display text for experiments and their trials."""

from dataclasses import replace
from typing import NamedTuple

from dicelab.experiments.experiment import Experiment, Topic
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.trial import DiceFrame, Trial
from dicelab.i18n import N_, format_count, format_plural, gettext, npgettext, pgettext
from dicelab.presentation.expression_text import format_throw_caption
from dicelab.presentation.formatting import format_labeled_value

_MAX_CAPTION_TERMS = 4


class _ExperimentMessages(NamedTuple):
    label: str
    outcome_name: str
    title: str


_EXPERIMENT_MESSAGES = frozendict(
    {
        "tenzi": _ExperimentMessages(N_("First roll"), N_("Set aside"), N_("Set aside from {dice}")),
        "tenzi-game": _ExperimentMessages(N_("Whole game"), N_("Rolls"), N_("Rolls to finish with {dice}")),
        "sum": _ExperimentMessages(N_("Sum"), N_("Sum"), N_("Sum of {dice}")),
        "min": _ExperimentMessages(N_("Lowest"), N_("Lowest"), N_("Lowest of {dice}")),
        "max": _ExperimentMessages(N_("Highest"), N_("Highest"), N_("Highest of {dice}")),
        "expression": _ExperimentMessages(N_("Expression"), N_("Result"), ""),
    }
)
_TOPIC_TITLES = frozendict(
    tenzi=N_("Tenzi"), sums=N_("Two-dice sums"), minimum=N_("Min of k"), expressions=N_("Any dice")
)
_STRATEGY_NAMES = frozendict(keep=N_("keep"), switch=N_("switch"), declared=N_("declared"))
_STRATEGY_LABELS = frozendict(keep=N_("Keep"), switch=N_("Switch"), declared=N_("Declared"))


def get_topic_title(topic: Topic) -> str:
    return gettext(_TOPIC_TITLES[topic.key])


def get_experiment_label(experiment: Experiment | type[Experiment]) -> str:
    """Return the label of the button that selects `experiment` on its tab: 'First roll'."""
    return gettext(_EXPERIMENT_MESSAGES[experiment.key].label)


def get_outcome_name(experiment: Experiment | type[Experiment]) -> str:
    """Return the heading of a column of outcomes: 'Sum'."""
    return gettext(_EXPERIMENT_MESSAGES[experiment.key].outcome_name)


def get_stored_outcome_name(experiment: Experiment | type[Experiment]) -> str:
    """Return the untranslated outcome name, which is a CSV heading."""
    return _EXPERIMENT_MESSAGES[experiment.key].outcome_name


def get_strategy_label(strategy: str) -> str:
    return gettext(_STRATEGY_LABELS[strategy])


def get_trials_heading(experiment: Experiment) -> str:
    """Return the heading of a trial count: 'Rolls' or 'Games'."""
    return experiment.select_by_unit(roll=gettext("Rolls"), game=pgettext("number of Tenzi games", "Games"))


def format_experiment_title(experiment: Experiment) -> str:
    """Format as 'Sum of 2 dice' or 'Rolls to finish with 5 dice with 8 sides (keep)'."""
    if isinstance(experiment, ExpressionExperiment):
        return experiment.text
    count = experiment.dice_count
    # Not `format_dice`: after the title's preposition, a language may need another grammatical case.
    template = (
        npgettext("in a title: Sum of …", "{count} die", "{count} dice", count)
        if experiment.side_count == 6
        else npgettext(
            "in a title: Sum of …", "{count} die with {sides} sides", "{count} dice with {sides} sides", count
        )
    )
    dice = template.format(count=format_count(count), sides=format_count(experiment.side_count))
    title = gettext(_EXPERIMENT_MESSAGES[experiment.key].title).format(dice=dice)
    return f"{title} ({gettext(_STRATEGY_NAMES[experiment.strategy])})" if experiment.strategy else title


def format_roll_count(count: int) -> str:
    return format_plural("{count} roll", "{count} rolls", count)


def format_trial_count(experiment: Experiment, count: int) -> str:
    """Format as '36 rolls' or '1 game'."""
    games = format_plural("{count} game", "{count} games", count)
    return experiment.select_by_unit(roll=format_roll_count(count), game=games)


def format_team_count(count: int) -> str:
    return format_plural("{count} team", "{count} teams", count)


def add_captions(experiment: Experiment, trial: Trial) -> Trial:
    """Return `trial` with a caption on each frame: '3 + 4 = 7', 'Roll 2: 5 of 10'."""
    frames = (
        replace(
            frame,
            caption=format_throw_caption(trial, frame)
            if trial.working
            else _format_caption(experiment, trial.outcome, frame, roll_number),
        )
        for roll_number, frame in enumerate(trial.frames, 1)
    )
    return replace(trial, frames=tuple(frames))


def _format_caption(experiment: Experiment, outcome: int, frame: DiceFrame, roll_number: int) -> str:
    if experiment.is_game:
        if roll_number == outcome:
            return gettext("Tenzi! {rolls}").format(rolls=format_roll_count(outcome))
        return gettext("Roll {number}: {kept_count} of {dice_count}").format(
            number=format_count(roll_number),
            kept_count=len(frame.marked_indices),
            dice_count=len(frame.faces),
        )
    name = get_outcome_name(experiment)
    if experiment.key == "sum":
        terms = " + ".join(map(str, frame.faces)) if 1 < len(frame.faces) <= _MAX_CAPTION_TERMS else name
        return f"{terms} = {format_count(outcome)}"
    return format_labeled_value(name, format_count(outcome))
