"""An event type's example and schema, as they describe the events of a partner that has hidden fields."""

from app.domain.grants.hidden_fields import HiddenFields
from app.foundation import jsontext


def example_without(hidden: HiddenFields, example: str | None) -> str | None:
    return hidden.remove_from_json(example) if example and hidden.hides_data else example


def schema_without(hidden: HiddenFields, schema: str | None) -> str | None:
    """Drop the hidden properties, so that the schema does not require what is never sent."""
    if not schema or not hidden.hides_data:
        return schema
    from app.domain.grants.schema_copy import copy_without  # It imports the validator, which is large.

    copy = copy_without(jsontext.loads(schema.encode()), hidden.tree)
    return None if copy is None else jsontext.dumps(copy).decode()
