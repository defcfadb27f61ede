import pytest_asyncio

from gridhall_client.testing import serve


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def server():
    async with serve("--allow-origin", "https://friend.example") as server:
        yield server
        assert "Traceback" not in server.log
