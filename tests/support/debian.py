"""Programs from Debian's packages, unpacked into a folder. It needs no root, and the system is not changed."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from app.edges.embedded.programs.cache import install_once
from app.errors import SetupError

STEP_SECONDS = 600

# apt keeps its lists and downloads in our folder, and runs none of the system's hooks.
APT_SETTINGS = """
Dir::State::Lists "{folder}/lists";
Dir::Cache "{folder}";
Debug::NoLocking "true";
APT::Install-Recommends "false";
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
"""


def unpack_packages(folder: Path, *packages: str) -> None:
    """Unpack these packages even if the system has them, and those of their libraries that it lacks."""
    with TemporaryDirectory() as temporary:
        downloads = Path(temporary)
        (downloads / "lists/partial").mkdir(parents=True)
        (downloads / "archives/partial").mkdir(parents=True)
        settings = downloads / "apt.conf"
        settings.write_text(APT_SETTINGS.format(folder=downloads))
        # One unreachable source fails the update, though the others may have all that we need.
        subprocess.run(["apt-get", "-c", settings, "update"], capture_output=True, timeout=STEP_SECONDS, check=False)
        run_step("apt-get", "-c", settings, "install", "--download-only", "--reinstall", "--yes", *packages)
        for package in downloads.glob("archives/*.deb"):
            run_step("dpkg-deb", "--extract", package, folder)


def provide_program(name: str, package: str) -> list[str]:
    """The command that runs it: the system's, or else one in the user's cache."""
    if installed := shutil.which(name) or shutil.which(name, path="/usr/sbin"):
        return [installed]
    folder = install_once(f"debian-{package}", package, lambda folder: unpack_packages(folder, package))
    (program,) = folder.glob(f"usr/*bin/{name}")
    return ["env", f"LD_LIBRARY_PATH={library_path(folder)}", str(program)]


def library_path(folder: Path) -> str:
    """The LD_LIBRARY_PATH of a program that was unpacked there."""
    libraries = [*folder.glob("**/*-linux-gnu*/"), *folder.glob("**/pulseaudio/")]
    return os.pathsep.join(map(str, libraries))


def run_step(*command: str | Path, **environment: str | Path) -> None:
    finished = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, timeout=STEP_SECONDS, check=False
    )
    if finished.returncode != 0:
        output = " ".join((finished.stderr or finished.stdout).split())
        raise SetupError(output[:300])
