"""Commands for the console's users."""

import os

import click

from app.edges.cli.client import on_the_database, reaches_stack

_DEFAULT_URL = "http://127.0.0.1:8000"


@click.group()
def users() -> None:
    """Let staff into the console."""


@users.command()
@reaches_stack
@click.argument("email")
@click.option("--role", required=True, type=click.Choice(["viewer", "support", "admin"], case_sensitive=False))
@click.option("--name")
def add(email: str, role: str, name: str | None) -> None:
    """Invite EMAIL, and print the link at which they choose a password.

    For a user who exists, it sets the role, makes them active, and prints a new link.
    """
    from app.foundation.fields import validate
    from app.foundation.settings import get_settings
    from app.workflows.access import users as workflows

    with on_the_database("hooklane users"):
        fields = validate(workflows.NewUser, {"email": email, "role": role, "name": name})
        base_url = get_settings().public_url or os.environ.get("HOOKLANE_URL") or _DEFAULT_URL
        if known := workflows.find_user(fields.email):
            change = workflows.UserChange(role=fields.role, is_active=True, name=name or known.name)
            invited = workflows.invite_again(workflows.change_user(known.id, change).id, base_url)
        else:
            invited = workflows.create_user(fields, base_url)
    click.echo(f"Send this link to {invited.email}. It works once, for {workflows.INVITED_FOR.days} days.", err=True)
    click.echo(invited.invite_url)
