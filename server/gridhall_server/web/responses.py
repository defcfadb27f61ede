"""HTTP responses: their headers, compression and conditional requests."""

import email.utils
import gzip
import hashlib
import re
from http import HTTPStatus
from typing import NamedTuple, Self

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

TEXT = "text/plain; charset=utf-8"
ASK_AGAIN = "no-cache"
KEEP = "max-age=31536000, immutable"
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))")
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src {sockets};"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class Resource(NamedTuple):
    """A body, ready to be sent with or without compression."""

    content_type: str
    body: bytes
    compressed: bytes
    digest: str

    @classmethod
    def of(cls, content_type: str, text: str) -> Self:
        """Compress and hash a body."""
        body = text.encode()
        return cls(content_type, body, gzip.compress(body, mtime=0), hashlib.sha256(body).hexdigest()[:10])


def header(request: Request, name: str) -> str:
    """Return the first header of that name, or nothing."""
    return "".join(request.headers.get_all(name)[:1])


def plain(status: HTTPStatus, text: str) -> Response:
    """Return a response of one line."""
    return uncached(status, f"{text}\n".encode(), TEXT)


def uncached(status: HTTPStatus, body: bytes, content_type: str) -> Response:
    """Return a response that nobody may keep."""
    return _response(status, body, {"Content-Type": content_type, "Cache-Control": "no-store"})


def redirect(location: str) -> Response:
    """Send the browser on. A relative address works behind any proxy's prefix."""
    response = plain(HTTPStatus.FOUND, f"See {location}")
    response.headers["Location"] = location
    return response


def wrong_method() -> Response:
    """Return the answer to anything but GET and HEAD."""
    response = plain(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD are answered here.")
    response.headers["Allow"] = "GET, HEAD"
    return response


def send(
    request: Request, resource: Resource, caching: str = ASK_AGAIN, status: HTTPStatus = HTTPStatus.OK
) -> Response:
    """Return a resource, or only "not modified" if the browser has it already."""
    # The tag is weak, since it stands for both encodings.
    headers = {"ETag": f'W/"{resource.digest}"', "Cache-Control": caching, "Vary": "Accept-Encoding"}
    known = header(request, "If-None-Match")
    if status is HTTPStatus.OK and (known == "*" or f'"{resource.digest}"' in known):
        return _response(HTTPStatus.NOT_MODIFIED, b"", headers)
    headers["Content-Type"] = resource.content_type
    if _GZIP.search(header(request, "Accept-Encoding")):
        return _response(status, resource.compressed, headers | {"Content-Encoding": "gzip"})
    return _response(status, resource.body, headers)


def _response(status: HTTPStatus, body: bytes, headers: dict[str, str]) -> Response:
    always = {
        "Date": email.utils.formatdate(usegmt=True),
        "Connection": "close",
        "X-Content-Type-Options": "nosniff",
    }
    if status is not HTTPStatus.NOT_MODIFIED:
        always["Content-Length"] = str(len(body))
    return Response(status.value, status.phrase, Headers(always | headers), body)
