"""What each of the file's lists provides, and what applying one of its entries would do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, TypeVar, get_args, get_origin

from pydantic import BaseModel

from app.domain.partners.models import Partner
from app.domain.subscriptions.models import Subscription
from app.foundation.ids import Kind
from app.workflows.management.bulk_saving import Creation, Revised

Row = TypeVar("Row", Partner, Subscription)
Entry = dict[str, Any]
MadeSecrets = Mapping[str, str]
"""The secrets that were generated, by field. They are never shown again."""


class Change(NamedTuple):
    """A field's old and new value, with any secret masked."""

    old: Any
    new: Any


@dataclass
class BulkSave:
    """How to save a subscription. Many of them are saved in one transaction."""

    entry: Callable[[], Creation | Revised]
    made_secrets: MadeSecrets = field(repr=False)


@dataclass
class Step:
    is_new: bool
    changes: dict[str, Change]
    save: Callable[[], MadeSecrets] | BulkSave = field(repr=False)
    warnings: list[str] = field(default_factory=list)
    new_urls: dict[str, str] = field(default_factory=dict)
    """The URLs that this step sets, by field. Their hosts are looked up later, many at a time."""
    place: str = ""
    """The entry's position in the file, for error messages."""

    @property
    def is_needed(self) -> bool:
        return self.is_new or bool(self.changes)


class Section(ABC):
    """One of the file's lists. It reads what is stored once, when it is made."""

    name: ClassVar[str]
    noun: ClassVar[str]
    key: ClassVar[str]
    """The field by which an entry is known."""
    is_key_caseless: ClassVar[bool] = False

    @abstractmethod
    def plan(self, key: str, entry: Entry) -> Step:
        """Check the entry without writing anything, and raise the Problem that saving it would raise."""

    @abstractmethod
    def export(self) -> list[Entry]: ...


def fill_blanks(value: Any, kind: Any) -> Any:
    """YAML reads a blank list or mapping as null. Return `value` with these empty, wherever `kind` takes no null."""
    if get_origin(kind) is list:
        return [] if value is None else value
    members = {} if value is None else value
    if not isinstance(members, dict):
        return value
    if get_origin(kind) is dict:
        return {name: fill_blanks(member, get_args(kind)[1]) for name, member in members.items()}
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        kinds = {name: declared.annotation for name, declared in kind.model_fields.items()}
        return {name: fill_blanks(member, kinds.get(name)) for name, member in members.items()}
    return value


def key_of(row: Partner | Subscription, kind: Kind) -> str:
    """Our own id stands in for a missing external id, so that an export can name everything."""
    return row.external_id or kind.show(row.id)


def by_key(rows: Sequence[Row], kind: Kind) -> dict[str, Row]:
    """Our own id still finds a row that has been given an external id since it was exported."""
    return {kind.show(row.id): row for row in rows} | {key_of(row, kind): row for row in rows}


def compare(old: Entry, new: Entry, names: Iterable[str]) -> dict[str, Change]:
    """`old` is empty for what is to be created."""
    return {name: Change(old.get(name), new[name]) for name in names if old.get(name) != new[name]}
