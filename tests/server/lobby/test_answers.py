"""An answer names its request."""

from tests.server.tournaments.lesson import gather


def types(messages):
    return [each["type"] for each in messages]


async def test_done_follows_the_effects_of_a_request_and_only_once_they_are_saved(world):
    player = world.connect()
    assert types(await player.ask("hello", protocol=1, name="Red", ref=0)) == ["welcome", "done"]
    assert types(await player.ask("create", game="tictactoe", ref=1)) == ["room", "done"]
    guest = await world.player()
    assert types(await guest.ask("join", code=player.code, ref=1)) == ["room", "snapshot", "done"]
    world.stalled = True
    assert await player.ask("place", row=0, col=0, ref=2) + await player.ask("ping", ref=-3) == []
    world.stalled = False
    await world.settle()
    assert [each.get("ref", each["type"]) for each in player.heard[-4:]] == ["snapshot", 2, "pong", -3]
    assert "done" not in types(await guest.ask("place", row=1, col=1))
    back = world.connect()
    answers = await back.ask("hello", protocol=1, name="Red", token=player.token, ref=4)
    assert types(answers) == ["welcome", "room", "snapshot", "done"]


async def test_an_error_repeats_the_ref_and_no_done_follows(world):
    assert [each["ref"] for each in await world.connect().ask("list", ref=1)] == [1]
    assert [each["ref"] for each in await world.connect().ask("hello", protocol=2, name=3, ref=2)] == [2]
    host, guest = await world.table("tictactoe")
    for type, fields in ("place", {"row": 0, "col": 0}), ("place", {}), ("stats", {"player": "none"}):
        assert [(each["type"], each["ref"]) for each in await guest.ask(type, ref=7, **fields)] == [
            ("error", 7)
        ]
    assert "ref" not in (await guest.ask("start"))[0]
    world.stalled = True
    await host.ask("resign", ref=8)
    world.registry.suspend()
    await world.settle()
    assert (host.heard[-1]["code"], host.heard[-1]["ref"]) == ("unavailable", 8)


async def test_requests_without_an_answer_of_their_own_get_done(world):
    (player,) = await world.table("snake", people=1, options={"seats": 1})
    assert await player.ask("turn", direction="up", ref=1) == [{"type": "done", "ref": 1}]
    organiser, entrants = await gather(world, 20, chat=True)
    assert types(await organiser.ask("wall", on=False, ref=1)) == ["done"]
    assert types(await entrants[-1].ask("chat", text="hello", ref=1)) == ["chat", "done"]
