"""The launcher, with a small script in place of each part."""

import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import pytest
from dotenv import dotenv_values

from app.edges.embedded import stack
from app.edges.embedded.environment import read_user_settings, write_env_file
from app.edges.embedded.orphans import end_orphans, family_of, is_alive, kill_all, record_process
from app.errors import SetupError
from tests.support.waiting import wait_for

PART = """
import json, os, signal, socket, socketserver, sys
from urllib.parse import urlsplit

name = sys.argv[1]

def stop(*_):
    socket.create_connection(("127.0.0.1", urlsplit(os.environ["REDIS_URL"]).port)).close()
    open(f"{name}.stopped-before-redis", "w").close()
    os._exit(0)

class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.0 200 OK\\r\\n\\r\\n")

signal.signal(signal.SIGTERM, stop)
with open(f"{name}.draft", "w") as file:
    json.dump({"pid": os.getpid(), "env": dict(os.environ)}, file)
os.replace(f"{name}.draft", f"{name}.json")
if os.environ.get("FAILING_PART") == name:
    print("Error: WEBHOOK_TIMEZONE: no such zone")
    sys.exit(int(os.environ["FAILING_STATUS"]))
if os.environ.get("HANGING_PART") == name or name in ("worker", "beat", "bridge"):
    signal.pause()
if name != "migrate":
    socketserver.TCPServer.allow_reuse_address = True
    socketserver.TCPServer((sys.argv[3], int(sys.argv[5])), Handler).serve_forever()
"""

UP = """
import pathlib, sys
from app.edges.embedded import stack
stack.PART_COMMAND = [sys.executable, "-S", "part.py"]
stack.run_up(pathlib.Path("data"), host="127.0.0.1", port=0, kafka=False)
"""

DATA = Path("data")
# The stand-in parts never connect to it, and naming it saves starting a server.
OWN_DATABASE = "postgresql://own.invalid/hooklane"

Launch = Callable[[], subprocess.Popen[str]]


@pytest.fixture(autouse=True)
def stand_in_parts(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("part.py").write_text(PART)
    monkeypatch.setattr(stack, "PART_COMMAND", [sys.executable, "-S", "part.py"])
    for name in read_user_settings():
        monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv("HOOKLANE_ENV_FILE", raising=False)
    monkeypatch.setenv("DATABASE_URL", OWN_DATABASE)


@pytest.fixture
def launch() -> Iterator[Launch]:
    launched: list[subprocess.Popen[str]] = []

    def start() -> subprocess.Popen[str]:
        launched.append(subprocess.Popen([sys.executable, "-c", UP], stderr=subprocess.PIPE, text=True))
        return launched[-1]

    yield start
    for up in launched:
        with up:
            if up.poll() is None:
                kill_all(family_of(up.pid))
    end_orphans(DATA.glob("*/*.process"), grace=0)


def report_of(part: str) -> Any:
    path = Path(f"{part}.json")
    wait_for(path.exists)
    return json.loads(path.read_text())


def test_the_users_settings_are_handed_on_and_the_rest_is_filled_in(monkeypatch: pytest.MonkeyPatch) -> None:
    Path(".env").write_text("SERVICE_TOKEN=from-file\nKAFKA_GROUP_ID=from-file\nREDIS_URL=\nOTHER=1\n")
    monkeypatch.setenv("KAFKA_GROUP_ID", "from-environment")

    with stack.running_stack(DATA, port=0, kafka=False) as running:
        env = running.env
        assert dotenv_values(DATA / "env") == env
        assert env.items() <= report_of("worker")["env"].items()
        assert {(DATA / name).stat().st_mode & 0o777 for name in ("env", "secrets")} == {0o600}

    assert (env["SERVICE_TOKEN"], env["KAFKA_GROUP_ID"]) == ("from-file", "from-environment")
    assert env["DATABASE_URL"] == OWN_DATABASE
    assert env["REDIS_URL"].startswith("redis://")
    assert env["PUBLIC_URL"] == env["HOOKLANE_URL"]
    assert "OTHER" not in env
    assert not any(path.exists() for path in (DATA / "env", DATA / "postgres", Path("bridge.json")))


def test_an_isolated_stack_sees_none_of_the_users_settings(monkeypatch: pytest.MonkeyPatch) -> None:
    Path(".env").write_text("SERVICE_TOKEN=from-file\n")
    monkeypatch.setenv("kafka_group_id", "from-environment")
    settings = {"DATABASE_URL": "postgresql://given.invalid/x", "KAFKA_BOOTSTRAP_SERVERS": "given.invalid:1"}

    with stack.running_stack(DATA, port=0, isolated=True, settings=settings):
        seen = report_of("bridge")["env"]

    assert settings.items() <= seen.items()
    assert seen["HOOKLANE_ENV_FILE"] == ""
    assert not {"from-file", "from-environment"} & set(seen.values())


def test_a_part_or_server_that_dies_comes_back() -> None:
    def redis_pid() -> object:
        with suppress(FileNotFoundError):
            return json.loads((DATA / "redis/redis.process").read_text())["pid"]
        return None

    with stack.running_stack(DATA, port=0, kafka=False):
        worker, redis = report_of("worker")["pid"], redis_pid()
        assert isinstance(redis, int)
        os.kill(worker, signal.SIGKILL)
        os.kill(redis, signal.SIGKILL)

        wait_for(lambda: report_of("worker")["pid"] != worker and redis_pid() not in (None, redis))


@pytest.mark.parametrize(
    ("part", "status", "message"),
    [
        ("migrate", 78, "^WEBHOOK_TIMEZONE: no such zone$"),
        ("worker", 78, "^WEBHOOK_TIMEZONE: no such zone$"),
        ("migrate", 1, "^migrate exited with status 1: .*no such zone"),
    ],
)
def test_a_part_that_cannot_start_stops_up_with_its_message(
    part: str, status: int, message: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("FAILING_PART", part)
    monkeypatch.setenv("FAILING_STATUS", str(status))

    with pytest.raises(SetupError, match=message):
        stack.run_up(DATA, host="127.0.0.1", port=0, kafka=False)

    assert not list(DATA.glob("*/*.process"))


def test_a_folder_in_use_is_refused_and_left_alone() -> None:
    with stack.running_stack(DATA, port=0, kafka=False):
        with pytest.raises(SetupError, match="in use by another Hooklane"):
            stack.run_services(DATA)

        assert (DATA / "env").exists()


def test_a_busy_port_is_refused() -> None:
    with (
        socket.create_server(("127.0.0.1", 0)) as busy,
        pytest.raises(SetupError, match=r"Port \d+ is in use"),
    ):
        stack.run_up(DATA, host="127.0.0.1", port=busy.getsockname()[1], kafka=False)


def test_sigterm_during_start_up_leaves_nothing_running(launch: Launch, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HANGING_PART", "migrate")
    up = launch()
    report_of("migrate")
    family = family_of(up.pid)

    up.terminate()

    assert up.wait(60) == 0
    assert not any(map(is_alive, family))


def test_a_killed_up_is_followed_by_a_clean_one_that_stops_in_order(launch: Launch) -> None:
    killed = launch()
    wait_for((DATA / "env").exists)
    before, orphans = dotenv_values(DATA / "env"), family_of(killed.pid)
    killed.kill()
    killed.wait()

    up = launch()
    wait_for(lambda: dotenv_values(DATA / "env") not in ({}, before))
    after, family = dotenv_values(DATA / "env"), family_of(up.pid)
    assert not any(map(is_alive, orphans))
    assert after["WEBHOOK_SECRET_KEY"] == before["WEBHOOK_SECRET_KEY"]

    Path("web.stopped-before-redis").unlink()
    up.send_signal(signal.SIGINT)
    output = up.communicate(timeout=60)[1]

    assert up.returncode == 0
    assert Path("web.stopped-before-redis").exists()
    assert not any(map(is_alive, family))
    assert not (DATA / "env").exists()
    for name in ("WEBHOOK_SECRET_KEY", "SERVICE_TOKEN", "CONSOLE_PASSWORD", "REDIS_URL"):
        assert str(after[name]) not in output


def test_a_process_that_only_has_a_recorded_id_is_spared() -> None:
    record = Path("old.process")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        record_process(record, bystander.pid, signal.SIGTERM)
        fields = json.loads(record.read_text())
        record.write_text(json.dumps({**fields, "started": fields["started"] - 1}))

        assert end_orphans([record], grace=0) == 0
        assert is_alive(psutil.Process(bystander.pid))


@pytest.mark.parametrize("value", [r"order\..+", "a b#c", "x || 'y'", '"id"', r"a\\b", "$HOME `id`", "é\nb"])
def test_a_shell_and_dotenv_read_the_same_value_from_the_env_file(value: str) -> None:
    write_env_file(Path("env"), {"VALUE": value})

    assert dotenv_values("env") == {"VALUE": value}
    assert subprocess.check_output(["sh", "-c", '. ./env; printf %s "$VALUE"']).decode() == value
