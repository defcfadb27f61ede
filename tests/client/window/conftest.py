import pytest

from tests.client.window.stage import Stage


@pytest.fixture
def stage():
    with Stage() as stage:
        yield stage
