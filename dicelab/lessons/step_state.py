"""The progress through one step, linked to the state of the previous step."""

from dataclasses import dataclass

from dicelab.lessons.question import Question
from dicelab.lessons.step import LessonStep, StepContent, StepPrecondition


@dataclass(eq=False)
class StepState:
    steps: tuple[LessonStep, ...]
    seed: int
    index: int = 0
    previous: StepState | None = None
    content: StepContent | None = None
    is_prepared: bool = False  # the precondition has been applied, or was already satisfied
    graded_question: Question | None = None  # the question as it was when its answer was revealed
    feedback: str = ""

    @property
    def step(self) -> LessonStep:
        return self.steps[self.index]

    @property
    def is_last(self) -> bool:
        return self.index == len(self.steps) - 1

    @property
    def pending_question(self) -> Question | None:
        return self.content.question if self.content and not self.graded_question else None

    @property
    def precondition(self) -> StepPrecondition | None:
        """The state that the tab should have at this point of the step."""
        return (self.graded_question and self.step.reveal_precondition) or self.step.precondition

    def get_feedback(self, question: Question) -> str:
        """Return the feedback, unless a change of dice has given `question` another solution."""
        is_current = self.graded_question and self.graded_question.solution == question.solution
        return self.feedback if is_current else ""

    def create_next(self, seed: int) -> StepState:
        return StepState(self.steps, seed, self.index + 1, self)

    def restore_previous(self, seed: int) -> StepState:
        """Return the previous state, or a new one with `seed`, unprepared since the tab may have changed."""
        state = self.previous or StepState(self.steps, seed, self.index - 1)
        state.is_prepared = False
        return state
