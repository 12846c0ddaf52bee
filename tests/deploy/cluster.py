"""A real Kubernetes API server, with no nodes, and podman in the place of the kubelet."""

import json
import secrets
from contextlib import ExitStack, closing, contextmanager

import trustme
import yaml

from app.edges.embedded.ports import claim_free_port
from app.edges.embedded.programs.conda import fetch_conda
from tests.deploy.programs import IMAGE, attempt, run
from tests.support.site import Site, unique
from tests.support.waiting import wait_for

_PACKAGES = ("kubernetes-server 1.34.*", "kubernetes-client 1.34.*", "kubernetes-helm 4.*", "etcd")


def fetch_programs():
    return fetch_conda("kubernetes-1.34", "Kubernetes, etcd and Helm", *_PACKAGES) / "bin"


class Cluster:
    """`helm` and `kubectl` are the starts of commands that reach this API server and no other."""

    def __init__(self, folder):
        programs, config = fetch_programs(), f"--kubeconfig={folder / 'kubeconfig'}"
        self.helm = [programs / "helm", config]
        self.kubectl = [programs / "kubectl", config, f"--cache-dir={folder / 'cache'}"]

    def get(self, kind):
        return json.loads(run(*self.kubectl, "get", kind, "--output=json"))["items"]

    def create(self, resource, *options):
        """Return the resource as the server completed it."""
        created = run(*self.kubectl, "create", "--filename=-", "--output=json", *options, input=json.dumps(resource))
        return json.loads(created)

    def pod_of(self, workload):
        """Return the pod of a Deployment or Job, once the server's admission checks have passed it."""
        template = workload["spec"]["template"]
        metadata = template["metadata"] | {"name": unique(workload["metadata"]["name"])}
        return self.create({"apiVersion": "v1", "kind": "Pod", **template, "metadata": metadata}, "--dry-run=server")


def _write_credentials(folder, url):
    authority, token = trustme.CA(), secrets.token_hex(16)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    config = {
        "clusters": [{"name": "test", "cluster": {"server": url, "certificate-authority": "ca.pem"}}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (folder / "kubeconfig").write_text(yaml.safe_dump(config))
    (folder / "kubeconfig").chmod(0o600)


@contextmanager
def running_cluster(folder):
    """Its default namespace enforces the "restricted" Pod Security Standard."""
    ports = [claim_free_port() for _ in range(3)]
    etcd, peers = (f"http://127.0.0.1:{port.number}" for port in ports[:2])
    _write_credentials(folder, f"https://127.0.0.1:{ports[2].number}")
    etcd_options = [f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}", f"--listen-peer-urls={peers}"]
    server_options = [
        *(f"--etcd-servers={etcd}", "--bind-address=127.0.0.1", f"--secure-port={ports[2].number}"),
        *("--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24"),
        *("--tls-cert-file=server.pem", "--tls-private-key-file=server.pem", "--token-auth-file=tokens.csv"),
        *("--service-account-key-file=server.pem", "--service-account-signing-key-file=server.pem"),
        *("--service-account-issuer=test", "--authorization-mode=RBAC"),
    ]
    programs, cluster = fetch_programs(), Cluster(folder)
    with closing(Site(folder, "", "")) as processes:
        processes.spawn("etcd", [programs / "etcd", *etcd_options], cwd=folder)
        server = processes.spawn("kube-apiserver", [programs / "kube-apiserver", *server_options], cwd=folder)
        server.wait_until(lambda: attempt(*cluster.kubectl, "get", "namespace", "default").returncode == 0)
        run(*cluster.kubectl, "label", "namespace", "default", "pod-security.kubernetes.io/enforce=restricted")
        run(*cluster.kubectl, "create", "serviceaccount", "default")
        yield cluster


class Node(ExitStack):
    """Runs pods on a podman network of its own. They reach this machine at `gateway`."""

    def __init__(self, folder):
        super().__init__()
        self._folder, self._network = folder, unique("hooklane")

    def __enter__(self):
        run("podman", "network", "create", "--disable-dns", self._network)
        self.callback(run, "podman", "network", "rm", "--force", self._network)
        # The gateway's address exists only while a container is on the network.
        holder = run("podman", "run", "--detach", "--init", f"--network={self._network}", IMAGE, "listen")
        self.callback(run, "podman", "rm", "--force", holder)
        self.gateway = self._network_of(holder)["Gateway"]
        return self

    def _network_of(self, container):
        return json.loads(run("podman", "inspect", container))[0]["NetworkSettings"]["Networks"][self._network]

    def add_secret(self, secret):
        run("podman", "secret", "create", secret["metadata"]["name"], "-", input=json.dumps(secret["data"]))
        self.callback(run, "podman", "secret", "rm", secret["metadata"]["name"])

    def start(self, pod):
        """Return the name of the pod's container."""
        name = pod["metadata"]["name"]
        self.callback(attempt, "podman", "pod", "rm", "--force", "--time=0", name)
        pod["spec"]["containers"][0].pop("ports", None)  # Podman 4 would publish them on the host, where they clash.
        path = self._folder / f"{name}.yaml"
        path.write_text(yaml.safe_dump(pod))
        run("podman", "kube", "play", f"--network={self._network}", path)
        return f"{name}-{pod['spec']['containers'][0]['name']}"

    def address_of(self, container):
        return self._network_of(container)["IPAddress"]

    def log_of(self, container):
        log = attempt("podman", "logs", container)
        return log.stdout + log.stderr

    def wait_for_exit(self, container):
        state = "--format={{.State.Status}}"
        wait_for(lambda: run("podman", "inspect", state, container) == "exited", 120, f"{container} to end")
        return int(run("podman", "inspect", "--format={{.State.ExitCode}}", container))
