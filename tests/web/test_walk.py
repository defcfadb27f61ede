"""Short random walks in rooms and a tournament, and proof that each check can fail."""

import pytest
import pytest_asyncio

from gridhall_client.testing import serve
from tests.web.walk import SCENES, SERVER_FLAGS, Walk, WalkFailed

pytestmark = pytest.mark.asyncio(loop_scope="session")
STEPS = 20
# Each breaks the page in one way, and is followed by the fault that the walk must report.
BREAKAGES = [
    ("document.body.onclick = () => missing(); document.body.click()", "script: ReferenceError"),
    ("document.querySelector('.bar button').style.marginLeft = '-9rem'", 'reach: "Leave the room" is '),
    (
        "const it = document.querySelector('[title^=Mute]'); it.focus(); it.disabled = true; it.blur()",
        'focus: it fell to the page from "Mute the sound"',
    ),
    ("socket.send(JSON.stringify({ type: 'place', row: 0, col: 0 }))", 'move: "place 7" was sent unasked'),
    ("for (const each of document.querySelectorAll('button, input')) each.disabled = true", "way on: "),
]
KEEP_SOCKET = """const { send } = WebSocket.prototype;
WebSocket.prototype.send = function (text) { window.socket = this; send.call(this, text); };"""


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def server():
    async with serve(*SERVER_FLAGS) as server:
        yield server


@pytest.mark.parametrize("seed", range(4), ids=[*SCENES][:4])
async def test_a_short_walk_finds_no_fault(server, browser, tmp_path, seed):
    await Walk(server, browser, seed, tmp_path).run(STEPS)


async def test_each_check_can_fail_and_says_the_seed_the_steps_and_the_screen(server, browser, tmp_path):
    walk = Walk(server, browser, 0, tmp_path)
    async with walk.begun():
        walker = walk.walkers[0]
        await walker.tab.page.add_init_script(KEEP_SOCKET)
        await walker.reload()
        await walker.tab.sees("Resign")
        walker.patience = 0.1
        for script, fault in BREAKAGES:
            await walker.tab.page.evaluate(f"() => {{ {script} }}")
            with pytest.raises(WalkFailed, match=fault):
                await walk.check()

        await walker.tab.page.context.clear_cookies()
        await walker.tab.page.evaluate("localStorage.clear()")
        await walker.visit("")
        await walker.tab.until(lambda: len({each.get("token") for each in walker.tab.received}) == 3)
        await walker.tab.sees("Play now")
        with pytest.raises(WalkFailed, match=r"(?s)^Seed 0:\ntictactoe, with .*player: .*Screenshot: "):
            await walk.check()
    assert (tmp_path / f"seed-0-{walker.device}.png").read_bytes().startswith(b"\x89PNG")
