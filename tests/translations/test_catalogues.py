"""Every sentence passes through the catalogues, and each language translates all of them."""

from io import StringIO

import pytest
from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po

from app.domain.access.rights import Actor, Role
from app.domain.deliveries.models import State
from app.domain.events.models import Source
from app.domain.replays.models import Include, ReplayState
from app.domain.sources.counts import RecordOutcome
from app.domain.subscriptions.matching import Miss
from app.domain.subscriptions.status import SubscriptionStatus
from app.edges.pages.names import NAMES
from app.foundation.languages import ENGLISH, LANGUAGE_NAMES, catalogue_path
from app.workflows.monitoring.stalls import Work
from tests.translations.faults import find_faults
from tests.translations.messages import extract_messages
from tests.translations.unmarked import find_unmarked, unmarked_in_template, unmarked_in_view

SENT = "Sent to <b>%(name)s</b>."


@pytest.fixture(scope="module")
def messages():
    return extract_messages()


@pytest.mark.parametrize("language", sorted(LANGUAGE_NAMES.keys() - {ENGLISH}))
def test_a_language_translates_every_message_and_no_other(messages, language):
    with catalogue_path(language).open("rb") as file:
        faults = find_faults(messages, read_po(file, locale=language))
    assert len(messages) > 1000
    assert faults == {}, "Run `make translations`, and then fill in what is empty."


@pytest.mark.parametrize(
    ("entries", "faults"),
    [
        (f'msgid "{SENT}"\nmsgstr "Для <b>%(name)s</b>."', {}),
        ("", {SENT: "missing"}),
        (f'msgid "{SENT}"\nmsgstr ""', {SENT: "untranslated"}),
        (f'#, fuzzy\nmsgid "{SENT}"\nmsgstr "Для <b>%(name)s</b>."', {SENT: "fuzzy"}),
        (f'msgid "{SENT}"\nmsgstr "Для <b>%(name)s</b>."\n\nmsgid "Old"\nmsgstr "Было"', {"Old": "stale"}),
        (f'msgid "{SENT}"\nmsgstr "Для <b>%(user)s</b>."', {SENT: "other placeholders"}),
        (f'msgid "{SENT}"\nmsgstr "Для <b>%(name)s."', {SENT: "other tags"}),
        (f'msgid "{SENT}"\nmsgstr "Для <b>%(name)s</b>, 100%."', {SENT: "a stray sign"}),
        (f'msgid "{SENT}"\nmsgstr "Для <b>\\"%(name)s\\"</b>."', {SENT: "a stray sign"}),
    ],
)
def test_each_fault_of_a_translation_is_found(entries, faults):
    source = Catalog()
    source.add(SENT)
    assert find_faults(source, read_po(StringIO(entries), locale="ru")) == faults


@pytest.mark.parametrize(
    ("forms", "fault"),
    [
        (("{count} файл", "{count} файла"), "wrong number of plural forms"),
        (("{count} файл", "{count} файла", ""), "untranslated"),
        (("один файл", "{count} файла", "{count} файлов"), "other placeholders"),  # The first form is for 21 too.
    ],
)
def test_each_form_of_a_plural_is_checked(forms, fault):
    source, russian = Catalog(), Catalog("ru")
    source.add(("One file", "{count} files"))
    russian.add(("One file", "{count} files"), forms)
    assert find_faults(source, russian) == {"One file": fault}


def test_no_template_or_view_has_a_sentence_that_bypasses_the_catalogue():
    assert find_unmarked() == {}


@pytest.mark.parametrize(
    ("find", "unmarked", "marked"),
    [
        (unmarked_in_template, "<p>Try again</p>", '<p>{{ _("Try again") }}</p>'),
        (unmarked_in_template, '<input placeholder="Try again">', """<input placeholder="{{ _('Try again') }}">"""),
        (unmarked_in_template, '{{ button("Try again") }}', '{{ button(_("Try again")) }}'),
        (unmarked_in_template, '{{ _("%(x)s", x="Try again") }}', '{{ _("%(x)s", x=_("Try again")) }}'),
        (unmarked_in_view, 'flash("Try again")', 'flash(gettext("Try again"))'),
        (unmarked_in_view, 'flash(f"Try again{mark}")', 'flash(gettext("Try again%(mark)s", mark=mark))'),
    ],
)
def test_a_sentence_that_bypasses_the_catalogue_is_found(find, unmarked, marked):
    assert (find(unmarked), find(marked)) == (["Try again"], [])


def test_every_state_and_role_has_a_name_for_pages():
    codes = {*State, *SubscriptionStatus, *Miss, *Role, *Actor, *Source, *Include, *ReplayState, *RecordOutcome, *Work}
    assert codes - NAMES.keys() == {"api", "http", "kafka", "mdp", "python", "sql"}
