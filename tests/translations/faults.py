"""What can be wrong with a language's catalogue."""

import re
from collections import Counter

_PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|\{\w[^{}]*\}")
_MARKUP = re.compile(r"</?[a-z][^<>]*>")


def _forms(value):
    return list(value) if isinstance(value, tuple | list) else [value]


def _key(message):
    return message.context, *_forms(message.id)


def _shape(text):
    """What a translation must keep. Stray signs would break a template's formatting, or the attribute that holds it."""
    rest = _PLACEHOLDER.sub("", _MARKUP.sub("", text)).replace("%%", "")
    strays = {sign for sign in '%{}<"' if sign in rest}
    return set(_PLACEHOLDER.findall(text)), Counter(_MARKUP.findall(text)), strays


def _fault_of(translated, plural_count):
    forms = _forms(translated.string)
    if not all(forms):
        return "untranslated"
    if translated.fuzzy:
        return "fuzzy"
    if translated.pluralizable and len(forms) != plural_count:
        return "wrong number of plural forms"
    wanted_placeholders, wanted_tags, allowed_strays = _shape(_forms(translated.id)[-1])
    for placeholders, tags, strays in map(_shape, forms):
        if placeholders != wanted_placeholders:
            return "other placeholders"
        if tags != wanted_tags:
            return "other tags"
        if strays - allowed_strays:
            return "a stray sign"
    return None


def find_faults(messages, catalogue):
    """The fault of each English text that has one. `messages` are those of the source."""
    wanted = {_key(message) for message in messages if message.id}
    found = {_key(message): message for message in catalogue if message.id}
    faults = dict.fromkeys(wanted - found.keys(), "missing") | dict.fromkeys(found.keys() - wanted, "stale")
    faults |= {key: _fault_of(found[key], catalogue.num_plurals) for key in wanted & found.keys()}
    faults |= {_key(message): "stale" for message in catalogue.obsolete.values()}
    return {key[1]: fault for key, fault in faults.items() if fault}
