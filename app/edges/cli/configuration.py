"""Commands that keep an installation's event types, sources, partners and subscriptions in a file."""

from collections import Counter
from typing import IO, TYPE_CHECKING, Any

import click

from app.edges.cli.client import on_the_database, reaches_stack
from app.foundation import jsontext

if TYPE_CHECKING:
    from app.workflows.configuration.planning import Plan
    from app.workflows.configuration.steps import Step

_MAX_FAULTS_SHOWN = 100
_PROGRESS_EVERY = 250


def _say(text: str, *, err: bool = False) -> None:
    from app.edges.embedded.terminal import plain

    click.echo(plain(text), err=err)


def _show_progress(doing: str, done: int, total: int) -> None:
    if done % _PROGRESS_EVERY == 0:
        click.echo(f"{doing}: {done:,} of {total:,}", err=True)


def _as_json(value: Any) -> str:
    return jsontext.dumps(value).decode()


def _show_difference(label: str, step: "Step") -> None:
    _say(f"Would {'create' if step.is_new else 'change'} {label}")
    for name, (old, new) in step.changes.items():
        is_hidden = old == new
        before = "" if step.is_new or is_hidden else f"{_as_json(old)} -> "
        _say(f"  {name}: {before}{_as_json(new)}{' (another secret value)' if is_hidden else ''}")


def _check(content: bytes) -> "Plan":
    from app.workflows.configuration.planning import FaultyFile, plan_file

    try:
        plan = plan_file(content, _show_progress)
    except FaultyFile as error:
        for fault in error.faults[:_MAX_FAULTS_SHOWN]:
            _say(fault, err=True)
        raise click.ClickException(f"Nothing was changed. Faults in the file: {len(error.faults):,}.") from None
    for label, step in plan.items():
        for warning in step.warnings:
            _say(f"Warning for {label}: {warning}", err=True)
    return plan


def _save(plan: "Plan") -> None:
    from app.workflows.configuration.applying import save_plan

    has_made_secrets = False
    for label, made_secrets in save_plan(plan, _show_progress):
        step = plan[label]
        _say(f"Created {label}" if step.is_new else f"Changed {label}: {', '.join(step.changes)}")
        for name, secret in made_secrets.items():
            _say(f"New {name} of {label}: {secret}")
            has_made_secrets = True
    if has_made_secrets:
        _say("The new secrets are not shown again. Give each to its receiver.", err=True)


@click.command()
@reaches_stack
@click.argument("file", type=click.File("rb"))
@click.option("--dry-run", is_flag=True, help="Check the file and show the difference, but change nothing.")
def apply(file: IO[bytes], dry_run: bool) -> None:
    """Create or change what FILE lists, in YAML or JSON. Nothing is deleted. With -, read standard input.

    An unquoted value is read as its field needs it, so the ids 007 and no stay text, while "is_active: no" is false. In
    a schema or an example, only JSON's numbers, true, false and null are not text. "*" needs its quotes, and a blank
    list or mapping is empty. Anchors and << work, and shared ones can stand under a key that starts with x-.

    A file may revert its own change to a header, but only the API and the console can go back to any other replaced
    secret. A replaced URL is still restored if it has moved to another origin, so that the file's credentials do not go
    there, or if its subscription was deleted.

    New Kafka sources are created in the file's order. The history shows each change with the actor api. A fault, such
    as a repeated key or an empty ${NAME}, gives status 1. A second apply waits for the first.
    """
    from app.workflows.configuration.applying import one_at_a_time
    from app.workflows.configuration.documents import MAX_FILE_BYTES
    from app.workflows.configuration.safeguards import APPLY_COMMAND

    content = file.read(MAX_FILE_BYTES + 1)
    with on_the_database(APPLY_COMMAND):
        if dry_run:
            plan = _check(content)
            for label, step in plan.items():
                if step.is_needed:
                    _show_difference(label, step)
        else:
            with one_at_a_time(lambda: _say("Waiting for another apply to end.", err=True)):
                plan = _check(content)
                _save(plan)
    counts = Counter("new" if step.is_new else "changed" if step.changes else "same" for step in plan.values())
    created, changed = ("to create", "to change") if dry_run else ("created", "changed")
    _say(f"{counts['new']:,} {created}, {counts['changed']:,} {changed}, {counts['same']:,} unchanged.")


@click.command()
@reaches_stack
@click.option("--with-urls", is_flag=True, help="Write each URL's path and query, which may hold a token.")
@click.option("--only", multiple=True, metavar="LISTS", help="Write only these, such as event_types,kafka_sources.")
def export(with_urls: bool, only: tuple[str, ...]) -> None:
    """Print the event types, Kafka sources, partners and subscriptions as a file for apply, without secrets.

    Where apply finds nothing stored for a mask, it generates secrets and keys, leaves out headers, auth and tls with a
    warning, and refuses a URL.

    A partner or subscription without an external id is written with its own id. What partners chose in the portal is
    written too, and counts as the operator's choice on another installation.
    """
    from app.foundation.fields import split_list
    from app.workflows.access.readings import note_export
    from app.workflows.configuration.applying import export_file

    lists = split_list(",".join(only).lower().replace("-", "_"))
    with on_the_database("hooklane export"):
        note_export("configuration")
        click.echo(export_file(lists, with_urls=with_urls), nl=False)
