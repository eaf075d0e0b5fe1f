"""The two-page worksheet of an experiment, and its answer key."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import batched, pairwise
from math import ceil, sqrt
from string.templatelib import Template

from dicelab.experiments.experiment import Experiment
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.i18n import N_, format_count, gettext
from dicelab.limits import WORKSHEET_TRIAL_COUNT_RANGE
from dicelab.presentation.binning import OutcomeBins
from dicelab.presentation.chart_spec import Axis, Bars, ChartSpec, Scale
from dicelab.presentation.dice_text import format_dice
from dicelab.presentation.experiment_text import (
    format_experiment_title,
    format_trial_count,
    get_outcome_name,
    get_trials_heading,
)
from dicelab.presentation.expression_text import describe_expression
from dicelab.presentation.formatting import (
    format_exact,
    format_expected_count,
    format_labeled_value,
    format_number,
    format_probability,
    format_range,
)
from dicelab.presentation.report.lab_report import build_title
from dicelab.presentation.report.markup import (
    PAGE_WIDTH,
    Content,
    Figure,
    PageBreak,
    PrintDocument,
    build_blank_fields,
    build_paragraph,
    build_section,
    distribute_page_width,
    split_evenly,
)
from dicelab.presentation.report.worksheet_questions import build_questions
from dicelab.probability.dice_bias import Weights
from dicelab.probability.distribution import Distribution
from dicelab.probability.support import Support

_MAX_UNBINNED_OUTCOMES = 24
_MAX_BINS = 18
_MAX_COLUMNS = 12
_GRID_PART_COUNT = 3
_TAIL_PROBABILITY = 0.002  # of each tail that the first or last bin absorbs
_MAX_COUNTABLE_WAYS = 1_296
_MAX_WRITTEN_TERMS = 12
_RULES = frozendict(
    {
        ("sum", ""): N_("Roll {dice}. The result is the sum of the faces."),
        ("min", ""): N_("Roll {dice}. The result is the lowest face."),
        ("max", ""): N_("Roll {dice}. The result is the highest face."),
        ("tenzi", ""): N_("Roll {dice}. Set aside the largest group of equal faces. The result is its size."),
        ("tenzi-game", "keep"): N_(
            "Roll {dice} and set aside the largest group of equal faces. Roll the others again, and set "
            "aside each die that matches, until all do. The result is the number of rolls, with the first."
        ),
        ("tenzi-game", "switch"): N_(
            "Roll {dice} and set aside the largest group of equal faces. Roll the others again, and set "
            "aside each die that matches, until all do. Change to another face whenever the rerolled dice "
            "show a larger group. The result is the number of rolls, with the first."
        ),
        ("tenzi-game", "declared"): N_(
            "Name a face, and then roll {dice}. Set aside each die that shows it, and roll the others again "
            "until all do. The result is the number of rolls, with the first."
        ),
    }
)


def build_worksheet(
    experiment: Experiment, trial_count: int, weights: Weights = (), *, with_answers: bool = False
) -> PrintDocument:
    """Return the worksheet or its key, with `trial_count` clamped to `WORKSHEET_TRIAL_COUNT_RANGE`."""
    sheet = _Worksheet(
        experiment,
        min(max(trial_count, WORKSHEET_TRIAL_COUNT_RANGE[0]), WORKSHEET_TRIAL_COUNT_RANGE[-1]),
        weights,
        with_answers,
    )
    title, subtitle = format_experiment_title(experiment), get_worksheet_name(with_answers=with_answers)
    content: list[Content] = [build_title(title, subtitle, sheet.describe_rule(), "")]
    if with_answers:
        content += sheet.build_prediction(), sheet.build_histogram()
    else:
        names = build_blank_fields([(gettext("Names"), 58), (gettext("Date"), 24)])
        content += names, sheet.build_prediction(), sheet.build_trial_grid(), sheet.build_histogram()
        content.append(PageBreak())
    content += sheet.build_calculation(), sheet.build_exact_values(), sheet.build_questions()
    page_count = 1 if with_answers else 2
    min_scale = 0.8 if with_answers else 0.6
    return PrintDocument(format_labeled_value(title, subtitle), content, min_scale, page_count)


def get_worksheet_name(*, with_answers: bool) -> str:
    return gettext("Answer key") if with_answers else gettext("Worksheet")


@dataclass(frozen=True)
class _Worksheet:
    """Builds the sections, which have the same numbers on the worksheet and in the key."""

    experiment: Experiment
    trial_count: int
    weights: Weights
    with_answers: bool

    @cached_property
    def _exact(self) -> Distribution:
        return self.experiment.get_distribution(self.weights)

    @cached_property
    def _groups(self) -> list[Support]:
        """A partition of the support, with a group for each column of the tally."""
        support = self._exact.support
        starts: Sequence[int] = range(len(support))
        if len(support) > _MAX_UNBINNED_OUTCOMES:
            bins = OutcomeBins.from_span(support, self._exact.get_central_range(_TAIL_PROBABILITY), _MAX_BINS)
            starts = sorted({0, *map(support.count_below, bins.starts[1:])})
        return [support[start:stop] for start, stop in pairwise([*starts, len(support)])]

    @cached_property
    def _labels(self) -> list[str]:
        labels = [format_range(group[0], group[-1]) for group in self._groups]
        if len(labels) > 1 and len(self._groups[0]) > 1:
            labels[0] = f"≤ {format_count(self._groups[0][-1])}"
        if len(labels) > 1 and len(self._groups[-1]) > 1:
            labels[-1] = f"≥ {format_count(self._groups[-1][0])}"
        return labels

    @cached_property
    def _probabilities(self) -> list[Fraction]:
        return list(map(self._exact.get_probability, self._groups))

    @property
    def _is_countable(self) -> bool:
        return not self._exact.is_approximate and self._exact.total_weight <= _MAX_COUNTABLE_WAYS

    def describe_rule(self) -> str:
        experiment = self.experiment
        if isinstance(experiment, ExpressionExperiment):
            rule = gettext("The result is {description}.").format(
                description=describe_expression(experiment.expression)
            )
        else:
            dice = format_dice(experiment.dice_count, experiment.side_count)
            rule = gettext(_RULES[experiment.key, experiment.strategy]).format(dice=dice)
        if not self.weights:
            return rule
        weights = " : ".join(map(format_count, self.weights))
        note = gettext("The dice are loaded: their faces have the weights {weights}.").format(weights=weights)
        return f"{rule} {note}"

    def build_prediction(self) -> Template:
        content: Content = build_blank_fields(
            [(gettext("The most common result will be"), 20), (gettext("The mean will be about"), 20)]
        )
        if self.with_answers:
            exact, max_weight = self._exact, max(self._exact.weights)
            modes = [
                outcome
                for outcome, weight in zip(exact.support, exact.weights, strict=True)
                if weight == max_weight
            ]
            text = gettext("Most likely: {modes}. The exact mean is {mean}.").format(
                modes="; ".join([*map(format_count, modes[:12]), *["…"] * (len(modes) > 12)]),
                mean=format_number(exact.mean),
            )
            content = build_paragraph(text)
        return build_section(gettext("1. Predict"), [content], gettext("before you roll"))

    def build_trial_grid(self) -> Template:
        experiment, row_count = self.experiment, ceil(self.trial_count / _GRID_PART_COUNT)
        trial_heading = experiment.select_by_unit(roll=gettext("Roll"), game=gettext("Game"))
        headings = [trial_heading, get_outcome_name(experiment), gettext("Deviation"), gettext("Squared")]
        parts = list(batched(range(1, self.trial_count + 1), row_count, strict=False))
        rows = [
            [cell for part in parts if row < len(part) for cell in (format_count(part[row]), "", "", "")]
            for row in range(row_count)
        ]
        grid = _build_grid(headings * len(parts), rows, [8] * row_count, label_stride=len(headings))
        heading = gettext("2. Record {trials}").format(
            trials=format_trial_count(experiment, self.trial_count)
        )
        return build_section(heading, [grid], gettext("deviation = result − mean; fill these in at step 4"))

    def build_histogram(self) -> Template:
        """Return the tally and empty axes or, in the key, the expected counts and their bars."""
        count, positions = self.trial_count, range(len(self._groups))
        expected = [count * probability for probability in self._probabilities]
        # One of three heights, so that the axis does not reveal the largest probability.
        min_height = max(expected) + 2.5 * sqrt(max(expected))
        top = next((ceil(count / divisor) for divisor in (3, 2, 1.5) if count / divisor >= min_height), count)
        ticks = list(zip(positions, self._labels, strict=True))
        spec = ChartSpec(
            [Bars(positions, expected)] if self.with_answers else [],
            Axis(
                get_outcome_name(self.experiment),
                Scale.DISCRETE,
                limits=(-0.6, len(positions) - 0.4),
                ticks=ticks,
            ),
            Axis(get_trials_heading(self.experiment), Scale.COUNT, limits=(0, top)),
        )
        figure = Figure(spec, PAGE_WIDTH - 4, 240 if self.with_answers else 380)
        if self.with_answers:
            tables = self._build_outcome_grids(
                [(gettext("Expected"), list(map(format_expected_count, expected)), 2)]
            )
            heading = gettext("2 and 3. Expected counts in {trials}").format(
                trials=format_trial_count(self.experiment, count)
            )
        else:
            tables = self._build_outcome_grids([(gettext("Tally"), [], 22), (gettext("Count"), [], 8)])
            heading = gettext("3. Tally the results and draw the histogram")
        return build_section(heading, [tables, t"<p>{figure}</p>"])

    def build_calculation(self) -> Template:
        content: list[Content] = [
            build_blank_fields([(first, 22), (second, 22)])
            for first, second in (
                (gettext("Total of the results ="), gettext("Mean = total / N =")),
                (gettext("Sum of deviations ="), gettext("Sum of squares =")),
                (gettext("Variance = sum of squares / (N − 1) ="), gettext("Standard deviation =")),
            )
        ]
        if self.with_answers:
            text = gettext(
                "Each team has its own values. The sum of deviations is 0, apart from rounding. The variance "
                "is the sum of squares divided by {divisor}. "
                "Most means lie within 2σ/√N = {margin} of the exact mean."
            ).format(
                divisor=format_count(self.trial_count - 1),
                margin=format_number(2 * self._exact.standard_deviation / sqrt(self.trial_count), 2),
            )
            content = [build_paragraph(text)]
        return build_section(gettext("4. Calculate your mean and variance"), content)

    def build_exact_values(self) -> Template:
        exact, is_countable = self._exact, self._is_countable
        ways = (
            [format_number(probability * exact.total_weight) for probability in self._probabilities]
            if is_countable
            else []
        )
        probability_cells = [
            str(each) if is_countable else format_probability(each) for each in self._probabilities
        ]
        rows = [(gettext("Ways"), ways)] * is_countable + [(gettext("Chance"), probability_cells)]
        blocks: list[Content] = [
            self._build_outcome_grids(
                [(name, cells, 2) if self.with_answers else (name, [], 10) for name, cells in rows]
            )
        ]
        formulas = gettext("Exact mean μ = Σ x·P(x) ="), gettext("Exact variance σ² = Σ x²·P(x) − μ² =")
        if self.with_answers:
            mean, variance, moment = (
                format_exact(value, rounded=exact.is_approximate)
                for value in (exact.mean, exact.variance, exact.variance + exact.mean**2)
            )
            blocks += map(
                build_paragraph,
                (
                    f"{formulas[0]} {self._format_moment_terms('')}{mean}",
                    f"Σ x²·P(x) = {self._format_moment_terms('²')}{moment}",
                    f"{formulas[1]} {variance}; σ = {format_number(exact.standard_deviation, 4)}",
                ),
            )
        else:
            blocks += (
                [build_blank_fields([(formula, 66)]), build_blank_fields([("", 99)])] for formula in formulas
            )
        note = (
            gettext("count the equally likely ways")
            if is_countable
            else gettext("derive what you can, and find the rest in Dice Lab")
        )
        return build_section(gettext("5. Derive the exact values"), blocks, note)

    def build_questions(self) -> Template:
        questions = build_questions(self.experiment, self._exact, self.trial_count, is_fair=not self.weights)
        space = [build_blank_fields([("", 99)])] * 2
        blocks = [
            [
                build_paragraph(f"{letter}) {text}"),
                build_paragraph(answer, "answer") if self.with_answers else space,
            ]
            for letter, (text, answer) in zip("abcdefgh", questions, strict=False)
        ]
        return build_section(gettext("6. Questions"), blocks)

    def _format_moment_terms(self, exponent: str) -> str:
        """Format as '(2·1 + 3·2 + …) / 36 = ', or return nothing if the weights are too large to write."""
        if not self._is_countable:
            return ""
        terms = [
            ("({}){}·{}" if outcome < 0 else "{}{}·{}").format(
                format_count(outcome), exponent, format_count(weight)
            )
            for outcome, weight in zip(self._exact.support, self._exact.weights, strict=True)
        ]
        terms = terms if len(terms) <= _MAX_WRITTEN_TERMS else [*terms[:3], "…", terms[-1]]
        return f"({' + '.join(terms)}) / {format_count(self._exact.total_weight)} = "

    def _build_outcome_grids(self, rows: Sequence[tuple[str, Sequence[str], int]]) -> list[Template]:
        """Return grids with a column per group. A row is its name, its cells (or none) and its padding."""
        max_columns = min(_MAX_COLUMNS, max(110 // max(map(len, self._labels)), 3))
        return [
            _build_grid(
                [get_outcome_name(self.experiment), *(self._labels[index] for index in part)],
                [[name, *(cells[index] if cells else "" for index in part)] for name, cells, _ in rows],
                [padding for *_, padding in rows],
                label_stride=len(part) + 1,
            )
            for part in split_evenly(range(len(self._labels)), max_columns)
        ]


def _build_grid(
    headings: Sequence[str], rows: Sequence[Sequence[str]], paddings: Sequence[int], label_stride: int
) -> Template:
    """Return a ruled table whose rows have `paddings`. Every `label_stride`th column is shaded."""
    header = [
        t'<td class="box-heading" align="center" width="{f"{percent:.2f}"}%">{heading}</td>'
        for heading, percent in zip(headings, distribute_page_width(headings, rows), strict=True)
    ]
    body = []
    for row, padding in zip(rows, paddings, strict=True):
        cells = [
            t"""<td class="{"box" if index % label_stride else "box-heading"}" align="center"
                style="padding: {padding}px 4px; border: 1px solid #999999">{cell}</td>"""
            for index, cell in enumerate(row)
        ]
        body.append(t"<tr>{cells}</tr>")
    return t'<table width="100%" cellspacing="0" class="grid"><tr>{header}</tr>{body}</table>'
