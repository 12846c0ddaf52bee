"""Every kind of secret is masked in a reply by the same rules."""

import json
from urllib.parse import quote


def test_a_header_a_password_and_the_signing_secret_are_masked_however_a_reply_spells_them(site, new_receiver):
    secrets = {"header": 'he/"ader', "short": "k9z7", "password": 'pa/"ssword', "signing": 'si/"gning-secret'}
    echo = json.dumps([[secret, quote(secret, safe="")] for secret in secrets.values()])
    receiver = new_receiver((200, echo.encode(), {"X-Echo": echo}))
    subscription = site.subscribe(
        receiver,
        protocol="hmac",
        secret=secrets["signing"],
        headers={"X-Token": f"Bearer {secrets['header']}", "X-Short": secrets["short"]},
        auth={"type": "basic", "username": "user", "password": secrets["password"]},
    )
    (attempt,) = site.delivery(site.publish(subscription), state="delivered")["attempts"]
    response = attempt["response"]
    assert json.loads(response["body"]) == json.loads(response["headers"]["X-Echo"]) == [["********"] * 2] * 4
