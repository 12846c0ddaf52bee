"""The types that check `success_statuses` and `success_when`."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from app.domain.events.expressions import ExpressionText
from app.errors import BadValue
from app.foundation import expressions
from app.foundation.fields import split_list, storable
from app.foundation.phrases import Phrase

MAX_SUCCESS_STATUSES = 30

_STATUS = re.compile(r"[2-5]([0-9]{2}|xx)")
_REPLY = expressions.Document("the reply", plain_fields=("status",), nested_fields=("body",))


def _as_texts(given: Any) -> Any:
    """JSON and YAML give a status as a number, and a form gives the whole list as one text."""
    entries = split_list(str(given) if type(given) is int else given)
    if not isinstance(entries, list):
        return entries
    return [str(entry) if type(entry) is int else entry for entry in entries]


def _check_statuses(entries: list[str]) -> list[str]:
    statuses = [entry.strip().lower() for entry in entries]
    for status in statuses:
        if not _STATUS.fullmatch(status):
            raise BadValue(Phrase("bad_status", status=storable(status[:20])))
    return list(dict.fromkeys(statuses))


def _check_condition(expression: str) -> str:
    return expressions.check_filter(expression, _REPLY)


SuccessStatuses = Annotated[
    list[str],
    Field(min_length=1, max_length=MAX_SUCCESS_STATUSES),
    BeforeValidator(_as_texts),
    AfterValidator(_check_statuses),
]
SuccessCondition = Annotated[ExpressionText, AfterValidator(_check_condition)]
