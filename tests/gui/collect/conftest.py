import shutil

import pytest

from tests.gui.collect.support import ApiClient, PhonePage, on_worker_thread


@pytest.fixture(autouse=True)
def use_free_port(monkeypatch):
    monkeypatch.setattr("dicelab.gui.collect.service.DEFAULT_PORT", 0)
    monkeypatch.setattr("dicelab.server.handler.REFUSAL_DELAY_SECONDS", 0)


@pytest.fixture
def start_collecting(app):
    """Return a function that chooses Collect from Phones, and returns the join URL."""

    def choose_command():
        app.trigger_action("teams.collect")
        return app.window.collector.service.collection.join_url

    return choose_command


@pytest.fixture
def url(start_collecting):
    return start_collecting()


@pytest.fixture
def foxes(url):
    return ApiClient(url).join_team("Foxes")


@pytest.fixture(scope="module")
def browser(qapp):
    from playwright.sync_api import sync_playwright

    if not (executable := shutil.which("chromium")):
        pytest.skip("requires chromium on PATH")
    playwright = on_worker_thread(sync_playwright().start)()
    chromium = on_worker_thread(playwright.chromium.launch)(executable_path=executable)
    yield chromium
    on_worker_thread(chromium.close)()
    on_worker_thread(playwright.stop)()


@pytest.fixture
def open_phone(browser):
    """Return a function that opens a URL on a new phone, which must have no errors and use no other host."""
    phones = []

    def open_url(url, **options):
        phones.append(PhonePage(browser, url, **options))
        return phones[-1]

    yield open_url
    for phone in phones:
        on_worker_thread(phone.context.close)()
        assert (phone.errors, phone.hosts) == ([], {"127.0.0.1"})
