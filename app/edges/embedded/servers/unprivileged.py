"""Runs PostgreSQL, which refuses root, as `nobody` when we are root."""

import os
import pwd
import shutil
import subprocess
from functools import cache
from pathlib import Path

from app.errors import SetupError

# The program and its data usually lie under root's home, which is closed to `nobody` and must stay so.
# A capability lets this one process through. The first only reads; Docker grants only the second.
_CAPABILITIES = ("dac_read_search", "dac_override")


def hand_over(folder: Path) -> None:
    """Make `folder` and its contents the property of the user that `command_prefix` runs as."""
    if os.geteuid() != 0:
        return
    uid, gid = _nobody()
    if folder.stat().st_uid != uid:
        for path in [*folder.rglob("*"), folder]:
            os.chown(path, uid, gid, follow_symlinks=False)


@cache
def command_prefix() -> tuple[str, ...]:
    if os.geteuid() != 0:
        return ()
    reason = "setpriv, from util-linux, is not installed"
    if setpriv := shutil.which("setpriv"):
        uid, gid = _nobody()
        for capability in _CAPABILITIES:
            prefix = (
                setpriv,
                f"--reuid={uid}",
                f"--regid={gid}",
                "--clear-groups",
                "--no-new-privs",
                f"--inh-caps=-all,+{capability}",
                f"--ambient-caps=+{capability}",
                # Without this, access(2) ignores the capability and PostgreSQL cannot find itself.
                "--securebits=+no_setuid_fixup",
            )
            trial = subprocess.run([*prefix, "true"], capture_output=True, text=True, check=False)
            if trial.returncode == 0:
                return prefix
            reason = " ".join(trial.stderr.split())
    raise SetupError(
        f"PostgreSQL will not run as root, and we cannot switch user ({reason}): "
        "run as an ordinary user, or set DATABASE_URL."
    )


def _nobody() -> tuple[int, int]:
    try:
        user = pwd.getpwnam("nobody")
    except KeyError:
        return 65534, 65534
    return user.pw_uid, user.pw_gid
