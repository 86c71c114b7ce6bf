import pytest

from ctxfs.server.api import Ctxfs


@pytest.fixture
def ctxfs():
    with Ctxfs() as opened:
        yield opened
