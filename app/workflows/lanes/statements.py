"""The SQL that a worker runs on its lanes, and the worker's name."""

import os
import secrets
import socket
from functools import cache
from pathlib import Path

from app.domain.deliveries.statements import TRANSITIONS
from app.foundation.statements import read_statements

SQL = read_statements(Path(__file__).with_name("lanes.sql"), TRANSITIONS)


def worker_name() -> str:
    """Return this worker's name on its leases. Two processes never share one, even if one was forked from the other."""
    return _name_of(os.getpid())


@cache
def _name_of(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}:{secrets.token_hex(3)}"
