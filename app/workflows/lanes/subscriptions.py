"""A leased subscription, opened for sending."""

import hmac
from collections.abc import Hashable, Sequence

from app.domain.deliveries.messages import Route
from app.domain.deliveries.retry_rules import probe_wait
from app.domain.grants.hidden_fields import HiddenFields, hidden_fields
from app.domain.subscriptions.addresses import last_version_at_address_of
from app.domain.subscriptions.decryption import OpenVersion, Unreadable, open_secrets
from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.phrases import Phrase
from app.foundation.statements import run_alone
from app.wire.destinations import WEBHOOK
from app.wire.destinations.base import Target
from app.wire.destinations.webhook.authentication import Authentication
from app.wire.destinations.webhook.judging import SuccessRule
from app.wire.destinations.webhook.sending import Endpoint
from app.wire.outbound.echoes import spellings
from app.wire.outbound.urls import locate, origin_of
from app.wire.protocols.base import Secret
from app.workflows.lanes.authentication import authentication_for
from app.workflows.lanes.rows import LeaseRow
from app.workflows.lanes.scheduling.values import Grouping, Limits
from app.workflows.lanes.statements import SQL

_MAX_SHIPMENT_BYTES = 2**20
_MAX_NOTIFY_URLS = 256


def _grouping_of(snapshot: Snapshot, rate_limit: float | None) -> Grouping | None:
    """A rate limit counts a batch as one request. Outside a batch it counts each message, so these then go singly."""
    if batch := snapshot.batch:
        return Grouping(int(batch["max_events"]), int(batch["max_bytes"]), batch["max_wait_seconds"], is_batch=True)
    max_parcels = snapshot.destination_type.max_parcels
    return Grouping(max_parcels, _MAX_SHIPMENT_BYTES) if max_parcels > 1 and rate_limit is None else None


class OpenDestination:
    """One address of one version, with the values that every send to it would otherwise compute again."""

    def __init__(self, route: Route, target: Target, grouping: Grouping | None) -> None:
        self.route, self.target, self.grouping = route, target, grouping
        self.kind = route.version.snapshot.destination_type
        self.usual_address = route.version.snapshot.address
        self.address: str | None
        self.origin: Hashable
        if isinstance(target, Endpoint):
            self.address, self.origin = target.url, locate(target.url)[0]
            self.uses_tls = target.url.startswith("https:")
        else:
            self.address, self.origin = self.kind.address(target.options), self.kind.origin(target.options)
            self.uses_tls = False  # Only our own transport opens a connection for each send in flight.
        self.key = route.version.snapshot.destination_key if self.address == self.usual_address else self.address
        """Unlike the address, this tells apart two chats that share a URL."""

    @property
    def takes_notify_url(self) -> bool:
        """Only a webhook goes to a callback's own URL. A chat's token goes only to the URL that it was set for."""
        return self.kind is WEBHOOK and not self.route.version.snapshot.is_chat


class OpenSubscription:
    """A subscription with its secrets decrypted. It raises Unreadable if this or an earlier version is damaged."""

    def __init__(self, lease: LeaseRow, now: float) -> None:
        if lease.version is None:
            raise Unreadable(Phrase("version_missing"))
        self._current = OpenVersion.open(lease.version_id, **lease.version)
        self._secrets = open_secrets(lease.secret_encrypted)
        self._overlap_until = now + (lease.overlap_left or 0)
        self._rotated_version_id: int = lease.rotated_version_id or 0
        self._destinations: dict[int, OpenDestination] = {}
        self._callback_destinations: dict[tuple[int, str, bool], OpenDestination] = {}
        self._authentications: dict[str, Authentication] = {}
        self._hidden_paths = lease.hidden_fields or []
        self._hash_key = b""
        self.id: int = lease.id
        self.snapshot = self._current.snapshot
        self.destination_key = self.snapshot.destination_key
        self.retargeted_version_id: int = lease.retargeted_version_id or 0

    def limits(self) -> Limits:
        snapshot = self.snapshot
        between_probes = probe_wait(snapshot) if snapshot.circuit_breaker else None
        grouping = _grouping_of(snapshot, snapshot.rate)
        group_size = grouping.max_jobs if grouping else 1
        return Limits(snapshot.max_concurrency, snapshot.rate, snapshot.ordered, between_probes, group_size)

    def hidden_in_send(self, also_hidden: list[str] | None) -> HiddenFields | None:
        """Return what a send must leave out of its event, or None if it sends the whole event."""
        if not self._hidden_paths and not also_hidden:
            return None
        return hidden_fields([*self._hidden_paths, *(also_hidden or ())])

    def secrets(self, now: float) -> Sequence[Secret]:
        return self._secrets if now < self._overlap_until else self._secrets[:1]

    def disguise(self, ordering_key: str) -> str | None:
        """Return a lasting stand-in for a hidden ordering key, by which a queue can still keep the key's order."""
        if not self._hash_key:
            return None
        return hmac.digest(self._hash_key, f"ordering key:{self.id}:{ordering_key}".encode(), "sha256")[:16].hex()

    def destination(self, version_id: int) -> OpenDestination:
        """Return where a delivery of this version goes. An earlier version is read when it is first needed."""
        if version_id not in self._destinations:
            self._destinations[version_id] = self._open_destination(version_id)
        return self._destinations[version_id]

    def callback_destination(self, version_id: int, notify_url: str, *, is_exempt: bool) -> OpenDestination:
        usual, key = self.destination(version_id), (version_id, notify_url, is_exempt)
        if not usual.takes_notify_url:
            return usual
        if key not in self._callback_destinations:
            if len(self._callback_destinations) >= _MAX_NOTIFY_URLS:
                self._callback_destinations.clear()
            endpoint = self._build_endpoint(usual.route, notify_url, is_exempt)
            grouping = _grouping_of(usual.route.version.snapshot, self.snapshot.rate)
            self._callback_destinations[key] = OpenDestination(usual.route, endpoint, grouping)
        return self._callback_destinations[key]

    def _open_destination(self, version_id: int) -> OpenDestination:
        version = self._open(version_id)
        kept = version.snapshot
        if kept.destination_type is not self.snapshot.destination_type:  # Nothing goes to a type that was left.
            return self.destination(self._current.id)
        takes_later_keys = self._rotated_version_id > version_id and version.credentials.keys
        route = Route.of(version, self._open(self._rotated_version_id) if takes_later_keys else None)
        if kept.destination_type is WEBHOOK:
            target: Target = self._build_endpoint(route, kept.webhook_url, kept.is_exempt)
        else:
            self._hash_key = self._hash_key or bytes(run_alone(SQL["read_hash_key"])[0].fingerprint_key)
            target = self._build_target(route)
        return OpenDestination(route, target, _grouping_of(kept, self.snapshot.rate))

    def _build_target(self, route: Route) -> Target:
        """A waiting delivery uses the last credentials that were set for its own address, and never another's."""
        kind, latest = self.snapshot.destination_type, self._current
        if route.version.snapshot.address != self.snapshot.address:
            latest = self._open(last_version_at_address_of(route.version, self.id))
        kept = route.version.snapshot.destination
        options = latest.destination_options() | {name: kept[name] for name in kind.address_names}
        secrets = [str(options[name]) for name in kind.secret_names if options[name]]
        return Target(options, route.protocol, self._timeout_seconds(route), spellings(*secrets))

    def _build_endpoint(self, route: Route, url: str, is_exempt: bool) -> Endpoint:
        origin = origin_of(url)
        if origin not in self._authentications:
            self._authentications[origin] = authentication_for(origin, self.id, self._current.credentials)
        keys = [secret.shared for secret in self._secrets] + [
            route.options[name] or "" for name in route.protocol.key_names
        ]
        return Endpoint(
            options={},
            protocol=route.protocol,
            timeout_seconds=self._timeout_seconds(route),
            secret_spellings=keys,
            url=url,
            is_exempt=is_exempt,
            success_rule=self._success_rule(route),
            custom_headers=route.version.credentials.headers_for(origin),
            authentication=self._authentications[origin],
        )

    def _timeout_seconds(self, route: Route) -> float:
        return self.snapshot.timeout(route.protocol.name) / 1000

    def _success_rule(self, route: Route) -> SuccessRule:
        """A corrected rule applies to waiting deliveries too. But it describes the current URL, not an earlier one."""
        kept = route.version.snapshot
        settings = self.snapshot if kept.webhook_url == self.snapshot.webhook_url else kept
        return SuccessRule(settings.success_statuses, settings.success_when)

    def _open(self, version_id: int) -> OpenVersion:
        if version_id == self._current.id:
            return self._current
        try:
            (row,) = run_alone(SQL["read_version"], id=version_id)
            return OpenVersion.open(row.id, row.settings, row.credentials_encrypted)
        except (Unreadable, ValueError):
            raise Unreadable(Phrase("earlier_settings_damaged")) from None
