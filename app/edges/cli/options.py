"""Options that several commands share."""

from pathlib import Path

import click

DEFAULT_DATA_DIR = Path(".hooklane")
PORT = click.IntRange(0, 65_535)

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_DATA_DIR,
    help="Where the embedded servers keep their data, secrets and logs.",
)
host_option = click.option("--host", default="127.0.0.1", help="The address to listen on.")
