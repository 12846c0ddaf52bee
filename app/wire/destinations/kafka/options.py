"""The members of a `kafka` destination. The security options have the names of the bridge's settings.

The bridge's `ssl_` settings name files. Here they hold the PEM text itself, so a subscription reads nothing from the
server. Nor does a member that is left out fall back to the bridge's setting.
"""

import re
from typing import Annotated, Any, Literal, Self

from cryptography.hazmat.primitives import serialization
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from app.errors import BadValue, phrase_of
from app.foundation.fields import BlankIsNone, Storable, pattern_of, split_hosts, split_list
from app.foundation.languages import translatable
from app.foundation.phrases import Phrase
from app.wire.destinations.base import Options
from app.wire.destinations.members import fault_in
from app.wire.outbound.certificates import lead_with_owner, normalize_certificates, normalize_key
from app.wire.outbound.urls import locate, normalize_url

_USUAL_PORT = 9092
_MAX_SERVERS = 20
_TOPIC = pattern_of(r"^[A-Za-z0-9._-]{1,249}$", Phrase("kafka_bad_topic"))
_EXTENSION = re.compile(r"([A-Za-z]+) *= *([ -~]+)")
_LISTENER = re.compile(r"^[A-Za-z_]+://")


def _read_server(text: str) -> str:
    """Kafka's own files write a listener as `SASL_SSL://host:port`, so people paste that too."""
    authority = _LISTENER.sub("", text).removesuffix("/")
    if re.search(r"[/?#@]", authority):
        raise BadValue(Phrase("kafka_bad_servers"))
    with_port = authority if re.search(r":[0-9]+$", authority) else f"{authority}:{_USUAL_PORT}"
    try:
        return locate(normalize_url(f"http://{with_port}"))[0].authority()
    except BadValue:
        raise BadValue(Phrase("kafka_bad_servers")) from None


def _read_servers(text: str) -> str:
    servers = split_hosts(text)
    if not 1 <= len(servers) <= _MAX_SERVERS:
        raise BadValue(Phrase("kafka_server_count", limit=_MAX_SERVERS))
    return ",".join(dict.fromkeys(map(_read_server, servers)))


def _join_list(value: Any) -> Any:
    return ",".join(value) if isinstance(value, list) and all(isinstance(item, str) for item in value) else value


def _join_pairs(value: Any) -> Any:
    return ",".join(f"{name}={text}" for name, text in value.items()) if isinstance(value, dict) else value


def _read_extensions(text: str) -> str:
    pairs = [_EXTENSION.fullmatch(item.strip()) for item in text.split(",") if item.strip()]
    if not all(pair and pair[1] != "auth" for pair in pairs):
        raise BadValue(Phrase("kafka_bad_extensions"))
    return ",".join(f"{pair[1]}={pair[2]}" for pair in pairs if pair)


def _check_printable(text: str) -> str:
    if not text.isprintable():
        raise BadValue(Phrase("control_characters"))
    return text


def _refuse_path(text: str) -> str:
    if "-----BEGIN" not in text:
        raise BadValue(Phrase("kafka_pem_not_path"))
    return text


def _in_upper_case(separator: str) -> BeforeValidator:
    return BeforeValidator(
        lambda text: re.sub("[-_ ]", separator, text.strip().upper()) if isinstance(text, str) else text
    )


def unlock_key(key: str, password: str | None) -> str:
    """Return a private key as PEM without a passphrase."""
    if password and "ENCRYPTED" in key:
        try:
            loaded = serialization.load_pem_private_key(
                key.encode(), password.encode(), unsafe_skip_rsa_key_validation=True
            )
        except (ValueError, TypeError):
            raise BadValue(Phrase("kafka_key_locked")) from None
        plain = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        key = loaded.private_bytes(*plain).decode()
    return normalize_key(key)


_Line = Annotated[str, Field(max_length=2048), AfterValidator(_check_printable)]
_Pem = Annotated[str, Field(max_length=32_768), Storable, AfterValidator(_refuse_path)]
_Text = Annotated[_Line | None, BlankIsNone]
_Certificates = Annotated[Annotated[_Pem, AfterValidator(normalize_certificates)] | None, BlankIsNone]
_Scopes = Annotated[_Line, AfterValidator(lambda text: " ".join(split_list(text)))]


class KafkaOptions(Options):
    bootstrap_servers: Annotated[
        str, Field(max_length=4096), BeforeValidator(_join_list), AfterValidator(_read_servers)
    ] = Field(title=translatable("Bootstrap servers"), examples=["kafka-1.partner.example:9093"])
    topic: Annotated[str, Field(pattern=_TOPIC)] = Field(
        title=translatable("Topic"), description=translatable("It must exist already.")
    )
    security_protocol: Annotated[Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"], _in_upper_case("_")] = (
        Field(default="PLAINTEXT", title=translatable("Security protocol"))
    )
    sasl_mechanism: Annotated[
        Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"], _in_upper_case("-")
    ] = Field(default="PLAIN", title=translatable("SASL mechanism"))
    sasl_username: _Text = Field(default=None, title=translatable("SASL user name"))
    sasl_password: _Text = Field(default=None, title=translatable("SASL password"), repr=False)
    oauth_token_url: Annotated[Annotated[str, AfterValidator(normalize_url)] | None, BlankIsNone] = Field(
        default=None, title=translatable("OAuth token URL")
    )
    oauth_client_id: _Text = Field(default=None, title=translatable("OAuth client id"))
    oauth_client_secret: _Text = Field(default=None, title=translatable("OAuth client secret"), repr=False)
    oauth_scope: Annotated[_Scopes | None, BlankIsNone, BeforeValidator(_join_list)] = Field(
        default=None, title=translatable("OAuth scope")
    )
    oauth_audience: _Text = Field(default=None, title=translatable("OAuth audience"))
    oauth_extensions: Annotated[
        Annotated[_Line, AfterValidator(_read_extensions)] | None, BlankIsNone, BeforeValidator(_join_pairs)
    ] = Field(default=None, title=translatable("OAuth extensions"), examples=["logicalCluster=lkc-1"])
    ssl_cafile: _Certificates = Field(
        default=None,
        title=translatable("CA certificate"),
        description=translatable("PEM text. It is trusted for the brokers, in place of all others."),
    )
    ssl_certfile: _Certificates = Field(
        default=None, title=translatable("Client certificate"), description=translatable("PEM text.")
    )
    ssl_keyfile: Annotated[_Pem | None, BlankIsNone] = Field(
        default=None, title=translatable("Client key"), description=translatable("PEM text."), repr=False
    )
    ssl_password: _Text = Field(default=None, title=translatable("Password of the client key"), repr=False)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        self._check_login()
        self._check_certificates()
        return self

    def _check_login(self) -> None:
        """Credentials that would be ignored are refused, since the user believes that they protect something."""
        if not self.security_protocol.startswith("SASL"):
            if self.sasl_username or self.oauth_token_url:
                raise fault_in("security_protocol", Phrase("kafka_login_needs_sasl"))
            return
        uses_token = self.sasl_mechanism == "OAUTHBEARER"
        with_token, with_password = (
            ("oauth_token_url", "oauth_client_id", "oauth_client_secret"),
            ("sasl_username", "sasl_password"),
        )
        for name in with_token if uses_token else with_password:
            if not getattr(self, name):
                raise fault_in(name, Phrase("kafka_required_by_mechanism", mechanism=self.sasl_mechanism))

    def _check_certificates(self) -> None:
        if (self.ssl_cafile or self.ssl_certfile) and not self.security_protocol.endswith("SSL"):
            raise fault_in("security_protocol", Phrase("kafka_certificates_need_ssl"))
        if self.ssl_certfile and self.ssl_keyfile:
            try:
                self.ssl_certfile = lead_with_owner(self.ssl_certfile, unlock_key(self.ssl_keyfile, self.ssl_password))
            except BadValue as error:
                raise fault_in("ssl_keyfile", phrase_of(error)) from None
        elif self.ssl_certfile or self.ssl_keyfile:
            missing = "ssl_keyfile" if self.ssl_certfile else "ssl_certfile"
            raise fault_in(missing, Phrase("kafka_certificate_and_key"))
