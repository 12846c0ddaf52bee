"""boto3 uses nothing of the machine that it runs on, and only SQS and S3 need it."""

import json
import subprocess
import sys


def test_boto3_ignores_the_machines_credentials_files_endpoints_proxies_and_metadata_service(new_receiver, tmp_path):
    server, decoy = new_receiver((200, b"")), new_receiver()
    (tmp_path / ".aws").mkdir()
    for name in ("config", "credentials"):
        (tmp_path / ".aws" / name).write_text("[default]\naws_access_key_id = AKIAAMBIENT\naws_secret_access_key = x\n")
    addresses = ["AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL_SQS", "HTTP_PROXY", "HTTPS_PROXY"]
    addresses += ["AWS_EC2_METADATA_SERVICE_ENDPOINT", "AWS_CONTAINER_CREDENTIALS_FULL_URI"]
    environment = {
        **dict.fromkeys(addresses, decoy.url),
        **dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_PROFILE"], "AMBIENT"),
        **dict.fromkeys(["AWS_USE_FIPS_ENDPOINT", "AWS_USE_DUALSTACK_ENDPOINT", "AWS_CSM_ENABLED"], "true"),
        **dict.fromkeys(["AWS_CONFIG_FILE", "AWS_CA_BUNDLE"], str(tmp_path / ".aws/config")),
        "AWS_CSM_PORT": str(decoy.port),
        "AWS_DEFAULTS_MODE": "auto",  # With this, boto3 asks the metadata service even when it has keys.
        "HOME": str(tmp_path),
    }
    command = [sys.executable, "-m", "tests.destinations.isolated_send", str(server.port), str(tmp_path)]
    ran = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120, check=False)
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout) == {"forbidden": [], "url": "https://orders.s3.eu-west-1.amazonaws.com/k"}
    assert decoy.requests == []
    assert ["Credential=AKIAGIVEN/" in request.headers["authorization"] for request in server.requests] == [True, True]
    assert "AMBIENT" not in repr(server.requests)


def test_without_boto3_only_sqs_and_s3_are_refused_and_the_message_says_what_to_install():
    program = """
import sys
sys.modules["boto3"] = sys.modules["botocore"] = None
from app.wire.destinations import DESTINATIONS
DESTINATIONS["kafka"].options(bootstrap_servers="kafka:9092", topic="orders")
DESTINATIONS["s3"].options(bucket="orders", access_key_id="a", secret_access_key="b")
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120, check=False)
    assert "pip install 'hooklane[aws]'" in ran.stderr
