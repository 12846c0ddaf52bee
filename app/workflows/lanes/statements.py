"""The SQL that a worker runs on its lanes, and the worker's name."""

import os
import secrets
import socket
from pathlib import Path

from app.domain.deliveries.statements import TRANSITIONS
from app.foundation.statements import read_statements

SQL = read_statements(Path(__file__).with_name("lanes.sql"), TRANSITIONS)
OWNER = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(3)}"
"""This worker's name on its leases."""
