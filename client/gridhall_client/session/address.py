"""Server addresses and invite links, as people type and paste them."""

import ipaddress
import re
import unicodedata
from dataclasses import dataclass, field, replace
from urllib.parse import SplitResult, quote, unquote, urlsplit

from gridhall_shared.discovery import DEFAULT_PORT
from gridhall_shared.text import clean, clean_code

_SECURE = {"ws": False, "http": False, "wss": True, "https": True}
_WRAPPING = " <>\"'`“”‘’()"
_LOCAL_SUFFIXES = (".local", ".localhost", ".lan", ".internal", ".home.arpa")
# Within a chat message: an invite link up to its code, and any other URL.
_INVITE = re.compile(r"""(?i)((?:https?://|wss?://|(?<![^\s<("“])(?!\S*://))[^\s<>()"“”]+/r/)([^/?#]+)""")
_URL = re.compile(r"""(?i)(?:https?|wss?)://[^\s<>"“”]++(?<!:)(?!\s+[:/])""")
# Without its scheme, a link must begin like a host, since out/replay/first could be a file.
_REPLAY = re.compile(
    r"""(?i)((?:https?://|(?<![^\s<("“'`])(?=[\w-]+\.\w|[\w-]+:\d|\[))[^\s<>()"“”?#]+/)"""
    r"replay/([a-z0-9_-]++)(?!\.\w)"
)
_EXAMPLES = "Try one like 192.168.1.20, games.example:8765 or https://games.example."


class BadAddress(ValueError):
    """The text is no server address. The message is a sentence for a person."""


@dataclass(frozen=True)
class Address:
    """Where a server is. `path` is a proxy's prefix, and `code` the room of an invite link.

    `secret` is from a link that makes this device a certain player.
    `alias` names a server whose port changes; an empty one marks a server not worth remembering.
    `fallbacks` are other IP addresses of the same machine, to try if `host` does not answer.
    """

    host: str
    port: int = DEFAULT_PORT
    secure: bool = False
    path: str = ""
    code: str | None = None
    alias: str | None = None
    fallbacks: tuple[str, ...] = field(default=(), compare=False)
    secret: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        """The shortest spelling that `parse_address` reads back as the same server."""
        if self.secure or self.path or self.port == 443:
            # Punctuation at the very end would be read as that of a sentence.
            return self._spell("http") + ("/" if self.path.endswith((".", ",")) else "")
        return self._bracketed if self.port == DEFAULT_PORT else f"{self._bracketed}:{self.port}"

    @property
    def url(self) -> str:
        """The WebSocket URL. A prefix ends in a slash, which is how proxies match it."""
        return self._spell("ws") + ("/" if self.path else "")

    @property
    def key(self) -> str:
        """What this server's tokens are filed under."""
        return self.url if self.alias is None else self.alias

    @property
    def is_loopback(self) -> bool:
        """Whether the server is on this machine."""
        ip = _ip(self.host)
        return ip.is_loopback if ip else self.host == "localhost"

    @property
    def is_local(self) -> bool:
        """Whether the address means something only on this machine, its network or a VPN."""
        ip = _ip(self.host)
        return not ip.is_global if ip else "." not in self.host or self.host.endswith(_LOCAL_SUFFIXES)

    @property
    def page(self) -> str:
        """The link that opens the server's lobby in a browser."""
        return f"{self._spell('http')}/"

    def invite(self, code: str) -> str:
        """Return the link that opens room `code`."""
        return f"{self.page}r/{quote(code, safe='')}"

    def device(self, secret: str) -> str:
        """Return the link that makes a device the player whom `secret` is for."""
        return f"{self.page}#device={secret}"

    def tv(self, code: str) -> str:
        """Return the link that shows room `code` on a TV."""
        return f"{self.page}tv/{quote(code, safe='')}"

    @property
    def _bracketed(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    def _spell(self, scheme: str) -> str:
        port = "" if self.port == (443 if self.secure else 80) else f":{self.port}"
        return f"{scheme}{'s' if self.secure else ''}://{self._bracketed}{port}{self.path}"


def parse_address(text: str) -> Address:
    """Read `host`, `host:port`, a ws, wss, http or https URL, or an invite link. Raises BadAddress."""
    tidy = _tidy(text)
    if not tidy:
        raise BadAddress(f"The address is empty. {_EXAMPLES}")
    try:
        link = re.search(r"#device=([\w-]{1,100})", tidy, re.ASCII)
        return replace(_read(tidy), secret=link[1] if link else None)
    except ValueError as error:
        cause = f": {error}." if isinstance(error, BadAddress) else f". {_EXAMPLES}"
        shown = clean(re.sub(r"[^/]*@", "…@", text[:500]), 60)
        raise BadAddress(f"“{shown}” is not a server address{cause}") from None


def parse_public_address(text: str) -> Address:
    """Read an address for friends elsewhere, where a bare name means https. Raises BadAddress."""
    address = replace(parse_address(text), code=None)
    is_bare_name = ":" not in _tidy(text) and not (address.is_local or _ip(address.host))
    return replace(address, port=443, secure=True) if is_bare_name else address


def parse_replay_link(text: str) -> tuple[Address, str] | None:
    """Return the server and the round's id of a replay's link, or None for no link. Raises BadAddress."""
    if link := _REPLAY.search(_visible(text)):
        # It is read as an invitation, so that a missing scheme or port is filled in by the same rules.
        return replace(parse_address(f"{link[1]}r/CODE"), code=None), link[2]
    if "://" in text:
        raise BadAddress("That is not a replay's link, which looks like https://games.example/replay/ID.")
    return None


def _visible(text: str) -> str:
    text = unicodedata.normalize("NFKC", clean(text, 500))
    return "".join(character for character in text if unicodedata.category(character) != "Cf")


def _tidy(text: str) -> str:
    """Undo what chat programs, sentences and full-width keyboards add to an address."""
    text = _visible(text)
    if invite := _INVITE.search(text):
        return invite[1] + clean_code(unquote(invite[2]))
    if url := _URL.search(text):
        text = url[0]
    text = text.lstrip(_WRAPPING).rstrip(_WRAPPING + ".,;!?")
    # A server prints the whole command for friends, and that is what gets pasted.
    text = re.sub(r"(?i)^gridhall +(text +)?(?=[^ :/])", "", text)
    return re.sub(r" *([:/]) *", r"\1", text)


def _read(text: str) -> Address:
    if ":" in text and _ip(text.rstrip("/")):
        text = f"[{text.rstrip('/')}]"
    parts = urlsplit(text if "://" in text else f"//{text}")
    if parts.scheme and parts.scheme not in _SECURE:
        raise BadAddress("a link begins with http, https, ws or wss")
    if parts.username is not None:
        raise BadAddress("leave out the part before the @, and give the password apart")
    host, port = _host(parts), _port(parts)
    path, code = _split_invite(parts.path)
    if parts.scheme:
        secure = _SECURE[parts.scheme]
        return Address(host, port or (443 if secure else 80), secure, path, code)
    # A link that was copied from an address bar may lack its https://.
    if port == 443 or (port is None and (path or code) and not Address(host).is_local):
        return Address(host, 443, True, path, code)
    return Address(host, port or DEFAULT_PORT, False, path, code)


def _host(parts: SplitResult) -> str:
    host = (parts.hostname or "").rstrip(".")
    if ip := _ip(host.replace("%25", "%")):
        # "Every interface" is what a server prints, but Windows can't connect to it.
        return "127.0.0.1" if ip.is_unspecified else str(ip)
    host = host.encode("idna").decode()
    if re.fullmatch(r"[\d.]+", host):
        raise BadAddress("an IP address is four numbers from 0 to 255, like 192.168.1.20")
    if not re.fullmatch(r"[a-z0-9_.-]{1,253}", host):
        raise ValueError(host)
    return host


def _port(parts: SplitResult) -> int | None:
    try:
        if parts.port != 0:
            return parts.port
    except ValueError:
        pass
    raise BadAddress("the port must be a number from 1 to 65535")


def _split_invite(path: str) -> tuple[str, str | None]:
    segments = [unquote(segment) for segment in path.split("/") if segment]
    code = None
    if len(segments) >= 2 and segments[-2].lower() == "r":
        code, segments = clean_code(segments[-1]) or None, segments[:-2]
    return "".join(f"/{quote(segment, safe='@:+,=')}" for segment in segments), code


def _ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
