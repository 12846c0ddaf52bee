"""Copying a JSON Schema without the properties that are hidden from a partner.

One definition may describe two places, of which only one has a hidden field. So a reference's target is copied once for
each set of fields that is hidden in it, and the copies replace the schema's own definitions.
"""

import re
from typing import Any

from jsonschema_rs import ReferencingError, Resolved, Resolver

from app.domain.event_types.schema_graph import enter, look_up_root
from app.domain.grants.hidden_fields import Tree

_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
_TARGETS_AND_THEIR_NAMES = ("$defs", "definitions", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor")
_SAMPLES = ("examples", "default", "const", "enum")
_ON_THE_SAME_PATH = (
    *("allOf", "anyOf", "oneOf", "then", "else", "dependentSchemas", "dependencies"),
    *("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"),
)
"""A hidden path passes through arrays, so it applies to their items too."""
_COPIED_WHOLE = ("if", "not", "additionalProperties", "patternProperties", "unevaluatedProperties", "propertyNames")
_KEYED_BY_NAME = ("patternProperties", "dependentSchemas", "dependencies")
_META_SCHEMAS = ("http://json-schema.org/", "https://json-schema.org/")

_Scope = tuple[Resolver, int]
"""The resolver and the draft that apply to a subschema."""


def _is_hidden(name: Any, tree: Tree) -> bool:
    return isinstance(name, str) and name in tree and tree[name] is None


class _Copier:
    def __init__(self, document: Any) -> None:
        self._document = document
        self._section = "definitions" if isinstance(document, dict) and "definitions" in document else "$defs"
        self._names: dict[tuple[str, str, str], str] = {}
        self._definitions: dict[str, Any] = {}
        self._uncopied: list[tuple[str, Resolved, Tree]] = []

    def copy_document(self, tree: Tree) -> Any:
        root = look_up_root(self._document)
        copy = self._copy(self._document, tree, (root.resolver, root.draft))
        while self._uncopied:
            name, target, inside = self._uncopied.pop()
            self._definitions[name] = self._copy_keywords(target.contents, inside, (target.resolver, target.draft))
        if self._definitions:
            copy[self._section] = self._definitions
        return copy

    def _copy(self, schema: Any, tree: Tree, scope: _Scope) -> Any:
        if isinstance(schema, list):
            return [self._copy(item, tree, scope) for item in schema if not _is_hidden(item, tree)]
        return self._copy_keywords(schema, tree, enter(schema, *scope))

    def _copy_keywords(self, schema: Any, tree: Tree, scope: _Scope) -> Any:
        if not isinstance(schema, dict):
            return schema
        # A sample of the whole object would hold its hidden members.
        dropped = _TARGETS_AND_THEIR_NAMES + (_SAMPLES if tree else ())
        copy = {keyword: value for keyword, value in schema.items() if keyword not in dropped}
        for keyword, value in copy.items():
            inside = {} if keyword in _COPIED_WHOLE else tree
            if keyword in _REFERENCES and isinstance(value, str):
                copy[keyword] = self._redirect(value, tree, scope[0])
            elif keyword in (*_KEYED_BY_NAME, "dependentRequired") and isinstance(value, dict):
                kept = (name for name in value if not _is_hidden(name, inside))
                copy[keyword] = {name: self._copy(value[name], inside, scope) for name in kept}
            elif keyword in (*_ON_THE_SAME_PATH, *_COPIED_WHOLE, "required"):
                copy[keyword] = self._copy(value, inside, scope)
        if (properties := self._copy_properties(schema, tree, scope)) or "properties" in schema:
            copy["properties"] = properties
        return copy

    def _copy_properties(self, schema: dict[str, Any], tree: Tree, scope: _Scope) -> dict[str, Any]:
        properties = dict(schema.get("properties", {}))
        if isinstance(others := schema.get("additionalProperties"), dict):
            properties |= {name: others for name in tree if name not in properties}
        kept = (name for name in properties if not _is_hidden(name, tree))
        return {name: self._copy(properties[name], tree.get(name) or {}, scope) for name in kept}

    def _redirect(self, reference: str, tree: Tree, resolver: Resolver) -> str:
        """Return a reference to the target's copy, which is made later."""
        if reference.startswith(_META_SCHEMAS):
            return reference
        target = resolver.lookup(reference)
        key = (target.resolver.base_uri, reference.partition("#")[2], repr(tree))
        if key not in self._names:
            name = re.sub(r"[^\w.-]", "", re.split("[/#]", reference)[-1], flags=re.ASCII) or "root"
            while name in self._definitions:
                name += f"_{len(self._definitions)}"
            self._names[key], self._definitions[name] = name, None
            self._uncopied.append((name, target, tree))
        return f"#/{self._section}/{self._names[key]}"


def copy_without(document: Any, tree: Tree) -> Any:
    """Return None for a stored schema whose references cannot be followed, since it may describe a hidden field."""
    try:
        return _Copier(document).copy_document(tree)
    except (ReferencingError, ValueError):
        return None
