"""The async API and the helper for tests."""

import pytest

from gridhall_client import ConnectionFailed, connect
from gridhall_client.testing import serve


async def test_a_connection_gives_every_message_and_a_view_when_it_is_to_move(url):
    async with connect(url, name="Eager") as bot:
        options = {"seats": 1, "lockstep": True, "turn_ms": 60_000, "countdown": 0, "max_ticks": 3}
        bot.send("create", game="snake", options=options)
        seen = []
        async for message in bot:
            seen.append((message["type"], bot.view and bot.view.tick))
            if bot.view:
                with pytest.raises(ValueError, match="a move is"):
                    bot.play(bot.view, (1, 1))
                bot.play(bot.view, "up")
            elif message["type"] == "snapshot":
                break
        with pytest.raises(ValueError, match="dance"):
            bot.send("dance")
    assert seen[:2] == [("welcome", None), ("room", None)]
    assert [tick for kind, tick in seen if kind == "snapshot"] == [0, 1, 2, None]
    assert message["state"]["snakes"][0]["heading"] == "up"


async def test_a_token_is_the_same_player_and_the_replaced_connection_fails(url):
    async with connect(url) as first:
        welcome = await anext(first)
        async with connect(url, token=welcome["token"]) as second:
            assert (await anext(second))["player"] == welcome["player"]
            with pytest.raises(ConnectionFailed) as failure:
                await anext(first)
    assert failure.value.code == "replaced"


async def test_the_helper_explains_what_did_not_come():
    async with serve("--password", "sesame") as server:
        with pytest.raises(AssertionError, match="bad_password"):
            await server.client("Guest")
        client = await server.client("Member", password="sesame")
        await client.send("list")
        await client.send("resign")
        with pytest.raises(AssertionError, match="not_seated"):
            await client.expect("snapshot")
        with pytest.raises(AssertionError, match="didn't come within"):
            await client.expect("snapshot", timeout=0.01)
        await server.kill()
        with pytest.raises(AssertionError, match="closed"):
            await client.receive()


async def test_the_helper_shows_why_a_server_did_not_start():
    with pytest.raises(AssertionError, match="no-such-flag"):
        async with serve("--no-such-flag"):
            pass


async def test_a_bot_gets_the_answers_to_its_own_refs_and_no_others():
    async with connect() as bot:
        bot.send("stats")
        bot.send("replay", id="gone")
        bot.send("replay", id="gone", ref=1)
        bot.send("ping", ref=2)
        answers = []
        async for message in bot:
            if message["type"] in ("done", "error"):
                answers.append((message["type"], message.get("ref")))
            if len(answers) == 3:
                break
    assert sorted(answers, key=str) == [("done", 2), ("error", 1), ("error", None)]
