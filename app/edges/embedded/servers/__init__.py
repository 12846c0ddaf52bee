"""Real PostgreSQL, Redis and Kafka as child processes, each on loopback with its data in one folder."""

from app.edges.embedded.servers.base import Server, start_all, stop_all
from app.edges.embedded.servers.kafka import Kafka
from app.edges.embedded.servers.postgres import Postgres
from app.edges.embedded.servers.redis import Redis

__all__ = ["Kafka", "Postgres", "Redis", "Server", "start_all", "stop_all"]
