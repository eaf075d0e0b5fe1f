from dicelab.server.limits import Rate
from dicelab.server.rate_limiter import RateLimiter


def test_burst_is_allowed_and_refills_at_the_rate_for_each_key():
    time = 100.0
    limiter = RateLimiter(Rate(burst=3, per_second=0.5), lambda: time)

    def count_allowed(key):
        return sum(limiter.try_acquire(key) for _ in range(10))

    assert [count_allowed("a"), count_allowed("a"), count_allowed("b")] == [3, 0, 3]
    time += 4
    assert count_allowed("a") == 2
    time += 1000
    assert count_allowed("a") == 3
