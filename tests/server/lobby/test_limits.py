import contextlib
import sqlite3
from unittest import mock

ELSEWHERE = "198.51.100.7"


async def test_connections_are_limited_for_an_address_and_in_all(world):
    await world.start(max_address_connections=2, max_connections=3)
    seated, idle = await world.player(address="a"), await world.player(address="a")
    await seated.do("create", game="snake")
    for address, said in ("a", "your address"), ("b", "full"):
        late = world.connect(address)
        (error,) = await late.ask("hello", protocol=1, name="A", token=idle.token)
        assert (error["code"], said in error["message"], late.closed) == ("server_full", True, True)
    returned = await world.player(address="a", token=seated.token)
    assert returned.code == seated.code


async def test_new_identities_are_limited_but_known_ones_get_in(world):
    await world.start(max_address_identities=2)
    known, _ = await world.player(), await world.player()
    late = world.connect()
    assert await late.refused("hello", protocol=1, name="A") == "rate_limited"
    await world.back(known)
    await world.player(address=ELSEWHERE)
    world.now += 300_000
    assert (await late.do("hello", protocol=1, name="A"))["type"] == "welcome"


async def test_rooms_are_limited_until_one_closes(world, database):
    await world.start(max_address_rooms=1, max_rooms=2)
    (host,) = await world.table("tictactoe", people=1)
    neighbour, stranger, third = [await world.player(address=each) for each in ("192.0.2.1", ELSEWHERE, "c")]
    assert [await neighbour.refused(way, game="snake") for way in ("create", "quick")] == ["rate_limited"] * 2
    await stranger.do("quick", game="snake")
    assert await third.refused("create", game="snake") == "server_full"
    assert (await third.do("quick", game="snake"))["phase"] == "countdown"
    await host.do("leave")
    await neighbour.do("create", game="snake")


async def test_ai_seats_are_limited(world):
    await world.start(max_address_ais=3, max_ais=4)
    (host,) = await world.table("snake", people=1, ai=["easy"] * 3, options={"seats": 8})
    stranger = await world.player(address=ELSEWHERE)
    assert await host.refused("add_ai", strategy="easy") == "rate_limited"
    assert await stranger.refused("create", game="snake", ai=["easy"] * 2) == "server_full"
    await host.do("leave")
    await stranger.do("create", game="snake", ai=["easy"] * 2)


async def test_watchers_are_limited(world):
    host, _ = await (await world.start(max_watchers=1)).table("tictactoe")
    await (await world.player()).do("watch", code=host.code)
    assert await (await world.player()).refused("watch", code=host.code) == "room_full"


async def test_chat_allows_a_burst_and_then_its_rate(world):
    host, _ = await world.table("tictactoe")
    for _ in range(10):
        await host.do("chat", text="hi")
    assert await host.refused("chat", text="hi") == "rate_limited"
    await world.wait(500)
    await host.do("chat", text="hi")


async def test_guessing_the_password_locks_out_no_known_player(world):
    await world.start(password="right", max_address_guesses=3)
    known = await world.player(password="right")
    codes = [
        await world.connect().waits_for("hello", protocol=1, name="A", password=each)
        for each in ("a", "b", "c", "right")
    ]
    assert codes == ["bad_password"] * 3 + ["rate_limited"]
    await world.player(token=known.token, password="right")


async def greet(world, address, is_forwarded=True, **hello):
    """Return the code of the refusal, or "welcome"."""
    answer, *_ = await world.connect(address, is_forwarded).ask("hello", protocol=1, name="A", **hello)
    return answer.get("code", answer["type"])


async def test_one_guesser_behind_a_proxy_locks_out_nobody_else(world):
    await world.start(password="right", max_address_guesses=2, max_forwarded_addresses=2)
    codes = [await greet(world, "guesser", password=str(number)) for number in range(10)]
    assert codes == ["bad_password"] * 2 + ["rate_limited"] * 8
    assert await greet(world, "friend", password="right") == "welcome"


async def test_forged_addresses_buy_few_guesses_at_the_password(world, caplog):
    await world.start(password="right", max_address_guesses=2, max_forwarded_addresses=3)
    known, thief = await world.player(password="right"), await world.player(password="right")
    codes = [await greet(world, str(number), password="wrong") for number in range(8)]
    assert codes == ["bad_password"] * 6 + ["rate_limited"] * 2
    codes = [await greet(world, str(number), password=str(number), token=thief.token) for number in range(3)]
    assert codes == ["bad_password"] * 2 + ["rate_limited"]
    assert await greet(world, "0", password="right", token=known.token) == "welcome"
    assert await greet(world, "0", is_forwarded=False, password="right") == "welcome"
    assert "--max-forwarded-addresses" in caplog.text
    world.now += 10_000
    assert await greet(world, "new", password="right") == "welcome"


async def test_forged_addresses_buy_few_identities_codes_and_megabytes(world):
    await world.start(max_address_identities=2, max_address_guesses=1, max_forwarded_addresses=2)
    codes = [await greet(world, str(number)) for number in range(5)]
    assert codes == ["welcome"] * 4 + ["rate_limited"]
    forged = world.visitors[:4]
    codes = [await each.refused("join", code="X") for each in forged]
    assert codes == ["no_such_room"] * 2 + ["rate_limited"] * 2
    for each in forged[:3]:
        each.client.address.stored_bytes.add(each.id, 150 * 10**6)
    assert await forged[3].refused("create", game="snake") == "rate_limited"
    await (await world.player()).do("create", game="snake")


async def test_questions_about_the_record_are_limited(world):
    player = await (await world.start(max_address_queries=1)).player()
    answers = [(await player.ask("history"))[0].get("code") for _ in range(6)]
    assert answers == [None] * 4 + ["rate_limited"] * 2


async def test_an_address_is_forgotten_only_when_its_counts_are(world):
    await world.start(max_address_identities=1)
    visitor, visitors = await world.player(), world.lobby.addresses
    visitors.depart(visitor.client.address)
    world.now += 599_000
    visitors.sweep(world.now)
    assert visitors._by_address
    world.now += 1001
    visitors.sweep(world.now)
    assert not visitors._by_address


async def test_a_token_buys_no_unlimited_guesses_at_the_password(world):
    token = (await world.player()).token
    await world.start(password="new", max_address_guesses=2)
    codes = [
        await world.connect().refused("hello", protocol=1, name="A", token=token, password=each)
        for each in "abc"
    ]
    assert codes == ["bad_password"] * 2 + ["rate_limited"]


async def test_changes_of_profile_are_limited_for_a_connection_and_an_address(world):
    await world.start(max_address_queries=1)
    player = await world.player()
    answers = [(await player.ask("profile", name=str(number)))[0].get("code") for number in range(6)]
    assert answers == [None] * 4 + ["rate_limited"] * 2
    answers = [(await player.ask("profile", colour="red"))[0].get("code") for _ in range(5)]
    assert answers == [None] * 4 + ["rate_limited"]


async def test_a_crowd_asking_a_cluster_for_the_list_shares_its_reads(world, postgres):
    world.database = postgres.new_database()
    await world.start()
    crowd = [await world.player() for _ in range(20)]
    with mock.patch.object(world.store, "read", wraps=world.store.read) as read:
        for offset, player in enumerate(crowd):
            player.post("list", offset=offset)
        await world.settle()
    assert (read.call_count, [player.last("rooms")["offset"] for player in crowd]) == (2, list(range(20)))


async def test_what_an_address_stores_is_bounded_and_is_earned_back(world, sqlite):
    await world.start(max_address_megabytes=1)
    options = {"max_ticks": 1, "countdown": 0, "tick_rate": 60}
    (spoiler,) = await world.table("snake", people=1, ai=["easy"] * 7, options=options)
    for _ in range(1000):
        await world.wait(20)
        if (answer := (await spoiler.ask("again"))[0])["type"] == "error":
            break
    assert answer["code"] == "rate_limited"
    with contextlib.closing(sqlite3.connect(sqlite)) as db:
        (size,) = db.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).fetchone()
    # The empty tables and the probe take about 200 kB.
    assert 700_000 < size < 1_100_000
    await (await world.player(address=ELSEWHERE)).do("create", game="snake")
    await spoiler.do("leave")
    assert await spoiler.refused("quick", game="snake") == "rate_limited"
    world.now += 600_000
    await spoiler.do("quick", game="snake")


async def test_two_in_line_play_no_rounds_by_themselves(world):
    (host,) = await world.table(
        "snake", people=1, options={"seats": 1, "max_ticks": 1, "countdown": 0, "hunger": 1}
    )
    await (await world.player()).do("join", code=host.code, wait=True)
    await world.wait(2000)
    assert host.snapshot["round"] == 1


async def test_a_query_waits_for_at_most_one_of_another_addresss(world):
    spoilers, neighbour = [await world.player() for _ in range(20)], await world.player(address=ELSEWHERE)
    answered = []
    world.on_message = lambda client, _: answered.append(client)
    for client in [*spoilers, neighbour]:
        client.post("stats")
    await world.settle()
    assert (answered.index(neighbour), len(answered)) == (1, 21)
