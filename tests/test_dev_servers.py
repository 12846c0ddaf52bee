"""The embedded servers, for real."""

import subprocess
from contextlib import closing
from pathlib import Path
from typing import Any

import psycopg2
import pytest
import redis
import trustme
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)
from kafka import KafkaConsumer, KafkaProducer, TopicPartition

from app.dev.ports import Port, PortBusy, claim_free_port
from app.dev.servers import Kafka, Postgres, Redis, start_all
from app.errors import SetupError


def query(url: str, sql: str) -> list[tuple[Any, ...]]:
    with closing(psycopg2.connect(url)) as connection, connection, connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()


def test_postgres_keeps_its_commits_and_its_address_through_a_crash(tmp_path: Path) -> None:
    tmp_path.chmod(0o700)
    with Postgres(tmp_path / "my données") as postgres:
        url = postgres.url
        query(url, "CREATE TABLE notes (note text); INSERT INTO notes VALUES ('заказ') RETURNING 1")
        postgres.kill()
        assert not postgres.running
        postgres.start()

        assert query(url, "SELECT upper(note) FROM notes") == [("ЗАКАЗ",)]
        assert "заказ" in subprocess.check_output([postgres.bin_dir / "pg_dump", url]).decode()
        with pytest.raises(psycopg2.OperationalError, match="password authentication failed"):
            psycopg2.connect(url, password="wrong")

    assert tmp_path.stat().st_mode & 0o777 == 0o700
    with pytest.raises(SetupError, match="holds PostgreSQL 18 data"):
        Postgres(postgres.folder, major=15)


def test_redis_needs_its_password_and_keeps_keys_over_a_stop(tmp_path: Path) -> None:
    with Redis(tmp_path, password='p@ss "word"/é') as server, redis.Redis.from_url(server.url) as client:
        client.set("key", "value")
        server.stop()
        server.start()

        assert client.get("key") == b"value"
        with pytest.raises(redis.AuthenticationError):
            redis.Redis.from_url(f"redis://127.0.0.1:{server.port}").ping()


def test_a_server_that_cannot_start_says_why_and_the_others_stop(tmp_path: Path) -> None:
    good, bad = Redis(tmp_path / "redis"), Postgres(tmp_path / "postgres", settings={"work_mem": "plenty"})

    with pytest.raises(SetupError, match=r"Embedded postgres exited .*work_mem"):
        start_all(good, bad)

    assert not good.running


def test_kafka_commits_a_large_record_over_sasl_and_tls(tmp_path: Path) -> None:
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate = authority.issue_cert("127.0.0.1")
    key = as_pkcs8(certificate.private_key_pem.bytes())
    properties = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.key": key,
        "ssl.keystore.certificate.chain": certificate.cert_chain_pems[0].bytes().decode(),
        "sasl.enabled.mechanisms": "SCRAM-SHA-512",
        "listener.name.secure.scram-sha-512.sasl.jaas.config": (
            "org.apache.kafka.common.security.scram.ScramLoginModule required;"
        ),
    }
    value = b"x" * 8 * 2**20

    with Kafka(
        tmp_path / "kafka", properties, listeners={"SECURE": "SASL_SSL"}, scram_users={"shop": "secret"}
    ) as server:
        with closing(
            KafkaProducer(
                bootstrap_servers=server.address("SECURE"),
                security_protocol="SASL_SSL",
                ssl_cafile=str(tmp_path / "ca.pem"),
                sasl_mechanism="SCRAM-SHA-512",
                sasl_plain_username="shop",
                sasl_plain_password="secret",
                transactional_id="shop",
                max_request_size=9 * 2**20,
            )
        ) as producer:
            producer.init_transactions()
            producer.begin_transaction()
            producer.send("order.created", value, partition=0)
            producer.commit_transaction()

        with closing(
            KafkaConsumer(
                bootstrap_servers=server.url,
                isolation_level="read_committed",
                auto_offset_reset="earliest",
                consumer_timeout_ms=60_000,
            )
        ) as consumer:
            consumer.assign([TopicPartition("order.created", 0)])
            assert next(consumer).value == value


def as_pkcs8(pem: bytes) -> str:
    """Kafka reads no other form of private key."""
    key = load_pem_private_key(pem, password=None)
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode()


def test_a_claimed_port_is_not_given_out_again_before_its_server_binds_it() -> None:
    first = claim_free_port()

    assert claim_free_port(preferred=first.number).number != first.number
    with pytest.raises(PortBusy):
        Port(first.number)
    first.release()
    assert claim_free_port(preferred=first.number).number == first.number
