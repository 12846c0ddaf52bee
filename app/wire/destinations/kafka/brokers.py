"""Connections to a partner's brokers, which all sends with the same credentials share.

kafka-python encodes the requests and the sign-in, and the sockets are ours. Its `KafkaProducer` would open addresses
that the guard has not seen, retry by itself, report most failures as a timeout, and cost a thread for each cluster.
"""

import math
import re
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from gevent.lock import Semaphore
from kafka.errors import IncompatibleBrokerVersion, KafkaError, UnsupportedSaslMechanismError
from kafka.net.sasl import get_sasl_mechanism
from kafka.net.sasl.oauth import AbstractTokenProvider
from kafka.protocol.broker_version_data import BrokerVersionData
from kafka.protocol.metadata import ApiVersionsRequest
from kafka.protocol.parser import KafkaProtocol
from kafka.protocol.sasl import SaslAuthenticateRequest, SaslHandshakeRequest

from app.foundation.phrases import Phrase
from app.wire.destinations.outcomes import Failed
from app.wire.outbound.connections import Connector
from app.wire.outbound.failures import ErrorKind, Failure
from app.wire.outbound.oauth2 import ClientCredentials, Token
from app.wire.outbound.pool import KeptSocket, Pool
from app.wire.outbound.progress import Phase, Progress
from app.wire.outbound.tokens import Tokens
from app.wire.outbound.trust import OwnTls
from app.wire.outbound.urls import Origin

_MAX_IDLE_PER_BROKER = 64
_MAX_IDLE = 512
_MAX_REPLY_BYTES = 1_048_576
_MAX_QUEUEING_SECONDS = 0.5
"""A send waits this long for its turn to open a connection, and then opens one regardless."""
_SHARE_OF_SESSION_IN_USE = 0.75
_COSTLY_SCRAM = re.compile(rb"(?:^|,)i=[^,]{6}")
"""Kafka asks for at most 16,384 iterations. A server that asked for a million would stop the worker's loop."""
_HUNG_UP = Failure(ErrorKind.CONNECT, Phrase("kafka_hung_up"))


@dataclass(frozen=True, slots=True)
class Login:
    mechanism: str
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    oauth2: ClientCredentials | None = None
    extensions: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Cluster:
    """Where a cluster is, and how to sign in. Two sends share connections only if these values are equal."""

    bootstrap_servers: tuple[tuple[str, int], ...]
    uses_tls: bool
    tls: OwnTls | None
    login: Login | None


class _FetchedToken(AbstractTokenProvider):
    def __init__(self, value: str, extensions: dict[str, str]) -> None:
        self._value, self._extensions = value, extensions

    def token(self) -> str:
        return self._value

    def extensions(self) -> dict[str, str]:
        return self._extensions


class Broker(KeptSocket):
    """One connection, which carries one request at a time."""

    def __init__(self, key: tuple[Cluster, Origin], sock: socket.socket) -> None:
        super().__init__(key, sock)
        self._protocol = KafkaProtocol(client_id="hooklane", receive_message_max_bytes=_MAX_REPLY_BYTES)
        self._versions: Any = None
        self._usable_until = math.inf

    def is_stale(self) -> bool:
        return time.monotonic() >= self._usable_until or super().is_stale()

    def learn_versions(self, progress: Progress) -> None:
        try:
            reply = self.ask(ApiVersionsRequest(version=0), progress)
        except ConnectionError:
            raise Failed(_HUNG_UP) from None
        self._versions = BrokerVersionData(
            api_versions={api.api_key: (api.min_version, api.max_version) for api in reply.api_keys}
        )

    def sign_in(self, login: Login, token: str | None, progress: Progress) -> None:
        offered = self.ask(SaslHandshakeRequest(mechanism=login.mechanism, version=1), progress)
        if offered.error_code == UnsupportedSaslMechanismError.errno:
            raise Failed(Failure(ErrorKind.AUTH, Phrase("kafka_mechanism_not_offered", mechanism=login.mechanism)))
        if offered.error_code:
            raise Failed(Failure(ErrorKind.AUTH, Phrase("kafka_wants_no_login")))
        mechanism = get_sasl_mechanism(login.mechanism)(
            sasl_mechanism=login.mechanism,
            sasl_plain_username=login.username,
            sasl_plain_password=login.password,
            sasl_oauth_token_provider=_FetchedToken(token or "", dict(login.extensions)),
        )
        refusal = Phrase("kafka_token_refused" if token else "kafka_login_refused")
        started_at = time.monotonic()
        while not mechanism.is_done():
            reply = self.ask(SaslAuthenticateRequest(auth_bytes=mechanism.auth_bytes()), progress)
            if reply.error_code:
                raise Failed(Failure(ErrorKind.AUTH, refusal))
            if _COSTLY_SCRAM.search(reply.auth_bytes):
                raise Failed(Failure(ErrorKind.BAD_REPLY, Phrase("reply_not_kafka")))
            try:
                mechanism.receive(reply.auth_bytes)
            except (ValueError, KeyError):  # The broker could not prove that it knows the password too.
                raise Failed(Failure(ErrorKind.AUTH, refusal)) from None
        if reply.session_lifetime_ms:
            self._usable_until = started_at + _SHARE_OF_SESSION_IN_USE * reply.session_lifetime_ms / 1000

    def ask(self, request: Any, progress: Progress, *, carries_records: bool = False) -> Any:
        """Send one of kafka-python's requests, and return the reply."""
        try:
            if request.API_VERSION is None:
                request.API_VERSION = self._versions.api_version(request)
        except IncompatibleBrokerVersion:
            raise Failed(Failure(ErrorKind.BAD_REPLY, Phrase("kafka_too_old"))) from None
        self._protocol.send_request(request)
        progress.phase = Phase.SENDING
        self.sock.sendall(self._protocol.send_bytes())
        progress.phase = Phase.WAITING
        if carries_records:
            progress.written_at.append(time.monotonic())
        while data := self.sock.recv(65_536):
            try:
                replies = self._protocol.receive_bytes(data)
            except (KafkaError, ValueError, IndexError):
                raise Failed(Failure(ErrorKind.BAD_REPLY, Phrase("reply_not_kafka"))) from None
            if replies:
                return replies[0][1]
        raise ConnectionResetError("The broker closed the connection")


class Brokers:
    def __init__(self, connector: Connector, tokens: Tokens) -> None:
        self._connector, self._tokens = connector, tokens
        self.pool: Pool[Broker] = Pool(per_origin=_MAX_IDLE_PER_BROKER, total=_MAX_IDLE)
        self._turns: WeakValueDictionary[tuple[Cluster, Origin], Semaphore] = WeakValueDictionary()

    @contextmanager
    def borrow(self, cluster: Cluster, address: tuple[str, int], progress: Progress) -> Iterator[Broker]:
        """After any error the connection is closed, because a reply may still be on its way."""
        key = cluster, Origin("https" if cluster.uses_tls else "http", *address)
        broker = self.pool.take(key) or self._take_or_open(key, progress)
        try:
            yield broker
        except BaseException as error:
            broker.close()
            # A broker that wants a login tells its versions to anyone, and hangs up on the first real request.
            if isinstance(error, ConnectionError) and not broker.was_used and not cluster.login:
                raise Failed(_HUNG_UP) from None
            raise
        self.pool.keep(broker)

    def _take_or_open(self, key: tuple[Cluster, Origin], progress: Progress) -> Broker:
        """Connections to a broker are opened one at a time, so most sends of a burst find one that has come free."""
        progress.phase = Phase.CONNECTING
        turn = self._turns.setdefault(key, Semaphore())
        has_turn = turn.acquire(timeout=min(_MAX_QUEUEING_SECONDS, (progress.deadline - time.monotonic()) / 4))
        try:
            return self.pool.take(key) or self._open(*key, progress)
        finally:
            if has_turn:
                turn.release()

    def _open(self, cluster: Cluster, origin: Origin, progress: Progress) -> Broker:
        """Only the operator can choose a cluster, so WEBHOOK_ALLOWED_NETWORKS applies."""
        if self._connector.proxy:
            self._connector.check_before_proxy(origin, is_exempt=True)
        token = self._get_token(cluster.login, progress)
        sock = self._connector.open_stream(origin, is_exempt=True, own=cluster.tls, progress=progress)
        broker = Broker((cluster, origin), sock)
        try:
            broker.learn_versions(progress)
            if cluster.login:
                self._sign_in(broker, cluster.login, token, progress)
        except BaseException:
            broker.close()
            raise
        return broker

    def _get_token(self, login: Login | None, progress: Progress) -> Token | None:
        if login is None or login.oauth2 is None:
            return None
        # The token's wait ends a little before the send's, so that the failure names the token server.
        seconds = 0.9 * (progress.deadline - time.monotonic())
        token = self._tokens.shared_by(login.oauth2).get(seconds, time.monotonic() + seconds)
        if isinstance(token, Failure):
            raise Failed(token)
        return token

    def _sign_in(self, broker: Broker, login: Login, token: Token | None, progress: Progress) -> None:
        """A token that the broker refuses may have been revoked, so the next attempt gets another."""
        try:
            broker.sign_in(login, token.value if token else None, progress)
        except Failed:
            if token and login.oauth2:
                self._tokens.shared_by(login.oauth2).discard(token)
            raise
