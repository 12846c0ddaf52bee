"""Hot SQL as prepared statements. For one event, planning ours takes several times as long as running it."""

import re
import time
from collections.abc import Mapping
from functools import cache
from itertools import count
from typing import Any

from sqlalchemy import Connection, CursorResult

_PARAMETER = re.compile(r"%\((\w+)\)s")
_PLAN_SECONDS = 2
"""A plan that suited a nearly empty table must not outlive the first burst."""

_numbers = count()


@cache
def _split(sql: str) -> tuple[list[str], str]:
    """The PREPARE statements, and the text that runs them."""
    preparations, calls = [], []
    for statement in filter(None, map(str.strip, sql.split(";"))):
        if statement.startswith("SET "):
            calls.append(statement)
            continue
        name, parameters = f"hooklane_{next(_numbers)}", list(dict.fromkeys(_PARAMETER.findall(statement)))
        for number, parameter in enumerate(parameters, 1):
            statement = statement.replace(f"%({parameter})s", f"${number}")
        preparations.append(f"PREPARE {name} AS {statement}")
        calls.append(f"EXECUTE {name}({', '.join(f'%({parameter})s' for parameter in parameters)})")
    return preparations, ";".join(calls)


def run_prepared(connection: Connection, sql: str, parameters: Mapping[str, object]) -> CursorResult[*tuple[Any, ...]]:
    """`sql` has `%(name)s` parameters in every statement but a SET, and semicolons only between statements."""
    preparations, calls = _split(sql)
    prepared = connection.info.setdefault("prepared", set())
    for preparation in preparations:
        if preparation not in prepared:
            connection.exec_driver_sql(preparation)
            prepared.add(preparation)
    if (now := time.monotonic()) - connection.info.get("planned_at", 0) > _PLAN_SECONDS:
        connection.info["planned_at"], calls = now, f"DISCARD PLANS;{calls}"
    return connection.exec_driver_sql(calls, parameters)
