"""Fetching programs into the cache."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

from app.edges.embedded.programs.cache import install_once
from app.edges.embedded.programs.kafka import fetch_kafka
from app.errors import SetupError


@pytest.fixture(autouse=True)
def empty_cache(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def test_an_interrupted_fetch_starts_again_from_nothing() -> None:
    def interrupted(folder: Path) -> None:
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        install_once("tool", "Tool", interrupted)
    folder = install_once("tool", "Tool", lambda folder: (folder / "whole").touch())

    assert (folder / "whole").exists()
    assert not (folder / "half").exists()


def test_stacks_that_start_together_fetch_once() -> None:
    installs: list[Path] = []
    together = Barrier(4)

    def fetch(_: int) -> Path:
        together.wait()
        return install_once("tool", "Tool", installs.append)

    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(fetch, range(4)))

    assert installs == list(folders)


def test_a_maven_failure_is_quoted_in_one_line(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    scripts = {
        "java": "echo 'openjdk version \"17.0.1\"' >&2",
        "mvn": "echo '[INFO] Scanning'; echo '[ERROR] No route to the mirror -> [Help 1]'; exit 1",
    }
    for name, body in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    with pytest.raises(SetupError, match=r"^Maven could not .*No route to the mirror \(whole .*no-kafka`.$"):
        fetch_kafka()
