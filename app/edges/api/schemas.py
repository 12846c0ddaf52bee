"""The models' JSON Schemas, in the forms from which generators make clients that work."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

_CONTAINERS = ("array", "object")


class ForClients(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        """A generator names a class after a title, and two fields may have the same title."""
        return False

    def union_schema(self, schema: core_schema.UnionSchema) -> JsonSchemaValue:
        """A generator makes a class of each union, so there is one only where the choices are objects."""
        union = super().union_schema(schema)
        types = {choice.get("type") for choice in union.get("anyOf", ())}
        if types == {"integer", "number"}:
            return {"type": "number"}
        return {"type": "string"} if types == {"string"} else union

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        inner = self.generate_inner(schema["schema"])
        if isinstance(inner.get("type"), str) and not inner.keys() & {"enum", "const"}:
            return inner | {"type": [inner["type"], "null"]}
        return {"oneOf": [*inner.get("anyOf", [inner]), {"type": "null"}]}

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        model = super().model_schema(schema)
        if model.pop("additionalProperties", True) is False:
            # This means the same, and with additionalProperties Java's generator misreads nullable fields.
            return model | {"unevaluatedProperties": False}
        return model | {"additionalProperties": True}  # A later release may add to a reply.


def _without_union(field: dict[str, Any]) -> dict[str, Any]:
    """Write a nullable field as `ForClients` would have. Java's generator makes a broken class of the union."""
    if len(choices := field.get("anyOf", ())) != 2 or choices[1] != {"type": "null"} or "type" not in choices[0]:
        return field
    rest = {key: value for key, value in field.items() if key != "anyOf"}
    return {**choices[0], **rest, "type": [choices[0]["type"], "null"], "x-nullable": True}


def _adapt_choice(choice: dict[str, Any]) -> dict[str, Any]:
    """A choice that is written in place, such as a type of destination, brings a schema of its own."""
    if "properties" not in choice:
        return choice
    return choice | {"properties": {name: _without_union(field) for name, field in choice["properties"].items()}}


def adapt_fields(schema: dict[str, Any], *, is_a_change: bool) -> None:
    """A client would send each `default`, and so undo in a PATCH whatever its caller did not mention."""
    for name, field in schema.get("properties", {}).items():
        default = field.pop("default", None)
        if default is not None and not is_a_change:
            field["description"] = f"{field.get('description', '')} By default {json.dumps(default)}.".strip()
        # Otherwise a Java client refuses a null, and sends an empty list or map where its caller set none.
        is_optional_container = field.get("type") in _CONTAINERS and name not in schema.get("required", ())
        if is_optional_container or isinstance(field.get("type"), list) or "oneOf" in field:
            field["x-nullable"] = True
        if "oneOf" in field:
            field["oneOf"] = [_adapt_choice(choice) for choice in field["oneOf"]]
        if is_nullable_union := {"type": "null"} in field.get("oneOf", ()):
            # Without this keyword the schema means the same, and with it Java's generator makes a broken class.
            schema.pop("additionalProperties", None)
        if (is_nullable_union or field.get("type") == ["array", "null"]) and name in schema.get("required", ()):
            schema["required"].remove(name)  # A Java client refuses a null for any required list or object.
