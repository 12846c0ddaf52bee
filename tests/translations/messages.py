"""Every message that the source asks to have translated."""

import re
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir

import app
from app.foundation.phrases import plural_forms, read_catalogue

SOURCE = Path(app.__file__).parent
KEYWORDS = DEFAULT_KEYWORDS | {"translatable": None, "lazy_gettext": None}
_METHODS = [("**.py", "python"), ("**/templates/**.html", "jinja2")]
_OPTIONS = {"**/templates/**.html": {"silent": "false"}}


def _has_words(template):
    return any(character.isalpha() for character in re.sub(r"\{[^}]*\}", "", template))


def extract_messages():
    """A catalogue without translations: first the phrases, and then the text of each file in turn."""
    messages = Catalog()
    for code, entry in read_catalogue().items():
        for variant in sorted(entry.keys() - {"one", "predicate"}):
            if _has_words(entry[variant]):
                messages.add(plural_forms(entry, variant) or entry[variant], locations=[(code, None)])
    found = extract_from_dir(SOURCE, _METHODS, _OPTIONS, KEYWORDS, comment_tags=["Translators:"])
    for path, _, text, comments, context in found:
        messages.add(text, locations=[(path, None)], auto_comments=comments, context=context)
    return messages
