"""The charts that compare teams, shown in place of the histogram and the running mean."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from dicelab.gui.charts.export import set_export_caption
from dicelab.gui.charts.view import ChartView
from dicelab.gui.state.context import AppContext
from dicelab.gui.teams.grid import TeamGrid
from dicelab.gui.teams.sections_view import SectionsView
from dicelab.gui.widgets.controls import create_column, create_paragraph
from dicelab.gui.widgets.segmented_control import WrappingSegmentedControl
from dicelab.gui.widgets.verdict_box import VerdictBox
from dicelab.i18n import format_count, format_plural, gettext
from dicelab.lab.self_check import get_hidden_quantities
from dicelab.lab.team_comparison import SectionComparison, TeamComparison, TeamSummary
from dicelab.presentation.chart_spec import Axis, ChartSpec
from dicelab.presentation.common_scale import CommonScale
from dicelab.presentation.experiment_text import get_outcome_name
from dicelab.presentation.fairness_text import (
    describe_comparison,
    describe_interval_coverage,
    describe_pooling_gain,
    describe_verdict,
)
from dicelab.presentation.formatting import format_labeled_value, join_sentences
from dicelab.presentation.summary import format_data_set_caption
from dicelab.presentation.team_charts import build_means_chart, build_team_and_class_chart


class TeamComparisonView(QWidget):
    page_changed = Signal()  # the owner responds with `set_teams`

    def __init__(self, context: AppContext) -> None:
        super().__init__(accessibleName=gettext("Teams compared"))
        self._context = context
        self.grid = TeamGrid(context.selection)
        self.team_chart = ChartView(gettext("One team beside the whole class"))
        self.means_chart = ChartView(gettext("Team means with their intervals"))
        self.sections_view = SectionsView(context)
        self._page_options = [
            (gettext("All teams"), self.grid),
            (gettext("Team and class"), self.team_chart),
            (gettext("Means"), self.means_chart),
            (gettext("Sections"), self.sections_view),
        ]
        self.pages = QStackedWidget()
        for _, page in self._page_options:
            self.pages.addWidget(page)
        self.page_control = WrappingSegmentedControl(gettext("Comparison"), self._show_page, "subtab")
        self.verdict_box, self.caption = VerdictBox(), create_paragraph(role="small")
        self.grid.team_activated.connect(lambda: self._show_page(self.team_chart))
        self.setLayout(create_column(self.page_control, self.verdict_box, (self.pages, 1), self.caption))

    def set_teams(
        self,
        comparison: TeamComparison,
        sections: SectionComparison,
        scale: CommonScale,
        summaries: Sequence[TeamSummary],
        current_row: int,
    ) -> None:
        """Update the current page. `summaries` are those of `comparison` in display order."""
        set_export_caption(self, lambda: format_data_set_caption(comparison.pooled))
        options = self._page_options if sections.sections else self._page_options[:-1]
        if not sections.sections and self.pages.currentWidget() is self.sections_view:
            self.pages.setCurrentWidget(self.grid)
        page, show_exact = self.pages.currentWidget(), not self._context.view_options.hide_exact
        self.page_control.set_options(options, page)
        self.verdict_box.setVisible(page in (self.grid, self.team_chart))
        bin_note = ""
        if scale.bins.width > 1:
            bin_note = format_plural(
                "Each bar holds {count} result.", "Each bar holds {count} results.", scale.bins.width
            )
        if page is self.grid:
            self.grid.set_teams(summaries, scale, show_exact=show_exact)
            text = describe_comparison(comparison)
            self.verdict_box.show_verdict(text.level, text.headline, text.explanation)
            scale_note = gettext("{outcome_name} from {first} to {last}, all on one scale.").format(
                outcome_name=get_outcome_name(scale.experiment),
                first=format_count(scale.outcome_range[0]),
                last=format_count(scale.outcome_range[-1]),
            )
            self._set_caption(scale_note, bin_note, gettext("Points: fair dice.") if show_exact else "")
        elif page is self.sections_view:
            self.sections_view.show_comparison(sections)
            self._set_caption(
                gettext("Even with fair dice, about 1 interval in 20 misses the exact mean."),
                gettext("Click a row to show that section alone."),
            )
        elif page is self.team_chart:
            team, text = summaries[current_row].team, describe_verdict(summaries[current_row].verdict)
            self.team_chart.set_spec(
                build_team_and_class_chart(team, comparison.pooled, scale, show_exact=show_exact)
            )
            self.verdict_box.show_verdict(
                text.level, format_labeled_value(team.display_name, text.headline), text.explanation
            )
            self._set_caption(gettext("Choose another team in the list."), bin_note)
        elif any(get_hidden_quantities(self._context.lab.settings, each.team) for each in summaries):
            note = gettext("Hidden until every team has checked its values, or Try First, Then Check is off.")
            self._set_caption(note)
            self.means_chart.set_spec(
                ChartSpec((), Axis(is_visible=False), Axis(is_visible=False), description=note)
            )
        else:
            self._set_caption(
                describe_interval_coverage(comparison) if show_exact else "",
                describe_pooling_gain(comparison),
            )
            spec = build_means_chart(
                [(each.team.display_name, each.statistics) for each in summaries],
                comparison.pooled,
                show_exact=show_exact,
            )
            self.means_chart.set_spec(replace(spec, description=self.caption.text() or spec.x_axis.title))

    def _set_caption(self, *sentences: str) -> None:
        self.caption.setText(join_sentences(*sentences))

    def _show_page(self, page: QWidget) -> None:
        self.pages.setCurrentWidget(page)
        self.page_changed.emit()
