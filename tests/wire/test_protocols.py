"""The bytes that a receiver gets: known answers, and real deliveries checked by others' code."""

import base64
import hashlib
import hmac
import json
import re

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from standardwebhooks import Webhook, WebhookVerificationError
from wechatpy.crypto import PrpCrypto, _get_signature
from wechatpy.utils import check_signature

from app.wire.destinations.webhook.judging import SuccessRule, judge
from app.wire.outbound.client import Reply
from app.wire.protocols import PROTOCOLS, body_hmac, mdp, standard
from app.wire.protocols.base import Secret
from tests.support.site import DELIVERIES, SUBSCRIPTIONS
from tests.support.waiting import wait_for

SECRET = "Zk3v9QeT7bLx2WmA8cYd4HsN6uRp1JgF"
BODY = '{"type":"order.paid","data":{"store":"Пекарня","total":1.10}}'.encode()
MDP_OK = (200, b'{"code":0}')


def verifies(secret, request):
    try:
        Webhook(secret).verify(request.body, request.headers)
    except WebhookVerificationError:
        return False
    return True


def open_mdp(request, options):
    """The plaintext, as a receiver written with wechatpy would find it."""
    query = request.query
    check_signature(options["token"], query["signature"], query["timestamp"], query["nonce"])
    if "encrypt" not in request.json:
        return request.body.decode()
    encrypted = request.json["encrypt"]
    assert query["msgSignature"] == _get_signature(options["token"], query["timestamp"], query["nonce"], encrypted)
    return PrpCrypto(base64.b64decode(options["encoding_aes_key"] + "=")).decrypt(encrypted, options["app_key"])


def subscribe_mdp(site, receiver, encryption=2, **fields):
    return site.subscribe(
        receiver, protocol="mdp", protocol_options={"app_key": "app-1", "encryption": encryption}, **fields
    )


def test_standard_meets_its_known_answer():
    for secret in (SECRET, f"whsec_{SECRET}"):
        signature = standard.sign(Secret(secret, b""), b"msg_1.1767225600." + BODY)
        assert signature == "v1,OBm1/Kktm2eoSa+RfXJi0ACC1OI/o35C0lwi2DyQ8OE="


def test_hmac_meets_its_known_answer():
    signature = body_hmac.sign(SECRET, BODY, body_hmac.HmacOptions().model_dump())
    assert signature == "sha256=e7014a8fe9ed8493efef9d5be49ed30bba8c82dce5ace6a7c95616478ef8a2a0"


def test_mdp_meets_its_known_answer():
    plaintext = (
        '{"type":"EVENT_PUSH","method":"org:add","appKey":"app-1","timestamp":"1767225600",'
        '"eventTriggerId":42,"bizContent":"{\\"name\\":\\"北京\\"}"}'
    )
    encrypted = mdp.encrypt(
        plaintext.encode(), "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFE", "app-1", b"0123456789abcdef"
    )
    signed = "T0k3nT0k3nT0k3nT0k3nT0k3nT0k3n00", "1767225600", "n0nc3n0nc3n0nc30"
    assert encrypted == (
        "Q3stYC6hdFzMh9T8HCvyDN7szYa3Ed8KCn7Cxz9hcZtxKdNHJ983cbqajOK+HLcP/VB7adsqZWd9X3bzWdzVImHIi4d41jS+Yn4PXY85CM79"
        "GGxo3gfNSWR+pd9PkV3LsMUCEYjWoDzw2V7gtyEe4VdJfed6ENg7rrNMcoP00FaN3DMfZSKNr6C3Zfnr4jGWM2qqvzhpRywD7ooUSebGx+he"
        "yARQpoMqeTrqOG5cqsFSMtaU7tvm49cEP+e5kGop"
    )
    assert mdp.sign(*signed) == "633dfd5c5fae66716fffdf9fef90406efc1acb5e"
    assert mdp.sign(*signed, encrypted) == "8d1ea010318d1e8ca2ba90ac40c514e85312733a"


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (200, b'{"code":0}', None),
        (200, b'{"msg":"ok","code":"0"}', None),
        (200, b'{"code":1}', "bad_reply"),
        (200, b'{"code":false}', "bad_reply"),
        (200, b"[0]", "bad_reply"),
        (200, b"success", "bad_reply"),
        (201, b'{"code":0}', "bad_reply"),
        (500, b'{"code":0}', "http_status"),
    ],
)
def test_mdp_succeeds_only_on_200_with_code_0(status, body, kind):
    failure = judge(Reply(status, {}, body), PROTOCOLS["mdp"], SuccessRule())
    assert (failure and failure.kind) == kind


@pytest.mark.parametrize("encryption", [0, 1, 2])
def test_wechatpy_opens_mdp_events_and_callbacks(site, new_receiver, encryption):
    receiver = new_receiver(MDP_OK)
    subscription = subscribe_mdp(site, f"{receiver.url}?tenant=a%2Fb", encryption, events=["org:add"])
    content = '{"name": "北京", "n":1.10}'
    document = f'{{"type":"org:add","franchise_id":"{subscription["franchise_id"]}","data":{content}}}'
    delivery = site.delivery(site.post("/internal/events", data=document.encode())["id"], state="delivered")
    site.post(
        "/internal/callbacks", {"subscription_id": subscription["id"], "method": "user.get", "data": {"z": 1, "a": 2}}
    )
    requests = receiver.wait(2)
    event, callback = (json.loads(open_mdp(request, subscription["protocol_options"])) for request in requests)

    assert list(event) == ["type", "method", "appKey", "timestamp", "eventTriggerId", "bizContent"]
    assert (event["type"], event["method"], event["bizContent"]) == ("EVENT_PUSH", "org:add", content)
    assert site.get("/internal/explain", q=event["eventTriggerId"])["events"][0]["id"] == delivery["event_id"]
    assert list(callback) == ["type", "method", "appKey", "version", "timestamp", "callLogId", "bizContent"]
    assert (callback["type"], list(callback["bizContent"].items())) == ("CALLBACK", [("z", 1), ("a", 2)])
    first = requests[0]
    assert list(first.json) == [list(event), [*event, "encrypt"], ["encrypt", "appKey"]][encryption]
    assert first.target.startswith("/hooks?tenant=a%2Fb&signature=")
    assert first.query.get("encryptType") == ("aes" if encryption else None)
    assert re.fullmatch("[A-Za-z0-9]{16}", first.query["nonce"])
    assert first.headers["content-type"] == "application/json;charset=UTF-8"
    logged = delivery["attempts"][0]["request"]
    assert (logged["body"], logged["url"].endswith(first.target)) == (first.body.decode(), True)


@pytest.mark.parametrize("token", ["x", "my-token_2024!", "令牌 " * 40 + "."])
def test_an_mdp_token_is_any_text(site, new_receiver, token):
    receiver = new_receiver(MDP_OK)
    options = {"app_key": "app-1", "token": token, "encoding_aes_key": "k" * 42 + "A"}
    site.publish(site.subscribe(receiver, protocol="mdp", protocol_options=options))
    assert "EVENT_PUSH" in open_mdp(receiver.wait()[0], options)


def test_an_mdp_success_may_come_in_another_charset(site, new_receiver):
    body = '{"code":0,"msg":"運行 乗"}'.encode("gbk")  # The last character ends in the byte of a backslash.
    receiver = new_receiver((200, body, {"Content-Type": "application/json;charset=GBK"}))
    site.delivery(site.publish(subscribe_mdp(site, receiver)), state="delivered")


def test_mdp_retries_on_its_own_table_and_ignores_a_410(site, new_receiver):
    subscription = subscribe_mdp(site, new_receiver(410))
    delivery = site.delivery(site.publish(subscription), state="retrying")
    query = """SELECT extract(epoch FROM next_attempt_at - created_at) AS wait
        FROM webhook_delivery_attempts WHERE delivery_id = %s"""
    assert round(site.sql(query, [int(delivery["id"][4:], 16)])[0]["wait"], -1) == 120
    for attempts in range(2, 6):
        site.post(f"{DELIVERIES}/{delivery['id']}/retry")
        assert site.delivery(delivery, attempt_number=attempts)["state"] == ("dead" if attempts == 5 else "retrying")


def test_an_edited_mdp_key_spares_waiting_deliveries_and_a_rotated_one_does_not(site, new_receiver):
    receiver = new_receiver(500)
    subscription = subscribe_mdp(site, receiver)
    delivery = site.delivery(site.publish(subscription), state="retrying")
    site.change(subscription, protocol_options={"token": "N" * 32})
    site.post(f"{DELIVERIES}/{delivery['id']}/retry")
    assert "EVENT_PUSH" in open_mdp(receiver.wait(2)[1], subscription["protocol_options"])
    site.delivery(delivery, attempt_number=2)

    rotated = site.act(subscription, "rotate-secret")["protocol_options"]
    assert rotated["encoding_aes_key"] != subscription["protocol_options"]["encoding_aes_key"]
    site.post(f"{DELIVERIES}/{delivery['id']}/retry")
    assert "EVENT_PUSH" in open_mdp(receiver.wait(3)[2], rotated)
    logged = [attempt["request"]["body"] for attempt in site.delivery(delivery, attempt_number=3)["attempts"]]
    assert logged == [request.body.decode() for request in receiver.requests]
    assert rotated["token"] not in json.dumps(site.get(f"{SUBSCRIPTIONS}/{subscription['id']}"))


def test_hmac_signs_a_raw_body_under_the_chosen_header_and_rotates(site, receiver):
    options = {"header": "X-Sig", "prefix": "", "encoding": "base64"}
    subscription = site.subscribe(
        receiver, protocol="hmac", protocol_options=options, payload_format="raw", secret="их старый секрет"
    )
    new = site.act(subscription, "rotate-secret")["secret"]
    site.publish(subscription, {"n": 1})
    (request,) = receiver.wait()
    assert request.body == b'{"n": 1}'
    for header, secret in (("x-sig", new), ("x-sig-previous", "их старый секрет")):
        assert (
            base64.b64decode(request.headers[header])
            == hmac.new(secret.encode(), request.body, hashlib.sha256).digest()
        )


def test_waiting_retries_verify_with_both_secrets_in_the_overlap_and_then_only_the_new(site, new_receiver):
    receiver = new_receiver(500)
    subscription = site.subscribe(receiver, secret=f"whsec_{SECRET}", retry_backoff=[0.2], max_attempts=100)
    site.publish(subscription)
    receiver.wait()
    new = site.act(subscription, "rotate-secret", {"overlap_seconds": 3})["secret"]
    wait_for(lambda: not verifies(SECRET, receiver.requests[-1]))
    receiver.answer = 200
    phases = dict.fromkeys((verifies(SECRET, request), verifies(new, request)) for request in list(receiver.requests))
    assert list(phases) == [(True, False), (True, True), (False, True)]
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 1
    assert receiver.requests[0].headers["webhook-timestamp"] < receiver.requests[-1].headers["webhook-timestamp"]


def test_a_rotation_without_overlap_retires_the_old_secret_at_once(site, receiver):
    subscription = site.subscribe(receiver)
    new = site.act(subscription, "rotate-secret", {"overlap_seconds": 0})["secret"]
    site.publish(subscription)
    (request,) = receiver.wait()
    assert (verifies(subscription["secret"], request), verifies(new, request)) == (False, True)


def test_ed25519_signatures_verify_with_the_public_keys_through_a_rotation(site, receiver):
    subscription = site.subscribe(receiver, protocol_options={"signing": "ed25519"})
    keys = [site.act(subscription, "rotate-secret")["public_key"], subscription["public_key"]]
    site.publish(subscription)
    (request,) = receiver.wait()
    content = f"{request.headers['webhook-id']}.{request.headers['webhook-timestamp']}.".encode() + request.body
    assert keys[0] != keys[1]
    for key, signature in zip(keys, request.headers["webhook-signature"].split(" "), strict=True):
        assert (key[:5], signature[:4]) == ("whpk_", "v1a,")
        Ed25519PublicKey.from_public_bytes(base64.b64decode(key[5:])).verify(base64.b64decode(signature[4:]), content)


@pytest.mark.parametrize(
    ("size", "is_padded", "warned_of"),
    [(24, True, []), (64, True, []), (32, False, ["padded"]), (16, False, ["padded", "16 bytes"]), (65, True, ["65"])],
)
def test_an_odd_secret_is_accepted_with_warnings_and_its_whsec_form_verifies(
    site, receiver, size, is_padded, warned_of
):
    padded = base64.b64encode(bytes(range(size))).decode()
    secret = padded if is_padded else padded.rstrip("=")
    created = site.subscribe(receiver, secret=secret)
    assert (created["secret"], created["whsec_secret"]) == (secret, f"whsec_{padded}")
    assert all(word in warning for word, warning in zip(warned_of, created["warnings"], strict=True))
    site.publish(created)
    assert verifies(created["whsec_secret"], receiver.wait()[0])


def test_each_way_of_setting_a_secret_warns_and_only_a_rotation_shows_it_again(site, receiver):
    short = SECRET[:16]
    subscription = site.subscribe(receiver, protocol="hmac", secret=short)
    assert (subscription["warnings"], "whsec_secret" in subscription) == ([], False)
    for change in ({"protocol": "standard"}, {"secret": short.upper()}):
        changed = site.change(subscription, **change)
        assert ("12 bytes" in changed["warnings"][0], short.lower() in json.dumps(changed).lower()) == (True, False)
    rotated = site.act(subscription, "rotate-secret", {"secret": f"whsec_{short}"})
    assert (len(rotated["warnings"]), rotated["whsec_secret"]) == (1, f"whsec_{short}")
    generated = site.act(subscription, "rotate-secret")
    assert (generated["warnings"], generated["whsec_secret"]) == ([], f"whsec_{generated['secret']}")
