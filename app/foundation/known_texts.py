"""Translating a phrase's parameter that is itself English, such as `console` or `Connection refused`.

Such text is stored, or is part of the API's replies, or comes from the operating system, so it has to stay English
until a page shows it. `known_texts.toml` lists what each of these parameters may hold. Any other text is left as it is.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from app.foundation.languages import load_translations

_PLACEHOLDER = re.compile(r"\\\{(\w+)\\\}")
_MAX_LENGTH = 1000
"""Longer text is not one of ours, and is not worth matching."""


class KnownText(NamedTuple):
    context: str
    """The name of its group. The same English word may need another grammatical form in another group."""
    template: str
    pattern: re.Pattern[str]


def _pattern_of(template: str) -> re.Pattern[str]:
    return re.compile(_PLACEHOLDER.sub(r"(?P<\1>.+?)", re.escape(template)))


@cache
def read_known_texts() -> dict[str, list[KnownText]]:
    """The texts of each parameter, under a key such as `ended_by_hand.place`."""
    groups = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    known: dict[str, list[KnownText]] = {}
    for context, group in groups.items():
        texts = [KnownText(context, template, _pattern_of(template)) for template in group["texts"]]
        known |= dict.fromkeys(group["parameters"], texts)
    return known


def translate_known(parameter: str, text: str, language: str) -> str:
    """A placeholder named `cause` may hold another text of the same group, which is translated too."""
    if len(text) > _MAX_LENGTH:
        return text
    for known in read_known_texts().get(parameter, ()):
        if found := known.pattern.fullmatch(text):
            values = found.groupdict()
            if "cause" in values:
                values["cause"] = translate_known(parameter, values["cause"], language)
            return str(load_translations(language).pgettext(known.context, known.template)).format(**values)
    return text
