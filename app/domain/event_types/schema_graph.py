"""A JSON Schema as a graph: which subschemas apply to the same value, and which to its members."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NoReturn

import jsonschema_rs

from app.errors import BadValue
from app.foundation.phrases import Phrase

MAX_SUBSCHEMAS = 20_000

_ROOT_URI = "json-schema:///"
_FIRST_MODERN_DRAFT = 19  # Earlier drafts ignore the keywords beside a `$ref`.
_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
_UNEVALUATED = ("unevaluatedProperties", "unevaluatedItems")
_FOR_THE_SAME_VALUE = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies")
_FOR_ONE_MEMBER = ("properties", "additionalProperties", "prefixItems", "items", "additionalItems")
_FOR_ANY_MEMBER = ("patternProperties", "propertyNames", "contains", *_UNEVALUATED)
_KEYED_BY_NAME = ("properties", "patternProperties", "dependentSchemas", "dependencies")
_LISTS_TO_GO_THROUGH = ("required", "dependentRequired", "dependencies", "const", "enum")
_SLOW_KEYWORDS = ("format", "pattern", "patternProperties", "multipleOf")
_STEPS_PER_SLOW_KEYWORD = 8


@dataclass(eq=False, slots=True)
class Subschema:
    own_steps: int = 1
    same_value: list["Subschema"] = field(default_factory=list)
    one_per_member: list["Subschema"] = field(default_factory=list)
    """Each member of the value is checked against at most one of these subschemas."""
    any_member: list["Subschema"] = field(default_factory=list)
    references: list[list["Subschema"]] = field(default_factory=list)
    """Each inner list holds one reference's possible targets. Only a dynamic reference has several."""
    unevaluated_keywords: int = 0
    has_alternatives: bool = False
    reads_whole_value: bool = False


def _refuse_to_fetch(uri: str) -> NoReturn:
    raise BadValue(Phrase("schema_refers_outside"))


def _new_registry(document: Any, draft: int | None = None) -> jsonschema_rs.Registry:
    return jsonschema_rs.Registry([(_ROOT_URI, document)], draft=draft, retriever=_refuse_to_fetch)


def _draft_of(document: Any) -> int:
    """A registry knows the meta-schema of only the draft that it is told."""
    declaration = {"$schema": document["$schema"]} if isinstance(document, dict) and "$schema" in document else {}
    return _new_registry(declaration).resolver(_ROOT_URI).lookup("").draft


def enter(schema: Any, resolver: jsonschema_rs.Resolver, draft: int) -> tuple[jsonschema_rs.Resolver, int]:
    """Return the resolver and the draft that apply inside `schema`, which may have an `$id` of its own."""
    if not isinstance(schema, dict) or ("$ref" in schema and draft < _FIRST_MODERN_DRAFT):
        return resolver, draft
    is_draft_4 = "draft-04" in str(schema["$schema"]) if "$schema" in schema else draft == jsonschema_rs.Draft4
    address = schema.get("id" if is_draft_4 else "$id")
    if not isinstance(address, str) or address.startswith("#"):
        return resolver, draft
    found = resolver.lookup(address)
    return found.resolver, found.draft


def look_up_root(document: Any) -> jsonschema_rs.Resolved:
    return _new_registry(document, _draft_of(document)).resolver(_ROOT_URI).lookup("")


def _subschemas(schema: dict[str, Any], keywords: tuple[str, ...]) -> Iterator[Any]:
    for keyword in keywords:
        value = schema.get(keyword)
        if keyword in _KEYED_BY_NAME and isinstance(value, dict):
            value = list(value.values())
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict | bool):
                yield item


def _count_values(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + sum(map(_count_values, value)) if isinstance(value, list) else 1


def _own_steps(schema: dict[str, Any]) -> int:
    lists = {keyword: schema[keyword] for keyword in _LISTS_TO_GO_THROUGH if keyword in schema}
    options = lists.get("enum")
    if isinstance(options, list) and all(isinstance(option, str) for option in options):
        del lists["enum"]  # The validator looks a string up by its hash.
    slow_keywords = sum(keyword in schema for keyword in _SLOW_KEYWORDS)
    return _count_values(lists) + slow_keywords * _STEPS_PER_SLOW_KEYWORD


class SchemaGraph:
    """The validator's own resolver follows the references, so anchors and `$id` mean what the validator means."""

    def __init__(self, document: Any) -> None:
        self.root = Subschema()
        self.subschemas = [self.root]
        self.referrers: dict[Subschema, list[Subschema]] = {self.root: []}
        """This maps the root, and each reference's target, to the subschemas inside it that hold a reference."""
        self._targets: dict[tuple[str, str], Subschema] = {}
        self._base_uris: set[str] = set()
        self._dynamic_references: dict[str, list[Subschema]] = {}
        self._registry = _new_registry(document, _draft_of(document))
        found = self._registry.resolver(_ROOT_URI).lookup("")
        self._unread: list[tuple[Subschema, Any, jsonschema_rs.Resolver, int]] = []
        self._read(self.root, document, *enter(document, found.resolver, found.draft), self.root)
        while self._unread:
            target, schema, resolver, draft = self._unread.pop()
            self._read(target, schema, resolver, draft, target)
            if not self._unread:
                self._widen_dynamic_references()

    def _new_subschema(self) -> Subschema:
        if len(self.subschemas) >= MAX_SUBSCHEMAS:
            raise BadValue(Phrase("schema_too_large", limit=MAX_SUBSCHEMAS))
        self.subschemas.append(Subschema())
        return self.subschemas[-1]

    def _read(self, node: Subschema, schema: Any, resolver: jsonschema_rs.Resolver, draft: int, top: Subschema) -> None:
        if not isinstance(schema, dict):
            return
        self._base_uris.add(resolver.base_uri)
        for keyword in _REFERENCES:
            if isinstance(schema.get(keyword), str):
                node.references.append(self._follow(keyword, schema[keyword], resolver))
                self.referrers[top].append(node)
        node.own_steps = _own_steps(schema)
        node.unevaluated_keywords = sum(keyword in schema for keyword in _UNEVALUATED)
        node.has_alternatives = "anyOf" in schema or "oneOf" in schema
        node.reads_whole_value = schema.get("uniqueItems") is True
        for children, keywords in (
            (node.same_value, _FOR_THE_SAME_VALUE),
            (node.one_per_member, _FOR_ONE_MEMBER),
            (node.any_member, _FOR_ANY_MEMBER),
        ):
            for subschema in _subschemas(schema, keywords):
                child = self._new_subschema()
                children.append(child)
                self._read(child, subschema, *enter(subschema, resolver, draft), top)

    def _follow(self, keyword: str, reference: str, resolver: jsonschema_rs.Resolver) -> list[Subschema]:
        found = resolver.lookup(reference)
        fragment = reference.partition("#")[2]
        target = self._target(found, fragment)
        if keyword == "$recursiveRef" or self._is_dynamic_anchor(found, fragment):
            targets = self._dynamic_references.setdefault(fragment, [])
            if target not in targets:
                targets.append(target)
            return targets
        return [target]

    def _target(self, found: jsonschema_rs.Resolved, fragment: str) -> Subschema:
        key = (found.resolver.base_uri, fragment)
        if key not in self._targets:
            target = self._targets[key] = self._new_subschema()
            self.referrers[target] = []
            self._unread.append((target, found.contents, found.resolver, found.draft))
        return self._targets[key]

    @staticmethod
    def _is_dynamic_anchor(found: jsonschema_rs.Resolved, fragment: str) -> bool:
        schema = found.contents
        return isinstance(schema, dict) and schema.get("$dynamicAnchor") == fragment

    def _widen_dynamic_references(self) -> None:
        """A dynamic reference may lead to its anchor in any of the documents that the check passes through."""
        for fragment, targets in self._dynamic_references.items():
            for base_uri in sorted(self._base_uris):
                with suppress(jsonschema_rs.ReferencingError):
                    found = self._registry.resolver(base_uri).lookup(f"#{fragment}")
                    schema = found.contents
                    is_recursive_anchor = isinstance(schema, dict) and schema.get("$recursiveAnchor") is True
                    if is_recursive_anchor or self._is_dynamic_anchor(found, fragment):
                        target = self._target(found, fragment)
                        if target not in targets:
                            targets.append(target)
