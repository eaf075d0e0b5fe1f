"""The step framework: a step builds its text and figures from the tab's state."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace

from dicelab.experiments.experiment import Experiment
from dicelab.experiments.simulation import Simulation
from dicelab.i18n import N_, format_count, gettext, ngettext
from dicelab.lab.data_set import DataSet
from dicelab.lessons.figures import FormulaFigure, LessonFigures
from dicelab.lessons.question import Question
from dicelab.presentation.chart_spec import Series
from dicelab.presentation.experiment_text import format_experiment_title, format_trial_count
from dicelab.probability.dice_bias import NO_BIAS


@dataclass(frozen=True)
class LessonContext:
    """The input of a step. `seed` is for the step's own simulations."""

    selected_data: DataSet
    simulation: DataSet
    whole_class: DataSet
    seed: int

    @property
    def experiment(self) -> Experiment:
        return self.selected_data.experiment


@dataclass(frozen=True)
class StepContent:
    """The output of a step. `text` asks the `question`, if there is one."""

    text: str
    figures: LessonFigures = ()
    question: Question | None = None
    overlay: tuple[Series, ...] = ()  # drawn over the tab's histogram; y values are probabilities

    def get_figures(self, *, is_revealed: bool) -> LessonFigures:
        answer_figures = self.question.figures if self.question and is_revealed else None
        return self.figures if answer_figures is None else answer_figures


@dataclass(frozen=True)
class StepPrecondition:
    """The state that a step requires of the tab. The dice must always be fair."""

    experiment: Experiment
    trial_count: int | None = None  # restarts the simulation with this many trials
    event: frozenset[int] | None = None
    keeps_dice: bool = False  # keeps the tab's dice count and side count

    def resolve_experiment(self, current: Experiment) -> Experiment:
        if self.keeps_dice:
            return replace(self.experiment, dice_count=current.dice_count, side_count=current.side_count)
        return self.experiment

    def requires_restart(self, simulation: Simulation) -> bool:
        return self.trial_count is not None or simulation.config.bias != NO_BIAS

    def is_satisfied(self, simulation: Simulation) -> bool:
        config = simulation.config
        return (
            config.bias == NO_BIAS
            and config.experiment == self.resolve_experiment(config.experiment)
            and self.trial_count in (None, simulation.trial_count)
        )

    def describe_changes(self, current: Experiment, existing: Simulation | None) -> list[str]:
        """Return a sentence for each change. `existing` is the required experiment's simulation."""
        experiment, changes = self.resolve_experiment(current), []
        if experiment != current:
            changes.append(
                gettext("Switches to “{title}”.").format(title=format_experiment_title(experiment))
            )
        if existing and existing.config.bias != NO_BIAS:
            changes.append(gettext("Makes the dice fair."))
        if existing and (count := existing.trial_count) and self.requires_restart(existing):
            template = experiment.select_by_unit(
                roll=ngettext("Clears {count} simulated roll.", "Clears {count} simulated rolls.", count),
                game=ngettext("Clears {count} simulated game.", "Clears {count} simulated games.", count),
            )
            changes.append(template.format(count=format_count(count)))
        if self.trial_count:
            trials = format_trial_count(experiment, self.trial_count)
            changes.append(gettext("Simulates {trials}.").format(trials=trials))
        return changes


@dataclass(frozen=True)
class LessonStep:
    """One step. `title` and `reroll_label` are untranslated messages."""

    title: str
    build_content: Callable[[LessonContext], StepContent]
    precondition: StepPrecondition | None = None
    reveal_precondition: StepPrecondition | None = None  # applied when the answer is revealed
    _: KW_ONLY
    keeps_histogram: bool = False  # the figures replace only the running mean, unless a question is pending
    hides_exact: bool = False  # a later step asks for the tab's exact values
    follows_rolls: bool = False  # the content is rebuilt when the data set changes
    follows_dice: bool = False  # the content depends on the dice count and side count
    accepts_rolls: bool = False  # in presenter mode, typed digits are real rolls
    reroll_label: str = ""  # the button that rebuilds the content with a new seed
    reroll_resets_question: bool = False
    links_to_fairness: bool = False


def create_recap_step(text: str, *findings: tuple[str, str]) -> LessonStep:
    """Create a lesson's last step from untranslated messages. A finding is a (heading, caption) pair."""

    def build_content(context: LessonContext) -> StepContent:
        lines = tuple((gettext(heading), gettext(caption)) for heading, caption in findings)
        return StepContent(gettext(text), (FormulaFigure(lines),))

    return LessonStep(N_("Recap"), build_content)
