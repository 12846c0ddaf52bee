"""The OpenAPI document, from the same models that check requests and shape replies."""

import re
from collections import defaultdict
from collections.abc import Callable
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from flask import Flask
from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from app.domain.access.rights import RIGHTS, Right
from app.edges.api import idempotency, tokens
from app.edges.api.guides import Guide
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


class Audience(NamedTuple):
    """What differs between the operator's document and the partner's."""

    title: str
    guide: Path
    has_endpoint: Callable[[str], bool]
    tag_of: Callable[[str, str], str]
    """Gives the tag of an operation, from its endpoint and its path."""
    describe_access: Callable[[Right | None], dict[str, Any]]
    """Gives the `security` and the `description` of an operation that needs this right."""
    security_schemes: dict[str, Any]
    other_failures: tuple[int, ...] = ()


def _describe_roles(right: Right | None) -> dict[str, Any]:
    roles = [role for role, rights in RIGHTS.items() if right in rights]
    return {
        "security": [{"token": []}, {"mdp_token": []}, {"key": []}] if roles else [],
        "description": f"Roles: {', '.join(roles)}." if roles else "Open to all.",
    }


OPERATORS = Audience(
    title="Hooklane",
    guide=Path(__file__).with_name("guide.toml"),
    has_endpoint=lambda endpoint: not endpoint.startswith("partner_api."),
    tag_of=lambda endpoint, _path: endpoint.partition(".")[0].replace("_", " "),
    describe_access=_describe_roles,
    security_schemes={
        "token": {"type": "apiKey", "in": "header", "name": tokens.HEADER},
        "mdp_token": {"type": "apiKey", "in": "header", "name": tokens.MDP_HEADER},
        "key": {"type": "http", "scheme": "bearer", "description": "An API key."},
    },
)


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


def _responses(path: str, signature: Signature, schemas: _Schemas, failures: tuple[int, ...]) -> dict[str, Any]:
    success = {"application/json": {"schema": schemas[signature.answer, "serialization"]}} if signature.answer else {}
    if signature.other_media:
        success[signature.other_media] = {"schema": {"type": "string"}}
    failure = {"application/problem+json": {"schema": schemas[ProblemDocument, "serialization"]}}
    if path.startswith(MDP_PREFIXES):
        failure = {"application/json": {"schema": schemas[MdpAnswer, "serialization"]}}
    contents = dict.fromkeys(signature.statuses, success) | dict.fromkeys(failures, failure)
    if 204 in contents:
        contents[204] = {}
    if signature.query or "{" in path:
        contents[414] = {}  # The web server gives this answer before the request reaches Flask.
    return {
        str(status): {"description": HTTPStatus(status).phrase} | ({"content": content} if content else {})
        for status, content in contents.items()
    }


def describe(app: Flask, audience: Audience) -> dict[str, Any]:
    signatures = {endpoint: each for endpoint, each in SIGNATURES.items() if audience.has_endpoint(endpoint)}
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [(ProblemDocument, "serialization")]
    for signature in signatures.values():
        models += [(model, "validation") for model in (signature.body, signature.query) if model]
        models += [(signature.answer, "serialization")] if signature.answer else []
    schemas, definitions = models_json_schema(
        list(dict.fromkeys(models)), ref_template="#/components/schemas/{model}", schema_generator=ForClients
    )
    components = definitions["$defs"]
    paths: dict[str, dict[str, Any]] = defaultdict(dict)
    changes, guide = set(), Guide.read(audience.guide)
    for rule in app.url_map.iter_rules():
        if rule.endpoint not in signatures:
            continue
        signature, path = signatures[rule.endpoint], re.sub(r"<(?:path:)?(\w+)>", r"{\1}", rule.rule)
        (method,) = (rule.methods or set()) - {"HEAD", "OPTIONS"}
        access = audience.describe_access(right_needed(rule.endpoint, method))
        failures = _FAILURES + audience.other_failures if access["security"] else (503,)
        operation = {
            "operationId": rule.endpoint.partition(".")[2],
            "tags": [audience.tag_of(rule.endpoint, path)],
            "summary": app.view_functions[rule.endpoint].__doc__,
            **access,
            "parameters": _parameters(path, signature, components),
            "responses": _responses(path, signature, schemas, failures),
        }
        if signature.body:
            is_required = any(field.is_required() for field in signature.body.model_fields.values())
            content = {"application/json": {"schema": schemas[signature.body, "validation"]}}
            operation["requestBody"] = {"required": is_required, "content": content}
            if method in ("PATCH", "PUT"):
                changes.add(signature.body.__name__)
        guide.add_examples(operation)
        paths[path][method.lower()] = operation
    for name, schema in components.items():
        adapt_fields(schema, is_a_change=name in changes)
    queries = {signature.query.__name__ for signature in signatures.values() if signature.query}
    return {
        "openapi": "3.1.0",
        "info": {"title": audience.title, "version": version("hooklane"), "description": guide.introduction},
        "paths": paths,
        "components": {
            "schemas": {name: schema for name, schema in components.items() if name not in queries},
            "securitySchemes": audience.security_schemes,
        },
    }
