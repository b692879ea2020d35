from contextlib import ExitStack, closing

import pytest

from visitant.store.journal import Journal
from visitant.store.records import Records


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def open_journal(state):
    """Each call is like another start of the agent."""
    with ExitStack() as stack:
        yield lambda max_events=1000, history=True: stack.enter_context(
            closing(Journal(state, max_events, history))
        )


@pytest.fixture
def records(state):
    with Records.open(state) as opened:
        yield opened
