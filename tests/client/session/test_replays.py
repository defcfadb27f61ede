import gc
import gzip
import json
import tracemalloc
from pathlib import Path

import pytest

from gridhall_client import load_replay
from gridhall_client.session import replay_pages
from gridhall_client.session.storage import replay_files
from gridhall_client.session.storage.replay_files import ReplayError, open_replay, save_replay
from gridhall_shared import events, requests
from gridhall_shared.codec import encode
from tests.client.session.helpers import Mock, Player
from tests.client.session.long_rounds import among_the_dead, chasing_tails, filling_the_board, replay_of

FIXTURES = Path(__file__).parent / "fixtures"
STORED = (FIXTURES / "tictactoe-1.gridhall").read_bytes()
JSON = gzip.decompress(STORED)


def test_replays_of_the_first_release_open():
    marks, snakes = (open_replay(FIXTURES / f"{game}-1.gridhall") for game in ("tictactoe", "snake"))
    assert [frame.state.board for frame in marks.snapshots[::5]] == [".........", "XXXOO...."]
    assert marks.round.outcome == events.Outcome(0, "line")
    assert [(each.name, each.label) for each in marks.round.players] == [("Red", "Red"), ("Blue", "Blue")]
    assert [frame.state.tick for frame in snakes.snapshots] == list(range(snakes.round.frames))
    assert snakes.snapshots[-1].state.snakes[0].cause == "wall"


def test_a_file_without_labels_shows_a_computer_by_its_level(tmp_path):
    stored = json.loads(JSON)
    stored["replay"]["round"]["players"][1] |= {"player": "ai-0001", "name": "Computer (classic)"}
    (path := tmp_path / "old.gridhall").write_text(json.dumps(stored))
    assert open_replay(path).round.players[1].label == "Computer (Normal)"


def holds(now, stored):
    """Whether every stored value is still there. A later release may add fields."""
    if isinstance(stored, dict):
        return all(key in now and holds(now[key], value) for key, value in stored.items())
    return (
        all(holds(*pair) for pair in zip(now, stored, strict=True))
        if isinstance(stored, list)
        else now == stored
    )


@pytest.mark.parametrize("game", ["tictactoe", "snake"])
def test_nothing_in_a_replay_of_the_first_release_is_lost(game):
    path = FIXTURES / f"{game}-1.gridhall"
    assert holds(
        json.loads(encode(open_replay(path))), json.loads(gzip.decompress(path.read_bytes()))["replay"]
    )


async def test_a_round_is_fetched_in_pages_saved_and_opened_as_it_was_played(
    server_address, tmp_path, monkeypatch
):
    monkeypatch.setattr(replay_pages, "PAGE", 3)
    async with Player(server_address) as red:
        red.send(requests.Create("snake", {"seats": 1, "countdown": 0, "tick_rate": 60, "width": 16}))
        model = await red.until(lambda model: model.phase == "over")
        request = requests.Replay(model.snapshot.replay, 0, 3)
        while request:
            red.send(request)
            await red.until(lambda now, had=request.start: now.replay and len(now.replay.snapshots) > had)
            request = replay_pages.next_page(model.replay)
        save_replay(model.replay, tmp_path / "round.gridhall")
    played = [frame.state for frame in red.seen(events.Snapshot)]
    assert len(played) > 3
    assert [frame.state for frame in open_replay(tmp_path / "round.gridhall").snapshots] == played


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(b"", "not a Gridhall replay", id="empty"),
        pytest.param(JSON.replace(b'"Red"', b"null"), r"got `null`.*players\[0\].name", id="edited"),
        pytest.param(STORED[:-20], "damaged", id="cut short"),
        pytest.param(JSON.replace(b'"winner":0', b'"winner":5'), "damaged", id="no such seat"),
        pytest.param(b'{"format":"gridhall-replay","version":2,"replay":7}', "newer Gridhall", id="newer"),
        pytest.param(JSON.decode().encode("utf-16"), "Line 1 of file .* save it as UTF-8", id="UTF-16"),
        pytest.param(gzip.compress(JSON.replace(b'n":1', b'n":2', 1)), "newer Gridhall", id="newer, packed"),
    ],
)
def test_a_file_that_cannot_be_shown_says_why(tmp_path, data, cause):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(ReplayError, match=cause):
        open_replay(tmp_path / "file")


def test_an_unpacked_and_edited_file_opens_with_its_text_cleaned(tmp_path):
    (tmp_path / "file").write_text(JSON.decode().replace("Red", "R\\u001bed"), encoding="utf-8-sig")
    assert open_replay(tmp_path / "file") == open_replay(FIXTURES / "tictactoe-1.gridhall")


@pytest.mark.parametrize(
    ("old", "filler"),
    [
        (b'"snapshots":[', b" "),
        (b'"snapshots":[', b"{},"),
        (b'"snapshots":[', b"0,"),
        (b'"marks":[', b"[],"),
        (b'"players":[', b"[],"),
    ],
)
def test_a_file_that_unpacks_to_junk_is_refused_in_little_memory(tmp_path, old, filler):
    size = 4_000_000 if filler.strip() else 40_000_000
    (tmp_path / "file").write_bytes(gzip.compress(JSON.replace(old, old + filler * (size // len(filler)), 1)))
    tracemalloc.start()
    with pytest.raises(ReplayError, match="damaged"):
        open_replay(tmp_path / "file")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25_000_000


@pytest.mark.parametrize("state_at", [among_the_dead, filling_the_board])
def test_the_rounds_that_pack_best_open_and_more_work_is_refused(tmp_path, monkeypatch, state_at):
    replay, path = replay_of(state_at, 2000), tmp_path / "file"
    save_replay(replay, path)
    # As much work for each byte as a file of a whole megabyte gets.
    work = replay_files.FIRST_MEGABYTE_WORK * path.stat().st_size // 2**20
    monkeypatch.setattr(replay_files, "FIRST_MEGABYTE_WORK", work)
    assert open_replay(path) == replay
    save_replay(replay_of(state_at, 4000), path)
    with pytest.raises(ReplayError, match="damaged"):
        open_replay(path)


def test_a_long_round_is_kept_packed_and_gives_any_frame(tmp_path):
    replay, path = replay_of(filling_the_board, 2000), tmp_path / "file"
    replay.snapshots[700].replay = "\x1bx"
    save_replay(replay, path)
    tracemalloc.start()
    opened = open_replay(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(encode(replay)) / 3
    replay.snapshots[700].replay = "x"
    assert [opened.snapshots[n] for n in range(-1, 2000)] == [replay.snapshots[-1], *replay.snapshots]
    assert opened.snapshots[10:900:7] == replay.snapshots[10:900:7]
    save_replay(opened, path)
    assert json.loads(gzip.decompress(path.read_bytes()))["replay"] == json.loads(encode(replay))


@pytest.mark.parametrize("indent", [None, 2])
def test_a_long_round_opens_when_another_program_has_packed_it(tmp_path, indent):
    replay = replay_of(chasing_tails, 300)
    content = {"format": "gridhall-replay", "version": 1, "replay": json.loads(encode(replay))}
    (tmp_path / "file").write_bytes(gzip.compress(json.dumps(content, indent=indent).encode()))
    assert open_replay(tmp_path / "file") == replay


@pytest.mark.parametrize("number", [0, 150, 299])
@pytest.mark.parametrize("fault", ["heading", "seats", "outcome", "one too many"])
def test_one_bad_frame_anywhere_in_a_long_round_is_found(tmp_path, number, fault):
    replay = replay_of(chasing_tails, 300)
    frame = replay.snapshots[number]
    match fault:
        case "heading":
            frame.state.snakes[0].heading = "no"
        case "seats":
            frame.state.snakes.pop()
        case "outcome":
            frame.phase = "over"
        case "one too many":
            replay.snapshots.insert(number, frame)
    save_replay(replay, tmp_path / "file")
    with pytest.raises(ReplayError, match="damaged"):
        open_replay(tmp_path / "file")


@pytest.mark.parametrize("change", [{"frames": 10**9}, {"frames": 2}, {"snapshots": []}])
async def test_a_server_whose_replay_cannot_be_real_is_not_believed(change):
    page = json.loads(JSON)["replay"] | change
    page["round"] |= change
    async with Mock(replay=[page]) as server, Player(server.address) as red:
        red.send(requests.Replay("round"))
        model = await red.until(lambda model: model.error)
    assert (model.error.code, model.replay) == ("no_such_round", None)


@pytest.mark.parametrize("switch", [gc.enable, gc.disable])
def test_loading_leaves_the_garbage_collector_as_it_was(switch):
    switch()
    try:
        load_replay(FIXTURES / "snake-1.gridhall")
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()
