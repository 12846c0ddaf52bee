"""Running the lanes' SQL in this worker's name."""

import os
import secrets
import socket
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Engine

from app.prepared import run_prepared


class Store:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        self._owner = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(3)}"

    def run(self, sql: str, ids: Sequence[int] = (), **parameters: object) -> Sequence[Any]:
        """`ids` are the lanes that `sql` is about."""
        parameters |= {"owner": self._owner, "ids": f"{{{','.join(map(str, ids))}}}"}
        with self._engine.connect() as connection:
            result = run_prepared(connection, sql, parameters)
            return result.all() if result.returns_rows else ()
