"""The operator's own words for a franchise and a store, as in `Workspace, ru: Проект/Проекты, zh: 工作区`."""

import re
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator
from pydantic_settings import NoDecode

# A label is written into templates and markup as it is, so it may hold nothing that has a meaning there.
_WORDS = r"[^\W_](?:[^\W_]|[ .’-]){0,39}"
_ENTRY = re.compile(rf"(?:(en|ru|zh) *[:=] *)?({_WORDS})(?:/ *({_WORDS}))?", re.IGNORECASE)


class Label(NamedTuple):
    one: str
    many: str


def _plural_of(word: str) -> str:
    """Return the regular English plural. A word in another script stays as it is."""
    if re.search(r"[^aeiou]y\Z", word):
        return word[:-1] + "ies"
    if re.search(r"(s|x|z|ch|sh)\Z", word):
        return word + "es"
    return word + "s" if word[-1].isascii() else word


def _read_labels(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    labels: dict[str, Label] = {}
    for text in filter(None, map(str.strip, re.split("[,;]", value))):
        entry = _ENTRY.fullmatch(text)
        language = (entry[1] or "").lower() if entry else ""
        if entry is None or language in labels:
            raise ValueError(
                "must be one word for each language, such as Workspace or Person/People, ru: Проект/Проекты"
            )
        one = entry[2].strip()
        labels[language] = Label(one, (entry[3] or _plural_of(one)).strip())
    return labels


Labels = Annotated[dict[str, Label], NoDecode, BeforeValidator(_read_labels)]
"""By language. The label under the empty key is for every language that has none of its own."""
