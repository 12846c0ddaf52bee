"""A partner's program that pulls."""

import json
import socket
from urllib.parse import urlsplit

from tests.support.partner_api import PartnerClient
from tests.support.site import SUBSCRIPTIONS, number, unique
from tests.support.waiting import wait_for


def subscribe_to_pull(site, **fields):
    """Unless told otherwise, to every order event of a franchise that nobody else has."""
    defaults = {"franchise_id": unique("f"), "subscriber_name": "Partner", "events": ["order.*"]}
    return site.post(SUBSCRIPTIONS, defaults | {"destination": {"type": "pull"}} | fields, expect=201)


class Puller:
    """It makes a subscription with `fields`, unless it is given one, and a key that opens it."""

    def __init__(self, site, subscription=None, **fields):
        self.site, self.subscription = site, subscription or subscribe_to_pull(site, **fields)
        self.client, self.path = PartnerClient(site, self.subscription), f"/endpoints/{self.subscription['id']}"

    def publish(self, data=None, **fields):
        return self.site.publish(self.subscription, data, **fields)

    def pull(self, **asked):
        return self.client.post(f"{self.path}/pull", asked)["deliveries"]

    def pull_some(self, **asked):
        """Pull until something is due."""
        return wait_for(lambda: self.pull(**asked), what="a delivery to pull")

    def ack(self, deliveries):
        return self.client.post(f"{self.path}/ack", {"ids": [one["id"] for one in deliveries]})["acknowledged"]

    def time_out(self, deliveries):
        """End the visibility timeouts of these deliveries now. The next pull, or the sweep, notices that."""
        expire = "UPDATE webhook_offers SET expires_at = now() WHERE delivery_id = ANY (%s)"
        self.site.sql(expire, [[number(delivery["id"]) for delivery in deliveries]])

    def start_waiting(self, url=None, **asked):
        """Send a pull on a connection of its own, and return that. It costs no thread, so there can be thousands."""
        address, body = urlsplit(url or self.site.url), json.dumps({"wait_seconds": 20} | asked)
        connection = socket.create_connection((address.hostname, address.port), timeout=30)
        head = f"POST /partner-api{self.path}/pull HTTP/1.1\r\nHost: {address.netloc}\r\nConnection: close\r\n"
        head += f"Authorization: {self.client.headers['Authorization']}\r\nContent-Length: {len(body)}\r\n\r\n"
        connection.sendall((head + body).encode())
        return connection


def read_reply(connection):
    """The status and the JSON that a connection from `start_waiting` is answered with."""
    with connection, connection.makefile("rb") as reply:
        head, _, body = reply.read().partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body)
