"""The bridge, with a mock Battlesnake on loopback."""

import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from tests.client.session.helpers import free_port

STEPS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}
SNAKE_KEYS = {"id", "name", "health", "body", "head", "length", "latency", "shout", "squad", "customizations"}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        super().setup()
        self.server.connections += 1

    def do_GET(self):
        self.server.calls.append((self.path, None))
        self.reply(200, self.server.about)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append((self.path, body))
        self.reply(*(self.server.move(body) if self.path.endswith("/move") else (200, "ok")))

    def reply(self, status, text):
        if target := self.server.redirects.get(self.path):
            status, text = 308, ""
        self.send_response(status)
        self.send_header("Content-Length", len(text.encode()))
        if target:
            self.send_header("Location", target)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def towards_food(body):
    """Greedy, in Battlesnake's own coordinates."""
    head, bean = body["you"]["head"], body["board"]["food"][0]
    ahead = {move: {"x": head["x"] + dx, "y": head["y"] + dy} for move, (dx, dy) in STEPS.items()}
    moves = [move for move in STEPS if ahead[move] not in body["you"]["body"]] or ["up"]
    best = min(moves, key=lambda move: sum(abs(ahead[move][axis] - bean[axis]) for axis in "xy"))
    return 200, json.dumps({"move": best, "shout": "Mine"})


@pytest.fixture
def snake():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.calls, mock.about, mock.move = [], '{"apiversion": "1"}', towards_food
        mock.connections, mock.redirects = 0, {}
        mock.url = f"http://127.0.0.1:{mock.server_port}"
        mock.handle_error = lambda *_: None
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.shutdown()


def play(gridhall, url, strategy, options):
    words = " ".join(f"--option {option}" for option in f"countdown=0 seed=1 {options}".split())
    return gridhall(f"bot {url} --game snake --strategy {strategy} {words}")


def test_a_battlesnake_sees_its_own_api_and_finds_beans(gridhall, url, snake):
    assert play(gridhall, url, f"{snake.url}/deep/path/", "seats=1 max_ticks=25")[0] == 0
    paths, bodies = zip(*snake.calls, strict=True)
    assert [path.removeprefix("/deep/path/") for path in paths] == ["", "start", *["move"] * 25, "end"]
    start, *moves, end = bodies[1:]
    assert [body["turn"] for body in (start, *moves, end)] == [0, *range(26)]
    assert start["game"] == end["game"]
    assert start["game"].keys() == {"id", "ruleset", "map", "timeout", "source"}
    assert start["game"]["timeout"] == 500
    settings = start["game"]["ruleset"]["settings"]
    assert (settings["foodSpawnChance"], settings["minimumFood"], settings["hazardDamagePerTurn"]) == (
        0,
        1,
        0,
    )
    assert settings["royale"] == {"shrinkEveryNTurns": 0}
    assert settings["squad"] == dict.fromkeys(
        ["allowBodyCollisions", "sharedElimination", "sharedHealth", "sharedLength"], False
    )
    assert (start["board"]["width"], start["board"]["height"], start["board"]["hazards"]) == (11, 11, [])
    assert (start["you"].keys(), start["you"]["health"], moves[1]["you"]["health"]) == (SNAKE_KEYS, 100, 99)
    assert all(
        body["you"]["latency"].isdigit() and body["board"]["snakes"] == [body["you"]] for body in moves
    )
    for before, after in zip(moves, [*moves[1:], end], strict=True):
        dx, dy = STEPS[json.loads(towards_food(before)[1])["move"]]
        head, you = before["you"]["head"], after["you"]
        assert you["head"] == you["body"][0] == {"x": head["x"] + dx, "y": head["y"] + dy}
        ate = you["head"] in before["board"]["food"]
        assert (you["body"][-1] == you["body"][-2], you["health"] == 100) == (ate, ate)
    assert end["you"]["length"] == len(end["you"]["body"]) > 3


def test_the_dead_leave_the_board(gridhall, url, snake):
    assert "starved" in play(gridhall, url, snake.url, "seats=1 hunger=1")[1]
    end = snake.calls[-1][1]
    assert (end["board"]["snakes"], end["you"]["health"]) == ([], 0)


@pytest.mark.parametrize(
    "answer",
    [
        (200, '{"move": "north"}'),
        (200, '{"move": ["up"]}'),
        (200, "up"),
        (200, "[]"),
        (500, ""),
        (302, ""),
        (200, '{"move": "up"}' + " " * 2**16),
    ],
    ids=lambda answer: f"{answer[0]} {answer[1][:20]}",
)
def test_an_invalid_answer_means_straight_on(gridhall, url, snake, answer):
    snake.move = lambda body: answer
    status, out, _ = play(gridhall, url, snake.url, "seats=1")
    assert (status, out.count("straight on")) == (0, 1)
    assert "hit the wall, length 3, 8 moves" in out


def test_a_late_answer_means_straight_on_and_holds_up_no_other(gridhall, url, snake):
    release = threading.Event()
    snake.move = lambda body: (body["turn"] or release.wait()) and (200, '{"move": "up"}')
    out = play(gridhall, url, snake.url, "seats=1 max_ticks=2")[1]
    release.set()
    assert "At tick 0 the Battlesnake was late" in out
    assert [body["you"]["head"] for _, body in snake.calls[2:]] == [
        {"x": 2, "y": 5},
        {"x": 3, "y": 5},
        {"x": 3, "y": 6},
    ]


def test_something_else_at_the_url_is_explained(gridhall, url, snake):
    snake.about = "{}"
    status, _, err = play(gridhall, url, snake.url, "")
    assert (status, "apiversion" in err) == (1, True)


def test_a_battlesnake_enters_an_arena(gridhall, snake):
    status, out, _ = gridhall(f"arena {snake.url} easy --rounds 2 --option max_ticks=20 --json")
    assert (status, [line["games"] for line in json.loads(out)["standings"]]) == (0, [2, 2])
    assert {body["you"]["id"] for path, body in snake.calls if path == "/end"} == {"seat-0", "seat-1"}


def test_an_arena_counts_missed_moves_and_goes_on_without_a_snake_that_is_not_there(gridhall, snake):
    snake.move = lambda body: (500, "")
    gone = f"http://127.0.0.1:{free_port()}"
    status, out, _ = gridhall(f"arena {snake.url} {gone} easy --rounds 2 --move-ms 321 --json")
    lines = {line["bot"]: (line["wins"], line["faults"]) for line in json.loads(out)["standings"]}
    assert (status, lines[gone[7:]], lines[snake.url[7:]][1], lines["easy"][1]) == (0, (0, 4), 4, 0)
    assert {body["game"]["timeout"] for _, body in snake.calls if body} == {321}
    assert "HTTP 500" in out and "could not be reached" in out


def test_redirects_are_followed_on_one_connection_and_past_any_proxy(gridhall, url, snake, monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    snake.redirects = {"/snake": "/snake/", "/snake/move": "/new/move"}
    status, out, _ = play(gridhall, url, f"{snake.url}/snake", "seats=1 max_ticks=5")
    assert (status, "straight on" in out, snake.connections) == (0, False, 1)
    assert [body["turn"] for path, body in snake.calls if path == "/new/move"] == [0, 1, 2, 3, 4]
    snake.redirects = {"/": "/"}
    assert "redirected too often" in play(gridhall, url, snake.url, "")[2]


def test_a_battlesnake_behind_tls_is_checked_by_its_name(gridhall, url, snake, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("localhost").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    snake.get_request = lambda: (
        context.wrap_socket((pair := snake.socket.accept())[0], server_side=True),
        pair[1],
    )
    secure = f"https://localhost:{snake.server_port}"
    assert "certificate" in play(gridhall, url, secure, "seats=1 max_ticks=2")[2].lower()
    monkeypatch.setenv("GRIDHALL_CA_FILE", str(tmp_path / "ca.pem"))
    assert play(gridhall, url, secure, "seats=1 max_ticks=2")[0] == 0
