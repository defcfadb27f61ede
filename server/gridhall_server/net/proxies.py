"""A client's address behind any trusted proxy, and which web origins may connect."""

import ipaddress
import logging
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from gridhall_server.allowances import TokenBucket
from gridhall_server.failure import Failure
from gridhall_server.settings import Settings

log = logging.getLogger(__name__)

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
FORWARDING_HEADERS = ("X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Prefix", "X-Forwarded-Proto")
# Providers commonly give one home this much of IPv6.
HOME_PREFIX_BITS = 56


class ProxyPolicy:
    """Applies the host's settings on proxies and origins."""

    def __init__(self, settings: Settings) -> None:
        try:
            self._proxies = [
                ipaddress.ip_network(text, strict=False) for text in _items(settings.trusted_proxy)
            ]
        except ValueError as error:
            raise Failure(f"--trusted-proxy needs an address or a network: {error}.") from None
        self._origins = {_site(origin) for origin in [*_items(settings.allow_origin), settings.public_url]}
        self._warnings = TokenBucket(1, 60)

    def is_proxy(self, peer: str) -> bool:
        """Say whether the peer's forwarding headers are believed."""
        address = _parse(peer)
        return address is not None and any(address in network for network in self._proxies)

    def is_forwarded(self, peer: str, headers: Headers) -> bool:
        """Say whether a proxy passed the request on. A browser beside the proxy has the same address."""
        return self.is_proxy(peer) and any(name in headers for name in FORWARDING_HEADERS)

    def address(self, peer: str, headers: Headers) -> str:
        """Return the address that a client's limits are counted against."""
        hops = _items(headers.get_all("X-Forwarded-For"))
        # Each proxy appends whoever called it. What comes before the first untrusted hop may be forged.
        while hops and self.is_proxy(peer) and _parse(hops[-1]):
            peer = hops.pop()
        return group_of(peer)

    def allows(self, peer: str, headers: Headers, other_nodes: list[str]) -> bool:
        """Say whether a websocket may open. Browsers name the page that asks, and other clients needn't."""
        hosts, origins = headers.get_all("Host"), {_site(each) for each in headers.get_all("Origin")}
        if self.is_proxy(peer):
            hosts = [*hosts, *_items(headers.get_all("X-Forwarded-Host"))]
            # nginx's $host leaves the port out.
            origins = {origin for origin in origins if origin.rpartition(":")[0] not in filter(None, hosts)}
        allowed = self._origins | {_site(host) for host in [*hosts, *other_nodes]}
        return "*" in self._origins or origins <= allowed - {""}

    def log_refusal(self, headers: Headers, now: int) -> None:
        """Tell the host why a page was refused and what to do, at most once a minute."""
        if self._warnings.take(now):
            log.warning(
                "A page from %.100a was refused, because its request names the host %.100a. If that page is"
                " this server's, have the proxy pass the Host header on (in nginx: proxy_set_header Host"
                " $http_host;) or set --public-url. To let another site in, use --allow-origin",
                *(", ".join(headers.get_all(name)) for name in ("Origin", "Host")),
            )


def group_of(peer: str) -> str:
    """Return an IPv4 address as it is, and an IPv6 one as the network of its home."""
    address = _parse(peer)
    if isinstance(address, ipaddress.IPv6Address):
        return str(ipaddress.IPv6Network((int(address), HOME_PREFIX_BITS), strict=False))
    return str(address)


def _parse(text: str) -> Address | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _items(texts: list[str]) -> list[str]:
    return [item for text in texts for item in text.replace(",", " ").split()]


def _site(url: str) -> str:
    """Return the host and port of a URL, an origin or a Host header."""
    try:
        site = urlsplit(url if "://" in url else f"//{url}").netloc.lower()
    except ValueError:
        return ""
    return site.removesuffix(":80").removesuffix(":443")
