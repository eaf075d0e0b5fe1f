"""The phone page in Chromium, against the real window on loopback."""

import shutil
from time import perf_counter, sleep

from playwright.sync_api import sync_playwright

from dicelab.server.addresses import Address
from dicelab.server.limits import MAX_TEAM_ROLLS
from tests.benchmarks.driver import MAX_STALL_SECONDS, open_driver
from tests.benchmarks.measure import BenchmarkResult, format_duration
from tests.benchmarks.samples import create_rolls
from tests.gui.collect.support import PhonePage, on_worker_thread

_TAP_COUNT = 6
_TAP_INTERVAL_SECONDS = 0.2


def measure_phone_page():
    """The page at 390×780 in headless Chromium, which must be on PATH. It has not been timed on a phone.

    A tap's value is all the time that the page's main thread works for it, with the server's reply. No one
    stall can be longer. The detail is the time until that reply. The table of deviations is off
    screen. Where it is on screen, each roll lays out all its rows again.
    """
    if not (executable := shutil.which("chromium")):
        yield BenchmarkResult("Chromium is not on PATH", "", "not run")
        return
    with open_driver() as driver:
        context = driver.context
        url = driver.window.collector.start_service(Address("127.0.0.1"))
        playwright = on_worker_thread(sync_playwright().start)()
        browser = on_worker_thread(playwright.chromium.launch)(executable_path=executable)
        start_time = perf_counter()
        phone = PhonePage(browser, url).join_team("Foxes")
        yield BenchmarkResult(
            "Open a tab, load the page and join", "", format_duration(perf_counter() - start_time)
        )
        context.selection.select_team(context.selection.teams[0].id)
        for roll_count in 36, 360, MAX_TEAM_ROLLS - _TAP_COUNT:
            missing_count = roll_count - context.selection.data_set.trial_count
            context.commands.add_rolls(create_rolls(context.selection.experiment, missing_count))
            phone.wait_for_text("#progress-text", str(roll_count))
            task_seconds, save_seconds = map(max, zip(*phone.run_script(_time_taps), strict=True))
            assert context.selection.data_set.trial_count == roll_count + _TAP_COUNT
            yield BenchmarkResult(
                f"The slowest tap after {roll_count:,} rolls",
                f"saved in {format_duration(save_seconds)}",
                format_duration(task_seconds),
                "≤ 50 ms",
                task_seconds <= MAX_STALL_SECONDS,
            )
        on_worker_thread(browser.close)()
        on_worker_thread(playwright.stop)()
        driver.window.collector.stop_collecting()


def _time_taps(page):
    """Return, for each tap, the CPU seconds of the page's main thread and the seconds until it is saved."""
    session, times = page.context.new_cdp_session(page), []
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    key = page.locator("#keypad").get_by_role("button", name="7", exact=True)
    key.scroll_into_view_if_needed()
    box = key.bounding_box()
    for _ in range(_TAP_COUNT):
        start_task_seconds, start_time = _get_task_seconds(session), perf_counter()
        with page.expect_response("**/api/sync"):
            page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        save_seconds = perf_counter() - start_time
        sleep(_TAP_INTERVAL_SECONDS)
        times.append((_get_task_seconds(session) - start_task_seconds, save_seconds))
    return times


def _get_task_seconds(session):
    """Return the CPU seconds that the page's main thread has used."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")
