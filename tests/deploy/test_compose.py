"""`compose.yaml`, started as its first lines say, with a receiver beside it."""

import json
import os
import secrets
import shlex
import shutil
from contextlib import closing

import pytest
import requests
import yaml

from app.edges.embedded.ports import claim_free_port
from tests.deploy.programs import IMAGE, ROOT, attempt, run
from tests.support.site import Site, order, unique
from tests.support.waiting import wait_for

pytestmark = [pytest.mark.containers, pytest.mark.timeout(900)]
COMPOSE = shlex.split(os.environ.get("COMPOSE", "docker compose"))
SECRET = "aSecretOfOurOwn1"


@pytest.fixture
def compose(tmp_path):
    """The command for a project of its own, in which the image under test stands for each `build`."""
    shutil.copy(ROOT / "compose.yaml", tmp_path)
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    changes = {name: {"image": IMAGE} for name, service in services.items() if "build" in service}
    changes["receiver"] = {"image": IMAGE, "init": True, "command": ["listen", "--host=0.0.0.0", f"--secret={SECRET}"]}
    (tmp_path / "compose.override.yaml").write_text(yaml.safe_dump({"services": changes}))
    command = [*COMPOSE, f"--project-directory={tmp_path}", f"--project-name={unique('hooklane')}"]
    yield command
    run(*command, "down", "--volumes", "--timeout=5")


def write_env(folder, **values):
    """Fill in `.env.example`."""
    needed = ("WEBHOOK_SECRET_KEY", "SERVICE_TOKEN", "CONSOLE_PASSWORD", "POSTGRES_PASSWORD", "REDIS_PASSWORD")
    values = {name: secrets.token_hex(32) for name in needed} | values
    lines = [f"{name}={value}\n" for name, value in values.items()]
    (folder / ".env").write_text((ROOT / ".env.example").read_text() + "".join(lines))
    (folder / ".env").chmod(0o600)


def test_a_kafka_record_is_delivered_and_a_quoted_dollar_sign_is_kept(compose, tmp_path):
    ports = {name: claim_free_port() for name in ("WEB_PORT", "FLOWER_PORT", "KAFKA_HOST_PORT")}
    web, flower, kafka = (f"127.0.0.1:{port.number}" for port in ports.values())
    with closing(Site(tmp_path, "", "", kafka)) as site:
        write_env(
            tmp_path,
            **{name: port.number for name, port in ports.items()},
            SERVICE_TOKEN=site.settings["SERVICE_TOKEN"],
            CONSOLE_PASSWORD="'pa$$word$1'",
            KAFKA_SASL_USERNAME="'$ConnectionString'",
            WEBHOOK_ALLOWED_NETWORKS="receiver",
        )
        started = attempt(*compose, "up", "--no-build", "--detach", "--wait", "--wait-timeout=240")
        assert started.returncode == 0, started.stderr + run(*compose, "logs", "--tail=20")

        site.url = f"http://{web}"
        record = order(site.subscribe("http://receiver:9000/", secret=SECRET))
        site.create_topics("order.paid")
        site.produce("order.paid", record)
        wait_for(lambda: record["order_id"] in run(*compose, "logs", "receiver"), 120, "the webhook")
        assert "standard verified order.paid" in run(*compose, "logs", "receiver")

    assert run(*compose, "exec", "-T", "bridge", "printenv", "KAFKA_SASL_USERNAME") == "$ConnectionString"
    assert requests.get(f"http://{flower}/", auth=("admin", "pa$$word$1"), timeout=30).ok
    run(*compose, "exec", "-T", "web", "hooklane", "doctor")
    assert "Traceback" not in run(*compose, "logs")


def test_a_dollar_sign_that_compose_would_drop_stops_the_start_and_is_named(compose, tmp_path):
    write_env(tmp_path, KAFKA_SASL_USERNAME="$ConnectionString", KAFKA_SASL_PASSWORD='"hunter$$2"')

    assert attempt(*compose, "up", "--no-build", "--detach").returncode != 0

    log = run(*compose, "logs", "env-check")
    assert "KAFKA_SASL_PASSWORD, KAFKA_SASL_USERNAME" in log
    assert "hunter" not in log
    running = run(*compose, "ps", "--format=json").splitlines()
    assert {json.loads(line)["Service"] for line in running} <= {"receiver", "kafka"}
