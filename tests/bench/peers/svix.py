"""Svix's open-source server. The path is that of `svix-server`."""

import secrets

from tests.bench.peers.server import free_port, start_server
from tests.bench.publisher import Api


class Svix:
    name, source = "Svix", "http"

    def __init__(self, program):
        self._program = program

    def database_with(self, ground, _franchises):
        return ground.blank

    def serve(self, site, franchises):
        port = free_port()
        # It has no telemetry until it is given an address for it.
        settings = {
            "SVIX_LISTEN_ADDRESS": f"127.0.0.1:{port}",
            "SVIX_DB_DSN": site.settings["DATABASE_URL"],
            "SVIX_DB_POOL_MAX_SIZE": "40",
            "SVIX_REDIS_DSN": site.settings["REDIS_URL"],
            "SVIX_JWT_SECRET": secrets.token_hex(16),
            "SVIX_WHITELIST_SUBNETS": "[127.0.0.0/8]",
        }
        start_server(site, "svix", [self._program, "--run-migrations"], port, settings)
        token = site.complete("token", [self._program, "jwt", "generate"], **settings).split()[-1]
        site.url, headers = f"http://127.0.0.1:{port}", {"Authorization": f"Bearer {token}"}
        applications = {}
        for franchise, urls in franchises.items():
            applications[franchise] = site.post("/api/v1/app/", {"name": franchise}, headers=headers)["id"]
            for url in urls:
                site.post(f"/api/v1/app/{applications[franchise]}/endpoint/", {"url": url}, headers=headers)

        def request_for(order):
            message = {"eventType": "order.paid", "eventId": order["event_id"], "payload": order}
            return f"/api/v1/app/{applications[order['franchise_id']]}/msg/", message

        return Api(site.url, headers, request_for)
