"""Display text for the power of the verdict."""

from collections.abc import Sequence
from fractions import Fraction

from dicelab.experiments.experiment import Experiment
from dicelab.i18n import format_count, format_plural, gettext
from dicelab.lab.team_comparison import FairnessAssessment
from dicelab.presentation.experiment_text import format_trial_count
from dicelab.presentation.formatting import format_decimal, format_percent, format_ratio
from dicelab.statistics.power import PowerCurve

_MIN_NOTED_SPEEDUP = 1.1


def get_curve_names() -> tuple[str, str]:
    """Return the names of the curves of `PowerModel.compute_curves`."""
    return gettext("Results only"), gettext("Each die recorded")


def format_power(power: float) -> str:
    """Format an estimated power in whole percent, which is never shown as impossible or certain."""
    return format_percent(min(max(power, 0.005), 0.995), 0)


def describe_required_trials(experiment: Experiment, curve: PowerCurve, target_power: float) -> str:
    if curve.required_trial_count is None:
        return gettext("No number of results would catch these dice")
    return gettext("About {trials} for {percent} power").format(
        trials=format_trial_count(experiment, curve.required_trial_count),
        percent=format_target_power(target_power),
    )


def format_target_power(target_power: float) -> str:
    return format_percent(target_power, int(round(target_power, 2) != target_power))


def describe_power(team_count: int) -> str:
    """Define power, for a data set that is one of `team_count`."""
    if team_count == 1:
        return gettext("Power is the chance that the verdict catches these loaded dice.")
    return format_plural(
        "Power is the chance that the verdict names the team with these loaded dice among {count} team.",
        "Power is the chance that the verdict names the team with these loaded dice among {count} teams.",
        team_count,
    )


def describe_face_gain(experiment: Experiment, curves: Sequence[PowerCurve]) -> str:
    """State how much sooner recorded faces reach the target power. Empty if they do not apply."""
    outcome_count, face_count = curves[0].required_trial_count, curves[-1].required_trial_count
    if len(curves) < 2 or face_count is None:
        return ""
    if outcome_count is None:
        template = gettext("Recording each die would, in about {trials}.")
    elif outcome_count >= _MIN_NOTED_SPEEDUP * face_count:
        template = gettext("Recording each die takes about {trials}: {ratio} times sooner.")
    else:
        template = gettext("Recording each die gains little or nothing here: about {trials}.")
    return template.format(
        trials=format_trial_count(experiment, face_count),
        ratio=format_decimal((outcome_count or 0) / face_count, 1),
    )


def describe_missed_bias(assessment: FairnessAssessment) -> str:
    """State which loading a “no sign” verdict would probably have missed, if any. May take a second."""
    if not (missed := assessment.find_missed_bias()):
        return ""
    experiment, trial_count = assessment.data.experiment, assessment.data.trial_count
    return gettext(
        "Dice whose {face} is {ratio} times as likely as each other face "
        "would be caught only {percent} of the time in {trials}."
    ).format(
        trials=format_trial_count(experiment, trial_count),
        face=format_count(experiment.dice[0].faces[-1]),
        ratio=format_ratio(Fraction(missed.weights[-1], missed.weights[0])),
        percent=format_power(missed.power),
    )
