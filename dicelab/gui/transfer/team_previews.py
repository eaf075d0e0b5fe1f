"""The name, size and histogram of each team that a source yields."""

from collections.abc import Sequence
from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from dicelab.gui.charts.view import ChartView
from dicelab.gui.widgets.controls import create_column, create_label, create_row, create_scroll_area
from dicelab.gui.widgets.theme import theme
from dicelab.i18n import format_plural, gettext
from dicelab.lab.rolls import Team
from dicelab.presentation.chart_spec import Axis, Bars, ChartSpec, Scale
from dicelab.presentation.common_scale import CommonScale
from dicelab.presentation.experiment_text import format_experiment_title, format_trial_count

_MAX_PREVIEWS = 40
_PREVIEW_WIDTH, _PREVIEW_HEIGHT = 132, 104


class TeamPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name_label = create_label(role="strong")
        self.size_label = create_label(role="small")
        self.chart = ChartView()
        self.chart.set_font_size(11)
        self.chart.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedSize(theme.scale_pixels(_PREVIEW_WIDTH), theme.scale_pixels(_PREVIEW_HEIGHT))
        self.setLayout(create_column(self.name_label, self.size_label, (self.chart, 1), spacing=0))

    def set_team(self, team: Team, scale: CommonScale) -> None:
        experiment = team.rolls.experiment
        size = format_trial_count(experiment, team.rolls.trial_count)
        if team.section:
            size = gettext("{trials}, section {section}").format(trials=size, section=team.section)
        for label, text in (self.name_label, team.display_name), (self.size_label, size):
            self._set_elided_text(label, text)
        self.chart.setAccessibleName(team.display_name)
        self.chart.setToolTip(format_experiment_title(experiment))
        bars = Bars(
            scale.bins.centers, scale.get_proportions(team.rolls.counts), width=0.8 * scale.bins.width
        )
        x_axis = Axis(scale=Scale.DISCRETE, limits=scale.x_range)
        y_axis = Axis(is_visible=False, include=(0,))
        self.chart.set_spec(ChartSpec((bars,), x_axis, y_axis))

    def _set_elided_text(self, label: QLabel, text: str) -> None:
        label.ensurePolished()
        label.setText(label.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, self.width()))
        label.setAccessibleName(text)


class TeamPreviewStrip(QWidget):
    """A row of previews that scrolls horizontally."""

    def __init__(self) -> None:
        super().__init__()
        self.previews: list[TeamPreview] = []
        self._preview_row, self._overflow_label = create_row(spacing=14), create_label(role="small")
        self.scroll_area = create_scroll_area(create_row(self._preview_row, self._overflow_label, None))
        self.scroll_area.setAccessibleName(gettext("The teams that were found"))
        self.scroll_area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.scroll_area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(theme.scale_pixels(_PREVIEW_HEIGHT + 14))
        self.setLayout(create_column(self.scroll_area))

    def set_teams(self, teams: Sequence[Team]) -> None:
        shown = teams[:_MAX_PREVIEWS]
        while len(self.previews) < len(shown):
            self.previews.append(TeamPreview())
            self._preview_row.addWidget(self.previews[-1], alignment=Qt.AlignmentFlag.AlignTop)
        scales = {
            experiment: CommonScale.from_teams(
                experiment, [team for team in shown if team.rolls.experiment == experiment]
            )
            for experiment in {team.rolls.experiment for team in shown}
        }
        for preview, team in zip_longest(self.previews, shown):
            preview.setVisible(team is not None)
            if team:
                preview.set_team(team, scales[team.rolls.experiment])
        count = len(teams) - len(shown)
        self._overflow_label.setText(
            format_plural("and {count} more team", "and {count} more teams", count) if count else ""
        )
        self.setVisible(bool(teams))
