"""The page in a cluster."""

import pytest

from tests.support.cluster import cluster
from tests.support.postgres import Postgres, find_programs
from tests.web.helpers import open_room

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.skipif(not find_programs(), reason="PostgreSQL is not installed")
async def test_in_a_cluster_the_page_follows_its_room_to_another_node_and_back(visitors):
    tab = await visitors.open()
    with Postgres() as postgres:
        async with cluster(postgres.new_database(), size=2) as (_, (near, far)):
            host, code = await open_room(far)
            await tab.page.goto(url := f"{near.url.replace('ws', 'http')}/r/{code}")
            await tab.sees("Heron invites you")
            await tab.accept(url, "Otter")
            await host.expect("snapshot")
            await host.send("place", row=1, col=1)
            await tab.marks("....X....")
            assert tab.latest("moved")["url"].startswith(far.url)
            async with tab.shows("This board is not live."):
                await far.kill()
            await tab.marks("....X....")
            await tab.place(0)
            await tab.marks("O...X....")
