import json

import pytest

from ctxfs.server.cli.evaluating import toolbox
from ctxfs.summarizer.evaluation import runs
from ctxfs.summarizer.evaluation.strategies import Configuration, Strategy


@pytest.fixture
def strategy():
    def make(method, window=8000, trigger=0.2, writer=None):
        return Strategy(method, method, Configuration(window, trigger, 8, writer), toolbox())

    return make


@pytest.fixture
def run_of():
    return lambda messages: runs.read("run", json.dumps(messages).encode())


@pytest.fixture
def discussion():
    return runs.bundled()
