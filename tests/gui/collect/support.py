"""Clients of the phone server: one that sends raw requests, and a page object for Chromium.

Their calls run on a worker thread while the calling thread runs the window's event loop.
"""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from http.client import HTTPConnection
from secrets import token_hex
from urllib.parse import urlsplit

from dicelab.storage.lab_file import read_lab
from tests.support import wait_until

_EXECUTOR = ThreadPoolExecutor(1)  # Playwright's objects belong to the thread that created them


def on_worker_thread(function):
    @wraps(function)
    def call_function(*arguments, **keywords):
        future = _EXECUTOR.submit(function, *arguments, **keywords)
        wait_until(future.done, 60)
        return future.result()

    return call_function


def read_autosaved_outcomes(directory):
    """Return the outcomes by team name in the only autosave under `directory`."""
    (path,) = directory.rglob("autosave/*.dicelab")
    rosters = read_lab(path).rosters.values()
    return {team.name: team.rolls.outcomes.tolist() for roster in rosters for team in roster}


class ApiClient:
    def __init__(self, url):
        self.url, self.token, self.sequence = urlsplit(url), "", 0
        assert self.url.hostname == "127.0.0.1"

    @on_worker_thread
    def send_request(self, method, path, body=None, **headers):
        """Return the status and the content, which is decoded if it is JSON."""
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {self.token}"} | headers
        connection = HTTPConnection(self.url.netloc, timeout=30)
        try:
            connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
            response = connection.getresponse()
            self.headers, content = response.headers, response.read()
        finally:
            connection.close()
        return response.status, json.loads(content) if "json" in self.headers["Content-Type"] else content

    def try_join(self, name, **fields):
        body = {"code": self.url.fragment, "name": name, "nonce": token_hex(16)} | fields
        return self.send_request("POST", "/api/join", body)

    def join_team(self, name):
        status, content = self.try_join(name)
        assert status == 200, content
        self.token = content["token"]
        return self

    def send_operations(self, *operations):
        return self.send_request("POST", "/api/sync", {"operations": operations})

    def send_rolls(self, *texts, is_faces=False):
        """Append `texts` under the next sequence numbers, and return the response."""
        status, content = self.send_operations(
            *(
                {"sequence": sequence, "new": {"text": str(text), "is_faces": is_faces}}
                for sequence, text in enumerate(texts, self.sequence + 1)
            )
        )
        assert status == 200, content
        self.sequence = content["sequence"]
        return content

    def wait_for_view(self, condition):
        wait_until(lambda: condition(self.send_rolls()["view"]))
        return self.send_rolls()["view"]


class PhonePage:
    """`errors` collects script errors and policy violations, and `hosts` every host that is requested."""

    @on_worker_thread
    def __init__(self, browser, url, width=390, height=780, **options):
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.errors, self.hosts = [], set()
        self.context.on("weberror", lambda error: self.errors.append(error.error))
        self.context.on("console", lambda entry: "Policy" in entry.text and self.errors.append(entry.text))
        self.context.on(
            "request", lambda request: self.hosts.add(urlsplit(request.url.removeprefix("blob:")).hostname)
        )
        self.page = self.context.new_page()
        self.page.goto(url)

    @on_worker_thread
    def run_script(self, function):
        """Return the result of `function`, which receives the Playwright page."""
        return function(self.page)

    @on_worker_thread
    def join_team(self, name):
        self.page.get_by_label("Team name").fill(name)
        self.page.get_by_role("button", name="Join", exact=True).click()
        self.page.locator("#keypad").wait_for()
        return self

    @on_worker_thread
    def click_buttons(self, *names):
        for name in names:
            self.page.get_by_role("button", name=str(name), exact=True).first.click()

    @on_worker_thread
    def type_keys(self, text):
        self.page.keyboard.type(text)

    @on_worker_thread
    def press_keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    @on_worker_thread
    def wait_for_text(self, selector, text):
        self.page.locator(selector, has_text=text).wait_for()

    def wait_until_saved(self):
        self.wait_for_text("#status.saved", "Saved")

    @on_worker_thread
    def get_texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    @on_worker_thread
    def set_offline(self, is_offline):
        self.context.set_offline(is_offline)

    @on_worker_thread
    def reload_page(self):
        self.page.reload()
