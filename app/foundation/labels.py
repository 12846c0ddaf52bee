"""The operator's own words for a franchise and a store, as in `Workspace, ru: Проект/Проекты, zh: 工作区`."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator
from pydantic_settings import NoDecode

from app.foundation.languages import ENGLISH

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


_USUAL = {
    "franchise": {
        "": Label("franchise", "franchises"),
        "ru": Label("франшиза", "франшизы"),
        "zh": Label("加盟商", "加盟商"),
    },
    "store": {"": Label("store", "stores"), "ru": Label("магазин", "магазины"), "zh": Label("门店", "门店")},
}
_TERM = re.compile(
    r"""
    %\(\w+\) | \{[^{}]*\} | <code>.*?</code> | <[^>]*> | `[^`]*`   # Placeholders and code stay as they are.
    | (?P<product>\bHooklane\b)
    | (?:\b(?P<article>[Aa])\ )? \[? \b(?P<noun>[Ff]ranchise|[Ss]tore) (?P<plural>s?)\b \]?
    """,
    re.VERBOSE | re.ASCII,
)
_VOWEL_SOUND = re.compile(r"(?!uni|use|eu)[aeiou]", re.IGNORECASE)


class Vocabulary(NamedTuple):
    """The words that one reader is shown for a franchise, a store and the product.

    They replace our own words in a sentence's template, after translation and before its placeholders are filled, so
    users' text is never changed. English writes the plain words. A translation writes `[franchise]`, `[Stores]` and so
    on, and only in the nominative with nothing that agrees with them, since a label can be any noun.
    """

    franchise: Mapping[str, Label] = {}
    store: Mapping[str, Label] = {}
    product: str | None = None

    def apply(self, template: str, language: str) -> str:
        if language == ENGLISH and not any(self):
            return template
        return _TERM.sub(lambda term: self._word_for(term, language), template)

    def _word_for(self, term: re.Match[str], language: str) -> str:
        if term["product"]:
            return self.product or term[0]
        if not term["noun"]:
            return term[0]
        noun = term["noun"].lower()
        labels = getattr(self, noun)
        label = labels.get(language) or labels.get("") or _USUAL[noun].get(language) or _USUAL[noun][""]
        word: str = label.many if term["plural"] else label.one
        if term["noun"].istitle():
            word = word[0].upper() + word[1:]
        elif word.istitle() or word[1:].islower():  # An abbreviation keeps its capitals.
            word = word.lower()
        return f"{term['article']}{'n' if _VOWEL_SOUND.match(word) else ''} {word}" if term["article"] else word


USUAL_VOCABULARY = Vocabulary()
