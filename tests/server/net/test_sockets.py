"""A real server, over real sockets."""

import asyncio
import contextlib
import json
import random

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from gridhall_client.testing import serve
from tests.support.web import UPGRADE, client_frame, fetch, metric, raw_socket, request_bytes

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def close_code(client):
    await client.socket.wait_closed()
    return client.socket.close_code


async def test_a_whole_match_of_tic_tac_toe(server):
    players = await server.client("Red"), await server.client("Blue")
    await players[0].send("create", game="tictactoe")
    await players[1].send("join", code=(await players[0].expect("room"))["code"])
    for number, place in enumerate([0, 3, 1, 4, 2]):
        await players[number % 2].expect("snapshot", seq=number + 1)
        await players[number % 2].send("place", row=place // 3, col=place % 3)
    ends = [await player.expect("snapshot", phase="over") for player in players]
    assert ends[0] == ends[1]
    assert ends[0]["state"] == {
        "game": "tictactoe",
        "board": "XXXOO....",
        "marks": ["X", "O"],
        "turn": None,
        "line": [0, 1, 2],
    }
    assert ends[0]["outcome"] == {"winner": 0, "reason": "line"}


async def test_a_whole_match_of_snake(server):
    red, blue = await server.client("Red"), await server.client("Blue")
    await red.send("create", game="snake", options={"countdown": 0, "tick_rate": 60, "width": 64})
    await blue.send("join", code=(await red.expect("room"))["code"])
    ticks = [(await red.expect("snapshot"))["state"]["tick"]]
    await red.send("turn", direction="up")
    while (message := await red.expect("snapshot"))["phase"] == "playing":
        ticks.append(message["state"]["tick"])
    assert ticks == list(range(message["state"]["tick"]))
    assert message["outcome"] == {"winner": 1, "reason": "last_alive"}
    assert await blue.expect("snapshot", phase="over") == message


async def test_one_turn_a_tick_is_never_refused_however_fast_lockstep_runs():
    async with serve("--max-message-rate", "1", "--max-lockstep-rate", "2000") as server:
        bot = await server.client("Bot", bot=True)
        await bot.send(
            "create", game="snake", options={"seats": 1, "countdown": 0, "lockstep": True, "seed": 1}
        )
        for tick in range(400):
            await bot.expect("snapshot", state={"tick": tick})
            await bot.send("turn", direction=["down", "left", "up", "right"][tick % 4], tick=tick)


@pytest.mark.parametrize(
    "message", ["", "{", "[]", '{"type":"fly"}', "[" * 4000, b'{"type":"list"}'], ids=lambda m: repr(m[:20])
)
async def test_nonsense_gets_an_error_and_the_connection_stays(server, message):
    client = await server.client("A")
    await client.socket.send(message)
    await client.send("list")
    assert [(await client.receive()).get("code") for _ in range(2)] == ["bad_message", None]


@pytest.mark.parametrize("pieces", [1, 7])
async def test_a_message_may_have_four_kibibytes_whole_or_in_fragments(server, pieces):
    def message(size):
        text = '{"type":"list"}'.ljust(size)
        return text if pieces == 1 else [text[start : start + 600] for start in range(0, size, 600)]

    client = await server.client("A")
    await client.socket.send(message(4096))
    await client.expect("rooms")
    with pytest.raises(ConnectionClosed):
        await client.socket.send(message(4097))
        await client.socket.recv()
    assert await close_code(client) == 1009


async def test_a_flood_is_refused_and_then_closed_while_others_play(server):
    flooder, player = await server.client("Flood"), await server.client("Player")
    flooder.socket.transport.write(client_frame(b'{"type":"resign"}') * 5000)
    await player.send("create", game="tictactoe", ai=["random"])
    await player.expect("snapshot")
    await flooder.expect("error", code="not_seated")
    assert await close_code(flooder) == 1008
    assert await metric(server.url, 'gridhall_refusals_total{code="rate_limited"}') > 0


async def test_a_flood_of_pings_is_closed_too(server):
    flooder = await server.client("Flood")
    flooder.socket.transport.write(client_frame(b"", 0x89) * 2000)
    assert await close_code(flooder) == 1008


@pytest.mark.parametrize("upgraded", [False, True])
async def test_any_bytes_get_an_error_or_a_close(server, upgraded):
    chance = random.Random(1)
    for _ in range(40):
        async with raw_socket(server.url) as (reader, writer):
            writer.write(request_bytes(server.url, headers=UPGRADE) if upgraded else b"")
            writer.write(chance.randbytes(chance.choice([10, 3000])) + b"\r\n\r\n")
            writer.write_eof()
            await reader.read()
    assert "Traceback" not in server.log
    assert (await fetch(server.url, "/healthz")).status == 200


async def test_an_endless_handshake_is_cut(server):
    with pytest.raises((ConnectionError, asyncio.IncompleteReadError)):
        await fetch(server.url, headers={f"X-{number}": "x" * 4000 for number in range(10)})


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 101),
        ({"Origin": "https://friend.example"}, 101),
        ({"Origin": "https://games.example", "Host": "games.example"}, 101),
        ({"Origin": "https://games.example:8443", "Host": "games.example"}, 101),
        ({"Origin": "https://games.example", "X-Forwarded-Host": "games.example"}, 101),
        ({"Origin": "https://games.example:8443", "Host": "games.example:9443"}, 403),
        ({"Origin": "https://stranger.example"}, 403),
        ({"Origin": "https://stranger.example", "Host": "*"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://["}, 403),
        ({"Sec-WebSocket-Version": "8"}, 400),
    ],
)
async def test_handshakes_and_origins_are_checked(server, headers, status):
    assert (await fetch(server.url, headers=UPGRADE | headers)).status == status


async def test_a_connection_that_says_no_hello_is_closed():
    async with serve("--hello-seconds", "0.5") as server, raw_socket(server.url) as (reader, _):
        greeted = await server.client("A")
        assert await close_code(await server.connect()) == 1008
        assert await reader.read() == b""
        await greeted.send("list")
        await greeted.expect("rooms")


@pytest.mark.parametrize(
    ("proxy", "strangers_fit"), [("", True), ("127.0.0.0/8", True), ("192.0.2.1", False)]
)
async def test_forwarding_headers_count_only_from_a_trusted_proxy(proxy, strangers_fit):
    async def answer(forwarded):
        socket = await connect(server.url, proxy=None, additional_headers={"X-Forwarded-For": forwarded})
        sockets.append(socket)
        with contextlib.suppress(ConnectionClosed):
            await socket.send('{"type":"list"}')
        return json.loads(await socket.recv())["code"]

    sockets = []
    async with serve(
        "--max-address-connections", "1", *(["--trusted-proxy", proxy] if proxy else [])
    ) as server:
        assert await answer("2001:db8::1") == "hello_first"
        assert await answer("198.51.100.9, 2001:db8:0:ff::2") == "server_full"
        assert await answer("198.51.100.9") == ("hello_first" if strangers_fit else "server_full")
        for socket in sockets:
            await socket.close()


@pytest.mark.parametrize(
    "frames", [[(b'{"type":"chat","text":"\xff"}', 0x81)], [(b"\xc3", 0x01), (b"(", 0x80)]]
)
async def test_text_that_is_not_utf8_closes_the_connection(server, frames):
    client = await server.client("A")
    client.socket.transport.write(b"".join(client_frame(*frame) for frame in frames))
    assert await close_code(client) == 1007


async def test_browsers_with_no_name_yet_share_no_part_of_a_limit_but_programs_do():
    async with serve("--max-address-connections", "16") as server, contextlib.AsyncExitStack() as stack:

        async def answer(origin=None):
            socket = await stack.enter_async_context(connect(server.url, proxy=None, origin=origin))
            await socket.send(json.dumps({"type": "hello", "protocol": 1}))
            message = json.loads(await socket.recv())
            return message.get("name") or message["code"]

        assert [await answer() for _ in range(13)] == ["Player"] * 12 + ["server_full"]
        assert [await answer(server.url.replace("ws", "http")) for _ in range(3)] == ["Player"] * 3
