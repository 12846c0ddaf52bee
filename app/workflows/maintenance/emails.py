"""Sending stored emails. Each is kept and tried again until the mail server has accepted it."""

import logging
from datetime import timedelta
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, parseaddr

from sqlalchemy import delete, func, select, update

from app.domain.alerts.models import Email
from app.foundation import queue
from app.foundation.database import db
from app.foundation.fields import storable
from app.foundation.logs import first_line
from app.foundation.settings import get_settings
from app.wire.outbound.mail import send_mail

log = logging.getLogger(__name__)

_CLAIM = timedelta(minutes=2)
_MAX_WAIT_SECONDS = 600
_PER_TASK = 50
_IS_DUE = Email.next_attempt_at <= func.now()


def request_mailing() -> int:
    """Mail has its own task, so that a mail server which hangs does not hold up the sweep."""
    due = db.session.scalar(select(func.count()).where(_IS_DUE)) or 0
    db.session.commit()
    if due and get_settings().alert_smtp_url:
        queue.send(queue.SEND_EMAILS)
    return due


def _sender_named(name: str) -> str:
    """The default address has our name in it, so it is used only for the operator's own mail."""
    settings = get_settings()
    is_chosen = "alert_email_from" in settings.model_fields_set
    return formataddr((name, parseaddr(settings.alert_email_from)[1] if is_chosen else "webhooks@localhost"))


def _compose(email: Email) -> EmailMessage:
    message, settings = EmailMessage(), get_settings()
    brand = None if email.recipient in settings.alert_email_to else settings.portal_name
    message["From"] = _sender_named(brand) if brand else settings.alert_email_from
    message["To"] = email.recipient
    message["Subject"] = f"[{brand or 'Hooklane'}] " + " ".join(email.subject.split())
    message["Date"] = format_datetime(email.created_at)
    message["Message-ID"] = f"<{email.id:x}@webhooks.invalid>"
    body = email.body_with_quotes or email.body
    message.set_content(body, cte="quoted-printable" if not body.isascii() else None)
    return message


def send_emails() -> int:
    """Sends the emails that are due, and returns how many the mail server accepted."""
    settings, sent = get_settings(), 0
    first = select(Email.id).where(_IS_DUE).order_by(Email.next_attempt_at).limit(1).with_for_update(skip_locked=True)
    claim = update(Email).where(Email.id == first.scalar_subquery()).values(next_attempt_at=func.now() + _CLAIM)
    for _ in range(_PER_TASK):
        email = db.session.scalar(claim.returning(Email), execution_options={"synchronize_session": False})
        db.session.commit()
        if email is None or settings.alert_smtp_url is None:
            break
        try:
            send_mail(_compose(email), email.recipient, settings.alert_smtp_url, settings.webhook_ca_file)
        except Exception as error:  # The address parser raises many types. One email must not stop the rest.
            log.warning("The mail server did not take an alert, which is kept: %s", first_line(error))
            wait = min(settings.webhook_sweep_seconds * 1.5 ** min(email.failures, 30), _MAX_WAIT_SECONDS)
            email.failures, email.error = email.failures + 1, storable(first_line(error))
            email.next_attempt_at = func.now() + timedelta(seconds=wait)
        else:
            db.session.execute(delete(Email).where(Email.id == email.id))
            sent += 1
        db.session.commit()
    return sent
