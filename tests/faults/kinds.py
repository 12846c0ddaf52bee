"""The faults. Each function returns at its fault's end, once all that it took away is back."""

import signal
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import redis

from tests.support.site import run_sql
from tests.support.waiting import wait_for

_PAST_THE_LEASE_SECONDS = 28
"""A lease and a sweep, so that the other worker has taken over."""
_PAST_THE_POLL_INTERVAL_SECONDS = 35
_SILENT_SECONDS = 10
_PROMPT_EXIT_SECONDS = 15
_PROMPT_ANSWER_SECONDS = 5


class Missed(Exception):
    """A promise was broken during the fault. Raised only once the fault has been undone."""


def busiest_worker(rig):
    """Aiming only: a fault in an idle worker would show nothing."""
    query = "SELECT lease_owner FROM webhook_lanes WHERE lease_expires_at > now() GROUP BY 1 ORDER BY count(*) DESC"
    workers = {f"{process.pid}": process for process in rig.running["worker"]}

    def find():
        pids = (row["lease_owner"].split(":")[-2] for row in run_sql(rig.postgres.url, query))
        return next((workers[pid] for pid in pids if pid in workers), None)

    return wait_for(find, what="a worker with a lease")


def kill(name, rig, dice):
    rig.kill(name, busiest_worker(rig) if name == "worker" else dice.choice(rig.running[name]))
    rig.start(name)


def kill_bridge_mid_batch(rig, dice):
    with rig.mid_batch():
        rig.kill("bridge", dice.choice(rig.running["bridge"]))
    rig.start("bridge")


def freeze_worker(rig, _dice):
    worker = busiest_worker(rig)
    worker.popen.send_signal(signal.SIGSTOP)
    time.sleep(_PAST_THE_LEASE_SECONDS)
    worker.popen.send_signal(signal.SIGCONT)


def terminate_every_part(rig, _dice):
    """A rolling restart: one of each part, then the others."""
    broken = []

    def stop(process):
        started_at, status = time.monotonic(), process.stop(80)
        if status != 0 or time.monotonic() - started_at > _PROMPT_EXIT_SECONDS:
            broken.append(f"{process.log_path.name} exited with {status} after {time.monotonic() - started_at:.0f} s")

    for names in (("bridge", "worker", "beat", "web"), ("bridge", "worker", "beat")):
        with ThreadPoolExecutor(len(names)) as pool:
            list(pool.map(stop, [rig.running[name].pop(0) for name in names]))
        rig.start(*names)
    if broken:
        raise Missed("; ".join(broken))


def _without_redis(rig, seconds, take_away, bring_back):
    take_away()
    started_at = time.monotonic()
    # Only the second half counts, so that nothing from before the fault does.
    time.sleep(seconds / 2)
    halfway, committed = time.monotonic(), rig.lookout.committed()
    time.sleep(seconds / 2)
    has_bridged = rig.lookout.committed() > committed
    answers = [answer for answer in rig.load.answers if answer.at > started_at]
    bring_back()
    if not has_bridged:
        raise Missed("the bridges committed nothing while Redis was away")
    if not any(answer.at > halfway and answer.status == 202 for answer in answers):
        raise Missed("the API accepted nothing while Redis was away")
    if (slowest := max(answer.at - answer.asked_at for answer in answers)) > _PROMPT_ANSWER_SECONDS:
        raise Missed(f"the API took {slowest:.1f} s over an answer while Redis was away")


def _tell_redis(rig, *command):
    with redis.Redis.from_url(rig.redis.url) as client:
        client.execute_command(*command)


def empty_redis(rig, _dice):
    for _ in range(10):
        _tell_redis(rig, "FLUSHALL")
        time.sleep(0.1)


def restart_redis(rig, _dice):
    rig.redis.stop()
    rig.redis.start()


def fill_redis(rig, _dice):
    limit = partial(_tell_redis, rig, "CONFIG", "SET", "maxmemory")
    _without_redis(rig, 12, partial(limit, 1), partial(limit, 0))


def take_redis_down(rig, _dice):
    _without_redis(rig, 60, rig.redis.kill, rig.redis.start)


def silence_redis(rig, _dice):
    _without_redis(rig, 16, rig.proxies["redis"].silence, rig.proxies["redis"].restore)


def stop_postgres(how, seconds, rig, _dice):
    getattr(rig.postgres, how)()
    stopped_at = time.monotonic()
    time.sleep(seconds)
    statuses = {answer.status for answer in rig.load.answers if answer.asked_at > stopped_at}
    rig.postgres.start()
    if statuses != {503}:
        raise Missed(f"the API answered {statuses or 'nothing'} while PostgreSQL was away")


def cut_postgres(rig, _dice):
    """From the server's side, with a farewell, and from the network's, without."""
    ending = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE 'hooklane%'"
    for _ in range(2):
        run_sql(rig.postgres.url, ending)
        time.sleep(1.2)
        rig.proxies["postgres"].cut()
        time.sleep(0.3)


def silence(name, rig, _dice):
    rig.proxies[name].silence()
    time.sleep(_SILENT_SECONDS)
    rig.proxies[name].restore()


def restart_kafka(rig, _dice):
    rig.kafka.stop()
    rig.kafka.start()


def rebalance(rig, _dice):
    with rig.mid_batch():
        rig.start("bridge")
        time.sleep(2)
    wait_for(lambda: rig.lookout.bridges_reading() == 3, 45, "a third bridge to join")
    rig.running["bridge"].pop().stop()


def add_partitions(rig, dice):
    topic = dice.choice(sorted(rig.load.partitions))
    count = rig.load.partitions[topic] + 1
    rig.lookout.admin.create_partitions({topic: count})
    _publish_to(rig, topic, count)


def add_topic(rig, _dice):
    topic = f"order.added_{len(rig.load.partitions)}"
    rig.site.post("/internal/event-types", {"code": topic})
    rig.create_topics(topic)
    _publish_to(rig, topic, 3)


def _publish_to(rig, topic, partitions):
    """Returns once the last partition has records, so that recovery must wait for them."""
    known = len(rig.checker.events)
    rig.load.partitions = rig.load.partitions | {topic: partitions}
    stream = topic, partitions - 1
    wait_for(lambda: sum(event.stream == stream for event in rig.checker.events[known:]) >= 5, 60, stream)


def misbehave(manner, seconds, rig, _dice):
    before, rig.partners.manner = rig.partners.misbehaved, manner
    time.sleep(seconds)
    rig.partners.manner = None
    if rig.partners.misbehaved == before:
        raise Missed("no request met the fault")


class Kind(NamedTuple):
    strike: Callable
    weight: int = 4
    """How often it is drawn once every kind has had its turn. The slow ones are rare, to keep a run short."""
    excuses: tuple = ()
    """What the API may answer meanwhile, other than success. None is no answer."""
    mend: Callable | None = None
    """Makes ready for the next fault, once everything has recovered from this one."""


SIGTERM = Kind(terminate_every_part, excuses=(None,))
KINDS = {
    "kill-bridge": Kind(partial(kill, "bridge"), 2),
    "kill-bridge-mid-batch": Kind(kill_bridge_mid_batch, 2),
    "kill-worker": Kind(partial(kill, "worker"), 3),
    "kill-beat": Kind(partial(kill, "beat"), 2),
    "kill-web": Kind(partial(kill, "web"), excuses=(None,)),
    "freeze-worker": Kind(freeze_worker, 0),
    "redis-empty": Kind(empty_redis),
    "redis-restart": Kind(restart_redis),
    "redis-full": Kind(fill_redis, 1),
    "redis-down": Kind(take_redis_down, 0),
    "redis-silent": Kind(silence_redis, 0),
    "postgres-restart": Kind(partial(stop_postgres, "stop", 2), excuses=(503,)),
    "postgres-crash": Kind(partial(stop_postgres, "kill", 2), excuses=(503,)),
    "postgres-down": Kind(partial(stop_postgres, "stop", _PAST_THE_POLL_INTERVAL_SECONDS), 0, (503,)),
    "postgres-cut": Kind(cut_postgres, excuses=(503,)),
    "postgres-silent": Kind(partial(silence, "postgres"), 0, (503,)),
    "kafka-restart": Kind(restart_kafka, 1),
    "kafka-rebalance": Kind(rebalance, 3, (503,)),
    "kafka-partitions": Kind(add_partitions, 2),
    "kafka-topic": Kind(add_topic, 1),
    "kafka-silent": Kind(partial(silence, "kafka"), 0),
    "receivers-hang": Kind(partial(misbehave, "hang", 6), 1),
    "receivers-reset": Kind(partial(misbehave, "reset", 2), 3),
    "receivers-drip": Kind(partial(misbehave, "drip", 6), 1),
    "receivers-close-idle": Kind(partial(misbehave, "close idle", 3), 3),
}


def schedule(kinds, count, dice):
    """The name of each of `kinds` once, and more by weight up to `count`, shuffled."""
    names, weights = list(kinds), [kind.weight for kind in kinds.values()]
    chosen = [*names, *dice.choices(names, weights if any(weights) else None, k=max(0, count - len(names)))]
    dice.shuffle(chosen)
    return chosen
