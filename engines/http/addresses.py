"""Which hosts and addresses may be connected to. Nothing here touches the network."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from yarl import URL

from engines.refusal import Refusal

NAT64 = IPv6Network("64:ff9b::/96")
GLOBAL_UNICAST = IPv6Network("2000::/3")
# Not public, although some Python versions say so.
RESERVED = [
    ip_network(network)
    for network in (
        "168.63.129.16/32",  # Azure's channel to its own virtual machines
        "192.0.0.0/24",  # protocol assignments
        "192.88.99.0/24",  # 6to4 relays
        "2001::/23",  # protocol assignments, with Teredo tunnels
        "3fff::/20",  # documentation
    )
]
# The last label starts with a letter, so that a mistyped address is not taken for a name.
HOST_NAME = re.compile(r"([\w-]+\.)*[^\W\d][\w-]*\.?")


@dataclass(frozen=True)
class AllowList:
    """The exceptions to "public addresses only"."""

    names: frozenset[str] = frozenset()
    networks: tuple[IPv4Network | IPv6Network, ...] = ()

    @classmethod
    def parse(cls, entries: Iterable[str]) -> "AllowList":
        names, networks = set(), []
        for entry in filter(None, map(str.strip, entries)):
            try:
                if HOST_NAME.fullmatch(entry):
                    names.add(str(URL.build(host=entry.rstrip(".")).raw_host))
                else:
                    networks.append(ip_network(entry.strip("[]"), strict=False))
            except ValueError:
                raise Refusal(
                    f'EVALSITE_FETCH_ALLOW has "{entry}", which is not a host name, an address or a network. '
                    "Write entries like images.lab.example, 10.0.0.5 or 10.0.0.0/8, without a scheme or port."
                ) from None
        return cls(frozenset(names), tuple(networks))

    def trusts_name(self, host: str) -> bool:
        """Whether `host` may be fetched from, wherever it points."""
        return host.rstrip(".") in self.names

    def permits(self, address: str) -> bool:
        try:
            parsed = ip_address(address)
        except ValueError:
            return False
        if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
            parsed = parsed.ipv4_mapped
        return _is_public(parsed) or any(parsed in network for network in self.networks)


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        # These two forms deliver to the IPv4 address inside them.
        if address in NAT64:
            return _is_public(IPv4Address(address.packed[-4:]))
        if address.sixtofour:
            return _is_public(address.sixtofour)
        if address not in GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in net for net in RESERVED)
