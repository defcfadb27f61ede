"""The `gridhall` command, mostly as a real process."""

import os
import re
import signal
import subprocess
import sys

import pytest

from gridhall_client import cli
from tests.client.session.conftest import home, server_address  # noqa: F401
from tests.client.session.helpers import free_port

GRIDHALL = [sys.executable, "-m", "gridhall_client"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
REVERSED = {
    "Here I am. Send me.": "me Send am. I Here.",
    "Here I am. Send me!": "me! Send am. I Here",
    "All hard work brings a profit, but mere talk leads only to poverty.": (
        "poverty to only leads talk mere but profit, a brings work hard All."
    ),
    "The beginning of wisdom is this: Get wisdom, and whatever you get, get insight.": (
        "insight get get, you whatever and wisdom, Get this: is wisdom of beginning The."
    ),
}


def gridhall(*arguments, stdin=b""):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(
        [*GRIDHALL, *arguments], input=stdin, capture_output=True, env=environment, timeout=60
    )
    return done.returncode, done.stdout.decode().replace("\r\n", "\n"), done.stderr.decode()


@pytest.fixture
def in_process(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["gridhall", *arguments])
        with pytest.raises(SystemExit) as exit:
            cli.main()
        return exit.value.code, *capsys.readouterr()

    return run


def read_up_to(process, text):
    seen = ""
    while text not in seen:
        seen += (line := process.stdout.readline())
        assert line, seen + process.stderr.read()
    return seen


def tell(process, line):
    print(line, file=process.stdin, flush=True)


@pytest.mark.parametrize(
    ("text", "backwards"), [*REVERSED.items(), ("  a \t b ", "b a"), ("-5 is low", "low is -5")]
)
def test_reverse(in_process, text, backwards):
    assert in_process("reverse", text) == in_process("reverse", *text.split()) == (0, backwards + "\n", "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reverse_reads_lines_as_any_system_writes_them(encoding):
    stdin = "\r\n".join([*REVERSED, "", "Zoë’s café"]).encode(encoding)
    assert gridhall("reverse", stdin=stdin) == (0, "\n".join([*REVERSED.values(), "", "café Zoë’s\n"]), "")


def test_input_that_is_not_utf_8_is_a_failure():
    advice = "Line 2 of the input is not UTF-8 text: save it as UTF-8.\n"
    assert gridhall("reverse", stdin="a b\nZoë’s café\n".encode("cp1252")) == (1, "b a\n", advice)
    status, _, errors = gridhall("text", "--two-players", stdin="yes\nZoë\n".encode("cp1252"))
    assert (status, errors) == (1, advice)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("text --two-players --ai perfect", "Choose one of"),
        ("text --room CFG347", "needs the address"),
        ("text --quick", "needs the address"),
        ("text 127.0.0.1 --watch", "Which room?"),
        ("text --ai clever", "random, classic, perfect"),
        ("text 127.0.0.1:70000", "1 to 65535"),
        ("127.0.0.1:70000", "1 to 65535"),
    ],
)
def test_misuse_is_explained(in_process, arguments, cause):
    status, _, errors = in_process(*arguments.split())
    assert status != 0 and cause in errors


def test_a_failure_is_one_sentence():
    port = free_port()
    message = f"Nothing is listening on port {port} of 127.0.0.1. Is the server running there?"
    status, output, errors = gridhall("text", f"127.0.0.1:{port}")
    assert (status, output, errors.strip()) == (1, "", message)


def test_two_players_on_a_server_of_its_own_with_damaged_settings(home):  # noqa: F811
    home.mkdir()
    (home / "settings.toml").write_text("name: Red")
    stdin = b"yes 0 0 yes 2 2 yes 1 2 yes 2 1 no".replace(b" ", b"\n")
    status, output, errors = gridhall("text", "--two-players", stdin=stdin)
    assert status == 0 and errors.startswith("Line 1 of") and errors.count("\n") == 1
    assert "0  X | . | .\n  1  . | . | X\n  2  . | O | O\n" in output and output.endswith("Game over!\n")


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display")
def test_with_no_display_the_terminal_client_opens(server_address, monkeypatch):  # noqa: F811
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    status, output, _ = gridhall(str(server_address))
    assert status == 0 and "no display" in output and "What would you like to play" in output


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send")
def test_two_processes_are_two_players_a_killed_one_comes_back_and_ctrl_c_leaves(server_address):  # noqa: F811
    command = [*GRIDHALL, "text", str(server_address)]
    with subprocess.Popen([*command, "--host", "--mark", "x", "--first", "x"], **PIPES) as host:
        link = re.search(r"http\S+", read_up_to(host, "Waiting for an opponent"))[0]
        with subprocess.Popen([*GRIDHALL, "text", link], **PIPES) as guest:
            read_up_to(guest, "Waiting for Player")
            tell(host, "5")
            assert re.search(r"Player #\w+ takes place 5", read_up_to(guest, "What is your move"))
            guest.kill()
        read_up_to(host, "has lost the connection")
        with subprocess.Popen(command, **PIPES) as guest:
            assert "4 | X | 6" in read_up_to(guest, "What is your move")
            guest.send_signal(signal.SIGINT)
            assert (guest.wait(), guest.stderr.read()) == (130, "")
        output, errors = host.communicate()
        assert (host.returncode, errors) == (0, "") and output.endswith("Game over!\n")
