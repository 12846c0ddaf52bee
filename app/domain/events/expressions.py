"""Input types for the expressions that are applied to an event's envelope."""

from collections.abc import Callable, Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

from app.errors import Invalid, phrase_of
from app.foundation import expressions
from app.foundation.fields import Storable, Trimmed

ENVELOPE = expressions.Document(
    name="the envelope",
    plain_fields=("id", "type", "timestamp", "franchise_id", "store_id", "ordering_key"),
    nested_fields=("data",),
)


def check_filter(expression: str) -> str:
    return expressions.check_filter(expression, ENVELOPE)


def check_transform(expression: str) -> str:
    return expressions.check_value(expression, ENVELOPE)


CHECKS: dict[str, Callable[[str], str]] = {"filter": check_filter, "transform": check_transform}
"""The check of each subscription field that holds an expression."""

ExpressionText = Annotated[str, Field(max_length=expressions.MAX_LENGTH), Trimmed, Storable]
Filter = Annotated[ExpressionText, AfterValidator(check_filter)]
Transform = Annotated[ExpressionText, AfterValidator(check_transform)]


def check_expressions(fields: Mapping[str, object], stored: object = None) -> None:
    """Raise Invalid if the filter or the transform among a subscription's `fields` fails its check.

    An expression that equals the `stored` subscription's passes, so that an old mistake does not block other edits.
    """
    for name, check in CHECKS.items():
        expression = fields.get(name)
        if isinstance(expression, str) and expression != getattr(stored, name, None):
            try:
                check(expression)
            except expressions.ExpressionError as error:
                raise Invalid(phrase_of(error), name) from None
