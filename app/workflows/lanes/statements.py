"""The lanes' SQL, and what a worker does when a statement fails."""

import logging
import os
import secrets
import socket
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import gevent

from app.domain.deliveries.statements import TRANSITIONS
from app.foundation.database import DATABASE_UNAVAILABLE, is_refusal
from app.foundation.logs import first_line
from app.foundation.statements import read_statements

log = logging.getLogger(__name__)

Item = TypeVar("Item")

SQL = read_statements(Path(__file__).with_name("lanes.sql"), TRANSITIONS)
OWNER = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(3)}"
"""This worker's name on its leases."""


def persist(
    items: Sequence[Item], act: Callable[[Sequence[Item]], None], set_aside: Callable[[Item, Exception], None]
) -> None:
    """Do `act` for all, through any outage. If it fails otherwise, halve them until the one at fault is alone."""
    while True:
        try:
            return act(items)
        except Exception as error:
            if isinstance(error, DATABASE_UNAVAILABLE) and not is_refusal(error):
                log.warning("Lanes are waiting for PostgreSQL: %s", first_line(error))
                gevent.sleep(1)
            elif len(items) == 1:
                return set_aside(items[0], error)
            else:
                persist(items[: len(items) // 2], act, set_aside)
                items = items[len(items) // 2 :]
