"""Running the lanes' SQL in this worker's name."""

import os
import secrets
import socket
from collections.abc import Sequence
from typing import Any

from app.foundation.database import autocommit_engine
from app.foundation.prepared import run_prepared

_CONNECTIONS = 4
"""For the dispatcher, the recorder, and two reads of large bodies."""


class Store:
    def __init__(self) -> None:
        self._engine = autocommit_engine(_CONNECTIONS)
        self._owner = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(3)}"

    def run(self, sql: str, ids: Sequence[int] = (), **parameters: object) -> Sequence[Any]:
        """`ids` are the lanes that `sql` is about."""
        parameters |= {"owner": self._owner, "ids": f"{{{','.join(map(str, ids))}}}"}
        with self._engine.connect() as connection:
            result = run_prepared(connection, sql, parameters)
            return result.all() if result.returns_rows else ()
