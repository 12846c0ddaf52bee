import redis

from tests.support.waiting import wait_for


def test_an_idle_worker_exits_although_countdowns_fire_as_it_stops(new_site):
    site = new_site("worker")
    with site.celery() as celery:
        for step in range(60):
            celery.send_task("hooklane.deliver", ["sub_1"], queue="hooklane.delivery", countdown=0.3 + step / 20)
        wait_for(lambda: not redis.Redis.from_url(site.settings["REDIS_URL"]).exists("hooklane.delivery"))
    assert site.parts["worker"].stop(15) == 0
