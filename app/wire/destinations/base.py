"""What a type of destination declares, what it is given to send, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict

from app.wire.destinations.outcomes import Outcome
from app.wire.outbound.client import Client
from app.wire.outbound.guard import Guard
from app.wire.protocols.base import Message, Protocol


class Options(BaseModel):
    """The members of a subscription's `destination`, besides `type`.

    A form shows a field's `title` as its label, and its `description` as its help. A secret is a plain `str`.
    """

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, hide_input_in_errors=True)


class Batching(Enum):
    """Whether a type takes a subscription's `batch`."""

    NEVER = auto()
    OPTIONAL = auto()
    ALWAYS = auto()


@dataclass(slots=True, repr=False, eq=False)
class Target:
    """Where deliveries go, and how. It is built once, and serves many sends."""

    options: Mapping[str, Any]
    """The destination's options, including the secret ones."""
    protocol: Protocol
    timeout_seconds: float
    """This one timeout covers a whole call of `Sender.send`."""
    secret_spellings: list[str]
    """Every form in which the destination might echo a secret, which the log must not keep."""


@dataclass(slots=True)
class Parcel:
    """One delivery, ready to be sent."""

    message: Message
    idempotency_key: str
    traceparent: str | None
    partition_key: str | None = None
    """The ordering key, or a lasting hash of that key if the partner's grant hides it."""
    revision: int = 0
    """This changes when a finished delivery is sent again, and stays the same through its retries."""


@dataclass(slots=True)
class Shipment:
    """The deliveries that a sender is given at once."""

    parcels: Sequence[Parcel]
    written_at: list[float]
    """The sender may append the monotonic time at which the shipment went out, for an exact rate limit."""
    batch_id: str | None = None
    """Set for a batch, which is delivered whole or not at all.

    Only a batch can hold two deliveries of one ordered key. They are then in order.
    """
    members: Sequence[bytes] = ()
    """For a batch, each parcel as the JSON of `batches.encode_member`."""

    def release_content(self) -> None:
        """A sender that has built its request may call this, so that large events are not held in memory twice."""
        self.parcels, self.members = (), ()


class Network(NamedTuple):
    """What a worker lends to its senders."""

    client: Client
    guard: Guard


T = TypeVar("T", bound=Target)


class Sender(ABC, Generic[T]):
    """A worker has one sender of each type. It owns that type's connections, and many greenlets call it at once."""

    @abstractmethod
    def send(self, target: T, shipment: Shipment) -> Sequence[Outcome]:
        """Try once, within the target's timeout, and return an outcome for each parcel, in their order."""

    def close_idle(self) -> None:
        """Close the connections that have not been used lately. The worker's loop calls this, so it must not wait."""


class Destination(ABC):
    """A type of destination. Every process imports it, so a large library is imported in `open_sender`."""

    name: ClassVar[str]
    title: ClassVar[str]
    """The type's name in pages."""
    options: ClassVar[type[Options]] = Options
    secret_names: ClassVar[tuple[str, ...]] = ()
    """These options are stored encrypted and shown masked. They never follow a change of `origin`."""
    address_names: ClassVar[tuple[str, ...]] = ()
    """These options say where deliveries go. A waiting delivery keeps them, with the rest as last set for them."""
    url_names: ClassVar[tuple[str, ...]] = ()
    """These options are URLs. They must pass the address guard, and an export masks their paths."""
    multiline_names: ClassVar[tuple[str, ...]] = ()
    """A form asks for these options in a text area."""
    is_for_partners: ClassVar[bool] = False
    """Whether a partner or an integrator may make and change a subscription of this type."""
    is_pulled: ClassVar[bool] = False
    """Whether the partner fetches the deliveries, so that no worker sends them."""
    batching: ClassVar[Batching] = Batching.NEVER
    max_parcels: ClassVar[int] = 1
    """The most deliveries in a shipment that is not a batch. Each of them succeeds or fails by itself."""
    max_body_bytes: ClassVar[int | None] = None
    """A delivery with a larger body becomes a dead letter, and never reaches the sender."""

    def address(self, options: Mapping[str, Any]) -> str | None:
        """Return where deliveries go, without any secret. Two subscriptions with one address are duplicates."""
        return None

    def origin(self, options: Mapping[str, Any]) -> str:
        """Return the server that is sent to. Subscriptions with one origin share a part of a worker's budgets."""
        return self.name

    def urls(self, options: Mapping[str, Any]) -> dict[str, str]:
        """Return the URLs that must pass the address guard when they are saved, by the name of their option."""
        return {name: options[name] for name in self.url_names if options.get(name)}

    def exposes_secrets(self, old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
        """Return whether a change of options would send the stored secrets to their server with less protection."""
        return False

    def check_keeps_order(self, options: Mapping[str, Any]) -> None:
        """Raise Invalid if this destination may reorder what it is sent, which `ordered` could not prevent."""
        return

    @abstractmethod
    def open_sender(self, network: Network) -> Sender[Any]:
        """A worker calls this once, before its first send to this type."""
