"""Two more subscribers of the demo: one takes batches, and one pulls."""

import json
import threading
import time
from collections.abc import Callable
from typing import Any

import requests

from app.edges.embedded.listen import Keys, Received, open_receiver

Arrived = set[tuple[str, str]]
"""The event type and the order id of each event that has arrived."""


def _events_in(deliveries: list[dict[str, Any]]) -> Arrived:
    return {(delivery["type"], delivery["body"]["ordering_key"]) for delivery in deliveries}


def _list_orders(deliveries: list[dict[str, Any]]) -> str:
    return ", ".join(delivery["body"]["ordering_key"] for delivery in deliveries)


class BatchSubscriber:
    name = "Ledger & Co"

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show, self.keys = show, Keys()
        self.arrived: Arrived = set()
        self.server = open_receiver("127.0.0.1", 0, self.keys, self._answer)
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def _answer(self, received: Received) -> int:
        if not received.is_verified:
            self._show(f"  {self.name:<16} BAD SIGNATURE")
            return 401
        deliveries = json.loads(received.content)["deliveries"]
        self._show(f"  {self.name:<16} a batch of {len(deliveries)}: {_list_orders(deliveries)}, signature verified")
        self.arrived |= _events_in(deliveries)
        return 200

    def close(self) -> None:
        self.server.shutdown()
        self.server.server_close()


class PullingSubscriber:
    name = "Walled Garden"

    def __init__(self, show: Callable[[str], None], endpoint_url: str, key: str) -> None:
        self._show, self._url, self._is_closed = show, endpoint_url, False
        self.arrived: Arrived = set()
        self._api = requests.Session()
        self._api.trust_env, self._api.headers["Authorization"] = False, f"Bearer {key}"
        threading.Thread(target=self._pull_until_closed, daemon=True).start()

    def _post(self, route: str, **body: Any) -> Any:
        response = self._api.post(f"{self._url}/{route}", json=body, timeout=30)
        response.raise_for_status()
        return response.json()

    def _pull_until_closed(self) -> None:
        with self._api:
            while not self._is_closed:
                try:
                    self._pull()
                except requests.RequestException:  # The demo's web server is restarting, or has stopped.
                    time.sleep(1)

    def _pull(self) -> None:
        if deliveries := self._post("pull", wait_seconds=20)["deliveries"]:
            self._post("ack", ids=[delivery["id"] for delivery in deliveries])
            self._show(f"  {self.name:<16} pulled {len(deliveries)}: {_list_orders(deliveries)}, acknowledged")
            self.arrived |= _events_in(deliveries)

    def close(self) -> None:
        self._is_closed = True
