"""PostgreSQL refuses to run as root, so root runs it as the user `nobody`, with no capabilities.

The data folder usually lies under root's home, which is closed to `nobody` and must stay so. Root therefore opens that
one folder, and the server inherits the descriptor and reaches its files through /proc.
"""

import os
import pwd
import shutil
import subprocess
from functools import cache
from pathlib import Path

from app.errors import SetupError

_DESCRIPTOR = 9
_OPEN_FOLDER_AND_RUN = f'exec {_DESCRIPTOR}<"$0" && cd / && exec "$@"'
_USUAL_ID_OF_NOBODY = 65534


def is_root() -> bool:
    return os.geteuid() == 0


def hand_over(folder: Path) -> None:
    """Make `folder` and its contents the property of the user that `command_prefix` switches to."""
    if not is_root():
        return
    uid, gid = _ids_of_nobody()
    if folder.stat().st_uid != uid:
        for path in [*folder.rglob("*"), folder]:
            os.chown(path, uid, gid, follow_symlinks=False)


def command_prefix(folder: Path) -> list[str]:
    """Return the start of a command that runs without root's rights, and finds `folder` at `inner_path(folder)`."""
    if not is_root():
        return []
    return ["/bin/sh", "-c", _OPEN_FOLDER_AND_RUN, str(folder), *_switch_user()]


def inner_path(folder: Path) -> Path:
    """Return the path of `folder` for a command that begins with `command_prefix(folder)`."""
    return Path(f"/proc/self/fd/{_DESCRIPTOR}") if is_root() else folder


@cache
def _switch_user() -> tuple[str, ...]:
    reason = "setpriv, from util-linux, is not installed"
    if setpriv := shutil.which("setpriv"):
        uid, gid = _ids_of_nobody()
        prefix = (setpriv, f"--reuid={uid}", f"--regid={gid}", "--clear-groups", "--no-new-privs", "--inh-caps=-all")
        trial = subprocess.run([*prefix, "true"], capture_output=True, text=True, check=False)
        if trial.returncode == 0:
            return prefix
        reason = " ".join(trial.stderr.split())
    raise SetupError(
        f"PostgreSQL will not run as root, and we cannot switch user ({reason}): "
        "run as an ordinary user, or set DATABASE_URL."
    )


def _ids_of_nobody() -> tuple[int, int]:
    try:
        user = pwd.getpwnam("nobody")
    except KeyError:
        return _USUAL_ID_OF_NOBODY, _USUAL_ID_OF_NOBODY
    return user.pw_uid, user.pw_gid
