"""Builds all that the page displays for a team, as formatted text and chart geometry.

Outcomes and faces have no digit grouping, so that the page can send them back as entries.
"""

from typing import Any, NamedTuple

import numpy as np

from dicelab.experiments.experiment import Experiment
from dicelab.i18n import format_count, gettext
from dicelab.lab.data_set import DataSet
from dicelab.lab.editor import LabSettings
from dicelab.lab.roll_entry import has_single_digit_faces
from dicelab.lab.rolls import Rolls, Team
from dicelab.lab.self_check import Quantities, Quantity
from dicelab.presentation import chart_spec as charts
from dicelab.presentation.chart_axes import compute_axis_ticks, compute_x_limits, compute_y_limits
from dicelab.presentation.experiment_text import format_experiment_title
from dicelab.presentation.formatting import format_ungrouped
from dicelab.presentation.histogram_chart import build_histogram
from dicelab.presentation.histogram_text import describe_histogram
from dicelab.presentation.self_check_text import (
    get_give_up_label,
    get_quantity_name,
    mask_deviation_table,
)
from dicelab.presentation.summary import build_summary_rows, format_variance_calculation
from dicelab.presentation.tables import build_deviation_table
from dicelab.probability.die import Die
from dicelab.server.limits import MAX_TEAM_ROLLS
from dicelab.server.page_text import get_trial_messages

type Json = dict[str, Any]

_MAX_KEYS = 24  # for more values, the page shows a digit pad
_CHART_WIDTH_EMS, _CHART_HEIGHT_EMS = 22, 12


class ViewSettings(NamedTuple):
    """The teacher's choices that affect the page."""

    lab: LabSettings
    hide_exact: bool


def build_entry_view(team: Team, settings: LabSettings) -> Json:
    """Return the part of the page for entering rolls, which is quick to build."""
    experiment, first_index = team.rolls.experiment, _get_first_listed_index(team.rolls)
    rolls = team.rolls.slice_rows(first_index, len(team.rolls))
    return {
        "name": team.display_name,
        "title": format_experiment_title(experiment),
        "messages": get_trial_messages(experiment),
        "goal": settings.target_roll_count,
        "keypad": _build_keypad(experiment, settings.uses_face_entry(experiment)),
        "first_index": first_index,
        "unlisted_count": team.rolls.trial_count - len(rolls),
        "rolls": _list_rolls(rolls),
    }


def build_results_view(team: Team, hide_exact: bool, hidden: Quantities) -> Json:
    """Return the histogram and the tables, with a question in place of each of `hidden`."""
    data = DataSet.from_team(team)
    return {
        "deviations": _build_deviations(data, hidden),
        "histogram": _build_chart(data, hide_exact),
        "statistics": _build_statistics(data, hide_exact, hidden),
        "questions": [
            {
                "quantity": quantity,
                "name": get_quantity_name(quantity),
                "give_up": get_give_up_label(quantity),
            }
            for quantity in Quantity
            if quantity in hidden
        ],
        "has_report": bool(data.trial_count),
    }


def _get_first_listed_index(rolls: Rolls) -> int:
    """The teacher can give a team more rolls than the page lists, or a tally, which has no rows to list."""
    return max(len(rolls) - MAX_TEAM_ROLLS, 0) if rolls.is_ordered else len(rolls)


def _build_keypad(experiment: Experiment, enters_faces: bool) -> Json:
    support, kinds = experiment.support, experiment.die_kinds
    has_faces = experiment.is_single_throw
    return {
        "outcomes": list(map(format_ungrouped, support)) if len(support) <= _MAX_KEYS else None,
        "die_kinds": list(map(_build_die_keys, kinds)) if has_faces else [],
        "dice": list(map(kinds.index, experiment.dice)) if has_faces else [],
        "enters_faces": enters_faces,
        "has_single_digit_faces": has_single_digit_faces(experiment),
        "has_negative_outcomes": support[0] < 0,
        "has_negative_faces": any(die.distinct_values[0] < 0 for die in kinds),
    }


def _build_die_keys(die: Die) -> Json:
    values = die.distinct_values
    return {
        "values": list(map(format_ungrouped, values)) if len(values) <= _MAX_KEYS else None,
        "names": {"0": gettext("Tails"), "1": gettext("Heads")} if die.is_coin else {},
        "has_pips": die.is_standard and die.side_count == 6,
    }


def _list_rolls(rolls: Rolls) -> list[tuple[str, str]]:
    """Return the outcome of each roll, and its face values or ''."""
    faces = iter(rolls.experiment.get_face_values(rolls.faces).tolist() if rolls.faces.size else ())
    return [
        (format_ungrouped(outcome), " ".join(map(format_ungrouped, next(faces))) if has_faces else "")
        for outcome, has_faces in zip(rolls.outcomes.tolist(), rolls.has_faces.tolist(), strict=True)
    ]


def _build_deviations(data: DataSet, hidden: Quantities) -> Json:
    """Return the deviation table's cells once per distinct listed outcome."""
    rolls, table = data.teams[0].rolls, mask_deviation_table(build_deviation_table(data), hidden)
    first_index, cells = _get_first_listed_index(rolls), table.select_columns(["deviation", "squared"])
    outcomes, indices = np.unique(rolls.outcomes[first_index:], return_index=True)
    return {
        "headings": table.headings,
        "cells": {
            format_ungrouped(outcome): cells.format_row(first_index + index)
            for outcome, index in zip(outcomes.tolist(), indices.tolist(), strict=True)
        },
        "calculation": format_variance_calculation(data.statistics, hidden),
    }


def _build_statistics(data: DataSet, hide_exact: bool, hidden: Quantities) -> Json:
    column_count = 2 if hide_exact else 3
    return {
        "headings": ["", gettext("Observed"), gettext("Exact")][:column_count],
        "rows": [
            ["N", format_count(data.trial_count), ""][:column_count],
            *(
                row.cells[:column_count]
                for row in build_summary_rows(data.statistics, data.fair_distribution, hidden=hidden)
            ),
        ],
    }


def _build_chart(data: DataSet, hide_exact: bool) -> Json:
    """Return the histogram's bars, exact points and ticks, in fractions of the plot area."""
    spec = build_histogram(data, show_fair=not hide_exact)
    x_limits, y_limits = compute_x_limits(spec), compute_y_limits(spec, _CHART_HEIGHT_EMS)

    def normalize_values(values: charts.Values, limits: tuple[float, float]) -> list[float]:
        fractions: list[float] = np.interp(np.asarray(values, float), limits, (0, 1)).round(4).tolist()
        return fractions

    def build_axis(axis: charts.Axis, limits: tuple[float, float], length: float) -> Json:
        ticks = compute_axis_ticks(axis, limits, length, is_vertical=axis is spec.y_axis)
        positions = normalize_values([value for value, _ in ticks], limits)
        return {
            "title": axis.short_title or axis.title,
            "ticks": positions,
            "labels": [text for _, text in ticks],
        }

    return {
        "description": describe_histogram(data),
        "x_axis": build_axis(spec.x_axis, x_limits, _CHART_WIDTH_EMS),
        "y_axis": build_axis(spec.y_axis, y_limits, _CHART_HEIGHT_EMS),
        "series": [
            {
                "name": series.name,
                "x": normalize_values(series.x, x_limits),
                "y": normalize_values(series.y, y_limits),
                "bar_width": series.width / (x_limits[1] - x_limits[0])
                if isinstance(series, charts.Bars)
                else 0,
                "is_connected": isinstance(series, charts.Line),
            }
            for series in spec.series
            if isinstance(series, charts.XYSeries)
        ],
    }
