"""The members of `kafka`, `sqs` and `s3` destinations, as people type them."""

import json

import pytest

from app.wire.destinations.sqs import SqsOptions
from tests.support.site import SUBSCRIPTIONS, path_of, unique

pytestmark = pytest.mark.in_process

KEYS = {"access_key_id": "AKIA1", "secret_access_key": "secret"}
USUAL = {
    "kafka": {"bootstrap_servers": "127.0.0.1:9092", "topic": "orders"},
    "sqs": {"queue_url": "http://127.0.0.1:9324/1/orders", "region": "eu-west-1", **KEYS},
    "s3": {"bucket": "orders", "endpoint_url": "http://127.0.0.1:9000", **KEYS},
}


def create(site, kind, members, expect, **fields):
    """The subscription is for a franchise that gets no events, so nothing is sent."""
    usual = {"franchise_id": unique("f"), "subscriber_name": "Partner", "events": ["order.*"]}
    return site.post(
        SUBSCRIPTIONS, usual | fields | {"destination": {"type": kind, **USUAL[kind], **members}}, expect=expect
    )


@pytest.mark.parametrize(
    ("kind", "member", "typed", "kept"),
    [
        ("kafka", "bootstrap_servers", " PLAINTEXT://127.0.0.1:1 ; 127.0.0.1", "127.0.0.1:1,127.0.0.1:9092"),
        ("kafka", "bootstrap_servers", ["127.0.0.1:1", "[::1]:80"], "127.0.0.1:1,[::1]:80"),
        ("kafka", "security_protocol", " ssl", "SSL"),
        ("kafka", "sasl_mechanism", "scram_sha_512", "SCRAM-SHA-512"),
        ("sqs", "region", " EU-West-1 ", "eu-west-1"),
        ("s3", "bucket", "s3://Orders/", "orders"),
        ("s3", "prefix", "/hooks//orders/", "hooks/orders"),
    ],
)
def test_a_member_is_read_as_it_was_meant(site, kind, member, typed, kept):
    assert create(site, kind, {member: typed}, 201)["destination"][member] == kept


@pytest.mark.parametrize(
    ("kind", "members", "field", "words"),
    [
        ("kafka", {"security_protocol": "SSL", "ssl_cafile": "ca.pem"}, "ssl_cafile", "cannot name a file"),
        ("kafka", {"security_protocol": "SSL", "ssl_keyfile": "key.pem"}, "ssl_keyfile", "cannot name a file"),
        ("kafka", {"sasl_mechanism": "AWS_MSK_IAM"}, "sasl_mechanism", "PLAIN"),
        ("kafka", {"security_protocol": "SASL_SSL"}, "sasl_username", "required by PLAIN"),
        ("kafka", {"sasl_username": "shop", "sasl_password": "secret"}, "security_protocol", "would not be used"),
        ("kafka", {"bootstrap_servers": "shop:secret@127.0.0.1:1"}, "bootstrap_servers", "hosts and ports"),
        ("kafka", {"topic": "my orders"}, "topic", "letters, digits"),
        ("sqs", {"queue_url": "arn:aws:sqs:eu-west-1:1:orders"}, "queue_url", "a queue's URL"),
        ("sqs", {"region": None}, "region", "required"),
        ("sqs", {"secret_access_key": ""}, "secret_access_key", ""),
        ("s3", {"access_key_id": None}, "access_key_id", ""),
        ("s3", {"bucket": "orders/2026"}, "bucket", "only the bucket's name"),
        ("s3", {"prefix": "../other"}, "prefix", "no folder named"),
    ],
)
def test_a_bad_member_is_refused_by_name(site, kind, members, field, words):
    (error,) = create(site, kind, members, 422)["errors"]
    assert error["field"] == f"destination.{field}"
    assert words in json.dumps(error)


def test_the_region_of_a_queue_at_aws_comes_from_its_url():
    options = SqsOptions(queue_url="https://sqs.eu-north-1.amazonaws.com/123456789012/orders", **KEYS)
    assert options.region == "eu-north-1"


@pytest.mark.parametrize("kind", USUAL)
def test_a_protocol_that_only_http_can_carry_is_refused(site, kind):
    create(site, kind, {}, 422, protocol="mdp")


@pytest.mark.parametrize(
    ("old", "change"),
    [
        ({"security_protocol": "SASL_SSL"}, {"security_protocol": "SASL_PLAINTEXT"}),
        ({"security_protocol": "SASL_PLAINTEXT", "sasl_mechanism": "SCRAM-SHA-512"}, {"sasl_mechanism": "PLAIN"}),
    ],
)
def test_a_stored_password_is_asked_for_again_before_it_travels_with_less_protection(site, old, change):
    subscription = create(site, "kafka", old | {"sasl_username": "shop", "sasl_password": "secret"}, 201)
    refusal = site.call("PATCH", path_of(subscription), {"destination": change}, expect=422)
    assert refusal["field"] == "destination.sasl_password"
    site.change(subscription, destination=change | {"sasl_password": "secret"})
    site.change(subscription, destination={"topic": "other"})
    site.change(subscription, destination={"security_protocol": "SASL_SSL"})


def test_only_a_fifo_queue_can_be_ordered(site):
    assert create(site, "sqs", {}, 422, ordered=True)["field"] == "ordered"
    ordered = create(site, "sqs", {"queue_url": USUAL["sqs"]["queue_url"] + ".fifo"}, 201, ordered=True)
    assert site.call("PATCH", path_of(ordered), {"destination": USUAL["sqs"]}, expect=422)["field"] == "ordered"
    site.change(ordered, destination=USUAL["sqs"], ordered=False)
