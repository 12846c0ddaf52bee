"""A subscription's client certificate and CA."""

import json
from datetime import UTC, datetime, timedelta

import pytest
import trustme
from cryptography.hazmat.primitives import serialization

from tests.support.gateways import demanding, identity, name_presented, pem
from tests.support.receivers import serving
from tests.support.site import SUBSCRIPTIONS, number
from tests.support.waiting import wait_for

MASK = "********"


def in_days(days):
    return datetime.now(UTC).replace(microsecond=0) + timedelta(days=days)


@pytest.fixture(scope="module")
def ca():
    """The partner's own, which the site does not trust."""
    return trustme.CA()


@pytest.fixture
def gateway(new_receiver, authority, ca):
    """Answers with the name on the client's certificate."""
    return new_receiver(lambda sent: (200, name_presented(sent).encode()), tls=demanding(authority, ca))


def name_seen(site, subscription):
    return site.delivery(site.publish(subscription), state="delivered")["attempts"][0]["response"]["body"]


def test_each_subscription_presents_its_own_current_certificate_on_its_own_connections(site, gateway, ca):
    first_tls = identity(ca, "first")
    first, twin, second = (site.subscribe(gateway, tls=tls) for tls in (first_tls, first_tls, identity(ca, "second")))
    names = [name_seen(site, subscription) for subscription in (first, twin, second) * 2]
    assert names == ["first", "first", "second"] * 2
    ports = [{request.client_port for request in gateway.requests[n::3]} for n in range(3)]
    assert len(set.union(*ports)) == sum(map(len, ports)) < 6

    for tls in (None, identity(trustme.CA(), "stranger")):
        site.delivery(site.publish(site.subscribe(gateway, tls=tls, max_attempts=1)), state="dead", error_kind="tls")
    assert len(gateway.requests) == 6
    site.change(first, tls=identity(ca, "renewed"))
    assert name_seen(site, first) == "renewed"

    assert first["tls"] == {"client_certificate": MASK, "client_key": MASK, "ca_certificate": None}
    versions = "SELECT v::text FROM webhook_subscription_versions v WHERE subscription_id = %s"
    kept = [first, site.get(f"{SUBSCRIPTIONS}/{first['id']}/changes"), site.sql(versions, [number(first["id"])])]
    assert "-----BEGIN" not in json.dumps(kept) + site.logs()


def test_a_ca_is_trusted_for_its_subscription_and_origin_alone(site, new_receiver, ca):
    receiver, elsewhere = (new_receiver(tls=serving(ca.issue_cert("127.0.0.1"))) for _ in range(2))
    trusting = site.subscribe(receiver, tls={"ca_certificate": pem(ca.cert_pem)}, max_attempts=1)
    site.delivery(site.publish(trusting), state="delivered")
    site.change(trusting, webhook_url=elsewhere.url)
    for subscription in (site.subscribe(receiver, max_attempts=1), trusting):
        site.delivery(site.publish(subscription), state="dead", error_kind="tls")
    site.change(trusting, tls={"ca_certificate": pem(ca.cert_pem)})
    site.delivery(site.publish(trusting), state="delivered")


def test_pem_is_read_however_it_was_pasted(site, gateway, ca):
    tls = identity(ca.create_child_ca(), "pasted", key_type=trustme.KeyType.RSA)
    subscription = site.subscribe(gateway, tls=tls)
    assert name_seen(site, subscription) == "pasted"
    leaf, marker, intermediate = tls["client_certificate"].partition("-----END CERTIFICATE-----\n")
    bundle = f"Bag Attributes\n{tls['client_key']}{intermediate}{leaf}{marker}"
    pastes = [{name: text.replace("\n", end) for name, text in tls.items()} for end in ("\r\n", "\\n", " ", "\n  ")]
    for pasted in (*pastes, dict.fromkeys(tls, bundle), subscription["tls"]):
        site.change(subscription, tls=pasted)
    assert len(site.get(f"{SUBSCRIPTIONS}/{subscription['id']}/changes")["data"]) == 1
    assert site.change(subscription, tls=None)["certificates"] == []


def test_a_certificate_is_checked_when_it_is_saved(site, gateway, receiver, ca):
    good, subscription = identity(ca), site.subscribe(gateway)
    locked = serialization.load_pem_private_key(good["client_key"].encode(), None).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.BestAvailableEncryption(b"word")
    )
    lines = good["client_certificate"].splitlines()
    for fields, *words in [
        ({"tls": good | {"client_key": identity(ca)["client_key"]}}, "tls.client_key", "is not the key"),
        ({"tls": good | {"client_key": locked.decode()}}, "tls.client_key", "passphrase"),
        ({"tls": good | {"client_key": None}}, "tls.client_key", "is required"),
        ({"tls": good | {"client_key": MASK}}, "tls.client_key", "no stored value"),
        ({"tls": good | {"client_certificate": "\n".join(lines[:2] + lines[3:])}}, "tls.client_certificate", "damaged"),
        ({"tls": identity(ca, not_before=in_days(-9), not_after=in_days(-1))}, "tls.client_certificate", "has expired"),
        ({"tls": identity(ca, not_before=in_days(1))}, "tls.client_certificate", "is not valid until"),
        ({"tls": {"ca_certificate": "/etc/ssl/ca.pem"}}, "tls.ca_certificate", "must be PEM text"),
        ({"tls": {"ca_certificate": pem(ca.cert_pem) * 100}}, "tls.ca_certificate", "32768"),
        ({"tls": good, "webhook_url": receiver.url}, "https://"),
    ]:
        said = json.dumps(site.call("PATCH", f"{SUBSCRIPTIONS}/{subscription['id']}", fields, expect=422))
        assert [word for word in words if word not in said] == [], said
        assert good["client_key"].splitlines()[1] not in said


def test_one_alert_is_raised_14_days_before_a_certificate_expires(site, gateway, ca):
    def alerts_of(subscription):
        site.sql("UPDATE webhook_schedule SET due_at = now() WHERE name = 'certificates'")
        site.sweep()
        return site.get("/internal/alerts", subscription_id=subscription["id"], kind="certificate_expiring")["data"]

    def subscribe(days):
        return site.subscribe(gateway, tls=identity(ca, "ageing", not_after=in_days(days)))

    later, soon = subscribe(14.1), subscribe(13.9)
    (alert,) = wait_for(lambda: alerts_of(soon))
    assert "CN=ageing" in alert["last_error"]
    assert datetime.fromisoformat(alert["last_error"].split()[-1]) == datetime.fromisoformat(
        soon["certificates"][0]["expires_at"]
    )
    site.change(soon, subscriber_name="Renamed")
    next_one = subscribe(1)
    wait_for(lambda: alerts_of(next_one))
    assert ([found["count"] for found in alerts_of(soon)], alerts_of(later)) == ([1], [])
    wait_for(lambda: site.get("/internal/events", type="webhook.certificate.expiring")["data"])
