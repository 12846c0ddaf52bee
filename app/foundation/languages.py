"""The languages of pages and mail, and their translations.

Each language but English has one gettext catalogue in `translations`. A catalogue is compiled when it is first used, so
a correction needs no build step.
"""

from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations

ENGLISH = "en"
LANGUAGE_NAMES = {ENGLISH: "English", "ru": "Русский", "zh": "中文"}


def translatable(text: str) -> str:
    """Mark English text for the catalogue, where it is declared. The page that shows the text translates it."""
    return text


def catalogue_path(language: str) -> Path:
    return Path(__file__).with_name("translations") / f"{language}.po"


@cache
def load_translations(language: str) -> NullTranslations:
    if language == ENGLISH:
        return NullTranslations()
    compiled = BytesIO()
    with catalogue_path(language).open("rb") as source:
        write_mo(compiled, read_po(source, locale=language))
    compiled.seek(0)
    return Translations(compiled)
