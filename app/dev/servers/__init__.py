"""Real PostgreSQL, Redis and Kafka as child processes, each on loopback with its data in one folder."""

from app.dev.servers.base import Server, start_all, stop_all
from app.dev.servers.kafka import Kafka
from app.dev.servers.postgres import Postgres
from app.dev.servers.redis import Redis

__all__ = ["Kafka", "Postgres", "Redis", "Server", "start_all", "stop_all"]
