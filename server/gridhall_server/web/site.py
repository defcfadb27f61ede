"""Which path gets which answer."""

import re
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import parse_qs, quote, unquote, urlsplit

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from websockets.http11 import Request, Response

from gridhall_server.limits import AddressUsage
from gridhall_server.lobby.lobby import Lobby
from gridhall_server.release import RELEASE
from gridhall_server.web import addresses, cookie, links, proof, qr
from gridhall_server.web.assets import Assets
from gridhall_server.web.facts import FACTS
from gridhall_server.web.invitations import NO_SUCH_ROOM, invitation
from gridhall_server.web.responses import ASK_AGAIN, KEEP, POLICY, header, plain, redirect, send, uncached
from gridhall_shared.errors import Refusal
from gridhall_shared.events import Listing
from gridhall_shared.games import GAMES
from gridhall_shared.text import CODE_ALPHABET, clean_code

SUMMARY = "Snake and Tic Tac Toe in your browser, with friends near and far or against the computer."
ROOMS_SHOWN = 20
_PAGE = re.compile(r"(?P<prefix>.*)/(?P<kind>r|replay|tv)/(?P<name>[^/]+)(?P<slash>/?)", re.IGNORECASE)
_CODE = re.compile(f"[{CODE_ALPHABET}]{{1,12}}")


class Caller(NamedTuple):
    """Who asks for a page."""

    usage: AddressUsage
    via_proxy: bool


class Site:
    """Answers under any path prefix, since a proxy may or may not strip its own.

    `reachable_at` is the likeliest `host:port` at which others reach the server.
    """

    def __init__(self, lobby: Lobby, reachable_at: str) -> None:
        self.proof = proof.Proof()
        self._lobby = lobby
        self._context = lobby.context
        self._settings = lobby.context.settings
        self._name = self._settings.name or "Gridhall"
        self._reachable_at = reachable_at
        # Loading the files later, even on a thread, would make ticks late just as the first class arrives.
        self._assets = Assets()

    async def respond(self, request: Request, caller: Caller) -> Response:
        """Answer a GET or HEAD that is not for a websocket."""
        response = await self._route(request, caller)
        if request.method == "HEAD":
            response.body = b""
        return response

    async def _route(self, request: Request, caller: Caller) -> Response:
        raw_path, _, query = request.path.partition("?")
        path = unquote(raw_path)
        last = path.rstrip("/").rpartition("/")[2]
        if last == "healthz":
            if self._lobby.registry.can_serve:
                return plain(HTTPStatus.OK, "ok")
            return plain(HTTPStatus.SERVICE_UNAVAILABLE, f"unavailable: {self._context.store.trouble}")
        if last == "metrics":
            text = await caller.usage.work.call(lambda: generate_latest(self._context.metrics.registry))
            return uncached(HTTPStatus.OK, text, CONTENT_TYPE_PLAIN_0_0_4)
        if last == proof.PAGE:
            return plain(HTTPStatus.OK, self.proof.answer(path.rpartition("/")[0].rpartition("/")[2]))
        if last == cookie.PAGE:
            return cookie.answer(request, query)
        if last == "qr.svg":
            return await self._qr_code(request, caller, query)
        if "/static/" in path and (file := self._assets.files.get(path.rpartition("/static/")[2])):
            return send(request, file, KEEP if query == f"v={file.digest}" else ASK_AGAIN)
        if found := _PAGE.fullmatch(path):
            return await self._named_page(request, caller, found)
        is_prefix = path == urlsplit(self._settings.public_url).path.rstrip("/")
        if not is_prefix and (meant := links.meant_by(raw_path)):
            return redirect(meant)
        if is_prefix or path.endswith("/"):
            root = "./" if path.endswith("/") else f"./{last}/"
            values = {"root": root, "title": self._name, "summary": SUMMARY, "rooms": await self._rooms()}
            return await self._page(request, caller, path, values)
        return plain(
            HTTPStatus.NOT_FOUND, "There is no such page. If this was an invite link, check its code."
        )

    async def _rooms(self) -> list[tuple[str, Listing]]:
        """Return the first public rooms with their games' titles, for a reader without JavaScript."""
        registry = self._lobby.registry
        if self._settings.password or not registry.can_serve:
            return []
        try:
            rooms = (await registry.directory.listings()).rooms
        except Refusal:
            return []
        return [(GAMES[room.game].title, room) for room in rooms[:ROOMS_SHOWN]]

    async def _qr_code(self, request: Request, caller: Caller, query: str) -> Response:
        """The page names the link, since behind a proxy only the browser may know it."""
        link = parse_qs(query).get("link", [""])[0]
        if len(link) > qr.MAX_LINK_LENGTH or not addresses.SAFE_URL.fullmatch(link):
            return plain(HTTPStatus.BAD_REQUEST, f"Give a ?link= of up to {qr.MAX_LINK_LENGTH} characters.")
        return send(request, await caller.usage.work.call(lambda: qr.as_image(link)), KEEP)

    async def _named_page(self, request: Request, caller: Caller, found: re.Match[str]) -> Response:
        values: dict[str, Any] = {"root": "../../" if found["slash"] else "../"}
        status = HTTPStatus.OK
        if found["kind"].lower() == "replay":
            values |= {"title": "A Gridhall replay", "summary": "Watch the round again, in your browser."}
        elif found["kind"].lower() == "tv":
            values |= {"title": "Gridhall on a TV", "summary": "A room's board, its leaders and its code."}
        elif _CODE.fullmatch(code := clean_code(found["name"])):
            values |= (await invitation(self._lobby.registry, code, caller.usage))._asdict() | {"code": code}
        else:
            values |= NO_SUCH_ROOM._asdict() | {"code": "CODE"}
            status = HTTPStatus.NOT_FOUND
        return await self._page(request, caller, found["prefix"], values, status)

    async def _page(
        self,
        request: Request,
        caller: Caller,
        prefix: str,
        values: dict[str, Any],
        status: HTTPStatus = HTTPStatus.OK,
    ) -> Response:
        public = self._public_address(request, caller)
        own = addresses.as_requested(request, prefix, caller.via_proxy)
        facts = FACTS | {"name": self._name, "address": public, "release": RELEASE}
        address = self._lobby.login.public_address.url or public or own
        page = await caller.usage.work.call(
            lambda: self._assets.page(values | {"facts": facts, "address": address})
        )
        response = send(request, page, status=status)
        # For our own clients, which read these with a HEAD request.
        if public:
            response.headers["Gridhall-Address"] = quote(public, safe="/:[]%")
        if "code" in values:
            response.headers["Gridhall-Ways-In"] = " ".join(values["ways_in"]) or "none"
            response.headers["Gridhall-Asks-Name"] = "yes" if values["asks_name"] else "no"
        # In a cluster, the page may need any node. Older browsers don't take 'self' to cover sockets.
        host = urlsplit(own).netloc
        sockets = (
            "'self' ws: wss: http: https:" if self._context.store.node else f"'self' ws://{host} wss://{host}"
        )
        response.headers["Content-Security-Policy"] = POLICY.format(sockets=sockets)
        response.headers["Referrer-Policy"] = "no-referrer"
        return response

    def _public_address(self, request: Request, caller: Caller) -> str | None:
        """Return the address for invitations, if the one in the browser's address bar won't do."""
        # A node's own address would make a poor invitation: the proxy's outlives it.
        if self._settings.public_url and not (caller.via_proxy and self._context.store.node):
            return addresses.as_http(self._settings.public_url)
        if caller.via_proxy:
            return None
        return addresses.for_invitations(header(request, "Host"), self._reachable_at)
