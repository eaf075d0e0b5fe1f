"""Runs the HTTP server on its own thread."""

import asyncio
import socket
from collections import Counter
from threading import Thread
from typing import Any, override

from aiohttp import web

from dicelab.lab.editor import LabState
from dicelab.server import limits
from dicelab.server.handler import RequestHandler
from dicelab.server.team_view import ViewSettings

_STOP_TIMEOUT_SECONDS = 5
_SHUTDOWN_DELAY_SECONDS = 0.005
_BACKLOG = 1_024


class _LimitedServer(web.Server):
    """Closes connections above the limits, so that a client cannot exhaust the process's file descriptors."""

    def __init__(self, handler: RequestHandler) -> None:
        super().__init__(
            handler.handle_request,
            handler_cancellation=True,
            keepalive_timeout=limits.IDLE_TIMEOUT_SECONDS,
            auto_decompress=False,
            access_log=None,
        )
        self._peers: dict[web.RequestHandler, tuple[str, asyncio.Transport]] = {}
        self._connection_counts = Counter[str]()

    @override
    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        address = (transport.get_extra_info("peername") or [""])[0]
        self._peers[handler] = address, transport
        self._connection_counts[address] += 1
        if (
            len(self._peers) > limits.MAX_CONNECTIONS
            or self._connection_counts[address] > limits.MAX_ADDRESS_CONNECTIONS
        ):
            transport.abort()

    @override
    def connection_lost(self, handler: web.RequestHandler, exc: Any = None) -> None:
        super().connection_lost(handler, exc)
        if peer := self._peers.pop(handler, None):
            self._connection_counts[peer[0]] -= 1

    def abort_connections(self) -> None:
        for _, transport in list(self._peers.values()):
            transport.abort()


class ServerThread:
    """Serves `handler` on `listener` from construction until `stop_serving`, which closes `listener`."""

    def __init__(self, listener: socket.socket, handler: RequestHandler) -> None:
        self.handler = handler
        self._loop = asyncio.new_event_loop()
        self._stop_event = asyncio.Event()
        self._thread = Thread(target=self._run_loop, args=[listener], name="phone-server", daemon=True)
        self._thread.start()

    def publish_state(self, saved_state: LabState, settings: ViewSettings) -> None:
        self._loop.call_soon_threadsafe(self.handler.publish_state, saved_state, settings)

    def stop_serving(self) -> None:
        self._loop.call_soon_threadsafe(self._stop_event.set)
        self._thread.join(_STOP_TIMEOUT_SECONDS)

    def _run_loop(self, listener: socket.socket) -> None:
        asyncio.run(self._serve_requests(listener), loop_factory=lambda: self._loop)

    async def _serve_requests(self, listener: socket.socket) -> None:
        server = _LimitedServer(self.handler)
        async with await self._loop.create_server(server, sock=listener, backlog=_BACKLOG) as acceptor:
            await self._stop_event.wait()
            # A connection that was just accepted needs one iteration of the loop to get its transport, which
            # fails and leaks after `close`, and another to reach `connection_made`.
            await asyncio.sleep(_SHUTDOWN_DELAY_SECONDS)
            acceptor.close()
            await asyncio.sleep(_SHUTDOWN_DELAY_SECONDS)
            server.abort_connections()
