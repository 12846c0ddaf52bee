"""Hosts that are network namespaces, on one switch. All of it lies within a namespace of the run's own."""

import subprocess
from itertools import count

OUR_ADDRESS = "10.0.0.1"
_NOBODYS_CARD = "02:00:00:00:00:00"


def _ip(command, enter=()):
    subprocess.run([*enter, "ip", *command.split()], check=True)


class Host:
    """It lasts while a process holds it, which ends with the run however that ends."""

    def __init__(self, number):
        self.address = f"10.0.0.{number}"
        self._holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo && exec cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._holder.stdout.readline()
        self.enter = ["nsenter", f"--net=/proc/{self._holder.pid}/ns/net"]
        _ip(f"link add name port{number} type veth peer name eth0 netns {self._holder.pid}")
        _ip(f"link set port{number} master switch up")
        for command in (f"address add {self.address}/24 dev eth0", "link set eth0 up", "link set lo up"):
            _ip(command, self.enter)

    def close(self):
        self._holder.communicate()


class Network:
    def __init__(self):
        self.hosts, self._numbers, self._cuts = [], count(2), []
        # With a card of its own. It would otherwise take another's number whenever a host is added.
        _ip("link add name switch address 02:00:00:00:00:01 type bridge")
        _ip(f"address add {OUR_ADDRESS}/24 dev switch")
        _ip("link set switch up")

    def add_host(self):
        self.hosts.append(Host(next(self._numbers)))
        return self.hosts[-1]

    def partition(self, host, others):
        """Silently: packets go to a card that nobody has, so there is no reset and no error."""
        for other in others:
            for sender, target in ((host, other), (other, host)):
                _ip(f"neighbour replace {target.address} lladdr {_NOBODYS_CARD} nud permanent dev eth0", sender.enter)
                self._cuts.append((sender, target))

    def heal(self):
        while self._cuts:
            sender, target = self._cuts.pop()
            _ip(f"neighbour delete {target.address} dev eth0", sender.enter)

    def close(self):
        for host in self.hosts:
            host.close()
