"""A test against a real server: pytest test_match.py"""

import pytest

from gridhall_client.testing import serve


@pytest.mark.asyncio
async def test_a_taken_place_is_refused() -> None:
    """O tries the centre after X has taken it."""
    async with serve() as server:
        x, o = await server.client("X"), await server.client("O")
        await x.send("create", game="tictactoe")
        room = await x.expect("room")
        await o.send("join", code=room["code"])
        await x.expect("snapshot", phase="playing")
        await x.send("place", row=1, col=1)
        await o.expect("snapshot", state={"board": "....X...."})
        await o.send("place", row=1, col=1)
        await o.expect("error", code="cell_taken")
