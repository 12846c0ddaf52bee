"""A topic in a partner's Kafka.

options   the members of the destination
sending   turning deliveries into records, and Kafka's answers into outcomes
producer  finding each partition's leader, and writing to it
brokers   the connections, and signing in
"""

from collections.abc import Mapping
from typing import Any

from app.foundation.languages import translatable
from app.wire.destinations.base import Destination, Network, Sender
from app.wire.destinations.kafka.options import KafkaOptions
from app.wire.outbound.urls import origin_of


def _name_cluster(options: Mapping[str, Any]) -> str:
    return f"kafka://{','.join(sorted(options['bootstrap_servers'].split(',')))}"


class Kafka(Destination):
    name = "kafka"
    title = translatable("Kafka")
    options = KafkaOptions
    secret_names = ("sasl_password", "oauth_client_secret", "ssl_keyfile", "ssl_password")
    address_names = ("bootstrap_servers", "topic")
    url_names = ("oauth_token_url",)
    multiline_names = ("ssl_cafile", "ssl_certfile", "ssl_keyfile")
    max_parcels = 100

    def address(self, options: Mapping[str, Any]) -> str:
        return f"{_name_cluster(options)}/{options['topic']}"

    def origin(self, options: Mapping[str, Any]) -> str:
        """The token server is part of it, so that a stored client secret cannot be pointed at another one."""
        token_url = options.get("oauth_token_url")
        return f"{_name_cluster(options)} ({origin_of(token_url)})" if token_url else _name_cluster(options)

    def urls(self, options: Mapping[str, Any]) -> dict[str, str]:
        """The guard checks every broker when a send connects, so the first one is enough for an early warning."""
        scheme = "https" if options["security_protocol"].endswith("SSL") else "http"
        first_server = options["bootstrap_servers"].partition(",")[0]
        return {"bootstrap_servers": f"{scheme}://{first_server}"} | super().urls(options)

    def exposes_secrets(self, old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
        """Without TLS the mechanism matters too, since PLAIN sends the password itself and SCRAM does not."""
        is_changed = any(old[name] != new[name] for name in ("security_protocol", "sasl_mechanism"))
        return is_changed and new["security_protocol"] == "SASL_PLAINTEXT"

    def open_sender(self, network: Network) -> Sender[Any]:
        from app.wire.destinations.kafka.sending import KafkaSender

        return KafkaSender(network.client)


DESTINATION = Kafka()
