"""A test site that can run another release's `hooklane` program, or none."""

from typing import NamedTuple

from tests.support.site import HOOKLANE, Site

OUR_PROGRAM = tuple(HOOKLANE)
_LONGEST_COMMAND_SECONDS = 900


class Database(NamedTuple):
    name: str
    url: str
    program: tuple | None = None
    """The `hooklane` command whose `migrate` made it. None for another dispatcher's database."""


class Installation(Site):
    """Its parts are run by the program that made its database."""

    def __init__(self, folder, database, redis_url, kafka, **settings):
        super().__init__(folder, database.url, redis_url, kafka, **settings)
        self.database = database

    def spawn(self, name, command, cwd=None, **settings):
        if command[: len(HOOKLANE)] == HOOKLANE:
            command = [*self.database.program, *command[len(HOOKLANE) :]]
        # Celery imports from the current folder, where a release must not find our code.
        return super().spawn(name, command, cwd or self.folder, **settings)

    def complete(self, name, command, **settings):
        """Run a command that must succeed, and return its output."""
        process = self.spawn(name, command, **settings)
        assert process.popen.wait(_LONGEST_COMMAND_SECONDS) == 0, process.log
        self.processes.remove(process)
        return process.log

    def sweep(self):
        """Have the workers look for due deliveries now."""
        self.celery().send_task("hooklane.sweep", queue="hooklane.maintenance")
