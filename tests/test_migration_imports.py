"""A released migration is never edited, so what it imports from the application must go on behaving the same."""

import base64
import hmac
import re
import subprocess
import sys
from pathlib import Path

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

KEY = bytes(range(32))
USE_AS_0020_DOES = """
import sys
from app.errors import SetupError
from app.foundation import vault

name, sealed = sys.argv[1:]
assert (vault.has_key(name), vault.has_key("00000000")) == (True, False)
assert vault.unseal(sealed) == b"stored earlier"
try:
    vault.require_key("00000000")
except SetupError:
    print(vault.seal(b"stored now"))
"""


def test_migrations_import_only_what_is_checked_here():
    files = (Path(__file__).parents[1] / "migrations").rglob("0*.py")
    imports = {line for file in files for line in re.findall(r"^ *(?:from|import) app\b.*", file.read_text(), re.M)}
    assert imports == {"from app.errors import SetupError", "from app.foundation import vault"}


def test_the_vault_seals_and_unseals_as_migration_0020_expects():
    name, nonce = hmac.digest(KEY, b"key name", "sha256").hex()[:8], bytes(12)
    earlier = base64.b64encode(nonce + AESGCM(KEY).encrypt(nonce, b"stored earlier", None)).decode()
    settings = {"WEBHOOK_SECRET_KEY": KEY.hex(), "DATABASE_URL": "postgresql://unused", "REDIS_URL": "redis://unused"}
    command = [sys.executable, "-c", USE_AS_0020_DOES, name, f"{name}:{earlier}"]
    used = subprocess.run(command, env=settings, capture_output=True, text=True, check=False)
    assert used.returncode == 0, used.stderr
    sealed_under, _, encoded = used.stdout.strip().partition(":")
    raw = base64.b64decode(encoded)
    assert (sealed_under, AESGCM(KEY).decrypt(raw[:12], raw[12:], None)) == (name, b"stored now")
