"""Turning deliveries into Kafka records, and Kafka's answers into an outcome for each delivery."""

import time
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from app.foundation.phrases import Phrase
from app.wire.destinations.base import Sender, Shipment, Target
from app.wire.destinations.kafka.brokers import Brokers, Cluster, Login
from app.wire.destinations.kafka.options import unlock_key
from app.wire.destinations.kafka.producer import Producer, Record, Send, Topic
from app.wire.destinations.messages import QueueMessage, build_message
from app.wire.destinations.outcomes import Outcome
from app.wire.outbound.client import Client
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.oauth2 import ClientCredentials
from app.wire.outbound.tokens import Tokens
from app.wire.outbound.trust import OwnTls
from app.wire.outbound.urls import locate

_TOO_LARGE = "kafka_record_too_large"
_FAULTS_OF_ONE_RECORD = (_TOO_LARGE, "kafka_record_invalid")
_SHARED = 0
"""This stands for a subscription's id, because subscriptions with equal credentials share tokens and connections."""

_unlock_once = lru_cache(maxsize=256)(unlock_key)


def _read_login(options: Mapping[str, Any]) -> Login | None:
    if not options["security_protocol"].startswith("SASL"):
        return None
    if options["sasl_mechanism"] != "OAUTHBEARER":
        return Login(options["sasl_mechanism"], options.get("sasl_username"), options.get("sasl_password") or "")
    credentials = ClientCredentials(
        _SHARED,
        options["oauth_token_url"],
        options["oauth_client_id"],
        options.get("oauth_client_secret") or "",
        options.get("oauth_scope"),
        options.get("oauth_audience"),
        client_auth="basic",
        is_exempt=True,
        tls=None,
    )
    pairs = (pair.partition("=") for pair in (options.get("oauth_extensions") or "").split(",") if pair)
    return Login("OAUTHBEARER", oauth2=credentials, extensions=tuple((name, value) for name, _, value in pairs))


def _read_tls(options: Mapping[str, Any]) -> OwnTls | None:
    authority, certificate, key = (options.get(f"ssl_{name}file") for name in ("ca", "cert", "key"))
    if not authority and not certificate:
        return None
    unlocked = key and _unlock_once(key, options.get("ssl_password"))
    return OwnTls(_SHARED, certificate, unlocked, authority, trusts_usual_cas=not authority)


def _read_topic(options: Mapping[str, Any]) -> Topic:
    origins = (locate(f"http://{server}")[0] for server in options["bootstrap_servers"].split(","))
    servers = tuple((origin.host, origin.port) for origin in origins)
    uses_tls = options["security_protocol"].endswith("SSL")
    return Topic(Cluster(servers, uses_tls, _read_tls(options), _read_login(options)), options["topic"])


def _as_record(message: QueueMessage) -> Record:
    key = None if message.key is None else message.key.encode()
    return Record(key, message.body, [(name, value.encode()) for name, value in message.headers.items()])


class KafkaSender(Sender[Target]):
    def __init__(self, client: Client) -> None:
        self._tokens = Tokens(client)
        self._producer = Producer(Brokers(client.connector, self._tokens))

    def close_idle(self) -> None:
        self._producer.forget_idle()
        self._tokens.forget_expired()

    def send(self, target: Target, shipment: Shipment) -> list[Outcome]:
        seconds = target.timeout_seconds
        send = Send(_read_topic(target.options), seconds, time.monotonic() + seconds, shipment.written_at)
        messages = [build_message(target.protocol, parcel) for parcel in shipment.parcels]
        outcomes = [Outcome(headers=message.headers) for message in messages]
        self._write(send, [_as_record(message) for message in messages], outcomes)
        self._name_size_limit(send, messages, outcomes)
        return outcomes

    def _write(self, send: Send, records: list[Record], outcomes: list[Outcome]) -> None:
        """Kafka refuses a partition's records together, so a batch with one bad record is written again in halves."""
        for positions, answer in self._producer.produce(send, records):
            if not isinstance(answer, Failure):
                for offset, position in enumerate(positions, answer.first_offset):
                    outcomes[position].receipt = {"partition": str(answer.partition), "offset": str(offset)}
            elif len(positions) > 1 and answer.phrase.code in _FAULTS_OF_ONE_RECORD:
                middle = len(positions) // 2
                for half in (positions[:middle], positions[middle:]):
                    self._write(send, [records[place] for place in half], [outcomes[place] for place in half])
            else:
                for position in positions:
                    outcomes[position].failure = answer

    def _name_size_limit(self, send: Send, messages: list[QueueMessage], outcomes: list[Outcome]) -> None:
        """Kafka's refusal does not say what the limit is."""
        too_large = [
            (message, outcome)
            for message, outcome in zip(messages, outcomes, strict=True)
            if outcome.failure and outcome.failure.phrase.code == _TOO_LARGE
        ]
        limit = self._producer.read_size_limit(send) if too_large else None
        for message, outcome in too_large:
            code = _TOO_LARGE if limit is None else "kafka_record_over_limit"
            phrase = Phrase(code, topic=send.topic.name, size=message.size, limit=limit)
            outcome.failure = Failure(ErrorKind.TOO_LARGE, phrase)
