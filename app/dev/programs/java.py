"""Java and Maven: those on the PATH if they will do, else conda-forge's."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from app.dev.programs.conda import fetch_conda

OLDEST_JAVA = 17


def find_java() -> Path:
    java = shutil.which("java")
    if java and _major_version(java) >= OLDEST_JAVA:
        return Path(java).absolute()
    return fetch_conda("openjdk-21", "Java 21", "openjdk 21.*") / "lib/jvm/bin/java"


def find_maven() -> tuple[Path, dict[str, str]]:
    """The `mvn` program, and the environment to run it in."""
    env = dict(os.environ)
    if maven := shutil.which("mvn"):
        # It takes the java on the PATH, and there may be none but ours.
        env["PATH"] = os.pathsep.join([str(find_java().parent), env.get("PATH", os.defpath)])
        return Path(maven).absolute(), env
    prefix = fetch_conda("maven-3", "Maven", "maven 3.*", "openjdk 21.*")
    return prefix / "bin/mvn", {**env, "JAVA_HOME": str(prefix / "lib/jvm")}


def _major_version(java: str) -> int:
    try:
        answer = subprocess.run([java, "-version"], capture_output=True, text=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        return 0
    found = re.search(r'version "(\d+)', answer.stderr)
    return int(found[1]) if found else 0
