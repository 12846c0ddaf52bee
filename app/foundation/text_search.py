"""Finding the rows that hold a piece of text, without reading a whole table.

The index holds each row's trigrams, as pg_trgm's would. The SQL function `webhook_trigrams` makes them, so that the
database needs no extension.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Index, Text, func, literal_column, select, text, true
from sqlalchemy.orm import InstrumentedAttribute

from app.foundation.database import db

SHORT_PENDING_LIST = {"gin_pending_list_limit": 64}
"""Every search of a GIN index reads its whole list of pending rows, so that list is kept short."""

_TRIGRAM_LENGTH = 3
_MAX_CANDIDATES = 1000


def _trigrams_of(columns: Sequence[str]) -> str:
    return f"webhook_trigrams(VARIADIC ARRAY[{', '.join(columns)}])"


def trigram_index(name: str, columns: Sequence[str]) -> Index:
    return Index(name, text(_trigrams_of(columns)), postgresql_using="gin", postgresql_with=SHORT_PENDING_LIST)


def may_hold(wanted: str, id_column: InstrumentedAttribute[int], columns: Sequence[str]) -> ColumnElement[bool]:
    """Return a condition that leaves out most rows which lack `wanted`. `columns` are those of a `trigram_index`.

    It leaves out none if the text is common, because a page of matches is then found at once.
    """
    if len(wanted) < _TRIGRAM_LENGTH:
        return true()
    trigrams: ColumnElement[Any] = literal_column(_trigrams_of(columns), Text)
    holding = select(id_column).where(trigrams.bool_op("@>")(func.webhook_trigrams(wanted)))
    # If the planner saw the limit, it might compute the trigrams of one row after another.
    ids = db.session.scalars(select(holding.cte().prefix_with("MATERIALIZED")).limit(_MAX_CANDIDATES)).all()
    return id_column.in_(ids) if len(ids) < _MAX_CANDIDATES else true()
