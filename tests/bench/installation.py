"""A test site that can run another release's `hooklane` program, or none."""

from typing import NamedTuple

import yaml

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

    def write_file(self, document):
        path = self.folder / "hooklane.yaml"
        path.write_text(yaml.dump(document, Dumper=yaml.CSafeDumper))
        return path

    def apply(self, path):
        return self.complete("apply", [*HOOKLANE, "apply", str(path)])

    def sweep(self):
        """Have the workers look for due deliveries now."""
        self.celery().send_task("hooklane.sweep", queue="hooklane.maintenance")
