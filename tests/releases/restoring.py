"""The databases that released versions made, with what each version said about its own."""

import json
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

from tests.releases.record import SETTINGS
from tests.support.site import DELIVERIES


class Release:
    def __init__(self, name):
        self.name, self.folder = name, Path(__file__).with_name(name)
        self.answers, self.facts = self.read("answers"), self.read("facts")
        self.subscribers = self.facts["subscriptions"]
        self.deliveries = {
            answer["id"]: answer for path, answer in self.answers.items() if path.startswith(f"{DELIVERIES}/")
        }

    def read(self, name):
        return json.loads((self.folder / f"{name}.json").read_bytes())

    def is_waiting(self, delivery):
        return delivery["state"] in ("pending", "retrying") or delivery["id"] in self.facts["retried_by_hand"]


RELEASES = FIRST, LATEST = Release("1"), Release("2")


@contextmanager
def restored(servers, release):
    """An installation on the release's database, not yet migrated."""
    url = servers.postgres.url_for(servers.create_database())
    psql = [servers.postgres.bin_dir / "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--single-transaction"]
    subprocess.run([*psql, f"--file={release.folder / 'dump.sql'}", url], check=True, stdout=subprocess.DEVNULL)
    with closing(servers.new_site(**SETTINGS, DATABASE_URL=url)) as site:
        yield site


def migrate(site):
    migrated = site.run("migrate")
    assert migrated.returncode == 0, migrated.stderr
