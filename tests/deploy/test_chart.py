"""The Helm chart, installed on a real API server, with its pods run by `podman kube play`."""

import json
from contextlib import closing, suppress
from datetime import UTC, datetime

import pytest
import requests
from standardwebhooks import Webhook

from app.edges.embedded.servers import Kafka
from tests.deploy.cluster import Node, fetch_programs, running_cluster
from tests.deploy.programs import IMAGE, ROOT, attempt, run
from tests.faults.proxy import Proxy
from tests.support.site import order, unique
from tests.support.waiting import wait_for

pytestmark = [pytest.mark.containers, pytest.mark.timeout(900)]
CHART = ROOT / "deploy/helm/hooklane"
REPOSITORY, TAG = IMAGE.split(":")
REQUIRED = f"--set=image.repository={REPOSITORY},image.tag={TAG},existingSecrets={{hooklane}}"
PROCESSES = {"web", "portal", "worker", "bridge", "beat", "flower"}


@pytest.fixture
def cluster(tmp_path):
    with running_cluster(tmp_path) as cluster:
        yield cluster


def by_process(resources):
    labelled = ((each["metadata"]["labels"].get("app.kubernetes.io/component"), each) for each in resources)
    return {process: each for process, each in labelled if process}


def end_job(cluster, job, *, has_succeeded):
    """Report its end as the Job controller would."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    conditions = ("SuccessCriteriaMet", "Complete") if has_succeeded else ("FailureTarget", "Failed")
    status = {"startTime": now, "conditions": [{"type": name, "status": "True"} for name in conditions]}
    status |= {"succeeded": 1, "completionTime": now} if has_succeeded else {"failed": 1}
    patch = ("--subresource=status", "--type=merge", f"--patch={json.dumps({'status': status})}")
    run(*cluster.kubectl, "patch", "job", job["metadata"]["name"], *patch)


def answers_probe(address, probe):
    with suppress(requests.RequestException):
        return requests.get(f"http://{address}:{probe['httpGet']['port']}{probe['httpGet']['path']}", timeout=10).ok


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ("image.tag=", "tag"),
        ("worker.replica=3", "replica"),
        ("worker.terminationGracePeriodSeconds=30", "terminationGracePeriodSeconds"),
        ("portal.ingress.enabled=true", "host"),
        ("settings.SERVICE_TOKEN=hunter2", "SERVICE_TOKEN"),
    ],
)
def test_the_schema_names_a_value_that_is_missing_misspelt_or_unsafe(values, named):
    refused = attempt(fetch_programs() / "helm", "template", CHART, REQUIRED, f"--set={values}")
    assert refused.returncode != 0
    assert named in refused.stderr


def test_a_failed_migration_leaves_the_old_release_and_stopped_ends_every_process(cluster, new_site):
    def upgrade(*options):
        return new_site().spawn("helm", [*cluster.helm, "upgrade", "--install", "shop", CHART, REQUIRED, *options])

    def deployed():
        specs = (deployment["spec"] for deployment in cluster.get("deployments"))
        return {(spec["template"]["spec"]["containers"][0]["image"], spec["replicas"] > 0) for spec in specs}

    assert upgrade("--no-hooks").popen.wait(120) == 0
    refused = upgrade("--set=image.tag=next")
    (job,) = wait_for(lambda: cluster.get("jobs"), 90)
    end_job(cluster, job, has_succeeded=False)
    assert refused.popen.wait(120) != 0
    assert deployed() == {(IMAGE, True)}

    assert upgrade("--set=stopped=true").popen.wait(120) == 0
    assert deployed() == {(IMAGE, False)}

    resumed = upgrade("--set=image.tag=next,stopped=false")
    (job,) = wait_for(lambda: [job for job in cluster.get("jobs") if not job["status"]], 90)
    assert deployed() == {(IMAGE, False)}
    end_job(cluster, job, has_succeeded=True)
    assert resumed.popen.wait(120) == 0, resumed.log
    assert deployed() == {(f"{REPOSITORY}:next", True)}


def test_the_charts_pods_migrate_pass_their_probes_and_deliver(cluster, servers, new_site, new_receiver, tmp_path):
    with Node(tmp_path) as node:

        def expose(server):
            """Return the address at which pods reach a server that listens on loopback."""
            proxy = node.enter_context(closing(Proxy(server.port, node.gateway)))
            return f"{node.gateway}:{proxy.port}"

        kafka = Kafka(tmp_path / "kafka")
        kafka.advertised_address = expose(kafka)
        node.enter_context(kafka)
        database_url = servers.postgres.url_for(servers.create_database())
        site = new_site(DATABASE_URL=database_url, KAFKA_BOOTSTRAP_SERVERS=kafka.advertised_address)
        site.create_topics("order.paid")
        secrets = {name: site.settings[name] for name in ("WEBHOOK_SECRET_KEY", "SERVICE_TOKEN", "CONSOLE_PASSWORD")}
        for name, server in (("DATABASE_URL", servers.postgres), ("REDIS_URL", servers.redis)):
            secrets[name] = site.settings[name].replace(f"127.0.0.1:{server.port}", expose(server))
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": unique("hooklane")}, "stringData": secrets}
        node.add_secret(cluster.create(secret))

        values = {
            "existingSecrets": [secret["metadata"]["name"]],
            "settings": {
                "KAFKA_BOOTSTRAP_SERVERS": kafka.advertised_address,
                "WEBHOOK_ALLOWED_NETWORKS": node.gateway,
                "WORKER_MAX_BYTES": 33_554_432,
            },
            "web": {"ingress": {"enabled": True, "host": "hooklane.example"}},
            "portal": {
                "ingress": {"enabled": True, "host": "hooks.example", "tlsSecret": "tls", "className": "public"}
            },
            "flower": {"enabled": True},
        }
        options = [REQUIRED.partition(",existingSecrets")[0], f"--set-json={json.dumps(values)}"]
        helm = site.spawn("helm", [*cluster.helm, "install", "shop", CHART, *options])
        helm.wait_until(lambda: cluster.get("jobs"))
        (job,) = cluster.get("jobs")
        assert cluster.get("deployments") == []
        migration = node.start(cluster.pod_of(job))
        assert node.wait_for_exit(migration) == 0, node.log_of(migration)
        end_job(cluster, job, has_succeeded=True)
        assert helm.popen.wait(120) == 0, helm.log

        pods = {process: cluster.pod_of(each) for process, each in by_process(cluster.get("deployments")).items()}
        assert pods.keys() == PROCESSES
        assert by_process(cluster.get("poddisruptionbudgets")).keys() == PROCESSES - {"flower"}
        assert by_process(cluster.get("ingresses")).keys() == {"web", "portal"}
        for process, service in by_process(cluster.get("services")).items():
            assert service["spec"]["selector"].items() <= pods[process]["metadata"]["labels"].items()

        containers = {process: node.start(pod) for process, pod in pods.items()}
        addresses = {process: node.address_of(container) for process, container in containers.items()}
        for process, pod in pods.items():
            for kind in ("startupProbe", "readinessProbe", "livenessProbe"):
                probe = pod["spec"]["containers"][0][kind]
                wait_for(lambda: answers_probe(addresses[process], probe), 180, (process, kind))  # noqa: B023

        site.url, receiver = f"http://{addresses['web']}:8000", new_receiver(host=node.gateway)
        subscription = site.subscribe(receiver)
        site.publish(subscription, "by HTTP")
        site.produce("order.paid", record := order(subscription))
        sent = [Webhook(subscription["secret"]).verify(r.body, r.headers)["data"] for r in receiver.wait(2, 120)]
        assert sent in (["by HTTP", record], [record, "by HTTP"])
        assert site.act(subscription, "portal-link", {})["url"].startswith("https://hooks.example/portal/")
        assert site.http.get(f"http://{addresses['portal']}:8000/internal/status").status_code == 404

        for container in containers.values():
            run("podman", "stop", "--time=60", container)
            assert node.wait_for_exit(container) == 0, node.log_of(container)
            assert "Traceback" not in node.log_of(container)
