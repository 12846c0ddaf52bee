"""`--health-port`, on the worker, the bridge and beat."""

import socket
import sys

import pytest
import requests

from app.edges.embedded.ports import claim_free_port
from app.edges.embedded.servers import Redis
from tests.faults.proxy import Proxy
from tests.support.site import HOOKLANE
from tests.support.waiting import wait_for

PARTS = ("worker", "bridge", "beat")


class Probes:
    def __init__(self, site, parts=PARTS):
        self._site, self.ports = site, {part: claim_free_port() for part in parts}

    def options(self):
        return [f"{part} --health-port {port.number}" for part, port in self.ports.items()]

    def ask(self, part, path):
        """The cause of failing, if it fails."""
        try:
            answer = self._site.http.get(f"http://127.0.0.1:{self.ports[part].number}{path}", timeout=30)
        except requests.ConnectionError:
            return "It does not listen."
        assert answer.status_code in (200, 503)
        return None if answer.ok else answer.json()["detail"]

    def wait_for(self, path, **causes):
        """The other parts must pass."""
        seen = {}

        def is_so():
            seen.update({part: self.ask(part, path) for part in self.ports})
            return seen == dict.fromkeys(self.ports) | causes

        wait_for(is_so, 60, seen)


def test_an_outage_makes_a_part_unready_with_the_cause_but_not_unhealthy(servers, new_site, tmp_path, request):
    proxy = Proxy()
    request.addfinalizer(proxy.close)
    proxy.target_port = servers.postgres.port
    with Redis(tmp_path / "redis") as broker:
        site = new_site(REDIS_URL=broker.url, WEBHOOK_STALL_SECONDS="2", DATABASE_TIMEOUT_SECONDS="2")
        through_proxy = site.settings["DATABASE_URL"].replace(f":{servers.postgres.port}/", f":{proxy.port}/")
        probes = Probes(site)
        site.start(*probes.options(), DATABASE_URL=through_proxy)
        probes.wait_for("/readyz")
        with socket.socket() as stranger:
            assert stranger.connect_ex(("127.0.0.2", probes.ports["worker"].number)) != 0

        broker.kill()
        probes.wait_for("/readyz", worker="Redis is not available.", beat="Redis is not available.")
        probes.wait_for("/healthz")
        broker.start()
        probes.wait_for("/readyz")

        proxy.target_port = claim_free_port().number
        proxy.cut()
        probes.wait_for("/readyz", **dict.fromkeys(PARTS, "PostgreSQL is not available."))
        probes.wait_for("/healthz")
        proxy.target_port = servers.postgres.port
        probes.wait_for("/readyz")


def test_a_bridge_without_kafka_is_not_ready(new_site):
    site = new_site(KAFKA_BOOTSTRAP_SERVERS=f"127.0.0.1:{claim_free_port().number}")
    probes = Probes(site, ["bridge"])
    bridge = site.spawn("bridge", [*HOOKLANE, *probes.options()[0].split()])
    wait_for(lambda: "Kafka" in bridge.log)
    wait_for(lambda: "Kafka" in probes.ask("bridge", "/readyz"))
    assert probes.ask("bridge", "/healthz") is None


# A part whose main loop stands still for as long as there is a file named `hang`.
CAN_HANG = """
import os, sys, time
if sys.argv[1] == "worker":
    from gevent import monkey
    monkey.patch_all()
from app.__main__ import main
from app.workflows.monitoring.probes import pulse

def hang_or_turn(note_turn=pulse.note_turn):
    while os.path.exists("hang"):
        time.sleep(0.1)
    note_turn()

pulse.note_turn = hang_or_turn
main()
"""


@pytest.mark.kafka
def test_a_part_whose_main_loop_stands_still_is_unhealthy_until_it_moves(new_site):
    site = new_site(WEBHOOK_STALL_SECONDS="2", DATABASE_TIMEOUT_SECONDS="2")
    probes = Probes(site)
    for part in probes.options():
        site.spawn(part.split()[0], [sys.executable, "-c", CAN_HANG, *part.split()], cwd=site.folder)
    probes.wait_for("/readyz")
    (site.folder / "hang").touch()
    wait_for(lambda: all("stood still" in (probes.ask(part, "/healthz") or "") for part in PARTS))
    (site.folder / "hang").unlink()
    probes.wait_for("/healthz")


def test_a_port_that_is_taken_is_named(new_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = new_site().run("beat", "--health-port", str(taken.getsockname()[1]))
    assert refused.returncode == 78
    assert "Address already in use" in refused.stderr
