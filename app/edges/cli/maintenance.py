"""Commands that look after an installation."""

import click

from app.edges.cli.client import on_the_database, reaches_stack


@click.command()
@click.option("--dry-run", is_flag=True, help="List the pending migrations, and whether processes can stay.")
@click.option(
    "--wait",
    type=click.IntRange(0),
    default=0,
    metavar="SECONDS",
    help="How long to wait for the processes to end, if a migration needs them stopped.",
)
def migrate(dry_run: bool, wait: int) -> None:
    """Bring the schema up to date. It refuses while processes run that cannot stay through a migration."""
    from app.workflows import migrations
    from app.workflows.rolling_upgrades import can_processes_stay

    if not dry_run:
        click.echo(f"The schema is at revision {migrations.migrate(wait)}.")
        return
    pending = migrations.list_pending_migrations()
    for migration in pending:
        verdict = "processes can stay " if can_processes_stay(migration) else "processes must stop"
        click.echo(f"{migration.revision}  {verdict}  {migration.doc}")
    if not pending:
        click.echo("No migration is pending.")


@click.command()
@reaches_stack
def rekey() -> None:
    """Encrypt stored secrets again, under WEBHOOK_SECRET_KEY."""
    from app.workflows.management import rekeying

    done = 0
    with on_the_database("hooklane rekey"):
        for done in rekeying.rekey():
            click.echo(f"{done:,} so far", err=True)
    click.echo(f"{done:,} values encrypted again. Every stored secret is now under the current key.")


@click.command()
@reaches_stack
def cleanup() -> None:
    """Remove history that is past retention now, as beat does at 03:00."""
    from app.workflows.maintenance.cleanup import clean_up

    with on_the_database("hooklane cleanup"):
        click.echo(f"Removed {sum(clean_up().values()):,} rows.")


@click.command()
@reaches_stack
@click.option(
    "--part",
    type=click.Choice(["worker", "beat", "bridge"]),
    help="Check only that it is alive on this host.",
)
def doctor(part: str | None) -> None:
    """Check the settings, the servers and every part, and say what to fix."""
    from app.workflows.monitoring.doctor import examine

    is_well = True
    for check in examine(part):
        mark = click.style("ok  ", fg="green") if check.is_ok else click.style("FAIL", fg="red")
        click.echo(f"{mark} {check.name:<9}{check.message}")
        is_well &= check.is_ok
    raise SystemExit(0 if is_well else 1)
