"""Who a client is on each server.

A server has numbered token files, and a session locks the one that it uses. So clients that run
together are different players, and a client that is started again after a crash gets its token back.
"""

import hashlib
import itertools
import logging
from contextlib import suppress
from pathlib import Path

import filelock
import msgspec
from msgspec.structs import replace

from gridhall_client.session.address import Address
from gridhall_client.session.storage.files import write_private
from gridhall_shared.codec import UNREADABLE
from gridhall_shared.files import UnreadableFile, data_folder, decode_utf8

log = logging.getLogger(__name__)


class _Saved(msgspec.Struct):
    version: int = 1
    token: str | None = None
    seated: bool = False
    # The name that this client last gave the server. Another device may have changed it there since.
    name: str | None = None
    # The secret, now used up, of the link that brought the token.
    link: str | None = None


class Identity:
    """A token, and whether it holds a seat. Made directly, it lasts only as long as the process."""

    def __init__(self, token: str | None = None) -> None:
        self._saved = _Saved(token=token)

    @property
    def token(self) -> str | None:
        """The secret that the server knows this player by, once it has issued one."""
        return self._saved.token

    def has_given(self, name: str) -> bool:
        """Say whether this is the name that the server was last given."""
        return self._saved.name == name

    def came_from(self, secret: str) -> bool:
        """Say whether the token came from the link with this secret."""
        return self._saved.link == secret

    def update(self, token: str | None, *, seated: bool) -> None:
        """Note the current token, and whether a relaunch would find a seat waiting."""
        self._keep(replace(self._saved, token=token, seated=seated))

    def note_name(self, name: str) -> None:
        """Note the name that the server has been given."""
        self._keep(replace(self._saved, name=name))

    def adopt(self, token: str, secret: str) -> None:
        """Become the player of a link."""
        self._keep(_Saved(token=token, link=secret))

    def _keep(self, saved: _Saved) -> None:
        self._saved = saved

    def release(self) -> None:
        """Let another session be this player."""


class _StoredIdentity(Identity):
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = filelock.FileLock(path.with_suffix(".lock"), mode=0o600, thread_local=False)
        self._lock.acquire(blocking=False)
        try:
            self._saved = _read(path)
        except (OSError, UnreadableFile):
            self.release()
            raise

    def adopt(self, token: str, secret: str) -> None:
        if self.token:
            # The earlier player may be on no other device, so they move to a file of their own.
            paths = (self._path.with_stem(str(slot)) for slot in itertools.count(1))
            unused = next(path for path in paths if not (path.exists() or path.with_suffix(".lock").exists()))
            with suppress(OSError):
                write_private(unused, msgspec.json.encode(replace(self._saved, seated=False)) + b"\n")
        super().adopt(token, secret)

    def _keep(self, saved: _Saved) -> None:
        before, self._saved = self._saved, saved
        if saved != before:
            # A full disk costs the next launch its identity, which is no reason to end this game.
            with suppress(OSError):
                write_private(self._path, msgspec.json.encode(self._saved) + b"\n")

    def release(self) -> None:
        self._lock.release()


def claim_identity(address: Address, role: str = "person") -> Identity:
    """Return a stored identity for a server that no running client is using, a seated one first.

    Each `role` has identities of its own, which keeps a bot from playing as its owner.
    """
    if not address.key:
        return Identity()
    folder = _folder(address, role)
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in itertools.chain(
            _seated(folder), (folder / f"{slot}.json" for slot in itertools.count(1))
        ):
            try:
                return _StoredIdentity(path)
            except filelock.Timeout:
                pass
            except UnreadableFile as error:
                log.warning("%s It was left as it is, and you play as somebody else.", error)
    return Identity()


def has_seat(address: Address) -> bool:
    """Whether a client that has stopped running was last seen in a seat on this server."""
    for path in _seated(_folder(address, "person")):
        with suppress(OSError):
            _StoredIdentity(path).release()
            return True
    return False


def _folder(address: Address, role: str) -> Path:
    return data_folder() / "identities" / hashlib.sha256(f"{role} {address.key}".encode()).hexdigest()[:24]


def _seated(folder: Path) -> list[Path]:
    seated = []
    for path in sorted(folder.glob("[0-9]*.json")):
        with suppress(OSError, UnreadableFile):
            if _read(path).seated:
                seated.append(path)
    return seated


def _read(path: Path) -> _Saved:
    """Raises OSError, or UnreadableFile for a file whose token a person may still be able to recover."""
    try:
        text = decode_utf8(path.read_bytes(), path)
    except FileNotFoundError:
        return _Saved()
    try:
        return msgspec.json.decode(text, type=_Saved)
    except UNREADABLE:
        raise UnreadableFile(f"{path} is damaged.") from None
