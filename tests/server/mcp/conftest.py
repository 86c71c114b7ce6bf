import pytest
from mcp import Client

from ctxfs.server.mcp import app, stdio


@pytest.fixture(params=["legacy", "auto"])
def connect(request):
    """Makes a real client of either protocol revision, on a server of its own."""

    def connected(project=None, **options):
        server = app.build(stdio.opener(None, project, None, ()))
        return Client(server, mode=request.param, **options)

    return connected
