"""Alerts: stored, emailed through a real SMTP server, and sent as events."""

import json
import re
from contextlib import closing

import pytest

from app.foundation.ids import Kind
from tests.conftest import QUICK
from tests.support.mail import MailServer
from tests.support.site import SUBSCRIPTIONS
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def mail():
    with closing(MailServer()) as server:
        server.goodbye = "421 Shutting down"  # Yet no email may come twice.
        server.start()
        yield server


@pytest.fixture(scope="module")
def site(servers, mail):
    settings = {
        "ALERT_SMTP_URL": f"smtp://127.0.0.1:{mail.port.number}",
        "ALERT_EMAIL_TO": 'broken@, "Дежурные, ночь" <ops@example.com>',
        "ALERT_EMAIL_FROM": "Оповещения <hooklane@example.com>",
        "WEBHOOK_DISABLE_AFTER_HOURS": str(40 / 3600),
        "WEBHOOK_SWEEP_SECONDS": "0.5",
    }
    with closing(servers.new_site(**QUICK | settings)) as site:
        site.start("web", "worker", "beat")
        yield site


@pytest.fixture
def watcher(site, new_receiver):
    """A receiver of every alert."""
    receiver = new_receiver()
    codes = ["webhook.delivery.dead", "webhook.subscription.disabled", "webhook.event.rejected"]
    subscription = site.subscribe(receiver, franchise_id=None, events=codes)
    yield receiver
    site.call("DELETE", f"{SUBSCRIPTIONS}/{subscription['id']}")


def alerts(site, subscription):
    return site.get("/internal/alerts", subscription_id=subscription["id"])["data"]


def told(watcher, code):
    return wait_for(lambda: [request.data for request in watcher.requests if request.json["type"] == code])[0]


def test_a_dead_letter_is_stored_emailed_and_sent_to_those_who_name_it(site, mail, watcher, new_receiver):
    everything = site.subscribe(new_receiver(), franchise_id="*", events=["*", "webhook.*"])
    failing = new_receiver(500)
    subscription = site.subscribe(
        failing, subscriber_name="北京店\nBcc: x@example.com", contact_email="own@example.com"
    )
    site.publish(subscription)
    facts = {
        "subscriber_name": subscription["subscriber_name"],
        "webhook_url": failing.url,
        "last_error": "HTTP 500",
        "count": 1,
    }
    assert facts.items() <= told(watcher, "webhook.delivery.dead").items()
    (alert,) = alerts(site, subscription)
    assert facts.items() <= alert.items()
    for address in ("ops@example.com", "own@example.com"):
        (message,) = wait_for(lambda: mail.to(address, failing.url))  # noqa: B023
        assert ("北京店" in message["Subject"], message["Bcc"], "HTTP 500" in message.get_content()) == (
            True,
            None,
            True,
        )
    assert [delivery["event_type"] for delivery in site.deliveries(everything)] == ["order.paid"]
    site.call("DELETE", f"{SUBSCRIPTIONS}/{everything['id']}")
    assert site.post(f"/internal/alerts/{alert['id']}/acknowledge")["acknowledged_by"] == "api"


def test_a_partners_contact_is_told_of_an_endpoint_that_has_none_of_its_own(site, mail, new_receiver):
    partner, failing = site.add_partner(contact_email="partner@example.com"), new_receiver(500)
    endpoint = site.subscribe(failing, partner_id=partner["id"], franchise_id=partner["franchise_ids"][0])
    site.publish(endpoint)
    (message,) = wait_for(lambda: mail.to("partner@example.com", failing.url))
    assert "/console" not in message.get_content()


def test_rejected_events_raise_an_alert_and_nobody_else_can_publish_one(site, mail, watcher):
    site.post("/internal/events", {"type": "webhook.delivery.dead", "data": {}}, expect=422)
    assert told(watcher, "webhook.event.rejected")["reason"] == "unregistered_type"
    (message,) = wait_for(lambda: mail.to("ops@example.com", "1 event rejected: "))
    assert message["To"].addresses[0].display_name == "Дежурные, ночь"


@pytest.mark.long
def test_ten_thousand_dead_letters_make_a_few_alerts_and_a_failing_alert_makes_none(site, mail, new_receiver):
    broken_watcher = site.subscribe(new_receiver(500), franchise_id=None, events=["webhook.delivery.dead"])
    closed = new_receiver()
    closed.close()
    subscription = site.subscribe(closed, max_attempts=1, contact_email="flood@example.com")
    site.publish_many(site.event_for(subscription) for _ in range(10_000))
    wait_for(lambda: sum(alert["count"] for alert in alerts(site, subscription)) == 10_000, 120)
    site.call("DELETE", f"{SUBSCRIPTIONS}/{subscription['id']}")
    wait_for(lambda: set(site.counts(broken_watcher)) == {"dead"})
    site.call("DELETE", f"{SUBSCRIPTIONS}/{broken_watcher['id']}")
    site.let_workers_catch_up()
    assert len([alert for alert in alerts(site, subscription) if alert["kind"] == "delivery_dead"]) <= 2
    assert len(mail.to("flood@example.com", "dead letter")) == 1
    assert alerts(site, broken_watcher) == []


def test_a_receiver_that_fails_unbroken_is_disabled_and_told_though_the_mail_server_was_down(
    site, mail, watcher, new_receiver
):
    mail.close()
    receiver = new_receiver(503)
    subscription = site.subscribe(receiver, retry_backoff=["1h"], contact_email="late@example.com")
    path = f"{SUBSCRIPTIONS}/{subscription['id']}"
    site.delivery(site.publish(subscription), state="retrying")
    site.sweep()
    assert site.get(path)["is_active"]
    site.sql(
        "UPDATE webhook_lanes SET failing_since = failing_since - interval '40 s' "
        "WHERE last_error #>> '{params,status}' = '503'"
    )
    site.publish(subscription)
    assert "HTTP 503" in told(watcher, "webhook.subscription.disabled")["last_error"]
    assert (site.get(path)["is_active"], "HTTP 503" in site.get(path)["disabled_reason"]) == (False, True)
    wait_for(lambda: site.sql("SELECT 1 FROM webhook_emails WHERE failures > 0 AND recipient = 'late@example.com'"))
    mail.start()
    assert "disabled" in wait_for(lambda: mail.to("late@example.com"))[0]["Subject"]

    site.publish(subscription)
    receiver.answer = 200
    assert site.change(subscription, is_active=True)["disabled_reason"] is None
    site.act(subscription, "retarget")
    site.act(subscription, "replay", {"include": ["missing"]})
    site.wait_for_counts(subscription, delivered=3)


def test_a_transforms_error_is_emailed_to_the_operator_and_not_to_the_partner(site, mail, receiver):
    subscription = site.subscribe(
        receiver, subscriber_name="Transformed", transform="abs(data.name)", contact_email="shaped@example.com"
    )
    site.publish(subscription, {"name": "text"})
    (to_partner,) = wait_for(lambda: mail.to("shaped@example.com", "dead letter"))
    assert "Last error: The body could not be built. Tell the operator." in to_partner.get_content()
    wait_for(
        lambda: any("The transform failed: abs()" in sent.get_content() for sent in mail.to("ops@example.com", ""))
    )


def test_the_email_to_a_partner_with_hidden_fields_quotes_no_reply(site, mail, new_receiver):
    partner = site.add_partner(hidden_fields=["phone"], contact_email="hiding@example.com")
    echoing = new_receiver((302, b"", {"Location": "/15550104242"}))
    scope = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0]}
    site.publish(site.subscribe(echoing, max_attempts=1, **scope))
    (to_partner,) = wait_for(lambda: mail.to("hiding@example.com", "HTTP 302"))
    assert "15550104242" not in to_partner.get_content()
    assert wait_for(lambda: mail.to("ops@example.com", "15550104242"))


@pytest.mark.parametrize(
    ("locale", "subject", "error", "date"),
    [
        ("ru", "Bakery: 1 недоставленное сообщение", "Последняя ошибка: HTTP 500. Найдите", "31 января 2026"),
        ("zh", "Bakery 有 1 条死信", "最近的错误：HTTP 500。请在", "2026年1月31日"),
    ],
)
def test_a_partner_is_emailed_in_its_language(site, mail, new_receiver, locale, subject, error, date):
    address, failing = f"{locale}@example.com", new_receiver(500)
    partner = site.add_partner(contact_email=address, locale=locale)
    scope = {"partner_id": partner["id"], "franchise_id": partner["franchise_ids"][0]}
    endpoint = site.subscribe(failing, subscriber_name="Bakery", max_attempts=1, **scope)
    site.publish(endpoint)
    (message,) = wait_for(lambda: mail.to(address))
    assert message["Subject"] == f"[Hooklane] {subject}"
    assert error in message.get_content()
    words = re.findall(r"[A-Za-z]{2,}", message.get_content().replace(failing.url, "").replace(endpoint["id"], ""))
    assert set(words) == {"Bakery", "URL", "HTTP"}
    assert "Last error: HTTP 500" in wait_for(lambda: mail.to("ops@example.com", failing.url))[0].get_content()

    expiry = {"field": "client_certificate", "subject": "CN=bakery", "expires_at": "2026-01-31T09:30:00Z"}
    site.sql(
        "INSERT INTO webhook_alerts (kind, subject, subscription_id, subscriber_name, count, last_error) "
        f"VALUES ('certificate_expiring', '{locale}', {Kind.SUBSCRIPTION.require(endpoint['id'])}, 'Bakery', 1, "
        f"'{json.dumps({'code': 'certificate_expires', 'params': expiry})}')"
    )
    assert date in wait_for(lambda: mail.to(address, "CN=bakery"))[0].get_content()
