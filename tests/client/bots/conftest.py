"""One server for all of these tests, and ways to run commands against it."""

import sys
import textwrap

import pytest
import pytest_asyncio

from gridhall_client.cli import app
from gridhall_client.testing import serve


@pytest_asyncio.fixture(scope="package", loop_scope="session")
async def url():
    async with serve("--no-rate-limits") as server:
        yield server.url


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])


@pytest.fixture
def write(tmp_path):
    def write(name, code):
        (tmp_path / name).write_text(textwrap.dedent(code), encoding="utf-8")
        return name

    return write


@pytest.fixture
def gridhall(capfd):
    """Run a command in this process, and return its status, stdout and stderr."""

    def run(words, *more):
        status = app([*words.split(), *more], result_action="return_value")
        return status, *capfd.readouterr()

    return run
