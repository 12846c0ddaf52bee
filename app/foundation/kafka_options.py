"""How every Kafka client of ours reaches the cluster."""

from typing import Any

from app.foundation.settings import get_settings


def kafka_options() -> dict[str, Any]:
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
        settings.require("kafka_sasl_username", "SASL")
        settings.require("kafka_sasl_password", "SASL")
        options["sasl_mechanism"] = settings.kafka_sasl_mechanism
        options["sasl_plain_username"] = settings.kafka_sasl_username
        options["sasl_plain_password"] = settings.kafka_sasl_password
    return options
