from contextlib import closing
from types import SimpleNamespace

import pytest

from app.foundation.expressions import library
from tests.support.registry import SchemaRegistry
from tests.wire.records.reading import MAX_BYTES


@pytest.fixture(autouse=True)
def _limit_for_expressions(monkeypatch):
    """The one setting that expressions read. These tests have no installation."""
    monkeypatch.setattr(library, "get_settings", lambda: SimpleNamespace(webhook_max_event_bytes=MAX_BYTES))


@pytest.fixture
def registry():
    with closing(SchemaRegistry()) as registry:
        yield registry
