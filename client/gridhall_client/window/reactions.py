"""What the window does about a server's message on any screen: a toast, a sound, or something to remember."""

from gridhall_client.session.address import Address
from gridhall_client.session.updates import Update, refuses
from gridhall_client.window.intents import Intent, Notify, Remember, Sound
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.view import View
from gridhall_shared import events
from gridhall_shared.games.base import MoveRequest

DEPARTURES = {
    "kicked": "The host has put you out.",
    "closed": "The room has been closed.",
    "lost": "You were away too long, and your seat is gone.",
}
# What tells a host, who is looking at something else, of a new state of sharing.
SHARING_NEWS = {
    "on": Notify("The internet link is ready."),
    "dropped": Notify("The internet link has dropped.", bad=True),
    "failed": Notify("The internet link did not work.", bad=True),
}


def react(update: Update, scene: Scene, view: View) -> list[Intent]:
    """Return what follows an update that the model has taken in."""
    server = view.server
    match update:
        case events.Error() if message := scene.explain(update):
            return [Notify(message, bad=True, until_move=refuses(update, MoveRequest)), Sound("refuse")]
        case events.Notice():
            return [Notify(update.message, bad=update.kind != "linked")]
        case events.Left(reason="lost"):
            return [Notify(DEPARTURES["lost"], bad=True)]
        case events.Left(reason=reason) if reason in DEPARTURES:
            return [Notify(DEPARTURES[reason], bad=True), *_last_room("", view)]
        case events.Chat() if (me := view.model.me) and update.player != me.player:
            return [Sound("chat")]
        case events.Welcome() if isinstance(server, Address):
            return [Remember({"server": str(server)})]
        case events.Room() if isinstance(server, Address) and not (update.quick or update.tournament):
            return _last_room(server.invite(update.code), view)
        case events.Tournament() if isinstance(server, Address):
            return _last_room(
                server.invite(update.code) if update.you and update.phase != "over" else "", view
            )
    return []


def _last_room(link: str, view: View) -> list[Intent]:
    return [] if link == view.settings.last_room else [Remember({"last_room": link})]
