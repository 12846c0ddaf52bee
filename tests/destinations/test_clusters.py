"""Reaching a Kafka cluster: several bootstrap servers, several brokers, and a proxy."""

import socket
import socketserver
import threading
from contextlib import suppress

import pytest
from confluent_kafka.admin import AdminClient, NewTopic

from app.edges.embedded.servers import Kafka
from tests.destinations.inboxes import KafkaInbox
from tests.support.waiting import wait_for


def test_a_bootstrap_server_that_is_down_costs_no_attempt(site, new_inbox):
    inbox, down = new_inbox(KafkaInbox), new_inbox(KafkaInbox)
    down.fail()
    servers = [each.destination["bootstrap_servers"] for each in (down, inbox)]
    subscription = inbox.subscribe(site, destination=inbox.destination | {"bootstrap_servers": servers})
    assert site.delivery(site.publish(subscription), state="delivered")["attempt_number"] == 1


def test_a_broker_whose_name_is_no_host_name_is_not_looked_up(site, new_inbox):
    inbox = new_inbox(KafkaInbox)
    inbox.gate.advertise("no name!!")
    (attempt,) = site.delivery(site.publish(inbox.subscribe(site, max_attempts=1)), state="dead")["attempts"]
    assert attempt["error_code"] == "reply_not_kafka"


class Tunnel(socketserver.StreamRequestHandler):
    """A proxy that serves CONNECT to loopback."""

    def handle(self):
        method, authority, _ = self.rfile.readline().decode().split()
        while self.rfile.readline().strip():
            pass
        self.server.asked.add((method, authority))
        with socket.create_connection(("127.0.0.1", int(authority.rpartition(":")[2]))) as broker:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            threading.Thread(target=self._copy, args=(broker, self.connection), daemon=True).start()
            self._copy(self.connection, broker)

    def _copy(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65_536):
                sink.sendall(data)


def test_with_a_proxy_kafka_is_reached_through_a_tunnel(new_site, new_inbox):
    inbox = new_inbox(KafkaInbox)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        proxy.asked, proxy.daemon_threads = set(), True
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        site = new_site("web", "worker", WEBHOOK_PROXY_URL=f"http://127.0.0.1:{proxy.server_address[1]}")
        site.delivery(site.publish(inbox.subscribe(site), 1), state="delivered")
        proxy.shutdown()
    assert proxy.asked == {("CONNECT", inbox.destination["bootstrap_servers"])}
    assert [arrival.data for arrival in inbox.arrivals()] == [1]


class SecondBroker(Kafka):
    """It joins the cluster whose controller is `first`."""

    def __init__(self, folder, first):
        super().__init__(folder)
        self._first = first
        listeners = f"CLIENT://{self.url},INTERNAL://{self.address('INTERNAL')}"
        self.extra_properties = {
            "process.roles": "broker",
            "node.id": "2",
            "controller.quorum.voters": f"1@{first.address('CONTROLLER')}",
            "listeners": listeners,
            "advertised.listeners": listeners,
        }

    def _format_storage(self):
        identity = (self._first.folder / "data/meta.properties").read_text()
        cluster_id = identity.partition("cluster.id=")[2].split()[0]
        options = [f"--cluster-id={cluster_id}", f"--config={self._write_properties('data')}"]
        self._run_setup([*self._java, "kafka.tools.StorageTool", "format", *options])


@pytest.mark.long
def test_records_go_to_each_leader_and_are_not_delivered_while_too_few_replicas_are_in_sync(site, tmp_path):
    with Kafka(tmp_path / "first") as first, SecondBroker(tmp_path / "second", first) as second:
        admin = AdminClient({"bootstrap.servers": first.url})
        topic = NewTopic("orders", 2, replica_assignment=[[1, 2], [2, 1]], config={"min.insync.replicas": "2"})
        admin.create_topics([topic])["orders"].result(60)
        destination = {"type": "kafka", "bootstrap_servers": first.url, "topic": "orders"}
        subscription = site.subscribe(None, destination=destination, max_attempts=100, retry_backoff=[1])

        def publish_to_both_partitions():
            return site.publish_many(site.event_for(subscription, ordering_key=f"key-{n}") for n in range(10))

        attempts = [site.delivery(event, state="delivered")["attempts"][-1] for event in publish_to_both_partitions()]
        assert {attempt["response"]["headers"]["partition"] for attempt in attempts} == {"0", "1"}
        second.stop()
        event = publish_to_both_partitions()[0]
        wait_for(lambda: "kafka_too_few_replicas" in {a["error_code"] for a in site.delivery(event)["attempts"]})
        assert site.counts(subscription)["delivered"] == 10
        second.start()
        site.wait_for_counts(subscription, delivered=20)
