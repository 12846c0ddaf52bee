"""An event type's example and schema, as they describe the events of a partner that has hidden fields."""

from typing import Any

from app.domain.grants.hidden_fields import HiddenFields, Tree
from app.foundation import jsontext

_ALTERNATIVES = ("allOf", "anyOf", "oneOf", "prefixItems")
_SAMPLES = ("examples", "default", "const", "enum")


def example_without(hidden: HiddenFields, example: str | None) -> str | None:
    return hidden.remove_from_json(example) if example and hidden.hides_data else example


def schema_without(hidden: HiddenFields, schema: str | None) -> str | None:
    """Drop the hidden properties, so that the schema does not require what is never sent. A `$ref` is not followed."""
    if not schema or not hidden.hides_data:
        return schema
    parsed = jsontext.loads(schema.encode())
    _drop_properties(parsed, hidden.tree)
    return jsontext.dumps(parsed).decode()


def _drop_properties(schema: Any, tree: Tree) -> None:
    for alternative in schema if isinstance(schema, list) else ():
        _drop_properties(alternative, tree)
    if not isinstance(schema, dict):
        return
    for keyword in ("items", *_ALTERNATIVES):
        _drop_properties(schema.get(keyword), tree)
    for keyword in _SAMPLES:  # A sample of the whole object would hold its hidden members.
        schema.pop(keyword, None)
    if isinstance(schema.get("required"), list):
        schema["required"] = [name for name in schema["required"] if name not in tree or tree[name] is not None]
    properties = schema.get("properties", {})
    for name, inside in tree.items():
        if inside is None:
            properties.pop(name, None)
        else:
            _drop_properties(properties.get(name), inside)
