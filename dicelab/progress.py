"""The callback through which long operations report progress."""

from collections.abc import Callable

# Receives the completed fraction, from 0 to 1. It cancels the operation by raising.
type ProgressCallback = Callable[[float], None]


def ignore_progress(_fraction: float) -> None:
    """Do nothing: the default `ProgressCallback`."""


def scale_progress(progress: ProgressCallback, index: int, step_count: int) -> ProgressCallback:
    """Return the callback for the step at `index`, one of `step_count` equal steps of `progress`."""
    return lambda fraction: progress((index + fraction) / step_count)
