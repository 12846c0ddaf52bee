"""Turning the console's shared password off, as the guide says."""

import re
from contextlib import closing
from pathlib import Path

from app.edges.embedded.environment import missing_secrets
from tests.edges.pages.visitor import Visitor

GUIDE = Path(__file__).parents[2] / "docs/how-to/access.md"


def test_the_guides_setting_turns_the_generated_password_off(new_site, tmp_path):
    generated = missing_secrets(tmp_path / "secrets", {})["CONSOLE_PASSWORD"]
    value = re.search(r"(?m)^CONSOLE_PASSWORD=(.*)", GUIDE.read_text())[1]
    settings = {"CONSOLE_PASSWORD": value} | missing_secrets(tmp_path / "secrets", {"CONSOLE_PASSWORD": value})
    site = new_site("web", **settings)
    invited = site.post("/internal/users", {"email": "admin@example.com", "role": "admin"})
    with closing(Visitor(f"{site.url}/console")) as visitor:
        visitor.get("/invitation", token=invited["invite_url"].partition("token=")[2])  # For the form's token.
        assert [visitor.sign_in(password).status_code for password in (generated, value)] == [403, 403]
        assert not visitor.is_signed_in()


def test_up_gives_flower_a_lasting_login_of_its_own_once_the_password_is_off(tmp_path):
    generated = missing_secrets(tmp_path / "secrets", {})["CONSOLE_PASSWORD"]
    first, second = (missing_secrets(tmp_path / "secrets", {"CONSOLE_PASSWORD": " Off"}) for _ in range(2))
    assert re.fullmatch(r"admin:\w{24}", first["FLOWER_BASIC_AUTH"])
    assert (first, generated in str(first)) == (second, False)


def test_a_generated_password_that_was_replaced_does_not_come_back(tmp_path):
    before = missing_secrets(tmp_path / "secrets", {})
    missing_secrets(tmp_path / "secrets", {"CONSOLE_PASSWORD": "one of our own"})
    after = missing_secrets(tmp_path / "secrets", {})
    assert [name for name in before if before[name] != after[name]] == ["CONSOLE_PASSWORD"]
