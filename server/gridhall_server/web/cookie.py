"""A copy of a browser's token in a cookie. Safari keeps that when it clears what scripts have stored."""

import re
from http import HTTPStatus
from http.cookies import Morsel

from websockets.http11 import Request, Response

from gridhall_server.web.responses import TEXT, header, plain, uncached

PAGE = "token-copy"
NAME = "gridhall"
# Browsers keep no cookie for longer. Each visit renews it.
KEPT_SECONDS = 400 * 86_400
MAX_LENGTH = 1000
_VALUE = re.compile(rf"[\w.%-]{{0,{MAX_LENGTH}}}", re.ASCII)
_COPY = re.compile(rf"(?:^|; ){NAME}=({_VALUE.pattern})", re.ASCII)


def answer(request: Request, query: str) -> Response:
    """Return the copy, or replace it. The header can come only from a page of this origin.

    The cookie has no `Path`, so a browser sends it only to this page's folder, and it signs nobody in.
    """
    action, _, value = header(request, "Gridhall-Copy").partition(" ")
    if action == "get":
        # SimpleCookie drops every cookie if another site on this host has set one that it can't read.
        copy = _COPY.search(header(request, "Cookie"))
        return uncached(HTTPStatus.OK, copy[1].encode() if copy else b"", TEXT)
    if action != "set" or not _VALUE.fullmatch(value):
        return plain(
            HTTPStatus.BAD_REQUEST, f"Send Gridhall-Copy: get, or set and up to {MAX_LENGTH} characters."
        )
    cookie: Morsel[str] = Morsel()
    cookie.set(NAME, value, value)
    cookie["max-age"], cookie["secure"] = KEPT_SECONDS if value else 0, query == "secure"
    cookie["httponly"], cookie["samesite"] = True, "Strict"
    response = uncached(HTTPStatus.OK, b"", TEXT)
    response.headers["Set-Cookie"] = cookie.OutputString()
    return response
