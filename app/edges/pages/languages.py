"""Choosing the language of a page. The API's replies are always in English."""

from datetime import timedelta
from functools import cached_property

from babel.support import NullTranslations
from flask import Flask, current_app, g, redirect, request
from flask.typing import ResponseReturnValue
from flask_babel import Babel, Domain, gettext, refresh

from app.edges.pages.formatting import here
from app.edges.pages.forms import say
from app.edges.pages.security import cookie_options
from app.edges.presenting import current_language, current_vocabulary
from app.foundation.languages import ENGLISH, LANGUAGE_NAMES, load_translations
from app.foundation.phrases import Phrase

_AREAS = ("console", "portal")
_COOKIE = "pages_language"
_MAX_COOKIE_AGE = timedelta(days=365)


def fix_language(language: str | None) -> None:
    """Show this request's page in the language that its link names, whatever the browser prefers."""
    g.fixed_language = language
    refresh()


def _select_language() -> str:
    if request.blueprint not in _AREAS:
        return ENGLISH
    for language in (g.get("fixed_language"), request.cookies.get(_COOKIE)):
        if language in LANGUAGE_NAMES:
            return str(language)
    # A browser lists its languages from the most wanted down, often with a region, as in ru-RU.
    accepted = (tag.partition("-")[0].lower() for tag, quality in request.accept_languages if quality)
    return next((language for language in accepted if language in LANGUAGE_NAMES), ENGLISH)


def remember_choice() -> ResponseReturnValue | None:
    """If the user followed a link of the language menu, keep the choice in a cookie and show the page again."""
    language = request.args.get("language")
    if request.method != "GET" or language not in LANGUAGE_NAMES:
        return None
    response = redirect(here(language=None))
    path = f"{request.script_root}/{request.blueprint}"
    response.set_cookie(_COOKIE, language, max_age=_MAX_COOKIE_AGE, path=path, **cookie_options(current_app))
    return response


class _InOperatorsWords(NullTranslations):
    """Translates into the page's language, and then puts in the operator's labels and name."""

    def gettext(self, message: str) -> str:
        language = current_language()
        return current_vocabulary().apply(load_translations(language).gettext(message), language)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        language = current_language()
        return current_vocabulary().apply(load_translations(language).ngettext(msgid1, msgid2, n), language)

    def pgettext(self, context: str, message: str) -> str:
        language = current_language()
        return current_vocabulary().apply(str(load_translations(language).pgettext(context, message)), language)

    def npgettext(self, context: str, singular: str, plural: str, num: int) -> str:
        language = current_language()
        translated = load_translations(language).npgettext(context, singular, plural, num)
        return current_vocabulary().apply(translated, language)

    # Flask-Babel calls them by these names.
    ugettext, ungettext, upgettext, unpgettext = gettext, ngettext, pgettext, npgettext


class _Catalogues(Domain):
    def get_translations(self) -> NullTranslations:
        return _InOperatorsWords()


class _Babel(Babel):
    """Flask-Babel would look for compiled catalogues on the disk. Ours are compiled in memory."""

    @cached_property
    def domain_instance(self) -> Domain:
        return _Catalogues()  # type: ignore[no-untyped-call]


def _say_report(text: str) -> str:
    """Translate an error that arrives as plain text, such as one from a heartbeat, if it is a known one."""
    return say(Phrase("uncoded", text=text))


def _say_description(text: str) -> str:
    """Translate the description of a built-in event type. Any other is the operator's own text."""
    return say(Phrase("type_description", text=text))


def register(app: Flask) -> None:
    _Babel(app, locale_selector=_select_language)  # type: ignore[no-untyped-call]
    # Jinja's own `_` trusts its text as markup. This filter is for a variable, whose text stays text.
    app.jinja_env.filters["translated"] = gettext
    app.jinja_env.filters.update(said=say, reported=_say_report, described=_say_description)
    app.jinja_env.globals.update(current_language=current_language, language_names=LANGUAGE_NAMES)
