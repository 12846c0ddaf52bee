"""Starting `hooklane` commands from a process that has already imported them, which saves seconds for each.

The tests of the commands and of the manual, the fault runs and the benchmarks start theirs in the ordinary way.
"""

import ctypes
import gc
import importlib
import json
import os
import select
import signal
import socket
import subprocess
import sys
from functools import cache
from pathlib import Path

_UNDER_GEVENT = ("web", "worker")
_PR_SET_CHILD_SUBREAPER = 36
_IMPORTED = (
    *("app.edges.cli", "app.edges.web", "app.edges.server", "app.edges.bridge.consumer", "app.workflows.migrations"),
    *("app.workflows.configuration.applying", "app.workflows.monitoring.doctor", "app.workflows.maintenance.sweep"),
    *("celery.apps.worker", "celery.apps.beat", "celery.worker.consumer", "kombu.transport.redis"),
)


def can_fork(env):
    """Not with what the interpreter or the loader reads as it starts."""
    names = (name for name in env if name.startswith(("PYTHON", "LD_")) and name != "PYTHONUNBUFFERED")
    return all(env[name] == os.environ.get(name) for name in names)


@cache
def _server(is_under_gevent):
    # Each command is forked twice, and so becomes our own child.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    ours, its = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with its:
        command = [sys.executable, "-P", "-u", Path(__file__), str(its.fileno()), str(int(is_under_gevent))]
        return ours, subprocess.Popen(command, pass_fds=[its.fileno()], stdin=subprocess.DEVNULL)


class Forked:
    """What the tests use of a Popen."""

    def __init__(self, arguments, env, cwd, files):
        server, _ = _server(arguments[0] in _UNDER_GEVENT)
        answers, answering = os.pipe()
        request = json.dumps([arguments, env, cwd or os.getcwd()], default=str).encode()
        socket.send_fds(server, [request], [*(file.fileno() for file in files), answering])
        os.close(answering)
        with open(answers) as answer:
            self.pid, self.returncode = int(answer.read()), None

    def poll(self):
        if self.returncode is None and (ended := os.waitpid(self.pid, os.WNOHANG))[0]:
            self.returncode = os.waitstatus_to_exitcode(ended[1])
        return self.returncode

    def wait(self, timeout=None):
        if self.poll() is None:
            ending = os.pidfd_open(self.pid)
            poller = select.poll()
            poller.register(ending)
            has_ended = poller.poll(None if timeout is None else timeout * 1000)
            os.close(ending)
            if not has_ended:
                raise subprocess.TimeoutExpired("hooklane", timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _wait_for_a_command(descriptor, is_under_gevent):
    """Returns in each forked process, once it is set up to run its command."""
    requests, fork, waitpid, close = socket.socket(fileno=descriptor), os.fork, os.waitpid, os.close
    if is_under_gevent:
        from gevent import monkey

        monkey.patch_all()
    for name in _IMPORTED:
        importlib.import_module(name)
    importlib.import_module("sqlalchemy.orm").configure_mappers()
    gc.freeze()
    while True:
        request, descriptors, _, _ = socket.recv_fds(requests, 1 << 20, 4)
        if not request:
            os._exit(0)
        if between := fork():
            waitpid(between, 0)
            for descriptor in descriptors:
                close(descriptor)
            continue
        if child := fork():
            os.write(descriptors[-1], b"%d" % child)
            os._exit(0)
        close(requests.detach())
        for number, descriptor in enumerate(descriptors[:-1]):
            os.dup2(descriptor, number)
        for descriptor in descriptors:
            close(descriptor)
        arguments, env, cwd = json.loads(request)
        os.environ.clear()
        os.environ.update(env)
        os.chdir(cwd)
        sys.argv[1:] = arguments
        return


if __name__ == "__main__":
    _wait_for_a_command(*map(int, sys.argv[1:]))
    importlib.import_module("app.__main__").main()
