"""Display text and the summary table of repeated samples."""

from typing import NamedTuple

from dicelab.i18n import format_count, format_plural, gettext
from dicelab.presentation.experiment_text import format_trial_count
from dicelab.presentation.formatting import format_decimal, format_number, format_percent, format_short_event
from dicelab.presentation.self_check_text import HIDDEN_VALUE_TEXT
from dicelab.presentation.table_spec import TableSpec
from dicelab.statistics.sampling import ConfidencePercent, SampleRun, SamplingConfig, Statistic


class SampleRow(NamedTuple):
    name: str
    observed: str
    exact: str


def format_run_size(run: SampleRun) -> str:
    """Format as '1,000 samples of 36 rolls'."""
    return gettext("{samples} of {trials}").format(
        samples=format_plural("{count} sample", "{count} samples", run.sample_count),
        trials=format_trial_count(run.config.simulation.experiment, run.config.size),
    )


def format_statistic_title(config: SamplingConfig) -> str:
    """Format as 'Mean of 36 rolls' or 'Count of 7 in 36 rolls'."""
    template = {
        Statistic.MEAN: gettext("Mean of {trials}"),
        Statistic.VARIANCE: gettext("Variance of {trials}"),
        Statistic.COUNT: gettext("Count of {event} in {trials}"),
    }[config.statistic]
    return template.format(
        trials=format_trial_count(config.simulation.experiment, config.size),
        event=format_short_event(config.event, config.exact.support, 30) or gettext("nothing"),
    )


def format_interval_method(confidence: ConfidencePercent) -> str:
    if confidence is None:
        return gettext("Mean ± 2·s/√N")
    return gettext("Student’s t, {percent}").format(percent=format_percent(confidence / 100, 0))


def build_statistic_rows(run: SampleRun, decimals: int = 3) -> list[SampleRow]:
    """Return the center and spread of the statistic, or for the variance its mean with each divisor."""
    config, variance = run.config, run.statistic_variance
    expected = format_number(config.expected_value, decimals)
    if config.statistic is Statistic.VARIANCE:
        return build_variance_rows(run, decimals)
    mean_name, spread_name = (
        (gettext("Mean of means"), gettext("Spread, σ/√N"))
        if config.statistic is Statistic.MEAN
        else (gettext("Mean count"), gettext("Spread of counts"))
    )
    return [
        SampleRow(mean_name, _format_observed(run.statistic_mean, decimals), expected),
        SampleRow(
            spread_name,
            _format_observed(variance and variance**0.5, decimals),
            format_number(config.standard_error, decimals),
        ),
    ]


def build_statistic_table(run: SampleRun, *, hide_exact: bool = False) -> TableSpec:
    rows = [row._replace(exact=HIDDEN_VALUE_TEXT) if hide_exact else row for row in build_statistic_rows(run)]
    return TableSpec.from_text_rows(["", gettext("Observed"), gettext("Exact")], rows)


def build_variance_rows(run: SampleRun, decimals: int = 3) -> list[SampleRow]:
    exact = format_number(run.config.exact.variance, decimals)
    return [
        SampleRow(name, _format_observed(run.get_mean_variance(is_biased=is_biased), decimals), exact)
        for name, is_biased in ((gettext("Variance (N − 1)"), False), (gettext("Variance (N)"), True))
    ]


def describe_run_coverage(run: SampleRun, confidence: ConfidencePercent) -> str:
    """State how many of all intervals contain the exact mean. Empty before the first sample."""
    if run.config.size < 2:
        return gettext("An interval needs a sample size of at least 2.")
    if (coverage := run.get_coverage(confidence)) is None:
        return ""
    return format_plural(
        "The exact mean is inside {inside} of {count} interval: {percent}.",
        "The exact mean is inside {inside} of {count} intervals: {percent}.",
        run.sample_count,
        inside=format_count(run.sample_count - run.get_miss_count(confidence)),
        percent=format_percent(coverage),
    )


def _format_observed(value: float | None, decimals: int) -> str:
    return "–" if value is None else format_decimal(value, decimals)
