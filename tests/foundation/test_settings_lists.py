"""Lists in settings, as people type them."""

import pytest

from app.foundation.settings import Settings


@pytest.fixture
def read(monkeypatch):
    def read_setting(name, text):
        monkeypatch.setenv(name, text)
        required = {"database_url": "postgresql://db/x", "redis_url": "redis://cache", "webhook_secret_key": "k" * 32}
        return getattr(Settings(**required), name.lower())

    return read_setting


@pytest.mark.parametrize(
    "form", ["{},{}", " {} ; {}, ", "{} {}", "{}\n{}", '"{}, {}"', '["{}", "{}"]', "['{}','{}']", "[{}, {}]"]
)
@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("ALERT_EMAIL_TO", ["Ops Team <ops@example.com>", "o'neil@example.com"]),
        ("ALERT_EMAIL_TO", ["ops@example.com", "Дежурный <duty@example.com>"]),
        ("ALERT_EMAIL_TO", ["root", "ops@example.com"]),
        ("KAFKA_BOOTSTRAP_SERVERS", ["[::1]:9092", "[FD00::2]"]),
        ("KAFKA_BOOTSTRAP_SERVERS", ["kafka:9092", "[::1]:9092"]),
        ("WEBHOOK_ALLOWED_NETWORKS", ["::1/128", "fd00::/8"]),
    ],
)
def test_each_entry_stays_whole(read, name, entries, form):
    assert read(name, form.format(*entries)) == entries


def test_a_quoted_name_may_hold_a_comma(read):
    entries = ['"Ops, Night Shift" <ops@example.com>', "<duty@example.com>"]
    assert read("ALERT_EMAIL_TO", ", ".join(entries)) == entries


@pytest.mark.parametrize("text", ["[::1]", "[::1]/128", "[::1/128]", '["[::1]"]'])
def test_an_allowed_address_may_have_brackets(read, text):
    assert read("WEBHOOK_ALLOWED_NETWORKS", text) == ["::1/128"]
