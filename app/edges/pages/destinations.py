"""The text of the form parts in `pages/destinations.html`, and what the workflows take from them.

Every control follows from a type's declaration. Two types may name an option alike, so a control's name holds both.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from app.domain.subscriptions.destination_inputs import BatchLimits
from app.domain.subscriptions.snapshot import FIELDS, Snapshot
from app.edges.pages.forms import Form
from app.wire.destinations import DESTINATIONS, WEBHOOK
from app.wire.destinations.base import Batching, Destination

_TYPE = "destination.type"
_IS_BATCHED = "is_batched"
_WEBHOOK_FIELDS = frozenset(name for name, setting in FIELDS.items() if setting.is_for_webhooks)
_SIGNING_FIELDS = frozenset(("protocol", "protocol_options", "secret"))


class Member(NamedTuple):
    """One member of `destination` or of `batch`, as a form asks for it."""

    name: str
    field: str
    label: str
    help: str | None
    default: object
    choices: list[str] | None
    example: str | None
    is_secret: bool = False
    is_multiline: bool = False


def _members_of(model: type[BaseModel], prefix: str) -> list[Member]:
    members = []
    for name, schema in model.model_json_schema()["properties"].items():
        menus = (each["enum"] for each in (schema, *schema.get("anyOf", ())) if "enum" in each)
        about = schema.get("title", name), schema.get("description"), schema.get("default"), next(menus, None)
        members.append(Member(name, f"{prefix}.{name}", *about, example=next(iter(schema.get("examples", ())), None)))
    return members


def _options_of(kind: Destination) -> list[Member]:
    return [
        member._replace(is_secret=member.name in kind.secret_names, is_multiline=member.name in kind.multiline_names)
        for member in _members_of(kind.options, f"destination.{kind.name}")
    ]


_BATCH_MEMBERS = _members_of(BatchLimits, "batch")
_OPTIONS = {kind: _options_of(kind) for kind in sorted(DESTINATIONS.values(), key=lambda kind: kind is not WEBHOOK)}


class DestinationChoices:
    """The types that a form offers. Each string lists the names of the types to which a part of the form applies."""

    def __init__(self, *, is_operator: bool) -> None:
        self.options = {kind: members for kind, members in _OPTIONS.items() if is_operator or kind.is_for_partners}
        self.titles = {kind.name: kind.title for kind in self.options}
        self.batch_members = _BATCH_MEMBERS
        self.signing = _names(kind for kind in self.options if not kind.is_pulled)
        self.may_batch = _names(kind for kind in self.options if kind.batching is Batching.OPTIONAL)
        self.always_batch = _names(kind for kind in self.options if kind.batching is Batching.ALWAYS)


def _names(kinds: Iterable[Destination]) -> str:
    return " ".join(kind.name for kind in kinds)


class DestinationForm(Form):
    """A form that asks for a subscription's destination. Only the operator's asks for `batch` too."""

    def __init__(self, initial: dict[str, object], snapshot: Snapshot, *, is_operator: bool) -> None:
        self._choices = DestinationChoices(is_operator=is_operator)
        values: dict[str, object] = {_TYPE: snapshot.destination_type.name}
        for kind, members in self._choices.options.items():
            stored = snapshot.destination if kind is snapshot.destination_type else {}
            values |= {member.field: stored.get(member.name, member.default) for member in members}
        super().__init__(initial | values | (_batch_values(snapshot) if is_operator else {}))

    def render(self, template: str, **context: Any) -> ResponseReturnValue:
        """Each error moves from the name that the workflows give it to the control that should show it."""
        members = _OPTIONS[DESTINATIONS.get(self[_TYPE], WEBHOOK)]
        controls = {f"destination.{member.name}": member.field for member in members}
        controls |= {"destination": _TYPE, "batch": _IS_BATCHED}
        self.errors = {controls.get(name, name): phrase for name, phrase in self.errors.items()}
        return super().render(template, destination_choices=self._choices, **context)


def _batch_values(snapshot: Snapshot) -> dict[str, object]:
    stored = snapshot.batch or {}
    values = {member.field: stored.get(member.name, member.default) for member in _BATCH_MEMBERS}
    return values | {_IS_BATCHED: bool(stored) and snapshot.destination_type.batching is Batching.OPTIONAL}


def with_destination(fields: dict[str, Any], form: Form, *, is_new: bool) -> dict[str, Any]:
    """Return `fields` with `destination` and `batch` if they changed, and without what the chosen type hides."""
    fields = {name: value for name, value in fields.items() if name != _IS_BATCHED and not _is_member(name)}
    kind = DESTINATIONS.get(form[_TYPE])
    if kind is None:
        return fields | ({"destination": {"type": form[_TYPE]}} if form[_TYPE] else {})
    changed = form.changed()
    is_new_type = is_new or _TYPE in changed
    texts = form.values if is_new_type else changed
    options = {member.name: _or_null(texts[member.field]) for member in _OPTIONS[kind] if member.field in texts}
    if is_new_type or options:
        fields["destination"] = {"type": kind.name, **options}
    is_batch_changed = _IS_BATCHED in changed or any(member.field in changed for member in _BATCH_MEMBERS)
    if _IS_BATCHED in form.values and (is_new_type or is_batch_changed):
        fields["batch"] = _read_batch(form, kind)
    unused = (frozenset() if kind is WEBHOOK else _WEBHOOK_FIELDS) | (_SIGNING_FIELDS if kind.is_pulled else set())
    return {name: value for name, value in fields.items() if name not in unused}


def _is_member(name: str) -> bool:
    return name.startswith(("destination.", "batch."))


def _or_null(text: str) -> str | None:
    return text if text.strip() else None


def _read_batch(form: Form, kind: Destination) -> dict[str, str] | None:
    is_chosen = kind.batching is Batching.OPTIONAL and form[_IS_BATCHED] == "true"
    if not is_chosen and kind.batching is not Batching.ALWAYS:
        return None
    return {member.name: form[member.field] for member in _BATCH_MEMBERS if form[member.field].strip()}
