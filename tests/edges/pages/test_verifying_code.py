"""The receivers that the portal shows, run as they are shown, against real deliveries."""

import html
import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook

from app.edges.embedded.orphans import family_of, kill_all
from app.edges.embedded.ports import claim_free_port
from app.edges.portal.samples import LANGUAGES
from tests.edges.pages.browsing import confirm, follow, press
from tests.edges.pages.visitor import value_of
from tests.support.waiting import wait_for

STRIPE = {"signed": "{timestamp}.{body}", "value": "t={timestamp},v1={signature}"}
RENAMED = {"signed": 'v"0\\\n{id}:{body}:{timestamp}', "header_names": {"id": "X-Delivery", "timestamp": "X-Time"}}
PREFIXED = {"header": "X-Sig", "prefix": 'v"1\\{id} ', "encoding": "base64", "algorithm": "sha1"}
BATCH = {"batch": {"max_wait_seconds": 0.1}}
CASES = {
    "standard": ("standard", {}, {}),
    "standard in batches": ("standard", {}, BATCH),
    "ed25519": ("standard", {"signing": "ed25519"}, {}),
    "hmac": ("hmac", {}, {}),
    "hmac with a prefix": ("hmac", PREFIXED, {}),
    "hmac with a time": ("hmac", STRIPE, {}),
    "hmac in batches": ("hmac", RENAMED | {"algorithm": "sha512"}, BATCH),
    "mdp": ("mdp", {"app_key": "app-1"}, {}),
    "mdp in the clear": ("mdp", {"app_key": "app-1", "encryption": 0}, {}),
}


def shown_code(page):
    return html.unescape(re.sub("<[^>]*>", "", re.search(r'id="code"[^>]*>(.*?)</pre>', page, re.DOTALL)[1]))


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@contextmanager
def running(language, code, folder, port, secrets):
    """Yields the file of the receiver's output."""
    (folder / LANGUAGES[language].file_name).write_text(code)
    command, log = LANGUAGES[language].command.replace("python3", sys.executable).split(), folder / "output"
    with log.open("wb") as output:
        env = os.environ | secrets | {"PORT": str(port)}
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)
    try:
        wait_for(lambda: process.poll() is not None or is_listening(port), 120)
        assert process.poll() is None, log.read_text()
        yield log
    finally:
        if process.poll() is None:
            kill_all(family_of(process.pid))
        process.wait()


def signed_an_hour_ago(sent, secret):
    moment = datetime.now(UTC) - timedelta(hours=1)
    signature = Webhook(secret).sign(sent.headers["webhook-id"], moment, sent.body.decode())
    return sent.headers | {"webhook-timestamp": str(int(moment.timestamp())), "webhook-signature": signature}


def secrets_on(page, names):
    return {f"WEBHOOK_{name.upper()}": value_of(page, name) for name in names if f'id="{name}"' in page.text}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    "language", [name if name == "python" else pytest.param(name, marks=pytest.mark.toolchains) for name in LANGUAGES]
)
def test_the_receiver_takes_a_delivery_during_a_rotation_and_no_forgery(
    site, new_receiver, partner_of, tmp_path, language, case
):
    (protocol, options, fields), port = CASES[case], claim_free_port().number

    def forward(target, body, headers):
        return site.http.post(f"http://127.0.0.1:{port}{target}", body, headers=headers, timeout=30)

    def relay(sent):
        """Stands where the partner's web server would, and keeps the request for forging."""
        answer = forward(sent.target, sent.body, sent.headers)
        return answer.status_code, answer.content

    receiver = new_receiver(relay)
    subscription = site.subscribe(receiver, protocol=protocol, protocol_options=options, **fields)
    partner = partner_of(subscription)
    secrets = secrets_on(partner.post("/rotate"), ("secret", "token", "encoding_aes_key"))
    page = partner.get("/verify", code=language).text
    assert not any(secret in page + partner.read() + site.logs() for secret in secrets.values())
    if protocol != "mdp":
        site.act(subscription, "rotate-secret", {})  # The receiver now knows only the previous secret.

    with running(language, shown_code(page), tmp_path, port, secrets) as log:
        delivery = site.delivery(site.publish(subscription, {"dish": "borscht", "note": "борщ"}), state="delivered")
        assert re.search("Verified: .*borscht", log.read_text(), re.DOTALL)
        assert not fields or delivery["id"] in log.read_text()
        sent = receiver.requests[0]
        forged = forward(sent.target.replace("nonce=", "nonce=1"), sent.body + b" ", sent.headers)
        assert (forged.status_code, forward("/hooks", b"{}", {}).status_code) == (401, 401)
        if case == "standard":
            assert (
                forward(sent.target, sent.body, signed_an_hour_ago(sent, secrets["WEBHOOK_SECRET"])).status_code == 401
            )


def test_a_first_visit_leads_from_the_secret_to_a_verified_test_event(site, page, tmp_path):
    port = claim_free_port().number
    subscription = site.subscribe(f"http://127.0.0.1:{port}/hooks", max_attempts=1)
    page.goto(site.act(subscription, "portal-link")["url"])
    follow(page, "Get started")
    press(page, "Send test event")
    expect(page.get_by_role("status")).to_contain_text("The test event was not accepted.")

    page.get_by_text("I do not have it").click()
    confirm(page, "Rotate secret")
    secret = page.get_by_label("Secret", exact=True).input_value()
    follow(page, "Continue")
    with running("python", page.locator("#code").text_content(), tmp_path, port, {"WEBHOOK_SECRET": secret}) as log:
        press(page, "Send test event")
        expect(page.get_by_role("status")).to_contain_text("Your receiver accepted the test event.")
    assert "Verified:" in log.read_text()
    follow(page, "Go")
    expect(page.locator("#code")).to_contain_text("package main")
