"""How a command finds the installation that it is about: the settings, or else a running `hooklane up`."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click
from dotenv import dotenv_values

from app.edges.cli.options import DEFAULT_DATA_DIR
from app.errors import SetupError


def _adopt_settings(data_dir: Path | None) -> None:
    from app.foundation.settings import env_file, unreadable_env_file

    if data_dir is not None and not (data_dir / "env").is_file():
        raise SetupError(f"{data_dir / 'env'} does not exist; is hooklane up running on that folder?")
    own_file = env_file()
    try:
        given = {**(dotenv_values(own_file, encoding="utf-8-sig") if own_file else {}), **os.environ}
    except (OSError, UnicodeError) as error:
        raise unreadable_env_file(error) from None
    if data_dir is not None or not (given.get("DATABASE_URL") or given.get("HOOKLANE_URL")):
        found = dotenv_values((data_dir or DEFAULT_DATA_DIR) / "env")
        given = given | found if data_dir else found | {name: value for name, value in given.items() if value}
    os.environ.update({name: value for name, value in given.items() if value is not None})


def reaches_stack(command: Callable[..., None]) -> Callable[..., None]:
    @click.option(
        "--data-dir",
        type=click.Path(file_okay=False, path_type=Path),
        help=f"Use the settings of the hooklane up on this folder.  [default: {DEFAULT_DATA_DIR}, if none are set]",
    )
    @wraps(command)
    def run(data_dir: Path | None, **options: Any) -> None:
        _adopt_settings(data_dir)
        command(**options)

    return run


@contextmanager
def on_the_database(command: str) -> Iterator[None]:
    """The audit names `command`. No right is checked, since whoever can run it has the database."""
    from app.domain.access.authors import attribute_to
    from app.domain.access.rights import Actor, Caller
    from app.foundation.database import DATABASE_UNAVAILABLE, background_app
    from app.workflows.startup import start_process, unreachable

    start_process()
    with background_app().app_context():
        attribute_to(Caller(Actor.API, name=command))
        try:
            yield
        except DATABASE_UNAVAILABLE as error:
            raise unreachable(error) from None


def call_api(method: str, path: str, **arguments: Any) -> Any:
    """Return the response's JSON. Without HOOKLANE_URL, the route runs in this process, directly on the database."""
    import requests

    url = os.environ.get("HOOKLANE_URL", "").rstrip("/")
    tokens = os.environ.get("SERVICE_TOKEN") or os.environ.get("PUBLISH_TOKEN") or ""
    headers = {"X-Service-Token": tokens.split(",")[0].strip()}
    if not url:
        from app.edges.web import create_app

        query = arguments.pop("params", None)
        answer = create_app().test_client().open(path, method=method, headers=headers, query_string=query, **arguments)
        status, body = answer.status_code, answer.get_json()
    else:
        try:
            response = requests.request(method, url + path, headers=headers, timeout=30, **arguments)
            status, body = response.status_code, response.json()
        except requests.RequestException as error:
            raise ConnectionError(
                f"Hooklane does not answer at HOOKLANE_URL, {url} ({type(error).__name__})."
            ) from None
    if status >= 400:
        raise click.ClickException(body["detail"])
    return body
