"""The settings of a stack: the user's own, the generated secrets, and the file that hands them on."""

import os
import re
import secrets
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values

from app.edges.embedded.private_files import write_private
from app.errors import SetupError
from app.foundation.settings import Settings, env_file, is_off

ENV_FILE_VARIABLE = "HOOKLANE_ENV_FILE"

_PASSWORD = "CONSOLE_PASSWORD"
_FLOWER_LOGINS = ("FLOWER_BASIC_AUTH", "FLOWER_AUTH")
_SECRET_BYTES = {"WEBHOOK_SECRET_KEY": 32, "SERVICE_TOKEN": 24, _PASSWORD: 12}


def read_user_settings() -> dict[str, str]:
    """Return Hooklane's settings from the environment, or else from `.env`. An empty value counts as unset."""
    path = env_file()
    try:
        from_file = dotenv_values(path, encoding="utf-8-sig") if path else {}
    except (OSError, UnicodeError) as error:
        raise SetupError(f"Cannot read {path}: {error}") from None
    pairs = [*from_file.items(), *os.environ.items()]
    return {name.upper(): value for name, value in pairs if value and _is_setting(name)}


def child_environment(settings: Mapping[str, str]) -> dict[str, str]:
    """Return this process's environment, with `settings` as the only Hooklane settings that a child can find."""
    inherited = {name: value for name, value in os.environ.items() if not _is_setting(name)}
    return {**inherited, **settings, ENV_FILE_VARIABLE: "", "PYTHONUNBUFFERED": "1"}


def missing_secrets(path: Path, settings: Mapping[str, str]) -> dict[str, str]:
    """Return the secrets that `settings` lacks. They are generated once, and kept in `path`."""
    stored = {name: value for name, value in dotenv_values(path, interpolate=False).items() if value}
    made = {name: secrets.token_hex(size) for name, size in _SECRET_BYTES.items() if name not in settings}
    if is_off(settings.get(_PASSWORD)) and not any(os.environ.get(name) for name in _FLOWER_LOGINS):
        made["FLOWER_BASIC_AUTH"] = f"admin:{secrets.token_hex(_SECRET_BYTES[_PASSWORD])}"
    kept = made | stored
    if _PASSWORD in settings:
        kept.pop(_PASSWORD, None)  # Otherwise the retired password would work again once the setting is removed.
    if kept != stored:
        write_env_file(path, kept)
    return {name: kept[name] for name in made}


def write_env_file(path: Path, values: Mapping[str, str]) -> None:
    write_private(path, "".join(f"{name}={_quote(value)}\n" for name, value in values.items()))


def _is_setting(name: str) -> bool:
    return name.lower() in Settings.model_fields


def _quote(value: str) -> str:
    """Quote the value if it needs that, in such a way that a shell and python-dotenv read the same value."""
    if re.fullmatch(r"[\w@%+=:,./-]*", value):
        return value
    if "'" not in value and "\\\\" not in value and not value.endswith("\\"):
        return f"'{value}'"
    # The two disagree on an escaped $ or backtick. They are escaped anyway, because a shell would otherwise run them.
    return '"' + re.sub(r'[\\"$`]', r"\\\g<0>", value) + '"'
