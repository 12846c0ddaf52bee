"""The commands, run as users run them."""

import re
import sys
from pathlib import Path

import psutil
import pytest

from app.edges.embedded.ports import claim_free_port
from tests.support.site import HOOKLANE
from tests.support.waiting import wait_for

PROGRAMS = Path(sys.executable).parent
ROOT = Path(__file__).parents[2]


def test_a_sent_event_is_verified_by_listen_and_told_of_by_explain(new_site):
    site = new_site("web", "worker")
    for name in ("app", "tasks", "celeryconfig"):
        (site.folder / f"{name}.py").write_text("raise SystemExit('The folder has its own module.')")
    secret, scope = "aSecretOfOurOwn1", {"franchise_id": "f-1", "max_attempts": 1}
    url = f"http://127.0.0.1:{(port := claim_free_port()).number}"
    site.subscribe(f"{url}/standard", secret=secret, **scope)
    site.subscribe(f"{url}/hmac", secret=secret, protocol="hmac", **scope)
    site.subscribe(f"{url}/wrong", **scope)
    token = site.subscribe(f"{url}/mdp", protocol="mdp", protocol_options={"app_key": "k"}, **scope)["token"]
    command = [*HOOKLANE, "listen", f"--port={port.number}", f"--secret={secret}", f"--token={token}"]
    listener = site.spawn("listen", command)
    listener.wait_until(lambda: "Listening" in listener.log)

    (site.folder / "order.json").write_text('{"total":1.10}\r\n', encoding="utf-8-sig")
    sent = site.run("send", "order.paid", "--file=order.json", "--franchise=f-1", "--key=o-1", HOOKLANE_URL=site.url)
    assert sent.returncode == 0, sent.stderr
    lines = ["standard verified", "hmac verified", "mdp verified", "standard BAD SIGNATURE", '{"total":1.10}']
    wait_for(lambda: all(line in listener.log for line in lines), what=lines)
    wait_for(lambda: not site.sql("SELECT 1 FROM webhook_deliveries WHERE state = 'pending'"))

    explained = site.run("explain", "o-1").stdout
    assert sent.stdout.strip() in explained
    assert sorted(re.findall(r"\): (\w+)$", explained, re.MULTILINE)) == ["dead", *["delivered"] * 3]
    mistyped = site.run("send", "order.payed", "{}", HOOKLANE_URL=site.url)
    assert mistyped.returncode == 1
    assert "order.paid" in mistyped.stderr


@pytest.mark.parametrize("name", ["DATABASE_URL", "WEBHOOK_SECRET_KEY", "WEBHOOK_PROXY_URL"])
def test_a_bad_setting_is_named_in_one_line_without_its_value(site, name):
    result = site.run("migrate", **{name: "x://user:hunter2@host"})
    (line,) = result.stderr.splitlines()
    assert result.returncode == 78
    assert line.startswith(name)
    assert "hunter2" not in line


def test_doctor_passes_a_well_site_and_names_a_wrong_redis_password_without_showing_it(site):
    well = site.run("doctor")
    assert well.returncode == 0, well.stdout + well.stderr
    ill = site.run("doctor", REDIS_URL=re.sub("//.*@", "//:hunter2@", site.settings["REDIS_URL"]))
    assert ill.returncode == 1
    assert re.findall(r"FAIL (\w+)", ill.stdout) == ["redis"]
    assert "hunter2" not in ill.stdout + ill.stderr


def test_the_usual_gunicorn_celery_and_flask_forms_work(new_site, receiver):
    site, web_port, flower_port = new_site(), claim_free_port(), claim_free_port()

    def start(line):
        program, *arguments = line.split()
        return site.spawn(program, [PROGRAMS / program, *arguments], cwd=ROOT)

    upgrade, web = start("flask db upgrade"), start(f"gunicorn wsgi:app -b 127.0.0.1:{web_port.number}")
    site.url = web.url = f"http://127.0.0.1:{web_port.number}"
    start("celery -A tasks worker")
    start("celery -A tasks beat")
    flower, flower_url = (
        start(f"celery -A tasks flower --port={flower_port.number}"),
        f"http://127.0.0.1:{flower_port.number}",
    )
    assert upgrade.popen.wait(90) == 0, upgrade.log
    web.wait_until(lambda: site.answers(site.url))
    flower.wait_until(lambda: site.answers(flower_url))
    assert site.http.get(flower_url).status_code == 401
    assert {c.laddr.ip for c in psutil.Process(flower.pid).net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}

    subscription = site.subscribe(receiver)

    def shows_both_kinds():
        site.delivery(site.publish(subscription), state="delivered")
        tasks = site.http.get(f"{flower_url}/api/tasks", auth=("admin", site.settings["CONSOLE_PASSWORD"])).text
        return "deliver" in tasks and "sweep" in tasks

    wait_for(shows_both_kinds)
