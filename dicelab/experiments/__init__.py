"""The experiment registry. Each topic is a tab of the window."""

from dicelab.errors import InputError
from dicelab.experiments import extremes, sums, tenzi
from dicelab.experiments.experiment import Experiment, Topic
from dicelab.experiments.expression import ExpressionExperiment
from dicelab.experiments.gallery import DEFAULT_EXPRESSION_TEXT
from dicelab.i18n import gettext


class _ExpressionTopic(Topic):
    @property
    def default_experiment(self) -> Experiment:
        return ExpressionExperiment.from_text(DEFAULT_EXPRESSION_TEXT)


EXPRESSION_TOPIC: Topic = _ExpressionTopic("expressions", (ExpressionExperiment,))
TOPICS: tuple[Topic, ...] = (tenzi.TOPIC, sums.TOPIC, extremes.TOPIC, EXPRESSION_TOPIC)
# The types that `create_experiment` builds from a number of dice and sides.
EXPERIMENT_TYPES = {
    experiment_type.key: experiment_type
    for topic in TOPICS
    for experiment_type in topic.experiment_types
    if experiment_type is not ExpressionExperiment
}


def create_experiment(
    key: str, dice_count: int | None = None, side_count: int = 6, strategy: str = ""
) -> Experiment:
    if key not in EXPERIMENT_TYPES:
        message = gettext("There is no experiment “{key}”. Choose from {choices}.")
        raise InputError(message.format(key=key, choices=", ".join(EXPERIMENT_TYPES)))
    experiment_type = EXPERIMENT_TYPES[key]
    dice_count = experiment_type.default_dice_count if dice_count is None else dice_count
    return experiment_type(dice_count, side_count, strategy)


def get_topic(experiment: Experiment) -> Topic:
    return next(topic for topic in TOPICS if type(experiment) in topic.experiment_types)
