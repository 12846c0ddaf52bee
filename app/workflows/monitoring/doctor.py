"""Checking an installation from end to end, and saying what to fix."""

import logging
import socket
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from kafka.errors import KafkaError
from redis import RedisError
from sqlalchemy import func, select

from app.domain.alerts.models import AlertKind, Email
from app.domain.alerts.queries import unacknowledged
from app.domain.partners.store_bypasses import find_store_bypasses
from app.domain.sources.models import BUILT_IN_ID
from app.domain.sources.routing import BUILT_IN_NAME, SourceRules, read_sources
from app.domain.subscriptions.decryption import find_problem
from app.domain.subscriptions.models import Subscription
from app.domain.subscriptions.queries import key_names_in_use
from app.errors import SetupError
from app.foundation import redis_client, vault
from app.foundation.database import DATABASE_UNAVAILABLE, background_app, db
from app.foundation.ids import Kind
from app.foundation.logs import first_line
from app.foundation.settings import get_settings
from app.foundation.statements import run_alone
from app.wire.broker.connections import Refused
from app.wire.records import built_in_layout
from app.workflows import startup
from app.workflows.monitoring.heartbeats import PARTS, health_of
from app.workflows.monitoring.kafka_lag import measure_lag
from app.workflows.monitoring.readiness import check_disk
from app.workflows.monitoring.replication import check_replication
from app.workflows.monitoring.stalls import find_stalls
from app.workflows.monitoring.status import read_status

_WORRYING_LAG = 100_000
_WORRYING_SECONDS = 300
_MAX_NAMED = 10


class Check(NamedTuple):
    name: str
    is_ok: bool
    message: str


def _settings() -> str:
    settings = get_settings()
    settings.require("service_token", "the API")
    if settings.alert_email_to:
        settings.require("alert_smtp_url", "ALERT_EMAIL_TO")
    if settings.oidc_issuer:
        settings.require("oidc_client_id", "single sign-on")
        if not (settings.oidc_admin_groups or settings.oidc_support_groups or settings.oidc_viewer_groups):
            raise SetupError("Single sign-on would refuse everyone; set OIDC_ADMIN_GROUPS.")
    return "valid"


def _schema() -> str:
    startup.check_pooling()
    startup.check_schema()
    return "up to date"


def _disk() -> str:
    check_disk()
    return "PostgreSQL has room"


def _key() -> str:
    startup.check_key()
    if set(filter(vault.has_key, key_names_in_use())) - {vault.current_key_name()}:
        return "some secrets are still under an old key; run: hooklane rekey"
    return "opens the stored secrets"


def _redis() -> str:
    try:
        redis_client.ping()
    except RedisError as error:
        raise SetupError(f"Start Redis, or correct REDIS_URL: {redis_client.describe_failure(error)}") from None
    return "answers"


def _kafka(has_schema: bool) -> str:
    settings = get_settings()
    if not settings.kafka_bootstrap_servers:
        return "not used: KAFKA_BOOTSTRAP_SERVERS is not set"
    sources = read_sources(run_alone) if has_schema else [SourceRules(BUILT_IN_ID, BUILT_IN_NAME, built_in_layout())]
    try:
        topics, lag = measure_lag(sources)
    except Refused as error:
        raise SetupError(str(error)) from None
    except KafkaError as error:
        raise SetupError(f"Start Kafka, or correct the KAFKA_ settings: {first_line(error)}") from None
    patterns = "KAFKA_TOPIC_PATTERN or a source" if len(sources) > 1 else "KAFKA_TOPIC_PATTERN"
    message = f"{topics} topics match {patterns}; the lag is {lag:,} records"
    if lag > _WORRYING_LAG:
        raise SetupError(f"{message}. If it does not fall, run more bridges.")
    return message


def _topics() -> str:
    if held := health_of("bridge").held_topics:
        more = f" {len(held) - _MAX_NAMED:,} more topics wait." if len(held) > _MAX_NAMED else ""
        raise SetupError(" ".join(map(str, held[:_MAX_NAMED])) + more)
    if missed := unacknowledged(AlertKind.RECORDS_MISSED, _MAX_NAMED):
        named = "; ".join(str(alert.summary) for alert in missed)
        raise SetupError(f"{named}. Have them sent again, lengthen Kafka's retention, and acknowledge the alerts.")
    return "none is held, and no records were missed"


def _part(part: str, host: str | None = None) -> str:
    if part == "bridge" and not get_settings().kafka_bootstrap_servers:
        return "not needed"
    health = health_of(part, host)
    if not health.is_alive:
        seen = f" since {health.last_seen_at:%Y-%m-%d %H:%M:%S} UTC" if health.last_seen_at else ""
        raise SetupError(f"No heartbeat{seen}; start one: hooklane {part}")
    if health.error:
        raise SetupError(f"Running, but held up: {health.error}")
    return f"{health.instances} alive"


def _backlog() -> str:
    status = read_status()
    message = f"{status.backlog:,} unfinished; the most overdue by {status.oldest_due_seconds:.0f} s"
    if status.oldest_due_seconds > _WORRYING_SECONDS:
        raise SetupError(f"{message}. Look for a slow subscriber, or run more workers.")
    return message


def _progress() -> str:
    if stalls := find_stalls():
        raise SetupError(" ".join(f"No progress on {s.work} for {s.seconds:.0f} s. {s.cause}" for s in stalls))
    return "nothing has stalled"


def _subscriptions() -> str:
    rows = db.session.scalars(select(Subscription).where(Subscription.is_on).execution_options(yield_per=1000))
    problems = {row.id: problem for row in rows if (problem := find_problem(row))}
    if problems:
        named = (f"{Kind.SUBSCRIPTION.show(number)}: {problems[number]}" for number in sorted(problems)[:_MAX_NAMED])
        raise SetupError(f"{len(problems):,} subscriptions cannot be read. {' '.join(named)}")
    return "every subscription can be read"


def _grants() -> str:
    lines = [
        f"{endpoint.public_id} of {Kind.PARTNER.show(endpoint.partner_id or 0)} receives every store, "
        f"although {limited.public_id} was limited to {limited.store_id}."
        for endpoint, limited in find_store_bypasses()
    ]
    if lines:
        raise SetupError(f"{' '.join(lines)} Set each partner's stores, or limit or delete the endpoint.")
    return "no partner's endpoint gets around a store"


def _mail() -> str:
    stuck, error = db.session.execute(select(func.count(), func.max(Email.error)).where(Email.failures > 0)).one()
    if stuck:
        raise SetupError(f"{stuck} emails wait; check ALERT_SMTP_URL: {error}")
    return "none waiting" if get_settings().alert_smtp_url else "not used: ALERT_SMTP_URL is not set"


def _run(name: str, check: Callable[[], str]) -> Check:
    try:
        with background_app().app_context():
            return Check(name, True, check())
    except SetupError as error:
        return Check(name, False, str(error))
    except DATABASE_UNAVAILABLE as error:
        return Check(name, False, str(startup.unreachable(error)))


def examine(only_part: str | None = None) -> Iterator[Check]:
    """Runs every check. If `only_part` is given, it checks only whether that part is alive on this host."""
    logging.getLogger("kafka").setLevel(logging.CRITICAL)
    if only_part:
        yield _run(only_part, partial(_part, only_part, socket.gethostname()))
        return
    yield _run("settings", _settings)
    yield (schema := _run("schema", _schema))
    yield _run("redis", _redis)
    yield _run("kafka", partial(_kafka, schema.is_ok))
    if schema.is_ok:
        yield _run("disk", _disk)
        yield _run("tables", check_replication)
        yield _run("key", _key)
        yield from (_run(part, partial(_part, part)) for part in PARTS)
        yield _run("topics", _topics)
        yield _run("backlog", _backlog)
        yield _run("progress", _progress)
        yield _run("lanes", _subscriptions)
        yield _run("grants", _grants)
        yield _run("mail", _mail)
