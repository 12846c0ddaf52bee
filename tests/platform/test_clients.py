"""Clients that are generated from the OpenAPI documents. Each makes a journey from the folder `clients`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from standardwebhooks import Webhook

from tests.support.partner_api import PartnerClient
from tests.support.site import PARTNERS_HOST

JOURNEYS = Path(__file__).with_name("clients")
JAVA_GENERATOR = "org.openapitools:openapi-generator-cli:7.14.0"


def run(folder, *command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    finished = subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def in_python(folder):
    generate = ["openapi-python-client", "generate", "--path=openapi.json", "--output-path=hooks", "--meta=none"]
    run(folder, *generate, "--fail-on-warning")
    return [sys.executable, "journey.py"]


def in_typescript(folder):
    packages = ["typescript@5", "@types/node", "openapi-typescript@7", "openapi-fetch"]
    run(folder, "npm", "install", "--prefix=.", *packages)
    run(folder, "npx", "openapi-typescript", "openapi.json", "--output=hooks.d.ts")
    run(folder, "npx", "tsc", "--strict", "--skipLibCheck", "--module", "nodenext", "journey.mts")
    return ["node", "journey.mjs"]


def in_java(folder):
    run(folder, "mvn", "-q", "dependency:copy", f"-Dartifact={JAVA_GENERATOR}", "-DoutputDirectory=.")
    run(folder, "java", "-jar", *folder.glob("*.jar"), "generate", "-g", "java", "-i", "openapi.json", "-o", "hooks")
    run(folder / "hooks", "mvn", "-q", "compile", "dependency:copy-dependencies", "-DoutputDirectory=jars")
    return ["java", "-cp", "hooks/target/classes:hooks/jars/*:hooks/target/lib/*", "Journey.java"]


@pytest.mark.parametrize(
    "generate", [in_python, *(pytest.param(other, marks=pytest.mark.toolchains) for other in (in_typescript, in_java))]
)
def test_a_generated_client_creates_renames_publishes_pages_and_explains(new_site, receiver, tmp_path, generate):
    site, folder = new_site("web"), shutil.copytree(JOURNEYS, tmp_path / "client")
    (folder / "openapi.json").write_text(json.dumps(site.get("/openapi.json")))
    *paged, verdict = run(folder, *generate(folder), site.url, site.add_key("admin")["key"], receiver.url).split()

    (subscription,) = site.get("/internal/webhook-subscriptions")["data"]
    wanted = {"subscriber_name": "Renamed", "is_suspended": True, "protocol": "hmac", "events": ["order.*"]}
    assert wanted.items() <= subscription.items()
    assert (list(subscription["headers"]), subscription["auth"]["username"]) == (["X-Key"], "u")
    renaming = site.get(f"/internal/webhook-subscriptions/{subscription['id']}/changes")["data"][0]
    assert list(renaming["changes"]) == ["subscriber_name"]
    assert [site.get(f"/internal/events/{event}")["data"] for event in paged] == [{"number": n} for n in (2, 1, 0)]
    assert verdict == "suspended"


def test_a_generated_client_makes_a_partners_journey_on_the_public_side(new_site, new_receiver, tmp_path):
    site, folder = new_site("web", "web --portal-only", "worker"), shutil.copytree(JOURNEYS, tmp_path / "client")
    public_url = site.parts["web --portal-only"].url
    key = PartnerClient(site, site.add_partner(endpoint_defaults={"retry_backoff": ["1h"]})).key["key"]
    broken, working = new_receiver(500, host=PARTNERS_HOST), new_receiver(host=PARTNERS_HOST)
    (folder / "openapi.json").write_text(site.http.get(f"{public_url}/partner-api/openapi.json").text)
    in_python(folder)
    secrets = run(folder, sys.executable, "partner_journey.py", public_url, key, broken.url, working.url).split()
    for secret, request in zip(secrets, working.requests, strict=True):
        Webhook(secret).verify(request.body, dict(request.headers))
