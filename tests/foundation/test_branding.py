"""The operator's name, colour, origins and labels: how they are read, and how they enter a sentence."""

import pytest
from pydantic import ValidationError

from app.foundation.settings import Settings


def settings_with(**given):
    return Settings(database_url="postgresql://db/x", redis_url="redis://r", webhook_secret_key="k" * 32, **given)


def test_the_settings_are_read_as_operators_type_them():
    read = settings_with(
        portal_color="0F7", portal_frame_ancestors="HTTPS://App.example.com:443/, http://*.test.example:81"
    )
    assert read.portal_color == "#00ff77"
    assert read.portal_frame_ancestors == ["https://app.example.com", "http://*.test.example:81"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(
            ("portal_frame_ancestors", text)
            for text in ("*", "https://*", "https://*.com", "a.example", "https://a.example/x")
        ),
        ("portal_color", "red; } body { display: none"),
        ("portal_name", "<b>Acme</b>"),
        ("portal_logo_file", __file__),
        ("store_label", "{store}"),
        ("store_label", "Project, Projects"),
    ],
)
def test_a_setting_that_would_be_unsafe_or_mean_something_else_is_refused(name, value):
    with pytest.raises(ValidationError, match=name):
        settings_with(**{name: value})


@pytest.mark.parametrize(
    ("language", "template", "wanted"),
    [
        ("en", "Franchises: a franchise has a store.", "Accounts: an account has a facility."),
        ("en", "All stores of {franchise} are stored", "All facilities of {franchise} are stored"),
        ("en", "<code>stores</code>, %(store)s, store_id", "<code>stores</code>, %(store)s, store_id"),
        ("en", "Hooklane switched it off", "Acme switched it off"),
        ("ru", "[Franchises]: поле «[Franchise]», [store]", "Счета: поле «Счёт», facility"),
        ("zh", "所有[franchises]", "所有账户"),
    ],
)
def test_labels_replace_our_words_and_leave_placeholders_and_code(language, template, wanted):
    settings = settings_with(
        franchise_label="Account, RU: Счёт / Счета; zh:账户", store_label="Facility", portal_name="Acme"
    )
    assert settings.vocabulary(for_partner=True).apply(template, language) == wanted


def test_without_labels_each_language_has_its_usual_words_and_staff_read_our_name():
    vocabulary = settings_with(portal_name="Acme").vocabulary(for_partner=False)
    assert vocabulary.apply("Hooklane: [Stores]", "ru") == "Hooklane: Магазины"
    assert vocabulary.apply("a franchise", "en") == "a franchise"
