"""A replay that is named by a file or by its link."""

import asyncio
import os
from pathlib import Path

import msgspec

from gridhall_client.session.address import Address, BadAddress, parse_replay_link
from gridhall_client.session.errors import ConnectionFailed
from gridhall_client.session.replay_pages import PAGE
from gridhall_client.session.session import Session, Timing
from gridhall_client.session.storage.identity import claim_identity
from gridhall_client.session.storage.packed_frames import PackedFrames
from gridhall_client.session.storage.replay_files import ReplayError, open_replay
from gridhall_client.session.threads import in_daemon_thread
from gridhall_shared import events, requests
from gridhall_shared.codec import encode

GIVE_UP_SECONDS = 10
# A server may have to play a long round from its start before it can send a page.
PAGE_SECONDS = 120


def find_replay(place: str | os.PathLike[str], password: str | None = None) -> events.Replay:
    """Read a replay from a file, or fetch it from the server of a link. It blocks. Raises ReplayError."""
    try:
        is_file = not isinstance(place, str) or os.path.exists(place)  # noqa: PTH110
        if is_file or not (link := parse_replay_link(str(place))):
            return open_replay(Path(place))
        # On a thread, since the caller's may be running an event loop, as a notebook's does.
        work = _fetch(*link, password or os.environ.get("GRIDHALL_PASSWORD"))
        return in_daemon_thread(lambda: asyncio.run(work)).result()
    except BadAddress as error:
        raise ReplayError(str(error)) from None
    except ConnectionFailed as error:
        advice = " Give it with --password or GRIDHALL_PASSWORD." if error.code == "bad_password" else ""
        raise ReplayError(error.message + advice) from None
    except TimeoutError:
        raise ReplayError("The server has stopped sending the replay.") from None


async def _fetch(server: Address, round_id: str, password: str | None) -> events.Replay:
    # An identity of its own, since the player's would take their seat from a game in play.
    identity, timing = claim_identity(server, "replays"), Timing(give_up=GIVE_UP_SECONDS)
    frames = PackedFrames()
    async with Session(
        server, name="Replay viewer", bot=True, password=password, identity=identity, timing=timing
    ) as session:
        while True:
            async with asyncio.timeout(PAGE_SECONDS):
                page = await _page(session, requests.Replay(round_id, len(frames), PAGE))
            frames.add(encode(page.snapshots), len(page.snapshots))
            if len(frames) >= page.round.frames:
                return msgspec.structs.replace(page, start=0, snapshots=frames)


async def _page(session: Session, request: requests.Replay) -> events.Replay:
    session.send(request)
    async for update in session:
        match update:
            case events.Replay() if update.start == request.start and update.snapshots:
                return update
            case events.Error():
                raise ConnectionFailed(update.message, update.code)
    raise ConnectionFailed("The connection has ended.")
