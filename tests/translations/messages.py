"""Every message that the source asks to have translated."""

import re
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir

import app
from app.foundation.content import ERASED, HIDDEN
from app.foundation.known_texts import read_known_texts
from app.foundation.phrases import plural_forms, read_catalogue

SOURCE = Path(app.__file__).parent
KEYWORDS = DEFAULT_KEYWORDS | {"translatable": None, "lazy_gettext": None}
_METHODS = [("**.py", "python"), ("**/templates/**.html", "jinja2")]
_OPTIONS = {"**/templates/**.html": {"silent": "false"}}


def _has_words(template):
    """Punctuation counts, since Chinese has its own."""
    return bool(re.sub(r"\{[^}]*\}", "", template).strip())


def extract_messages():
    """A catalogue without translations: first the phrases, and then the text of each file in turn."""
    messages = Catalog()
    for code, entry in read_catalogue().items():
        # Only the API, which is in English, uses the usual template of a phrase that has one for pages.
        for variant in sorted(entry.keys() - {"one", "predicate", "text" if "page" in entry else ""}):
            if _has_words(entry[variant]):
                messages.add(plural_forms(entry, variant) or entry[variant], locations=[(code, None)])
    for parameter, texts in read_known_texts().items():
        for known in texts:
            messages.add(known.template, locations=[(parameter, None)], context=known.context)
    for stand_in in (ERASED, HIDDEN):
        messages.add(stand_in, locations=[("quote", None)])
    found = extract_from_dir(SOURCE, _METHODS, _OPTIONS, KEYWORDS, comment_tags=["Translators:"])
    for path, _, text, comments, context in found:
        messages.add(text, locations=[(path, None)], auto_comments=comments, context=context)
    return messages
