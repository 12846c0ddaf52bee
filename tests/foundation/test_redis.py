"""REDIS_URL, as every process reads it, against a real Redis and a real Valkey behind TLS."""

import re
from contextlib import closing

import pytest
import redis
import trustme

from app.edges.embedded.ports import claim_free_port
from app.edges.embedded.servers import Redis
from app.foundation.server_urls import read_redis_url
from tests.edges.pages.visitor import Visitor
from tests.support.site import HOOKLANE
from tests.support.valkey import Valkey
from tests.support.waiting import wait_for


@pytest.fixture(scope="module", params=[Redis, Valkey])
def secure(tmp_path_factory, request):
    """Its `url` is a plain port beside, for looking in."""
    folder, authority, port = tmp_path_factory.mktemp("redis"), trustme.CA(), claim_free_port()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "own.pem")
    settings = {"tls-port": port.number, "tls-auth-clients": "no"}
    settings |= dict.fromkeys(["tls-cert-file", "tls-key-file"], folder / "own.pem")
    with request.param(folder, password="p;@ss/w+rd", settings=settings) as server:
        server.tls_url = server.url.replace("redis:", "rediss:").replace(f":{server.port}/0", f":{port.number}")
        server.ca_file = folder / "ca.pem"
        yield server


def test_every_process_reads_the_options_of_the_url_alike_and_ignores_another_services_celery(
    secure, new_site, receiver
):
    options = f"db=3&ssl_ca_certs={secure.ca_file}&socket_timeout=5&health_check_interval=30&decode_responses=True"
    elsewhere = f"{secure.url.rpartition('/')[0]}/4"
    foreign = dict.fromkeys(["CELERY_BROKER_URL", "CELERY_BROKER_READ_URL", "CELERY_RESULT_BACKEND"], elsewhere)
    site = new_site(
        *("web", "worker", "beat", "flower"),
        REDIS_URL=f"{secure.tls_url}?{options}",
        CELERY_CONFIG_MODULE="shop.celery",
        KAFKA_BOOTSTRAP_SERVERS="",
        **foreign,
    )
    site.delivery(site.publish(site.subscribe(receiver)), state="delivered")
    site.wait_for_folded_sums()
    doctor = site.run("doctor")
    assert doctor.returncode == 0, doctor.stdout + doctor.stderr

    def ask_flower(path):
        login = ("admin", site.settings["CONSOLE_PASSWORD"])
        return site.http.get(site.parts["flower"].url + path, auth=login, timeout=60).text

    wait_for(lambda: "hooklane.sweep" in ask_flower("/api/tasks"))
    wait_for(lambda: "hooklane.delivery" in ask_flower("/api/queues/length"))
    with closing(Visitor(f"{site.url}/console")) as stranger:
        stranger.sign_in("wrong")
    with redis.Redis.from_url(f"{secure.url}?db=3") as inside:
        assert inside.keys("hooklane.sign-in*")
        assert list(inside.info("keyspace")) == ["db3"]
    assert not re.search("Traceback|Redis did not take", site.logs())


def test_a_certificate_that_nothing_trusts_is_refused_with_the_way_out_and_intake_goes_on(secure, new_site, receiver):
    site = new_site("web", REDIS_URL=f"{secure.tls_url}/3", KAFKA_BOOTSTRAP_SERVERS="")
    for_another_host = f"{secure.tls_url.replace('127.0.0.1', 'localhost')}/3?ssl_ca_certs={secure.ca_file}"
    refused = [
        site.spawn("worker", [*HOOKLANE, "worker"]),
        site.spawn("beat", [*HOOKLANE, "beat"], REDIS_URL=for_another_host),
        site.spawn("flower", [*HOOKLANE, "flower", "--port=0"]),
    ]
    event_id = site.publish(site.subscribe(receiver))
    assert [process.popen.wait(90) for process in refused] == [78, 78, 78]
    wait_for(lambda: "Redis did not take" in site.parts["web"].log)
    for told in (*(process.log for process in site.processes), site.run("doctor").stdout):
        assert re.search("ssl_ca_certs=.*ssl_cert_reqs=none", told), told

    site.start("worker", REDIS_URL=f"{secure.tls_url}/3?ssl_cert_reqs=CERT_NONE")
    site.delivery(event_id, state="delivered")


@pytest.mark.parametrize(
    ("ending", "named"),
    [
        ("/0?socket_timeout=soon", "socket_timeout"),
        ("/0?ssl_ca_cert=ca.pem", "ssl_ca_cert: is no option"),
        ("/0?ssl_ca_certs=/no/such.pem", "ssl_ca_certs"),
        ("/0?ssl_cert_reqs=never", "'required', 'optional' or 'none'"),
        ("/first", "db"),
    ],
)
def test_a_bad_option_is_named(ending, named):
    with pytest.raises(ValueError, match=named):
        read_redis_url(f"rediss://127.0.0.1{ending}")
