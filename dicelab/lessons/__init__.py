"""The lessons. Each is the subpackage named after its topic's key, and exports `STEPS`."""

from importlib import import_module
from importlib.util import find_spec

from dicelab.experiments.experiment import Topic
lazy from dicelab.lessons.step import LessonStep


def has_lesson(topic: Topic) -> bool:
    return find_spec(f"{__name__}.{topic.key}") is not None


def load_lesson(topic: Topic) -> tuple[LessonStep, ...]:
    steps: tuple[LessonStep, ...] = import_module(f"{__name__}.{topic.key}").STEPS
    return steps
