"""How every Kafka client of ours reaches the cluster, and reads a record's headers."""

from typing import Any

from kafka.record import memory_records
from kafka.record.default_records import DefaultRecordBatch

from app.foundation.settings import get_settings


class _LenientBytes(bytearray):
    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return _LenientBytes(found) if isinstance(index, slice) else found

    def decode(self, encoding: str = "utf-8", errors: str = "backslashreplace") -> str:
        return super().decode(encoding, errors)


class _LenientBatch(DefaultRecordBatch):
    """Kafka takes a header whose name is not UTF-8, and kafka-python could never get past that record."""

    __slots__ = ()
    _buffer: bytearray

    def _read_msg(self) -> Any:
        read = DefaultRecordBatch._read_msg  # type: ignore[attr-defined]
        try:
            return read(self)
        except UnicodeDecodeError:
            self._buffer = _LenientBytes(self._buffer)
            return read(self)


memory_records.DefaultRecordBatch = _LenientBatch  # type: ignore[attr-defined]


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
