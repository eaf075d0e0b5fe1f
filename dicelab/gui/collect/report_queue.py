"""Renders the PDFs that phones request, one at a time. Charts can be drawn only on the GUI thread."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import Context, copy_context
from typing import NamedTuple

from dicelab.lab.editor import Roster
from dicelab.lab.rolls import Team
from dicelab.presentation.report.markup import PrintDocument
from dicelab.server.team_view import ViewSettings


class ReportBackend(NamedTuple):
    """`build_document` takes a team and all teams, and may run on any thread.

    `start_rendering` returns at once, and later passes the PDF or an exception to one of its callbacks.
    """

    build_document: Callable[[Team, Roster, ViewSettings], PrintDocument]
    start_rendering: Callable[[PrintDocument, Callable[[bytes], None], Callable[[Exception], None]], None]


class ReportQueue:
    def __init__(self, backend: ReportBackend, get_settings: Callable[[], ViewSettings]) -> None:
        self._backend, self._get_settings = backend, get_settings
        self._jobs: deque[tuple[PrintDocument, Context, Future[bytes]]] = deque()
        self._lock = asyncio.Lock()

    async def request_report(self, team: Team, teams: Roster) -> bytes:
        """Return the PDF of `team`, in the caller's language. Call this on the server's event loop."""
        async with self._lock:
            document = await asyncio.to_thread(
                self._backend.build_document, team, teams, self._get_settings()
            )
            self._jobs.append((document, copy_context(), future := Future[bytes]()))
            return await asyncio.wrap_future(future)

    def render_next_report(self) -> None:
        """Start to render a waiting report, if there is one. Call this regularly on the GUI thread."""
        if self._jobs:
            document, context, future = self._jobs.popleft()
            if future.set_running_or_notify_cancel():
                context.run(self._backend.start_rendering, document, future.set_result, future.set_exception)
