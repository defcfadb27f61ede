import contextlib

from websockets.datastructures import Headers

from gridhall_client.testing import serve
from gridhall_server.limits import OVERFLOW
from gridhall_server.net.proxies import ProxyPolicy
from gridhall_server.settings import Settings
from tests.support.web import UPGRADE, fetch, raw_socket


def test_only_a_request_with_a_proxys_headers_from_this_machine_is_forwarded():
    policy, headers = ProxyPolicy(Settings()), Headers({"X-Forwarded-For": "198.51.100.9"})
    for peer in "127.0.0.1", "::1", "::ffff:127.0.0.1":
        assert policy.is_forwarded(peer, headers)
        assert not policy.is_forwarded(peer, Headers())
    assert not policy.is_forwarded("192.0.2.1", headers)


def test_only_a_proxy_may_name_the_host_or_leave_its_port_out():
    policy = ProxyPolicy(Settings())
    for name in "Host", "X-Forwarded-Host":
        headers = Headers({"Origin": "https://games.example:8443", name: "games.example"})
        assert [policy.allows(peer, headers, []) for peer in ("127.0.0.1", "192.0.2.1")] == [True, False]


async def test_a_page_through_a_tunnel_offers_the_tunnels_address():
    async with serve() as server:
        page = await fetch(server.url, headers={"Host": "games.example", "X-Forwarded-Proto": "https"})
    assert "gridhall https://games.example<" in page.body


async def test_a_refused_origin_is_logged_once_with_its_cure_and_as_plain_text():
    async with serve() as server:
        for _ in range(3):
            await fetch(server.url, headers=UPGRADE | {"Origin": "https://games.example\x9b" + "a" * 1000})
        (line,) = [line for line in server.log.splitlines() if "refused" in line]
    assert "games.example" in line and "proxy_set_header Host $http_host" in line
    assert line.isascii() and len(line) < 500


async def test_this_machine_may_not_hold_any_number_of_silent_sockets():
    flags = "--max-address-connections", "1", "--max-forwarded-addresses", "2", "--hello-seconds", "600"
    async with serve(*flags) as server, contextlib.AsyncExitStack() as stack:
        sockets = [await stack.enter_async_context(raw_socket(server.url)) for _ in range(2 + OVERFLOW + 1)]
        with contextlib.suppress(ConnectionResetError):
            assert await sockets[-1][0].read() == b""
        assert not any(reader.at_eof() or reader.exception() for reader, _ in sockets[:-1])
