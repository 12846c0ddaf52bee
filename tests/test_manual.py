"""The manual's commands and code, run as they stand, and its links."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from io import StringIO
from pathlib import Path

import pytest
import trustme
import yaml
from dotenv import dotenv_values
from requests.structures import CaseInsensitiveDict
from sqlalchemy import create_engine
from sqlalchemy.orm import Session
from standardwebhooks import WebhookVerificationError

from app.edges.embedded.environment import child_environment
from app.edges.embedded.ports import claim_free_port
from app.foundation.settings import Settings
from tests.support.debian import provide_program
from tests.support.names import Names
from tests.support.site import unique

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
GUIDES = sorted(ROOT.glob("docs/how-to/*.md"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)


def shell(commands):
    """It stops at the first that fails, a refused request included, and ends what it left running."""
    curl, jq = (shlex.join(provide_program(name, name)) for name in ("curl", "jq"))
    start = f"""set -euo pipefail
        PATH={shlex.quote(str(Path(sys.executable).parent))}:{shlex.quote(os.environ["PATH"])}
        curl() {{ {curl} --silent --show-error --fail-with-body --noproxy '*' "$@"; }}
        jq() {{ {jq} "$@"; }}
        trap 'for job in $(jobs -rp); do kill $job; done; wait' EXIT
    """
    return ["bash", "-c", "\n".join([start, *commands])]


def run_shell(commands, folder, env):
    finished = subprocess.run(shell(commands), cwd=folder, env=env, capture_output=True, text=True, timeout=120)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def until(command):
    return f"for _ in $(seq 300); do {command} && break || sleep 0.2; done; {command}"


def test_the_quickstart_ends_with_a_verified_webhook_and_its_explanation(new_site):
    site, port = new_site(), str(claim_free_port().number)
    up, subscribe, listen, send, explain = (block.replace("9000", port) for block in blocks("quickstart.md", "sh"))
    site.settings = {}
    site.spawn("up", shell([up]), cwd=site.folder).wait_until((site.folder / ".hooklane/env").exists)
    is_listening = until(f"(: </dev/tcp/127.0.0.1/{port}) 2>/dev/null")
    has_arrived = until(f"[[ $({explain.strip()}) == *delivered* ]]")
    output = run_shell([subscribe, listen, is_listening, send, has_arrived], site.folder, child_environment({}))
    assert re.search(r"verified.*12\.50", output, re.DOTALL), output


def test_the_guide_to_testing_in_ci_ends_with_a_delivered_webhook(tmp_path_factory):
    port = str(claim_free_port().number)
    commands = [block.replace("9000", port) for block in blocks("how-to/testing.md", "sh")]
    assert "verified" in run_shell(commands, tmp_path_factory.mktemp("ci"), child_environment({}))


def test_the_guide_to_staging_brings_its_event_types_and_no_partner_to_production(new_site):
    export, apply = blocks("how-to/staging.md", "sh")
    site, production = new_site("web"), new_site()
    code = site.post("/internal/event-types", {"code": unique("staged")})["code"]
    site.add_partner()
    run_shell([export], production.folder, site.env())
    run_shell([apply], production.folder, production.env())
    assert production.sql("SELECT 1 FROM webhook_event_types WHERE code = %s", [code])
    assert not production.sql("SELECT 1 FROM webhook_partners")


_GUIDES_TO_RUN = [page for page in GUIDES if blocks(page, "sh") and page.stem not in ("testing", "staging")]
"""The other two have tests of their own."""


@pytest.mark.parametrize("page", _GUIDES_TO_RUN, ids=lambda page: page.stem)
def test_each_command_of_a_guide_succeeds(new_site, tmp_path, authority, page):
    site = new_site(**Names(tmp_path).settings)  # No name is looked up, and no worker sends.
    site.start("web")
    subscription = site.subscribe("https://partner.example/hooks", franchise_id="f-1")
    site.publish(subscription, ordering_key="o-1001")
    client = authority.issue_cert("client.example")
    client.cert_chain_pems[0].write_to_path(site.folder / "client.pem")
    client.private_key_pem.write_to_path(site.folder / "client.key")
    trustme.CA().cert_pem.write_to_path(site.folder / "partner-ca.pem")
    (site.folder / "hooklane.yaml").write_text(blocks("how-to/moving-in.md", "yaml")[0])
    given = {"ID": subscription["id"], "PARTNER_ID": site.add_partner(franchise_ids=["f-1"])["id"]}
    given |= {"HOOKLANE_URL": site.url, "ACME_SECRET": subscription["whsec_secret"], "LEDGER_SECRET": unique("secret")}
    port = str(claim_free_port().number)
    commands = [block.replace("8001", port) for block in blocks(page, "sh")]
    if port in commands[-1]:
        commands.append(until(f"curl http://127.0.0.1:{port}/readyz"))
    assert run_shell(commands, site.folder, site.env(**given))


def test_the_guides_sql_and_python_publish(new_site, receiver):
    site, role = new_site("web", "worker"), unique("shop").replace("-", "_")
    site.post("/internal/event-types", {"code": "report.ready"})
    subscription = site.subscribe(receiver, franchise_id="f-1")
    site.sql(f"CREATE ROLE {role}; CREATE TABLE orders (id int, paid bool, status text)")
    for statements in (block for page in GUIDES for block in blocks(page, "sql")):
        site.sql(statements.replace("TO shop", f"TO {role}"))
    engine = create_engine(site.settings["DATABASE_URL"].replace("postgresql:", "postgresql+psycopg2:"))
    with Session(engine) as session:
        exec(blocks("how-to/publishing.md", "python")[0], {"session": session, "subscription_id": subscription["id"]})
    engine.dispose()
    assert sorted(sent.json["type"] for sent in receiver.wait(3)) == ["order.paid", "order.paid", "report.ready"]


@pytest.mark.parametrize(
    ("place", "protocol", "options", "result"),
    [
        (0, "standard", {}, "event"),
        (1, "standard", {"signing": "ed25519"}, "is_ours"),
        (2, "hmac", {}, "is_ours"),
        (3, "mdp", {"app_key": "app"}, "message"),
    ],
)
def test_the_code_for_receivers_takes_our_request_and_no_forgery(site, new_receiver, place, protocol, options, result):
    receiver = new_receiver((200, b'{"code": 0}'))
    subscription = site.subscribe(receiver, protocol=protocol, protocol_options=options)
    site.publish(subscription)
    (sent,) = receiver.wait()
    code = "import base64, contextlib, hashlib, hmac, json, time\n" + blocks("how-to/receiving.md", "python")[place]

    def verify(body):
        names = subscription | subscription["protocol_options"] | {"query": sent.query}
        names |= {"headers": CaseInsensitiveDict(sent.headers), "body": json.loads(body) if protocol == "mdp" else body}
        with suppress(WebhookVerificationError):
            exec(code, names)
        return names.get(result)

    assert verify(sent.body)
    assert not verify(sent.body.replace(b'":"', b'":"x'))


def test_the_settings_in_the_guides_are_valid_and_every_setting_is_in_the_reference():
    for example in (block for page in GUIDES for block in blocks(page, "ini")):
        given = {name.lower(): value for name, value in dotenv_values(stream=StringIO(example)).items()}
        assert given.keys() <= Settings.model_fields.keys()
        Settings(
            **{"database_url": "postgresql://db/x", "redis_url": "redis://r", "webhook_secret_key": "k" * 32} | given
        )
    reference = (ROOT / "docs/reference/settings.md").read_text()
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in reference] == []


def test_every_link_leads_to_a_page_and_a_heading():
    def headings(page):
        titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    broken = []
    for page in PAGES:
        for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (heading and heading not in headings(target)):
                broken.append(f"{page.name}: {path}#{heading}")
    assert broken == []


def test_compose_mounts_certificates_probes_each_process_and_outwaits_the_longest_send(site):
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    fields = site.get("/openapi.json")["components"]["schemas"]["NewSubscription"]["properties"]
    for service in (services[name] for name in ("worker", "bridge", "beat")):
        assert int(service["stop_grace_period"].removesuffix("s")) > fields["timeout_ms"]["maximum"] / 1000
        assert any(volume.endswith(":/certs:ro") for volume in service["volumes"])
        (port,) = re.findall(r"--health-port\D+(\d+)", str(service["command"]))
        assert f":{port}/readyz" in str(service["healthcheck"]["test"])
