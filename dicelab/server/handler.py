"""Answers the requests of phones. It runs on the server's event loop.

Responses describe only the autosaved lab, so a roll that a phone sees acknowledged is on disk.
"""

import asyncio
import hmac
import re
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, suppress
from http import HTTPStatus
from time import monotonic
from typing import NamedTuple

import msgspec
from aiohttp import web

from dicelab.errors import InputError
from dicelab.experiments.experiment import Experiment
from dicelab.i18n import (
    format_count,
    get_language,
    gettext,
    negotiate_language,
    parse_accept_language,
    use_language,
)
from dicelab.lab.collection import Collection, Conflict, Member
from dicelab.lab.editor import LabState, Roster, normalize_team_name
from dicelab.lab.rolls import Rolls, Team
from dicelab.lab.self_check import Quantities, check_answer, get_hidden_quantities
from dicelab.limits import MAX_NAME_LENGTH
from dicelab.presentation.self_check_text import describe_diagnosis
from dicelab.server import limits
from dicelab.server.addresses import is_loopback
from dicelab.server.assets import ASSETS, read_asset, render_page
from dicelab.server.edits import EditQueue, find_joinable_team, parse_operation
from dicelab.server.protocol import CheckRequest, JoinRequest, SyncRequest
from dicelab.server.rate_limiter import RateLimiter
from dicelab.server.team_view import Json, ViewSettings, build_entry_view, build_results_view

type ReportRenderer = Callable[[Team, Roster], Awaitable[bytes]]

SAVE_TIMEOUT_SECONDS = 4.0
REFUSAL_DELAY_SECONDS = 1.0  # slows a client that ignores the rate limits
_HEADERS = frozendict(
    {
        "Content-Security-Policy": (
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
            "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
        ),
        "Cross-Origin-Resource-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-store",
        "Vary": "Accept-Language",
        "Server": "Dice Lab",
    }
)


class RequestError(Exception):
    """A refusal, with a message for the student."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class _CachedResults(NamedTuple):
    rolls: Rolls
    key: object
    json: msgspec.Raw


def activate_request_language(request: web.BaseRequest) -> AbstractContextManager[object]:
    """Return the context that translates all text of `request` into the phone's language."""
    tags = parse_accept_language(request.headers.get("Accept-Language", ""))
    return use_language(negotiate_language(tags, default=get_language()))


class RequestHandler:
    """Serves `collection`, which is for `experiment`. `clock` drives the rate limits."""

    def __init__(
        self,
        experiment: Experiment,
        collection: Collection,
        settings: ViewSettings,
        render_report: ReportRenderer,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self.queue = EditQueue()
        self.has_remote_clients = False  # whether another device has connected
        self._experiment, self._collection, self._settings = experiment, collection, settings
        self._render_report = render_report
        self._teams: dict[int, Team] = {}
        self._is_published = False
        self._publication = asyncio.Event()
        self._results: dict[int, _CachedResults] = {}
        self._result_builds = RateLimiter(limits.RESULTS_RATE, clock)
        self._address_requests = RateLimiter(limits.ADDRESS_REQUEST_RATE, clock)
        self._joins = RateLimiter(limits.ADDRESS_JOIN_RATE, clock)
        self._invalid_codes = RateLimiter(limits.ADDRESS_INVALID_CODE_RATE, clock)
        self._team_requests = RateLimiter(limits.TEAM_REQUEST_RATE, clock)
        self._reports = RateLimiter(limits.TEAM_REPORT_RATE, clock)
        self._host = collection.host
        self._authority = f"{collection.host}:{collection.port}".removesuffix(":80")

    def publish_state(self, saved_state: LabState, settings: ViewSettings) -> None:
        """Answer from `saved_state`, which is on disk, unless it precedes this collection."""
        collection = saved_state.collections.get(self._experiment)
        if collection and collection.secret == self._collection.secret:
            self._collection, self._settings, self._is_published = collection, settings, True
            self._teams = {team.id: team for team in saved_state.rosters.get(self._experiment, ())}
            self._publication.set()
            self._publication.clear()

    async def handle_request(self, request: web.BaseRequest) -> web.Response:
        with activate_request_language(request):
            try:
                response = await self._route_request(request)
            except RequestError as error:
                if error.status is HTTPStatus.TOO_MANY_REQUESTS:
                    await asyncio.sleep(REFUSAL_DELAY_SECONDS)
                response = _create_json_response({"error": str(error)}, error.status)
        response.headers.update(_HEADERS)
        return response

    async def _route_request(self, request: web.BaseRequest) -> web.Response:
        _enforce_rate(self._address_requests, request.remote or "")
        if request.headers.get("Host") != self._authority:  # prevents DNS rebinding
            raise RequestError(
                HTTPStatus.MISDIRECTED_REQUEST, gettext("Use the address on the teacher’s screen.")
            )
        self.has_remote_clients |= request.remote != self._host or is_loopback(self._host)
        match request.method, request.path:
            case "GET" | "HEAD", "/":
                return web.Response(text=render_page(), content_type="text/html")
            case "GET" | "HEAD", path if path in ASSETS:
                content_type, resource_name = ASSETS[path]
                return web.Response(text=read_asset(resource_name), content_type=content_type)
            case "POST", "/api/join":
                return await self._join_team(request)
            case "POST", "/api/sync":
                return await self._sync_team(request)
            case "POST", "/api/check":
                return await self._check_answer(request)
            case "GET", "/api/report":
                return await self._send_report(request)
        raise RequestError(HTTPStatus.NOT_FOUND, gettext("There is no such page."))

    async def _join_team(self, request: web.BaseRequest) -> web.Response:
        body, address = await _read_body(request, JoinRequest), request.remote or ""
        self._check_code(address, body.code)
        if len(body.name) > MAX_NAME_LENGTH:
            message = gettext("A team name has {limit} characters at most.")
            raise RequestError(HTTPStatus.BAD_REQUEST, message.format(limit=MAX_NAME_LENGTH))
        if not (name := normalize_team_name(body.name)):
            raise RequestError(HTTPStatus.BAD_REQUEST, gettext("A team needs a name."))
        token = hmac.new(self._collection.secret.encode(), body.nonce.encode(), "sha256").hexdigest()[:32]

        def has_joined() -> bool:
            if token in self._collection.members:
                return True
            try:
                find_joinable_team(self._collection, tuple(self._teams.values()), name)
            except InputError as error:
                raise RequestError(HTTPStatus.CONFLICT, str(error)) from error
            return False

        if not has_joined():
            _enforce_rate(self._joins, address)
            self.queue.put_join(token, name)
            if not await self._wait_until(has_joined):
                raise _create_busy_error()
        return _create_json_response({"token": token})

    def _check_code(self, address: str, code: str) -> None:
        """Refuse even the right `code` after too many wrong ones, since an answer would confirm a guess."""
        if self._invalid_codes.is_exhausted(address):
            message = gettext("Too many wrong codes. Wait a minute, and try again.")
            raise RequestError(HTTPStatus.TOO_MANY_REQUESTS, message)
        if not hmac.compare_digest(re.sub(r"[\s-]", "", code).encode(), self._collection.join_code.encode()):
            self._invalid_codes.try_acquire(address)
            raise RequestError(HTTPStatus.FORBIDDEN, gettext("That is not the code on the teacher’s screen."))

    async def _sync_team(self, request: web.BaseRequest) -> web.Response:
        """Queue the request's operations, wait until they are saved, and return the team's state."""
        token = self._authenticate_request(request)
        operations = (await _read_body(request, SyncRequest)).operations
        edits = [
            parse_operation(self._experiment, each)
            for each in sorted(operations, key=lambda each: each.sequence)
        ]
        sequence = self._get_member(token)[0].sequence
        if any(edit.sequence == sequence + 1 for edit in edits):
            self.queue.put_edits(token, edits)
            await self._wait_until(lambda: self._get_member(token)[0].sequence >= edits[-1].sequence)
        member, team = self._get_member(token)
        rejections = {
            str(edit.sequence): message
            for edit in edits
            if edit.sequence <= member.sequence
            and (message := edit.error_message or _describe_conflict(member.conflicts.get(edit.sequence)))
        }
        return _create_json_response(
            {"sequence": member.sequence, "rejections": rejections, "view": self._build_view(team)}
        )

    async def _check_answer(self, request: web.BaseRequest) -> web.Response:
        """Diagnose the team's own value, and reveal the quantity if it is correct or the team gives up."""
        token = self._authenticate_request(request)
        body, message = await _read_body(request, CheckRequest), ""
        team, is_revealed = self._get_member(token)[1], body.answer is None
        if body.answer is not None:
            try:
                diagnosis = check_answer(team.rolls, body.quantity, body.answer)
            except InputError as error:
                raise RequestError(HTTPStatus.BAD_REQUEST, str(error)) from error
            message, is_revealed = describe_diagnosis(diagnosis, self._experiment), diagnosis.is_correct
        if is_revealed and body.quantity in self._get_hidden_quantities(team):
            self.queue.put_reveal(token, body.quantity, team)
            await self._wait_until(lambda: body.quantity not in self._get_hidden_quantities(team))
        return _create_json_response({"message": message, "is_revealed": is_revealed})

    async def _send_report(self, request: web.BaseRequest) -> web.Response:
        token = self._authenticate_request(request)
        _enforce_rate(self._reports, token)
        pdf = await self._render_report(self._get_member(token)[1], tuple(self._teams.values()))
        return web.Response(body=pdf, content_type="application/pdf")

    def _authenticate_request(self, request: web.BaseRequest) -> str:
        """Return the token of `request`, which alone determines the team."""
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        self._get_member(token)
        _enforce_rate(self._team_requests, token)
        return token

    def _get_member(self, token: str) -> tuple[Member, Team]:
        if not self._is_published:
            raise _create_busy_error()
        if (member := self._collection.members.get(token)) and (team := self._teams.get(member.team_id)):
            return member, team
        raise RequestError(
            HTTPStatus.UNAUTHORIZED, gettext("This team is not in the teacher’s current collection.")
        )

    def _get_hidden_quantities(self, team: Team) -> Quantities:
        return get_hidden_quantities(self._settings.lab, team)

    def _build_view(self, team: Team) -> Json:
        """Above `RESULTS_RATE`, the results lag behind the rolls, which leaves CPU time for the window."""
        hide_exact, hidden = self._settings.hide_exact, self._get_hidden_quantities(team)
        key, cached = (hide_exact, hidden, get_language().tag), self._results.get(team.id)
        if (
            not cached
            or cached.key != key
            or (cached.rolls is not team.rolls and self._result_builds.try_acquire(""))
        ):
            results = msgspec.Raw(msgspec.json.encode(build_results_view(team, hide_exact, hidden)))
            self._results[team.id] = cached = _CachedResults(team.rolls, key, results)
        view = build_entry_view(team, self._settings.lab)
        return view | {"results": cached.json, "has_stale_results": cached.rolls is not team.rolls}

    async def _wait_until(self, condition: Callable[[], bool]) -> bool:
        """Wait until a published state satisfies `condition`. Return False after a timeout."""
        with suppress(TimeoutError):
            async with asyncio.timeout(SAVE_TIMEOUT_SECONDS):
                while not condition():
                    await self._publication.wait()
                return True
        return False


async def _read_body[T](request: web.BaseRequest, body_type: type[T]) -> T:
    # A browser sends this content type to another origin only after a preflight request, which fails.
    if request.content_type != "application/json" or request.content_length is None:
        raise RequestError(HTTPStatus.BAD_REQUEST, gettext("The request is not valid."))
    if request.content_length > limits.MAX_BODY_BYTES:
        message = gettext("A request has {limit} bytes at most.").format(
            limit=format_count(limits.MAX_BODY_BYTES)
        )
        raise RequestError(HTTPStatus.CONTENT_TOO_LARGE, message)
    try:
        async with asyncio.timeout(limits.IDLE_TIMEOUT_SECONDS):
            return msgspec.json.decode(await request.read(), type=body_type)
    except (msgspec.DecodeError, UnicodeError, TimeoutError, ConnectionError) as error:
        raise RequestError(HTTPStatus.BAD_REQUEST, gettext("The request is not valid.")) from error


def _enforce_rate(limiter: RateLimiter, key: str) -> None:
    if not limiter.try_acquire(key):
        raise RequestError(
            HTTPStatus.TOO_MANY_REQUESTS, gettext("Too many requests. Wait a minute, and try again.")
        )


def _create_busy_error() -> RequestError:
    return RequestError(HTTPStatus.SERVICE_UNAVAILABLE, gettext("The teacher’s computer is busy. Try again."))


def _describe_conflict(conflict: Conflict | None) -> str:
    if conflict is Conflict.TEAM_FULL:
        return gettext("A team can send {limit} results at most.").format(
            limit=format_count(limits.MAX_TEAM_ROLLS)
        )
    return gettext("The teacher has changed that result in the meantime.") if conflict else ""


def _create_json_response(content: object, status: HTTPStatus = HTTPStatus.OK) -> web.Response:
    return web.Response(body=msgspec.json.encode(content), status=status, content_type="application/json")
