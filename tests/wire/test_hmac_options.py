"""The options of `hmac`, checked by the verifiers that other companies give their receivers."""

import hashlib
import hmac

import pytest
import stripe
from slack_sdk.signature import SignatureVerifier

from app.errors import Invalid
from app.foundation.fields import validate
from app.wire.protocols.body_hmac import HmacOptions

SECRET = "whsec_their-old-secret"
STRIPE = {"header": "Stripe-Signature", "signed": "{timestamp}.{body}", "value": "t={timestamp},v1={signature}"}
SLACK = {
    "header": "X-Slack-Signature",
    "prefix": "v0=",
    "signed": "v0:{timestamp}:{body}",
    "header_names": {"timestamp": "X-Slack-Request-Timestamp"},
}


def receive(site, receiver, options):
    subscription = site.subscribe(receiver, protocol="hmac", protocol_options=options, secret=SECRET)
    event = site.publish(subscription, {"note": "{timestamp} {body} Пекарня"})
    return receiver.wait()[0], site.delivery(event, state="delivered")


def test_stripes_verifier_accepts_a_signature_over_the_time_and_the_body(site, receiver):
    request, _ = receive(site, receiver, STRIPE)
    body, header = request.body.decode(), request.headers["stripe-signature"]
    assert stripe.WebhookSignature.verify_header(body, header, SECRET, tolerance=300)
    with pytest.raises(stripe.SignatureVerificationError):
        stripe.WebhookSignature.verify_header(body + " ", header, SECRET, tolerance=300)


def test_slacks_verifier_accepts_a_time_in_a_header_of_its_own(site, receiver):
    request, _ = receive(site, receiver, SLACK)
    assert SignatureVerifier(SECRET).is_valid_request(request.body, request.headers)
    assert not SignatureVerifier(SECRET).is_valid_request(request.body + b" ", request.headers)


def test_renamed_headers_replace_the_usual_ones_in_the_request_and_in_the_log(site, receiver):
    names = "ID: X-Delivery, type = X-Topic\nattempt: X-Try"
    request, delivery = receive(
        site, receiver, {"algorithm": "SHA1", "signed": "{ Id }\n{body}", "header_names": names}
    )
    signature = hmac.new(SECRET.encode(), f"{delivery['id']}\n".encode() + request.body, hashlib.sha1).hexdigest()
    wanted = {"x-delivery": delivery["id"], "x-topic": "order.paid", "x-try": "1"}
    logged = {name.lower(): value for name, value in delivery["attempts"][0]["request"]["headers"].items()}
    for headers in (request.headers, logged):
        assert wanted.items() <= headers.items()
        assert headers["x-webhook-signature"] == f"sha256={signature}"
        assert [name for name in headers if name.startswith("webhook-")] == []


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"signed": "{timestamp}"}, "placeholder_needed_once"),
        ({"signed": "{time}.{body}"}, "unknown_placeholder"),
        ({"value": "t={timestamp}"}, "placeholder_needed_once"),
        ({"value": "{signature}\r\nX-Other: 1"}, "bad_header_value"),
        ({"header_names": {"nonce": "X-Nonce"}}, "bad_header_names"),
        ({"header_names": {"id": "Host"}}, "reserved_header"),
        ({"header_names": {"id": "x-webhook-signature"}}, "header_named_twice"),
    ],
)
def test_options_that_cannot_work_are_refused_with_their_cause(options, code):
    with pytest.raises(Invalid) as refusal:
        validate(HmacOptions, options)
    assert refusal.value.phrase.code == code
