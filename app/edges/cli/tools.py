"""Commands for trying things out and for finding out what happened."""

import codecs
import json
from typing import IO, Any

import click
import msgspec

from app.edges.cli.client import call_api, reaches_stack
from app.edges.cli.options import PORT, host_option
from app.foundation import jsontext

_MAX_TOPICS_SHOWN = 50


def _say(text: str, indent: int = 0, **style: Any) -> None:
    from app.edges.embedded.terminal import plain

    click.secho(" " * indent + plain(text), **style)


@click.command()
@reaches_stack
@click.argument("type")
@click.argument("data", required=False)
@click.option("--file", type=click.File("rb"), help="Read the JSON from a file, or with - from standard input.")
@click.option("--franchise-id", "--franchise")
@click.option("--store-id", "--store")
@click.option("--source-event-id", "--id", help="The producer's own id; a repeat of it is dropped.")
@click.option("--ordering-key", "--key")
@click.option("--occurred-at")
def send(type: str, data: str | None, file: IO[bytes] | None, **fields: str | None) -> None:
    """Publish an event of TYPE, and print its id. DATA is JSON; without it, the type's example is sent."""
    from urllib.parse import quote

    if file and data is not None:
        raise click.UsageError("Give DATA or --file, not both.")
    if file:
        content = file.read().removeprefix(codecs.BOM_UTF8).strip()
    elif data is not None:
        content = data.encode(errors="surrogateescape").strip()
    else:
        content = jsontext.dumps(call_api("GET", f"/internal/event-types/{quote(type, safe='')}")["example"] or {})
    try:
        jsontext.loads(content)
    except ValueError as error:
        raise click.ClickException(f"The data is not JSON in UTF-8: {error}.") from None
    body = jsontext.dumps({"type": type, "data": msgspec.Raw(content), **fields})
    receipt = call_api("POST", "/internal/events", data=body)
    click.echo(receipt["id"])
    if receipt["is_repeat"]:
        click.echo("That is a repeat, so nothing new is sent.", err=True)


def _join_first_names(names: list[str]) -> str:
    more = f", and {len(names) - _MAX_TOPICS_SHOWN:,} more (see --json)" if len(names) > _MAX_TOPICS_SHOWN else ""
    return (", ".join(names[:_MAX_TOPICS_SHOWN]) or "none") + more


def _say_topics(topics: dict[str, Any]) -> None:
    click.echo()
    _say(f"Topics that are read: {_join_first_names(topics['read'])}")
    if topics["waiting"]:
        _say(f"Topics that wait, as their source is off: {_join_first_names(topics['waiting'])}", fg="yellow")
    unmatched = f"unknown. {topics['error']}" if topics["error"] else _join_first_names(topics["unmatched"])
    _say(f"Topics that no source matches: {unmatched}")
    places = [f"{count:,} in {topic}" for topic, count in topics["skipped_by_topic"].items()]
    _say(f"Records skipped by a filter, or as tombstones: {_join_first_names(places)}")


@click.command()
@reaches_stack
@click.argument("id")
@click.option("--json", "as_json", is_flag=True, help="Print the API's own answer.")
def explain(id: str, as_json: bool) -> None:
    """Say what became of an event. ID is any of ours, the producer's, or an order id."""
    answer = call_api("GET", "/internal/explain", params={"q": id})
    if as_json:
        click.echo(json.dumps(answer, indent=2))
        return
    _say(f"{answer['outcome']}: {answer['summary']}", bold=True)
    for event in answer["events"]:
        click.echo()
        _say(
            f"{event['type']} {event['id']}, accepted {event['created_at']} from {event['source']}. {event['summary']}"
        )
        for verdict in event["verdicts"]:
            colour = "green" if verdict["verdict"] == "delivered" else "yellow"
            _say(
                f"{verdict['subscriber_name']} ({verdict['subscription_id']}): {verdict['verdict']}",
                2,
                fg=colour,
            )
            _say(verdict["detail"], 4)
            _say(f"Next: {verdict['next_step']}", 4)
    for rejected in answer["rejected_events"]:
        click.echo()
        _say(
            f"{rejected['type']} {rejected['id']}, rejected {rejected['created_at']} as {rejected['reason']}",
            fg="red",
        )
        _say(rejected["detail"], 4)
        _say(f"Next: {rejected['next_step']}", 4)
    if not answer["events"] and not answer["rejected_events"]:
        _say(f"Next: {answer['next_step']}")
    if searched := answer.get("searched"):
        _say(searched)
    if topics := answer.get("topics"):
        _say_topics(topics)


@click.command()
@host_option
@click.option("--port", type=PORT, default=9000)
@click.option("--secret", envvar="HOOKLANE_LISTEN_SECRET", help="For the standard and hmac protocols.")
@click.option("--public-key", help="The whpk_ key, for ed25519 signatures.")
@click.option("--header", default="X-Webhook-Signature", help="Where the hmac protocol's signature is.")
@click.option("--token", help="For the mdp protocol.")
@click.option("--encoding-aes-key", "--aes-key", help="For the mdp protocol's encrypted modes.")
@click.option("--status", type=click.IntRange(200, 599), default=200, help="What to answer a verified request.")
def listen(host: str, port: int, status: int, **keys: Any) -> None:
    """Run a receiver that verifies any of our protocols, and prints what it gets."""
    from app.edges.embedded.listen import Keys, listen_forever

    listen_forever(host, port, Keys(**keys), status)
