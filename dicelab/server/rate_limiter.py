"""Token buckets, one for each client."""

from collections.abc import Callable

from dicelab.server.limits import Rate

_MAX_BUCKETS = 10_000


class RateLimiter:
    """Limits the events of each key to `rate`. `clock` returns monotonic seconds."""

    def __init__(self, rate: Rate, clock: Callable[[], float]) -> None:
        self._rate, self._clock = rate, clock
        self._full_times: dict[str, float] = {}  # when each bucket is full again; least recently used first

    def is_exhausted(self, key: str) -> bool:
        missing_tokens = (self._full_times.get(key, 0) - self._clock()) * self._rate.per_second
        return missing_tokens > self._rate.burst - 1 + 1e-6

    def try_acquire(self, key: str) -> bool:
        """Record an event of `key`, or return False if it exceeds the rate."""
        if self.is_exhausted(key):
            return False
        self._full_times[key] = max(self._full_times.pop(key, 0), self._clock()) + 1 / self._rate.per_second
        if len(self._full_times) > _MAX_BUCKETS:
            del self._full_times[next(iter(self._full_times))]
        return True
