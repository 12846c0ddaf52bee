"""Add the source's new messages to each catalogue, with empty translations, and drop those that are no longer used."""

from babel.messages.pofile import read_po, write_po

from app.foundation.languages import ENGLISH, LANGUAGE_NAMES, catalogue_path
from tests.translations.messages import extract_messages

messages = extract_messages()
for language in sorted(LANGUAGE_NAMES.keys() - {ENGLISH}):
    path = catalogue_path(language)
    with path.open("rb") as file:
        catalogue = read_po(file, locale=language)
    catalogue.update(messages, no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, no_location=True, ignore_obsolete=True)
    missing = [message for message in catalogue if message.id and not (message.string and all(message.string))]
    print(f"{path.name}: {len(missing)} of {len(catalogue)} messages have no translation.")
