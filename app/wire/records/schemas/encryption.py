"""Telling whether a registry's rules have producers encrypt what they write under a schema."""

import base64
import json
import re
from collections.abc import Iterable
from typing import Any

_INLINE_TAGS = re.compile(r'"confluent:tags"\s*:\s*(\[[^]]*])')
_TAGS_FIELD = b"\x1a"
"""In a Protobuf descriptor, this byte and a length come before each tag in a field's `confluent.field_meta`."""


def _has_inline_tag(kind: str, text: str, tag: str) -> bool:
    if kind != "PROTOBUF":
        return any(tag in json.loads(tags) for tags in _INLINE_TAGS.findall(text))
    try:
        return _TAGS_FIELD + bytes([len(tag.encode())]) + tag.encode() in base64.b64decode(text, validate=True)
    except ValueError:
        return tag in text


def find_encrypting_rule(answer: dict[str, Any], kind: str, texts: Iterable[str]) -> str | None:
    """Give the rule's name. `answer` is the registry's, and `texts` are the schema and all that it imports.

    A registry may attach a rule to every schema, so a rule for tags that no field has does not count.
    """
    rule_set, texts = answer.get("ruleSet") or {}, list(texts)
    by_path = (answer.get("metadata") or {}).get("tags") or {}

    def is_used(tag: str) -> bool:
        return any(tag in tags for tags in by_path.values()) or any(_has_inline_tag(kind, text, tag) for text in texts)

    for rule in (*(rule_set.get("encodingRules") or ()), *(rule_set.get("domainRules") or ())):
        if rule.get("disabled") or rule.get("type") not in ("ENCRYPT", "ENCRYPT_PAYLOAD"):
            continue
        if rule["type"] == "ENCRYPT_PAYLOAD" or not rule.get("tags") or any(map(is_used, rule["tags"])):
            return str(rule.get("name"))
    return None
