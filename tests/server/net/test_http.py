import gzip
import re
from unittest.mock import Mock
from urllib.parse import urljoin

import pytest

from gridhall_client.testing import serve
from gridhall_server.limits import Addresses
from gridhall_server.net.banner import banner
from gridhall_server.settings import Limits, Settings
from gridhall_server.web import qr
from gridhall_server.web.addresses import for_invitations
from gridhall_server.web.invitations import invitation
from tests.support.web import fetch, metric, raw_socket, request_bytes

pytestmark = pytest.mark.asyncio(loop_scope="module")
HOSTILE = "<img src=x onerror=f()>"


async def test_health_and_metrics_answer_under_any_prefix(server):
    player = await server.client("A")
    await player.send("create", game="tictactoe")
    await player.expect("room")
    await player.send("resign")
    await player.expect("error")
    for path in "/healthz", "/games/healthz?x=1":
        assert (await fetch(server.url, path))[::2] == (200, "ok\n")
    names = "connections", "rooms", "commit_seconds_count", 'refusals_total{code="not_playing"}'
    assert min([await metric(server.url, f"gridhall_{name}") for name in names]) >= 1
    text = (await fetch(server.url, "/metrics")).body
    assert "gridhall_tick_lateness_seconds_bucket" in text
    assert player.welcome["token"] not in text + server.log


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/", 200),
        ("GET", "/r/cfg347/", 200),
        ("GET", "/r/<b>", 404),
        ("GET", "/ban", 404),
        ("GET", "/games/replay/abc", 200),
        ("GET", "/games/static/app.js", 200),
        ("GET", "/static/net/session.js", 404),
        ("GET", "/static/../__init__.py", 404),
        ("GET", "/qr.svg?link=http://example.org/r/CFG347", 200),
        ("GET", "/qr.svg?link=javascript:f()", 400),
        ("GET", f"/qr.svg?link=http://{'a' * 200}", 400),
        ("POST", "/", 405),
    ],
)
async def test_routes(server, method, path, status):
    assert (await fetch(server.url, path, method)).status == status


@pytest.mark.parametrize(
    ("path", "meant"),
    [
        ("/cfg347", "/r/CFG347"),
        ("/games/CFG347).", "/games/r/CFG347"),
        ("/r/CFG347/x", "/r/CFG347"),
        ("/games/R/CFG347/x%2Fy/z/", "/games/R/CFG347"),
        ("/tv/CFG347/x", "/tv/CFG347"),
        ("/replay/1c97/x", "/replay/1c97"),
        ("/games/,", "/games/"),
    ],
)
async def test_a_damaged_link_is_sent_on(server, path, meant):
    answer = await fetch(server.url, path)
    assert (answer.status, urljoin(path, re.search(r"Location: (\S+)", answer.head)[1])) == (302, meant)


async def test_no_form_of_a_link_gives_more_guesses_at_a_code():
    async with serve("--max-address-guesses", "2") as server:
        host = await server.client("Secret")
        await host.send("create", game="snake")
        code = (await host.expect("room"))["code"]
        for form in "/{}", "/r/{}/x":
            right, wrong = [await fetch(server.url, form.format(each)) for each in (code, "CFG347")]
            assert (right.status, right.body.replace(code, "CFG347")) == (wrong.status, wrong.body)
        paths = f"/R/{code}.", "/R/CFG347", "/r/CFG349!", f"/R/{code}."
        pages = [(await fetch(server.url, path)).body for path in paths]
    assert ["Secret" in page for page in pages] == [True, False, False, False]


async def test_head_has_no_body(server):
    answer = await fetch(server.url, method="HEAD")
    assert (answer.status, answer.body, answer.head.count("Content-Type:")) == (200, "", 1)


async def test_the_command_on_the_page_holds_nothing_for_a_shell(server):
    assert "gridhall ADDRESS/r/CFG347" in (await fetch(server.url, "/$(rm)/r/CFG347")).body


@pytest.mark.parametrize("host", ["[", "]", "[name]"])
async def test_a_host_header_that_is_no_address_still_gets_the_page(server, host):
    head, body = await exchange(server, f"GET / HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
    assert head.startswith(b"HTTP/1.1 200")
    assert b"gridhall ADDRESS<" in body


async def test_the_front_page_lists_public_rooms_as_text_without_javascript(server):
    codes = []
    for public in True, False:
        host = await server.client(HOSTILE)
        await host.send("create", game="tictactoe", public=public)
        codes.append((await host.expect("room"))["code"])
    page = (await fetch(server.url)).body
    assert f'"./r/{codes[0]}">{codes[0]}</a>: Tic Tac Toe with <bdi>&lt;img' in page
    assert codes[1] not in page


async def test_a_server_with_a_password_lists_nothing_and_shows_its_public_address():
    async with serve("--password", "open", "--public-url", "HTTPS://Example.org/Games/") as server:
        host = await server.client("Secret", password="open")
        await host.send("create", game="snake", public=True)
        code = (await host.expect("room"))["code"]
        page = (await fetch(server.url, "/Games/")).body
        invitation = (await fetch(server.url, f"/Games/r/{code}")).body
    assert "gridhall https://example.org/Games<" in page
    assert code not in page
    assert "Secret" not in invitation


async def exchange(server, request):
    async with raw_socket(server.url) as (reader, writer):
        writer.write(request)
        return (await reader.read()).split(b"\r\n\r\n", 1)


async def test_a_post_with_a_body_is_answered_with_405(server):
    head, _ = await exchange(server, request_bytes(server.url, "/", "POST", {"Content-Length": 3}) + b"a=1")
    assert head.startswith(b"HTTP/1.1 405")
    assert b"Allow: GET, HEAD" in head


@pytest.mark.parametrize("path", ["/", "/static/app.js"])
async def test_answers_are_dated_tagged_and_compressed(server, path):
    first = await fetch(server.url, path)
    assert re.search(r"Date: \w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT", first.head)
    tag = re.search(r"ETag: (\S+)", first.head)[1]
    assert (await fetch(server.url, path, headers={"If-None-Match": tag}))[::2] == (304, "")
    assert (await fetch(server.url, path, headers={"If-None-Match": '"old"'})).body == first.body
    assert (await fetch(server.url, path, headers={"Accept-Encoding": "gzip;q=0"})).body == first.body
    _, body = await exchange(server, request_bytes(server.url, path, headers={"Accept-Encoding": "br, gzip"}))
    assert gzip.decompress(body).decode() == first.body


async def test_the_page_has_a_strict_policy_and_only_a_current_file_is_kept_for_good(server):
    page = await fetch(server.url)
    assert "default-src 'none'; script-src 'self'; style-src 'self';" in page.head
    assert page.body.count("<script") == page.body.count("></script>") == 2
    script = re.search(r'<script type="module" src="\.(\S+)"></script>', page.body)[1]
    assert "immutable" in (await fetch(server.url, script)).head
    assert "immutable" not in (await fetch(server.url, f"{script}0")).head


async def test_a_first_visit_takes_at_most_10_requests_and_80_kb(server):
    files = set(re.findall(r'"\.(/static/[^"]+)"', (await fetch(server.url)).body))
    requests = [
        request_bytes(server.url, path, headers={"Accept-Encoding": "gzip"}) for path in ("/", *files)
    ]
    answers = [await exchange(server, request) for request in requests]
    assert all(head.startswith(b"HTTP/1.1 200") for head, _ in answers)
    # The websocket and a room's QR code come on top.
    assert 1 < len(answers) <= 10 - 2
    assert sum(len(head) + len(body) for head, body in answers) <= 80_000 - 5000


async def test_a_preview_names_the_host_as_text_and_takes_no_seat(server):
    host = await server.client(HOSTILE)
    await host.send("create", game="tictactoe")
    code = (await host.expect("room"))["code"]
    page = (await fetch(server.url, f"/r/{code.lower()}")).body
    assert 'og:title" content="&lt;img src=x onerror=f()&gt; invites you to play Tic Tac Toe"' in page
    assert HOSTILE not in page
    await host.send("configure", public=True)
    assert len((await host.expect("room"))["players"]) == 1


async def test_the_link_of_a_play_now_room_offers_a_seat(server):
    player = await server.client("Heron")
    await player.send("play_now")
    page = (await fetch(server.url, f"/r/{(await player.expect('room'))['code']}")).body
    await player.send("leave")
    await player.expect("left")
    assert 'value="join"' in page


async def test_pages_count_against_the_limit_on_guessing_codes():
    async with serve("--max-address-guesses", "2") as server:
        host = await server.client("Secret")
        await host.send("create", game="snake")
        code = (await host.expect("room"))["code"]
        pages = [(await fetch(server.url, f"/r/{each}")).body for each in (code, "CFG347", "CFG349", code)]
    assert ["Secret" in page for page in pages] == [True, False, False, False]
    assert ["no such room" in page for page in pages] == [False, True, True, False]


async def test_a_page_that_could_not_look_its_code_up_costs_no_guess():
    usage = Addresses(Limits(max_address_guesses=1), Mock(clock=lambda: 0)).arrive("a")
    usage.queries.add("others", 10**6)
    registry = Mock(rooms={}, tournaments={}, context=Mock(settings=Settings(), now=lambda: 0))
    assert (await invitation(registry, "CFG347", usage)).title == "You are invited to play"
    assert not usage.code_guesses.used()


async def test_the_banner_has_the_link_and_on_a_terminal_its_qr_code():
    code = qr.as_text("http://192.168.1.20:8765/")
    for on_terminal in True, False:
        text = banner(["192.168.1.20:8765"], Settings(), "a.db", on_terminal)
        assert "  http://192.168.1.20:8765/\n" in text
        assert (code in text) == on_terminal


@pytest.mark.parametrize(
    ("host", "reachable_at", "address"),
    [
        ("localhost:8765", "192.168.1.20:8765", "http://192.168.1.20:8765"),
        ("[::1]:8765", "192.168.1.20:8765", "http://192.168.1.20:8765"),
        ("games.example", "192.168.1.20:8765", None),
        ("127.0.0.1:8765", "127.0.0.1:8765", None),
    ],
)
async def test_an_invitation_never_names_loopback_if_others_can_reach_the_server(host, reachable_at, address):
    assert for_invitations(host, reachable_at) == address


async def test_in_a_container_the_banner_asks_for_the_address():
    text = banner(["localhost:8765"], Settings(in_container=True), "a.db", on_terminal=True)
    assert "GRIDHALL_PUBLIC_URL" in text
    assert qr.as_text("http://localhost:8765/") not in text
