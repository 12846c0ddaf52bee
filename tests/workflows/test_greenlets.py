import weakref

import gevent

from app.workflows.lanes.greenlets import run_in_greenlet


class Work:
    def __init__(self, ran_in):
        self._ran_in = ran_in

    def __call__(self):
        gevent.sleep(0)
        self._ran_in.append(gevent.getcurrent())


def test_a_greenlet_is_used_again_and_keeps_nothing_of_its_work():
    ran_in, alive = [], weakref.WeakSet()
    for turn in (1, 2):
        for work in [Work(ran_in) for _ in range(5)]:
            alive.add(work)
            run_in_greenlet(work)
        del work
        while len(ran_in) < 5 * turn:
            gevent.idle()
        assert not alive
    assert len(set(ran_in)) == 5
