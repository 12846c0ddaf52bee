"""A form holds text. The API's models and the workflows validate it, and their errors are shown beside the fields."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

import msgspec
from flask import flash, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from werkzeug.datastructures import MultiDict

from app.domain.subscriptions.credentials import MASK
from app.edges.pages.drafts import take_draft
from app.edges.presenting import current_language, current_vocabulary
from app.errors import Conflict, FieldFault, NotFound, Problem
from app.foundation.database import db
from app.foundation.fields import Model, split_list, storable, validate
from app.foundation.paging import PageQuery
from app.foundation.phrases import Phrase, Wording, label_of
from app.foundation.validation import is_about_type_or_size

_LISTS = ("events", "allowed_events", "include")
"""Fields that are a group of checkboxes."""
_NESTED = ("destination", "batch", "protocol_options", "auth", "tls", "endpoint_defaults")
"""Objects whose members each have a field of their own."""
_VERSION_OF = "version of "
"""In `shown`, this and the name of a secret field is the key of the version in which that field last changed."""
OWN_FIELDS = frozenset(("csrf_token", "once", "confirmed", "next", "shown"))


def say(phrase: Phrase) -> str:
    """A refusal quotes only what the user has typed, so the quote is always shown."""
    wording = Wording(True, ("form", "page"), language=current_language(), vocabulary=current_vocabulary())
    return wording.say(phrase)


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)


def _texts_of(fields: "MultiDict[str, str]") -> dict[str, str]:
    """A switch posts a hidden "false" and then, if it is on, "true". So a field's last value counts."""
    return {
        name: " ".join(values) if name in _LISTS else values[-1].replace("\r\n", "\n")
        for name, values in fields.lists()
        if name not in OWN_FIELDS
    }


def posted() -> dict[str, str]:
    return _texts_of(request.form)


def _differ(name: str, old: str, new: str) -> bool:
    return set(split_list(old)) != set(split_list(new)) if name in _LISTS else old != new


def read_posted(model: type[Model]) -> Model:
    """Validate a button's hidden fields, which have no place to show an error. A blank field is left out."""
    return validate(model, {name: value for name, value in posted().items() if value.strip()})


def read_page_query() -> PageQuery:
    return validate(PageQuery, {"cursor": request.args.get("cursor", "")})


class Form:
    def __init__(self, initial: Mapping[str, object] | None = None) -> None:
        self.shown = {name: as_text(value) for name, value in (initial or {}).items()}
        """The values that the user saw when the form was opened."""
        self._stored = dict(self.shown)
        self.values = dict(self.shown)
        self.errors: dict[str, Phrase] = {}
        self.status = 200
        self._labels: dict[str, str] = {}
        """The label of each field that has been drawn."""
        self._secret_versions: dict[str, str] = {}
        self._seen_secret_versions: dict[str, str] = {}

    def watch_secrets(self, versions: Mapping[str, int]) -> Self:
        """A secret is never shown, so another user's change to one is known only by its version."""
        self._secret_versions = {_VERSION_OF + name: str(version) for name, version in versions.items()}
        self._seen_secret_versions = dict(self._secret_versions)
        return self

    @classmethod
    def of_query(cls, **defaults: object) -> Self:
        form = cls(defaults)
        form.values |= request.args.to_dict()
        return form

    def is_submitted(self) -> bool:
        if request.method == "POST":
            self._fill_in(request.form)
        elif draft := take_draft():
            self._fill_in(draft)
            flash(
                gettext("Your sign-in had run out, so nothing was saved. What you typed is below: send it again."),
                "warning",
            )
        return request.method == "POST"

    def _fill_in(self, fields: "MultiDict[str, str]") -> None:
        try:
            self.shown |= msgspec.json.decode(fields.get("shown", "{}"), type=dict[str, str])
        except msgspec.DecodeError:
            raise Problem(Phrase("form_damaged")) from None
        for key in self._secret_versions.keys() & self.shown.keys():
            self._seen_secret_versions[key] = self.shown.pop(key)
        self.values = self.shown | _texts_of(fields)

    def __getitem__(self, name: str) -> str:
        return self.values.get(name, "")

    def entries(self, name: str) -> list[str]:
        return list(split_list(self[name]))

    def filled(self) -> dict[str, str]:
        return {name: value for name, value in self.values.items() if value.strip()}

    def changed(self) -> dict[str, str]:
        """Return only the fields that the user changed, so that saving does not undo another user's changes.

        If both users changed the same field, this raises Conflict, and the next save wins.
        """
        typed = {name: value for name, value in self.values.items() if _differ(name, self.shown.get(name, ""), value)}
        theirs = {name: value for name, value in self._stored.items() if _differ(name, self.shown[name], value)}
        clashes = {
            name: Phrase("changed_by_someone_else", theirs=theirs[name])
            for name in theirs
            if name in typed and _differ(name, theirs[name], typed[name])
        }
        for name in filter(self._is_changed_secret, typed):
            clashes.setdefault(name, Phrase("secret_changed_by_someone_else"))
        if clashes:
            self.shown, self.values = self.shown | theirs, self.values | theirs | typed
            self._seen_secret_versions = dict(self._secret_versions)
            faults = [FieldFault(name, phrase) for name, phrase in clashes.items()]
            raise Conflict(faults[0].phrase, faults[0].field, faults)
        return typed

    def _is_changed_secret(self, name: str) -> bool:
        key, shown = _VERSION_OF + name.partition(".")[0], self.shown.get(name, "")
        is_concealed = not shown or MASK in shown
        return is_concealed and self._seen_secret_versions.get(key) != self._secret_versions.get(key)

    def shown_as_json(self) -> str:
        return json.dumps(self.shown | self._seen_secret_versions)

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Catch a Problem and keep its errors, so that the view can show the form again."""
        try:
            yield
        except NotFound:
            raise
        except Problem as problem:
            db.session.rollback()
            self.status = problem.status
            for field, phrase in problem.field_faults:
                name, _, inner = field.partition(".")
                self.errors.setdefault(field if name in _NESTED and inner else name, phrase)

    def error(self, name: str, label: str = "") -> str | None:
        """Return the field's error in words. The macro that draws the field calls this, with the field's label."""
        self._labels[name] = label or self._labels.get(name, "")
        return self._word_error(name) if name in self.errors else None

    def _word_error(self, name: str) -> str:
        phrase = self.errors[name]
        if name and not self[name].strip() and is_about_type_or_size(phrase):
            phrase = Phrase("choose_one" if name in _LISTS else "required")
        return storable(say(phrase))

    def _name_error(self, name: str) -> str:
        text = self._word_error(name)
        return f"{self._labels.get(name) or storable(say(label_of(name)))}: {text}" if name else text

    def all_errors(self) -> list[str]:
        """Return each error after its field's label, since the field itself may be hidden or out of view."""
        return [self._name_error(name) for name in self.errors]

    def unplaced_errors(self) -> list[str]:
        """Return the errors of fields that have not been drawn, and those of no field."""
        return [self._name_error(name) for name in self.errors if name not in self._labels]

    def render(self, template: str, **context: Any) -> ResponseReturnValue:
        return render_template(template, form=self, **context), self.status
