"""Apache Kafka's own jars, resolved by Maven with the user's mirror and proxy settings."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from rich.console import Console

from app.edges.embedded.programs.cache import install_once
from app.edges.embedded.programs.java import find_maven
from app.errors import SetupError

VERSION = "4.3.1"

_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"

# Kafka brings log4j but no slf4j binding, and logs nothing without one. Keep it at that log4j's version.
_POM = f"""\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>hooklane</groupId>
  <artifactId>embedded-kafka</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>{VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-slf4j-impl</artifactId>
      <version>2.25.4</version>
    </dependency>
  </dependencies>
</project>
"""


def fetch_kafka() -> Path:
    """Return the folder that holds the broker's jars."""
    return install_once(f"kafka-{VERSION}", f"Apache Kafka {VERSION}", _resolve) / "libs"


def _resolve(folder: Path) -> None:
    log = folder / "maven.log"
    # Each run gets a new working folder, because a killed run's Maven may still be writing to the last one.
    with tempfile.TemporaryDirectory(dir=folder) as work:
        maven, env = find_maven(Path(work))
        Path(work, "pom.xml").write_text(_POM)
        options = ["--batch-mode", "--strict-checksums", f"-Dmaven.repo.local={work}/repository"]
        command = [maven, *options, _GOAL, f"-DoutputDirectory={work}/libs"]
        status = _run_with_progress(command, work, env, log)
        if status != 0:
            raise SetupError(
                f"Maven could not fetch org.apache.kafka:kafka_2.13:{VERSION} (status {status}): "
                f"{_error_of(log)} (whole output: {log}). "
                "Set KAFKA_BOOTSTRAP_SERVERS to use your own Kafka, or run `hooklane up --no-kafka`."
            )
        shutil.move(Path(work, "libs"), folder / "libs")


def _run_with_progress(command: list[str], cwd: str, env: dict[str, str], log: Path) -> int:
    with (
        log.open("w") as output,
        Console(stderr=True).status("Asking Maven") as progress,
        subprocess.Popen(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as maven,
    ):
        try:
            files = 0
            for line in maven.stdout or ():
                output.write(line)
                if found := re.search(r"Downloaded from .*/(\S+) \(", line):
                    files += 1
                    progress.update(f"{files} files: {found[1]}")
            return maven.wait()
        finally:
            maven.kill()


def _error_of(log: Path) -> str:
    """Return Maven's error message in one line, without the general advice that follows it."""
    lines = log.read_text().strip().splitlines()
    errors = [line.split("[ERROR]")[-1] for line in lines if "[ERROR]" in line] or lines[-1:]
    return " ".join(" ".join(errors).partition("-> [Help")[0].split()) or "it printed nothing"
