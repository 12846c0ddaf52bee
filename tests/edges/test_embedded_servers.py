"""The embedded servers, for real."""

import subprocess
from contextlib import closing
from pathlib import Path
from typing import Any

import psycopg2
import pytest
import redis

from app.edges.embedded.ports import Port, PortBusy, claim_free_port
from app.edges.embedded.servers import Postgres, Redis, start_all
from app.errors import SetupError

pytestmark = pytest.mark.servers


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


def test_postgres_has_no_capability_and_cannot_read_a_file_that_is_closed_to_its_user(servers, tmp_path: Path) -> None:
    closed = tmp_path / "closed"
    closed.write_text("secret")
    closed.chmod(0)

    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        query(servers.postgres.url, f"SELECT pg_read_file('{closed}')")
    assert "CapPrm:\t0000000000000000" in Path(f"/proc/{servers.postgres.pid}/status").read_text()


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


def test_a_claimed_port_is_not_given_out_again_before_its_server_binds_it() -> None:
    first = claim_free_port()

    assert claim_free_port(preferred=first.number).number != first.number
    with pytest.raises(PortBusy):
        Port(first.number)
    first.release()
    assert claim_free_port(preferred=first.number).number == first.number
