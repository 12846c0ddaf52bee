"""The image, on the host's network so that it reaches the embedded servers."""

from contextlib import ExitStack

import pytest
from standardwebhooks import Webhook

from app.edges.embedded.ports import claim_free_port
from tests.deploy.programs import ENGINE, IMAGE, attempt, run
from tests.support.waiting import wait_for

pytestmark = pytest.mark.containers
CONFINED = ("--read-only", "--tmpfs=/tmp", "--cap-drop=ALL", "--security-opt=no-new-privileges", "--network=host")


def test_the_image_delivers_an_event_as_its_own_user_with_a_read_only_root(servers, new_site, receiver):
    site, port = new_site(DATABASE_URL=servers.postgres.url_for(servers.create_database())), claim_free_port()
    options = [*CONFINED, *(f"--env={name}={value}" for name, value in site.settings.items())]
    run(ENGINE, "run", "--rm", *options, IMAGE, "migrate")

    with ExitStack() as cleanup:
        containers = []
        for command in (["web", f"--port={port.number}"], ["worker"], ["beat"]):
            containers.append(run(ENGINE, "run", "--detach", *options, IMAGE, *command))
            cleanup.callback(run, ENGINE, "rm", "--force", containers[-1])
        site.url = f"http://127.0.0.1:{port.number}"
        wait_for(lambda: site.answers(site.url), 90)
        subscription = site.subscribe(receiver)
        site.publish(subscription, {"total": 7})
        (sent,) = receiver.wait(seconds=90)
        assert Webhook(subscription["secret"]).verify(sent.body, sent.headers)["data"] == {"total": 7}
        assert site.request("GET", "/console/sign-in").ok
        assert site.request("GET", "/docs").ok

        wait_for(lambda: site.sql("SELECT FROM webhook_heartbeats WHERE part = 'beat'"))
        for container in containers:
            assert run(ENGINE, "exec", container, "id", "-u") == "10001"
            assert "Read-only file system" in attempt(ENGINE, "exec", container, "touch", "new-file").stderr
            run(ENGINE, "stop", "--time=60", container)
            log = attempt(ENGINE, "logs", container)
            assert "Traceback" not in log.stdout + log.stderr
            assert run(ENGINE, "inspect", "--format={{.State.ExitCode}}", container) == "0"
