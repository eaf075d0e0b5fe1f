"""Display text for verdicts, hypothesis tests and team comparisons."""

from collections.abc import Sequence
from typing import NamedTuple

from dicelab.experiments.experiment import Experiment
from dicelab.expressions.canonical import format_die
from dicelab.i18n import N_, format_count, format_plural, gettext, ngettext
from dicelab.lab.data_set import DataSetKind
from dicelab.lab.rolls import Team
from dicelab.lab.team_comparison import FairnessAssessment, TeamComparison, TeamSummary
from dicelab.presentation.dice_text import describe_loaded_dice
from dicelab.presentation.formatting import (
    format_decimal,
    format_frequency,
    format_list,
    format_p_equation,
    format_scientific,
    join_sentences,
)
from dicelab.presentation.lab_text import get_data_set_title
from dicelab.probability.die import Die
from dicelab.statistics.chi_square import ChiSquareTest
from dicelab.statistics.event import EventCount
from dicelab.statistics.fairness import FairnessTests
from dicelab.statistics.verdict import Verdict, VerdictLevel

TWO_TESTS_NOTE = N_("Each test gives luck another chance, and the verdict allows for that.")
_MAX_NAMED_TEAMS = 3
_MIN_NOTED_CALIBRATION_RATIO = 1.2
_MIN_NOTED_P_VALUE = 1e-11  # smaller calibrated p-values are extrapolated


class VerdictText(NamedTuple):
    level: VerdictLevel
    headline: str
    explanation: str
    remark: str = ""


class _LevelMessages(NamedTuple):
    label: str
    headline: str
    advice: str


_LEVEL_MESSAGES = frozendict(
    {
        VerdictLevel.TOO_FEW: _LevelMessages(
            # Translators: A short verdict: too few rolls to test.
            N_("Too few"),
            N_("Too few rolls to tell"),
            N_("The test needs more data. Keep rolling."),
        ),
        VerdictLevel.NO_SIGN: _LevelMessages(
            # Translators: A short verdict: no evidence that the dice are biased.
            N_("No sign"),
            N_("No clear sign of loaded dice"),
            N_("That does not prove that these dice are fair."),
        ),
        VerdictLevel.MAY_BE_LUCK: _LevelMessages(
            N_("May be luck"), N_("Odd, but it may well be luck"), N_("That is too little to blame the dice.")
        ),
        VerdictLevel.UNUSUAL: _LevelMessages(
            N_("Unusual"), N_("Unusual for fair dice"), N_("It could still be luck. Roll more to find out.")
        ),
        VerdictLevel.STRONG: _LevelMessages(
            N_("Very unusual"), N_("Strong evidence of loaded dice"), N_("Luck hardly explains that.")
        ),
    }
)


def get_level_label(level: VerdictLevel) -> str:
    """Return the short name of `level`, for a table cell."""
    return gettext(_LEVEL_MESSAGES[level].label)


def describe_verdict(verdict: Verdict) -> VerdictText:
    """Describe the level of `verdict` and the probability behind it."""
    messages, reason = _LEVEL_MESSAGES[verdict.level], ""
    if verdict.p_value is not None and verdict.adjusted_p_value is not None:
        if verdict.team_count > 1 and verdict.level > VerdictLevel.NO_SIGN:
            reason = format_plural(
                "If {count} team had fair dice, it would stray this far from the expected "
                "counts {frequency}.",
                "If {count} teams all had fair dice, at least one would stray this far from the expected "
                "counts {frequency}.",
                verdict.team_count,
                frequency=format_frequency(verdict.adjusted_p_value),
            )
        else:
            reason = gettext(
                "Fair dice stray at least this far from the expected counts {frequency}."
            ).format(frequency=format_frequency(verdict.p_value))
    return VerdictText(
        verdict.level, gettext(messages.headline), join_sentences(reason, gettext(messages.advice))
    )


def describe_assessment(assessment: FairnessAssessment) -> VerdictText:
    """Describe the verdict on a data set: flagged teams first, then which test on whose data decided it."""
    data, tests = assessment.data, assessment.tests
    text = describe_verdict(assessment.verdict)
    is_class = data.kind is DataSetKind.CLASS
    flagged_teams = [summary for summary in assessment.flagged_teams if summary.verdict.team_count > 1]
    if text.level <= VerdictLevel.NO_SIGN:
        evidence = ""
    elif is_class and tests.deciding_test is tests.outcome_test:
        evidence = "" if flagged_teams else gettext("This rests on the test of the pooled results.")
    else:
        evidence = _describe_evidence(tests, data.teams if is_class else ())
    if flagged_teams:
        team_text = _describe_flagged_teams(flagged_teams)
        pooled_note = gettext("The pooled rolls give “{verdict}”.").format(verdict=text.headline)
        text = team_text._replace(explanation=join_sentences(team_text.explanation, pooled_note))
    remark = ""
    if tests.is_too_close:
        remark = gettext("These counts are closer to the expected counts than real dice are 99% of the time.")
    if data.section is not None:
        scope = gettext("This verdict covers only “{data_set}”.").format(data_set=get_data_set_title(data))
        remark = join_sentences(scope, remark)
    return VerdictText(assessment.level, text.headline, join_sentences(text.explanation, evidence), remark)


def describe_comparison(comparison: TeamComparison) -> VerdictText:
    """Describe which teams, if any, are flagged."""
    if comparison.flagged_summaries:
        return _describe_flagged_teams(comparison.flagged_summaries)
    if comparison.level is VerdictLevel.TOO_FEW:
        return describe_verdict(Verdict(None))
    if count := sum(summary.verdict.level is VerdictLevel.MAY_BE_LUCK for summary in comparison.summaries):
        explanation = format_plural(
            "{count} team looks odd, but about 1 team in 20 does with fair dice. "
            "That is no reason to blame the dice.",
            "{count} teams look odd, but about 1 team in 20 does with fair dice. "
            "That is no reason to blame the dice.",
            count,
        )
    else:
        explanation = gettext(
            "No team’s rolls are unusual for fair dice. That does not prove that the dice are fair."
        )
    return VerdictText(comparison.level, gettext("No team stands out"), explanation)


def _describe_flagged_teams(summaries: Sequence[TeamSummary]) -> VerdictText:
    first, count = summaries[0], len(summaries)
    if count <= _MAX_NAMED_TEAMS:
        template = ngettext("{teams} stands out", "{teams} stand out", count)
    else:
        template = ngettext("{count} team stands out", "{count} teams stand out", count)
    names = _format_team_names([summary.team for summary in summaries])
    if count == 1:
        explanation = join_sentences(
            describe_verdict(first.verdict).explanation, _describe_evidence(first.tests, [first.team])
        )
    else:
        explanation = gettext(
            "The rolls of {teams} stray further from the expected counts than luck easily explains, "
            "even among so many teams."
        ).format(teams=names)
    return VerdictText(
        first.verdict.level, template.format(teams=names, count=format_count(count)), explanation
    )


def get_die_suffix(experiment: Experiment, die: Die) -> str:
    """Return ' (d8)' to name the `die` of a test of faces, or nothing if all dice are alike."""
    return f" ({format_die(die)})" if len(experiment.die_kinds) > 1 else ""


def _describe_evidence(tests: FairnessTests, teams: Sequence[Team]) -> str:
    """Name the deciding test and, unless `teams` is empty, those of them whose rolls it used."""
    if tests.deciding_test is not tests.outcome_test:
        teams = [team for team in teams if team.rolls.face_counts.any()]
        template = (
            gettext("This rests on the test of the faces recorded by {teams}.")
            if teams
            else gettext("This rests on the test of the faces.")
        )
    else:
        template = (
            gettext("This rests on the test of the results of {teams}.")
            if teams
            else gettext("This rests on the test of the results.")
        )
    return template.format(teams=_format_team_names(teams))


def _format_team_names(teams: Sequence[Team]) -> str:
    names = [team.display_name for team in teams]
    if len(names) > _MAX_NAMED_TEAMS:
        count = len(names) - _MAX_NAMED_TEAMS + 1
        names[-count:] = [format_plural("{count} other team", "{count} other teams", count)]
    return format_list(names)


def describe_simulated_dice(assessment: FairnessAssessment) -> str:
    """State what simulated dice really are, and whether the verdict agrees. Empty for real or hidden dice."""
    data, is_flagged = assessment.data, assessment.verdict.is_flagged
    if not data.simulation or data.simulation.config.bias.is_hidden:
        return ""
    if data.face_weights:
        return join_sentences(
            describe_loaded_dice(data.experiment.dice[0], data.face_weights),
            gettext("The test has caught them.")
            if is_flagged
            else gettext("The test has not caught them yet."),
        )
    if is_flagged:
        return gettext(
            "These simulated dice are fair, so this is a false alarm. About 1 test in 20 gives one."
        )
    return gettext("These simulated dice are fair.")


def describe_interval_coverage(comparison: TeamComparison) -> str:
    covering_count, interval_count = comparison.interval_coverage
    if not interval_count:
        return gettext("A team needs two rolls for an interval.")
    return format_plural(
        "The exact mean is inside {inside} of {count} team interval; luck alone makes about 1 in 20 miss.",
        "The exact mean is inside {inside} of {count} team intervals; luck alone makes about 1 in 20 miss.",
        interval_count,
        inside=format_count(covering_count),
    )


def describe_pooling_gain(comparison: TeamComparison) -> str:
    if comparison.pooling_gain is None:
        return ""
    return gettext(
        "A typical team’s interval is {ratio} times as wide as the class’s: "
        "more rolls leave less room for luck."
    ).format(ratio=format_decimal(comparison.pooling_gain, 1))


def describe_event_count(count: EventCount) -> str:
    fields = {"total": format_count(count.trial_count), "frequency": format_frequency(count.p_value)}
    if count.is_significant:
        return format_plural(
            "{count} time in {total} is unusual: fair dice give this count, or a rarer one, {frequency}.",
            "{count} times in {total} is unusual: fair dice give this count, or a rarer one, {frequency}.",
            count.observed,
            **fields,
        )
    return format_plural(
        "{count} time in {total} is not unusual: fair dice give this count, or a rarer one, {frequency}.",
        "{count} times in {total} is not unusual: fair dice give this count, or a rarer one, {frequency}.",
        count.observed,
        **fields,
    )


def format_chi_square_value(value: float) -> str:
    return format_decimal(value, 2) if value < 1e9 else format_scientific(value, 3)


def format_chi_square(test: ChiSquareTest) -> str:
    """Format the textbook result: 'χ² = 87.77, 10 df, p = 1.5e-14'."""
    # With many bins, a small statistic has a p-value that rounds to 1 as a float.
    p_value = min(test.p_value, 1 - 1e-9) if test.statistic > 1e-9 else test.p_value
    return gettext("χ² = {statistic}, {degrees_of_freedom} df, {p_equation}").format(
        statistic=format_chi_square_value(test.statistic),
        degrees_of_freedom=format_count(test.degrees_of_freedom),
        p_equation=format_p_equation(p_value),
    )


def describe_calibration(test: ChiSquareTest) -> str:
    """State the calibrated p-value if it differs noticeably from the textbook one, else return ''."""
    if test.calibrated_p_value < max(_MIN_NOTED_CALIBRATION_RATIO * test.p_value, _MIN_NOTED_P_VALUE):
        return ""
    return gettext("That p is approximate. The verdict uses the safer {p_equation}.").format(
        p_equation=format_p_equation(test.calibrated_p_value)
    )
