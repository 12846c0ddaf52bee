"""The bridge and a destination sign in to a real broker with OAUTHBEARER, SCRAM and a client certificate, over TLS."""

import base64
import json
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest
import trustme
from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)
from joserfc import jwt
from joserfc.jwk import RSAKey
from kafka import KafkaProducer

from app.edges.embedded.servers import Kafka
from tests.support.receivers import Receiver
from tests.support.site import unique
from tests.support.waiting import wait_for

SECRET = "hunter2"
_SECURITY = "org.apache.kafka.common.security"


class TokenServer(Receiver):
    """Signs tokens that the broker verifies."""

    def __init__(self):
        super().__init__(self._issue)
        self.key = RSAKey.generate_key(2048, {"alg": "RS256", "use": "sig"}, auto_kid=True)
        self.tokens, self.life, self.is_down = [], 60, False

    def _issue(self, request):
        if self.is_down:
            return 503
        if request.headers["authorization"] != f"Basic {base64.b64encode(f'shop:{SECRET}'.encode()).decode()}":
            return 401, b'{"error": "invalid_client"}'
        audience = dict(parse_qsl(request.body.decode()))["audience"]
        claims = {"sub": "shop", "aud": audience, "iat": int(time.time()), "exp": int(time.time()) + self.life + 1}
        self.tokens.append(jwt.encode({"alg": "RS256", "kid": self.key.kid}, claims, self.key))
        return 200, json.dumps({"access_token": self.tokens[-1], "expires_in": self.life}).encode()


def _broker_properties(authority, keys_url):
    certificate = authority.issue_cert("127.0.0.1")
    key = load_pem_private_key(certificate.private_key_pem.bytes(), password=None)
    oauth = "listener.name.sasl.oauthbearer"
    return {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.key": key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode(),
        "ssl.keystore.certificate.chain": certificate.cert_chain_pems[0].bytes().decode(),
        "ssl.truststore.type": "PEM",
        "ssl.truststore.certificates": authority.cert_pem.bytes().decode(),
        "listener.name.mutual.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": "SCRAM-SHA-512,OAUTHBEARER",
        "listener.name.sasl.scram-sha-512.sasl.jaas.config": f"{_SECURITY}.scram.ScramLoginModule required;",
        f"{oauth}.sasl.jaas.config": f"{_SECURITY}.oauthbearer.OAuthBearerLoginModule required;",
        f"{oauth}.sasl.server.callback.handler.class": f"{_SECURITY}.oauthbearer.OAuthBearerValidatorCallbackHandler",
        f"{oauth}.connections.max.reauth.ms": "600000",  # With this, a connection ends when its token does.
        "sasl.oauthbearer.jwks.endpoint.url": keys_url,
        "sasl.oauthbearer.expected.audience": "kafka",
    }


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    """One broker, and under `settings` what each way of signing in to it needs."""
    folder, authority = tmp_path_factory.mktemp("secured"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("shop").private_key_and_cert_chain_pem.write_to_path(folder / "client.pem")
    keys, listeners = folder / "keys.json", {"SASL": "SASL_SSL", "MUTUAL": "SSL"}
    properties = _broker_properties(authority, keys.as_uri())
    kafka = Kafka(folder / "kafka", properties, listeners=listeners, scram_users={"shop": SECRET})
    with closing(TokenServer()) as token_server, pytest.MonkeyPatch.context() as patch:
        keys.write_text(json.dumps({"keys": [token_server.key.as_dict(private=False)]}))
        patch.setenv("JAVA_TOOL_OPTIONS", f"-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls={keys.as_uri()}")
        tls = {"KAFKA_SSL_CAFILE": str(folder / "ca.pem"), "LOG_LEVEL": "DEBUG"}
        sasl = tls | {"KAFKA_BOOTSTRAP_SERVERS": kafka.address("SASL"), "KAFKA_SECURITY_PROTOCOL": "SASL_SSL"}
        settings = {
            "oauth": {
                **sasl,
                "KAFKA_SASL_MECHANISM": "oauthbearer",
                "KAFKA_OAUTH_TOKEN_URL": token_server.url,
                "KAFKA_OAUTH_CLIENT_ID": "shop",
                "KAFKA_OAUTH_CLIENT_SECRET": SECRET,
                "KAFKA_OAUTH_AUDIENCE": "kafka",
                "KAFKA_OAUTH_EXTENSIONS": "logicalCluster=lkc-1, identityPoolId=pool-1",
            },
            "scram": {
                **sasl,
                "KAFKA_SASL_MECHANISM": "SCRAM-SHA-512",
                "KAFKA_SASL_USERNAME": "shop",
                "KAFKA_SASL_PASSWORD": SECRET,
            },
            "certificate": {
                **tls,
                "KAFKA_BOOTSTRAP_SERVERS": kafka.address("MUTUAL"),
                "KAFKA_SECURITY_PROTOCOL": "SSL",
                "KAFKA_SSL_CERTFILE": str(folder / "client.pem"),
            },
        }
        with kafka, KafkaProducer(bootstrap_servers=kafka.url) as producer:
            yield SimpleNamespace(settings=settings, token_server=token_server, producer=producer)


def produce_and_wait(secured, site):
    order_id = unique("o")
    secured.producer.send("order.paid", json.dumps({"franchise_id": "f-1", "order_id": order_id}).encode()).get(30)
    return lambda: wait_for(lambda: site.sql("SELECT 1 FROM webhook_events WHERE ordering_key = %s", [order_id]), 60)


def doctors_verdict(site, **settings):
    examined = site.run("doctor", **settings)
    assert SECRET not in examined.stdout + examined.stderr
    return next(line for line in examined.stdout.splitlines() if line[5:].startswith("kafka"))


@pytest.mark.parametrize("manner", ["oauth", "scram", "certificate"])
def test_the_bridge_and_doctor_sign_in_and_log_no_secret(secured, new_site, manner):
    site = new_site(**secured.settings[manner])
    wait_until_read = produce_and_wait(secured, site)
    site.start("bridge")
    wait_until_read()
    assert doctors_verdict(site).startswith("ok   kafka    1 topics")
    assert not [secret for secret in (SECRET, *secured.token_server.tokens) if secret in site.logs()]


def send_test_event(site, secured, manner, **members):
    """The destination has the bridge's settings in lower case, with each file's text in place of its name."""
    settings = {name: value for name, value in secured.settings[manner].items() if name.startswith("KAFKA_")}
    destination = {
        name.removeprefix("KAFKA_").lower(): Path(value).read_text() if name.endswith("FILE") else value
        for name, value in settings.items()
    }
    if certificate := destination.get("ssl_certfile"):
        key = load_pem_private_key(certificate.encode(), password=None)
        locked = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, BestAvailableEncryption(SECRET.encode()))
        destination |= {"ssl_keyfile": locked.decode(), "ssl_password": SECRET}
    secured.producer.send("partner", b"This makes the topic.").get(30)
    destination |= {"type": "kafka", "topic": "partner", **members}
    subscription = site.subscribe(None, destination=destination, max_attempts=1)
    delivery = site.delivery(site.act(subscription, "test"), attempt_number=1)
    shown = json.dumps([subscription, delivery]) + site.logs()
    assert not [secret for secret in (SECRET, "PRIVATE KEY", *secured.token_server.tokens) if secret in shown]
    return delivery


@pytest.mark.parametrize("manner", ["oauth", "scram", "certificate"])
def test_a_destination_signs_in_and_shows_no_secret(secured, site, manner):
    delivery = send_test_event(site, secured, manner)
    assert (delivery["state"], delivery["attempts"][0]["error"]) == ("delivered", None)


@pytest.mark.parametrize(
    ("manner", "members", "words"),
    [
        ("oauth", {"oauth_client_secret": f"{SECRET}3"}, "The token server answered HTTP 401"),
        ("oauth", {"oauth_audience": "billing"}, "Kafka refused the OAuth token"),
        ("scram", {"sasl_password": f"{SECRET}3"}, "Kafka refused the user name or password"),
        ("scram", {"sasl_mechanism": "PLAIN"}, "does not offer PLAIN"),
        ("scram", {"ssl_cafile": None}, "The certificate was not accepted"),
        ("scram", {"security_protocol": "SASL_PLAINTEXT", "ssl_cafile": None}, "whether it needs SSL"),
        ("scram", {"security_protocol": "SSL", "sasl_username": None, "sasl_password": None}, "security protocol"),
        ("certificate", dict.fromkeys(["ssl_certfile", "ssl_keyfile", "ssl_password"]), "wants a client certificate"),
    ],
)
def test_a_destination_that_is_kept_out_says_why(secured, site, manner, members, words):
    assert words in send_test_event(site, secured, manner, **members)["attempts"][0]["error"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("manner", "name", "value", "words"),
    [
        ("oauth", "KAFKA_OAUTH_CLIENT_SECRET", f"{SECRET}3", "answers 401 (invalid_client)"),
        ("oauth", "KAFKA_OAUTH_AUDIENCE", "billing", "refuses the token"),
        ("oauth", "KAFKA_OAUTH_TOKEN_URL", "", "is not set"),
        ("scram", "KAFKA_SASL_PASSWORD", f"{SECRET}3", "refuses the login"),
        ("scram", "KAFKA_SASL_MECHANISM", "PLAIN", "does not offer PLAIN"),
        ("scram", "KAFKA_SSL_CAFILE", "", "certificate is not trusted"),
    ],
)
def test_doctor_names_the_setting_that_keeps_it_out(secured, new_site, manner, name, value, words):
    verdict = doctors_verdict(new_site(**secured.settings[manner]), **{name: value})
    assert verdict.startswith("FAIL")
    assert name in verdict
    # On a busy machine the client may see the end of the connection before the broker's refusal.
    assert words in verdict or (
        words.startswith(("refuses", "does not offer")) and "while we were signing in" in verdict
    )


@pytest.mark.long
def test_the_bridge_renews_its_token_and_outlasts_an_outage_of_the_token_server(secured, new_site, monkeypatch):
    server = secured.token_server
    monkeypatch.setattr(server, "life", 3)
    earlier = len(server.tokens)
    site = new_site("web", "bridge", **secured.settings["oauth"])
    wait_for(lambda: len(server.tokens) >= earlier + 3)
    produce_and_wait(secured, site)()
    preview = site.post("/internal/kafka-sources/preview", {"topic_pattern": "order.paid"})
    assert preview["data"]

    server.is_down = True
    wait_for(lambda: "KAFKA_OAUTH_TOKEN_URL answers 503" in site.parts["bridge"].log)
    wait_until_read = produce_and_wait(secured, site)
    server.is_down = False
    wait_until_read()
    assert not [secret for secret in (SECRET, *server.tokens) if secret in site.logs()]
