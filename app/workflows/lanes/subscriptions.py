"""A leased subscription, opened for sending."""

from collections.abc import Sequence

from app.domain.deliveries.messages import Route
from app.domain.deliveries.retry_rules import probe_wait
from app.domain.grants.hidden_fields import HiddenFields, hidden_fields
from app.domain.subscriptions.decryption import OpenVersion, Unreadable, open_secrets
from app.foundation.phrases import Phrase
from app.foundation.statements import run_alone
from app.wire.destinations.webhook.authentication import Authentication
from app.wire.destinations.webhook.judging import SuccessRule
from app.wire.destinations.webhook.sending import Endpoint
from app.wire.outbound.urls import locate, origin_of
from app.wire.protocols.base import Secret
from app.workflows.lanes.authentication import authentication_for
from app.workflows.lanes.rows import LeaseRow
from app.workflows.lanes.scheduling.values import Limits
from app.workflows.lanes.statements import SQL


class Destination:
    """A route, with the values that every send on it would otherwise compute again."""

    def __init__(self, route: Route) -> None:
        self.route, self.url = route, route.version.snapshot.webhook_url
        self.origin, self.is_exempt = locate(self.url)[0], route.version.snapshot.is_exempt
        self.endpoint: Endpoint | None = None


class OpenSubscription:
    """A subscription with its secrets decrypted. It raises Unreadable if this or an earlier version is damaged."""

    def __init__(self, lease: LeaseRow, now: float) -> None:
        if lease.version is None:
            raise Unreadable(Phrase("version_missing"))
        self._current = OpenVersion.open(lease.version_id, **lease.version)
        self._secrets = open_secrets(lease.secret_encrypted)
        self._overlap_until = now + (lease.overlap_left or 0)
        self._rotated_version_id: int = lease.rotated_version_id or 0
        self._destinations: dict[int, Destination] = {}
        self._authentications: dict[str, Authentication] = {}
        self._hidden_paths = lease.hidden_fields or []
        self.id: int = lease.id
        self.snapshot = self._current.snapshot
        self.retargeted_version_id: int = lease.retargeted_version_id or 0

    def limits(self) -> Limits:
        snapshot = self.snapshot
        between_probes = probe_wait(snapshot) if snapshot.circuit_breaker else None
        return Limits(snapshot.max_concurrency, snapshot.rate_limit, snapshot.ordered, between_probes)

    def hidden_in_send(self, also_hidden: list[str] | None) -> HiddenFields | None:
        """Return what a send must leave out of its event, or None if it sends the whole event."""
        if not self._hidden_paths and not also_hidden:
            return None
        return hidden_fields([*self._hidden_paths, *(also_hidden or ())])

    def secrets(self, now: float) -> Sequence[Secret]:
        return self._secrets if now < self._overlap_until else self._secrets[:1]

    def endpoint(self, destination: Destination, notify_url: str | None) -> Endpoint:
        """Return where and how a delivery's webhook goes. A callback may have a `notify_url` of its own."""
        if notify_url:
            return self._build_endpoint(destination.route, notify_url, is_exempt=True)
        if destination.endpoint is None:
            destination.endpoint = self._build_endpoint(destination.route, destination.url, destination.is_exempt)
        return destination.endpoint

    def _build_endpoint(self, route: Route, url: str, is_exempt: bool) -> Endpoint:
        origin = origin_of(url)
        if origin not in self._authentications:
            self._authentications[origin] = authentication_for(origin, self.id, self._current.credentials)
        return Endpoint(
            url=url,
            is_exempt=is_exempt,
            protocol=route.protocol,
            success_rule=self._success_rule(route),
            custom_headers=route.version.credentials.headers_for(origin),
            authentication=self._authentications[origin],
            timeout_seconds=self.snapshot.timeout(route.protocol.name) / 1000,
            signing_keys=[secret.shared for secret in self._secrets]
            + [route.options[name] for name in route.protocol.key_names],
        )

    def _success_rule(self, route: Route) -> SuccessRule:
        """A corrected rule applies to waiting deliveries too. But it describes the current URL, not an earlier one."""
        kept = route.version.snapshot
        settings = self.snapshot if kept.webhook_url == self.snapshot.webhook_url else kept
        return SuccessRule(settings.success_statuses, settings.success_when)

    def destination(self, version_id: int) -> Destination:
        """An earlier version is read from the database when it is first needed."""
        if version_id not in self._destinations:
            version = self._open(version_id)
            takes_later_keys = self._rotated_version_id > version_id and version.credentials.keys
            rotated = self._open(self._rotated_version_id) if takes_later_keys else None
            self._destinations[version_id] = Destination(Route.of(version, rotated))
        return self._destinations[version_id]

    def _open(self, version_id: int) -> OpenVersion:
        if version_id == self._current.id:
            return self._current
        try:
            (row,) = run_alone(SQL["read_version"], id=version_id)
            return OpenVersion.open(row.id, row.settings, row.credentials_encrypted)
        except (Unreadable, ValueError):
            raise Unreadable(Phrase("earlier_settings_damaged")) from None
