"""Java and Maven: those on the PATH if they will do, else conda-forge's."""

import os
import re
import shutil
import ssl
import subprocess
import warnings
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.serialization import NoEncryption, pkcs12

from app.edges.embedded.programs.cache import cache_folder
from app.edges.embedded.programs.conda import fetch_conda

MIN_JAVA_VERSION = 17
_OPENJDK = "openjdk 21.*"


def find_java() -> Path:
    java = shutil.which("java")
    if java and _major_version(java) >= MIN_JAVA_VERSION:
        return Path(java).absolute()
    return fetch_conda("openjdk-21", "Java 21", _OPENJDK) / "lib/jvm/bin/java"


def find_maven(scratch: Path) -> tuple[str, dict[str, str]]:
    """Return the `mvn` program, and the environment to run it in with `scratch` as its working folder."""
    java = find_java()
    env = {**os.environ, "PATH": os.pathsep.join([str(java.parent), os.environ.get("PATH", os.defpath)])}
    if java.is_relative_to(cache_folder()):
        env["JAVA_HOME"] = str(java.parent.parent)
        env["MAVEN_OPTS"] = f"{_trust_options(scratch)} {env.get('MAVEN_OPTS', '')}"
    maven = shutil.which("mvn") or fetch_conda("maven-3", "Maven", "maven 3.*", _OPENJDK) / "bin/mvn"
    return os.path.abspath(maven), env


def _trust_options(scratch: Path) -> str:
    """Make a fetched Java trust what this machine trusts: its own list lacks a company proxy's CA."""
    bundle = ssl.get_default_verify_paths().cafile
    if not bundle:
        return ""
    try:
        with warnings.catch_warnings(action="ignore"):  # Some old roots have irregular serial numbers.
            authorities = x509.load_pem_x509_certificates(Path(bundle).read_bytes())
    except (OSError, ValueError):
        return ""
    entries = [pkcs12.PKCS12Certificate(ca, f"ca-{n}".encode()) for n, ca in enumerate(authorities)]
    (scratch / "trusted.p12").write_bytes(pkcs12.serialize_java_truststore(entries, NoEncryption()))
    # The path is relative, because Maven splits its options at spaces.
    return "-Djavax.net.ssl.trustStore=trusted.p12"


def _major_version(java: str) -> int:
    try:
        answer = subprocess.run([java, "-version"], capture_output=True, text=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        return 0
    found = re.search(r'version "(\d+)', answer.stderr)
    return int(found[1]) if found else 0
