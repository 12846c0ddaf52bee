"""MinIO for S3 and moto for SQS, on loopback, and clients that read back what they hold."""

import json
import os
import secrets
import sys
from functools import cached_property

import boto3
import botocore.session
import requests
from botocore.config import Config

from app.edges.embedded.ports import LOOPBACK, claim_free_port
from app.edges.embedded.programs.conda import fetch_conda
from app.edges.embedded.servers.base import Server
from tests.support.waiting import is_listening

REGION = "us-east-1"


class _AwsServer(Server):
    service: str

    def __init__(self, folder):
        super().__init__(folder)
        self.access_key_id, self.secret_access_key = f"AKIA{secrets.token_hex(8).upper()}", secrets.token_hex(20)

    @property
    def url(self):
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def keys(self):
        """These are members of a destination."""
        return {"region": REGION, "access_key_id": self.access_key_id, "secret_access_key": self.secret_access_key}

    @cached_property
    def client(self):
        return self._new_client(self.service)

    def _new_client(self, service):
        """It ignores the machine's own AWS settings, and is made without any code of the product."""
        ignored = ("profile", "config_file", "credentials_file", "csm_enabled")
        core = botocore.session.Session(dict.fromkeys(ignored, (None, None, None, None)))
        session = boto3.Session(self.access_key_id, self.secret_access_key, None, REGION, core)
        config = Config(proxies={}, defaults_mode="legacy", retries={"total_max_attempts": 1})
        return session.client(service, endpoint_url=self.url, config=config)


class Minio(_AwsServer):
    name, service = "minio", "s3"

    def __init__(self, folder):
        super().__init__(folder)
        self._console_port = claim_free_port()

    def _prepare(self):
        program = fetch_conda("minio", "MinIO", "minio-server") / "bin/minio"
        addresses = [
            "--address",
            f"{LOOPBACK}:{self.port}",
            "--console-address",
            f"{LOOPBACK}:{self._console_port.number}",
        ]
        return [program, "server", *addresses, "--certs-dir", "certs", "data"]

    def _environment(self):
        return {
            "PATH": os.defpath,
            "HOME": str(self.folder),
            "MINIO_ROOT_USER": self.access_key_id,
            "MINIO_ROOT_PASSWORD": self.secret_access_key,
            "MINIO_UPDATE": "off",
            "MINIO_CALLHOME_ENABLE": "off",
            "MINIO_BROWSER": "off",
        }

    def _is_ready(self):
        return f"API: {self.url}" in self.child.log.tail()


class Moto(_AwsServer):
    name, service = "moto", "sqs"

    def _prepare(self):
        return [sys.executable, "-m", "moto.server", "--host", LOOPBACK, "--port", str(self.port)]

    def _environment(self):
        return {"PATH": os.defpath, "HOME": str(self.folder), "AWS_EC2_METADATA_DISABLED": "true"}

    def _is_ready(self):
        return is_listening(self.port)

    def demand_keys(self):
        """Make a user, and from then on check each request's signature as AWS does."""
        iam = self._new_client("iam")
        iam.create_user(UserName="hooklane")
        policy = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sqs:*", "Resource": "*"}]}
        iam.put_user_policy(UserName="hooklane", PolicyName="queues", PolicyDocument=json.dumps(policy))
        key = iam.create_access_key(UserName="hooklane")["AccessKey"]
        self.access_key_id, self.secret_access_key = key["AccessKeyId"], key["SecretAccessKey"]
        with requests.Session() as http:
            http.trust_env = False
            http.post(
                f"{self.url}/moto-api/reset-auth", b"0", headers={"Content-Type": "text/plain"}
            ).raise_for_status()
        self.client.list_queues()
