"""Announcing alerts, with an event for each and with emails.

An alert is announced at the next sweep, unless one of the same kind and subject was announced within
ALERT_INTERVAL_SECONDS. In that case it goes on counting until that time is up, so a flood makes only a few alerts.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from babel.dates import format_datetime
from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import aliased

from app.domain.alerts.models import Alert, AlertKind, Email
from app.domain.alerts.queries import AlertView, show_alert
from app.domain.event_types import codes
from app.domain.events.models import OutboxEntry, Source
from app.domain.operational_events.payloads import AlertPayload, identify
from app.domain.partners.models import Partner
from app.domain.partners.queries import has_had_hidden_fields
from app.domain.subscriptions.models import Subscription
from app.foundation.content import PrivateUrl
from app.foundation.database import db, try_lock
from app.foundation.languages import ENGLISH
from app.foundation.phrases import Phrase, Wording
from app.foundation.settings import get_settings
from app.workflows.maintenance.subscription_events import note_outages

_BATCH = 500
CODES_OF_ALERTS = {
    AlertKind.DELIVERY_DEAD: codes.DELIVERY_DEAD,
    AlertKind.SUBSCRIPTION_DISABLED: codes.SUBSCRIPTION_DISABLED,
    AlertKind.EVENT_REJECTED: codes.EVENT_REJECTED,
    AlertKind.SUBSCRIPTION_UNREADABLE: codes.SUBSCRIPTION_UNREADABLE,
    AlertKind.NOT_PULLED: codes.NOT_PULLED,
    AlertKind.WORK_STALLED: codes.WORK_STALLED,
    AlertKind.RECORDS_MISSED: codes.RECORDS_MISSED,
    AlertKind.CERTIFICATE_EXPIRING: codes.CERTIFICATE_EXPIRING,
    AlertKind.FAULTY_EXPRESSION: codes.FAULTY_EXPRESSION,
}
_ADVICE_TO_SUBSCRIBER = {
    AlertKind.DELIVERY_DEAD: Phrase("advice_on_dead_letters"),
    AlertKind.SUBSCRIPTION_DISABLED: Phrase("advice_on_disabling"),
    AlertKind.NOT_PULLED: Phrase("advice_on_pulling"),
    AlertKind.CERTIFICATE_EXPIRING: Phrase("advice_on_certificate"),
}


def _announced_after(moment: object) -> ColumnElement[bool]:
    earlier = aliased(Alert)
    same = (earlier.kind == Alert.kind) & (earlier.subject == Alert.subject) & (earlier.id != Alert.id)
    return select(earlier.id).where(same, earlier.announced_at > moment).exists()


def _url_of(alert: AlertView) -> str | None:
    return alert.webhook_url and PrivateUrl(alert.webhook_url).in_full()


def _summarize(alert: AlertView, wording: Wording) -> str:
    return replace(wording, shows_content=False).say(alert.summary)


def _describe(alert: AlertView, wording: Wording) -> str:
    facts = {
        "mail_subscriber": alert.subscriber_name,
        "mail_subscription": alert.subscription_id,
        "mail_url": _url_of(alert),
        "mail_last_error": wording.say(alert.last_error),
        "mail_count": alert.count,
    }
    heading = wording.say(Phrase("mail_summary", summary=_summarize(alert, wording)))
    lines = (wording.say(Phrase(code, value=value)) for code, value in facts.items() if value)
    return "\n  ".join([heading, *lines])


def _add_email(recipient: str, subject: str, views: list[AlertView], ending: list[str], wording: Wording) -> None:
    def write(wording: Wording) -> str:
        return "\n\n".join([*(_describe(view, wording) for view in views), *ending]) + "\n"

    body = write(replace(wording, shows_content=False))
    db.session.add(Email(recipient=recipient, subject=subject, body=body, body_with_quotes=write(wording)))


def _write_time(moment: datetime, language: str) -> str:
    """A mail names the time zone, since it is read far from any page that would."""
    return format_datetime(moment, "long", get_settings().webhook_timezone, locale=language)


def _wording_for_subscriber(partner: Partner | None) -> Wording:
    language = partner.locale if partner else ENGLISH
    return Wording(
        shows_content=not has_had_hidden_fields(partner.id if partner else None),
        variants=("partner", "page"),
        write_time=partial(_write_time, language=language),
        language=language,
        vocabulary=get_settings().vocabulary(for_partner=True),
    )


def _email_subscriber(alert: Alert, view: AlertView) -> None:
    subscription = db.session.get(Subscription, alert.subscription_id) if alert.subscription_id else None
    if subscription is None or subscription.deleted_at or view.kind not in _ADVICE_TO_SUBSCRIBER:
        return
    partner = db.session.get(Partner, subscription.partner_id) if subscription.partner_id else None
    recipient = subscription.snapshot.contact_email or (partner.contact_email if partner else None)
    if not recipient:
        return
    if alert.kind == AlertKind.DELIVERY_DEAD:
        # A subscriber is told of the first dead letter of an outage, and of scattered ones at most once a day.
        since = func.least(subscription.lane.failing_since, func.now() - timedelta(days=1))
        if db.session.scalar(select(_announced_after(since)).where(Alert.id == alert.id)):
            return
    wording = _wording_for_subscriber(partner)
    advice = wording.say(_ADVICE_TO_SUBSCRIBER[view.kind])
    _add_email(recipient, _summarize(view, wording), [view], [advice], wording)


def _email_operators(views: list[AlertView]) -> None:
    settings = get_settings()
    wording = Wording(shows_content=True, vocabulary=settings.vocabulary(for_partner=False))
    subject = _summarize(views[0], wording) + (f", and {len(views) - 1} more" if len(views) > 1 else "")
    link = [f"{settings.public_url}/console"] if settings.public_url else []
    for recipient in settings.alert_email_to:
        _add_email(recipient, subject, views, link, wording)


def _as_payload(alert: Alert, view: AlertView) -> AlertPayload:
    fields = {}
    if subscription := db.session.get(Subscription, alert.subscription_id) if alert.subscription_id else None:
        partner = db.session.get(Partner, subscription.partner_id) if subscription.partner_id else None
        fields = identify(subscription.id, subscription.snapshot, partner)
    fields |= view.model_dump(exclude={"acknowledged_at", "acknowledged_by"})
    in_words = {"summary": str(view.summary), "webhook_url": _url_of(view), "last_error": view.last_error.in_full()}
    return AlertPayload.model_validate(fields | in_words | {"reason": view.reason or view.last_error_code})


def announce_alerts() -> int:
    if not try_lock("webhook_alerts"):
        return 0
    settings = get_settings()
    recently = func.now() - timedelta(seconds=settings.alert_interval_seconds)
    is_due = (Alert.kind == AlertKind.SUBSCRIPTION_DISABLED) | ~_announced_after(recently)
    due = select(Alert).where(Alert.announced_at.is_(None), is_due).order_by(Alert.id).limit(_BATCH)
    alerts = db.session.scalars(due.with_for_update(skip_locked=True)).all()
    if not alerts:
        db.session.commit()
        return 0
    views = [show_alert(alert) for alert in alerts]
    if settings.alert_smtp_url:
        if unseen := [view for view in views if view.acknowledged_at is None]:
            _email_operators(unseen)
        for alert, view in zip(alerts, views, strict=True):
            _email_subscriber(alert, view)
    for alert in alerts:
        alert.announced_at = func.now()
    for alert, view in zip(alerts, views, strict=True):
        data = _as_payload(alert, view).model_dump_json().encode()
        db.session.add(OutboxEntry(type=CODES_OF_ALERTS[view.kind], data=data, source=Source.ALERT))
    note_outages([alert.id for alert in alerts])
    db.session.commit()
    return len(alerts)
