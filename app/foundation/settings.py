"""Settings, from the environment or `.env`."""

import base64
import ipaddress
import os
import re
from datetime import datetime
from functools import cache
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import jmespath
from pydantic import AfterValidator, BeforeValidator, Field, FilePath, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from app.errors import SetupError
from app.foundation.branding import Color, LogoFile, Origins, ProductName
from app.foundation.fields import (
    AnyCase,
    CommaSeparated,
    Seconds,
    Waits,
    describe_errors,
    read_time,
    split_hosts,
    split_list,
    split_mailboxes,
    zone_names,
)
from app.foundation.labels import Labels, Vocabulary
from app.foundation.server_urls import move_hosts_to_query, read_redis_url


def _read_key(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = value.strip()
    if re.fullmatch(r"[0-9a-fA-F]{64}", text):
        return bytes.fromhex(text)
    if re.fullmatch(r"[A-Za-z0-9+/_-]{43}=", text):
        return base64.urlsafe_b64decode(text)
    if len(text.encode()) == 32:
        return text.encode()
    raise ValueError("must be 32 bytes: 32 characters, 64 hex digits or 44 of base64")


def _split_on_commas(value: Any) -> Any:
    # Tokens and keys may hold any other punctuation.
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


def _check_url(url: str, schemes: tuple[str, ...]) -> str:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        raise ValueError("is not a URL; percent-encode any punctuation in its password") from None
    if parts.scheme not in schemes or "://" not in url:
        raise ValueError(f"must start with {' or '.join(f'{scheme}://' for scheme in schemes)}")
    return parts.scheme + url[len(parts.scheme) :]


def _url_of(*schemes: str) -> AfterValidator:
    return AfterValidator(lambda url: _check_url(url, schemes))


def _with_driver(url: str) -> str:
    return "postgresql+psycopg2://" + url.split("://", 1)[1]


def _check_redis_url(url: str) -> str:
    if not url.lower().startswith("sentinel://"):
        url = _check_url(url, ("redis", "rediss", "sentinel"))
    read_redis_url(url)
    return url


def _check_network(text: str) -> str:
    if re.fullmatch(r"[\d.]+|.*[:/].*", text):
        return str(ipaddress.ip_network(re.sub(r"[][]", "", text), strict=False))
    if not re.fullmatch(r"[\w.-]+", text):
        raise ValueError(f"{text!r} is neither a CIDR nor a host name")
    return text.lower().rstrip(".")


def _check_path(expression: str) -> str:
    try:
        jmespath.compile(expression)
    except ValueError:
        raise ValueError("is not a JMESPath expression") from None
    return expression


def is_off(password: str | None) -> bool:
    """Whether the value asks for no password. The usual synonyms of `off` must not become the password."""
    return (password or "").strip().lower() in ("off", "none", "no", "false", "disabled")


def _read_sasl_extensions(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    pairs = [re.fullmatch(r"([A-Za-z]+) *= *([ -~]+)", item) for item in _split_on_commas(value)]
    if not all(pair and pair[1] != "auth" for pair in pairs):
        raise ValueError(
            "must be pairs such as logicalCluster=lkc-1,identityPoolId=pool-1, with only letters in a name"
        )
    return {pair[1]: pair[2] for pair in pairs if pair}


def _read_zone(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return zone_names().get(value.strip().lower(), value)


_UpperCase = BeforeValidator(lambda value: value.strip().upper())
Key = Annotated[bytes, BeforeValidator(_read_key)]
SaslMechanism = Annotated[Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"], _UpperCase]
Tokens = Annotated[list[str], NoDecode, BeforeValidator(_split_on_commas)]
Path = Annotated[str, AfterValidator(_check_path)]
HttpUrl = Annotated[str, _url_of("http", "https"), AfterValidator(lambda url: url.rstrip("/"))]
DatabaseUrl = Annotated[
    str,
    AfterValidator(move_hosts_to_query),
    _url_of("postgresql", "postgres", "postgresql+psycopg2"),
    AfterValidator(_with_driver),
]
Networks = Annotated[list[Annotated[str, AfterValidator(_check_network)]], NoDecode, BeforeValidator(split_hosts)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_ignore_empty=True, env_file_encoding="utf-8-sig", extra="ignore", str_strip_whitespace=True
    )

    database_url: DatabaseUrl
    database_direct_url: DatabaseUrl | None = None
    database_timeout_seconds: Annotated[Seconds, Field(ge=2)] = 15
    redis_url: Annotated[str, AfterValidator(_check_redis_url)]

    kafka_bootstrap_servers: Annotated[list[str], NoDecode, BeforeValidator(split_hosts)] = []
    kafka_group_id: str = "aggregator-webhook-dispatcher"
    kafka_topic_pattern: re.Pattern[str] = re.compile(r"order\..+")
    kafka_auto_offset_reset: Annotated[Literal["earliest", "latest"], AnyCase] = "earliest"
    kafka_security_protocol: Annotated[Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"], _UpperCase] = (
        "PLAINTEXT"
    )
    kafka_sasl_mechanism: SaslMechanism = "PLAIN"
    kafka_sasl_username: str | None = None
    kafka_sasl_password: str | None = None
    kafka_oauth_token_url: Annotated[str, _url_of("http", "https")] | None = None
    kafka_oauth_client_id: str | None = None
    kafka_oauth_client_secret: str | None = None
    kafka_oauth_scope: Annotated[list[str], NoDecode, BeforeValidator(split_list)] = []
    kafka_oauth_audience: str | None = None
    kafka_oauth_extensions: Annotated[dict[str, str], NoDecode, BeforeValidator(_read_sasl_extensions)] = {}
    kafka_ssl_cafile: FilePath | None = None
    kafka_ssl_certfile: FilePath | None = None
    kafka_ssl_keyfile: FilePath | None = None
    kafka_ssl_password: str | None = None

    schema_registry_url: HttpUrl | None = None
    schema_registry_username: str | None = None
    schema_registry_password: str | None = None

    event_id_path: Path | None = None
    event_franchise_path: Path | None = None
    event_store_path: Path | None = None
    event_ordering_key_path: Path | None = None
    event_time_path: Path | None = None

    webhook_secret_key: Key
    webhook_old_secret_keys: Annotated[list[Key], NoDecode, BeforeValidator(_split_on_commas)] = []
    service_token: Tokens = []
    publish_token: Tokens = []
    metrics_token: Tokens = []
    console_password: Annotated[str | None, AfterValidator(lambda text: None if is_off(text) else text)] = None
    oidc_issuer: HttpUrl | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = None
    oidc_scopes: Annotated[list[str], NoDecode, CommaSeparated] = []
    oidc_groups_claim: str = "groups"
    oidc_admin_groups: Tokens = []
    oidc_support_groups: Tokens = []
    oidc_viewer_groups: Tokens = []
    public_url: HttpUrl | None = None
    flower_url: HttpUrl | None = None
    trusted_proxies: int = Field(default=0, ge=0, le=10)
    partner_rate_limit: int = Field(default=600, ge=1)
    portal_name: ProductName | None = None
    portal_logo_file: LogoFile | None = None
    portal_color: Color | None = None
    portal_frame_ancestors: Origins = []
    franchise_label: Labels = {}
    store_label: Labels = {}
    web_body_timeout_seconds: Annotated[Seconds, Field(gt=0, le=60)] = 30

    webhook_retry_backoff_seconds: Annotated[Waits, NoDecode] = [10, 30, 120, 600, 3600, 21600, 86400]
    webhook_retry_max_attempts: int = Field(default=7, ge=1, le=100)
    webhook_retry_jitter: float = Field(default=0, ge=0, le=1)
    webhook_http_timeout_ms: int = Field(default=5000, ge=50, le=60_000)
    webhook_sweep_seconds: Annotated[Seconds, Field(gt=0)] = 10
    webhook_max_countdown_seconds: Annotated[Seconds, Field(gt=0, le=600)] = 600
    webhook_lease_seconds: Annotated[Seconds, Field(ge=2)] = 15
    webhook_stall_seconds: Annotated[Seconds, Field(gt=0)] = 60
    webhook_pull_alert_seconds: Annotated[Seconds, Field(gt=0)] = 3600
    webhook_attempts_retention_days: float = Field(default=30, gt=0, le=36_500)
    webhook_payload_retention_days: float | None = Field(default=None, gt=0, le=36_500)
    webhook_audit_retention_days: float = Field(default=365, gt=0, le=36_500)
    webhook_timezone: Annotated[ZoneInfo, BeforeValidator(_read_zone)] = ZoneInfo("UTC")
    webhook_allowed_networks: Networks = []
    portal_allowed_networks: Networks = []
    webhook_https_only: Annotated[bool, AnyCase] = False
    webhook_send_traceparent: Annotated[bool, AnyCase] = False
    webhook_ca_file: FilePath | None = None
    webhook_proxy_url: HttpUrl | None = None
    webhook_max_event_bytes: int = Field(default=1_048_576, ge=1, le=64 * 1_048_576)
    webhook_disable_after_hours: float = Field(default=120, ge=0, le=87_600)

    worker_max_lanes: int = Field(default=2000, ge=1)
    worker_max_sockets: int = Field(default=2000, ge=4)
    worker_max_bytes: int = Field(default=32 * 1_048_576, ge=1_048_576)

    alert_smtp_url: Annotated[str, _url_of("smtp", "smtps", "smtp+starttls")] | None = None
    alert_email_to: Annotated[list[str], NoDecode, BeforeValidator(split_mailboxes)] = []
    alert_email_from: str = "hooklane@localhost"
    alert_interval_seconds: Seconds = 900

    log_format: Annotated[Literal["text", "json"], AnyCase] = "text"
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], _UpperCase] = "INFO"

    def __repr_args__(self) -> list[tuple[str, object]]:
        return []  # Many settings are secrets, so none is shown.

    def vocabulary(self, *, for_partner: bool) -> Vocabulary:
        """Return the words for a page or an email. The operator's own staff still read the name Hooklane."""
        return Vocabulary(self.franchise_label, self.store_label, self.portal_name if for_partner else None)

    def require(self, name: str, purpose: str) -> None:
        """Stop unless the setting `name`, which only some parts need, has a value."""
        if not getattr(self, name):
            raise SetupError(f"{name.upper()} is not set; {purpose} needs it.")


def env_file() -> str | None:
    return os.environ.get("HOOKLANE_ENV_FILE", ".env") or None


def unreadable_env_file(error: Exception) -> SetupError:
    return SetupError(f"Cannot read {env_file()} as UTF-8 text: {error}")


@cache
def get_settings() -> Settings:
    try:
        return Settings(_env_file=env_file())
    except (OSError, UnicodeError) as error:
        raise unreadable_env_file(error) from None
    except ValidationError as error:
        faults = (
            f"{field.split('.')[0].upper()}{' is not set' if text == 'Field required' else f': {text}'}"
            for field, text in describe_errors(error)
        )
        raise SetupError("; ".join(faults) + ".") from None


Moment = Annotated[datetime, BeforeValidator(lambda value: read_time(value, get_settings().webhook_timezone))]
"""A time in a request. One without a zone is in WEBHOOK_TIMEZONE."""
