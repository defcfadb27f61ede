"""From the command line to the first screen."""

from gridhall_client.session.address import parse_address
from gridhall_client.session.local_server import interrupted_hosting
from gridhall_client.session.storage.settings import load_settings
from gridhall_client.window.app import App
from gridhall_client.window.devices.display import open_display
from gridhall_client.window.intents import Connect, Intent, Notify
from gridhall_client.window.loop import Loop, clock
from gridhall_client.window.menus.name import after_naming
from gridhall_client.window.network import server_holding_seat
from gridhall_client.window.records.replay import Replay
from gridhall_client.window.ui.scene import Go
from gridhall_shared import events, requests


def launch(
    address: str | None,
    password: str | None,
    room: str | None = None,
    watch: bool = False,
    replay: events.Replay | None = None,
) -> int:
    """Show the window until it is closed, and return the exit status. Raises NoDisplay and BadAddress."""
    settings = load_settings()
    server = server_holding_seat(settings) if address is None else parse_address(address)
    opening: list[Intent] = [Notify(problem, bad=True) for problem in settings.problems[:1]]
    if replay:
        opening.append(Go(Replay(replay)))
    elif server:
        entry = (requests.Watch(room) if watch else requests.Join(room, wait=True)) if room else None
        connect = Connect(server, entry, password or (interrupted_hosting() if server == "hosting" else None))
        # A question would hide the game that `--watch` is for, and `gridhall bot` doesn't wait for an answer.
        opening.append(after_naming(connect, settings) if address and not watch else connect)
    open_display(settings)
    # A password that came with an address is for that server alone.
    app = App(settings, clock(), password=password if address is None else None)
    app.perform(opening)
    Loop(app).run(warm_up=not (replay or server))
    return 0
