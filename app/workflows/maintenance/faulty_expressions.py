"""Raising an alert for each stored expression that would be refused if it were saved today.

An earlier release accepted a filter such as `data.status == "paid"`, which drops every paid order. Only a person can
say what was meant, so the expression stays as it is.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sqlalchemy import select

from app.domain.alerts.models import Alert, AlertKind
from app.domain.alerts.writes import raise_alert
from app.domain.events.expressions import CHECKS
from app.domain.operations.schedule import take_if_due
from app.domain.partners.models import Partner
from app.domain.sources.inputs import EXPRESSION_CHECKS
from app.domain.sources.models import KafkaSource
from app.domain.subscriptions.failed_filters import digest_of, still_failing
from app.domain.subscriptions.models import Subscription, SubscriptionVersion
from app.foundation.database import db
from app.foundation.expressions import ExpressionError
from app.foundation.ids import Kind
from app.foundation.phrases import Phrase
from app.foundation.runtime import let_others_run
from app.foundation.statements import run_in_session
from app.workflows.maintenance.resolved_alerts import close_alerts_except

_SECONDS_BETWEEN_CHECKS = 3600


class _StoredExpression(NamedTuple):
    owner_kind: Kind
    owner_id: int
    owner_name: str
    field: str
    text: str
    check: Callable[[str], str]

    @property
    def alert_subject(self) -> str:
        """The subject includes the text's hash, so that each mistake raises one alert."""
        return f"{self.owner_kind.show(self.owner_id)} {self.field} {digest_of(self.text)}"


def _read_expressions() -> Iterator[_StoredExpression]:
    subscriptions = (
        select(Subscription.id, Subscription.subscriber_name)
        .join(SubscriptionVersion, SubscriptionVersion.id == Subscription.version_id)
        .where(Subscription.deleted_at.is_(None))
    )
    partners = select(Partner.id, Partner.name).where(Partner.deleted_at.is_(None))
    sources = select(KafkaSource.id, KafkaSource.name)
    default_transform = Partner.endpoint_defaults["transform"].astext
    places = [
        *(
            (Kind.SUBSCRIPTION, subscriptions, field, SubscriptionVersion.settings[field].astext, check)
            for field, check in CHECKS.items()
        ),
        (Kind.PARTNER, partners, "filter", Partner.filter, CHECKS["filter"]),
        (Kind.PARTNER, partners, "endpoint_defaults.transform", default_transform, CHECKS["transform"]),
        *(
            (Kind.KAFKA_SOURCE, sources, field, getattr(KafkaSource, field), check)
            for field, check in EXPRESSION_CHECKS.items()
        ),
    ]
    for kind, owners, field, column, check in places:
        for number, name, text in db.session.execute(owners.add_columns(column).where(column != "")).all():
            yield _StoredExpression(kind, number, name, field, text, check)


def _find_fault(expression: _StoredExpression) -> Phrase | None:
    let_others_run()
    try:
        expression.check(expression.text)
    except ExpressionError as error:
        return error.phrase
    return None


def _raise_alert(expression: _StoredExpression, fault: Phrase) -> None:
    owner_id, name = expression.owner_kind.show(expression.owner_id), expression.owner_name
    error = Phrase("stored_expression_faulty", field=expression.field, name=name, id=owner_id, cause=fault)
    is_subscription = expression.owner_kind == Kind.SUBSCRIPTION
    about = {"subscription_id": expression.owner_id, "subscriber_name": name} if is_subscription else {}
    raise_alert(run_in_session, AlertKind.FAULTY_EXPRESSION, expression.alert_subject, error, 1, **about)


def alert_of_faulty_expressions() -> int:
    """Check at the first sweep, and then hourly. Return how many alerts were raised."""
    if not take_if_due("expressions", _SECONDS_BETWEEN_CHECKS):
        return 0
    reported = set(db.session.scalars(select(Alert.subject).where(Alert.kind == AlertKind.FAULTY_EXPRESSION)))
    stored = {expression.alert_subject: expression for expression in _read_expressions()}
    texts = [expression.text for expression in stored.values()]
    close_alerts_except(AlertKind.FAULTY_EXPRESSION, (reported & stored.keys()) | still_failing(reported, texts))
    expressions = [expression for subject, expression in stored.items() if subject not in reported]
    db.session.commit()
    faults = [(expression, fault) for expression in expressions if (fault := _find_fault(expression))]
    for expression, fault in faults:
        _raise_alert(expression, fault)
    return len(faults)
