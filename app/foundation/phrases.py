"""What Hooklane has to say, kept as data until an edge puts it into words.

A phrase is a code, parameters that any reader may see, and at most one quote of an event or a reply. The files in
`catalogue` give the English words for each code, which are translated like any other text.
"""

import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from babel.lists import format_list
from pydantic_core import CoreSchema, core_schema

from app.foundation.content import ERASED, HIDDEN, PrivateUrl
from app.foundation.known_texts import translate_known
from app.foundation.labels import USUAL_VOCABULARY, Vocabulary
from app.foundation.languages import ENGLISH, load_translations
from app.foundation.quantities import LocalFormatter, counted_parameter, plural_number

_STORED_TIMES = ("waits_unpulled_since.since", "certificate_expires.expires_at")
"""SQL stores these parameters, so they are read back as text."""


class Phrase:
    """For example `Phrase("redirected", status=302, quote=location)`.

    A parameter is text, a number, a time, a PrivateUrl, another phrase, a list of sentences, or a tuple of items to be
    joined with "and". Text that may come from an event's content or from a reply goes in `quote`, and never in a
    parameter.
    """

    __slots__ = ("code", "params", "quote")

    def __init__(self, code: str, /, quote: str | None = None, **params: Any) -> None:
        self.code = code
        self.params = params
        self.quote = quote

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Phrase):
            return NotImplemented
        return (self.code, self.params, self.quote) == (other.code, other.params, other.quote)

    def __hash__(self) -> int:
        return hash((self.code, self.quote))

    def __repr__(self) -> str:
        return f"Phrase({self.code!r})"

    def __str__(self) -> str:
        """Return the text without the quote, so that a log line or a careless page leaks nothing."""
        return _DISCREET.say(self)

    def in_full(self) -> str:
        """Return the text with the quote, for a reader who may see content or who has just sent it."""
        return _FULL.say(self)

    def is_predicate(self) -> bool:
        """Whether the words lack their subject, as "must be digits" does."""
        return "predicate" in read_catalogue().get(self.code, ())

    def parts(self) -> Iterator["Phrase"]:
        """Yield this phrase, and then every phrase inside it."""
        yield self
        for value in self.params.values():
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, Phrase):
                    yield from item.parts()

    def with_quotes(self, change: Callable[[str], str]) -> "Phrase":
        """Return a copy in which `change` has been applied to every quote, as when secrets are masked."""

        def changed(value: Any) -> Any:
            if isinstance(value, list):
                return [changed(item) for item in value]
            return value.with_quotes(change) if isinstance(value, Phrase) else value

        params = {name: changed(value) for name, value in self.params.items()}
        return Phrase(self.code, self.quote and change(self.quote), **params)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        """A field of this type is text in JSON. Unless the presenting layer has worded it, the quote is hidden."""
        as_text = core_schema.plain_serializer_function_ser_schema(str, return_schema=core_schema.str_schema())
        return core_schema.json_or_python_schema(
            core_schema.str_schema(), core_schema.is_instance_schema(cls), serialization=as_text
        )


def sentences(*parts: Phrase | None) -> Phrase:
    """Join several phrases into one. A part that is None is left out."""
    given = [part for part in parts if part is not None]
    return given[0] if len(given) == 1 else Phrase("sentences", parts=given)


class PhrasedError(Exception):
    """An exception whose message is a phrase. Its `str` hides the quote."""

    def __init__(self, phrase: Phrase) -> None:
        super().__init__(phrase)
        self.phrase = phrase


def _read_entry(entry: str | dict[str, str], this_field: str) -> dict[str, str]:
    if isinstance(entry, str):
        return {"text": entry}
    if predicate := entry.get("predicate"):
        return {"text": predicate, "form": this_field.format(predicate=predicate), **entry}
    return entry


@cache
def read_catalogue() -> Mapping[str, Mapping[str, str]]:
    """For each code, its template under the key `text`, and any variants of that template."""
    entries: dict[str, Any] = {}
    for path in sorted(Path(__file__).with_name("catalogue").glob("*.toml")):
        entries |= tomllib.loads(path.read_text(encoding="utf-8"))
    return {code: _read_entry(entry, entries["this_field"]) for code, entry in entries.items()}


def label_of(field: str) -> Phrase:
    """Return what pages call a field, such as `retry_backoff` or `auth.token_url`."""
    name = field.rpartition(".")[2]
    if f"label_{name}" in read_catalogue():
        return Phrase(f"label_{name}")
    return Phrase("uncoded", text=name.replace("_", " ").capitalize())


def _names_a_setting(phrase: Phrase) -> bool:
    """The `field` of `field_in_other_case` is a part of an expression, which must be shown as it is to be typed."""
    return isinstance(phrase.params.get("field"), str) and phrase.code != "field_in_other_case"


def in_utc(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def plural_forms(entry: Mapping[str, str], variant: str) -> tuple[str, str] | None:
    """Return the singular and the plural of a template, if its words may depend on a number in some language."""
    template = entry[variant]
    if variant == "text" and "one" in entry:
        return entry["one"], template
    return (template, template) if counted_parameter(template) else None


@dataclass(frozen=True, slots=True)
class Wording:
    """How phrases are put into words for one reader."""

    shows_content: bool
    variants: tuple[str, ...] = ()
    """The variants of a template that suit this reader, best first, such as `partner` and `page`."""
    write_time: Callable[[datetime], str] = in_utc
    language: str = ENGLISH
    vocabulary: Vocabulary = USUAL_VOCABULARY

    def say(self, phrase: Phrase, outer_quote: str | None = None) -> str:
        """A stored phrase keeps its quote on the outside, so the phrases inside it are given `outer_quote`."""
        entry = read_catalogue().get(phrase.code)
        if entry is None:  # During an upgrade, a newer process may have stored a code that this one lacks.
            return phrase.code
        template = self.vocabulary.apply(self._choose_template(entry, phrase.params), self.language)
        quote = outer_quote if phrase.quote is None else phrase.quote
        values = {name: self._write(value, quote) for name, value in phrase.params.items()}
        values["quote"] = self._write_quote(quote)
        if "page" in self.variants and _names_a_setting(phrase):
            values["field"] = self.say(label_of(phrase.params["field"]))
        if self.language == ENGLISH:
            return template.format(**values)
        values = {name: self._localize(f"{phrase.code}.{name}", value) for name, value in values.items()}
        return LocalFormatter(self.language).format(template, **values)

    def _choose_template(self, entry: Mapping[str, str], params: Mapping[str, Any]) -> str:
        wanted = self.variants if self.shows_content else (*self.variants, "without_content")
        variant = next((variant for variant in wanted if variant in entry), "text")
        translations = load_translations(self.language)
        if forms := plural_forms(entry, variant):
            return translations.ngettext(*forms, plural_number(forms[1], params))
        return entry[variant] and translations.gettext(entry[variant])

    def _localize(self, parameter: str, value: Any) -> Any:
        """A parameter that is text may stand for a time, or be English words."""
        if not isinstance(value, str):
            return value
        if parameter in _STORED_TIMES:
            with suppress(ValueError):  # A damaged time is shown as it is.
                return self.write_time(datetime.fromisoformat(value))
        return translate_known(parameter, value, self.language)

    def _write_quote(self, quote: str | None) -> str:
        if quote is not None and self.shows_content:
            return quote
        return load_translations(self.language).gettext(ERASED if quote is None else HIDDEN)

    def _write(self, value: Any, quote: str | None) -> Any:
        match value:
            case None:
                return ""
            case Phrase():
                return self.say(value, quote)
            case list():
                space = "" if self.language == "zh" else " "  # Chinese has no spaces between sentences.
                return space.join(filter(None, (self._write(item, quote) for item in value)))
            case tuple():
                return format_list([self._write(item, quote) for item in value], locale=self.language)
            case datetime():
                return self.write_time(value)
            case PrivateUrl():
                return value.in_full() if self.shows_content else value.without_path()
        return value


_DISCREET = Wording(shows_content=False)
_FULL = Wording(shows_content=True)
