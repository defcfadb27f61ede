"""The address that the host has opened to the internet, which every client puts into its invitations."""

from gridhall_server.hosting.broadcast import Broadcast
from gridhall_server.hosting.registry import Registry
from gridhall_server.store import operator
from gridhall_shared import events


class PublicAddress:
    """`url` has no slash at its end, and is None while there is no such address."""

    def __init__(self, registry: Registry) -> None:
        self.url: str | None = None
        self._registry = registry
        self._usual_url = ""

    def start(self, usual_url: str) -> None:
        """Take the address at which players reach the server otherwise."""
        self._usual_url = usual_url
        self._store_for_operator()

    def _store_for_operator(self) -> None:
        """The operator's commands print links, and know the server only through its database."""
        url = self.url or self._usual_url
        # In an outage they print the address from before.
        self._registry.context.store.write_if_possible(lambda db: operator.set_setting(db, "address", url))

    def change(self, url: str | None) -> None:
        """Set the address, and tell everybody who has been welcomed."""
        if url == self.url:
            return
        self.url = url
        self._store_for_operator()
        everybody = Broadcast(self._registry.context.scheduler)
        for client in self._registry.online.values():
            if client.welcomed:
                everybody.add(client)
        everybody.post(lambda client: client.tell(events.PublicAddress(self.url)))
