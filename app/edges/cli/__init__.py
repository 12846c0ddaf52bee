"""The commands. Each imports its modules when it runs, so that a process loads only the code that it uses."""

import click

from app.edges.cli import configuration, maintenance, processes, stacks, staff, tools


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="hooklane")
def commands() -> None:
    """Hooklane delivers your events to your partners as signed webhooks."""


for _module in (stacks, processes, maintenance, configuration, tools):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            commands.add_command(_command)
commands.add_command(staff.users)
