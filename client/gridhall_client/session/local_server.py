"""A server that the client starts for itself, as a child process."""

import socket
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Self

import filelock

from gridhall_client.session.address import Address
from gridhall_client.session.child_server import LOOPBACK_ONLY, ChildServer
from gridhall_client.session.errors import ConnectionFailed
from gridhall_client.session.storage.files import write_private
from gridhall_client.session.storage.identity import has_seat
from gridhall_shared.discovery import DEFAULT_PORT, network_addresses
from gridhall_shared.files import data_folder
from gridhall_shared.sharing import MakeOwner, Order, Status
from gridhall_shared.text import clean

START_SECONDS = 60
STOP_SECONDS = 6
MAX_RESTARTS = 3
_OWN = Address("127.0.0.1", alias="local")


def interrupted_hosting() -> str | None:
    """If a client was killed in its seat while hosting, return that server's password, empty for none."""
    with suppress(OSError, UnicodeError):
        password = _hosting_file().read_bytes().decode()
        return password if has_seat(_OWN) else None
    return None


def _hosting_file() -> Path:
    """Return the file that exists while the local server is open to friends, and holds its password."""
    return data_folder() / "local.hosting"


class LocalServer:
    """Listens on loopback, or with `hosting` on the network, at the usual port if that is free.

    It keeps the player's record in their data folder, unless it is `temporary` or another local
    server has that open. If the server is killed, it is restarted on the same port with its rooms.
    `on_sharing` is called, from another thread, when `sharing` has changed.
    """

    def __init__(
        self,
        *,
        hosting: bool = False,
        temporary: bool = False,
        rate_limits: bool = True,
        password: str | None = None,
    ) -> None:
        self.hosting = hosting
        self.temporary = temporary
        self.sharing = Status()
        self.on_sharing: Callable[[], None] = lambda: None
        self._rate_limits = rate_limits
        self._password = password
        self._resources = ExitStack()
        self._child: ChildServer | None = None
        self._stopped = False
        self._outcome: Address | ConnectionFailed = ConnectionFailed(
            "The local server took too long to start."
        )
        self._has_outcome = threading.Event()
        self._lock = threading.Lock()
        self._restarts = 0

    def start(self) -> None:
        """Launch the server, without waiting for it. Later calls do nothing."""
        with self._lock:
            if self._child or self._has_outcome.is_set():
                return
            with self._reporting_failure():
                port = DEFAULT_PORT if self.hosting and _is_free(DEFAULT_PORT) else 0
                self._launch(self._claim_database(), port)

    def wait(self) -> Address:
        """Start if need be, and return the address once it accepts players. Raises ConnectionFailed."""
        self.start()
        self._has_outcome.wait(START_SECONDS)
        if isinstance(self._outcome, ConnectionFailed):
            raise self._outcome
        return self._outcome

    def addresses_for_friends(self) -> list[Address]:
        """Return where others on this network reach a hosting server, the likeliest first, once it is up."""
        if not self.hosting or not isinstance(self._outcome, Address):
            return []
        return [Address(host, self._outcome.port) for host in network_addresses()]

    def tell(self, order: Order | MakeOwner) -> None:
        """Give a hosting server an order."""
        if self.hosting and self._child:
            self._child.tell(order)

    def _note_sharing(self, status: Status) -> None:
        self.sharing = status
        self.on_sharing()

    def stop(self) -> None:
        """Stop the server and wait until it has gone. It can't be started again."""
        with self._lock:
            self._stopped = True
            self._set_outcome(ConnectionFailed("The local server was stopped."))
            if self._child:
                self._child.stop(STOP_SECONDS)
            self._resources.close()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _launch(self, database: Path, port: int) -> None:
        flags = ["--database", str(database), "--port", str(port)]
        if not self.hosting:
            flags += LOOPBACK_ONLY
        if not self._rate_limits:
            flags.append("--no-rate-limits")
        log = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._child = ChildServer(flags, log, {"GRIDHALL_PASSWORD": self._password} if self._password else {})
        threading.Thread(target=self._supervise, args=(self._child, database, port, log), daemon=True).start()

    def _claim_database(self) -> Path:
        if not self.temporary:
            with suppress(OSError):
                data_folder().mkdir(parents=True, exist_ok=True)
                lock = filelock.FileLock(data_folder() / "local.claim", thread_local=False)
                self._resources.enter_context(lock.acquire(blocking=False))
                self._note_hosting()
                return data_folder() / "local.db"
        self.temporary = True
        folder = tempfile.TemporaryDirectory(prefix="gridhall-", ignore_cleanup_errors=True)
        return Path(self._resources.enter_context(folder)) / "local.db"

    def _note_hosting(self) -> None:
        def forget_unless_seated() -> None:
            with suppress(OSError):
                if not has_seat(_OWN):
                    _hosting_file().unlink()

        with suppress(OSError):
            _hosting_file().unlink(missing_ok=True)
            if self.hosting:
                write_private(_hosting_file(), (self._password or "").encode(errors="replace"))
                self._resources.callback(forget_unless_seated)

    def _supervise(self, child: ChildServer, database: Path, port: int, log: IO[bytes]) -> None:
        """Report the server's address or why it failed to start, and restart it after a crash."""
        if url := child.read_url():
            port = int(url.rpartition(":")[2])
            self._set_outcome(Address("127.0.0.1", port, alias="" if self.temporary else _OWN.alias))
        crashed = child.wait(self._note_sharing) != 0
        if self.sharing.state in ("starting", "on", "dropped"):
            words = "The internet link has ended, because your server stopped."
            self._note_sharing(Status("dropped", words, self.sharing.own_address))
        with self._lock:
            child.stop(0)
            if self._stopped:
                return
            if not url and port and not self._has_outcome.is_set():
                # Another program may have taken the usual port since it was found to be free.
                with self._reporting_failure():
                    self._launch(database, 0)
            elif not url:
                log.seek(0)
                reason = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                self._set_outcome(ConnectionFailed(clean(f"The local server could not start. {reason}")))
            elif crashed and self._restarts < MAX_RESTARTS:
                self._restarts += 1
                with suppress(OSError):
                    self._launch(database, port)

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._set_outcome(ConnectionFailed(f"The local server could not start: {error.strerror}."))

    def _set_outcome(self, outcome: Address | ConnectionFailed) -> None:
        if not self._has_outcome.is_set():
            self._outcome = outcome
            self._has_outcome.set()


def _is_free(port: int) -> bool:
    """Try loopback, IPv4 and dual-stack: on Windows and macOS, each may be taken without the others."""
    try:
        for host in "127.0.0.1", "":
            socket.create_server((host, port)).close()
        if socket.has_dualstack_ipv6():
            socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True).close()
    except OSError:
        return False
    return True
