"""Chat, and muting it."""

from collections.abc import Callable

from gridhall_server.hosting.broadcast import Broadcast
from gridhall_server.hosting.client import Client
from gridhall_server.hosting.context import Context
from gridhall_server.hosting.listener import Listener
from gridhall_server.lobby.in_room import runner_of
from gridhall_server.lobby.queries import count_query
from gridhall_server.rooms.people import Person
from gridhall_server.store import players
from gridhall_shared import events, requests
from gridhall_shared.codec import encode
from gridhall_shared.errors import Refusal
from gridhall_shared.labels import tagged
from gridhall_shared.text import clean, reverse_string

MAX_MUTED = 200


def say(context: Context, client: Client, request: requests.Chat) -> None:
    """Pass a line to the room, or to the whole tournament. Raises a Refusal."""
    speaker, broadcast, post = _audience_of(client)
    if context.settings.no_chat:
        raise Refusal("not_allowed", "Chat is switched off on this server.")
    command, _, rest = clean(request.text, len(request.text)).partition(" ")
    line = clean(reverse_string(rest) if command.lower() == "/reverse" else request.text)
    if not line:
        raise Refusal("bad_message", "There is nothing to say in that message.")
    too_much = "That is too much chat at once. Wait a moment."
    client.count_chat(too_much)
    if broadcast and broadcast.is_busy:
        raise Refusal("rate_limited", too_much)
    said = events.Chat(speaker.id, speaker.name, line, speaker.tag, tagged(speaker.name, speaker.tag))
    if client.tournament:
        client.tournament.announcer.note_speaker(speaker)
    (client.tournament.announcer if client.tournament else runner_of(client).connections).chat.add(said)
    message = encode(said)
    # A crowd gets it in spare time, but the speaker's answer can't wait.
    client.channel.send(message)
    post(
        lambda reader: (
            None if reader is client or speaker.id in reader.muted else reader.channel.send(message)
        )
    )


def _audience_of(
    client: Client,
) -> tuple[Person, Broadcast | None, Callable[[Callable[[Listener], None]], None]]:
    """Return the client as their readers know them, any broadcast among those, and how to reach them all."""
    if owner := client.tournament:
        if not owner.tournament.chat:
            raise Refusal("not_allowed", "Chat is switched off in this tournament.")
        player, broadcast = client.person.id, owner.announcer.broadcast
        speaker = (
            owner.tournament.shown(player)
            if player in owner.tournament.entries
            else client.person_in_tournament
        )
        return speaker, broadcast, broadcast.post
    runner = runner_of(client)
    if runner.room.tournament:
        raise Refusal("not_allowed", "Those who watch a tournament's game can't chat in it.")
    return client.person, runner.connections.broadcast, runner.connections.post


def send_recent(client: Client) -> None:
    """Give somebody who has returned the latest lines of their room or tournament."""
    if owner := client.tournament:
        code, log = owner.code, owner.announcer.chat if owner.tournament.chat else None
    else:
        code, log = (client.room.code, client.room.connections.chat) if client.room else ("", None)
    if log and (lines := log.lines_for(client.person.id, client.muted)):
        client.tell(events.RecentChat(code, lines))


async def mute(context: Context, client: Client, request: requests.Mute) -> None:
    """Stop or resume passing a player's lines to the client, for good. Raises a Refusal."""
    muted = client.muted | {request.player} if request.muted else client.muted - {request.player}
    if len(muted) > MAX_MUTED:
        raise Refusal("not_allowed", f"You can mute {MAX_MUTED} players at most.")
    if muted != client.muted:
        count_query(client)
        await context.store.write(lambda db: players.keep_muted(db, client.person.id, muted))
    client.muted = muted
    client.tell(events.Muted(sorted(muted)))
