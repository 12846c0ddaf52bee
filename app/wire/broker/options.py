"""The options with which every Kafka client of ours connects to the cluster and signs in."""

from typing import Any

from app.foundation.settings import get_settings
from app.wire.broker.tokens import get_token_provider


def _sasl_options() -> dict[str, Any]:
    settings = get_settings()
    if settings.kafka_sasl_mechanism == "OAUTHBEARER":
        return {"sasl_oauth_token_provider": get_token_provider()}
    settings.require("kafka_sasl_username", "SASL")
    settings.require("kafka_sasl_password", "SASL")
    return {"sasl_plain_username": settings.kafka_sasl_username, "sasl_plain_password": settings.kafka_sasl_password}


def kafka_options() -> dict[str, Any]:
    """Raises SetupError if a setting that the chosen mechanism needs is missing."""
    settings = get_settings()
    options: dict[str, Any] = {
        "bootstrap_servers": settings.kafka_bootstrap_servers,
        "client_id": "hooklane",
        "security_protocol": settings.kafka_security_protocol,
        "request_timeout_ms": 15_000,
        "bootstrap_timeout_ms": 10_000,
        "reconnect_backoff_max_ms": 2000,
        "ssl_password": settings.kafka_ssl_password,
    }
    for name in ("cafile", "certfile", "keyfile"):
        if path := getattr(settings, f"kafka_ssl_{name}"):
            options[f"ssl_{name}"] = str(path)
    if settings.kafka_security_protocol.startswith("SASL"):
        options |= {"sasl_mechanism": settings.kafka_sasl_mechanism, **_sasl_options()}
    return options
