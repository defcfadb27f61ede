"""A client of release 1 can read all that the server says to its requests."""

import json
from pathlib import Path

import jsonschema

from tests.support.world import play

SCHEMA = json.loads((Path(__file__).with_name("fixtures") / "protocol-1.schema.json").read_text())


def types_of(side):
    return set(SCHEMA["$defs"][side]["discriminator"]["mapping"])


def validator(side):
    return jsonschema.Draft202012Validator({"$ref": f"#/$defs/{side}", "$defs": SCHEMA["$defs"]})


async def use_every_request(world):
    host, guest = await world.table("tictactoe", public=True, options={"turn_seconds": 9})
    watcher = await world.player("Watcher", colour="teal")
    await watcher.do("list", follow=True)
    await watcher.do("watch", code=host.code)
    await play([host, guest], 0, 3, 1, 4, 2)
    await guest.do("profile", name="Renamed")
    await guest.do("chat", text="hello")
    await host.do("mute", player=guest.id)
    await host.do("again")
    await host.do("configure", options={"step": True}, locked=True)
    await host.do("kick", player=guest.id)
    await host.do("add_ai", strategy="perfect")
    await host.do("step")
    await host.do("resign")
    await host.do("leave")
    await host.do("create", game="snake", ai=["easy"], options={"seats": 3, "countdown": 0})
    await host.do("start")
    await host.do("pause")
    await host.do("resume")
    await world.wait(300)
    await host.do("turn", direction="up", tick=0)
    await world.wait(10_000)
    await host.do("replay", id=host.snapshot["replay"])
    await guest.do("quick", game="snake")
    await watcher.refused("place", row=0, col=0)
    await host.do("leaderboard", game="snake")
    await host.do("stats")
    await host.do("history")
    world.registry.suspend()


async def test_the_answers_fit_the_first_schema(world):
    await use_every_request(world)
    sent, heard = ([m for each in world.visitors for m in getattr(each, kept)] for kept in ("sent", "heard"))
    # Clients ignore the types that were added later.
    heard = [message for message in heard if message["type"] != "removed"]
    assert {message["type"] for message in sent} == types_of("ClientMessage")
    # A client ignores the types that it doesn't know.
    heard = [message for message in heard if message["type"] != "removed"]
    assert {message["type"] for message in heard} == types_of("ServerMessage") - {"moved"}
    for messages, side in (sent, validator("ClientMessage")), (heard, validator("ServerMessage")):
        # Most are snapshots that differ only in their numbers.
        for message in {(each["type"], str(each).count(",")): each for each in messages}.values():
            side.validate(message)
