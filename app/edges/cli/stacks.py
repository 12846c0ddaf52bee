"""Commands that run the whole system."""

from pathlib import Path

import click

from app.edges.cli.options import PORT, data_dir_option, host_option


@click.command()
@data_dir_option
@host_option
@click.option("--port", type=PORT, help="The web server's port.  [default: 8000, or any that is free]")
@click.option("--kafka/--no-kafka", default=True, help="Run with Kafka and the bridge.")
def up(data_dir: Path, host: str, port: int | None, kafka: bool) -> None:
    """Run every part, with embedded servers for those whose address is not set."""
    from app.edges.embedded.stack import run_up

    run_up(data_dir, host=host, port=port, kafka=kafka)


@click.command()
@data_dir_option
def services(data_dir: Path) -> None:
    """Run the embedded PostgreSQL, Redis and Kafka alone."""
    from app.edges.embedded.stack import run_services

    run_services(data_dir)


@click.command()
@click.option("--exit", "once", is_flag=True, help="Stop after one round, with status 0 if all arrived verified.")
def demo(once: bool) -> None:
    """Run everything on servers of its own, with sample subscribers and orders."""
    from app.edges.embedded.demo import run_demo

    raise SystemExit(0 if run_demo(once=once) else 1)
