"""The address that the host has opened to the internet, which every client puts into its invitations."""

from gridhall_server.hosting.broadcast import Broadcast
from gridhall_server.hosting.registry import Registry
from gridhall_shared import events


class PublicAddress:
    """`url` has no slash at its end, and is None while there is no such address."""

    def __init__(self, registry: Registry) -> None:
        self.url: str | None = None
        self._registry = registry

    def change(self, url: str | None) -> None:
        """Set the address, and tell everybody who has been welcomed."""
        if url == self.url:
            return
        self.url = url
        everybody = Broadcast(self._registry.context.scheduler)
        for client in self._registry.online.values():
            if client.welcomed:
                everybody.add(client)
        everybody.post(lambda client: client.tell(events.PublicAddress(self.url)))
