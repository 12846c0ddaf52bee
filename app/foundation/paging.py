"""Keyset pagination, newest first. A late page costs no more than the first."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Generic, NamedTuple, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, WithJsonSchema, model_validator
from sqlalchemy import BindParameter, Select, func, literal, select, tuple_
from sqlalchemy.orm import InstrumentedAttribute

from app.errors import BadValue, Invalid
from app.foundation.database import db
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.settings import Moment

Item = TypeVar("Item")
Statement = TypeVar("Statement", bound=Select[*tuple[Any, ...]])
_MAX_FIELDS = 50
MAX_COUNTED = 10_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def id_of(*kinds: Kind) -> tuple[BeforeValidator, WithJsonSchema]:
    """Annotate a field that users write as one of our ids, and that the code reads as its number."""

    def read(value: object) -> int:
        for kind in kinds:
            if isinstance(value, str) and (number := kind.read(value)) is not None:
                return number
        raise BadValue(Phrase("bad_id", example=kinds[0].show(0x65A1C0FFEE123)))

    pattern = f"^({'|'.join(kinds)})_[0-9a-f]{{1,15}}$"
    return BeforeValidator(read), WithJsonSchema({"type": "string", "pattern": pattern})


SubscriptionId = Annotated[int, *id_of(Kind.SUBSCRIPTION)]
PartnerId = Annotated[int, *id_of(Kind.PARTNER)]
EventId = Annotated[int, *id_of(Kind.EVENT)]


class Input(BaseModel):
    """The base of all that users send. An unknown field is refused, because it is probably a mistake."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _refuse_a_flood(cls, values: Any) -> Any:
        # An error for each of a million unknown fields would take seconds, and gigabytes.
        if isinstance(values, dict) and len(values) > _MAX_FIELDS:
            raise BadValue(Phrase("too_many_fields", count=len(values), limit=_MAX_FIELDS))
        return values


class Query(Input):
    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        return {name: value for name, value in values.items() if str(value).strip()}


class Period(Input):
    since: Moment | None = Field(default=None, description="From this time of acceptance, inclusive.")
    until: Moment | None = Field(default=None, description="Up to this time of acceptance, exclusive.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise Invalid(Phrase("until_before_since"), "until")
        return self

    def narrow(self, statement: Select[Any], column: InstrumentedAttribute[datetime]) -> Select[Any]:
        if self.since:
            statement = statement.where(column >= self.since)
        return statement.where(column < self.until) if self.until else statement


class PageQuery(Query):
    limit: int = Field(default=50, ge=1, le=500)
    cursor: str | None = Field(default=None, max_length=500)

    def match(self, statement: Select[Any], **columns: InstrumentedAttribute[Any]) -> Select[Any]:
        """Require each column to equal the filter of that name, where the filter is given."""
        given = ((column, getattr(self, name)) for name, column in columns.items())
        return statement.where(*(column == value for column, value in given if value is not None))


class Surroundings(NamedTuple):
    total: int
    """Counting stops at one more than MAX_COUNTED."""
    previous_cursor: str | None
    """This is None on the first page, and on the page that follows it."""


class Page(BaseModel, Generic[Item]):
    data: list[Item]
    next_cursor: str | None
    _find_surroundings: Callable[[], Surroundings] = PrivateAttr()

    def surroundings(self) -> Surroundings:
        """Return the total and the previous page's cursor. That takes more queries, so the API does not ask."""
        return self._find_surroundings()


Order = tuple[InstrumentedAttribute[datetime], InstrumentedAttribute[int]]


def _read_cursor(cursor: str) -> tuple[BindParameter[datetime], BindParameter[int]]:
    found = re.fullmatch(r"([0-9a-f]{1,14})-([0-9a-f]{1,15})", cursor.strip())
    if found is None:
        raise Invalid(Phrase("bad_cursor"), "cursor")
    return literal(_EPOCH + int(found[1], 16) * _MICROSECOND), literal(int(found[2], 16))


def _cursor_of(row: Any, order: Order) -> str:
    time, number = order
    return f"{(getattr(row, time.key) - _EPOCH) // _MICROSECOND:x}-{getattr(row, number.key):x}"


def select_page(statement: Statement, query: PageQuery, order: Order) -> Statement:
    """Select the page's rows, and the first row of the next page."""
    time, number = order
    if query.cursor:
        position = _read_cursor(query.cursor)
        statement = statement.where(time <= position[0], tuple_(time, number) < tuple_(*position))
    return statement.order_by(time.desc(), number.desc()).limit(query.limit + 1)


def _find_surroundings(statement: Select[Any], query: PageQuery, order: Order) -> Surroundings:
    positions, previous = statement.with_only_columns(*order), None
    if query.cursor:
        position = _read_cursor(query.cursor)
        newer = positions.where(order[0] >= position[0], tuple_(*order) >= tuple_(*position)).order_by(*order)
        previous = db.session.execute(newer.offset(query.limit).limit(1)).first()
    total = db.session.scalar(select(func.count()).select_from(positions.limit(MAX_COUNTED + 1).subquery()))
    return Surroundings(total or 0, _cursor_of(previous, order) if previous else None)


def read_page(
    statement: Select[Any],
    query: PageQuery,
    order: Order,
    show: Callable[[Any], Item],
    shortcut: Select[Any] | None = None,
) -> Page[Item]:
    """`shortcut` gives the same page as `statement` does, more quickly."""
    rows: Sequence[Any] = db.session.scalars(
        select_page(statement if shortcut is None else shortcut, query, order)
    ).all()
    cursor = _cursor_of(rows[query.limit - 1], order) if len(rows) > query.limit else None
    page: Page[Item] = Page(data=[show(row) for row in rows[: query.limit]], next_cursor=cursor)
    is_whole = not cursor and not query.cursor
    page._find_surroundings = lambda: (
        Surroundings(len(rows), None) if is_whole else _find_surroundings(statement, query, order)
    )
    return page
