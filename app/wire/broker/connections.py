"""Saying why a client could not connect. kafka-python only logs the cause, and raises a timeout."""

from typing import Any

from kafka.errors import KafkaConnectionError, KafkaError, SaslAuthenticationFailedError, UnsupportedSaslMechanismError
from kafka.net.manager import KafkaConnectionManager

from app.wire.broker.tokens import NoToken

_TOKEN = "token", "KAFKA_OAUTH_SCOPE, KAFKA_OAUTH_AUDIENCE and KAFKA_OAUTH_EXTENSIONS"
_LOGIN = "login", "KAFKA_SASL_USERNAME and KAFKA_SASL_PASSWORD"


class Refused(KafkaError):
    """Signing in failed. The message is a sentence that says what to correct, and has no secret in it."""

    def __str__(self) -> str:
        return str(self.args[0])


def _describe_refusal(error: Exception, mechanism: str, was_signing_in: bool) -> str | None:
    """None is the answer for a failure that looks like an outage."""
    secret, settings = _TOKEN if mechanism == "OAUTHBEARER" else _LOGIN
    if isinstance(error, NoToken):
        return str(error)
    if isinstance(error, UnsupportedSaslMechanismError):
        return f"Kafka does not offer {mechanism} on this port. Check KAFKA_SASL_MECHANISM."
    if isinstance(error, SaslAuthenticationFailedError):
        return f"Kafka refuses the {secret}. Check {settings}."
    if was_signing_in and isinstance(error, KafkaConnectionError):
        # The library drops the broker's refusal if it arrives together with the end of the connection.
        return f"Kafka closed the connection while we were signing in. Check KAFKA_SASL_MECHANISM, {settings}."
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        cause = str(error).rpartition("verify failed: ")[2].partition(" (_ssl")[0].rstrip(".")
        return f"Kafka's certificate is not trusted ({cause}). Check KAFKA_SSL_CAFILE and KAFKA_BOOTSTRAP_SERVERS."
    return None


class Connections(KafkaConnectionManager):
    """Ends the first attempt to reach the cluster as soon as signing in has failed."""

    refusal: str | None = None

    def get_connection(self, *arguments: Any, **options: Any) -> Any:
        if self.refusal and not self.bootstrapped:
            raise Refused(self.refusal)
        connection = super().get_connection(*arguments, **options)
        if not self.bootstrapped:
            connection.init_future.add_errback(self._note_failure, connection)
        return connection

    def _note_failure(self, connection: Any, error: Exception) -> None:
        # Signing in is the one step after the broker has told its version.
        was_signing_in = connection.sasl_enabled and connection.broker_version_data is not None
        self.refusal = _describe_refusal(error, self.config["sasl_mechanism"], was_signing_in)
