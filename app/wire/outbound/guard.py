"""The address guard: webhooks go only to addresses that are globally routable, or exempt."""

import socket
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address, ip_network

from app.foundation.phrases import Phrase, PhrasedError

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Some versions of Python call these ranges global, but they are either not routable or tunnels to an IPv4 address.
_ALSO_REFUSED = [ip_network(cidr) for cidr in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")]
# These ranges look public, but inside a cloud they lead to that cloud's own services.
_CLOUD_SERVICES = [
    ip_network("168.63.129.16/32"),  # Azure's host agent.
    ip_network("161.26.0.0/16"),  # IBM Cloud's infrastructure services.
    ip_network("166.8.0.0/14"),  # IBM Cloud's private service endpoints.
]
_LOOKUP_TIMEOUT_SECONDS = 2
"""This limits the lookup that is made when a URL is saved."""
_lookups = ThreadPoolExecutor(max_workers=8, thread_name_prefix="lookup")


class BlockedAddress(PhrasedError):
    pass


def _unwrap(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text.partition("%")[0])
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def is_routable(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_routable(IPv4Address(address.packed[-4:]))
        if address not in _GLOBAL_UNICAST:
            return False
    is_refused = any(address in network for network in _ALSO_REFUSED + _CLOUD_SERVICES)
    return address.is_global and not address.is_multicast and not is_refused


def resolve(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def is_surely_public(host: str) -> bool:
    try:
        addresses = _lookups.submit(resolve, host).result(_LOOKUP_TIMEOUT_SECONDS)
    except OSError:
        return False
    return all(is_routable(_unwrap(text)) for text in addresses)


class _AllowList:
    def __init__(self, entries: Sequence[str]) -> None:
        self.networks = [ip_network(entry) for entry in entries if "/" in entry]
        self.names = {entry for entry in entries if "/" not in entry}


class Guard:
    def __init__(
        self, allowed: Sequence[str] = (), allowed_to_partners: Sequence[str] = (), *, https_only: bool = False
    ) -> None:
        """Both lists hold CIDRs and host names."""
        self._for_exempt = _AllowList([*allowed, *allowed_to_partners])
        self._for_partners = _AllowList(allowed_to_partners)
        self._https_only = https_only

    def check_scheme(self, scheme: str) -> None:
        if self._https_only and scheme != "https":
            raise BlockedAddress(Phrase("https_required"))

    def permitted(self, host: str, addresses: list[str], *, exempt: bool) -> list[str]:
        """Return the host's addresses that may be used. Unless the send is exempt, only the partners' list counts."""
        allowed = self._for_exempt if exempt else self._for_partners
        if host.rstrip(".") in allowed.names:
            return addresses
        usable = [
            text
            for text in addresses
            if any(_unwrap(text) in network for network in allowed.networks) or is_routable(_unwrap(text))
        ]
        if not usable:
            raise BlockedAddress(Phrase("address_not_public", host=host))
        return usable

    def check_early(self, host: str, *, exempt: bool) -> None:
        """Check a host when its URL is saved. A name that does not resolve passes, because it may resolve later."""
        with suppress(OSError):
            addresses = _lookups.submit(resolve, host).result(_LOOKUP_TIMEOUT_SECONDS)
            self.permitted(host, addresses, exempt=exempt)
