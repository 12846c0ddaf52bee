"""The OpenAPI document, from the same models that check requests and shape replies."""

import re
from collections import defaultdict
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from flask import Flask
from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from app.domain.access.rights import RIGHTS
from app.edges.api import idempotency, tokens
from app.edges.api.problems import MDP_PREFIXES, MdpAnswer, ProblemDocument
from app.edges.api.routing import SIGNATURES, Signature
from app.edges.api.schemas import ForClients, adapt_fields
from app.edges.rights import right_needed

_Schemas = dict[tuple[Any, JsonSchemaMode], dict[str, Any]]
_FAILURES = (401, 403, 404, 409, 413, 422, 503)
_PUBLISHING_PATHS = ("/internal/events", "/internal/events/batch", "/internal/callbacks")
_IDEMPOTENCY_KEY = {
    "name": idempotency.HEADER,
    "in": "header",
    "description": "Stands in for a missing `source_event_id`. In a batch it is joined with each event's position.",
    "schema": {"type": "string"},
}


def _parameters(path: str, signature: Signature, components: dict[str, Any]) -> list[dict[str, Any]]:
    found = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in re.findall(r"\{(\w+)\}", path)
    ]
    schema = components[signature.query.__name__] if signature.query else {"properties": {}}
    for name, field in schema["properties"].items():
        # A query string has no null: a filter is either given or left out.
        plain = {key: value for key, value in field.items() if key != "oneOf" and value is not None}
        plain |= field.get("oneOf", [{}])[0]
        if isinstance(plain.get("type"), list):
            plain["type"] = plain["type"][0]
        found.append({"name": name, "in": "query", "required": name in schema.get("required", ()), "schema": plain})
    if signature.body and path in _PUBLISHING_PATHS:
        found.append(_IDEMPOTENCY_KEY)
    return found


def _responses(path: str, signature: Signature, schemas: _Schemas, is_closed: bool) -> dict[str, Any]:
    success = {"application/json": {"schema": schemas[signature.answer, "serialization"]}} if signature.answer else {}
    if signature.other_media:
        success[signature.other_media] = {"schema": {"type": "string"}}
    failure = {"application/problem+json": {"schema": schemas[ProblemDocument, "serialization"]}}
    if path.startswith(MDP_PREFIXES):
        failure = {"application/json": {"schema": schemas[MdpAnswer, "serialization"]}}
    contents = dict.fromkeys(signature.statuses, success) | dict.fromkeys(_FAILURES if is_closed else (503,), failure)
    if signature.query or "{" in path:
        contents[414] = {}  # The web server gives this answer before the request reaches Flask.
    return {
        str(status): {"description": HTTPStatus(status).phrase} | ({"content": content} if content else {})
        for status, content in contents.items()
    }


def describe(app: Flask) -> dict[str, Any]:
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [(ProblemDocument, "serialization")]
    for signature in SIGNATURES.values():
        models += [(model, "validation") for model in (signature.body, signature.query) if model]
        models += [(signature.answer, "serialization")] if signature.answer else []
    schemas, definitions = models_json_schema(
        list(dict.fromkeys(models)), ref_template="#/components/schemas/{model}", schema_generator=ForClients
    )
    components = definitions["$defs"]
    paths: dict[str, dict[str, Any]] = defaultdict(dict)
    changes = set()
    for rule in app.url_map.iter_rules():
        if rule.endpoint not in SIGNATURES:
            continue
        signature, path = SIGNATURES[rule.endpoint], re.sub(r"<(?:path:)?(\w+)>", r"{\1}", rule.rule)
        tag, name = rule.endpoint.split(".")
        (method,) = (rule.methods or set()) - {"HEAD", "OPTIONS"}
        right = right_needed(rule.endpoint, method)
        roles = [role for role, rights in RIGHTS.items() if right in rights]
        operation = {
            "operationId": name,
            "tags": [tag.replace("_", " ")],
            "summary": app.view_functions[rule.endpoint].__doc__,
            "security": [{"token": []}, {"mdp_token": []}, {"key": []}] if roles else [],
            "description": f"Roles: {', '.join(roles)}." if roles else "Open to all.",
            "parameters": _parameters(path, signature, components),
            "responses": _responses(path, signature, schemas, bool(roles)),
        }
        if signature.body:
            is_required = any(field.is_required() for field in signature.body.model_fields.values())
            content = {"application/json": {"schema": schemas[signature.body, "validation"]}}
            operation["requestBody"] = {"required": is_required, "content": content}
            if method == "PATCH":
                changes.add(signature.body.__name__)
        paths[path][method.lower()] = operation
    for name, schema in components.items():
        adapt_fields(schema, is_a_change=name in changes)
    queries = {signature.query.__name__ for signature in SIGNATURES.values() if signature.query}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Hooklane", "version": version("hooklane")},
        "paths": paths,
        "components": {
            "schemas": {name: schema for name, schema in components.items() if name not in queries},
            "securitySchemes": {
                "token": {"type": "apiKey", "in": "header", "name": tokens.HEADER},
                "mdp_token": {"type": "apiKey", "in": "header", "name": tokens.MDP_HEADER},
                "key": {"type": "http", "scheme": "bearer", "description": "An API key."},
            },
        },
    }
